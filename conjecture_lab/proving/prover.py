"""From a conjecture to a proof, or else to the verdict of `check` and the reason."""

from collections.abc import Sequence
from dataclasses import replace

from conjecture_lab.checking.checker import blank_result, check_conjecture
from conjecture_lab.checking.conjecture import Conjecture
from conjecture_lab.checking.domains import AllPartitions
from conjecture_lab.checking.results import Proof, Result, Section
from conjecture_lab.checking.tally import Failure
from conjecture_lab.errors import LabError
from conjecture_lab.proving.attempt import Attempt
from conjecture_lab.proving.budget import Deadline, OutOfTime
from conjecture_lab.proving.narrowing import as_all_partitions, as_family, as_finite
from conjecture_lab.proving.replay import replay, search_within
from conjecture_lab.proving.statement import statement, unbounded
from conjecture_lab.solving.solver import Solvers

SECONDS = 60.0
"""The time for one proof, unless the user gives another."""

# Most false claims fail by this size, and a search to it costs next to nothing.
_FIRST_LOOK = 20


def prove_conjecture(
    conjecture: Conjecture,
    solvers: Solvers,
    seconds: float = SECONDS,
    others: Sequence[Conjecture] = (),
) -> Result:
    """The verdict of `prove`. The formulas of `others` may be used, once they too are proved."""
    result = _decide(conjecture, solvers, seconds, others)
    accepted = {"holds": ("holds", "proved"), "proved": ("proved",), "refuted": ("refuted",)}
    result.as_expected = result.status in accepted[result.expect]
    result.entry = blank_result(conjecture, result.status).entry
    return result


def _decide(
    conjecture: Conjecture, solvers: Solvers, seconds: float, others: Sequence[Conjecture]
) -> Result:
    whole = unbounded(conjecture)
    if whole.domain.is_finite:
        return _exhaust(conjecture, whole, whole, solvers, Deadline(seconds))
    last = conjecture.domain.max_size
    short = conjecture.up_to(_FIRST_LOOK if last is None else min(last, _FIRST_LOOK))
    glance = check_conjecture(short, solvers)
    if glance.status == "interrupted":
        return glance
    if glance.status in ("refuted", "error"):
        return check_conjecture(conjecture, solvers)
    deadline = Deadline(seconds)
    finite = as_finite(whole, deadline)
    # A domain that `where` makes finite may yet be too large to search.
    time = deadline if finite is None else deadline.share(0.5)
    attempt = _attempt(whole, solvers, time, others, inhabited=glance.status == "holds")
    if attempt.proof is not None:
        proof = attempt.proof.model_copy(update={"statement": statement(whole)})
        return _proved(glance, whole, proof)
    if finite is not None and attempt.suspect is None:
        return _exhaust(conjecture, whole, finite, solvers, Deadline(seconds / 2))
    result = check_conjecture(conjecture, solvers)
    reason = _sentence(attempt.reason or "no method applies")
    if attempt.suspect is not None and result.status in ("holds", "vacuous"):
        replayed = replay(whole, attempt.suspect, result, solvers, Deadline(seconds))
        if isinstance(replayed, Result):
            return replayed
        reason += f" {replayed}"
    return _unproved(result, reason)


def _attempt(
    whole: Conjecture,
    solvers: Solvers,
    deadline: Deadline,
    others: Sequence[Conjecture],
    inhabited: bool,
) -> Attempt:
    """The method that suits the domain; or the other, if the entry can be restated for it."""

    def by(conjecture: Conjecture) -> Attempt:
        try:
            if isinstance(conjecture.domain, AllPartitions):
                from conjecture_lab.proving.automata import prove_with_automata

                return prove_with_automata(conjecture, solvers, deadline.left)
            from conjecture_lab.proving.induction import prove_by_induction

            return prove_by_induction(conjecture, deadline, others, inhabited)
        except OutOfTime:
            return Attempt(reason=_out_of_time(deadline))
        except LabError as error:
            return Attempt(reason=error.message)

    if isinstance(whole.domain, AllPartitions):
        if (family := as_family(whole)) is not None:
            attempt = by(family)
            if (suspect := attempt.suspect) is not None:
                bare = (member and member._replace(bindings={}) for member in suspect)
                return replace(attempt, suspect=Failure(*filter(None, bare)))
            if attempt.proof is not None:
                return attempt
        return by(whole)
    attempt = by(whole)
    if attempt.proof or attempt.suspect or not inhabited or deadline.left <= 0:
        return attempt
    wider = as_all_partitions(whole)
    if wider is None or check_conjecture(wider.up_to(_FIRST_LOOK // 2), solvers).status != "holds":
        return attempt
    return Attempt(proof) if (proof := by(wider).proof) else attempt


def _exhaust(
    conjecture: Conjecture,
    whole: Conjecture,
    finite: Conjecture,
    solvers: Solvers,
    deadline: Deadline,
) -> Result:
    """Search `finite`, which has every position of `whole`."""
    if finite.domain == conjecture.domain:
        result: Result | None = check_conjecture(conjecture, solvers)
    else:
        result = search_within(finite, solvers, deadline)
        if result is None or result.status == "error":
            why = _out_of_time(deadline) if result is None else str(result.message)
            reason = f"the domain is finite, but was not searched to its end: {why}"
            return _unproved(check_conjecture(conjecture, solvers), _sentence(reason))
    assert result is not None
    if result.status != "holds":
        return result
    each = f"{result.checked:,} {result.unit}{'s' * (result.checked != 1)}"
    search = Section(
        title="Search", lines=[f"The domain is finite, and was checked whole: {each}."]
    )
    proof = Proof(method="exhaustion", statement=statement(whole), sections=[search])
    return _proved(result, whole, proof)


def _proved(searched: Result, whole: Conjecture, proof: Proof) -> Result:
    changes = {"status": "proved", "proof": proof, "message": None, "domain": whole.describe()}
    return searched.model_copy(update={**changes, "warnings": [], "max_size": None})


def _unproved(result: Result, reason: str) -> Result:
    if result.status in ("holds", "vacuous"):
        earlier = f"{_sentence(result.message)} " if result.message else ""
        result.message = f"{earlier}Not proved: {reason}"
    return result


def _out_of_time(deadline: Deadline) -> str:
    return f"out of time after {deadline.seconds:g} s (--seconds gives more)"


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?")) else f"{text}."
