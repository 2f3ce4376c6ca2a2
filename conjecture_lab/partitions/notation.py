"""Reading a position as people write it."""

import re
from collections.abc import Iterable

from conjecture_lab.errors import InputError
from conjecture_lab.partitions.partition import Partition, require_within_limits


def read_numbers(value: object) -> list[int]:
    """The integers that `value` lists, in the order written, with exponents expanded."""
    if not isinstance(value, str):
        if not isinstance(value, Iterable):
            raise InputError(f"cannot read {value!r} as a position")
        return list(value)
    numbers: list[int] = []
    for item in value.strip().strip("[]()").replace(",", " ").split():
        run = re.fullmatch(r"([0-9]{1,30})(?:\^([0-9]{1,30}))?", item)
        if run is None:
            raise InputError(f"cannot read {value!r} as a position", hint="Write [5,4^2,1].")
        require_within_limits(0, len(numbers) + int(run[2] or 1))
        numbers += [int(run[1])] * int(run[2] or 1)
    return numbers


def read_partition(value: object, *, any_order: bool = False) -> Partition:
    """The partition that `value` writes. With `any_order`, as for heaps, its parts are sorted."""
    if isinstance(value, Partition):
        return value
    numbers = read_numbers(value)
    return Partition(sorted(numbers, reverse=True) if any_order else numbers)
