"""Each kind of rule as an automaton on plateaus.

A reader's `steps(state, w, h)` lists what a move may do to a plateau of `h` rows of width `w`.
Where that depends on the width below the plateau, each step says for which widths it stands.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from functools import cache
from math import isqrt
from typing import Any

from conjecture_lab.games.cells import BiteRule, HookRule
from conjecture_lab.games.corners import CornerRule
from conjecture_lab.games.heaps import HeapRule
from conjecture_lab.games.lines import LineRule, ShortenRule, StepRule
from conjecture_lab.solving.table.automaton import KEEP, Reader, Step

Steps = Iterator[Step]
Pieces = Callable[[int, int], tuple[tuple[int, int], ...]]
Cuts = Callable[[int, int], list[tuple[int, int, Any]]]

_START = "start"


def _allowed(allows: Callable[[int], bool], least: int, most: int) -> int:
    """The allowed numbers as bits, so that `>> k` leaves what may follow when k are used.

    The last is repeated for ever, so that an unlimited count needs only one state.
    """
    bits = sum(1 << k for k in range(least, most + 1) if allows(k))
    return bits - (2 << most) if bits >> most else bits


def _after(counts: int, kind: str, *details: int) -> Iterator[Hashable]:
    """The states after something is taken: the move may stop, or go on to take more."""
    if counts & 1:
        yield KEEP
    if counts & ~1:
        yield kind, counts & ~1, *details


def _cuts(pieces: Pieces) -> Cuts:
    """For a plateau, each way to cut its corner, over a range of widths below."""

    @cache
    def changes(h: int, width: int) -> tuple[set[tuple[int, int]], set[tuple[int, int]]]:
        """The pieces that a block has and one a column narrower lacks, and the reverse."""
        own, narrower = set(pieces(h, width)), set(pieces(h, width - 1) if width > 1 else ())
        return own - narrower, narrower - own

    @cache
    def cuts(w: int, h: int) -> list[tuple[int, int, Any]]:
        found = []
        since = dict.fromkeys(pieces(h, w), 0)
        for below in range(w):
            lost, gained = changes(h, w - below)
            found += [(since[a, b], below, ((w, h - a), (w - b, a))) for a, b in lost]
            since.update(dict.fromkeys(gained, below + 1))
        return found

    return cuts


def _corners(rule: CornerRule, horizon: int) -> Reader:
    most = 1 if rule.select == "one" else max((isqrt(8 * horizon + 1) - 1) // 2, 1)
    counts = _allowed(rule.allows_count, 1, most) & (3 if rule.select == "one" else -1)
    cuts = _cuts(cache(rule.pieces))
    if rule.select == "diagonal":
        return _diagonal(cuts, counts, horizon)

    def steps(state: tuple[Any, ...], w: int, h: int) -> Steps:
        # "any" passes corners by and "run" may not. "rank" takes only those of one rank, which
        # is counted without the rows above.
        kind, left, *rank = state
        if kind == "any":
            yield state, 1, w, ((w, h),)
        elif kind == "rank" and rank[0] - h > 1:
            yield (kind, left, rank[0] - h), 1, w, ((w, h),)
        if rank and rank[0] != w + h:
            return
        if rule.select == "diagonal_subset":
            following = _after(left >> 1, "rank", w)
        else:
            following = _after(left >> 1, "run" if rule.select == "interval" else "any")
        for after in following:
            for cut in cuts(w, h):
                yield after, *cut

    return Reader(("any", counts), steps)


def _diagonal(cuts: Cuts, counts: int, horizon: int) -> Reader:
    """The rank is guessed at the top, since no corner that has it may be passed by."""

    def steps(state: Any, w: int, h: int) -> Steps:
        if state == _START:
            for rank in {w + h, *range(h + 2, h + horizon - w * h + 2)}:
                yield from steps((rank, counts), w, h)
            return
        rank, left = state
        if rank == w + h:
            left >>= 1
        ways = cuts(w, h) if rank == w + h else [(0, w, ((w, h),))]
        more = rank - h > 1  # A corner further down could have the rank.
        if left if more else left & 1:
            for least, most, written in ways:
                yield (rank - h, left) if more else KEEP, least, most, written

    return Reader(_START, steps, lambda state: state != _START and bool(state[1] & 1))


def _shorten(rule: ShortenRule, horizon: int) -> Reader:
    def steps(state: str, w: int, h: int) -> Steps:
        yield state, 1, w, ((w, h),)
        for k in range(1, w + 1 if rule.rows else 0):
            if rule.allows(k):
                yield KEEP, 0, w - k, ((w, h - 1), (w - k, 1))
        for k in range(1, h + 1 if rule.columns else 0):
            if rule.allows(k):
                yield KEEP, 0, w, ((w, h - k), (w - 1, k))

    return Reader(_START, steps)


def _lines(rule: LineRule, horizon: int) -> Reader:
    counts = _allowed(rule.allows_count, 1, 1 if rule.select == "one" else max(horizon, 1))
    counts &= 3 if rule.select == "one" else -1

    def steps(state: Any, w: int, h: int) -> Steps:
        if state == _START:
            if rule.rows:
                yield from steps(("rows", counts), w, h)
            for k in range(1, w + 1 if rule.columns else 0):
                if counts >> k & 1:
                    yield from steps(("columns", k), w, h)
            return
        kind, left = state
        if kind == "rows":
            yield state, 1, w, ((w, h),)
            for k in range(1, h + 1):
                for after in _after(left >> k, "rows"):
                    yield after, 0, w, ((w, h - k),)
        else:
            # `left` deleted columns cross this plateau, and `rest` of them the next.
            for rest in range(left + 1 if left <= w else 0):
                yield ("columns", rest) if rest else KEEP, rest, w - left + rest, ((w - left, h),)

    return Reader(_START, steps)


def _translations(rule: StepRule, horizon: int) -> Reader:
    multiples = range(1, horizon + 1 if rule.slide else 2)
    shifts = [
        (i, j)
        for i, j in sorted({(k * i, k * j) for i, j in rule.steps for k in multiples})
        if (i + j - 1 if rule.to_empty else (i + 1) * (j + 1)) <= horizon
    ]

    def steps(state: Any, w: int, h: int) -> Steps:
        if state == _START:
            for i, j in shifts:
                yield from steps(("skipping", i, j), w, h) if j <= w else ()
            return
        # The next i rows go, and j columns of the rest.
        kind, i, j = state
        if i >= h:
            yield (kind, i - h, j), 0 if rule.to_empty else j + 1, w, ()
        elif w > j or rule.to_empty or kind == "narrowing":
            yield ("narrowing", 0, j) if j else KEEP, 0, w, ((w - j, h - i),)

    def is_final(state: Any) -> bool:
        return state != _START and state[1] == 0 and (rule.to_empty or state[0] == "narrowing")

    return Reader(_START, steps, is_final)


def _bites(rule: BiteRule, horizon: int) -> Reader:
    allows = cache(rule.allows)

    def like_the_next(i: int) -> bool:
        return all(allows(i, j) == allows(i + 1, j) for j in range(1, horizon // (i + 1) + 1))

    # From this many rows above on, their number makes no difference.
    settled = max((i for i in range(1, horizon) if not like_the_next(i)), default=1)

    def bite(i: int, j: int, w: int, h: int, below: range) -> Steps:
        """Rows from the plateau's i-th on are cut back to less than j."""
        written = ((w, i - 1), (j - 1, h - i + 1))
        yield KEEP, below.start, min(below.stop, j) - 1, written
        yield ("cutting", j), max(below.start, j), below.stop - 1, written

    def steps(state: tuple[str, int], w: int, h: int) -> Steps:
        kind, number = state
        if kind == "cutting":
            if number <= w:
                yield from bite(1, number, w, h, range(w))
            return
        yield (kind, min(number + h, settled)), 1, w, ((w, h),)
        if rule.bite == "cell":
            cells = [(i, j, range(w)) for i in range(1, h + 1) for j in range(1, w + 1)]
        else:
            cells = [(1, w, range(w))] if number == 0 else []
            cells += [(h, j or 1, range(j, j + 1)) for j in range(w)]
        for i, j, below in cells:
            if allows(number + i, j):
                yield from bite(i, j, w, h, below)

    return Reader(("above", 0), steps)


