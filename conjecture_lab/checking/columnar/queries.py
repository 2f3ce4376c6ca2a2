"""What the solvers say, by columns: values from the tables, and options from the rules."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from conjecture_lab.checking.columnar import kernels
from conjecture_lab.checking.columnar.aggregates import count, doubt_within
from conjecture_lab.checking.columnar.columns import Column
from conjecture_lab.checking.columnar.frames import Frame, UnsupportedError
from conjecture_lab.checking.columnar.moves import Moves
from conjecture_lab.checking.columnar.positions import Positions
from conjecture_lab.checking.columnar.ranks import Array, addresses, flat, rank, unrank
from conjecture_lab.checking.columnar.support import NEEDS_OPTIONS
from conjecture_lab.checking.values import NEEDS_GRUNDY, GameValues
from conjecture_lab.errors import LabError
from conjecture_lab.games.rule import Play, Rule
from conjecture_lab.language import syntax as s
from conjecture_lab.solving.table import has_table
from conjecture_lab.solving.table.automaton import tabulate
from conjecture_lab.solving.table.readers import READERS

# The sizes from which kernels are worth loading, and worth compiling: without options, and with.
_LOAD_FROM = {False: 42, True: 26}
_COMPILE_FROM = {False: 52, True: 42}
# Past this size an automaton is slow to build, and owner and address do not fit in one word.
_LARGEST_WITH_OPTIONS = 140


class _Tables:
    """The sizes of one table that are solved so far."""

    def __init__(self, sizes: list[Array]) -> None:
        self.sizes = sizes
        self._pointers = np.array([values.ctypes.data for values in sizes], np.int64)
        self._whole: Array | None = None

    def values(self, at: Frame, λ: Positions) -> Array:
        sizes, ranks = λ.sizes, λ.ranks
        if sizes.max() >= len(self.sizes):
            covered = sizes < len(self.sizes)
            at.doubt(~covered)
            sizes, ranks = sizes * covered, ranks * covered
        if sizes.size == 1:
            return self.sizes[int(sizes.item())].take(ranks).astype(np.int16)
        if kernels.look_up in kernels.loaded:
            shape = np.broadcast_shapes(sizes.shape, ranks.shape)
            values = np.empty(shape, np.int16)
            places = flat(sizes, shape, np.int16), flat(ranks, shape, np.int64)
            kernels.look_up(self._pointers, *places, values.reshape(-1))
            return values
        if self._whole is None:
            self._whole = np.concatenate(self.sizes)
        return self._whole.take(addresses(sizes, ranks)).astype(np.int16)


class Queries:
    """Answers the queries in some expressions. Only `prepare` touches a solver."""

    def __init__(self, values: GameValues, expressions: Iterable[s.Node], last_size: int) -> None:
        self._values, self._last_size = values, last_size
        self._asked = [n for tree in expressions for n in s.walk(tree) if isinstance(n, s.Query)]
        self._tables: dict[tuple[str | None, Play | None], _Tables] = {}
        self._moves: dict[str | None, Moves | None] = {}

    def prepare(self, size: int) -> None:
        """Takes in what has been solved. It is not to be called while a chunk is running."""
        for query in self._asked:
            solver = self._values.solver(query.game, query.play)
            if not has_table(solver.rule):
                continue
            if query.name in NEEDS_GRUNDY and (table := solver.table) and table.size >= 0:
                reach = table.size if kernels.look_up in kernels.loaded else size + 8
                solved = range(min(table.size, reach) + 1)
                self._tables[query.game, query.play] = _Tables([table.values(n) for n in solved])
            if query.name in NEEDS_OPTIONS:
                moves = self._moves.get(query.game)
                if query.game not in self._moves or (moves and moves.horizon < size):
                    self._moves[query.game] = self._read(solver.rule, size)
        self._load_kernels(size)

    def _read(self, rule: Rule, size: int) -> Moves | None:
        # Most searches end early, so the first automaton is a small one.
        horizon = min(max(self._last_size, 1), 24 if size <= 24 else _LARGEST_WITH_OPTIONS)
        try:
            return (
                Moves(tabulate(READERS[type(rule)](rule, horizon), horizon), horizon)
                if size <= horizon
                else None
            )
        except LabError:  # The rule has no meaning somewhere, and the plain evaluator says where.
            return None

    def _load_kernels(self, size: int) -> None:
        """Loads them here, where Ctrl-C is heard, and not on a worker."""
        moves = next(filter(None, self._moves.values()), None)
        if size >= _COMPILE_FROM[bool(moves)] or (
            self._last_size >= _LOAD_FROM[bool(moves)]
            and size >= 20
            and (kernels.write_options if moves else kernels.write_plateaus).is_ready()
        ):
            load_kernels(moves)

    def ask(self, at: Frame, query: s.Query, λ: Positions) -> Column:
        name = query.name
        if name in ("g", "P", "N"):
            values = self._grundy(at, query, λ)
            return values if name == "g" else values == 0 if name == "P" else values != 0
        if name not in NEEDS_OPTIONS or (moves := self._moves.get(query.game)) is None:
            raise UnsupportedError
        if name == "terminal":
            return ~moves.options(at, λ, enough=1).present[0]
        options = moves.options(at, λ)
        if name == "options":
            return options
        inner = at.loop(len(options.present), {})
        after, doubt = inner.apart(lambda inner: self._grundy(inner, query, options.item))
        if after is None:
            raise UnsupportedError
        doubt_within(at, doubt, options.present)
        winning = options.present & (after == 0)
        return count(winning) if name == "winning_moves" else replace(options, present=winning)

    def _grundy(self, at: Frame, query: s.Query, λ: Positions) -> Array:
        if (tables := self._tables.get((query.game, query.play))) is None:
            raise UnsupportedError
        return tables.values(at, λ)


def load_kernels(moves: Moves | None = None) -> None:
    """Calls each kernel once, on the partition [1], so that it is compiled or loaded."""
    one = Positions.of_size(1, np.zeros(1, np.int64))
    widths = heights = np.ones((1, 1), np.int16)
    tables = _Tables([np.zeros(1, np.uint8)] * 2)
    calls: dict[object, Callable[[], object]] = {
        kernels.write_plateaus: lambda: unrank(one.sizes, one.ranks),
        kernels.write_ranks: lambda: rank(widths, heights, 1),
        kernels.look_up: lambda: tables.values(
            Frame(one), Positions(one.sizes.repeat(2), one.ranks)
        ),
    }
    if moves is not None:
        calls[kernels.write_options] = lambda: moves.options(Frame(one), one)
    for kernel, call in calls.items():
        if kernel not in kernels.loaded:
            kernels.loaded.add(kernel)
            try:
                call()
            except BaseException:
                kernels.loaded.discard(kernel)
                raise
