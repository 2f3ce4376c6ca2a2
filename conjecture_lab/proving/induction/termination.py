"""Why play ends in a game on tuples: linear measures that every move lowers, in order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from conjecture_lab.proving.induction.oracle import Oracle
from conjecture_lab.proving.induction.positions import Coordinates
from conjecture_lab.proving.induction.terms import (
    FALSE,
    TRUE,
    Term,
    combine,
    every,
    some,
    total,
    value_at,
    variable,
)

_COEFFICIENT = 64
_GUESSES = 40
_FLOOR = 10**15


class Step(NamedTuple):
    guard: Term
    before: Coordinates
    after: Coordinates


@dataclass(frozen=True)
class Measure:
    weights: tuple[int, ...]
    constant: int = 0

    def at(self, state: Coordinates) -> Term:
        return combine((1, self.constant), *zip(self.weights, state, strict=True))

    def falls(self, step: Step) -> Term:
        return (self.at(step.after) < self.at(step.before)) & (self.at(step.before) >= 0)

    def rises(self, step: Step) -> Term:
        return self.at(step.after) > self.at(step.before)


def descends(measures: Sequence[Measure], step: Step) -> Term:
    """That one measure falls from a value ≥ 0, and none before it rises."""
    result = FALSE
    for measure in reversed(measures):
        result = measure.falls(step) | (~measure.rises(step) & result)
    return result


def find_measures(steps: Sequence[Step], oracle: Oracle) -> list[Measure] | None:
    """Measures under which each step `descends`, if some can be found."""
    measures: list[Measure] = []
    while left := [
        step._replace(guard=guard)
        for step in steps
        if oracle.possible(guard := step.guard & ~descends(measures, step))
    ]:
        count = len(left[0].before)
        units = [tuple(int(i == j) for j in range(count)) for i in range(count)]
        plain = [Measure(weights) for weights in [(1,) * count, *units]]
        found = next((m for m in plain if m not in measures and _helps(m, left, oracle)), None)
        guesses = (_synthesise(step, left, oracle) for step in left)
        if len(measures) > 2 * count or not (found := found or next(filter(None, guesses), None)):
            return None
        measures.append(found)
    return measures


def _helps(measure: Measure, steps: Sequence[Step], oracle: Oracle) -> bool:
    return not oracle.possible(
        some(step.guard & measure.rises(step) for step in steps)
    ) and oracle.possible(some(step.guard & measure.falls(step) for step in steps))


def _synthesise(target: Step, steps: Sequence[Step], oracle: Oracle) -> Measure | None:
    """A measure that `target` lowers and no step raises, refined by counterexamples."""
    names = [f"weight.{i}" for i in range(len(target.before))]
    sizes = [variable(f"size.{i}") for i in range(len(names))]
    weights = list(map(variable, names))
    known = every(
        (n >= w) & (n >= -w) & (n <= _COEFFICIENT) for n, w in zip(sizes, weights, strict=True)
    )
    for _ in range(_GUESSES):
        if (guess := oracle.least(known, total(sizes))) is None:
            return None
        measure = Measure(tuple(guess[name] for name in names), _FLOOR)
        for step in steps:
            bad = ~measure.falls(step) if step is target else measure.rises(step)
            if (point := oracle.find(step.guard & bad)) is not None:
                before, after = (
                    total(w * value_at(x, point) for w, x in zip(weights, state, strict=True))
                    for state in (step.before, step.after)
                )
                strict = (after < before) & (before >= -_FLOOR) if step is target else TRUE
                known &= (after <= before) & strict
                break
        else:
            lowest = oracle.least(target.guard, measure.at(target.before)) or {}
            return Measure(
                measure.weights, max(0, _FLOOR - value_at(measure.at(target.before), lowest))
            )
    return None
