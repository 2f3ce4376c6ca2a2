"""Expressions as linear forms, so that `n - (n - 1)` is seen to be 1."""

from fractions import Fraction

from conjecture_lab.language import syntax as s

ONE = s.Number(1)
Form = dict[s.Node, Fraction]
"""The nonzero coefficient of each term. The constant is that of `ONE`."""


def linear_form(node: s.Node) -> Form:
    """`node` as a sum of multiples of terms, where whatever is not linear is one term."""
    match node:
        case s.Number(value):
            return _scaled({ONE: Fraction(1)}, Fraction(value))
        case s.Named(_, body):
            return linear_form(body)
        case s.Negate(operand):
            return _scaled(linear_form(operand), Fraction(-1))
        case s.Arithmetic("+" | "-" as sign, left, right):
            total = linear_form(left)
            for term, factor in linear_form(right).items():
                total[term] = total.get(term, Fraction(0)) + (factor if sign == "+" else -factor)
            return _scaled(total, Fraction(1))
        case s.Arithmetic("*" | "·", left, right):
            first, second = linear_form(left), linear_form(right)
            for one, other in ((first, second), (second, first)):
                if (scale := constant(one)) is not None:
                    return _scaled(other, scale)
        case s.Arithmetic("/", left, right) if divisor := constant(linear_form(right)):
            return _scaled(linear_form(left), 1 / divisor)
    return {node: Fraction(1)}


def constant(form: Form) -> Fraction | None:
    """The value of a form that has no term but its constant."""
    return form.get(ONE, Fraction(0)) if form.keys() <= {ONE} else None


def _scaled(form: Form, scale: Fraction) -> Form:
    return {term: factor * scale for term, factor in form.items() if factor * scale}
