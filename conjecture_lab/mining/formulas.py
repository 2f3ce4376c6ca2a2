"""Finders of exact laws: a formula for g, a condition for P, and the features that fix them."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from conjecture_lab.language import syntax as s
from conjecture_lab.mining import vocabulary
from conjecture_lab.mining.case_search import CaseSearch, Effort
from conjecture_lab.mining.cases import write_condition
from conjecture_lab.mining.closed_forms import fit_formula
from conjecture_lab.mining.items import every_item, nim_sums_of_items
from conjecture_lab.mining.laws import Candidate, equation, equivalence
from conjecture_lab.mining.piecewise import LONGEST, matching
from conjecture_lab.mining.sample import Sample
from conjecture_lab.mining.terms import Column, Mask, Term, length

_LONGEST_IN_FEATURES = 24.0
_LONGEST_CONDITION = 15.0
_KEYS_FITTED = 3
# A key with more classes than one for every so many samples comes close to naming the position.
_SAMPLES_A_CLASS = 5


class Key(NamedTuple):
    """A quantity's text, its values numbered from 0, and the number that it is a residue of."""

    text: str
    codes: Column
    term: Term | None


def value(sample: Sample, limit: float = LONGEST) -> Iterator[Candidate]:
    """`g = …`"""
    g = sample.numbers("g")
    if _is_assumed(sample, g):
        return
    if sample.variables:
        variables = list(map(sample.term, sample.variables))
        fit = fit_formula(variables, g, min(limit, _evidence(g)), partial=True)
        if fit is not None:
            yield Candidate("value", equation("g", fit.text), fit.where, 0.8 if fit.where else 1)
    else:
        found = [*_in_features(sample, g), *nim_sums_of_items(sample)]
        # A formula that gives the value outright comes before one in terms of other values.
        for text in sorted(found, key=lambda text: ("g([" in text, length(text))):
            if length(text) <= limit:
                yield Candidate("value", equation("g", text))


def losing(sample: Sample) -> Iterator[Candidate]:
    """`P iff …`"""
    where = sample.selection.where
    taken = [*sample.variables, *(["k"] if where and "k" in where.span.source else [])]
    if _is_assumed(sample, target := sample.truths("P")):
        return
    for text in characterisations(sample, target):
        if text == "false" and not (sample.variables or where or sample.selection.play == "misere"):
            yield Candidate("losing", "P iff size = 0", share=0.7)
        yield Candidate("losing", equivalence("P", text, taken), share=1 if target.any() else 0.7)


def _is_assumed(sample: Sample, target: Column | Mask) -> bool:
    """Whether the target is constant only because `where` chooses by the game's values."""
    where = sample.selection.where or s.Truth(True)
    asks = any(isinstance(node, s.Query) and not (node.game or node.play) for node in s.walk(where))
    return asks and bool((target == target[0]).all())


def terminal(sample: Sample) -> Iterator[Candidate]:
    """`terminal iff …`, if there are enough such positions to be worth describing."""
    ended = sample.truths("terminal")
    if len(np.unique(sample.sizes[ended])) >= 4:
        for text in characterisations(sample, ended):
            yield Candidate("terminal", equivalence("terminal", text, ["k"]))


def characterisations(sample: Sample, target: Mask) -> list[str]:
    """Conditions that are true just where the target is, shortest first."""
    if sample.variables:
        variables = list(map(sample.term, sample.variables))
        fit = fit_formula(variables, target, min(45, _evidence(target)))
        return [] if fit is None else [fit.text]
    found = [*_in_features(sample, target), *every_item(sample, target)]
    effort = Effort(answers=3, conjunctions=3, cases=4)
    search = CaseSearch(matching(target, []), sample.derived(vocabulary.conditions), effort)
    if cases := search.shortest(min(_LONGEST_CONDITION, _evidence(target)), lambda _: None):
        found.append(write_condition(cases))
    return sorted(dict.fromkeys(found), key=length)


