"""Figures, each with the numbers that it shows, so that a quick run can confirm them."""

from typing import NamedTuple

import conjecture_lab as lab


class Drawing(NamedTuple):
    points: list
    svg: str


def heat_map(game, shape, **ranges):
    grid = lab.table(game, shape, vars=ranges)
    cells = {
        (row, column): cell
        for row, line in zip(grid.rows, grid.cells, strict=True)
        for column, cell in zip(grid.columns, line, strict=True)
        if cell is not None
    }
    return grid_of(cells, grid.row_variable, grid.column_variable)


def grid_of(cells, row_name, column_name):
    points = [[*at, cell] for at, cell in cells.items()]
    return Drawing(points, lab.heat_map_svg(cells, row_name, column_name))


def plot(series, x_name, y_name):
    points = [[name, x, y] for name, line in series.items() for x, y in line.items()]
    return Drawing(points, lab.plot_svg(series, x_name, y_name))
