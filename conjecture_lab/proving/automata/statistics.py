"""Machines for the statistics of a partition: their residues, and their values up to a cap."""

import operator
from collections.abc import Callable
from typing import Any

from conjecture_lab.proving.automata.machines import Machine, combine, on_partitions
from conjecture_lab.proving.automata.words import R, U

Reduce = Callable[[int], int]
"""`n mod m`, or `min(n, cap)`. Either may be taken before a sum without changing its result."""

COUNTS = frozenset({"rows", "columns", "d", "size", "odd_parts", "even_parts"})


def count(name: str, reduce: Reduce) -> Machine:
    """One of `COUNTS`, reduced."""

    # The state is the total, and what the next U would add to it.
    def step(state: tuple[int, int], letter: int) -> tuple[int, int]:
        total, gain = state
        if letter == U:
            return reduce(total + gain), 0 if name == "d" else gain
        if name == "columns":
            return reduce(total + 1), 0
        if name == "size":
            return total, reduce(gain + 1)
        return total, 1 if name in ("rows", "d") else 1 - gain

    return on_partitions((0, int(name == "even_parts")), step, lambda state: state[0])


def domino_weight(modulus: int) -> Machine:
    """`weight(λ, 2) mod modulus`.

    Colour the diagram like a chessboard, and let b be the excess of the colour of cell (1,1).
    Removing a domino keeps b, and the staircase with excess b has 2b² − b cells.
    """
    double = 2 * modulus

    def step(state: tuple[int, int, int], letter: int) -> tuple[int, int, int]:
        width, size, b = state
        if letter == R:
            return (width + 1) % double, size, b
        return width, (size + width) % double, (width % 2 - b) % double

    return on_partitions((0, 0, 0), step, lambda q: (q[1] - 2 * q[2] ** 2 + q[2]) % double // 2)


def over_blocks(item: Machine, start: Any, add: Callable[[Any, Any], Any]) -> Machine:
    """Fold, from the bottom up, what `item` gives for each block as a partition of its own."""

    def total(state: tuple[Any, int, int]) -> Any:
        before, inner, last = state
        return add(before, item.output(inner)) if last == U else before

    def step(state: tuple[Any, int, int], letter: int) -> tuple[Any, int, int]:
        before, inner, last = state
        if (last, letter) == (U, R):
            before, inner = total(state), item.start
        return before, item.step(inner, letter), letter

    return on_partitions((start, item.start, R), step, total)


def over_parts(item: Machine, start: Any, add: Callable[[Any, Any], Any]) -> Machine:
    """Fold, from the bottom up, what `item` gives for each row as a partition of its own."""

    def step(state: tuple[Any, int], letter: int) -> tuple[Any, int]:
        total, inner = state
        if letter == R:
            return total, item.step(inner, R)
        return add(total, item.output(item.step(inner, U))), inner

    return on_partitions((start, item.start), step, lambda state: state[0])


def _few(name: str, *allowed: int) -> Machine:
    """Whether a count is one of `allowed`, which are less than 2."""
    return combine(lambda n: n in allowed, count(name, lambda n: min(n, 2)))


def _is_hook() -> Machine:
    long_rows = over_parts(_few("columns", 1), 0, lambda n, short: min(n + (not short), 2))
    return combine(lambda n, empty: n < 2 and not empty, long_rows, _few("rows", 0))


SHAPES: dict[str, Callable[[], Machine]] = {
    "is_hook": _is_hook,
    "is_rectangle": lambda: _few("d", 1),
    "is_staircase": lambda: over_blocks(_few("size", 1), True, operator.and_),
    "is_strict": lambda: over_blocks(_few("rows", 1), True, operator.and_),
}
