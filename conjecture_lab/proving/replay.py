"""A prover's suspect, replayed in the solver. Only a confirmed one refutes anything."""

from conjecture_lab.checking.checker import blank_result, check_conjecture
from conjecture_lab.checking.conjecture import Conjecture
from conjecture_lab.checking.domains import Member
from conjecture_lab.checking.explain import counterexample, refutes
from conjecture_lab.checking.results import Result
from conjecture_lab.checking.tally import Failure
from conjecture_lab.errors import LabError, LimitError
from conjecture_lab.proving.budget import Deadline, OutOfTime, TimedSolvers, watched
from conjecture_lab.solving.solver import Solvers

_SECONDS_FOR_SMALLEST = 15
_FOUND_OUTSIDE = "The prover found it outside the range that `check` searches."


def search_within(conjecture: Conjecture, solvers: Solvers, deadline: Deadline) -> Result | None:
    """The verdict of `check`, or None if the deadline comes first."""
    try:
        with Solvers(watched(solvers.settings, deadline)) as timed:
            return check_conjecture(conjecture, timed)
    except OutOfTime:
        return None


def replay(
    whole: Conjecture, suspect: Failure, searched: Result, solvers: Solvers, deadline: Deadline
) -> Result | str:
    """A refutation, or a sentence on why the suspect gives none.

    `searched` is the verdict of a search that found nothing.
    """
    member, plain = suspect.member, TimedSolvers(deadline)
    try:
        if not refutes(whole, suspect, plain):
            return _among_options(whole, member, solvers, deadline)
        found = counterexample(whole, [suspect], None, plain)
    except OutOfTime:
        return f"{member} may be a counterexample, but the solver ran out of time on it."
    except (LimitError, MemoryError) as error:
        why = error.message if isinstance(error, LimitError) else "out of memory"
        return f"{member} may be a counterexample, but is too large for the solver: {why}."
    except LabError as error:
        return f"The entry has no value at {member}: {error.message}."
    short = Deadline(min(deadline.left, _SECONDS_FOR_SMALLEST))
    result = search_within(whole.up_to(found.size), solvers, short)
    if result is None or result.status != "refuted":
        found.smallest = False
        result = blank_result(whole.up_to(found.size), "refuted")
        result.counterexample = found
        result.checked, result.searched_to = searched.checked, searched.searched_to
    result.message = _FOUND_OUTSIDE
    return result


def _among_options(
    whole: Conjecture, member: Member, solvers: Solvers, deadline: Deadline
) -> Result | str:
    """A step can break at a position whose value is right, because that of an option is not."""
    options = whole.ruleset.rule.options(member.position)
    size = max(map(sum, (member.position, *options)))
    short = Deadline(min(deadline.left, _SECONDS_FOR_SMALLEST))
    result = search_within(whole.up_to(size), solvers, short)
    if result is None or result.status != "refuted":
        return f"The solver finds no counterexample at {member}."
    result.message = _FOUND_OUTSIDE
    return result
