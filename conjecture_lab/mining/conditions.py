"""The simple conditions from which pieces and characterisations are built."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from conjecture_lab.mining.terms import Column, Mask, Term, length, outline, tight, write_sum


@dataclass(frozen=True, eq=False)
class Condition:
    """A condition, the text of its negation, and the samples at which it is true."""

    text: str
    opposite: str
    true: Mask

    @property
    def length(self) -> float:
        # Of two equal readings, the one that says what is so comes first.
        return length(self.text) + 0.1 * ("!=" in self.text or "not " in self.text)

    def __invert__(self) -> "Condition":
        return Condition(self.opposite, self.text, ~self.true)


def stated(text: str, true: Mask) -> Condition:
    """A condition whose negation is written with `not`."""
    return Condition(text, f"not ({text})" if " " in outline(text) else f"not {text}", true)


def comparisons(term: Term, reach: int) -> Iterator[Condition]:
    """Comparisons with constants near the term's natural origin: far ones only fit the sample."""
    values = term.values
    low, high = int(values.min()), int(values.max())
    reach = min(reach, max(term.spread // 3, 1))
    first, last = (max(low, -reach), reach) if low < 0 else (low, low + reach)
    left = write_sum([(a, name) for a, name in term.summands if a > 0])
    moved = [(-a, name) for a, name in term.summands if a < 0]
    # A sum at its least names a single point, which reads better as one.
    first += len(term.summands) > 1 and not moved
    for c in range(first, min(last, high) + 1):
        right, above = write_sum(moved, c), write_sum(moved, c + 1)
        more = f"{left} > {right}" if moved else f"{left} >= {above}"
        other = more if c == low else f"{left} != {right}"
        yield Condition(f"{left} = {right}", other, values == c)
        if moved and c < 0:
            yield Condition(f"{left} < {above}", f"{left} >= {above}", values <= c)
        else:
            yield Condition(f"{left} <= {right}", more, values <= c)


def congruences(term: Term, moduli: Iterable[int]) -> Iterator[Condition]:
    for m in moduli:
        if m == 2:
            yield Condition(f"even({term.text})", f"odd({term.text})", term.values % 2 == 0)
        elif term.spread >= 2 * m:
            yield from (_among(term, m, [r]) for r in range(m))


def _among(term: Term, modulus: int, chosen: Sequence[int]) -> Condition:
    subject, true = f"{tight(term.text)} mod {modulus}", np.isin(term.values % modulus, chosen)
    if len(chosen) == 1:
        return Condition(f"{subject} = {chosen[0]}", f"{subject} != {chosen[0]}", true)
    if list(chosen) == list(range(len(chosen))) and len(chosen) > 2:
        return Condition(f"{subject} < {len(chosen)}", f"{subject} >= {len(chosen)}", true)
    listed = f"{{{', '.join(map(str, chosen))}}}"
    return Condition(f"{subject} in {listed}", f"{subject} not in {listed}", true)


def residue_sets(term: Term, target: Column, largest: int) -> Iterator[Condition]:
    """For each common value of the target, the residue classes in which it is usual."""
    values, counts = np.unique(target, return_counts=True)
    common = [target == value for value in values[np.argsort(-counts, kind="stable")[:6]]]
    for m in range(4, min(largest, term.spread // 4) + 1):
        classes = term.values % m
        sizes = np.maximum(np.bincount(classes, minlength=m), 1)
        for taken in common:
            shares = np.bincount(classes[taken], minlength=m) / sizes
            chosen = shares > shares.max() / 2
            if 1 < chosen.sum() < m - 1 and shares[~chosen].max() < shares[chosen].min() / 3:
                yield _among(term, m, np.flatnonzero(chosen).tolist())


def powers_of_two(term: Term) -> Iterator[Condition]:
    for c in range(-2, 4):
        x = term.values + c
        true = (x > 0) & (x & (x - 1) == 0)
        if len(np.unique(x[true])) >= 4:
            yield stated(f"is_power_of_two({term.plus(c)})", true)


def with_negations(conditions: Iterable[Condition]) -> list[Condition]:
    """The conditions and their negations, shortest first; of those that agree, only the first."""
    both = [either for condition in conditions for either in (condition, ~condition)]
    distinct: dict[bytes, Condition] = {}
    for condition in sorted(both, key=lambda condition: condition.length):
        if condition.true.any() and not condition.true.all():
            distinct.setdefault(np.packbits(condition.true).tobytes(), condition)
    return list(distinct.values())
