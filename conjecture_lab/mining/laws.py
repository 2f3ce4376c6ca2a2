"""Candidates, and the laws that they become by surviving an attack."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from conjecture_lab.mining.sample import Sample
from conjecture_lab.mining.terms import length, outline

WORTH = {
    "value": 100,
    "losing": 96,
    "value-key": 94,
    "misere": 86,
    "reduced-moves": 80,
    "losing-key": 76,
    "symmetry": 76,
    "necessary": 76,
    "terminal": 60,
    "bound": 58,
    "sufficient": 56,
    "period": 70,
    "classes": 50,
}
"""Each kind of law, with how much it says if it is about every position."""


@dataclass(frozen=True)
class Candidate:
    """A claim that fits the sample. `share` is how much of its kind's worth it has."""

    kind: str
    claim: str
    where: str | None = None
    share: float = 1.0
    remark: str = ""

    @property
    def length(self) -> float:
        return length(self.claim) + length(self.where or "")


Finder = Callable[[Sample], Iterable[Candidate]]
"""The candidates of one kind that fit a sample, best first."""


@dataclass(frozen=True)
class Law:
    """A candidate that survived, and its entry. `coverage` is 1 for a law of every position."""

    candidate: Candidate
    entry: dict[str, Any]
    coverage: float

    @property
    def score(self) -> float:
        worth = WORTH[self.candidate.kind] * self.candidate.share
        return worth * self.coverage - 0.2 * self.candidate.length


def equation(left: str, formula: str) -> str:
    """`left = formula`, with parentheses where the formula is looser than `=`."""
    return f"{left} = ({formula})" if " if " in outline(formula) else f"{left} = {formula}"


def equivalence(left: str, condition: str, names: Iterable[str] = ()) -> str:
    """`left iff condition`. A lone power of two is written with an unbound k, unless k is taken."""
    if condition in ("true", "false"):
        return left if condition == "true" else "N" if left == "P" else f"not {left}"
    power = re.fullmatch(r"is_power_of_two\((\w+)(?: ([-+]) (\d+))?\)", condition)
    if power and "k" not in names:
        shift = f" {'-' if power[2] == '+' else '+'} {power[3]}" if power[2] else ""
        condition = f"{power[1]} = 2^k{shift}"
    return f"{left} iff {condition}"


def conjunction(*conditions: str | None) -> str | None:
    """The conditions that are not None, joined with `and`."""
    given = [text for text in conditions if text]
    loose = re.compile(r"\b(or|implies|iff|if)\b|[|∨⇒⟹→⇔⟺↔]|[=-]>")
    return " and ".join(f"({t})" if given[1:] and loose.search(t) else t for t in given) or None


def slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text).strip("-").lower()
