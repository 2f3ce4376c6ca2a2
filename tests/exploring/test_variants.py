import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conjecture_lab.errors import InputError, LimitError
from conjecture_lab.exploring.variants import describe_variants, read_parameters, variants


def family(over, game="game"):
    return variants(game, read_parameters(over))


@pytest.mark.parametrize("over", ["s=subsets(1..8)", "s ⊆ {1..8}", {"s": "subsets(1..8)"}])
def test_eight_numbers_have_255_nonempty_subsets(over):
    names = [one.name for one in family(over)]
    assert (len(set(names)), names[0], names[8]) == (255, "game(s={1})", "game(s={1,2})")


def test_parameters_multiply_and_join_those_in_the_name():
    names = [one.name for one in family(["a=1..2", "b={3}; {3,4}"], "game(c=5)")]
    assert names[:3] == [
        "game(c=5, a=1, b={3})",
        "game(c=5, a=1, b={3,4})",
        "game(c=5, a=2, b={3})",
    ]
    assert family({"a": range(1, 3), "b": [{3}, {4, 3}]}, "game(c=5)")[1].name == names[1]


@pytest.mark.parametrize("over", [[], "a", "a=", "a=3..1", "=1", "c=1..2", ["a=1", "a=2"], "a=x"])
def test_values_that_cannot_be_read_are_refused(over):
    with pytest.raises(InputError):
        family(over, "game(c=5)")


def test_a_huge_family_is_refused_at_once():
    with pytest.raises(LimitError, match="at most"):
        family("s=subsets(1..200)")


EVERY = family("s=subsets(1..4)")


@given(st.sets(st.sampled_from(range(15)), min_size=1, max_size=14))
def test_a_label_picks_out_just_the_chosen_rules(indices):
    label = describe_variants([EVERY[i] for i in sorted(indices)], EVERY)

    def named(text):
        if label.startswith("s="):
            return text in re.findall(r"\{.*?\}", label)
        return any(
            all(
                (item in text) == (word == "with")
                for word, items in re.findall(r"(with|without) ([\d,]+)", pattern)
                for item in items.split(",")
            )
            for pattern in label.split("; or ")
        )

    assert {i for i, one in enumerate(EVERY) if named(one.values["s"])} == indices
