"""What is known, before any search, of how many positions a start reaches."""

from conjecture_lab.games.cells import BiteRule, HookRule
from conjecture_lab.games.corners import CornerRule
from conjecture_lab.games.heaps import HeapRule
from conjecture_lab.games.lines import ShortenRule
from conjecture_lab.games.rule import Rule
from conjecture_lab.partitions.enumeration import count_inside
from conjecture_lab.partitions.partition import Partition, Position


def least_reach(rule: Rule, start: Position, enough: int) -> int:
    """A lower bound on the positions that `start` reaches; any count past `enough` will do."""
    if isinstance(start, Partition) and _takes_any_corner_cell(rule):
        return count_inside(start, start.size, enough)
    return 1


def _takes_any_corner_cell(rule: Rule) -> bool:
    """Whether the form of the rule shows that a partition reaches all that fit inside it."""
    match rule:
        case CornerRule("cell" | "rectangle", where, select, count):
            return select != "diagonal" and where.is_trivial and count.is_trivial
        case ShortenRule() | HookRule() | HeapRule() | BiteRule("cell"):
            return rule.where.is_trivial
    return False
