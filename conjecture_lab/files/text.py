"""A user's file as text."""

from pathlib import Path

from bs4.dammit import UnicodeDammit

from conjecture_lab import limits
from conjecture_lab.errors import InputError, LimitError, Location


def read_text(path: Path, limit: int = limits.FILE_BYTES) -> str:
    """The text of a file of at most `limit` bytes: by its BOM, or UTF-8, or Windows-1252."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if len(data) > limit:
        raise LimitError(f"a file may have at most {limit:,} bytes").at(Location(str(path)))
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
