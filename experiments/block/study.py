"""The tables and figures of README.md."""

from pathlib import Path

from drawing import plot

import conjecture_lab as lab

AFRESH = lab.Settings(cache=False)


def values_by_d(small):
    """The value of a position with d distinct parts. It is 0 at d = 0, 2, 6, 14, 30 and 62."""
    reduced = lab.game("reduced_blocks", file=Path(__file__).parents[2] / "conjectures.yaml")
    found = lab.sequence(reduced, terms=20 if small else 65)
    return plot({"g": dict(zip(found.indices, found.terms, strict=True))}, "d", "g")


def area_sets(small):
    found = lab.sweep(
        "check",
        "block_corners",
        "areas=subsets(1..8)",
        claim="g determined by d",
        expect="refuted",
        settings=AFRESH,
    )
    yield "least area whose membership differs from that of 1", "sets S", "first counterexample"
    for group in found.groups:
        sets = [set(map(int, rule.parameters["areas"][1:-1].split(","))) for rule in group.rules]
        least = {next(m for m in range(2, 10) if (m in S) != (1 in S)) for S in sets}
        first = group.rules[0].results[0].counterexample
        pair = f"`{first.position}` against `{first.other}`"
        yield ", ".join(map(str, sorted(least))), len(sets), pair


def area_automata(small):
    yield "S", "states of the automaton for P"
    for areas in "123" if small else [*"1234567", "1,2", "1,3", "2,4", "1,2,3"]:
        found = lab.automaton(f"block_corners(areas={{{areas}}})", states=200)
        yield f"{{{areas}}}", found.states


def exactly_k(small):
    found = lab.sweep(
        "check",
        "block_corners",
        "exactly as k=1..6",
        claim="g = max(d - k + 1, 0) mod (k + 1)",
        max_size=40,
        settings=AFRESH,
    )
    yield "k", "`g = max(d - k + 1, 0) mod (k + 1)`, up to size 40"
    for rule in found.rules:
        yield *rule.parameters.values(), rule.results[0].status
