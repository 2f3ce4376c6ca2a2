"""Formulas in a few variables, beyond the piecewise linear: xor, odd part, powers, polynomials."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product

import numpy as np

from conjecture_lab.mining import conditions as c
from conjecture_lab.mining import terms as t
from conjecture_lab.mining.cases import CASE_LENGTH
from conjecture_lab.mining.piecewise import LONGEST, Fit, fit_columns
from conjecture_lab.mining.terms import Column, Mask, Term, length

# How much longer a definition by cases may be, if it is piecewise linear.
_PLAINER = 1.3

_OF_POSITIVE: dict[str, Callable[[int], int]] = {
    "odd_part({})": lambda x: x // (x & -x),
    "v2({})": lambda x: (x & -x).bit_length() - 1,
    "2^v2({})": lambda x: x & -x,
    "floor(log2({}))": lambda x: x.bit_length() - 1,
    "2^floor(log2({}))": lambda x: 1 << (x.bit_length() - 1),
}
_OF_NATURAL: dict[str, Callable[[int], int]] = {
    "popcount({})": int.bit_count,
    "isqrt({})": math.isqrt,
}


def fit_formula(
    variables: Sequence[Term],
    target: Column | Mask,
    limit: float = LONGEST,
    *,
    partial: bool = False,
) -> Fit | None:
    """The shortest formula or condition found. With `partial`, it may leave a thin region out.

    The variables must determine the target. The fewer distinct points, the shorter it must be.
    """
    _, first = np.unique(np.stack([v.values for v in variables], axis=1), axis=0, return_index=True)
    variables, target = [Term(v.summands, v.values[first]) for v in variables], target[first]
    if (target == target[0]).all():
        return Fit(str(target[0]).lower())
    # A variable may have a long name, such as a count over blocks, and that memorises nothing.
    names = sum(length(v.text) - length("x") for v in variables)
    limit = min(limit, 2 + 0.6 * len(target) + names)
    terms = [term for term in _terms([v for v in variables if v.spread]) if term.spread]
    whole = [] if target.dtype == np.bool_ else _closed(variables, terms, target.astype(np.int64))
    closed = min((text for text in whole if length(text) <= limit), key=length, default=None)
    conditions = list(_conditions(variables, terms, target.dtype == np.bool_))
    shorter = limit if closed is None else length(closed)
    fit = fit_columns(variables, target, terms, conditions, shorter, thorough=True, partial=partial)
    if closed is not None and (fit is None or fit.where or length(fit.text) >= length(closed)):
        return Fit(closed)
    if fit is not None and not fit.where and _has_trick(fit.text, terms):
        # Among cases, a rare function is often only a way to save one. Plainer reads better.
        longer = min(LONGEST, _PLAINER * _with_cases(fit.text))
        return fit_columns(variables, target, limit=longer, thorough=True) or fit
    return fit


def _has_trick(text: str, terms: Sequence[Term]) -> bool:
    rare = (term.text for term in terms if not re.fullmatch(r"\w+ mod \d+", term.text))
    return bool(re.search(r" (if|and|or) ", text)) and any(name in text for name in rare)


def _with_cases(text: str) -> float:
    return length(text) + CASE_LENGTH * len(re.findall(r" (?:if|and|or) ", text))


def _closed(variables: Sequence[Term], terms: Sequence[Term], target: Column) -> list[str]:
    """The formulas without cases that have a fraction, a swap or a large coefficient."""
    swapped = np.where(target < 2, 1 - target, target)
    found = [_affine(term, target) for term in (*variables, *terms)]
    found += [f"swap({text})" for term in terms if (text := _affine(term, swapped))]
    return [text for text in (*found, _polynomial(variables, target)) if text]


def _conditions(
    variables: Sequence[Term], terms: Sequence[Term], for_outcomes: bool
) -> Iterator[c.Condition]:
    for v in variables:
        yield from c.powers_of_two(v)
    for term in terms:
        if re.fullmatch(r"(popcount|v2)\(.*\)|\w+\*\w+", term.text):
            yield from c.congruences(term, [2])
        if for_outcomes and " xor " in term.text:
            yield c.Condition(f"{term.text} = 0", f"{term.text} != 0", term.values == 0)
        if for_outcomes and re.fullmatch(r"odd_part\(.*\)", term.text):
            for x in (3, 5):
                yield c.Condition(f"{term.text} = {x}", f"{term.text} != {x}", term.values == x)


def _terms(variables: Sequence[Term]) -> Iterator[Term]:
    for v in variables:
        yield from t.quotients(v, (2, 3, 4), rounded=True)
        # Over a few values, one of these many functions will fit by accident.
        yield from _binary(v) if v.spread >= 12 else ()
        for shift, m in product((1, 2, 3), range(2, 7)):
            values = np.maximum(v.values - shift, 0) % m
            yield t.named(f"max({v.plus(-shift)}, 0) mod {m}", values)
        yield from (t.named(f"min({v.text}, {top})", np.minimum(v.values, top)) for top in (2, 3))
        for m in range(3, min(v.spread // 4, 40) + 1):
            residue = t.named(f"{v.text} mod {m}", v.values % m)
            yield residue
            yield t.named(f"({residue.text}) mod 2", residue.values % 2)
            yield from list(t.quotients(residue, [2], rounded=True))
    for a, b in combinations(variables, 2):
        area = t.named(f"{a.text}*{b.text}", a.values * b.values)
        yield area
        yield from (t.named(f"({area.text}) mod {m}", area.values % m) for m in (2, 3))
        yield t.named(f"floor({area.text}/2) mod 2", area.values // 2 % 2)
        yield t.named(f"gcd({a.text}, {b.text})", np.gcd(a.values, b.values))
        for x, y in ((a, b), (b, a)):
            if y.values.min() > 0:
                yield t.named(f"{x.text} mod {y.text}", x.values % y.values)
                yield t.named(f"floor({x.text}/{y.text})", x.values // y.values)
    for count in range(2, min(len(variables), 4) + 1):
        for chosen in combinations(variables, count):
            yield from _nim_sums(chosen, variables)


def _binary(v: Term) -> Iterator[Term]:
    for shift in range(-1, 4):
        x = v.values + shift
        functions = _OF_NATURAL | _OF_POSITIVE if x.min() > 0 else _OF_NATURAL
        for form, compute in functions.items() if x.min() >= 0 else ():
            term = t.named(form.format(v.plus(shift)), [compute(int(n)) for n in x])
            yield term
            yield t.named(f"{term.text} mod 2", term.values % 2)
    if v.values.min() > 0:
        yield t.named(f"{v.text} xor ({v.plus(-1)})", v.values ^ (v.values - 1))
    if v.values.min() >= 0:
        yield t.named(f"{v.text} xor 1", v.values ^ 1)
        yield t.named(f"{v.text} xor floor({v.text}/2)", v.values ^ (v.values // 2))


def _nim_sums(chosen: Sequence[Term], variables: Sequence[Term]) -> Iterator[Term]:
    """The xor of the variables, each perhaps shifted, reduced, or less the next one."""

    def forms(v: Term) -> list[Term]:
        found = [t.named(v.plus(shift), v.values + shift) for shift in (0, -1, 1)]
        if len(chosen) == 2:
            found += [t.named(f"{v.text} mod {m}", v.values % m) for m in (2, 3, 4)]
            others = (w for w in variables if w is not v)
            found += [t.named(f"{v.text} - {w.text}", v.values - w.values) for w in others]
        return [term for term in found[: 8 if len(chosen) < 4 else 2] if term.values.min() >= 0]

    for parts in product(*map(forms, chosen)):
        values = np.bitwise_xor.reduce([part.values for part in parts])
        yield t.named(" xor ".join(t.tight(part.text) for part in parts), values)


def _affine(term: Term, target: Column) -> str | None:
    """The target as a rational multiple of the term, plus a constant."""
    low, high = term.values.argmin(), term.values.argmax()
    rise, run = int(target[high] - target[low]), term.spread
    if not rise or (run * (target - target[low]) != rise * (term.values - term.values[low])).any():
        return None
    slope = Fraction(rise, run)
    constant = int(target[low]) * slope.denominator - slope.numerator * int(term.values[low])
    top = term.plus(constant, slope.numerator)
    return top if slope.denominator == 1 else f"{t.tight(top)}/{slope.denominator}"


def _polynomial(variables: Sequence[Term], target: Column) -> str | None:
    """The target as a polynomial of degree at most 2, factored."""
    indices = range(len(variables))
    powers = [p for degree in range(3) for p in combinations_with_replacement(indices, degree)]
    ones = np.ones_like(target)
    matrix = np.stack([math.prod((variables[i].values for i in p), start=ones) for p in powers], 1)
    if len(target) < 3 * len(powers):
        return None
    rough = np.linalg.lstsq(matrix, target, rcond=None)[0]
    twelfths = np.rint(12 * rough).astype(np.int64)
    if (matrix @ twelfths != 12 * target).any():
        return None
    import sympy

    symbols = sympy.symbols(f"x:{len(variables)}")
    monomials = (sympy.prod(symbols[i] for i in p) for p in powers)
    total = sum(sympy.Rational(int(a), 12) * m for a, m in zip(twelfths, monomials, strict=True))
    text = str(sympy.factor(total)).replace("**", "^")
    return re.sub(r"x(\d+)", lambda match: variables[int(match[1])].text, text)
