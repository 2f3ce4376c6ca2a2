"""Laws that run over a collection: "every block satisfies …", and nim-sums over the items."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from conjecture_lab.mining.closed_forms import fit_formula
from conjecture_lab.mining.sample import Sample
from conjecture_lab.mining.terms import Mask, named
from conjecture_lab.mining.vocabulary import LISTINGS, Listing

_FEWEST_ITEMS = 10
_LONGEST = 16.0


def every_item(sample: Sample, target: Mask) -> Iterator[str]:
    """Conditions `all(…)` and `any(…)` that are true just where the target is."""
    for listing in LISTINGS:
        collections = [set(items) for items in sample.values(listing.items)]
        for function, wanted in (("all", True), ("any", False)):
            inside = [c for c, true in zip(collections, target, strict=True) if true == wanted]
            outside = [c for c, true in zip(collections, target, strict=True) if true != wanted]
            allowed = set().union(*inside)
            if not allowed or any(items <= allowed for items in outside):
                continue
            # An item is to blame only where it stands alone among allowed ones.
            blamed = {min(rest) for items in outside if len(rest := items - allowed) == 1}
            verdicts = dict.fromkeys(allowed, wanted) | dict.fromkeys(blamed, not wanted)
            if blamed and (text := _of_item(listing, verdicts)):
                yield listing.over(function, text)


def nim_sums_of_items(sample: Sample) -> Iterator[str]:
    """Formulas `xor(f(x) for x in …)` for g, where f is solved for by elimination."""
    for listing in LISTINGS:
        values = _item_values(sample.values(listing.items), sample.values("g"))
        if values and (text := _of_item(listing, values)):
            yield listing.over("xor", f"({text})" if " if " in text else text)
    for text in ("xor(g([x]) for x in parts)", "xor(g([w^h]) for h, w in blocks)"):
        if sample.satisfies(f"g = {text}"):
            yield text


def _item_values(collections: Sequence[Any], totals: Sequence[int]) -> dict[Any, int] | None:
    """The value of each item that the equations fix, or None if they contradict each other."""
    bits: dict[Any, int] = {}
    pivots: dict[int, tuple[int, int]] = {}
    for items, total in zip(collections, totals, strict=True):
        row = 0
        for item in items:
            row ^= bits.setdefault(item, 1 << len(bits))
        while pivot := pivots.get(row.bit_length()):
            row, total = row ^ pivot[0], total ^ pivot[1]
        if row:
            pivots[row.bit_length()] = row, total
        elif total:
            return None
    values = {}
    for item, row in bits.items():
        total = 0
        while pivot := pivots.get(row.bit_length()):
            row, total = row ^ pivot[0], total ^ pivot[1]
        if not row:
            values[item] = total
    return values


def _of_item(listing: Listing, values: Mapping[Any, int | bool]) -> str | None:
    if len(values) < _FEWEST_ITEMS:
        return None
    columns = np.array(list(values)).reshape(len(values), -1).T
    variables = [named(name, column) for name, column in zip(listing.names, columns, strict=True)]
    fit = fit_formula(variables, np.array(list(values.values())), _LONGEST)
    return None if fit is None else fit.text
