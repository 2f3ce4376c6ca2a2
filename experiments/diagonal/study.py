"""The tables and figures of README.md."""

from drawing import heat_map

import conjecture_lab as lab

GAME = "diagonal_corners"


def hooks(small):
    """The values of the hooks `[c, 1^(r-1)]`: a chequerboard, disturbed near the diagonal."""
    return heat_map(GAME, "[c, 1^(r-1)]", c="1..12", r="1..12")


def subsets(small):
    found = lab.compare(GAME, "diagonal_subset_corners")
    yield "first difference in", "at", "all corners of a rank", "any of them"
    for name, first in ("value", found.value), ("outcome", found.outcome):
        yield name, f"`{first.position}`", first.first, first.second


def records(small):
    yield "value", "first position with it", "size", "how many of that size"
    for value in range(1, 7 if small else 8):
        found = lab.check({"game": GAME, "claim": f"g < {value}"}, max_size=80)[0].counterexample
        yield value, f"`{lab.Partition(found.position)}`", found.size, found.count_at_size
