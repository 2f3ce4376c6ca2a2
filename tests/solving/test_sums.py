from itertools import product

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conjecture_lab import limits, strategies
from conjecture_lab.api.games import game
from conjecture_lab.api.playing import game_sum
from conjecture_lab.errors import LimitError
from conjecture_lab.solving.fold import grundy_value
from conjecture_lab.solving.graph import game_graph
from conjecture_lab.solving.solver import Solvers
from conjecture_lab.solving.sums import solve_sum


def by_product_graph(summands, play):
    graphs = [game_graph(rule, [position]) for rule, position in summands]

    def moves(state):
        for i, graph in enumerate(graphs):
            for option in graph[state[i]]:
                yield (i, option), (*state[:i], option, *state[i + 1 :])

    whole = nx.DiGraph({state: [to for _, to in moves(state)] for state in product(*graphs)})
    values = {}
    for state in reversed(list(nx.topological_sort(whole))):
        values[state] = grundy_value([values[to] for to in whole[state]], play)
    start = tuple(position for _, position in summands)
    return values[start], {move for move, to in moves(start) if values[to] == 0}


@given(
    st.lists(st.tuples(strategies.partition_rules(), strategies.partitions(5)), max_size=3),
    st.booleans(),
    st.sampled_from(["normal", "misere"]),
)
def test_a_sum_equals_the_product_of_its_game_graphs(summands, repeat, play):
    summands = summands[:2] + summands[:1] if repeat else summands
    value, moves = solve_sum(summands, play, Solvers())
    assert (value, set(moves)) == by_product_graph(summands, play)
    assert len(set(moves)) == len(moves)


def test_a_misere_sum_is_not_the_xor_of_its_values():
    found = game_sum(("nim", [1]), ("nim", [1]), play="misere")
    assert ([one.grundy for one in found.summands], found.outcome) == ([0, 0], "N")


def test_a_winning_move_may_raise_a_value():
    crim = game("crim")
    raised = next(μ for μ in crim.options([4, 3]) if crim.grundy(μ))
    assert (0, raised) in game_sum((crim, [4, 3]), ("nim", [crim.grundy(raised)])).winning_moves


@pytest.mark.parametrize("play", ["normal", "misere"])
def test_a_tuple_game_whose_moves_grow_can_be_a_summand(play):
    summands = [(game("grid_token").rule, (2, 0, 4)), (game("nim").rule, game("nim").position([2]))]
    value, moves = solve_sum(summands, play, Solvers())
    assert (value, set(moves)) == by_product_graph(summands, play)


@pytest.mark.parametrize("heaps", [[60, 70, 80], [5, 6, 7]])
def test_a_misere_sum_too_large_to_search_is_refused_with_the_reason(heaps, monkeypatch):
    monkeypatch.setattr(limits, "GRAPH_POSITIONS", 100)
    with pytest.raises(LimitError, match="do not add by xor"):
        game_sum(*[("nim", [heap]) for heap in heaps], play="misere")
