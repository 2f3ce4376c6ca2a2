"""The compiled loops. None depends on a claim or a rule, and each has a numpy twin.

`widths` and `heights` hold plateaus: `[level, partition]`, top first, and zero where there is none.
"""

from typing import Any

import numpy as np

from conjecture_lab.compiled import helper, standalone
from conjecture_lab.compiled.words import bytes_at
from conjecture_lab.solving.table.automaton import COUNT, KEEP, LEAST, MOST, NEXT, START, WRITES

loaded: set[object] = set()
"""The kernels that are worth calling, as the wait for them is over."""

WORK_ROWS = 6
"""The rows of a kernel's `work`. It has a column for each level, and two to spare."""


@helper
def _decode(size: int, rank: int, narrower: Any, w: Any, h: Any) -> int:
    """Writes the plateaus of one partition, and returns their number."""
    d, width = 0, size + 1
    while size:
        width = min(width - 1, size) if rank else 1
        while narrower[np.uint64(width), np.uint64(size)] > rank:
            width -= 1
        height = size if width == 1 else 0
        size -= height
        while size >= width and narrower[np.uint64(width), np.uint64(size)] <= rank:
            rank -= narrower[np.uint64(width), np.uint64(size)]
            size -= width
            height += 1
        w[d], h[d] = width, height
        d += 1
    return d


@helper
def _step_down(d: int, w: Any, h: Any) -> int:
    """Changes a partition into the one whose rank is one less."""
    loose = 0
    if w[d - 1] == 1:
        d -= 1
        loose = h[d]
    width = w[d - 1] - 1
    loose += width + 1
    h[d - 1] -= 1
    if h[d - 1] == 0:
        d -= 1
    height = np.uint32(loose) // np.uint32(width)
    w[d], h[d] = width, height
    w[d + 1], h[d + 1] = loose - width * height, 1
    return d + 2 if w[d + 1] else d + 1


@standalone
def write_plateaus(
    sizes: Any, ranks: Any, narrower: Any, widths: Any, heights: Any, work: Any
) -> int:
    """Unranks into zeroed arrays, and returns the most levels used."""
    w, h = work[0], work[1]
    d = most = 0
    size = rank = -1
    for n in range(len(ranks)):
        if sizes[n] == size and ranks[n] == rank - 1:
            d = _step_down(d, w, h)
        else:
            d = _decode(np.int64(sizes[n]), ranks[n], narrower, w, h)  # type: ignore[arg-type]
        size, rank = sizes[n], ranks[n]
        most = max(most, d)
        for level in range(d):
            widths[level, n], heights[level, n] = w[level], h[level]
    return most


@standalone
def write_ranks(widths: Any, heights: Any, narrower: Any, sizes: Any, ranks: Any) -> int:
    """Adds up sizes and ranks, in zeroed arrays, from the bottom level."""
    for above in range(len(widths)):
        level = np.uint64(len(widths) - 1 - above)
        for n in range(len(ranks)):
            row, below = np.uint64(widths[level, n] + 1), np.uint64(sizes[n])
            sizes[n] += widths[level, n] * heights[level, n]
            ranks[n] += narrower[row, np.uint64(sizes[n])] - narrower[row, below]
    return 0


@standalone
def look_up(tables: Any, sizes: Any, ranks: Any, values: Any) -> int:
    """`tables[size]` is the address of that size's values."""
    for n in range(len(ranks)):
        values[n] = bytes_at(tables[np.uint64(sizes[n])])[ranks[n]]
    return 0


@helper
def _is_new(size: int, rank: int, owner: int, seen: Any) -> bool:
    """Enters an option in an open hash table. Rows of other owners count as empty."""
    last = len(seen) - 1
    place = ((rank + 7919 * size) * 0x9E3779B1 >> 20) & last
    while seen[np.uint64(place), 0] == owner:
        if seen[np.uint64(place), 1] == size and seen[np.uint64(place), 2] == rank:
            return False
        place = (place + 1) & last
    row = np.uint64(place)
    seen[row, 0], seen[row, 1], seen[row, 2] = owner, size, rank
    return True


@standalone
def write_options(
    widths: Any, heights: Any, moves: Any, narrower: Any, found: Any, enough: int, scratch: Any
) -> int:
    """Runs the automaton, and writes up to `enough` distinct options of each partition.

    Returns 0 if `sizes` and `ranks`, which are `[option, partition]`, have too few rows.
    """
    slots, first, steps, final = moves
    sizes, ranks, counts = found
    work, seen = scratch
    # By level: the plateau's width and slot; the size and rank of the partition from there down;
    # and the steps still to try. The step before those is the one being followed.
    w, slot, cells, tail, cursor, stop = work[0], work[1], work[2], work[3], work[4], work[5]
    for n in range(len(counts)):
        d = 0
        while d < len(widths) and widths[d, n]:
            d += 1
        w[d] = cells[d] = tail[d] = 0
        for level in range(d - 1, -1, -1):
            w[level] = widths[level, n]
            slot[level] = slots[w[level]] + heights[level, n]
            cells[level] = cells[level + 1] + w[level] * heights[level, n]
            gain = narrower[w[level] + 1, cells[level]] - narrower[w[level] + 1, cells[level + 1]]
            tail[level] = tail[level + 1] + gain
        count, level = 0, 0 if d else -1
        if d:
            cursor[0], stop[0] = first[START, slot[0]], first[START, slot[0] + 1]
        while level >= 0 and count < enough:
            here, below = np.uint64(level), np.uint64(level + 1)
            step = np.uint64(cursor[here])
            if cursor[here] == stop[here] or steps[step, MOST] < w[below]:
                level -= 1
                continue
            cursor[here] += 1
            state = steps[step, NEXT]
            if steps[step, LEAST] > w[below]:
                continue
            if state != KEEP and level + 1 < d:
                level += 1
                cursor[below] = first[state, slot[below]]
                stop[below] = first[state, slot[below] + 1]
            elif final[state]:
                size, rank = cells[below], tail[below]
                for above in range(level + 1):
                    step = np.uint64(cursor[np.uint64(level - above)] - 1)
                    place = WRITES + 2 * steps[step, COUNT]
                    while place > WRITES:
                        place -= 2
                        row = np.uint64(steps[step, np.uint64(place)] + 1)
                        rank -= narrower[row, np.uint64(size)]
                        size += steps[step, np.uint64(place + 1)]
                        rank += narrower[row, np.uint64(size)]
                if _is_new(size, rank, n + 1, seen):
                    if count == len(sizes):
                        return 0
                    sizes[count, n], ranks[count, n] = size, rank
                    count += 1
        counts[n] = count
    return 1
