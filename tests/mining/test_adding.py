import json

import pytest

from conjecture_lab import check
from conjecture_lab.errors import InputError
from conjecture_lab.files.adding import add_to_file

TAKE = {"state": ["t"], "moves": [{"to": ["t - 1"]}]}
LAW = {"id": "law", "game": "take", "claim": "g = t mod 2"}
OLD = "{id: law, game: nim, shape: '[n]', claim: g = n}"


def is_subsequence(old, new):
    rest = iter(new)
    return all(character in rest for character in old)


@pytest.mark.parametrize(
    "text",
    [
        f"# top\nconjectures:  # beside\n  # above\n  - {OLD}  # after\n# end\n",
        f"conjectures:\n- {OLD}\n\n# the size\nmax_size: 9 # small",
        f"conjectures: [{OLD}]  # one line\n",
        f"# Windows\r\nconjectures:\r\n  - {OLD}\r\n",
        f"games:\n  other: {{piece: cell}}  # mine\nconjectures:\n  - {OLD}\n",
        "conjectures:\n  - id: law\n    game: nim\n    shape: [n]\n    claim: g = n\n"
        "    note: |\n      two\n      lines\n    # inside\n",
    ],
)
def test_a_file_keeps_every_character_and_gains_each_law_once(tmp_path, text):
    path = tmp_path / "laws.yaml"
    path.write_bytes(text.encode())
    assert add_to_file(path, [LAW], {"take": TAKE}) == ["law-2"]
    written = path.read_bytes()
    assert is_subsequence(text, written.decode())
    assert [(r.id, r.status) for r in check(path)] == [("law", "holds"), ("law-2", "holds")]
    assert add_to_file(path, [LAW], {"take": TAKE}) == []
    assert path.read_bytes() == written


@pytest.mark.parametrize("text", ["# soon\n", "conjectures: []  # soon\n", "conjectures: # soon\n"])
def test_a_file_without_entries_keeps_its_comment(tmp_path, text):
    (path := tmp_path / "laws.yaml").write_text(text)
    add_to_file(path, [LAW], {"take": TAKE})
    assert "# soon" in path.read_text()
    assert check(path)["law"].status == "holds"


def test_a_json_file_stays_json(tmp_path):
    add_to_file(path := tmp_path / "laws.json", [LAW], {"take": TAKE})
    assert json.loads(path.read_text()) == {"games": {"take": TAKE}, "conjectures": [LAW]}


def test_a_different_game_of_the_same_name_changes_nothing(tmp_path):
    (path := tmp_path / "laws.yaml").write_text(text := "games:\n  take: {piece: cell}\n")
    with pytest.raises(InputError, match="a different game named `take`"):
        add_to_file(path, [LAW], {"take": TAKE})
    assert path.read_text() == text
