"""The functions of binary notation that terms may apply. Each has a value everywhere."""

import operator
from collections.abc import Callable

from conjecture_lab.language.numbers import require_size, valuation


def _odd_part(x: int) -> int:
    return x >> valuation(x) if x > 0 else 0


def _power_of_two(n: int) -> int:
    require_size(n, "a power")
    return 1 << n if n >= 0 else 0


def _doubled_up_to(x: int, start: int) -> int:
    """The greatest of start, 2·start, 4·start, … that is at most x."""
    return start << ((x // start).bit_length() - 1) if 1 <= start <= x else 0


BINARY: dict[str, Callable[..., int]] = {
    "odd_part": _odd_part,
    "power_of_two": _power_of_two,
    "doubled_up_to": _doubled_up_to,
    "xor": operator.xor,
}
