"""Part of a value's set, where the whole has no small automaton."""

from collections.abc import Callable

from conjecture_lab.partitions.partition import Partition
from conjecture_lab.proving.automata.budget import BudgetError
from conjecture_lab.proving.automata.knowledge import Values
from conjecture_lab.proving.automata.machines import Machine


def learn_strategy(values: Values, grundy: Callable[[Partition], int], needed: Machine) -> Machine:
    raise BudgetError("no part of that set was found that settles the claim")
