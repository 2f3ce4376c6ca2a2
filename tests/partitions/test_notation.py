import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy.combinatorics.partitions import IntegerPartition

from conjecture_lab import LabError, Partition, game, strategies

FORMS = [
    "[5,4,4,1,1,1]", "(5,4,4,1,1,1)", "{5,4,4,1,1,1}", "5 4 4 1 1 1", "5+4+4+1+1+1",
    "[5,4^2,1^3]", "(5, 4², 1³)", r"\([5,4^{2},1^{3}]\)", "1^3 4^2 5", r"\ydiagram{5,4,4,1,1,1}",
    "Partition([5,4,4,1,1,1])", "{5: 1, 4: 2, 1: 3}", "{1: 3, 5: 1, 4: 2}", "[1,1,1,4,4,5]",
    "[5,4,4,1,1,1,0,0]", "[ 5, 4, 4, 1, 1, 1 ]", r"$\lambda = (5,4^2,1^3)$", "1³4²5",
    r"\langle 1^3 2^0 4^2 5^1 \rangle", "5,\u00a04,\u20094,1,1,1", r"\yng(5,4,4,1,1,1)",
    r"\left(5,\,4,\,4,\,1^{3}\right)", "“[5,4,4,1,1,1]”", "５,４,４,１,１,１",
]  # fmt: skip


class SagePartition:
    """Iterates over numbers that are not `int`s, as Sage's partitions do."""

    def __iter__(self):
        return map(sympy.Integer, [5, 4, 4, 1, 1, 1])


@pytest.mark.parametrize(
    "value",
    [
        *FORMS,
        {5: 1, 4: 2, 1: 3},
        IntegerPartition([5, 4, 4, 1, 1, 1]),
        SagePartition(),
        np.array([5, 4, 4, 1, 1, 1]),
    ],
)
def test_every_usual_notation_gives_the_same_partition(value):
    assert Partition(value) == game("corners").position(value) == (5, 4, 4, 1, 1, 1)
    assert all(type(part) is int for part in Partition(value))


@pytest.mark.parametrize(
    "text", ["[]", "()", "{}", "∅", r"\emptyset", r"[\ ]", r"$\varnothing$", "0"]
)
def test_the_empty_partition_has_many_names(text):
    assert Partition(text) == ()


def test_digits_without_a_separator_are_one_part(conjlab):
    assert Partition("311") == (311,)
    assert "[311] (1 part, size 311)" in conjlab("value", "corners", "311").out


@pytest.mark.parametrize(
    "text", ["staircase(4)", "[4, 3, ..., 1]", r"(4,3,\ldots,1)", "[4,3,2,1]'"]
)
def test_a_position_may_be_written_as_in_a_claim(text):
    assert game("corners").position(text) == (4, 3, 2, 1)


def test_only_heaps_may_stand_in_neither_order():
    assert game("nim").position("[1,3,2]") == (3, 2, 1)
    with pytest.raises(LabError, match=r"neither decrease nor increase\nDid you mean \[3,2,1\]"):
        game("corners").position("[1,3,2]")


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("[3,0,1]", "neither"),
        ("[3,-1]", "did not expect `-`"),
        ([3, -1], "negative"),
        ("[2.5]", "did not expect `.`"),
        ([2.0], "must be integers"),
        ([True], "must be integers"),
        ("1,000", "starts with a zero"),
        ("10, 2 500", "did not expect"),
        ("5+4^2", "power or a repeat"),
        (r"\ydiagram{2+3}", "skew"),
        ("{5: 1, 5: 2}", "twice"),
        ({5, 4}, "forgets repeated parts"),
        ("[3,1", "ends too early"),
        ("", "empty partition is"),
        ("[1^99999999999]", "at most 10,000,000 rows"),
        ("9" * 5000, "digits"),
    ],
)
def test_what_could_be_misread_is_refused(value, cause):
    with pytest.raises(LabError, match=cause):
        Partition(value)


@given(strategies.partitions(40))
def test_a_printed_partition_reads_back(λ):
    assert Partition(str(λ)) == Partition(repr(λ)) == λ


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*"[](){}^,+: 0135²$∅-", r"\,", "^{", r"\ydiagram"]), max_size=9))
def test_any_text_is_a_partition_or_a_clear_error(pieces):
    try:
        λ = Partition("".join(pieces))
    except LabError as error:
        assert str(error)
    else:
        assert list(λ) == sorted(λ, reverse=True) and 0 not in λ
