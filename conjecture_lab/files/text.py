"""A user's file as text."""

from pathlib import Path

from conjecture_lab import limits
from conjecture_lab.errors import InputError, LimitError, Location


def read_text(path: Path, limit: int = limits.FILE_BYTES) -> str:
    """The text of a file of at most `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise LimitError(f"a file may have at most {limit:,} bytes").at(Location(str(path)))
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text").at(Location(str(path))) from None
