"""The compiled block method.

A *block* is every partition of one size with a given head, its top plateaus. Below the head
hangs a *tail*: any partition of the remaining cells with parts up to some width. A block is
contiguous in rank order, in the order of its tails, and so is each *band* of it: the tails with
one largest part. The automaton runs over the head once for the whole block. A run that finishes
there reads a slice of a smaller size's values. A run that goes on into the tail follows *edges*,
which depend only on its state and the tail's size, and so are worked out once for all heads.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from conjecture_lab.compiled import bytes_at, helper, standalone, trailing_zeros
from conjecture_lab.solving.table.automaton import (
    COUNT,
    KEEP,
    LEAST,
    MOST,
    NEXT,
    START,
    WRITES,
    Automaton,
)

#: An edge is one word: the rank of a tail in its low bits, the rank of its option above them.
SOURCE_BITS = 12
#: The most tails that a block can have.
LONGEST_BLOCK = 1 << SOURCE_BITS
#: A mask notes this many values. Its top bit stands for all the others.
WINDOW = 63

# Numba checks a signed index for wrapping round, which an unsigned one is spared.
index = np.uint64


class Tails(NamedTuple):
    """The tails that blocks use, and their edges."""

    #: `[width, cells]` counts the partitions of `cells` with all parts less than `width`.
    narrower: NDArray[np.int64]
    #: `[cells]` is the largest part that a tail of that size may have.
    widest: NDArray[np.int64]
    #: `[state, cells]` is the start and end in `store` of the groups of edges. A group is the size
    #: of the tails that its edges lead to, then where each band's edges start, then their end.
    groups: NDArray[np.int64]
    store: NDArray[np.uint32]


# The rows of a walk, with a column for each plateau of the head. A step is tried at CURSOR and
# on to END; it must suit a width from LOW to HIGH below; WRITTEN plateaus were written above;
# and the head's plateaus below and the tail have CELLS cells, the first such having rank RANK.
WIDTH, HEIGHT, SLOT, CURSOR, END, LOW, HIGH, WRITTEN, CELLS, RANK = range(10)
# Two more rows list the plateaus that the present run has written.
NEW_WIDTH, NEW_CELLS = 10, 11
WALK_SHAPE = (12, 80)


@helper
def _lift(narrower: Any, width: int, below: int, cells: int) -> Any:
    """What a plateau of `cells` cells adds to the rank when it is put on `below` cells."""
    row = index(width + 1)
    return narrower[row, index(below + cells)] - narrower[row, index(below)]


@helper
def _stack_step(narrower: Any, step: Any, cells: Any) -> tuple[int, int]:
    """The size, and the gain in rank, when a step's plateaus are put on `cells` cells."""
    rank = 0
    for place in range(WRITES + 2 * step[COUNT] - 2, WRITES - 2, -2):
        rank += _lift(narrower, step[place], cells, step[place + 1])
        cells += step[place + 1]
    return cells, rank


