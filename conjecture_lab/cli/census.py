"""`conjlab census`."""

from typing import Annotated, Any

from typer import Option

from conjecture_lab.cli import options as o
from conjecture_lab.cli.looking import aligned, domain, played, say
from conjecture_lab.cli.run import Run, running

By = Annotated[
    str | None, Option("--by", metavar="EXPR", help="Group by this, such as d, instead of by size.")
]
_HEAD = "positions", "P-positions", "largest g", "sum of g"


def census(
    game: o.GameName,
    by: By = None,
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
    """Count the P-positions of each size, with the largest and total value."""
    with running(as_json, no_cache, threads, file, plugins) as run:
        from conjecture_lab.checking.schema import DEFAULT_MAX_SIZE
        from conjecture_lab.solving.census import table_census

        found, keys = run.game(game), domain(misere, shape, ranges, inside, where, max_size)
        solver = found.solvers.get(found.rule, "misere" if misere else "normal")
        if ranges or {by, shape, inside, where} != {None} or solver.table is None:
            from conjecture_lab.api.exploring import census

            taken = census(found, by=by, **keys)
            title = f"{played(taken.game, taken.play)}: {taken.scope}"
            return _finish(run, title, taken.to_json())
        # The commonest census needs nothing but the table, and so starts soonest.
        rows, stopped = [], {}
        last = DEFAULT_MAX_SIZE if max_size is None else max_size
        with found.solvers:
            try:
                for row in table_census(solver, last):
                    rows.append(row._asdict())
            except KeyboardInterrupt:
                stopped = {"interrupted": True}
            title = f"{played(found.name, solver.play)}: all partitions, up to size {last}"
            return _finish(run, title, {"rows": rows, **stopped})


def _finish(run: Run, title: str, data: dict[str, Any]) -> None:
    run.json(data)
    run.status = 130 if data.get("interrupted") else 0
    if run.as_json:
        return
    say(run, title, "bold")
    if not data["rows"]:
        say(run, "No size was finished." if run.status else "There is no such position.")
    elif data.get("by") is None:
        say(run, aligned([("size", *_HEAD), *(list(row.values()) for row in data["rows"])]))
    else:
        lines: list[list[object]] = [[data["by"], *_HEAD, "values (how often)"]]
        for row in data["rows"]:
            _, *figures, values = row.values()
            lines.append([*figures, ", ".join(f"{g} ({n:,})" for g, n in values.items())])
        say(run, aligned(lines, left=[5]))
    if run.status:
        say(run, "Interrupted: only the finished sizes are counted.", "yellow")
