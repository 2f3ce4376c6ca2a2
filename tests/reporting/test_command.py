"""`conjlab report`, on conjecture files and on saved results."""

import json
from pathlib import Path

import pytest

from conjecture_lab import Progress, Settings
from conjecture_lab.api.reporting import report
from tests.reporting.pages import entry_page, read, texts, words

# Saved by conjlab 0.1.0. Never change it: whatever users have saved must keep working.
FROZEN = Path(__file__).with_name("results-format-1.json")
QUICK = "--out", "site", "--budget", "0"


def save(data):
    Path("saved.json").write_text(json.dumps(data), encoding="utf-8")
    return "saved.json"


def frozen():
    return json.loads(FROZEN.read_text(encoding="utf-8"))


@pytest.mark.parametrize(("claim", "status"), [("g = nim_sum", 0), ("g = 0", 1), ("g = ", 2)])
def test_the_status_and_the_json_are_those_of_check(conjlab, claim, status):
    entry = {"id": "a", "game": "nim", "claim": claim, "max_size": 4}
    Path("conjectures.yaml").write_text(json.dumps({"conjectures": [entry]}))
    outcome = conjlab("report", *QUICK, "--json")
    assert outcome.status == status and Path(outcome.json["index"]) == Path("site/index.html")
    assert outcome.json["results"] == conjlab("check", "--json").json["results"]
    assert texts(read(Path("site/index.html")), ".names a") == ["a"]


def test_an_empty_file_has_a_report(conjlab):
    Path("conjectures.yaml").write_text("conjectures: []")
    assert conjlab("report", *QUICK).status == 0
    assert "The file has no conjectures." in words(read(Path("site/index.html")))


def test_bad_input_writes_nothing(conjlab):
    outcome = conjlab("report", "missing.yaml", *QUICK, "--json")
    assert outcome.status == 2 and "missing.yaml" in outcome.json["error"]["message"]
    assert not Path("site").exists()


def test_results_of_format_1_are_shown_without_checking_again(conjlab, monkeypatch):
    monkeypatch.delattr("conjecture_lab.api.reporting.check_file")
    data = frozen()
    data["results"][0]["checked"] = 123456
    outcome = conjlab("report", save(data), *QUICK)
    assert outcome.status == 2 and "Wrote site" in outcome.out
    assert "123,456 partitions" in words(entry_page(Path("site"), "lctr-bound"))
    assert texts(entry_page(Path("site"), "halving-small"), ".valued > mtext") == ["3"]
    assert len(read(Path("site/index.html")).select(".entry")) == 8


def test_saved_results_carry_their_games_for_the_explorer(conjlab):
    outcome = conjlab("report", FROZEN, "--only", "halving-small", "--budget", "1000")
    assert outcome.status == 0
    assert "holds the whole game" in words(entry_page(Path("report"), "halving-small"))


def test_a_saved_verdict_that_a_new_search_contradicts_is_flagged(conjlab):
    data = frozen()
    data["results"][5]["counterexample"] |= {"position": [9], "size": 9}
    conjlab("report", save(data), "--only", "halving-small", "--budget", "1000")
    assert "A new search disagrees" in words(entry_page(Path("report"), "halving-small"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_python_rule_is_typeset_from_saved_results_and_solved_with_its_plugin(conjlab, encoding):
    Path("rule.py").write_text("def chop(p):\n    return [p[1:]] if p else []\n")
    Path("conjectures.yaml").write_text("- {id: a, game: chop, claim: P, max_size: 3}")
    Path("saved.json").write_text(conjlab("check", "--plugin", "rule.py", "--json").out, encoding)
    assert conjlab("report", "saved.json").status == 1
    page = entry_page(Path("report"), "a")
    assert page.select(".statement math") and "give it with --plugin" in words(page)
    conjlab("report", "saved.json", "--plugin", "rule.py", "--budget", "1000")
    page = entry_page(Path("report"), "a")
    assert "holds the whole game" in words(page) and "--plugin rule.py" in words(page)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "have format 2, and this conjlab reads format 1\nUpgrade"),
        ({"format": None}, "no `format` version"),
        ({"results": [{"id": "a"}]}, "`results.0.status`: field required"),
        ({"results": [{"id": "a", "status": "holds", "as_expected": True}] * 2}, "is repeated"),
    ],
)
def test_results_that_cannot_be_read_are_refused_clearly(conjlab, change, message):
    outcome = conjlab("report", save(frozen() | change), *QUICK)
    assert outcome.status == 2 and message in outcome.err and not Path("site").exists()


def test_results_cut_short_are_refused_as_results(conjlab):
    Path("saved.json").write_bytes(FROZEN.read_bytes()[:3000])
    assert "not whole JSON" in conjlab("report", "saved.json", *QUICK).err


def test_saved_results_cannot_be_checked_further(conjlab):
    assert "Name the conjecture file" in conjlab("report", FROZEN, "--max-size", "50").err


@pytest.mark.parametrize(("task", "status"), [("a", "interrupted"), ("games", "holds")])
def test_after_ctrl_c_the_report_has_what_was_found(tmp_path, task, status):
    class Impatient(Progress):
        def update(self, name, done, total):
            if name == task:
                raise KeyboardInterrupt

    entry = {"id": "a", "game": "nim", "claim": "g = nim_sum", "max_size": 5}
    written = report(entry, tmp_path, settings=Settings(progress=Impatient()))
    assert written.interrupted and written.results[0].status == status
    assert "the report was interrupted" in words(read(tmp_path / "games" / "nim.html"))


def test_seconds_limits_each_proof_of_a_report(conjlab):
    entry = {"id": "a", "game": "nim", "shape": "[a, b]", "claim": "P iff a = b"}
    Path("conjectures.yaml").write_text(json.dumps([entry]))
    ran = conjlab("report", "--prove", "--seconds", "1e-9", "--budget", "0", "--json")
    (result,) = json.loads(ran.out)["results"]
    assert result["status"] == "holds" and "out of time" in result["message"]
    assert conjlab("report", "--seconds", "5").status == 2
