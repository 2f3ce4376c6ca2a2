"""Position spaces: what a game's positions are, and how a user writes one."""

import re
from dataclasses import dataclass

from conjecture_lab.errors import InputError
from conjecture_lab.games.condition import Condition
from conjecture_lab.language.evaluation import evaluate
from conjecture_lab.language.scope import Scope
from conjecture_lab.language.typecheck import read_expression
from conjecture_lab.language.types import PARTITION, State, Type
from conjecture_lab.partitions.notation import read_numbers, read_partition
from conjecture_lab.partitions.partition import Partition, Position, show


@dataclass(frozen=True)
class PartitionSpace:
    """All partitions. With `any_order`, as for heaps, a user may list the parts unsorted."""

    any_order: bool = False

    @property
    def type(self) -> Type:
        return PARTITION

    def read(self, value: object) -> Partition:
        """A partition in any notation, or as a claim would write it: `staircase(9)`."""
        if isinstance(value, str) and re.search(
            r"staircase|core|conjugate|\.\.\.|…|dots|['′]", value
        ):
            value = evaluate(read_expression(value, Scope(), PARTITION))
        return read_partition(value, any_order=self.any_order)

    def __contains__(self, position: Position) -> bool:
        return isinstance(position, Partition)


@dataclass(frozen=True)
class TupleSpace:
    """The tuples of integers ≥ 0 with these coordinates that satisfy `where`."""

    coordinates: tuple[str, ...]
    where: Condition = Condition()

    @property
    def type(self) -> Type:
        return State(self.coordinates)

    def read(self, value: object) -> Position:
        state = tuple(read_numbers(value))
        if state not in self:
            rule = "" if self.where.is_trivial else f", with {self.where}"
            raise InputError(
                f"{show(state)} is not a state of this game",
                hint=f"A state is [{', '.join(self.coordinates)}]: integers ≥ 0{rule}.",
            )
        return state

    def __contains__(self, position: Position) -> bool:
        if len(position) != len(self.coordinates) or min(position) < 0:
            return False
        where = self.where
        return where.is_trivial or where(**dict(zip(self.coordinates, position, strict=True)))


Space = PartitionSpace | TupleSpace


def search_order(position: Position) -> tuple[int, tuple[int, ...]]:
    """The sort key for "smallest": least size, and then lexicographically greatest."""
    return sum(position), tuple(-part for part in position)
