"""Independently computed values, from tests/data."""

import csv
from collections import defaultdict
from pathlib import Path

DATA = Path(__file__).parent / "data"


def read_rows(name):
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def census(name="census.csv"):
    """For each (game, play), the (P-positions, largest value, sum of values) of each size."""
    table = defaultdict(dict)
    for row in read_rows(name):
        figures = tuple(int(row[key]) for key in ("p_positions", "max_grundy", "sum_grundy"))
        table[row["game"], row["play"]][int(row["size"])] = figures
    return dict(table)
