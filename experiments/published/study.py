"""The tables and figures of README.md."""

from drawing import grid_of, heat_map

import conjecture_lab as lab


def lctr_counts(small):
    yield "size", "P-positions"
    for row in lab.census("lctr", max_size=50 if small else 90).rows:
        if row.size in (1, 2, 3, 4, 5) or (row.size and row.size % 10 == 0):
            yield row.size, f"{row.p_positions:,}"


def pnim_rectangles(small):
    """The values of `[c^r]` in PNim."""
    return heat_map("pnim", "[c^r]", c="1..12", r="1..12")


def crim_automata(small):
    yield "play", "states of the automaton for P"
    for play in ("normal", "misere"):
        yield play, lab.automaton("crim", play).states


def king_board(small):
    """The value of each square for r = 4, c = 6 and k = 3. The king starts at the top left."""
    king, board = lab.game("king"), lab.Partition("[18^4, 12^4, 6^4]")
    values = {
        (i, j): king.grundy([part - j for part in board[i:] if part > j])
        for i, width in enumerate(board)
        for j in range(width)
    }
    return grid_of(values, "i", "j")


def classes(small):
    names = "pet", "tame", "domestic", "miserable", "forced", "returnable"
    yield "game", *names
    for game in ("lctr", "downright", "crim", "rit", "pnim", "king", "nim"):
        found = lab.classify(game, max_size=20)
        yield (
            f"`{game}`",
            *("yes" if found[n].holds else f"no: `{found[n].witness}`" for n in names),
        )
