"""A syntax tree as text that reads back to the same tree, and a value as text or JSON."""

from fractions import Fraction
from typing import Any

from conjecture_lab.language import syntax as s
from conjecture_lab.language.functions import order_key
from conjecture_lab.language.numbers import Logarithm, show_number
from conjecture_lab.language.types import Collection, Product, Type, is_position
from conjecture_lab.partitions.partition import show

CONDITIONAL, IFF, IMPLIES, OR, AND, NOT, COMPARISON = range(7)
RANGE, XOR, SUM, PRODUCT, SIGN, POWER, ATOM = range(7, 14)
_LEVELS = {
    "iff": IFF, "implies": IMPLIES, "or": OR, "and": AND, "xor": XOR, "+": SUM, "-": SUM,
    "*": PRODUCT, "/": PRODUCT, "//": PRODUCT, "mod": PRODUCT, "^": POWER,
}  # fmt: skip


def level(node: s.Node) -> int:
    """How tightly `node` binds, from `CONDITIONAL` to `ATOM`."""
    match node:
        case s.Arithmetic(operator) | s.Logic(operator):
            return _LEVELS[operator]
        case s.Conditional() | s.Determined() | s.Periodic():
            return CONDITIONAL
        case s.Compare() | s.Congruent() | s.Member() | s.SomeK():
            return COMPARISON
        case s.Number(value):
            return PRODUCT if value.denominator > 1 else SIGN if value < 0 else ATOM
    return {s.Not: NOT, s.Range: RANGE, s.Negate: SIGN}.get(type(node), ATOM)


def operand_levels(node: s.Arithmetic | s.Logic) -> tuple[int, int]:
    """The loosest that each operand may be without parentheses, and without ambiguity."""
    own = level(node)
    if node.operator == "^":
        return ATOM, ATOM
    left = own + 1 if node.operator in ("iff", "implies") else own
    right = own if node.operator == "implies" else own + 1
    if isinstance(node, s.Arithmetic):
        left = ATOM if _has_mod(node.left) else left
        right = ATOM if _has_mod(node.right) else right
    return left, right


def _has_mod(node: s.Node) -> bool:
    return isinstance(node, s.Arithmetic) and node.operator == "mod"


def to_text(node: s.Node, loosest: int = CONDITIONAL) -> str:
    """A type-checked tree in the claim language, in parentheses if it is looser than `loosest`."""
    text = _text(node)
    return f"({text})" if level(node) < loosest else text


def _join(nodes: tuple[s.Node, ...]) -> str:
    return ", ".join(map(to_text, nodes))


def _call(name: str, position: s.Node, rest: list[str], hidden: bool = False) -> str:
    if isinstance(position, s.Current) and not rest and not hidden:
        return name
    return f"{name}({', '.join([to_text(position), *rest])})"


