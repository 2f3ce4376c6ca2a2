"""The tables and figures of README.md."""

from drawing import heat_map

import conjecture_lab as lab


def two_rows(small):
    """The values of `[n, m]`. Each column has period 4."""
    return heat_map("domino_corners", "[n, m]", n="1..14", m="1..14")


def staircases(small):
    yield "size", "terminal positions"
    for size in range(11):
        ended = lab.frame("domino_corners", where=f"size = {size} and terminal", max_size=size)
        if len(ended):
            yield size, ", ".join(f"`{position}`" for position in ended.position)


def automata(small):
    yield "play", "states of the automaton for P"
    for play in ("normal", "misere"):
        yield play, lab.automaton("domino_corners", play).states
