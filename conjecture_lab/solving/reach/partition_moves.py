"""A rule on partitions as a list of numbers, and the kernel that plays any such list."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, get_args

import numpy as np

from conjecture_lab.compiled import helper, standalone
from conjecture_lab.games.cells import BiteRule, HookRule
from conjecture_lab.games.condition import Condition
from conjecture_lab.games.corners import CornerRule, Piece, Select
from conjecture_lab.games.heaps import HeapRule
from conjecture_lab.games.lines import LineRule, ShortenRule, StepRule
from conjecture_lab.games.rule import Rule
from conjecture_lab.solving.reach.edits import NO, OPEN_QUESTION, WIDE, YES, apply_edits, put
from conjecture_lab.solving.reach.multiple_moves import corner_options, line_options
from conjecture_lab.solving.reach.single_moves import (
    bites,
    deletions,
    hooks,
    rays,
    shortenings,
    steps,
    takings,
)
from conjecture_lab.solving.reach.store import (
    ANSWERED,
    ASKED,
    ASKING,
    GIVEN,
    HEAD,
    LENGTH,
    NO_ANSWERS,
    NO_STACK,
    TAG,
    TOP,
    Array,
    Store,
)
from conjecture_lab.solving.reach.walk import absorb, advance, restart

KINDS = CornerRule, LineRule, StepRule, ShortenRule, BiteRule, HookRule, HeapRule

_CORNERS, _LINES, _RAYS, _SHORTENINGS, _DELETIONS, _STEPS, _BITES, _HOOKS, _TAKINGS = range(9)
_WHERE, _COUNT = 16, 32
_FIELD = (1 << 28) - 1


def _uses(condition: Condition, role: int, *numbers: str) -> int:
    """The `uses` that `ask` takes. Each of `numbers` lists the variables that depend on it."""
    matter = (not condition.uses.isdisjoint(names.split()) for names in numbers)
    return 0 if condition.is_trivial else role | sum(used << i for i, used in enumerate(matter))


def encode(rule: Rule, sets: bool) -> Array:
    """The kind of move and its arguments. With `sets`, options may be gathered into sets."""
    numbers: list[int]
    match rule:
        case CornerRule(piece, where, select, count):
            uses = _uses(where, _WHERE, "a area", "b area", "h", "w"), _uses(count, _COUNT, "k")
            if sets and (piece, select, uses) == ("rectangle", "one", (0, 0)):
                numbers = [_RAYS, 1, 1, 1]
            else:
                kinds = get_args(Piece).index(piece), get_args(Select).index(select)
                numbers = [_CORNERS, *kinds, *uses]
        case LineRule(rows, columns, "one", count):
            allowed = rule.allows_count(1)
            numbers = [_DELETIONS, rows and allowed, columns and allowed, 0]
        case LineRule(rows, columns, _, count) if sets and count.is_trivial:
            numbers = [_DELETIONS, rows, columns, 1]
        case LineRule(rows, columns, _, count):
            numbers = [_LINES, rows, columns, _uses(count, _COUNT, "k")]
        case ShortenRule(rows, columns, where) if sets and where.is_trivial:
            numbers = [_RAYS, rows, columns, 0]
        case ShortenRule(rows, columns, where):
            numbers = [_SHORTENINGS, _uses(where, _WHERE, "k"), rows, columns]
        case StepRule(vectors, slide, to_empty):
            numbers = [_STEPS, slide, to_empty, *(min(x, WIDE) for step in vectors for x in step)]
        case BiteRule(bite, where):
            numbers = [_BITES, _uses(where, _WHERE, "i", "j"), bite == "anticorner"]
        case HookRule(where):
            numbers = [_HOOKS, _uses(where, _WHERE, "arm length", "leg length")]
        case HeapRule(where):
            numbers = [_TAKINGS, _uses(where, _WHERE, "k", "n"), sets and where.is_trivial]
        case _:
            raise TypeError(f"a {type(rule).__name__} has no compiled moves")
    return np.array(numbers, np.int64)


def answer(rule: Any, answers: Array) -> None:
    """Answers the kernel's open questions about the rule's conditions."""
    asked: dict[type, Callable[[int, int, int, int], bool]] = {
        CornerRule: lambda a, b, h, w: rule.where(a=a, b=b, area=a * b, h=h, w=w),
        ShortenRule: lambda k, *_: rule.allows(k),
    }
    where = asked.get(type(rule), lambda x, y, *_: rule.allows(x, y))
    table = answers.reshape(-1, 3)
    slots = np.flatnonzero(table[:, 2] == OPEN_QUESTION)
    for slot, (first, second, _) in zip(slots.tolist(), table[slots].tolist(), strict=True):
        numbers = first >> 34, first >> 6 & _FIELD, second >> 28, second & _FIELD
        holds = rule.allows_count(numbers[0]) if first & _COUNT else where(*numbers)
        table[slot, 2] = YES if holds else NO


@helper
def _write_start(store: Store) -> Any:
    stack, end = store.stack, HEAD
    for i in range(store.state[GIVEN]):
        if end + 2 > len(stack):
            return NO_STACK
        end = put(stack, HEAD, end, store.start[i], 1)
    stack[LENGTH], stack[TAG] = end - HEAD, 0
    return end


@helper
def _write_options(store: Store, rule: Array, at: int) -> Any:
    kind, tag, scratch = rule[0], store.stack[at + TAG], store.scratch
    shape = store.stack[at + HEAD : at + HEAD + store.stack[at + LENGTH]]
    if kind == _CORNERS:
        return corner_options(store, shape, rule[1], rule[2], rule[3], rule[4])
    if kind == _LINES:
        return line_options(store, shape, rule[1], rule[2], rule[3])
    if kind == _RAYS:
        count = rays(scratch, shape, tag, rule[1], rule[2], rule[3])
    elif kind == _SHORTENINGS:
        count = shortenings(store, shape, rule[1], rule[2], rule[3])
    elif kind == _DELETIONS:
        count = deletions(scratch, shape, tag, rule[1], rule[2], rule[3])
    elif kind == _STEPS:
        count = steps(scratch, shape, rule[3:], rule[1], rule[2])
    elif kind == _BITES:
        count = bites(store, shape, rule[1], rule[2])
    elif kind == _HOOKS:
        count = hooks(store, shape, rule[1])
    else:
        count = takings(store, shape, tag, rule[1], rule[2])
    return apply_edits(store, at, count)


@standalone
def search_partitions(store: Store, rule: Array) -> Any:
    """The value of the start; or a code, after which another call goes on."""
    state = store.state
    while True:
        if state[GIVEN] >= 0:
            restart(state)
            end = _write_start(store)
        else:
            code = advance(store)
            if code or state[TOP] < 0:
                return code or store.values[0]
            state[ASKED] = 0
            end = _write_options(store, rule, state[TOP])
            if state[ASKED]:
                return ASKING if 6 * state[ANSWERED] < len(store.answers) else NO_ANSWERS
        code = end if end < 0 else absorb(store, end)
        if code:
            return code
