"""Which cells a move removes, read from the rule's data."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby, zip_longest
from typing import NamedTuple

from conjecture_lab.games.cells import HookRule
from conjecture_lab.games.heaps import HeapRule
from conjecture_lab.games.lines import LineRule, StepRule
from conjecture_lab.games.rule import Rule
from conjecture_lab.partitions.features import contains, trim
from conjecture_lab.partitions.partition import Partition


class Area(NamedTuple):
    """A rectangle of cells, with `top` rows above it and `left` columns before it."""

    top: int
    left: int
    height: int
    width: int


def removed_cells(rule: Rule | None, λ: Partition, μ: Partition) -> list[Area] | None:
    """The cells of λ that the move to μ takes, before any gap is closed.

    None where μ does not lie inside λ, as a rule written in Python may have it.
    """
    if not contains(λ, μ):
        return None
    match rule:
        case LineRule():
            if rule.rows and (rows := _deleted_rows(rule, λ, μ)):
                return rows
            columns = _deleted_rows(rule, λ.conjugate(), μ.conjugate())
            return [Area(left, top, width, height) for top, left, height, width in columns]
        case StepRule():
            i, j = next((i, j) for i, j in _steps(rule, λ) if trim(λ, i, j) == μ)
            return _areas((0, part if row < i else min(part, j)) for row, part in enumerate(λ))
        case HookRule():
            changed = [row for row, part in enumerate(λ) if part != μ.part(row + 1)]
            top, bottom = changed[0], changed[-1]
            left = μ.part(bottom + 1)
            leg = [Area(top + 1, left, bottom - top, 1)] if bottom > top else []
            return [Area(top, left, 1, λ[top] - left), *leg]
        case HeapRule():
            heap, rest = max(Counter(λ) - Counter(μ)), max(Counter(μ) - Counter(λ), default=0)
            return [Area(sum(part >= heap for part in λ) - 1, rest, 1, heap - rest)]
    return _areas(zip_longest(μ, λ, fillvalue=0))


def _areas(spans: Iterable[tuple[int, int]]) -> list[Area]:
    """The rectangles that cover, in each row, the columns from one number to the other."""
    areas, top = [], 0
    for (left, right), run in groupby(spans):
        height = len(list(run))
        if right > left:
            areas.append(Area(top, left, height, right - left))
        top += height
    return areas


def _deleted_rows(rule: LineRule, λ: Partition, μ: Partition) -> list[Area]:
    if Counter(μ) - Counter(λ) or not rule.allows_count(len(λ) - len(μ)):
        return []
    gone = Counter(λ) - Counter(μ)
    return [Area(row - gone[part], 0, gone[part], part) for row, part in λ.corners if gone[part]]


def _steps(rule: StepRule, λ: Partition) -> Iterator[tuple[int, int]]:
    for times in range(1, max(λ.rows, λ.columns) + 1 if rule.slide else 2):
        for down, across in rule.steps:
            if down * times <= λ.rows and across * times <= λ.columns:
                yield down * times, across * times
