"""The one unbound name: the k of `d = 2^k − 2`, read as "for some integer k ≥ 0".

That is decided by bisection, so the side with k must strictly increase. Only forms that
plainly do are accepted.
"""

from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from conjecture_lab.errors import LabError
from conjecture_lab.language import syntax as s
from conjecture_lab.language.evaluation import Point, evaluator

K = s.Local("k")


class _Growth(NamedTuple):
    """An expression that never decreases in k ≥ 0: whether it always grows, and its least value.

    The least value is None where it depends on the position.
    """

    strict: bool
    least: Fraction | None


def strictly_increases(formula: s.Node) -> bool:
    """Whether `formula` can be shown to grow with every step of k, at every position."""
    growth = _growth(formula)
    return (growth is not None and growth.strict) or _polynomial_increases(formula)


def _at(node: s.Node, k: int) -> Fraction | None:
    """The value of `node` at k, if nothing else matters to it."""
    if s.free_locals(node) - {"k"} or any(
        isinstance(n, s.Current | s.Variable | s.Query) for n in s.walk(node)
    ):
        return None
    point = Point()
    point.locals = {"k": k}
    try:
        value = evaluator(node)(point)
    except LabError:
        return None
    return Fraction(value) if isinstance(value, int | Fraction) else None


def _constant(node: s.Node) -> Fraction | None:
    return None if "k" in s.free_locals(node) else _at(node, 0)


def _growth(node: s.Node) -> _Growth | None:
    strict = node == K if node == K or "k" not in s.free_locals(node) else _strictness(node)
    return None if strict is None else _Growth(strict, _at(node, 0))


def _strictness(node: s.Node) -> bool | None:
    if not isinstance(node, s.Arithmetic):
        return None
    left, right = _growth(node.left), _growth(node.right)
    if left is None or right is None:
        return None
    first, second = _constant(node.left), _constant(node.right)
    match node.operator:
        case "+":
            return left.strict or right.strict
        case "-" if "k" not in s.free_locals(node.right):
            return left.strict
        case "*" | "/" if second is not None and second > 0:
            return left.strict
        case "*" if first is not None and first > 0:
            return right.strict
        case "*" if _nonnegative(left) and _nonnegative(right):
            return left.strict and right.strict
        case "^" if first is not None and first > 1:
            return right.strict
        case "^" if second is not None and second >= 1 and _nonnegative(left):
            return left.strict
    return None


def _nonnegative(growth: _Growth) -> bool:
    return growth.least is not None and growth.least >= 0


def _polynomial_increases(node: s.Node) -> bool:
    """For such as k(3k − 1)/2: at 0 the first difference is positive and none is negative."""
    degree = _degree(node)
    if degree is None or not 0 < degree <= 20:
        return False
    values = [value for k in range(degree + 1) if (value := _at(node, k)) is not None]
    if len(values) <= degree or values[1] <= values[0]:
        return False
    while values := [b - a for a, b in pairwise(values)]:
        if values[0] < 0:
            return False
    return True


def _degree(node: s.Node) -> int | None:
    if "k" not in s.free_locals(node) or node == K:
        return int(node == K)
    if isinstance(node, s.Negate):
        return _degree(node.operand)
    if not isinstance(node, s.Arithmetic):
        return None
    left, right = _degree(node.left), _degree(node.right)
    if left is None or right is None:
        return None
    if node.operator in ("+", "-"):
        return max(left, right)
    if node.operator == "*" or (node.operator == "/" and right == 0):
        return left + right
    exponent = _constant(node.right)
    if node.operator == "^" and exponent is not None and exponent.denominator == 1:
        return left * int(exponent) if exponent >= 0 else None
    return None
