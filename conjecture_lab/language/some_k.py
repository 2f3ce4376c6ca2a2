"""The one unbound name: the k of `d = 2^k − 2`, read as "for some integer k ≥ 0".

That is decided by bisection, so the side with k must strictly increase. Only forms that
plainly do are accepted.
"""

from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise

from conjecture_lab.errors import LabError
from conjecture_lab.language import syntax as s
from conjecture_lab.language.evaluation import Point, evaluator
from conjecture_lab.language.intervals import INF, Box, Interval, bounder

K = s.Local("k")


def strictly_increases(formula: s.Node, least: Mapping[str, int]) -> bool:
    """Whether `formula` can be shown to grow with every step of k, at every position.

    `least` has the least value of some variables.
    """
    box: dict[s.Node | str, Interval] = {name: (low, INF) for name, low in least.items()}
    return bool(_grows(formula, {**box, K: (0, INF)})) or _polynomial_increases(formula)


def _grows(node: s.Node, box: Box) -> bool | None:
    """True if `node` always grows with k, False if it never falls, None if that is not plain."""
    if node == K or not _has_k(node):
        return node == K
    if not isinstance(node, s.Arithmetic):
        return None
    left, right = _grows(node.left, box), _grows(node.right, box)
    if left is None or right is None:
        return None
    first, second = (bounder(side)(box)[0] for side in (node.left, node.right))
    match node.operator, _has_k(node.left), _has_k(node.right):
        case "+", _, _:
            return left or right
        case "-", _, False:
            return left
        case "*" | "/", _, False if second > 0:
            return left
        case "*", False, _ if first > 0:
            return right
        case "*", _, _ if min(first, second) >= 0:
            return left and right
        case "^", False, _ if first > 1:
            return right
        case "^", _, False if second >= 1 and first >= 0:
            return left
    return None


def _has_k(node: s.Node) -> bool:
    return "k" in s.free_locals(node)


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
    if node == K or not _has_k(node):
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
    exponent = None if right else _at(node.right, 0)
    if node.operator == "^" and exponent is not None and exponent.denominator == 1:
        return left * int(exponent) if exponent >= 0 else None
    return None
