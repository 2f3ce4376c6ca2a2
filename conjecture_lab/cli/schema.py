"""`conjlab schema`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from conjecture_lab.cli import options as o
from conjecture_lab.cli.run import running


def schema(
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="FILE", help="Write it to this file.")
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Print the JSON Schema of a conjecture file, for editors."""
    with running(as_json) as run:
        from conjecture_lab.api.reference import file_schema
        from conjecture_lab.files.atomic import write_text

        run.json(described := file_schema())
        text = json.dumps(described, indent=2)
        if out is None:
            run.show(text)
        else:
            write_text(out, text + "\n")
