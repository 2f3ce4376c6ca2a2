from collections import Counter, defaultdict

import pytest

from conjecture_lab.api.exploring import census
from conjecture_lab.api.games import define_game, game
from conjecture_lab.partitions.enumeration import partitions
from conjecture_lab.solving.graph import game_graph
from tests import figures


@pytest.mark.parametrize(("name", "play"), figures.census())
def test_every_game_has_its_independent_figures_with_and_without_a_table(name, play):
    known = figures.census()[name, play]
    assert {r.size: r[2:] for r in census(name, play=play, max_size=max(known)).rows} == known
    python = define_game(game(name).rule.options)
    assert [r[2:] for r in census(python, play=play, max_size=8).rows] == [*known.values()][:9]


@pytest.mark.parametrize("play", ["normal", "misere"])
def test_groups_agree_with_the_game_graph(play):
    every = [λ for size in range(15) for λ in partitions(size) if len(λ) != 3]
    graph = game_graph(game("interval_corners").rule, every, play)
    expected = defaultdict(Counter)
    for λ in every:
        expected[len(set(λ)), sum(λ) % 2][graph.nodes[λ]["grundy"]] += 1
    found = census(
        "interval_corners", by="(d, size mod 2)", where="rows != 3", max_size=14, play=play
    )
    assert [(row.key, row.values) for row in found.rows] == sorted(expected.items())
    assert found.to_frame().positions.sum() == len(every)


def test_a_position_that_a_shape_writes_twice_counts_once():
    assert [row.positions for row in census("nim", shape="[a + b]", max_size=5).rows] == [1] * 4


def test_a_tuple_game_or_a_filter_has_a_row_for_every_size():
    assert [row.positions for row in census("grid_token", max_size=3).rows] == [0, 1, 2, 4]
    rows = census("nim", where="is_staircase", max_size=4).rows
    assert [row.positions for row in rows] == [1, 1, 0, 1, 0]


def test_a_variable_named_g_does_not_hide_the_value():
    assert [row.max_grundy for row in census("nim", shape="[2g]", max_size=4).rows] == [2, 4]


@pytest.mark.parametrize("last", [(5,), (3, 2)])
@pytest.mark.parametrize("by", [None, "rows"])
def test_ctrl_c_keeps_just_the_finished_sizes(last, by):
    def rule(λ):
        if λ == last:
            raise KeyboardInterrupt
        return []

    found = census(define_game(rule), by=by)
    assert found.interrupted and found.scope.endswith("up to size 4")
    assert sum(row.positions for row in found.rows) == 1 + 1 + 2 + 3 + 5
