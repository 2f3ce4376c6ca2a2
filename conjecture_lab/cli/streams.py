"""Standard output and error: text that any terminal can take, or one JSON object."""

import json
import sys
from io import TextIOWrapper
from typing import Any

json_printed = False


def prepare_streams() -> None:
    """A character that the terminal's encoding lacks is escaped, and does not end the run."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def print_json(data: Any) -> None:
    """Print the command's one JSON object, in ASCII so that any encoding keeps it."""
    global json_printed
    json_printed = True
    print(json.dumps(data))
