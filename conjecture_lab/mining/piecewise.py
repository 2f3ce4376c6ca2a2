"""Exact piecewise formulas for the values on a family."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from conjecture_lab.mining import conditions as c
from conjecture_lab.mining import terms as t
from conjecture_lab.mining.case_search import CaseSearch, Effort, Formula
from conjecture_lab.mining.cases import Case, Cases, write_condition, write_value
from conjecture_lab.mining.terms import Column, Mask, Term, length

LONGEST = 70.0
"""The greatest `length` of a definition by cases that is still worth reading."""

_EXCEPTIONS = 4
_OFFSET = 12


def fit_piecewise(
    variables: Sequence[str], samples: Mapping[tuple[int, ...], int | bool]
) -> str | None:
    """An expression in `variables` with the given value at every sample, or None.

    It is piecewise linear: sums with small coefficients, `mod` and `//` by constants, `min`,
    `max`, `abs`, comparisons and a few listed exceptions. Truth values give a condition. An
    expression that would merely list the samples is not returned.

    >>> fit_piecewise(["n", "m"], {(n, m): n == m + 1 for n in range(20) for m in range(20)})
    'n = m + 1'
    >>> fit_piecewise(["n"], {(n,): n % 3 if n else 5 for n in range(30)})
    '5 if n = 0 else n mod 3'
    """
    if not samples:
        return None
    points = sorted(samples)
    target = np.array([samples[point] for point in points])
    if (target == target[0]).all():
        return str(target[0]).lower()
    columns = [t.named(name, [point[i] for point in points]) for i, name in enumerate(variables)]
    return fit_columns(columns, target)


def fit_columns(
    variables: Sequence[Term],
    target: Column | Mask,
    more_terms: Iterable[Term] = (),
    more_conditions: Iterable[c.Condition] = (),
    limit: float = LONGEST,
) -> str | None:
    """As `fit_piecewise`, with further terms and conditions to choose from."""
    varying = [variable for variable in variables if variable.spread]
    linear = [term for term in [*t.linear_terms(varying), *t.extremes(varying)] if term.spread]
    formulas = matching(target, [*more_terms, *linear, *_stepped(linear)])
    limit = min(limit, 6 + 0.8 * len(target))
    exact = next((text for text, right in formulas if right.all()), None)
    if exact is not None and length(exact) < 9:
        return exact
    conditions = c.with_negations([*_conditions(linear, target), *more_conditions])
    search = CaseSearch(formulas, conditions, Effort())
    return written(search.shortest(limit, partial(_exceptions, varying, target)), target)


def written(cases: Cases | None, target: Column | Mask) -> str | None:
    if cases is None:
        return None
    return write_condition(cases) if target.dtype == np.bool_ else write_value(cases)


def matching(target: Column | Mask, terms: Iterable[Term]) -> list[Formula]:
    """Constants, and small multiples of the terms plus a constant, with where each is right."""
    if target.dtype == np.bool_:
        return [("false", target == 0), ("true", target == 1)]
    found = [(str(value), target == value) for value in np.unique(target)[:200]]
    for term in terms:
        for times in (1, -1, 2, -2, 3):
            rest = target - times * term.values
            near = rest[abs(rest) <= _OFFSET] + _OFFSET
            counts = np.bincount(near, minlength=1)
            for i in np.argsort(-counts, kind="stable")[: 5 if abs(times) == 1 else 2]:
                right = rest == i - _OFFSET
                # Where the term is constant, the formula is only a long way to write a number.
                if counts[i] >= 3 and np.ptp(term.values[right]):
                    found.append((term.plus(int(i) - _OFFSET, times), right))
    distinct: dict[bytes, Formula] = {}
    for text, right in sorted(found, key=lambda formula: length(formula[0])):
        distinct.setdefault(np.packbits(right).tobytes(), (text, right))
    return list(distinct.values())


def _stepped(linear: Sequence[Term]) -> Iterator[Term]:
    for term in linear:
        single = len(term.summands) == 1
        yield from t.residues(term, range(2, 9) if single else (2, 3, 4) if term.is_unit else (3,))
        if term.is_unit:
            for quotient in t.quotients(term, (2, 3, 4) if single else (2,)):
                yield quotient
                for m in (2, 3):
                    yield t.named(f"({quotient.text}) mod {m}", quotient.values % m)


def _conditions(linear: Sequence[Term], target: Column | Mask) -> Iterator[c.Condition]:
    for term in linear:
        single = len(term.summands) == 1
        yield from c.comparisons(term, 12 if single else 5 if term.is_difference else 3)
        yield from c.congruences(term, range(2, 9) if single else (2, 3, 4))
        if term.is_unit:
            yield from c.residue_sets(term, target.astype(np.int64), 60 if single else 12)


def _exceptions(variables: Sequence[Term], target: Column | Mask, wrong: Mask) -> Cases | None:
    """A case for each wrong sample, if they are few and none is far out."""
    reach = np.sum([term.values - term.values.min() for term in variables], axis=0)
    if wrong.sum() > _EXCEPTIONS or reach[wrong].max() > reach.max() / 2:
        return None
    cases = []
    for i in sorted(np.flatnonzero(wrong), key=lambda i: target[i]):
        at = [(term.text, term.values[i], term.values) for term in variables]
        equal = (c.Condition(f"{v} = {x}", f"{v} != {x}", values == x) for v, x, values in at)
        cases.append(Case(tuple(equal), str(target[i]).lower(), target == target[i]))
    return tuple(cases)
