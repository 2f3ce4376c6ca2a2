import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conjecture_lab import strategies
from conjecture_lab.games.catalogue import Catalogue
from conjecture_lab.partitions.enumeration import partitions
from conjecture_lab.partitions.partition import Partition
from conjecture_lab.solving.graph import game_graph
from conjecture_lab.solving.solver import Solvers
from tests.figures import census

CENSUS = census()
plays = st.sampled_from(["normal", "misere"])


@pytest.mark.parametrize(("play", "value"), [("normal", 0), ("misere", 1)])
def test_the_empty_partition_is_a_graph_of_one_node(play, value):
    graph = game_graph(Catalogue().find("corners").rule, [Partition()], play)
    assert dict(graph.nodes(data="grundy")) == {(): value}


@pytest.mark.parametrize(("game", "play"), CENSUS)
def test_the_graph_reproduces_the_independent_census(game, play):
    expected = CENSUS[game, play]
    everything = [λ for size in expected for λ in partitions(size)]
    grundy = game_graph(Catalogue().find(game).rule, everything, play).nodes(data="grundy")
    for size, figures in expected.items():
        values = [grundy[λ] for λ in partitions(size)]
        assert (values.count(0), max(values), sum(values)) == figures


def test_a_long_game_needs_no_recursion():
    graph = game_graph(Catalogue().find("corners").rule, [Partition([5000])])
    assert (len(graph), graph.nodes[(5000,)]["grundy"], graph.nodes[(4999,)]["grundy"]) == (
        5001,
        0,
        1,
    )


@given(strategies.partition_rules(), strategies.partitions(10), plays)
def test_remoteness_and_depth_follow_their_definitions(rule, λ, play):
    graph, solver = game_graph(rule, [λ], play), Solvers().get(rule, play)
    assert solver.depth(λ) == nx.dag_longest_path_length(graph)
    for position, value in graph.nodes(data="grundy"):
        assert solver.grundy(position) == value
        lengths = {option: solver.remoteness(option) for option in graph[position]}
        winning = [lengths[μ] for μ in lengths if graph.nodes[μ]["grundy"] == 0]
        best = min(winning) if winning else max(lengths.values(), default=-1)
        assert solver.remoteness(position) == best + 1
