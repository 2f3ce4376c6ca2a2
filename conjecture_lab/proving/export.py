"""Proofs as files: a LaTeX document, and each proof's obligations in a folder of its own."""

import re
from collections.abc import Iterator
from pathlib import Path

from conjecture_lab.checking.results import Proof, Result, Results
from conjecture_lab.errors import LabError
from conjecture_lab.files.atomic import write_text
from conjecture_lab.language import syntax as s
from conjecture_lab.language.functions import QUERIES
from conjecture_lab.language.latex import escape_latex, to_latex
from conjecture_lab.language.names import POSITION_NAMES, TRUTHS
from conjecture_lab.language.parser import parse
from conjecture_lab.language.scope import Scope
from conjecture_lab.language.typecheck import check_expression, read_claim
from conjecture_lab.language.types import PARTITION
from conjecture_lab.partitions.features import FEATURES

DOCUMENT = "proofs.tex"

_PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{amsmath,amssymb,amsthm}
\newtheorem{theorem}{Theorem}
\sloppy
\begin{document}
"""
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def write_proofs(results: Results, folder: Path) -> Path:
    """Write the proofs among `results` under `folder`, and return the document's path."""
    taken, theorems = {DOCUMENT}, []
    for result in results:
        if (proof := result.proof) is None:
            continue
        own = _safe_name(result.id, taken)
        names: set[str] = set()
        for name, text in proof.files.items():
            write_text(folder / own / _safe_name(name, names), text)
        theorems.append("\n".join(_theorem(result, proof, own)))
    body = "\n\n".join(theorems) or "No entry was proved."
    write_text(folder / DOCUMENT, f"{_PREAMBLE}\n{body}\n\n\\end{{document}}\n")
    return folder / DOCUMENT


def _safe_name(text: str, taken: set[str]) -> str:
    """One path component that every system allows, and that is not yet `taken`."""
    stem = re.sub(r"[^A-Za-z0-9_.-]+", "-", text)[:80].strip(".-") or "entry"
    name = stem = f"_{stem}" if _WINDOWS_DEVICES.fullmatch(stem) else stem
    copies = 1
    while name.lower() in taken:
        copies += 1
        name = f"{stem}-{copies}"
    taken.add(name.lower())
    return name


def _theorem(result: Result, proof: Proof, folder: str) -> Iterator[str]:
    yield rf"\begin{{theorem}}[{{{escape_latex(result.id)}}}]"
    yield _typeset(proof.statement)
    yield r"\end{theorem}"
    yield rf"\noindent The rule: {escape_latex(result.rule or '')}"
    yield rf"\begin{{proof}}[Proof, by {proof.method}]\leavevmode"
    parts = [(section.title, section.lines) for section in proof.sections]
    for title, lines in [*parts, ("Assumed", proof.assumptions)]:
        if lines:
            yield rf"\par\noindent\textbf{{{_typeset(title)}}}"
            yield r"\begin{itemize}"
            yield from (rf"\item{{}} {_typeset(line)}" for line in lines)
            yield r"\end{itemize}"
    if proof.files:
        yield rf"The folder \texttt{{{escape_latex(folder)}}} has the files that confirm this."
    yield r"\end{proof}"


def _typeset(line: str) -> str:
    """Text, with whatever stands in backticks as mathematics."""
    pieces = re.split(r"`([^`]*)`", line)
    return "".join(_formula(p) if i % 2 else escape_latex(p) for i, p in enumerate(pieces))


def _formula(text: str) -> str:
    try:
        tree = parse(text)
        names = {node.name for node in s.walk(tree) if isinstance(node, s.Name)}
        known = {*QUERIES, *FEATURES, *POSITION_NAMES, *TRUTHS}
        free = tuple(name for name in names if name not in known or name == "d")
        scope = Scope(free, PARTITION, lambda _: PARTITION)
        whole = isinstance(tree, s.Determined | s.Periodic)
        return f"${to_latex(read_claim(text, scope) if whole else check_expression(tree, scope))}$"
    except LabError:
        return rf"\texttt{{{escape_latex(text)}}}"
