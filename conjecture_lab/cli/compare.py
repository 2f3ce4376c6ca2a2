"""`conjlab compare`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from conjecture_lab.cli import options as o
from conjecture_lab.cli.looking import domain, played, say
from conjecture_lab.cli.run import Run, running

if TYPE_CHECKING:
    from conjecture_lab.exploring.comparison import Comparison

Other = Annotated[
    str | None, Argument(metavar="[OTHER]", help="By default, GAME under the other play.")
]
OtherPlay = Annotated[
    str | None, Option("--other-play", metavar="PLAY", help="normal or misere, for OTHER alone.")
]
_MOVES_SHOWN = 10
_TITLES = {
    "moves": "Moves",
    "value": "Values",
    "outcome": "Outcomes",
    "swap": "With 0 and 1 exchanged, values",
}


def compare(
    game: o.GameName,
    other: Other = None,
    other_play: OtherPlay = None,
    shape: o.Shape = None,
    ranges: o.Vars = None,
    inside: o.Inside = None,
    where: o.Where = None,
    max_size: o.MaxSize = None,
    misere: o.Misere = False,
    file: o.GamesFile = None,
    plugins: o.Plugins = None,
    no_cache: o.NoCache = False,
    threads: o.Threads = None,
    as_json: o.Json = False,
) -> None:
    """Find where two rules, or two plays, first differ.

    It gives the smallest position with different moves, value and outcome.
    """
    with running(as_json, no_cache, threads, file, plugins) as run:
        from conjecture_lab.api.exploring import compare

        keys = domain(misere, shape, ranges, inside, where, max_size)
        games = run.game(game), None if other is None else run.game(other)
        found = compare(*games, second_play=other_play, **keys)
        run.json(found.to_json())
        run.status = 130 if found.interrupted else 0
        first, second = map(played, found.games, found.plays)
        say(run, f"{first} against {second}: {found.scope}", "bold")
        for aspect in found.searched_to:
            _tell(run, found, aspect)
        if found.interrupted:
            say(run, "Interrupted.", "yellow")


def _tell(run: Run, found: "Comparison", aspect: str) -> None:
    from conjecture_lab.cli.diagrams import diagram
    from conjecture_lab.partitions.partition import Partition, show

    title, last = _TITLES[aspect], found.searched_to[aspect]
    if (difference := getattr(found, aspect)) is None:
        agree = "were not compared" if last is None else f"agree up to size {last:,}"
        same = aspect == "moves" and found.same_rule
        return say(run, f"{title} {'are the same: there is one rule' if same else agree}.")
    position = difference.position
    count = f"size {difference.size:,}; {difference.count_at_size:,} of that size"
    say(run, f"{title} first differ at {show(position)} ({count}).")
    if isinstance(position, Partition):
        run.show(diagram(position))
    sides = difference.first, difference.second
    for name, side in zip(map(played, found.games, found.plays), sides, strict=True):
        if aspect != "moves":
            say(run, f"  {name}: {side}")
        elif side:
            more = len(side) - _MOVES_SHOWN
            rest = f", and {more:,} more (all with --json)" if more > 0 else ""
            say(run, f"  only {name} moves to {', '.join(map(show, side[:_MOVES_SHOWN]))}{rest}")
    return None
