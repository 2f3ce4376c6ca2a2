"""The plain search: solve just what a position reaches, and remember it."""

from collections.abc import Callable, Sequence

from conjecture_lab import limits
from conjecture_lab.games.rule import Rule
from conjecture_lab.partitions.partition import Position
from conjecture_lab.solving.traversal import options_first


class Search:
    """Any value that follows from the values of a position's options, for any rule."""

    def __init__(self, rule: Rule, fold: Callable[[Sequence[int]], int]) -> None:
        self.rule = rule
        self.fold = fold
        self.known: dict[Position, int] = {}

    def value(
        self,
        start: Position,
        limit: int = limits.GRAPH_POSITIONS,
        watch: Callable[[], None] | None = None,
    ) -> int:
        """The value at `start`. `limit` and `watch` are as for `options_first`."""
        known = self.known
        if start not in known:
            for position, options in options_first(self.rule, start, known, limit, watch):
                known[position] = self.fold([known[option] for option in options])
        return known[start]
