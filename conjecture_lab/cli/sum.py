"""`conjlab sum`."""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from conjecture_lab.cli import options as o
from conjecture_lab.cli.looking import aligned, say
from conjecture_lab.cli.run import Run, play_of, running
from conjecture_lab.errors import InputError

if TYPE_CHECKING:
    from conjecture_lab.api.games import Game
    from conjecture_lab.partitions.partition import Position

Words = Annotated[
    list[str],
    Argument(metavar="GAME POSITION...", help="Each position is in the last game named before it."),
]
_EXAMPLE = 'Write, for example: conjlab sum nim "[3]" "[5]" crim "[4,3]"'
_MOVES_SHOWN = 20


def command(
    words: Words,
    misere: o.Misere = False,
    file: o.GamesFile = None,
    plugins: o.Plugins = None,
    no_cache: o.NoCache = False,
    threads: o.Threads = None,
    as_json: o.Json = False,
) -> None:
    """Solve a sum of positions, from one game or several.

    For example: conjlab sum nim "[3]" "[5]" crim "[4,3]". A misère sum is searched whole.
    """
    with running(as_json, no_cache, threads, file, plugins) as run:
        from conjecture_lab.api.playing import game_sum
        from conjecture_lab.partitions.partition import show

        found = game_sum(*_summands(run, words), play=play_of(misere), settings=run.settings)
        run.json(found.to_json())
        lines = [
            (i, one.game, show(one.position), f"g = {one.grundy}{' alone' * misere}")
            for i, one in enumerate(found.summands, start=1)
        ]
        say(run, aligned(lines, left=(1, 2, 3)))
        xor = " xor ".join(str(one.grundy) for one in found.summands)
        total = f"{xor} = " * (not misere and len(lines) > 1) + str(found.grundy)
        how = "In misère play, by a search of the whole sum, " * misere
        result = "wins" if found.grundy else "loses"
        say(run, f"{how}g = {total}, {found.outcome}: the player to move {result}.", "bold")
        for i, to in found.winning_moves[:_MOVES_SHOWN]:
            start = show(found.summands[i].position)
            say(run, f"Winning move in summand {i + 1}: {start} → {show(to)}")
        if (more := len(found.winning_moves) - _MOVES_SHOWN) > 0:
            say(run, f"There are {more:,} more (all with --json).")


def _summands(run: Run, words: list[str]) -> "list[tuple[Game, Position]]":
    groups: list[tuple[Game, list[Position]]] = []
    for word in (word for word in words if word != "+"):
        # A position may begin with a letter, as staircase(3) does; a game always does.
        named = word.strip()[:1].isalpha() or word.startswith("_")
        if groups and not named:
            groups[-1][1].append(groups[-1][0].position(word))
            continue
        if groups:
            with suppress(InputError):
                groups[-1][1].append(groups[-1][0].position(word))
                continue
        if not named:
            raise InputError(f"`{word}` needs a game before it", hint=_EXAMPLE)
        groups.append((run.game(word), []))
    for game, positions in groups:
        if not positions:
            raise InputError(f"`{game.name}` needs a position after it", hint=_EXAMPLE)
    if not groups:
        raise InputError("there is nothing to add", hint=_EXAMPLE)
    return [(game, position) for game, positions in groups for position in positions]
