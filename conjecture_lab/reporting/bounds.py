"""The positions at which a bound is attained."""

from dataclasses import dataclass, field, replace

from conjecture_lab.checking.conjecture import Conjecture
from conjecture_lab.checking.evidence import text_of, watches
from conjecture_lab.checking.explain import DisagreementError, refutes
from conjecture_lab.checking.results import Result
from conjecture_lab.checking.scanning import scan
from conjecture_lab.language import syntax as s
from conjecture_lab.language.types import NUMBER, TRUTH
from conjecture_lab.reporting.budget import Budget
from conjecture_lab.reporting.pictures import Picture
from conjecture_lab.solving.solver import Solvers

_SHOWN = 12


@dataclass
class Attained:
    """The first positions at which `equation` is true, out of `count` if that is known."""

    equation: str
    condition: s.Node
    count: int | None
    gallery: list[Picture] = field(default_factory=list)
    stopped: str | None = None


def bounds_of(result: Result, conjecture: Conjecture) -> list[Attained]:
    """The bounds in a claim. A strict one is attained by missing it by 1."""
    counts = {item.text: item.true for item in result.evidence if item.role == "equality"}
    found = [
        Attained(watch.text, watch.condition, counts.get(watch.text))
        for watch in watches(conjecture.claim)
        if watch.role == "equality"
    ]
    if isinstance(claim := conjecture.claim, s.Compare) and claim.operator in ("<", ">"):
        sign = "-" if claim.operator == "<" else "+"
        nearest = s.Arithmetic(sign, claim.right, s.Number(1, type=NUMBER), type=NUMBER)
        equation = s.Compare("=", claim.left, nearest, type=TRUTH)
        found.append(Attained(text_of(equation), equation, None))
    return found


def find_attaining(
    bound: Attained, result: Result, conjecture: Conjecture, solvers: Solvers, budget: Budget
) -> None:
    """They are the counterexamples to "it is never attained", so the usual search finds them."""
    never = replace(conjecture, claim=s.Not(bound.condition, type=TRUTH))
    wanted = _SHOWN if bound.count is None else min(_SHOWN, bound.count)

    def search() -> None:
        for tally in scan(never.up_to(result.searched_to), solvers, keep=_SHOWN):
            for failure in tally.examples:
                if not refutes(never, failure, solvers):
                    raise DisagreementError(f"{failure.member} does not attain the bound")
                position, bindings = failure.member
                bound.gallery.append(Picture(position, result.state or (), facts=bindings))
                if len(bound.gallery) == wanted:
                    return
        bound.count = len(bound.gallery)

    if wanted:
        bound.stopped = budget.run(search)
