import json
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from conjecture_lab import LabError, check
from conjecture_lab.api.reference import file_schema
from conjecture_lab.checking.file import load_file

CLEAN = """\
max_size: 8
conjectures:
  - id: misère
    game: corners
    play: misere
    claim: g <= 2
"""
ENTRY = "conjectures:\n  - id: a\n    game: corners\n    max_size: 6\n    {}\n"


@pytest.fixture
def checked(tmp_path):
    def run(text, encoding="utf-8"):
        (tmp_path / "c.yaml").write_bytes(text.encode(encoding))
        return check(tmp_path / "c.yaml")

    return run


def gist(results):
    return [(r.id, r.status, r.checked, r.counterexample) for r in results]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN, "utf-16"),
        (CLEAN, "cp1252"),
        (CLEAN.replace("\n", "\r\n"), "utf-8"),
        (CLEAN.replace("\n", "\r"), "utf-8"),
        (CLEAN.replace("<= 2", "<= 3 – 1 # “small”"), "cp1252"),
        (CLEAN.replace("8", '"8"').replace("play: misere", "play: Misère"), "utf-8"),
        (CLEAN.replace("max_size: 8\nconjectures:\n", ""), "utf-8"),
        (f"```yaml\n{CLEAN}```\n", "utf-8"),
        (CLEAN.replace(" ", "\u00a0"), "utf-8"),
        ("---\nformat: 1\n" + CLEAN + "...\n", "utf-8"),
        (
            "conjectures: [{<<: &base {game: corners, play: misere}, id: misère, claim: g <= 2}]",
            "utf-8",
        ),
    ],
)
def test_a_file_saved_another_way_gives_the_same_verdict(checked, text, encoding):
    expected = gist(checked(CLEAN))
    assert expected[0][1] == "refuted" and gist(checked(text, encoding)) == expected


def test_an_id_stays_as_it_was_typed(checked):
    ids = ["no", "1.10", "1.1", "007", "null", "2026-01-01"]
    text = "".join(f"- {{id: {name}, game: nim, claim: P}}\n" for name in ids)
    assert [result.id for result in checked(text)] == ids


def test_an_entry_may_take_keys_from_another(checked):
    text = """
- &first {id: a, game: nim, claim: g = nim_sum, max_size: 3}
- {<<: *first, id: b, max_size: 4}
"""
    assert [(r.id, r.checked) for r in checked(text)] == [("a", 7), ("b", 12)]


def test_pieces_that_yaml_splits_at_a_comma_are_rejoined(checked):
    text = """
games:
  wythoff:
    state: [x, y]
    moves:
      - {to: [x - r, y], for: {r: 1..x}}
      - {to: [x, y - r], for: {r: 1..y}}
      - {to: [x - r, max(y - r, 0)], for: {r: 1..min(x, y), s: 1..min(x, y)}}
conjectures:
  - {id: a, game: wythoff, max_size: 9, claim: P iff max(x, y) = 0 or x*y = 2 or x*y = 15}
  - {id: b, game: nim, shape: [max(a, b), c], max_size: 3, claim: g = nim_sum}
"""
    assert [(r.status, r.checked) for r in checked(text)] == [("holds", 55), ("holds", 4)]


@pytest.mark.parametrize(
    "written", ["[3,1,1]", "{3,1,1}", "3 1 1", "(3, 1²)", "{3: 1, 1: 2}", "[1, 1, 3]", "3+1+1"]
)
def test_inside_takes_every_notation(checked, written):
    assert checked(ENTRY.format(f"claim: size < 6\n    inside: {written}"))[0].checked == 10


def test_a_file_may_have_no_conjectures(checked):
    assert checked("conjectures: []").exit_status == 0


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        (ENTRY.format("where: ! is_hook"), 5, "tag"),
        (ENTRY.format("claim: !P"), 5, "tag"),
        (ENTRY.format("claim: !!python/object/apply:os.getcwd []"), 5, "tag"),
        (ENTRY.format("game: nim"), 5, "`game` is repeated; it first stands on line 3"),
        (ENTRY.format("claim: [2,1] in options"), 5, 'claim: "[2,1] in options"'),
        (ENTRY.format("claim: {g} = {0}"), 5, 'claim: "{g} = {0}"'),
        (ENTRY.format("claim: |λ| >= 0"), 5, 'claim: "|λ| >= 0"'),
        (ENTRY.format("note: Theorem: all P"), 5, 'note: "Theorem: all P"'),
        (ENTRY.format("claim: g = 2 #parts"), 5, "drops `#parts`"),
        (ENTRY.format("source: Problem #3"), 5, 'source: "Problem #3"'),
        (ENTRY.format("claim: 'g = g(λ')'"), 5, 'claim: "g = g(λ\')"'),
        (ENTRY.format(r'claim: "g \le 2"'), 5, "single quotes"),
        (ENTRY.format(r'claim: "g \neq 2"'), 5, "single quotes"),
        ("conjectures:\n\t- id: a\n", 2, "tab"),
        (ENTRY.format("claim: P\x00"), 5, "U+0000"),
        ("max_sise: 3\nconjectures: []", 1, "Did you mean `max_size`"),
        ("max_size: lots\nconjectures: []", 1, "whole number"),
        ("format: 2\nconjectures: []", 1, "Upgrade"),
        ("- {id: a, game: nim, claim: P}\n- {id: a, game: nim, claim: N}", 2, "id `a` is repeated"),
        ("games:\n  mine:\n    piece: blok\nconjectures: []", 3, "not `blok`"),
        ("games:\n  mine:\n    piece: cell\n    where: k = 1\n", 4, "unknown name `k`"),
        ("games:\n  a_b: {piece: cell}\n  A B: {piece: cell}", 3, "two games"),
        ("a: " + "[" * 5000, 1, "levels deep"),
        ("a: &a [*a]", 1, "aliases"),
    ],
)
def test_a_bad_file_names_its_line_and_the_fix(checked, text, line, said):
    with pytest.raises(LabError) as refusal:
        checked(text)
    assert f"c.yaml:{line}: " in str(refusal.value) and said in str(refusal.value)


