"""The operations on machines, against their definitions."""

from itertools import product

import sympy
from automata.fa.dfa import DFA
from hypothesis import given, settings
from hypothesis import strategies as st

from conjecture_lab import strategies
from conjecture_lab.proving.automata.machines import (
    Machine,
    conjugated,
    minimal,
    padded,
    shortest_word,
    smallest_partition,
)
from conjecture_lab.proving.automata.series import generating_function
from conjecture_lab.proving.automata.words import R, U, partition_of, word_of
from tests.proving.automata.words import up_to, words

SMALL = up_to(14)
SHORT = [word for n in range(9) for word in product((R, U), repeat=n)]


@st.composite
def machines(draw, most=7):
    n = draw(st.integers(1, most))
    state = st.integers(0, n - 1)
    rows = draw(st.lists(st.tuples(state, state), min_size=n, max_size=n))
    accepting = draw(st.sets(state, max_size=3))
    return Machine(tuple(rows), tuple(q in accepting for q in range(n)))


@given(strategies.partitions(30), st.integers(0, 3), st.integers(0, 3))
def test_a_word_writes_its_partition_whatever_the_padding(λ, before, after):
    word = word_of(λ)
    assert (word.count(U), word.count(R)) == (λ.rows, λ.columns)
    assert partition_of((U,) * before + word + (R,) * after) == λ


@settings(max_examples=150)
@given(machines())
def test_the_least_machine_has_the_same_outputs_and_as_few_states_as_automata_lib(machine):
    least = minimal(machine)
    assert [least.read(word) for word in SHORT] == [machine.read(word) for word in SHORT]
    theirs = DFA(
        states=set(range(len(machine))),
        input_symbols={"R", "U"},
        transitions={q: {"R": r, "U": u} for q, (r, u) in enumerate(machine.transitions)},
        initial_state=0,
        final_states={q for q, accepts in enumerate(machine.outputs) if accepts},
    )
    assert len(least) == len(theirs.minify().to_complete().states)


@settings(max_examples=100)
@given(machines(), words(12))
def test_padding_and_conjugation(machine, word):
    λ, tolerant = partition_of(word), minimal(padded(machine))
    assert tolerant.read(word) == machine.at(λ)
    assert conjugated(tolerant).read(word) == machine.at(λ.conjugate())


@settings(max_examples=150)
@given(machines())
def test_the_searches_find_the_first_word_and_the_first_partition(machine):
    assert shortest_word(machine) == next(filter(machine.read, SHORT), None)
    found = smallest_partition(minimal(padded(machine)), bool)
    if (first := next(filter(machine.at, SMALL), None)) is not None:
        assert found == first
    else:
        assert found is None or machine.at(found)


@settings(max_examples=15)
@given(machines(4))
def test_the_generating_function_counts_by_rows_and_columns(machine):
    x, y = sympy.symbols("x y")
    members = {λ for λ in map(partition_of, SHORT) if machine.at(λ)}
    counted = sum(x**λ.rows * y**λ.columns for λ in members)
    top, bottom = sympy.fraction(generating_function(minimal(padded(machine))))
    assert bottom.subs({x: 0, y: 0}) != 0
    rest = sympy.Poly(top - bottom * counted, x, y)
    assert [powers for powers, c in rest.terms() if c and sum(powers) <= 8] == []
