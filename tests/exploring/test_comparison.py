import pytest
from hypothesis import given
from hypothesis import strategies as st

from conjecture_lab import strategies
from conjecture_lab.api.exploring import compare
from conjecture_lab.api.games import define_game
from conjecture_lab.errors import InputError
from conjecture_lab.partitions.enumeration import partitions
from conjecture_lab.solving.graph import game_graph

EVERY = [λ for size in range(8) for λ in partitions(size)]
PLAYS = st.sampled_from(["normal", "misere"])


@given(strategies.partition_rules(), strategies.partition_rules(), PLAYS, PLAYS)
def test_the_first_differences_are_those_of_the_game_graphs(one, two, play, other):
    a, b = game_graph(one, EVERY, play), game_graph(two, EVERY, other)
    games = define_game(one.options, "one"), define_game(two.options, "two")
    found = compare(*games, play=play, second_play=other, max_size=7)
    views = {
        "moves": lambda graph, λ: set(graph[λ]),
        "value": lambda graph, λ: graph.nodes[λ]["grundy"],
        "outcome": lambda graph, λ: graph.nodes[λ]["grundy"] == 0,
    }
    for aspect, view in views.items():
        first = next((λ for λ in EVERY if view(a, λ) != view(b, λ)), None)
        assert getattr(getattr(found, aspect), "position", None) == first


@pytest.mark.parametrize(("most", "size"), [(2, 6), (3, 12), (4, 15)])
def test_limited_intervals_first_differ_from_the_full_game_where_expected(most, size):
    found = compare("interval_corners", f"interval_corners(at_most={most})", max_size=16)
    assert found.value.size == size
    assert found.moves.first and not found.moves.second


def test_one_game_is_compared_with_its_misere_play():
    found = compare("diagonal_corners", max_size=21)
    assert (found.moves, found.value.position, found.plays) == (None, (), ("normal", "misere"))
    assert (found.swap.position, found.swap.count_at_size) == ((9, 7, 3, 1), 8)


def test_rules_that_agree_are_said_to_agree_only_as_far_as_searched():
    found = compare(
        "domino_corners", define_game({"piece": "rectangle", "where": "area = 2"}), max_size=9
    )
    assert (found.moves, found.value, found.outcome) == (None, None, None)
    assert found.searched_to == {"moves": 9, "value": 9, "outcome": 9}


def test_tuple_games_compare_whatever_their_coordinates_are_called():
    one = define_game({"state": ["n"], "moves": [{"to": "[n - 1]"}]}, "one")
    two = define_game({"state": ["t"], "moves": [{"to": "[t - 1]"}, {"to": "[t - 4]"}]}, "two")
    assert compare(one, two).value.position == (4,)
    with pytest.raises(InputError, match="same positions"):
        compare(one, "nim")


def test_an_empty_domain_is_not_agreement():
    with pytest.raises(InputError, match="no position"):
        compare("nim", "crim", where="d = 6", max_size=5)
