"""Choosing positions with the keys of an entry."""

from typing import Any

from conjecture_lab.api.games import Game
from conjecture_lab.checking.conjecture import Selection, read_selection
from conjecture_lab.checking.schema import Subject
from conjecture_lab.files.document import Document
from conjecture_lab.files.models import validate


def select(game: Game, **keys: Any) -> Selection:
    """Positions of `game`, chosen with an entry's keys: `shape`, `vars`, `where` and so on."""
    given = {key: value for key, value in keys.items() if value is not None}
    subject = validate(Subject, Document({"game": game.name, **given}), "the selection")
    return read_selection(subject, game.catalogue)
