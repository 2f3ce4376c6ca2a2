"""What every kind of rule has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from itertools import islice
from typing import cast

from conjecture_lab import limits
from conjecture_lab.errors import LimitError
from conjecture_lab.games.space import PartitionSpace, Space
from conjecture_lab.language.syntax import Play
from conjecture_lab.partitions.partition import Partition, Position, show

__all__ = ["PartitionRule", "Play", "Rule"]


class Rule(ABC):
    """The moves of an impartial game. Each kind is a frozen dataclass: the rule as data."""

    @property
    @abstractmethod
    def space(self) -> Space:
        """The positions."""

    @abstractmethod
    def moves(self, position: Position) -> Iterable[Position]:
        """Where each move from `position` leads, in any order and perhaps with repeats."""

    @abstractmethod
    def describe(self) -> str:
        """The rule as a sentence."""

    @property
    def key(self) -> str:
        """The rule's data as text: the same for equal rules, whatever their names."""
        return repr(self)

    def options(self, position: Position) -> tuple[Position, ...]:
        """The positions one move away, each once, lexicographically greatest first."""
        reached = list(islice(self.moves(position), limits.OPTIONS + 1))
        if len(reached) > limits.OPTIONS:
            raise LimitError(f"{show(position)} has more than {limits.OPTIONS:,} moves")
        return tuple(sorted(set(reached), reverse=True))


class PartitionRule(Rule):
    """A rule whose every move leads from a partition to a smaller one inside it."""

    @property
    def space(self) -> Space:
        return PartitionSpace()

    @abstractmethod
    def successors(self, λ: Partition) -> Iterable[Partition]:
        """Where each move from λ leads."""

    def moves(self, position: Position) -> Iterable[Position]:
        return self.successors(cast(Partition, position))


def provided(condition: object, legend: str) -> str:
    """The clause that a condition adds to a rule's sentence, with what its names mean."""
    return "" if repr(condition) == "true" else f", provided {condition} ({legend})"