def _hooks(rule: HookRule, horizon: int) -> Reader:
    @cache
    def legs(arm: int) -> int:
        return _allowed(lambda leg: rule.allows(arm, leg), 0, horizon - 1 - arm)

    def descend(j: int, left: int, w: int, written: Any) -> Steps:
        """The hook in column j ends in this plateau, or goes on below it."""
        if left & 1:
            yield KEEP, 0, j - 1, (*written, (j - 1, 1))
        if left & ~1:
            yield (j, left & ~1), j, w, written

    def steps(state: Any, w: int, h: int) -> Steps:
        # Each row that the hook passes takes the length of the row below, less one.
        if state != _START:
            j, left = state
            yield from descend(j, left >> h, w, ((w - 1, h),)) if j <= w else ()
            return
        yield state, 1, w, ((w, h),)
        for j in range(1, w + 1):
            for leg in range(h):
                yield from descend(j, legs(w - j) >> leg, w, ((w, h - 1 - leg), (w - 1, leg)))

    return Reader(_START, steps)


def _heaps(rule: HeapRule, horizon: int) -> Reader:
    @cache
    def remains(w: int) -> list[int]:
        return [w - k for k in range(1, w + 1) if rule.allows(k, w)]

    def sink(heap: int, w: int, h: int) -> Steps:
        """What is left of the heap goes under this plateau, or further down."""
        yield KEEP, 0, heap, ((w, h), (heap, 1))
        yield ("sinking", heap), heap + 1, w, ((w, h),)

    def steps(state: Any, w: int, h: int) -> Steps:
        if state != _START:
            yield from sink(state[1], w, h) if state[1] < w else ()
            return
        yield state, 1, w, ((w, h),)
        for heap in remains(w):
            yield from sink(heap, w, h - 1)

    return Reader(_START, steps)


#: For each kind of rule with a table: its reader, for partitions up to a size.
READERS: dict[type, Callable[[Any, int], Reader]] = {
    CornerRule: _corners,
    ShortenRule: _shorten,
    LineRule: _lines,
    StepRule: _translations,
    BiteRule: _bites,
    HookRule: _hooks,
    HeapRule: _heaps,
}
