"""Listing partitions, in the order of Sage and sympy: `[4]`, `[3,1]`, `[2,2]`, …"""

from collections.abc import Iterator
from itertools import accumulate

from conjecture_lab.partitions.partition import Partition


def partitions(size: int, inside: Partition | None = None) -> Iterator[Partition]:
    """The partitions of `size` that fit in `inside`, lexicographically greatest first.

    >>> [str(λ) for λ in partitions(4, inside=Partition([3, 3, 3]))]
    ['[3,1]', '[2,2]', '[2,1,1]']
    """
    caps = (size,) * size if inside is None else inside
    parts: list[int] = []
    if not _fill(parts, size, size, caps):
        return
    while True:
        yield Partition.unchecked(parts)
        left = 0
        while True:
            if not parts:
                return
            last = parts.pop()
            left += last
            if last > 1 and _fill(parts, left, last - 1, caps):
                break


def count_inside(inside: Partition, max_size: int | None = None) -> int:
    """How many partitions fit in `inside`; with `max_size`, an upper bound on the small ones."""
    if max_size is not None:
        capped = (min(part, max_size // row) for row, part in enumerate(inside, start=1))
        inside = Partition(capped)
    # ways[w]: the fillings of the rows so far, from the bottom, whose top row is at most w.
    ways = [1]
    for part in reversed(inside):
        ways = list(accumulate(ways + ways[-1:] * (part + 1 - len(ways))))
    return ways[-1]


def _fill(parts: list[int], cells: int, widest: int, caps: tuple[int, ...]) -> bool:
    """Add `cells` in rows that are as long as possible; if they do not fit, change nothing."""
    start = len(parts)
    for row in range(start, len(caps)):
        if not cells:
            break
        widest = min(widest, cells, caps[row])
        parts.append(widest)
        cells -= widest
    if cells:
        del parts[start:]
    return not cells