@helper
def _pass_over_tails(
    moves: Automaton, tails: Tails, state: int, cells: int, places: Any, writing: int
) -> None:
    """Advances `places[size, band]` by the edges to that size, writing them there if asked.

    A tail is a plateau on a smaller tail, whose edges are known already.
    """
    narrower, store = tails.narrower, tails.store
    for width in range(1, tails.widest[cells] + 1):
        for height in range(1, cells // width + 1):
            rest = cells - width * height
            source = _lift(narrower, width, rest, width * height)
            slot = moves.slots[width] + height
            for number in range(moves.first[state, slot], moves.first[state, slot + 1]):
                step = moves.steps[number]
                least, most = step[LEAST], min(step[MOST], rest)
                if least > most:
                    continue
                group, end = tails.groups[step[NEXT], rest, 0], tails.groups[step[NEXT], rest, 1]
                while group < end:
                    begin, stop = (
                        np.int64(store[group + 1 + least]),
                        np.int64(store[group + 2 + most]),
                    )
                    size, target = _stack_step(narrower, step, np.int64(store[group]))
                    group += tails.widest[rest] + 3
                    if begin == stop:
                        continue
                    place = places[size, width]
                    places[size, width] = place + stop - begin
                    if writing:
                        shift = source + (target << SOURCE_BITS)
                        for edge in range(stop - begin):
                            store[index(place + edge)] = store[index(begin + edge)] + shift
    if cells == 0 and moves.final[state]:
        if writing:
            store[places[0, 0]] = 0
        places[0, 0] += 1


@helper
def _add_edges(
    moves: Automaton, tails: Tails, state: int, cells: int, places: Any, used: int
) -> int:
    """Stores the edges of one state and size from `used` on. Returns their end, or -1 if full."""
    bands = tails.widest[cells] + 1
    for size in range(len(places)):
        for band in range(bands):
            places[size, band] = 0
    end = used
    for writing in range(2):
        _pass_over_tails(moves, tails, state, cells, places, writing)
        if writing:
            break
        edges = 0
        for size in range(len(places)):
            count = 0
            for band in range(bands):
                count += places[size, band]
            places[size, bands] = count
            edges += count
            end += bands + 2 if count else 0
        if end + edges > len(tails.store):
            return -1
        tails.groups[state, cells, 0], tails.groups[state, cells, 1] = used, end
        for size in range(len(places)):
            if places[size, bands]:
                tails.store[used] = size
                for band in range(bands):
                    count = places[size, band]
                    places[size, band] = tails.store[used + 1 + band] = end
                    end += count
                tails.store[used + 1 + bands] = end
                used += bands + 2
    return end


@standalone
def add_tails(moves: Automaton, tails: Tails, size: int, order: Any, places: Any, used: int) -> int:
    """Stores the edges that `size` is the first to need. Returns their end, or -1 if full.

    `order` lists the states by falling `above`, and `places` is room to work in.
    """
    for number in range(len(order)):
        cells = size - moves.above[order[number]]
        if cells >= 0 and used >= 0:
            used = _add_edges(moves, tails, order[number], cells, places, used)
    return used


@helper
def _find_block(moves: Automaton, tails: Tails, walk: Any, size: int, rank: int) -> Any:
    """Puts in `walk` the head of the block that holds a rank.

    Returns the number of plateaus, the tails' size and largest part, and the place in the block.
    """
    narrower = tails.narrower
    depth, cells, widest = 0, size, tails.widest[size]
    while rank >= narrower[widest + 1, cells]:
        width = widest + 1
        while rank >= narrower[index(width + 1), index(cells)]:
            width += 1
        height = 0
        while rank >= narrower[index(width), index(cells)]:
            rank -= narrower[index(width), index(cells)]
            cells -= width
            height += 1
        walk[WIDTH, depth], walk[HEIGHT, depth] = width, height
        walk[SLOT, depth] = moves.slots[width] + height
        depth += 1
        widest = min(width - 1, tails.widest[cells])
    below, under, least, most = cells, 0, 0, widest
    for level in range(depth - 1, -1, -1):
        walk[CELLS, level], walk[RANK, level] = below, under
        walk[LOW, level], walk[HIGH, level] = least, most
        least = most = walk[WIDTH, level]
        under += _lift(narrower, most, below, most * walk[HEIGHT, level])
        below += most * walk[HEIGHT, level]
    return depth, cells, widest, rank


@helper
def _address(tails: Tails, addresses: Any, walk: Any, written: int, cells: Any) -> Any:
    """Where the value is of the first partition that has the run's plateaus on `cells` cells."""
    rank = 0
    for place in range(written - 1, -1, -1):
        added = walk[NEW_CELLS, index(place)]
        rank += _lift(tails.narrower, walk[NEW_WIDTH, index(place)], cells, added)
        cells += added
    return addresses[index(cells)] + rank


@helper
def _bit(value: Any, floor: int) -> Any:
    return index(1) << index(min(np.uint8(value - floor), np.uint8(WINDOW)))


@helper
def _see_slice(masks: Any, values: Any, begin: int, stop: int, floor: int) -> None:
    for tail in range(index(begin), index(stop)):
        masks[tail] |= _bit(values[tail], floor)


@helper
def _see_edges(masks: Any, values: Any, store: Any, begin: int, stop: int, bits: Any) -> None:
    for place in range(index(begin), index(stop)):
        edge = index(store[place])
        masks[edge & index(LONGEST_BLOCK - 1)] |= bits[values[edge >> index(SOURCE_BITS)]]


@helper
def _next_run(moves: Automaton, walk: Any, depth: int, level: int) -> tuple[int, Any]:
    """Advances to the next run that finishes or leaves the head: its last level and step."""
    steps = moves.steps
    while level >= 0:
        here = index(level)
        step = index(walk[CURSOR, here])
        if step == index(walk[END, here]) or steps[step, MOST] < walk[LOW, here]:
            level -= 1
            continue
        walk[CURSOR, here] += 1
        if steps[step, LEAST] > walk[HIGH, here]:
            continue
        written = walk[WRITTEN, here]
        for pair in range(3):
            walk[NEW_WIDTH, index(written + pair)] = steps[step, WRITES + 2 * pair]
            walk[NEW_CELLS, index(written + pair)] = steps[step, WRITES + 2 * pair + 1]
        here = index(level + 1)
        walk[WRITTEN, here] = written + steps[step, COUNT]
        state = index(steps[step, NEXT])
        if state == index(KEEP) or level + 1 == depth:
            return level, np.int64(step)
        level += 1
        walk[CURSOR, here] = moves.first[state, index(walk[SLOT, here])]
        walk[END, here] = moves.first[state, index(walk[SLOT, here] + 1)]
    return -1, 0


@helper
def _see_options(
    moves: Automaton,
    tails: Tails,
    addresses: Any,
    walk: Any,
    block: Any,
    masks: Any,
    bits: Any,
    floor: int,
) -> None:
    """Notes in `masks` the values, counted from `floor`, of the options of a whole block."""
    depth, cells, widest, _ = block
    store = tails.store
    level, state, least, most, written = 0, START, 0, widest, 0
    if depth:
        walk[WRITTEN, 0] = 0
        walk[CURSOR, 0] = moves.first[START, walk[SLOT, 0]]
        walk[END, 0] = moves.first[START, walk[SLOT, 0] + 1]
    while True:
        if depth:
            level, step = _next_run(moves, walk, depth, level)
            if level < 0:
                return
            state, written = moves.steps[step, NEXT], walk[WRITTEN, level + 1]
            least, most = 0, widest
            if level + 1 == depth:
                least, most = moves.steps[step, LEAST], min(moves.steps[step, MOST], widest)
        if state == KEEP:
            address = _address(tails, addresses, walk, written, walk[CELLS, level])
            begin, stop = tails.narrower[least, cells], tails.narrower[most + 1, cells]
            _see_slice(masks, bytes_at(address + walk[RANK, level]), begin, stop, floor)
        else:
            group, end = tails.groups[state, cells, 0], tails.groups[state, cells, 1]
            stride = tails.widest[cells] + 3
            while group < end:
                begin, stop = store[index(group + 1 + least)], store[index(group + 2 + most)]
                if begin < stop:
                    address = _address(tails, addresses, walk, written, np.int64(store[group]))
                    _see_edges(masks, bytes_at(address), store, begin, stop, bits)
                group += stride
        if not depth:
            return


@helper
def _take_mex(masks: Any, values: Any, length: int, floor: int, terminal: int) -> Any:
    """Settles the values in the window from `floor`, clears the masks, and returns the largest.

    A value past the window is left as `floor + WINDOW`, for the next window to settle.
    """
    largest = np.uint8(0)
    for tail in range(index(length)):
        mask = masks[tail]
        masks[tail] = 0
        mex = trailing_zeros(~mask | index(1) << index(WINDOW)) if mask else terminal
        known = values[tail] if floor else np.uint8(0)
        value = np.uint8(floor + mex) if known == floor else known
        values[tail] = value
        largest = max(largest, value)
    return np.int64(largest)


@standalone
def solve_blocks(
    moves: Automaton,
    tails: Tails,
    addresses: Any,
    size: int,
    begin: int,
    stop: int,
    terminal: int,
    bits: Any,
    walk: Any,
    masks: Any,
    census: Any,
) -> int:
    """Solves the blocks of one size that start at a rank from `begin` to before `stop`.

    `addresses[size]` is where a size's values lie in memory, `terminal` is the value of a position
    with no move, and `bits[window, value]` a value's bit in that window. `walk` and `masks`, all
    zero, are room to work in. `census` gains the P-positions, largest value and sum of values.
    """
    rank = begin
    while rank < stop:
        block = _find_block(moves, tails, walk, size, rank)
        _, cells, widest, place = block
        length = tails.narrower[widest + 1, cells]
        if place == 0:
            values = bytes_at(addresses[size] + rank)
            floor = largest = 0
            while largest == floor:
                _see_options(
                    moves, tails, addresses, walk, block, masks, bits[floor // WINDOW], floor
                )
                largest = _take_mex(masks, values, length, floor, terminal)
                floor += WINDOW
            losing = total = np.uint32(0)
            for tail in range(index(length)):
                losing = np.uint32(losing + np.uint32(values[tail] == 0))
                total = np.uint32(total + values[tail])
            census[0] += losing
            census[1] = max(census[1], largest)
            census[2] += total
        rank += length - place
    return 0
