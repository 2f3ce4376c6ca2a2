"""What a mining run found."""

from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from conjecture_lab.files.adding import add_to_file


@dataclass(frozen=True)
class Findings:
    """Entries of a conjecture file, best first; the games that they need; and what was tried."""

    conjectures: list[dict[str, Any]]
    games: dict[str, Any]
    tried: list[str]
    left_out: list[str]
    """Laws that survived the attack and are not among the entries, with the reason."""

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.conjectures)

    def __len__(self) -> int:
        return len(self.conjectures)

    def __getitem__(self, index: int) -> dict[str, Any]:
        return self.conjectures[index]

    def as_file(self) -> dict[str, Any]:
        """The contents of a conjecture file, as `check` and `prove` take them."""
        return {"conjectures": self.conjectures} | ({"games": self.games} if self.games else {})

    def save(self, path: str | PathLike[str]) -> list[str]:
        """Add the entries that a file lacks, keeping all its text. Returns their ids there."""
        return add_to_file(Path(path), self.conjectures, self.games)
