"""Conjecture 6 of arXiv:2606.16828, with its certificate checked by code that shares nothing.

Below the fixture, no code of the lab is used: CRIM's move, the claim and the operations on automata
are written afresh. An automaton is (transitions, accepting), and a reader (start, step, output).
"""

import json
import re
from functools import cache
from itertools import product

import pytest

from conjecture_lab import prove

CLAIM = "(g = 0 and g(λ, play=misere) = 1) iff (is_hook and even(rows) and even(columns))"


@pytest.fixture(scope="module")
def sets():
    """The P-positions, those of misère play, and a set S of positions with misère value 1."""
    entry = {"game": "crim", "where": "size > 0", "claim": CLAIM, "max_size": 10}
    result = prove(entry, seconds=900)[0]
    assert result.status == "proved", result.message
    found = json.loads(result.proof.files["certificate.json"])["sets"]
    by_name = {(x["play"], x["value"]): (x["transitions"], set(x["accepting"])) for x in found}
    return [by_name[name] for name in (("normal", 0), ("misere", 0), ("misere", 1))]


def table(start, step, output):
    """The automaton of a reader, with equivalent states merged by Moore's method."""
    states, number, rows = [start], {start: 0}, []
    for state in states:
        for after in (pair := (step(state, 0), step(state, 1))):
            if number.setdefault(after, len(states)) == len(states):
                states.append(after)
        rows.append([number[after] for after in pair])
    kind = [output(state) for state in states]
    while True:
        names = {}
        finer = [
            names.setdefault((kind[q], kind[r], kind[u]), len(names))
            for q, (r, u) in enumerate(rows)
        ]
        if len(names) == len(set(kind)):
            merged = {finer[q]: [finer[r], finer[u]] for q, (r, u) in enumerate(rows)}
            return merged, {finer[q] for q, state in enumerate(states) if output(state)}
        kind = finer


def unpadded(automaton):
    """Reads a word as `automaton` reads it without its leading U's (1) and trailing R's (0)."""
    rows, accepting = automaton

    def step(state, letter):
        now, at_last_row, begun = state
        if letter == 0:
            return rows[now][0], at_last_row, True
        return (rows[now][1], rows[now][1], True) if begun else state

    return table((0, 0, False), step, lambda state: state[1] in accepting)


def can_move_to(automaton):
    """Deleting a row or a column is deleting one letter of the unpadded word."""
    rows, accepting = unpadded(automaton)

    def step(state, letter):
        whole, shortened = state
        return rows[whole][letter], frozenset({whole, *(rows[q][letter] for q in shortened)})

    return unpadded(table((0, frozenset()), step, lambda state: bool(state[1] & accepting)))


def where(test, *automata):
    automata = list(map(unpadded, automata))
    return table(
        (0,) * len(automata),
        lambda qs, letter: tuple(a[0][q][letter] for a, q in zip(automata, qs, strict=True)),
        lambda qs: bool(test(*(q in a[1] for a, q in zip(automata, qs, strict=True)))),
    )


def always(test, *automata):
    rows, accepting = where(test, *automata)
    return len(accepting) == len(rows)


def accepts(automaton, word):
    state = 0
    for letter in word:
        state = automaton[0][state][letter]
    return state in automaton[1]


NONEMPTY = [[1, 1], [1, 1]], {1}
# R U^(rows − 1) R^(columns − 1) U, with both powers odd.
EVEN_HOOK = [[1, 6], [6, 2], [3, 7], [4, 5], [3, 6], [6, 6], [6, 6], [6, 2]], {5}


def is_a_proof(normal, misere, strategy):
    # Each step is an induction on size. Where a position is not P in misère play, its value is 1
    # exactly if no option has value 1.
    escape = where(lambda lost, answered: not lost and not answered, misere, can_move_to(strategy))
    return (
        always(lambda p, moves: p != moves, normal, can_move_to(normal))
        and always(
            lambda p, moves, n: p == (n and not moves), misere, can_move_to(misere), NONEMPTY
        )
        # So S has only positions of misère value 1, and one with a move into S has another value.
        and always(lambda s, p, e: not (s and (p or e)), strategy, misere, can_move_to(escape))
        and always(lambda hook, p, s: not hook or (p and s), EVEN_HOOK, normal, strategy)
        and always(
            lambda n, p, hook, lost, moves: not (n and p) or hook or lost or moves,
            *(NONEMPTY, normal, EVEN_HOOK, misere, can_move_to(strategy)),
        )
    )


def test_the_certificate_is_a_proof(sets):
    assert is_a_proof(*sets)


@pytest.mark.parametrize("which", range(3))
def test_the_check_notices_a_wrong_automaton(sets, which):
    changed = list(sets)
    rows, accepting = sets[which]
    last_row = max(accepting & {up for _, up in rows})
    changed[which] = rows, accepting - {last_row}
    assert not is_a_proof(*changed)


@cache
def value(parts, misere):
    """The Grundy value, on lists of parts."""
    options = {parts[:i] + parts[i + 1 :] for i in range(len(parts))}
    for j in range(1, max(parts, default=0) + 1):
        options.add(tuple(filter(None, (part - (part >= j) for part in parts))))
    found = {value(option, misere) for option in options}
    return min(set(range(len(found) + 1)) - found) if parts else int(misere)


def test_the_automata_agree_with_the_game_on_lists_of_parts(sets):
    normal, misere, strategy = sets
    for middle in (word for n in range(11) for word in product((0, 1), repeat=n)):
        word = (0, *middle, 1)
        parts = tuple(word[:i].count(0) for i in reversed(range(len(word))) if word[i])
        assert accepts(normal, word) == (value(parts, False) == 0)
        assert accepts(misere, word) == (value(parts, True) == 0)
        assert not accepts(strategy, word) or value(parts, True) == 1
        is_hook = re.fullmatch("01*0*1", "".join(map(str, word))) is not None
        assert accepts(EVEN_HOOK, word) == (is_hook and len(parts) % 2 == parts[0] % 2 == 0)
