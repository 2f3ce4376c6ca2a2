"""The examples in the docs are run, page by page, each page in an empty folder."""

import doctest
import importlib
import re
import shlex
import shutil
from pathlib import Path

import pytest

from docs import generate

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for path in sorted((ROOT / "conjecture_lab").rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


def has_examples(page):
    return re.search(r"^(>>> |\$ conjlab )", page.read_text(encoding="utf-8"), re.MULTILINE)


@pytest.mark.parametrize("page", [*filter(has_examples, PAGES)], ids=lambda page: page.name)
def test_a_page_shows_what_the_lab_does(page, conjlab, tmp_path):
    if page.name == "README.md":
        shutil.copy(ROOT / "conjectures.yaml", tmp_path)
    names = {}
    for language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if named := re.match(r"# ([\w-]+\.(yaml|py))\n", text):
            (tmp_path / named[1]).write_text(text, encoding="utf-8")
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
            report = []
            doctest.DocTestRunner(optionflags=FLAGS).run(
                example, out=report.append, clear_globs=False
            )
            assert not report, "".join(report)
            names = example.globs
        elif language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
                program, *arguments = shlex.split(command, comments=True)
                assert program == "conjlab", f"only conjlab is run; use an `sh` block for {command}"
                ran = conjlab(*arguments)
                printed = ran.out + ran.err
                if shown.strip():
                    assert doctest.OutputChecker().check_output(shown, printed, FLAGS), printed
                else:
                    assert ran.status != 2, printed


@pytest.mark.parametrize("page", [*PAGES, *sorted((ROOT / "experiments").rglob("*.md"))], ids=str)
def test_a_page_links_only_to_files_that_exist(page):
    text = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    links = re.findall(r"\]\(([\w./-]+\.\w+|[\w./-]+/)(?:#[^)]*)?\)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("name", MODULES)
def test_a_docstring_shows_what_the_code_does(name):
    failed, attempted = doctest.testmod(importlib.import_module(name), optionflags=FLAGS)
    assert attempted and not failed


@pytest.mark.parametrize("name", generate.PAGES)
def test_a_reference_page_is_current(name):
    written = (ROOT / "docs" / name).read_text(encoding="utf-8")
    assert written == generate.NOTICE + generate.PAGES[name](), "run: python docs/generate.py"