def _text(node: s.Node) -> str:
    # A feature that was written with its argument keeps it: a variable may hide the bare name.
    explicit = "(" in node.span.text.strip("( ")
    match node:
        case s.Number(value):
            typed = node.span.text.strip("(+ )")
            return typed if "." in typed else show_number(value)
        case s.Truth(value):
            return str(value).lower()
        case s.Current():
            return "λ"
        case s.Variable(name) | s.Local(name) | s.Named(name):
            return name
        case s.Feature("conjugate", position):
            return f"{to_text(position, ATOM)}'"
        case s.Feature(name, position, arguments):
            return _call(name, position, [to_text(a) for a in arguments], explicit)
        case s.Coordinate(name, _, position):
            return _call(name, position, [], explicit)
        case s.Query(name, position, game, play):
            game = f'"{game}"' if game and " " in game.partition("(")[0] else game
            keywords = [f"{key}={text}" for key, text in (("game", game), ("play", play)) if text]
            return _call(name, position, keywords, explicit)
        case s.Call(name, arguments):
            return f"{name}({_join(arguments)})"
        case s.Aggregate(name, s.Items("list", items)) if len(items) > 1:
            return f"{name}({_join(items)})"
        case s.Aggregate(name, s.Comprehension() as inner):
            return f"{name}({_comprehension(inner)})"
        case s.Aggregate(name, collection):
            return f"{name}({to_text(collection)})"
        case s.Negate(operand):
            return f"-{to_text(operand, POWER)}"
        case s.Not(operand):
            return f"not {to_text(operand, ATOM)}"
        case s.Arithmetic(operator, left, right) | s.Logic(operator, left, right):
            first, second = operand_levels(node)
            sign = operator if operator in ("*", "/", "^") else f" {operator} "
            return f"{to_text(left, first)}{sign}{to_text(right, second)}"
        case s.Compare(operator, left, right):
            return f"{to_text(left, RANGE)} {operator} {to_text(right, RANGE)}"
        case s.SomeK(value, formula):
            return f"{to_text(value, RANGE)} = {to_text(formula, RANGE)}"
        case s.Congruent(left, right, modulus):
            return f"{to_text(left, SUM)} ≡ {to_text(right, SUM)} (mod {to_text(modulus, SUM)})"
        case s.Member(item, collection):
            return f"{to_text(item, RANGE)} in {to_text(collection, RANGE)}"
        case s.Conditional(condition, then, otherwise):
            return f"{to_text(then, XOR)} if {to_text(condition, IFF)} else {to_text(otherwise)}"
        case s.Range(low, high):
            return f"{to_text(low, XOR)}..{to_text(high, XOR)}"
        case s.Items("set", items):
            return f"{{{_join(items)}}}"
        case s.Items("tuple", items):
            return f"({_join(items)})"
        case s.Items(_, items) | s.Brackets(items):
            return f"[{', '.join(map(_item, items))}]"
        case s.Run(part, s.Number(1)):
            return _item(part)
        case s.Run(part, repeat):
            return f"{_run_side(part)}^{_run_side(repeat)}"
        case s.Descent(first_part, last, step):
            second_part = s.Arithmetic("-", first_part, s.Number(step))
            return f"{_item(first_part)}, {_item(second_part)}, ..., {_item(last)}"
        case s.Comprehension():
            return f"({_comprehension(node)})"
        case s.SortedBrackets(inner):
            return f"[{_comprehension(inner, in_brackets=True)}]"
        case s.Determined(value, key):
            return f"{to_text(value)} determined by {to_text(key)}"
        case s.Periodic(value, variable, period, start):
            since = f" from {to_text(start, SUM)}" if start else ""
            return (
                f"{to_text(value)} periodic in {variable} with period {to_text(period, SUM)}{since}"
            )
    raise TypeError(f"{type(node).__name__} has not been type-checked")


def _item(node: s.Node) -> str:
    text = to_text(node)
    return f"({text})" if "^" in text and not isinstance(node, s.Run | s.Descent) else text


def _run_side(node: s.Node) -> str:
    text = to_text(node)
    return text if text.isidentifier() or text.isdigit() else f"({text})"


def _comprehension(node: s.Comprehension, in_brackets: bool = False) -> str:
    text = _item(node.element) if in_brackets else to_text(node.element)
    for clause in node.clauses:
        text += f" for {', '.join(clause.names)} in {to_text(clause.source, RANGE)}"
        text += f" if {to_text(clause.condition, IFF)}" if clause.condition else ""
    return text


def show_value(value: Any, type_: Type) -> str:
    """The value of an expression of this type, as a claim would write it."""
    if is_position(type_):
        return show(value)
    if isinstance(type_, Product):
        return f"({', '.join(map(show_value, value, type_.items))})"
    if isinstance(type_, Collection):
        items = value if type_.kind == "list" else sorted(value, key=order_key)
        inner = ", ".join(show_value(item, type_.item) for item in items)
        return f"[{inner}]" if type_.kind == "list" else f"{{{inner}}}"
    return str(value).lower() if isinstance(value, bool) else show_number(value)


def to_json(value: Any) -> Any:
    """A value as JSON holds it. A number that is no integer, or is huge, becomes exact text."""
    if isinstance(value, frozenset):
        return [to_json(item) for item in sorted(value, key=order_key)]
    if isinstance(value, tuple):
        return [to_json(item) for item in value]
    if isinstance(value, Fraction | Logarithm) or value.bit_length() > 10_000:
        return show_number(value)
    return value
