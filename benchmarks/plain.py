"""The two plain solvers that the table is compared with.

    python benchmarks/plain.py networkx|memo GAME SIZE

Prints the sum of the Grundy values of that size, after solving every smaller one too.
"""

import sys
from functools import cache
from itertools import count as naturals

from conjecture_lab.games.catalogue import Catalogue
from conjecture_lab.partitions.partition import Position
from conjecture_lab.partitions.ranking import count, unrank


def main(method: str, game: str, top: int) -> None:
    rule = Catalogue().find(game).rule
    partitions = [unrank(size, r) for size in range(top + 1) for r in range(count(size))]

    @cache
    def grundy(position: Position) -> int:
        seen = {grundy(option) for option in rule.moves(position)}
        return next(value for value in naturals() if value not in seen)

    if method == "networkx":
        from conjecture_lab.solving.graph import game_graph

        graph = game_graph(rule, partitions)
        values = [graph.nodes[λ]["grundy"] for λ in partitions]
    else:
        values = [grundy(λ) for λ in partitions]
    print(sum(values[-count(top) :]))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
