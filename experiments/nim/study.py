"""The tables and figures of README.md."""

from drawing import heat_map

import conjecture_lab as lab


def with_a_one(small):
    """The values of `[a, b, 1]`."""
    return heat_map("nim", "[a, b, 1]", a="1..12", b="1..12")


def five_by_five(small):
    token = lab.game("grid_token")
    yield "row from the top", *(f"column {column}" for column in range(1, 6))
    for above in range(5):
        yield above + 1, *(token.outcome([above, right, 5]) for right in reversed(range(5)))
