"""Standard output and error: text that any terminal can take, or one JSON object."""

import codecs
import json
import sys
from io import TextIOWrapper
from typing import Any

json_printed = False


_ASCII = {
    "λ": "lambda", "μ": "mu", "■": "#", "□": ".", "×": "x", "∅": "[]", "≥": ">=", "≤": "<=",
    "≠": "!=", "≡": "==", "−": "-", "–": "-", "…": "...", "→": "->", "⊕": "xor", "·": "*",
    "è": "e", "“": '"', "”": '"', "’": "'", "′": "'", "⌈": "ceil(", "⌉": ")",
    "⌊": "floor(", "⌋": ")",
}  # fmt: skip


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    missing = error.object[error.start : error.end]
    return "".join(_ASCII.get(c) or ascii(c)[1:-1] for c in missing), error.end


def prepare_streams() -> None:
    """A character that the terminal's encoding lacks is spelt out, and does not end the run."""
    codecs.register_error("conjlab", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="conjlab")


def print_json(data: Any) -> None:
    """Print the command's one JSON object, in ASCII so that any encoding keeps it."""
    global json_printed
    json_printed = True
    print(json.dumps(data))
