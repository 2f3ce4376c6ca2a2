"""One game's values, from whichever solver suits the question."""

from functools import cached_property, partial
from typing import TYPE_CHECKING, Self

from conjecture_lab.games.rule import Play, Rule
from conjecture_lab.partitions.partition import Partition, Position
from conjecture_lab.settings import Settings
from conjecture_lab.solving.fold import depth_value, grundy_value, remoteness_value
from conjecture_lab.solving.search import Search

if TYPE_CHECKING:
    from conjecture_lab.solving.table import Table


class Solver:
    """The values of one rule under one play."""

    def __init__(self, rule: Rule, play: Play, settings: Settings) -> None:
        self.rule = rule
        self.play = play
        self.settings = settings
        self._covered = -1
        self._grundy = Search(rule, partial(grundy_value, play=play))
        self._remoteness = Search(rule, partial(remoteness_value, play=play))
        self._depth = Search(rule, depth_value)

    @cached_property
    def table(self) -> "Table | None":
        """The table of all partitions, if the rule has one. `cover` fills it."""
        from conjecture_lab.solving.table import Table, has_table

        return Table(self.rule, self.play, self.settings) if has_table(self.rule) else None

    def cover(self, size: int, goal: int | None = None) -> None:
        """Prepare to be asked about every partition up to `size`, and later up to `goal`."""
        if size > self._covered and self.table is not None:
            self.table.extend(size, goal=goal)
            self._covered = size

    def grundy(self, position: Position) -> int:
        if sum(position) <= self._covered and self.table and isinstance(position, Partition):
            return self.table.grundy(position)
        return self._grundy.value(position)

    def remoteness(self, position: Position) -> int:
        return self._remoteness.value(position)

    def depth(self, position: Position) -> int:
        return self._depth.value(position)

    def winning_moves(self, position: Position) -> list[Position]:
        """The options that are P."""
        return [option for option in self.rule.options(position) if self.grundy(option) == 0]

    def save(self) -> None:
        """Keep what the table has solved, if caching is on."""
        if table := self.__dict__.get("table"):
            table.save()


class Solvers:
    """The solvers of one run, so that entries on one game share their work."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        self._solvers: dict[tuple[str, Play], Solver] = {}

    def get(self, rule: Rule, play: Play) -> Solver:
        key = rule.key, play
        if key not in self._solvers:
            self._solvers[key] = Solver(rule, play, self.settings)
        return self._solvers[key]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for solver in self._solvers.values():
            solver.save()
