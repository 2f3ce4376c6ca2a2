import json

import pytest
from typer.testing import CliRunner

from conjecture_lab.cli.app import build_app


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CONJLAB_CACHE_DIR", str(tmp_path / "[bold]cache"))


def conjlab(*arguments):
    result = CliRunner().invoke(build_app(arguments[0]), arguments)
    assert result.exit_code == 0, result.output
    return result.stdout


def listed():
    tables = json.loads(conjlab("cache", "--json"))["tables"]
    return {(table["game"], table["play"], table["max_size"]) for table in tables}


def test_an_empty_cache_is_listed_and_cleared_without_complaint():
    assert conjlab("cache").startswith("0 tables")
    assert "[bold]cache" in conjlab("cache", "clear")


def test_tables_are_listed_by_game_and_cleared_singly_or_all():
    conjlab("census", "crim", "--max-size", "9")
    conjlab("census", "crim", "--max-size", "7", "--misere")
    conjlab("census", "nim", "--max-size", "5")
    conjlab("census", "rit", "--max-size", "5", "--no-cache")
    assert listed() == {("crim", "normal", 9), ("crim", "misere", 7), ("nim", "normal", 5)}
    assert conjlab("cache", "clear", "--game", "crim").startswith("Removed 2 tables")
    assert listed() == {("nim", "normal", 5)}
    conjlab("cache", "clear")
    assert listed() == set()


def test_a_table_with_no_name_is_shown_by_its_rule_and_a_damaged_one_as_such(tmp_path):
    conjlab("census", "block_corners(exactly=2)", "--max-size", "5")
    assert "CornerRule" in conjlab("cache")
    next(tmp_path.glob("*/*.table")).write_bytes(b"?")
    assert "(damaged)" in conjlab("cache")
