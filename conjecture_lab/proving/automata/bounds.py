"""Values that a finite automaton knows only in part, and sound arithmetic on them."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

# The only floats are the two infinities, so finite bounds are exact.
Bound = int | Fraction | float
_HUGE = 2**200


@dataclass(frozen=True)
class Open:
    """A value that is not known. If it is a number, it lies from `low` to `high`.

    `causes` say what would have to be known. Unless it is `defined`, it may be an error.
    """

    causes: frozenset[Hashable]
    low: Bound = -math.inf
    high: Bound = math.inf
    defined: bool = True


def unknown(cause: Hashable) -> Open:
    """A value of which nothing is known, not even that it exists."""
    return Open(frozenset({cause}), defined=False)


def at_least(low: int, cause: Hashable) -> Open:
    return Open(frozenset({cause}), low)


def merged(*values: Any, defined: bool = True) -> Open:
    """The result of an operation on these values. `defined` says that it cannot itself fail."""
    opens = [value for value in values if isinstance(value, Open)]
    causes = frozenset().union(*(value.causes for value in opens))
    return Open(causes, defined=defined and all(value.defined for value in opens))


def _bounds(value: Any) -> tuple[Bound, Bound] | None:
    if isinstance(value, Open):
        return (value.low, value.high) if value.defined else None
    return (value, value) if type(value) in (int, Fraction) and abs(value) < _HUGE else None


def _between(low: Bound, high: Bound, *operands: Any) -> Any:
    if low == high:
        return int(low) if low == int(low) else low
    low = -math.inf if low < -_HUGE else min(low, _HUGE)
    high = math.inf if high > _HUGE else max(high, -_HUGE)
    return Open(merged(*operands).causes, low, high)


def _times(x: Bound, y: Bound) -> Bound:
    if x == 0 or y == 0:
        return 0
    if isinstance(x, float) or isinstance(y, float):
        return math.inf if (x > 0) == (y > 0) else -math.inf
    return x * y


def arithmetic(operator: str, left: Any, right: Any) -> Any:
    """`left operator right`, where one or both are open. `min` and `max` count as operators."""
    first, second = _bounds(left), _bounds(right)
    if first is None or second is None:
        return merged(left, right, defined=False)
    (a, b), (c, d) = first, second
    if operator == "+":
        return _between(a + c, b + d, left, right)
    if operator == "-":
        return _between(a - d, b - c, left, right)
    if operator == "*":
        corners = [_times(x, y) for x in first for y in second]
        return _between(min(corners), max(corners), left, right)
    if operator in ("min", "max"):
        choose = min if operator == "min" else max
        return _between(choose(a, c), choose(b, d), left, right)
    if operator in ("/", "//") and c == d and c > 0:
        low, high = (x if isinstance(x, float) else Fraction(x) / c for x in first)
        if operator == "//":
            low, high = (x if isinstance(x, float) else math.floor(x) for x in (low, high))
        return _between(low, high, left)
    return merged(left, right, defined=False)


def compare(operator: str, left: Any, right: Any) -> Any:
    """`left operator right`, where one or both are open."""
    if operator in (">", ">="):
        return compare(operator.replace(">", "<"), right, left)
    first, second = _bounds(left), _bounds(right)
    if first is not None and second is not None:
        (a, b), (c, d) = first, second
        if operator in ("=", "!=") and (b < c or d < a):
            return operator == "!="
        if operator == "<" and (b < c or a >= d):
            return b < c
        if operator == "<=" and (b <= c or a > d):
            return b <= c
    return merged(left, right)


def negation(value: Any) -> Any:
    return value if isinstance(value, Open) else not value


def logic(operator: str, left: Any, right: Any) -> Any:
    """Kleene's logic, read from the left: an error there is an error whatever follows."""
    if operator == "iff":
        is_open = isinstance(left, Open) or isinstance(right, Open)
        return merged(left, right) if is_open else left == right
    if operator == "implies":
        return logic("or", negation(left), right)
    decisive = operator == "or"
    if not isinstance(left, Open):
        return decisive if left == decisive else right
    return decisive if left.defined and right is decisive else merged(left, right)


def choice(condition: Any, then: Any, otherwise: Any) -> Any:
    if not isinstance(condition, Open):
        return then if condition else otherwise
    if condition.defined and not isinstance(then, Open) and then == otherwise:
        return then
    # An open value counts as defined only if it is a truth value or a rational number.
    plain = all(isinstance(x, bool) or _bounds(x) for x in (then, otherwise))
    return merged(condition, then, otherwise, defined=plain)
