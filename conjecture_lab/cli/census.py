"""`conjlab census`."""

from conjecture_lab.cli import options as o
from conjecture_lab.cli.run import running


def census(
    game: o.GameName,
    max_size: o.MaxSize = None,
    misere: o.Misere = False,
    file: o.GamesFile = None,
    plugins: o.Plugins = None,
    no_cache: o.NoCache = False,
    threads: o.Threads = None,
    as_json: o.Json = False,
) -> None:
    """Count the P-positions of each size, with the largest and the total value."""
    with running(as_json, no_cache, threads, file, plugins) as run:
        from conjecture_lab.solving.census import table_census

        found = run.game(game)
        with found.solvers as solvers:
            solver = solvers.get(found.rule, "misere" if misere else "normal")
            rows = list(table_census(solver, 40 if max_size is None else max_size))
        run.json({"rows": [row._asdict() for row in rows]})
        for row in rows:
            run.show(*row)
