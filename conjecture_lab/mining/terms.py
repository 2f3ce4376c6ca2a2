"""Terms: expressions of the claim language, each with its value at every sample."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.int64]
Mask = NDArray[np.bool_]

_TOKEN = re.compile(r"\d+|[^\W\d]\w*|[-+*/^<>=!]+")
_WORDS = {"mod", "xor", "and", "or", "not", "in", "if", "else", "for", "λ", "iff", "implies"}
# Forms that are short only by a trick, and what they cost besides.
_CONTRIVED = [
    (re.compile(r"(?:^|\()-"), 1.5),
    (re.compile(r"\d\*\(\w+ mod\b"), 1.0),
    (re.compile(r"\d\*\(\w*\(.*\bmod\b"), 4.0),
    (re.compile(r"\) mod (?!2\b)"), 1.0),
    (re.compile(r"\bmod (?!2\b)"), 0.6),
    (re.compile(r"\babs\([^)]*\)[^=<>!]*\bmod\b"), 1.5),
    (re.compile(r"^1 - \("), 0.1),
    (re.compile(r"^swap\(.*mod 2\)$"), 0.5),
    (re.compile(r"\b(?:isqrt|popcount|v2|log2|gcd)\(|, 0\) mod| xor 1\b"), 1.5),
    (re.compile(r"[a-z)]\*[a-z]"), 0.8),
    (re.compile(r"\b(?:mod |/)[a-z]"), 2.5),
]
_BRACKETED = re.compile(r"\([^()]*\)")


@lru_cache(maxsize=1 << 16)
def length(text: str) -> float:
    """How much there is to read: 1 for a name, less for a sign, and more for a larger number."""
    total = sum(extra * len(pattern.findall(text)) for pattern, extra in _CONTRIVED)
    for token in _TOKEN.findall(text):
        if token.isdigit():
            total += 0.4 + 0.2 * int(token).bit_length()
        else:
            total += 1.0 if token.isidentifier() and token not in _WORDS else 0.4
    return round(total, 1)


def outline(text: str) -> str:
    """`text` without what stands in parentheses."""
    while "(" in text:
        text = _BRACKETED.sub("·", text)
    return text


def tight(text: str) -> str:
    """`text`, in parentheses unless it can stand as it is before `mod`, `/` or `*`."""
    return f"({text})" if " " in outline(text) or text.startswith("-") else text


def write_sum(summands: Sequence[tuple[int, str]], constant: int = 0) -> str:
    """A sum of multiples as a person writes it: what is added first, then what is taken away."""
    items = sorted((item for item in summands if item[0]), key=lambda item: item[0] < 0)
    if constant or not items:
        items.insert(
            0 if constant > 0 and items and items[0][0] < 0 else len(items), (constant, "")
        )
    text = ""
    for times, name in items:
        factor = name if times == 1 and len(items) == 1 else tight(name)
        if abs(times) != 1 or not name:
            factor = f"{abs(times)}{'*' * (len(factor) > 1)}{factor}"
        text += f" {'+-'[times < 0]} {factor}" if text else "-" * (times < 0) + factor
    return text


@dataclass(frozen=True, eq=False)
class Term:
    """A sum of multiples of named quantities, with its values."""

    summands: tuple[tuple[int, str], ...]
    values: Column

    @property
    def text(self) -> str:
        return write_sum(self.summands)

    def plus(self, constant: int, times: int = 1) -> str:
        """The text of `times` this term, plus `constant`."""
        return write_sum([(times * a, name) for a, name in self.summands], constant)

    @property
    def is_unit(self) -> bool:
        return all(abs(a) == 1 for a, _ in self.summands)

    @property
    def is_difference(self) -> bool:
        return any(a < 0 for a, _ in self.summands)

    @property
    def spread(self) -> int:
        return int(self.values.max() - self.values.min())


def named(text: str, values: object) -> Term:
    return Term(((1, text),), np.asarray(values, dtype=np.int64))


def sums(variables: Sequence[Term], count: int, largest: int) -> Iterator[Term]:
    """The sums of `count` variables, with coprime coefficients up to `largest`, the first > 0."""
    signed = [sign * a for a in range(1, largest + 1) for sign in (1, -1)]
    for chosen in combinations(variables, count):
        for weights in product(range(1, largest + 1), *[signed] * (count - 1)):
            if np.gcd.reduce(weights) == 1:
                pairs = list(zip(weights, chosen, strict=True))
                values = np.sum([a * term.values for a, term in pairs], axis=0)
                yield Term(tuple((a, term.text) for a, term in pairs), values)


def linear_terms(variables: Sequence[Term]) -> list[Term]:
    """The variables and their small sums. The more variables, the smaller the coefficients."""
    largest = {1: (), 2: (3,), 3: (2, 1), 4: (2, 1, 1)}.get(len(variables), (1,))
    found = list(variables)
    for count, limit in enumerate(largest, start=2):
        found += sums(variables, count, limit)
    return found


def extremes(variables: Sequence[Term]) -> Iterator[Term]:
    """The lesser, the greater and the distance of each two variables that are in no fixed order."""
    for a, b in combinations(variables, 2):
        if (a.values < b.values).any() and (a.values > b.values).any():
            yield named(f"min({a.text}, {b.text})", np.minimum(a.values, b.values))
            yield named(f"max({a.text}, {b.text})", np.maximum(a.values, b.values))
            yield named(f"abs({a.text} - {b.text})", abs(a.values - b.values))


def shifts(modulus: int) -> list[int]:
    """One number of each residue class, nearest to 0 first."""
    return sorted(range(-((modulus - 1) // 2), modulus // 2 + 1), key=abs)


def residues(term: Term, moduli: Sequence[int]) -> Iterator[Term]:
    for m in moduli:
        if term.spread >= 2 * m:
            for times, c in product((1, -1) if m > 2 else (1,), shifts(m)):
                yield named(f"{tight(term.plus(c, times))} mod {m}", (times * term.values + c) % m)


def quotients(term: Term, divisors: Sequence[int], *, rounded: bool = False) -> Iterator[Term]:
    """The term divided and rounded; written with `floor` and `ceil` if `rounded`."""
    for m in divisors:
        for c in range(m):
            top = tight(term.plus(c))
            text = f"floor({top}/{m})" if rounded else f"{top} // {m}"
            if rounded and c == m - 1:
                text = f"ceil({tight(term.text)}/{m})"
            yield named(text, (term.values + c) // m)
