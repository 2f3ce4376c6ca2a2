from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conjecture_lab import LabError, check, game
from conjecture_lab.api.selecting import select
from conjecture_lab.checking.shapes import read_family
from conjecture_lab.games.space import search_order


def members(domain):
    return [(m.position, tuple(m.bindings.values())) for _, layer in domain.layers() for m in layer]


def by_brute_force(family, ranges):
    unlimited = replace(family, max_size=None)
    found = [
        (position, values)
        for values in product(*ranges)
        if (position := unlimited.write(dict(zip(family.variables, values, strict=True))))
        is not None
        and sum(position) <= family.max_size
    ]
    return sorted(found, key=lambda member: (search_order(member[0]), member[1]))


@pytest.mark.parametrize(
    "shape",
    [
        "[n]", "[n, m]", "[c, 1^(r-1)]", "[c^r]", "[a^i, b^j]", "[2k+1, 2k, 1]", "staircase(n)",
        "[(c*j)^r for j in 1..k]", "[n, n-1, ..., 1]", "[n - m, m]", "[(2^k), 1]", "[n, m]'",
        "[n - 5, n // 2]", "[2n, 2n-2, ..., m]", "(c^r)", "{n, m}",
    ],
)  # fmt: skip
def test_a_shape_lists_just_the_members_that_brute_force_finds(shape):
    family = read_family(shape, {}, 11)
    listed = members(family)
    assert listed and listed == by_brute_force(family, [range(1, 14)] * len(family.variables))


terms = st.sampled_from(
    ["a", "b", "1", "2", "a-1", "a-b", "a+b", "2b-3", "a*b", "7-a", "b//2", "a%3"]
)
runs = st.one_of(
    terms, st.builds("({})^({})".format, terms, terms), st.builds("a, a-1, ..., {}".format, terms)
)


@settings(max_examples=150)
@given(st.lists(runs, min_size=1, max_size=3), st.integers(0, 1), st.integers(0, 12))
def test_a_random_shape_is_listed_whole_or_refused(items, least, max_size):
    shape = f"[{', '.join(items)}]"
    try:
        names = read_family(shape, {}, max_size).variables
        family = read_family(shape, dict.fromkeys(names, f"{least}.."), max_size)
        listed = members(family)
    except LabError as error:
        assert "infinitely many" in str(error) or "unclear" in str(error) or not names
        return
    assert listed == by_brute_force(family, [range(least, 45)] * len(names))


def test_two_rows_are_listed_directly():
    assert len(members(read_family("[n, m]", {}, 400))) == 200 * 200


def test_a_variable_may_run_over_a_set_or_up_to_another():
    family = read_family("[a^b, 1^c]", {"a": "{2, 5}", "b": "0..c", "c": "1..2"}, None)
    assert family.is_finite
    assert {values for _, values in members(family)} == {
        (a, b, c) for a in (2, 5) for c in (1, 2) for b in range(c + 1)
    }


def test_a_family_that_starts_far_out_is_found():
    assert members(read_family("[n - 10^9]".replace("10^9", "(10^9)"), {}, 1)) == [
        ((), (10**9,)),
        ((1,), (10**9 + 1,)),
    ]


@pytest.mark.parametrize(
    ("shape", "ranges"),
    [("[c^r]", {"c": "0.."}), ("[n - m]", {}), ("[i + j*s for j in 0..k-1]", {})],
)
def test_infinitely_many_bindings_of_one_size_are_an_error(shape, ranges):
    with pytest.raises(LabError, match="infinitely many"):
        members(read_family(shape, ranges, 10))


def test_a_family_far_too_large_is_refused_with_a_size_that_fits():
    with pytest.raises(LabError, match=r"about [0-9,]+ would fit"):
        next(read_family("[n, m]", {}, 10**9).layers())


def test_a_fraction_in_a_shape_is_an_error_unless_where_rules_it_out():
    entry = {"game": "corners", "shape": "[n, n/2]", "claim": "size = 3n/2", "max_size": 9}
    assert "at n = 1" in check(entry)[0].message
    assert check({**entry, "where": "even(n)"})[0].checked == 3


def test_states_start_at_zero_and_keep_to_the_games_where():
    listed = members(select(game("grid_token"), max_size=3).domain)
    expected = [
        state for state in product(range(4), repeat=3) if state[1] < state[2] and sum(state) <= 3
    ]
    assert [position for position, _ in listed] == sorted(expected, key=search_order)


@pytest.mark.parametrize(
    ("keys", "override", "checked"),
    [
        ({}, None, 7),
        ({"max_size": 4}, None, 12),
        ({"max_size": 4}, 2, 4),
        ({"inside": "[3^3]"}, None, 20),
        ({"inside": "[3^3]", "max_size": 2}, None, 4),
        ({"inside": "[3^3]"}, 1, 2),
        ({"shape": "[c^r]", "vars": {"c": "1..4", "r": "1..4"}}, None, 16),
        ({"shape": "[c^r]", "vars": {"c": "1..4"}}, None, 5),
        ({"shape": "[c^r]", "inside": "[3, 2]"}, None, 5),
        ({"shape": "[c, 1^r]", "vars": {"c": "0..2", "r": "0..1"}}, None, 5),
    ],
)
def test_the_files_max_size_limits_only_what_is_unbounded(keys, override, checked):
    file = {"max_size": 3, "conjectures": [{"game": "corners", "claim": "size >= 0", **keys}]}
    assert check(file, max_size=override)[0].checked == checked
