"""A definition by cases, and its text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import groupby
from operator import and_

import numpy as np

from conjecture_lab.mining.conditions import Condition
from conjecture_lab.mining.terms import Mask, length, outline

CASE_LENGTH = 1.5
"""What one more case costs a reader, apart from its words."""


@dataclass(frozen=True, eq=False)
class Case:
    """`value` where all of `conditions` hold. `right` marks the samples that have that value."""

    conditions: tuple[Condition, ...]
    value: str
    right: Mask

    @property
    def applies(self) -> Mask:
        return reduce(and_, (c.true for c in self.conditions), np.ones_like(self.right))

    @property
    def length(self) -> float:
        words = sum(condition.length + 0.4 for condition in self.conditions)
        return words + length(self.value) + CASE_LENGTH * bool(self.conditions)


Cases = tuple[Case, ...]
"""The first case that applies gives the value. The last has no conditions."""


def total_length(cases: Cases) -> float:
    return sum(case.length for case in cases)


def errors(cases: Cases) -> Mask:
    """The samples to which the cases give a wrong value."""
    right = cases[-1].right
    for case in reversed(cases[:-1]):
        right = np.where(case.applies, case.right, right)
    return ~right


def pruned(cases: Cases) -> Cases:
    """Exact cases, without any case or condition that they can do without."""
    for i, case in enumerate(cases[:-1]):
        kept = case.conditions
        fewer = [kept[:j] + kept[j + 1 :] for j in range(len(kept)) if len(kept) > 1]
        for middle in [(), *((Case(rest, case.value, case.right),) for rest in fewer)]:
            if not errors(shorter := (*cases[:i], *middle, *cases[i + 1 :])).any():
                return pruned(shorter)
    return cases


def write_value(cases: Cases) -> str:
    """The cases as `a if … else b if … else c`."""
    text = ""
    for value, group in groupby(cases[:-1], key=lambda case: case.value):
        text += f"{value} if {either([both(case.conditions) for case in group])} else "
    return text + cases[-1].value


def write_condition(cases: Cases) -> str:
    """Cases whose values are `true` and `false`, as one condition."""
    text = cases[-1].value
    for value, cases_alike in groupby(reversed(cases[:-1]), key=lambda case: case.value):
        group = [case.conditions for case in cases_alike]
        if value == "true":
            text = either([text] * (text != "false") + [both(item) for item in group])
        elif text == "true" and len(group) == 1:
            text = either([condition.opposite for condition in group[0]])
        else:
            refusals = [c[0].opposite if len(c) == 1 else f"not ({both(c)})" for c in group]
            start = [f"({text})" if " or " in outline(text) else text] * (text != "true")
            text = " and ".join(start + _listed(refusals, "!=", "not in"))
    return text


def both(conditions: Sequence[Condition]) -> str:
    """The conjunction, with equations first."""
    texts = sorted((condition.text for condition in conditions), key=lambda text: " = " not in text)
    sides = [text.split(" = ") for text in texts]
    if all(len(s) == 2 and s[0].isidentifier() and s[1] == sides[0][-1] for s in sides):
        return " = ".join([left for left, _ in sides] + [sides[0][1]])
    return " and ".join(texts)


def either(texts: Sequence[str]) -> str:
    items = _listed(texts, "=", "in")
    mixed = [len(items) > 1 and " and " in outline(text) for text in items]
    return " or ".join(f"({t})" if wrap else t for t, wrap in zip(items, mixed, strict=True))


def _listed(texts: Sequence[str], sign: str, word: str) -> list[str]:
    """The texts, with `n = 1` and `n = 3` joined as `n in {1, 3}`."""
    found: dict[str, list[int]] = {}
    for text in texts:
        if match := re.fullmatch(rf"(\w+(?: mod \d+)?) {sign} (\d+)", text):
            found.setdefault(match[1], []).append(int(match[2]))
        else:
            found[text] = []
    written = []
    for subject, values in found.items():
        listed = ", ".join(map(str, sorted(values)))
        ending = f" {word} {{{listed}}}" if len(values) > 1 else f" {sign} {listed}"
        written.append(subject + ending * bool(values))
    return written
