import pytest

from conjecture_lab.api.games import game


@pytest.mark.parametrize("play", ["normal", "misere"])
@pytest.mark.parametrize(("name", "start"), [("crim", "[5,4,2]"), ("grid_token", "[3,4,5]")])
def test_the_computer_wins_whenever_it_can(conjlab, name, start, play):
    flags = ["--misere"] * (play == "misere") + ["--second"] * bool(game(name).grundy(start, play))
    record = conjlab("play", name, start, *flags, "--json", stdin="1\n" * 30).json
    assert record["winner"] == "computer"
    assert not any(game(name).grundy(m["to"], play) for m in record["moves"] if m["by"] != "you")


def test_following_the_hint_wins(conjlab):
    ran = conjlab("play", "nim", "[2,1]", stdin="hint\n[1,1]\n1\n")
    assert "to [1,1], wins" in ran.out and ran.out.endswith("You win.\n")


def test_bad_input_costs_no_move_and_the_end_of_input_ends_the_game(conjlab):
    typed = "[bold]x\n99\n0\n[1,2\n[9]\n\nundo\n\x1b[2J\n²\n[1^99999999999]\n"
    ran = conjlab("play", "crim", "[3,2]", "--json", stdin=typed)
    assert (ran.status, ran.json["moves"], ran.json["winner"]) == (0, [], None)
    assert "[bold]x" in ran.err and "\x1b" not in ran.err and "left unfinished" in ran.err


def test_undo_takes_back_both_moves(conjlab):
    assert conjlab("play", "nim", "[4,4]", "--json", stdin="1\nundo\nquit\n").json["moves"] == []


def test_with_no_move_the_first_player_loses_or_in_misere_wins(conjlab):
    assert conjlab("play", "nim", "[]", "--json").json["winner"] == "computer"
    assert conjlab("play", "nim", "[]", "--json", "--misere").json["winner"] == "you"
