import pytest
from hypothesis import given

from conjecture_lab import strategies
from conjecture_lab.api.exploring import classify
from conjecture_lab.api.games import define_game
from conjecture_lab.partitions.enumeration import partitions
from conjecture_lab.solving.graph import game_graph

SWAPS = {(0, 1), (1, 0)}


@given(strategies.partition_rules())
def test_the_witnesses_are_the_first_that_the_definitions_give(rule):
    every = [λ for size in range(9) for λ in partitions(size)]
    graph, misere = game_graph(rule, every), game_graph(rule, every, "misere")
    pair = {λ: (graph.nodes[λ]["grundy"], misere.nodes[λ]["grundy"]) for λ in graph}
    reach = {λ: {pair[μ] for μ in graph[λ]} for λ in graph}
    definitions = {
        "pet": lambda λ, a, b: (a, b) in SWAPS or a == b >= 2,
        "tame": lambda λ, a, b: (a, b) in SWAPS or a == b,
        "domestic": lambda λ, a, b: not (a == 0 and b >= 2) and not (b == 0 and a >= 2),
        "miserable": lambda λ, a, b: (a, b) in SWAPS or len(reach[λ] & SWAPS) != 1,
        "forced": lambda λ, a, b: (a, b) not in SWAPS or reach[λ] <= {(b, a)},
        "returnable": lambda λ, a, b: (
            (a, b) not in SWAPS or all((a, b) in reach[μ] for μ in graph[λ] if reach[μ])
        ),
    }
    found = classify(define_game(rule.options), max_size=8)
    for name, passes in definitions.items():
        witness = next((λ for λ in every if not passes(λ, *pair[λ])), None)
        assert (found[name].witness, found[name].holds) == (witness, witness is None)


@pytest.mark.parametrize("name", ["lctr", "downright"])
def test_lctr_and_downright_have_their_published_classes(name):
    found = classify(name, max_size=20)
    verdicts = [found[c].holds for c in ("domestic", "returnable", "tame", "forced")]
    assert verdicts == [True, True, False, False]
    assert found["domestic"].searched_to == 20


def test_crim_is_neither_domestic_nor_returnable():
    found = classify("crim", max_size=12)
    assert (found["domestic"].witness, found["returnable"].witness) == ((4, 3), (5, 4, 1))


def test_rit_is_not_forced_by_these_definitions():
    forced = classify("rit", max_size=8)["forced"]
    assert (forced.witness, forced.move) == ((2, 1), (2,))


def test_after_ctrl_c_no_class_is_claimed():
    def rule(λ):
        if sum(λ) == 4:
            raise KeyboardInterrupt
        return []

    found = classify(define_game(rule))
    assert found.interrupted and {member.holds for member in found.classes.values()} == {None}
    assert found["pet"].searched_to == 3
