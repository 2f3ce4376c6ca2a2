"""A tuple game's rule as a program for the machine of `tuple_moves`.

The machine knows only integers, so a fraction takes two registers. The program evaluates all
that the plain rule would, so it is unsure wherever that rule has an error.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from fractions import Fraction
from typing import NamedTuple

from conjecture_lab.games.tuples import Move, TupleRule
from conjecture_lab.language import syntax as s
from conjecture_lab.language.types import Collection
from conjecture_lab.solving.reach import tuple_moves as op


class Program(NamedTuple):
    instructions: list[int]
    registers: list[int]
    """What the registers hold at first. Those of constants never change."""


class _UnsupportedError(Exception):
    """Something that the machine cannot say."""


class _Ratio(NamedTuple):
    """The registers of a numerator and a positive denominator. A truth value is 0 or 1."""

    top: int
    bottom: int


_Names = Mapping[s.Node, _Ratio]


def translate(rule: TupleRule) -> Program | None:
    """The program that lists a state's options, or None if the machine cannot run this rule."""
    writer = _Writer(rule)
    try:
        for move in rule.clauses:
            writer.move(move, writer.state(0), 0)
    except _UnsupportedError:
        return None
    writer.write(op.STOP)
    return Program(writer.instructions, writer.registers)


class _Assembler:
    """Instructions on registers, which are named by their numbers."""

    def __init__(self, reserved: int) -> None:
        self.instructions: list[int] = []
        self.registers = [0] * reserved
        self.zero, self.one = self.constant(0), self.constant(1)

    def constant(self, value: int) -> int:
        if abs(value) > op.LARGEST_NUMBER:
            raise _UnsupportedError
        self.registers.append(value)
        return len(self.registers) - 1

    def write(self, operation: int, target: int = 0, a: int = 0, b: int = 0) -> int:
        self.instructions += operation, target, a, b
        return target

    def compute(self, operation: int, a: int, b: int = 0) -> int:
        return self.write(operation, self.constant(0), a, b)

    def copy(self, source: int, target: int | None = None) -> int:
        return self.write(op.ADD, self.constant(0) if target is None else target, source, self.zero)

    def times(self, a: int, b: int) -> int:
        return a if b == self.one else b if a == self.one else self.compute(op.MULTIPLY, a, b)

    def negative(self, a: int) -> int:
        return self.compute(op.SUBTRACT, self.zero, a)

    def is_zero(self, a: int) -> int:
        return self.compute(op.EQUAL, a, self.zero)

    @contextmanager
    def unless_less(self, a: int, b: int) -> Iterator[None]:
        jump = len(self.instructions)
        self.write(op.JUMP, 0, a, b)
        yield
        self.instructions[jump + 1] = len(self.instructions) // 4

    def when(self, truth: int) -> AbstractContextManager[None]:
        return self.unless_less(truth, self.one)

    @contextmanager
    def counting(self, low: int, high: int) -> Iterator[int]:
        with self.unless_less(high, low):
            counter, start = self.copy(low), len(self.instructions) // 4
            yield counter
            self.write(op.REPEAT, start, counter, high)

    def whole(self, register: int) -> _Ratio:
        return _Ratio(register, self.one)

    def floor(self, x: _Ratio) -> int:
        return x.top if x.bottom == self.one else self.compute(op.DIVIDE, *x)

    def integer(self, x: _Ratio) -> int:
        if x.bottom != self.one:
            with self.when(self.compute(op.MODULO, *x)):
                self.write(op.DOUBT)
        return self.floor(x)

    def common(self, x: _Ratio, y: _Ratio) -> tuple[int, int]:
        """The numerators over one denominator."""
        return self.times(x.top, y.bottom), self.times(y.top, x.bottom)

    def choice(self, truth: int, yes: Callable[[], _Ratio], no: Callable[[], _Ratio]) -> _Ratio:
        result, fraction = _Ratio(self.constant(0), self.constant(0)), False
        for test, branch in (truth, yes), (self.is_zero(truth), no):
            with self.when(test):
                value = branch()
                fraction |= value.bottom != self.one
                self.copy(value.top, result.top)
                self.copy(value.bottom, result.bottom)
        return result if fraction else self.whole(result.top)


