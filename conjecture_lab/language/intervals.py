"""Interval arithmetic: bounds on an expression when each variable lies in a range.

The bounds are safe but need not be tight. An end may be `math.inf`; all else is exact.
"""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from conjecture_lab.language import syntax as s
from conjecture_lab.language.linear import ONE, linear_form
from conjecture_lab.language.numbers import tidy

Interval = tuple[Any, Any]
Box = Mapping[s.Node | str, Interval]
"""The range of each `Variable`, by its name, and of each `Local`, by its node."""
Bounder = Callable[[Box], Interval]

INF = math.inf
ANYTHING: Interval = (-INF, INF)
# Larger ends are rounded outward, so that adding `inf` to one never overflows a float.
_HUGE = 1 << 400


def bounder(node: s.Node) -> Bounder:
    """A function that bounds the number `node` over a box."""
    form = linear_form(node)
    offset = tidy(form.pop(ONE, Fraction(0)))
    terms = [(_term(term), tidy(factor)) for term, factor in form.items()]
    if offset == 0 and len(terms) == 1 and terms[0][1] == 1:
        return terms[0][0]
    start = _outward(offset, offset)

    def bounds(box: Box) -> Interval:
        low, high = start
        for term, factor in terms:
            a, b = term(box) if factor == 1 else times(term(box), _outward(factor, factor))
            low, high = low + a, high + b
        return low, high

    return bounds


def times(x: Interval, y: Interval) -> Interval:
    products = [a * b if a and b else 0 for a in x for b in y]
    return _outward(min(products), max(products))


def _outward(low: Any, high: Any) -> Interval:
    return (
        -INF if low < -_HUGE else min(low, _HUGE),
        INF if high > _HUGE else max(high, -_HUGE),
    )


def _term(node: s.Node) -> Bounder:
    match node:
        case s.Variable(name):
            return lambda box: box.get(name, ANYTHING)
        case s.Local():
            return lambda box: box.get(node, ANYTHING)
        case s.Arithmetic(operator, left, right) if operator in _BINARY:
            return _combine(_BINARY[operator], left, right)
        case s.Call(name, (argument,)) if name in _UNARY:
            return _combine(_UNARY[name], argument)
        case s.Aggregate("min" | "max" as name, s.Items(_, items)) if items:
            choose = min if name == "min" else max
            return _combine(lambda *xs: tuple(map(choose, zip(*xs, strict=True))), *items)
        case s.Conditional(_, then, otherwise):
            return _combine(lambda x, y: (min(x[0], y[0]), max(x[1], y[1])), then, otherwise)
    return lambda _: ANYTHING


def _combine(function: Callable[..., Interval], *operands: s.Node) -> Bounder:
    parts = [bounder(operand) for operand in operands]
    return lambda box: function(*[part(box) for part in parts])


def _divide(x: Interval, y: Interval) -> Interval:
    if y[0] <= 0 <= y[1]:
        return ANYTHING
    low, high = (0 if abs(end) == INF else 1 / Fraction(end) for end in y)
    return times(x, _outward(high, low))


def _rounded(rounding: Callable[[Any], int]) -> Callable[[Interval], Interval]:
    def end(x: Any) -> Any:
        return x if abs(x) == INF else rounding(x)

    return lambda x: (end(x[0]), end(x[1]))


def _power(base: Interval, exponent: Interval) -> Interval:
    low, high = exponent
    if low == high and low >= 0 and low % 2 == 0:
        base = _absolute(base)
    if base[0] < 0 or (low < 0 and base[0] < 1):
        return ANYTHING
    least = 0 if base[0] < 1 or low < 0 else math.floor(base[0]) ** min(math.floor(low), 500)
    if base[1] <= 1:
        return _outward(least, 1)
    most = (
        INF
        if INF in (base[1], high) or high > 500
        else math.ceil(base[1]) ** math.ceil(max(high, 0))
    )
    return _outward(least, most)


def _absolute(x: Interval) -> Interval:
    return max(x[0], -x[1], 0), max(-x[0], x[1])


_UNARY: dict[str, Callable[[Interval], Interval]] = {
    "floor": _rounded(math.floor),
    "ceil": _rounded(math.ceil),
    "abs": _absolute,
}
_BINARY: dict[str, Callable[[Interval, Interval], Interval]] = {
    "*": times,
    "/": _divide,
    "//": lambda x, y: _UNARY["floor"](_divide(x, y)),
    "mod": lambda _, y: (min(y[0], 0), max(y[1], 0)),
    "^": _power,
}


def possible(condition: s.Node) -> Callable[[Box], bool]:
    """A test that is false only for a box in which `condition` is never true."""
    match condition:
        case s.Named(_, body):
            return possible(body)
        case s.Logic("and" | "or" as operator, left, right):
            first, second, join = possible(left), possible(right), all if operator == "and" else any
            return lambda box: join(side(box) for side in (first, second))
        case s.Member(item, s.Range(low, high)):
            return possible(s.Logic("and", s.Compare("<=", low, item), s.Compare("<=", item, high)))
        case s.Member(item, s.Items(_, items)):
            tests = [possible(s.Compare("=", item, other)) for other in items]
            return lambda box: any(test(box) for test in tests)
        case s.Compare(operator, left, right) if operator in _REACHES:
            gap, reaches = bounder(s.Arithmetic("-", left, right)), _REACHES[operator]
            return lambda box: reaches(*gap(box))
    return lambda _: True


_REACHES: dict[str, Callable[[Any, Any], bool]] = {
    "=": lambda low, high: low <= 0 <= high,
    "<": lambda low, _: low < 0,
    "<=": lambda low, _: low <= 0,
    ">": lambda _, high: high > 0,
    ">=": lambda _, high: high >= 0,
}