def _evidence(target: Column | Mask) -> float:
    """The longest formula that says these values more briefly than a list of them would."""
    counts = np.unique(target, return_counts=True)[1]
    return max(3.0, float(-(counts * np.log2(counts / len(target))).sum()) / 3)


def value_key(sample: Sample) -> Iterator[Candidate]:
    """`g determined by …`"""
    return _determined(sample, "g", "value-key")


def losing_key(sample: Sample) -> Iterator[Candidate]:
    """`P determined by …`"""
    return _determined(sample, "P", "losing-key")


def _determined(sample: Sample, subject: str, kind: str) -> Iterator[Candidate]:
    target = sample.numbers(subject)
    # Nearly any key fixes a target that is nearly constant.
    if len(target) - np.bincount(target).max() < 20:
        return
    for keys in smallest_keys(sample, target):
        text = ", ".join(key.text for key in keys)
        claim = f"{subject} determined by {f'({text})' if keys[1:] else text}"
        yield Candidate(kind, claim, share=0.85 ** (len(keys) - 1))


def smallest_keys(sample: Sample, target: Column) -> list[Sequence[Key]]:
    """The sets of fewest quantities that fix the target, each as coarse as it can be."""
    singles = sample.derived(_keys)
    chosen = {term.text for term in vocabulary.principal(sample)}
    pools = [singles, singles, [key for key in singles if key.text in chosen]]
    for count, pool in enumerate(pools, start=1):
        fixing = (keys for keys in combinations(pool, count) if _fixes(keys, target))
        few = len(target) // _SAMPLES_A_CLASS
        found = [(_classes(k), k) for keys in fixing if _classes(k := _coarse(keys, target)) <= few]
        if found:
            found.sort(key=lambda item: sum(length(k.text) for k in item[1]) + np.log2(item[0]))
            return [keys for _, keys in found]
    return []


def _keys(sample: Sample) -> list[Key]:
    terms = sample.derived(vocabulary.combinations if sample.variables else vocabulary.numbers)
    keys = [Key(term.text, term.values - term.values.min(), term) for term in terms]
    for source in () if sample.variables else ("heights", "widths", "areas", "corner_ranks"):
        for text in (f"set({source})", f"multiset({source})", source):
            numbered: dict[Any, int] = {}
            codes = [numbered.setdefault(item, len(numbered)) for item in sample.values(text)]
            keys.append(Key(text, np.array(codes), None))
    return [key for key in keys if len(np.unique(key.codes)) <= len(sample) // 3]


def _joint(keys: Sequence[Key]) -> Column:
    codes = keys[0].codes
    for key in keys[1:]:
        codes = codes * (key.codes.max() + 1) + key.codes
    return codes


def _classes(keys: Sequence[Key]) -> int:
    return len(np.unique(_joint(keys)))


def _fixes(keys: Sequence[Key], target: Column) -> bool:
    codes = _joint(keys)
    last = np.empty(codes.max() + 1, dtype=np.int32)
    last[codes] = target
    return bool((last[codes] == target).all())


def _coarse(keys: Sequence[Key], target: Column) -> list[Key]:
    """The keys, each replaced by a residue if that is enough."""
    kept = list(keys)
    for i, (text, _, term) in enumerate(keys):
        for m in range(2, min(term.spread // 3, 12) + 1) if term else ():
            assert term is not None
            subject = text if len(term.summands) == 1 else f"({text})"
            residue = Key(f"{subject} mod {m}", term.values % m, term)
            if _fixes([*kept[:i], residue, *kept[i + 1 :]], target):
                kept[i] = residue
                break
    return kept


def _in_features(sample: Sample, target: Column | Mask) -> Iterator[str]:
    """Formulas in the features that fix the target."""
    if (target == target[0]).all():
        yield str(target[0]).lower()
        return
    found = [[key.term for key in keys] for keys in smallest_keys(sample, target.astype(np.int64))]
    numeric = [[term for term in terms if term] for terms in found if all(terms)]
    for terms in numeric[:_KEYS_FITTED]:
        if fit := fit_formula(terms, target, _LONGEST_IN_FEATURES):
            yield fit.text
