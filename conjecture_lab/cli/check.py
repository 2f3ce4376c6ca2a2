"""`conjlab check`."""

from conjecture_lab.cli import options as o
from conjecture_lab.cli.run import running


def check(
    file: o.ConjecturePath = o.DEFAULT_FILE,
    only: o.Only = None,
    max_size: o.MaxSize = None,
    plugins: o.Plugins = None,
    no_cache: o.NoCache = False,
    threads: o.Threads = None,
    as_json: o.Json = False,
) -> None:
    """Search for the smallest counterexample to each conjecture in a file."""
    with running(as_json, no_cache, threads, plugins=plugins) as run:
        from conjecture_lab.api.checking import check
        from conjecture_lab.cli.verdicts import summary, verdict

        results = check(
            file,
            only=only or (),
            max_size=max_size,
            games=run.plugins,
            settings=run.settings,
            on_result=None if as_json else lambda result: run.show(verdict(result)),
        )
        run.show(summary(results))
        run.json(results.model_dump(mode="json"))
        run.status = results.exit_status
