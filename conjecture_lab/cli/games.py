"""`conjlab games`."""

from typing import Annotated

import typer

from conjecture_lab.cli import options as o
from conjecture_lab.cli.run import running


def games(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[GAME]...", help="Just these.")
    ] = None,
    file: o.GamesFile = None,
    plugins: o.Plugins = None,
    as_json: o.Json = False,
) -> None:
    """List the games, each with its rule."""
    with running(as_json, file=file, plugins=plugins) as run:
        from conjecture_lab.api.games import own_games
        from conjecture_lab.api.reference import describe_games
        from conjecture_lab.checking.file import load_catalogue
        from conjecture_lab.cli.listing import listing

        found = describe_games(load_catalogue(file, own_games(run.plugins)), names)
        run.json({"games": found})
        rows = []
        for game in found:
            parameters = game["parameters"] and f"Parameters: {', '.join(game['parameters'])}."
            source = game["source"] and f"Source: {game['source']}"
            texts = filter(None, (game["note"], game["rule"], parameters, source))
            rows.append((game["name"], " ".join(texts)))
        run.show(listing(rows), soft_wrap=False)