@pytest.mark.parametrize(
    ("lines", "line", "said"),
    [
        ("clam: P", 5, "Did you mean `claim`"),
        ("note: none", 2, "needs `claim`"),
        ("claim: P\n    expect: true", 6, "`holds`, `refuted` or `proved`"),
        ("claim: P\n    where: d = = 2", 6, "did not expect `=`"),
        ("claim: P\n    shape: [n]\n    vars:\n      n: [1, 8]", 8, "`1..8` or `{1, 8}`"),
        ("claim: P\n    shape: [n]\n    vars: {n:1..8}", 7, "space after"),
    ],
)
def test_a_bad_entry_does_not_stop_the_others(checked, lines, line, said):
    bad, good = checked(ENTRY.format(lines) + "  - {id: b, game: nim, claim: g >= 0, max_size: 2}")
    assert (bad.status, good.status) == ("error", "holds")
    assert f"c.yaml:{line}: " in bad.message and said in bad.message


BOMBS = {
    "aliases": "a0: &a0 [x, x, x]\n"
    + "".join(f"a{i}: &a{i} [*a{i - 1}, *a{i - 1}, *a{i - 1}]\n" for i in range(1, 30)),
    "size": "# " + "x" * 3_000_000,
    "power": ENTRY.format("claim: g < 9^9^9^9"),
    "range": ENTRY.format("claim: len(set(1..10^15)) > 0"),
    "numbers": ENTRY.format("claim: len(set(2^900000 + k for k in 1..10^6)) > 0"),
    "positions": ENTRY.format("claim: len(set([k^(10^6)] for k in 1..10^6)) > 0"),
    "part": ENTRY.format("claim: P([(10^15)])"),
    "inside": ENTRY.format("claim: P\n    inside: [1000^1000]").replace("max_size: 6", "note: x"),
    "names": ENTRY.format("claim: x40 > 0\n    let:\n      x0: size\n")
    + "".join(f"      x{i}: x{i - 1} + x{i - 1}\n" for i in range(1, 41)),
}


@pytest.mark.parametrize("name", BOMBS)
def test_input_past_a_limit_is_refused_within_a_memory_cap(name, tmp_path):
    resource = pytest.importorskip("resource")
    (tmp_path / "c.yaml").write_text(BOMBS[name], encoding="utf-8")
    ran = subprocess.run(
        [sys.executable, "-m", "conjecture_lab", "check", "c.yaml"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30)),
    )
    printed = ran.stdout + ran.stderr
    assert ran.returncode == 2 and "c.yaml" in printed
    assert "Traceback" not in printed and "out of memory" not in printed


LINES = """conjectures:|games:|  g:|  - id: a|    game: g|    game: nim|    claim: P|    piece: cell
    shape: [n, m]|    vars: {n: 1..}|    let: {a: b}|    <<: *a|    inside: &a {1, 2}|    state: [t]
    moves: [{to: t-1}]|    steps: [[1]]|  -|- []|? [a]|    where:|---|%YAML 9.9|"\\U99999999" """


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(LINES.replace("\n", "|").split("|")), max_size=7))
def test_any_text_is_a_file_or_an_error_that_names_it(tmp_path, lines):
    (tmp_path / "c.yaml").write_text("\n".join(lines), encoding="utf-8")
    try:
        load_file(tmp_path / "c.yaml")
    except LabError as error:
        assert "c.yaml" in str(error)


def test_the_shipped_schema_is_current_and_fits_real_files():
    package = files("conjecture_lab")
    schema = json.loads(package.joinpath("conjectures.schema.json").read_text(encoding="utf-8"))
    assert schema == file_schema(), (
        "run: conjlab schema --out conjecture_lab/conjectures.schema.json"
    )
    read = YAML(typ="safe").load
    tour = Path(__file__).parents[2] / "conjectures.yaml"
    for path in (tour, package / "cli/starter.yaml"):
        jsonschema.validate(read(path.read_text(encoding="utf-8")), schema)
    built_in = read(package.joinpath("games/catalogue.yaml").read_text(encoding="utf-8"))
    jsonschema.validate({"games": built_in}, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(read(ENTRY.format("clam: P")), schema)
