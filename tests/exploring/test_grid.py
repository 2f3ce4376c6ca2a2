import pytest

from conjecture_lab.api.exploring import table
from conjecture_lab.errors import InputError


def test_the_rectangles_of_pnim_have_their_published_values():
    grid = table("pnim", "[c^r]", vars={"c": "1..5", "r": range(1, 4)})
    assert grid.cells == [[((r - 1) ^ (c - 1)) + 1 for r in range(1, 4)] for c in range(1, 6)]
    assert grid[5, 2] == grid.to_frame().loc[5, 2] == 6


def test_open_variables_give_a_whole_square_and_a_max_size_a_triangle():
    assert all(None not in row for row in table("lctr", "[c^r]").cells)
    assert table("nim", "[n, m]", max_size=4).cells == [[0, None], [3, 0], [2, None]]


def test_a_tuple_game_is_tabled_by_the_coordinates_that_vary():
    grid = table("grid_token", vars={"n": 5, "above": "0..4"}, value="P")
    assert grid.cells == [[True, False, False, True, False]] * 5
    with pytest.raises(InputError, match="Hold the others"):
        table("grid_token")


def test_a_family_of_one_variable_is_a_row_or_transposed_a_column():
    assert table("nim", "[n]", max_size=3).cells == [[1, 2, 3]]
    assert table("nim", "[n]", max_size=3, transpose=True).cells == [[1], [2], [3]]
    assert table("nim", "[]").cells == [[0]]


def test_users_text_stays_text_in_csv_and_latex():
    grid = table("nim", "[my_n]", value="-g % 2 - 1", max_size=2)
    assert grid.to_csv() == "my_n,1,2\n'-g % 2 - 1,0,-1\n"
    assert r"my\_n" in grid.to_latex() and r"\%" in grid.to_latex()
