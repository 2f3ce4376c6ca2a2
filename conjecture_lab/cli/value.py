"""`conjlab value`."""

from conjecture_lab.cli import options as o
from conjecture_lab.cli.run import running

_MOVES_SHOWN = 20


def value(
    game: o.GameName,
    position: o.PositionText,
    misere: o.Misere = False,
    file: o.GamesFile = None,
    plugins: o.Plugins = None,
    no_cache: o.NoCache = False,
    threads: o.Threads = None,
    as_json: o.Json = False,
) -> None:
    """Solve one position: its Grundy value, who wins, and how."""
    with running(as_json, no_cache, threads, file, plugins) as run:
        from conjecture_lab.checking.explain import options_by_value, why_value
        from conjecture_lab.cli.console import printable
        from conjecture_lab.cli.diagrams import diagram
        from conjecture_lab.partitions.partition import Partition, show

        found = run.game(game)
        start = found.position(position)
        with found.solvers as solvers:
            solver = solvers.get(found.rule, "misere" if misere else "normal")
            grundy = solver.grundy(start)
            options = options_by_value(solver, start)
        winning = options.get(0, [])
        outcome = "N" if grundy else "P"
        run.json(
            {"position": start, "grundy": grundy, "outcome": outcome, "winning_moves": winning}
        )
        kind = f"{len(start)} part{'s' * (len(start) != 1)}, " * isinstance(start, Partition)
        title = f"{show(start)} ({kind}size {sum(start):,}) in {found.name}{', misère' * misere}"
        run.show(printable(title), style="bold")
        if isinstance(start, Partition):
            run.show(diagram(start, indent=2))
        run.show(f"g = {grundy}, {outcome}: the player to move {'wins' if grundy else 'loses'}.")
        run.show(why_value(solver, start, options))
        if len(winning) > 1:
            more = len(winning) - _MOVES_SHOWN
            rest = f", and {more:,} more (all with --json)" if more > 0 else ""
            run.show(f"Winning moves: {', '.join(map(show, winning[:_MOVES_SHOWN]))}{rest}")