class _Writer(_Assembler):
    def __init__(self, rule: TupleRule) -> None:
        super().__init__(len(rule.states.coordinates))
        self.space = rule.states

    def state(self, first: int) -> _Names:
        coordinates = enumerate(self.space.coordinates, first)
        return {s.Variable(name): self.whole(register) for register, name in coordinates}

    def move(self, move: Move, names: _Names, level: int) -> None:
        if level < len(move.loops):
            name, source = move.loops[level]
            with self.each(source, names) as item:
                bound = {**names, s.Variable(name): self.whole(self.integer(item))}
                self.move(move, bound, level + 1)
            return
        with ExitStack() as guards:
            if not move.where.is_trivial:
                guards.enter_context(self.when(self.value(move.where.node, names).top))
            target = [self.value(coordinate, names) for coordinate in move.to]
            limited = not self.space.where.is_trivial
            if limited or any(x.bottom != self.one for x in target):
                for x in target:
                    guards.enter_context(self.unless_less(x.top, self.zero))
            first, *_ = [self.copy(x) for x in [self.integer(x) for x in target]]
            if limited:
                allowed = self.value(self.space.where.node, self.state(first))
                guards.enter_context(self.when(allowed.top))
            self.write(op.EMIT, 0, first)

    @contextmanager
    def each(self, node: s.Node, names: _Names) -> Iterator[_Ratio]:
        """A loop over a collection of numbers. The repeats of a set are not removed."""
        match node:
            case s.Range(low, high):
                ends = [self.integer(self.value(end, names)) for end in (low, high)]
                with self.counting(*ends) as counter:
                    yield self.whole(counter)
            case s.Items(_, items) if items:
                values = [self.value(item, names) for item in items]
                fractions = any(x.bottom != self.one for x in values)
                places = [self.copy(x.top) for x in values]
                for x in values if fractions else ():
                    self.copy(x.bottom)
                with self.counting(self.constant(places[0]), self.constant(places[-1])) as place:
                    bottom = self.one
                    if fractions:
                        beyond = self.compute(op.ADD, place, self.constant(len(values)))
                        bottom = self.compute(op.LOAD, beyond)
                    yield _Ratio(self.compute(op.LOAD, place), bottom)
            case s.Comprehension(element, clauses):
                with ExitStack() as loops:
                    for clause in clauses:
                        if len(clause.names) != 1:
                            raise _UnsupportedError
                        item = loops.enter_context(self.each(clause.source, names))
                        names = {**names, s.Local(clause.names[0]): item}
                        if clause.condition is not None:
                            loops.enter_context(self.when(self.value(clause.condition, names).top))
                    yield self.value(element, names)
            case s.Aggregate("set", collection):
                with self.each(collection, names) as item:
                    yield item
            case _:
                raise _UnsupportedError

    def value(self, node: s.Node, names: _Names) -> _Ratio:
        def of(part: s.Node) -> _Ratio:
            return self.value(part, names)

        match node:
            case s.Number(number) | s.Truth(number):
                top, bottom = Fraction(number).as_integer_ratio()
                return _Ratio(self.constant(top), self.constant(bottom) if bottom > 1 else self.one)
            case s.Variable() | s.Local() if node in names:
                return names[node]
            case s.Negate(operand):
                x = of(operand)
                return _Ratio(self.negative(x.top), x.bottom)
            case s.Not(operand):
                return self.whole(self.is_zero(of(operand).top))
            case s.Arithmetic(sign, left, right):
                return self.arithmetic(sign, of(left), of(right))
            case s.Compare(sign, left, right):
                return self.whole(self.compare(sign, of(left), of(right)))
            case s.Congruent(left, right, modulus):
                a, b, m = (self.integer(of(part)) for part in (left, right, modulus))
                gap = self.compute(op.SUBTRACT, a, b)
                return self.whole(self.is_zero(self.compute(op.MODULO, gap, m)))
            case s.Logic("iff", left, right):
                return self.whole(self.compare("=", of(left), of(right)))
            case s.Logic("or", left, right):
                return self.choice(of(left).top, lambda: self.whole(self.one), lambda: of(right))
            case s.Logic(sign, left, right):
                otherwise = self.whole(self.one if sign == "implies" else self.zero)
                return self.choice(of(left).top, lambda: of(right), lambda: otherwise)
            case s.Conditional(condition, then, other):
                return self.choice(of(condition).top, lambda: of(then), lambda: of(other))
            case s.Member(item, s.Range(low, high)):
                n, least, most = (self.integer(of(part)) for part in (item, low, high))
                outside = self.compute(op.LESS, n, least), self.compute(op.LESS, most, n)
                return self.whole(self.is_zero(self.compute(op.ADD, *outside)))
            case s.Member(item, collection):
                x, absent = of(item), self.copy(self.one)
                with self.each(collection, names) as y:
                    self.write(op.MULTIPLY, absent, absent, self.compare("!=", x, y))
                return self.whole(self.is_zero(absent))
            case s.Call("floor", (s.Call("log2", (operand,)),)):
                x = of(operand)
                with self.unless_less(self.zero, x.top):
                    self.write(op.DOUBT)
                bits = self.compute(op.BITS, self.integer(x))
                return self.whole(self.compute(op.SUBTRACT, bits, self.one))
            case s.Call(name, (operand,)):
                return self.call(name, of(operand))
            case s.Aggregate(name, collection):
                return self.aggregate(name, collection, names)
        raise _UnsupportedError

    def compare(self, sign: str, x: _Ratio, y: _Ratio) -> int:
        a, b = self.common(y, x) if sign in (">", "<=") else self.common(x, y)
        result = self.compute(op.EQUAL if sign in ("=", "!=") else op.LESS, a, b)
        return self.is_zero(result) if sign in ("!=", "<=", ">=") else result

    def arithmetic(self, sign: str, x: _Ratio, y: _Ratio) -> _Ratio:
        if sign == "xor":
            return self.whole(self.compute(op.XOR, self.integer(x), self.integer(y)))
        if sign == "^":
            n = self.integer(y)
            bottom = x.bottom if x.bottom == self.one else self.compute(op.POWER, x.bottom, n)
            return _Ratio(self.compute(op.POWER, x.top, n), bottom)
        if sign == "*":
            return _Ratio(self.times(x.top, y.top), self.times(x.bottom, y.bottom))
        a, b = self.common(x, y)
        if sign == "//":
            return self.whole(self.compute(op.DIVIDE, a, b))
        if sign == "/":
            size = self.call("abs", self.whole(b)).top
            return _Ratio(self.times(a, self.compute(op.DIVIDE, b, size)), size)
        operation = {"+": op.ADD, "-": op.SUBTRACT, "mod": op.MODULO}[sign]
        return _Ratio(self.compute(operation, a, b), self.times(x.bottom, y.bottom))

    def call(self, name: str, x: _Ratio) -> _Ratio:
        if name == "abs":
            size = self.copy(x.top)
            with self.unless_less(self.zero, size):
                self.write(op.SUBTRACT, size, self.zero, size)
            return _Ratio(size, x.bottom)
        if name == "floor":
            return self.whole(self.floor(x))
        if name == "ceil":
            return self.whole(self.negative(self.floor(_Ratio(self.negative(x.top), x.bottom))))
        n = self.integer(x)
        if operation := {"isqrt": op.ROOT, "popcount": op.ONES, "v2": op.TWOS}.get(name):
            return self.whole(self.compute(operation, n))
        if name in ("odd", "even"):
            odd = self.compute(op.MODULO, n, self.constant(2))
            return self.whole(odd if name == "odd" else self.is_zero(odd))
        if name == "odd_part":
            twos = self.compute(op.POWER, self.constant(2), self.compute(op.TWOS, n))
            return self.whole(self.compute(op.DIVIDE, n, twos))
        if name == "is_power_of_two":
            positive = self.times(n, self.compute(op.LESS, self.zero, n))
            return self.whole(self.compute(op.EQUAL, self.compute(op.ONES, positive), self.one))
        raise _UnsupportedError

    def aggregate(self, name: str, collection: s.Node, names: _Names) -> _Ratio:
        if name in ("min", "max"):
            best, fractions = _Ratio(self.copy(self.zero), self.copy(self.zero)), False
            with self.each(collection, names) as x:
                fractions = x.bottom != self.one
                better = self.compare("<" if name == "min" else ">", x, best)
                with self.when(self.compute(op.ADD, better, self.is_zero(best.bottom))):
                    self.copy(x.top, best.top)
                    self.copy(x.bottom, best.bottom)
            with self.unless_less(self.zero, best.bottom):
                self.write(op.DOUBT)
            return best if fractions else self.whole(best.top)
        if name not in _FOLDS or (name in ("sum", "xor", "product") and _may_be_set(collection)):
            raise _UnsupportedError
        start, operation = _FOLDS[name]
        total = self.copy(self.constant(start))
        with self.each(collection, names) as x:
            self.write(operation, total, total, self.integer(x))
        return self.whole(self.compute(op.LESS, self.zero, total) if name == "any" else total)


_FOLDS = {
    "all": (1, op.MULTIPLY),
    "any": (0, op.ADD),
    "sum": (0, op.ADD),
    "product": (1, op.MULTIPLY),
    "xor": (0, op.XOR),
    "gcd": (0, op.GCD),
}


def _may_be_set(collection: s.Node) -> bool:
    """Whether `each` might repeat an item that the plain evaluator sees once."""
    return any(
        isinstance(node.type, Collection) and node.type.kind == "set" for node in s.walk(collection)
    )
