"""`conjlab classify`."""

from conjecture_lab.cli import options as o
from conjecture_lab.cli.looking import aligned, domain, say
from conjecture_lab.cli.run import running


def classify(
    game: o.GameName,
    shape: o.Shape = None,
    ranges: o.Vars = None,
    inside: o.Inside = None,
    where: o.Where = None,
    max_size: o.MaxSize = None,
    file: o.GamesFile = None,
    plugins: o.Plugins = None,
    no_cache: o.NoCache = False,
    threads: o.Threads = None,
    as_json: o.Json = False,
) -> None:
    """Test the six Conway-Gurvich-Ho classes, with smallest witnesses.

    They are pet, tame, domestic, miserable, forced and returnable. The default size is 30.
    """
    with running(as_json, no_cache, threads, file, plugins) as run:
        from conjecture_lab.api.exploring import classify

        found = classify(run.game(game), **domain(False, shape, ranges, inside, where, max_size))
        run.json(found.to_json())
        run.status = 130 if found.interrupted else 0
        lines = []
        for name, member in found.classes.items():
            last = member.searched_to
            clear = "not searched" if last is None else f"up to size {last:,}"
            verdict = {True: "yes", False: "no", None: "interrupted"}[member.holds]
            lines.append((name, verdict, member.why or clear))
        say(run, f"{found.game}: {found.scope}", "bold")
        say(run, aligned(lines, left=range(3)))
        say(run, "A pair is (normal value, misère value); a swap is (0,1) or (1,0).", "dim")
