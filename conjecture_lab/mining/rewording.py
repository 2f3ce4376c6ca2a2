"""The claims one small change away from a given claim, in its author's own words."""

from collections.abc import Iterator
from typing import NamedTuple

from conjecture_lab.checking.conjecture import Conjecture
from conjecture_lab.language import syntax as s
from conjecture_lab.language.printing import OR, RANGE, level

_OPPOSITE = {"even": "odd", "odd": "even"}
_NEIGHBOUR = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}


class Rewording(NamedTuple):
    """`exact` is False where the new claim is only a part of the old one."""

    claim: str
    description: str
    exact: bool


def rewordings(conjecture: Conjecture) -> Iterator[Rewording]:
    """One word or number changed; then one half of an equivalence or an equation."""
    claim = conjecture.claim
    source = claim.span.source
    written = [node for node in s.walk(claim) if node.span.text and node.span.source == source]
    for node in written:
        for new in _replacements(node):
            text = source[: node.span.start] + new + source[node.span.end :]
            yield Rewording(text, f"change {node.span.text} to {new}", True)
    match claim:
        case s.Logic("iff", left, right):
            a, b = (_operand(side, OR) for side in (left, right))
            for premise, conclusion in ((a, b), (b, a)):
                yield Rewording(f"{premise} implies {conclusion}", "keep one direction", False)
        case s.Compare("=", left, right):
            a, b = (_operand(side, RANGE) for side in (left, right))
            for sign in ("<=", ">="):
                yield Rewording(f"{a} {sign} {b}", "keep one inequality", False)
            yield Rewording(f"{a} ≡ {b} (mod 2)", "keep the parity", False)


def _operand(node: s.Node, loosest: int) -> str:
    return f"({node.span.text})" if level(node) < loosest else node.span.text


def _replacements(node: s.Node) -> Iterator[str]:
    text = node.span.text
    match node:
        case s.Number() if text.isdecimal():
            before = node.span.source[: node.span.start].rstrip()
            least = int(before.endswith(("+", "-", "−", "*")))
            yield from (str(n) for n in (int(text) + 1, int(text) - 1) if n >= least)
        case s.Call(name) if name in _OPPOSITE and name in text:
            yield text.replace(name, _OPPOSITE[name], 1)
        case s.Compare(sign) if sign in _NEIGHBOUR and text.count(f" {sign} ") == 1:
            yield text.replace(f" {sign} ", f" {_NEIGHBOUR[sign]} ")
