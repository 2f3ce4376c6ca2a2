"""`conjlab init`."""

from conjecture_lab.cli import options as o
from conjecture_lab.cli.run import running
from conjecture_lab.errors import InputError


def init(file: o.ConjecturePath = o.DEFAULT_FILE, as_json: o.Json = False) -> None:
    """Write a commented conjecture file to start from."""
    with running(as_json) as run:
        from importlib.resources import files

        from conjecture_lab.cli.console import printable
        from conjecture_lab.files.atomic import write_text

        path = file / o.DEFAULT_FILE if file.is_dir() else file
        if path.exists():
            hint = "Give another name, as in `conjlab init mine.yaml`."
            raise InputError(f"{path} exists already, and is left as it is", hint=hint)
        write_text(path, files(__package__).joinpath("starter.yaml").read_text(encoding="utf-8"))
        run.json({"file": str(path)})
        argument = "" if path == o.DEFAULT_FILE else f" {path}"
        run.show(printable(f"Wrote {path}. Now run: conjlab check{argument}"))
