"""The quantities and conditions in which laws are stated.

For partitions they come from the registry of features, so a user's own features are used too.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from conjecture_lab.mining import conditions as c
from conjecture_lab.mining import terms as t
from conjecture_lab.mining.sample import Sample
from conjecture_lab.mining.terms import Term
from conjecture_lab.partitions.features import FEATURES

# The features that are also combined with each other.
_PRINCIPAL = ("size", "rows", "columns", "d", "durfee", "odd_parts", "smallest_part")
_SIDES = ("rows", "columns")
_BLOCK_LISTS = ("heights", "widths", "areas")


class Listing(NamedTuple):
    """A collection that a law may run over, and the names of an item's parts.

    With `indexed`, the items are that expression's values for `i` in `source`.
    """

    source: str
    names: tuple[str, ...] = ("x",)
    indexed: str | None = None

    @property
    def items(self) -> str:
        return self.over("multiset", "x") if self.indexed else self.source

    def over(self, function: str, item: str) -> str:
        if self.indexed:
            written = self.indexed if item == "x" else re.sub(r"\bx\b", t.tight(self.indexed), item)
            return f"{function}({written} for i in {self.source})"
        if (item,) == self.names:
            return f"{function}({self.source})"
        return f"{function}({item} for {', '.join(self.names)} in {self.source})"


LISTINGS = (
    Listing("parts"),
    Listing("heights", ("h",)),
    Listing("widths", ("w",)),
    Listing("blocks", ("h", "w")),
    Listing("parts(λ')"),
    Listing("corner_ranks"),
    Listing("hook_lengths", ("h",)),
    Listing("frobenius", ("a", "b")),
    Listing("1..rows", indexed="part(2i - 1) - part(2i)"),
    Listing("1..columns", indexed="multiplicity(2i - 1)"),
)


def numbers(sample: Sample) -> list[Term]:
    """The numbers that describe a member, shortest first, no two equal on the sample."""
    if sample.variables:
        return [term for term in map(sample.term, sample.variables) if term.spread]
    distinct: dict[bytes, Term] = {}
    largest = int(sample.sizes.max())
    for text in sorted(_number_texts(), key=t.length):
        # A number that grows much faster than the size names the partition, and explains nothing.
        if sample.has(text) and max(map(abs, sample.values(text))) <= 4 * largest:
            term = sample.term(text)
            distinct.setdefault(term.values.tobytes(), term)
    return [term for term in distinct.values() if term.spread]


def _number_texts() -> Iterator[str]:
    for feature in FEATURES.values():
        if feature.kind == "number" and not feature.parameters:
            yield feature.name
        elif feature.kind == "number" and feature.parameter_kinds == ("number",):
            yield from (f"{feature.name}(λ, {i})" for i in (1, 2, 3))
    for source in (*_BLOCK_LISTS, "corner_ranks"):
        yield from (f"{function}({source})" for function in ("min", "max", "sum"))
        yield Listing(source).over("count", "odd(x)")
    yield from (Listing(source).over("count", "x = 1") for source in _BLOCK_LISTS)
    yield from ("odd_parts(λ')", "nim_sum(λ')", "len(set(corner_ranks))", "size(core(λ, 2))")


def principal(sample: Sample) -> list[Term]:
    every = sample.derived(numbers)
    return every if sample.variables else [term for term in every if term.text in _PRINCIPAL]


def combinations(sample: Sample) -> list[Term]:
    """The numbers, the sums and differences of two principal ones, and the extremes of sides."""
    chosen = principal(sample)
    sides = chosen if sample.variables else [term for term in chosen if term.text in _SIDES]
    return [*sample.derived(numbers), *t.sums(chosen, 2, 1), *t.extremes(sides)]


def conditions(sample: Sample) -> list[c.Condition]:
    """Every simple condition on a member, shortest first, with its negation."""
    found: list[c.Condition] = []
    for term in sample.derived(combinations):
        single = len(term.summands) == 1
        found += c.comparisons(term, 6 if sample.variables else 3 if single else 1)
        found += c.congruences(term, (2, 3, 4) if single or sample.variables else (2,))
        found += c.powers_of_two(term) if term.text in sample.variables else ()
    if not sample.variables:
        tests = [f.name for f in FEATURES.values() if f.kind == "test" and not f.parameters]
        for source in ("parts", *_BLOCK_LISTS):
            tests += [Listing(source).over("all", f"{parity}(x)") for parity in ("even", "odd")]
        found += [c.stated(text, sample.truths(text)) for text in tests if sample.has(text)]
    return c.with_negations(found)
