"""Expressions evaluated a size at a time, so that Ctrl-C loses only the size in hand."""

from collections.abc import Iterable, Iterator
from typing import Any

from conjecture_lab.checking.conjecture import Selection
from conjecture_lab.checking.domains import Member
from conjecture_lab.checking.plain import blame
from conjecture_lab.checking.values import GameValues
from conjecture_lab.errors import LabError
from conjecture_lab.language import syntax as s
from conjecture_lab.language.evaluation import Point, evaluator
from conjecture_lab.solving.solver import Solvers

Rows = Iterator[tuple[Member, list[Any]]]


def evaluate_layers(
    selection: Selection, expressions: list[s.Node], solvers: Solvers
) -> Iterator[tuple[int, Rows]]:
    """Each size of the domain, with its selected members and the expressions' values there."""
    where = selection.where or s.Truth(True)
    values = GameValues(selection, solvers, [where, *expressions])
    values.require_fit()
    passes, columns = evaluator(where), [evaluator(node) for node in expressions]

    def rows(members: Iterable[Member]) -> Rows:
        for member in members:
            point = Point(*member, values)
            try:
                if passes(point):
                    yield member, [column(point) for column in columns]
            except LabError as error:
                raise blame(error, member, selection, "where") from error.__cause__

    for size, members in selection.domain.layers():
        values.prepare(size)
        solvers.settings.progress.update("sizes", size, selection.domain.max_size)
        yield size, rows(members)
