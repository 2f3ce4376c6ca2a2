"""Terms as the claim language writes them, made short enough to read."""

from conjecture_lab.language.numbers import show_number
from conjecture_lab.proving.induction.oracle import Oracle
from conjecture_lab.proving.induction.positions import Coordinates, runs_of
from conjecture_lab.proving.induction.regions import Region
from conjecture_lab.proving.induction.terms import (
    FALSE,
    FORMULAS,
    ONE,
    TRUE,
    ZERO,
    Term,
    combine,
    every,
    ite,
    rebuild,
    subterms,
)

_TIDIED_TERMS = 90


def is_short(root: Term) -> bool:
    return sum(1 for _ in subterms(root)) <= _TIDIED_TERMS


def tidy(root: Term, context: Term, oracle: Oracle) -> Term:
    """Something simpler that is equal to `root` wherever `context` holds."""

    def visit(node: Term, known: Term) -> Term:
        if node.op in FORMULAS and not node.args:
            return node
        if node.op in FORMULAS:
            if not oracle.possible(known & node):
                return FALSE
            if not oracle.possible(known & ~node):
                return TRUE
        args = list(node.args)
        if node.op in ("and", "or"):
            for i in reversed(range(len(args))):
                rest = args[:i] + args[i + 1 :]
                args[i] = visit(args[i], known & every(x if node.op == "and" else ~x for x in rest))
        elif node.op == "ite":
            test = visit(args[0], known)
            return ite(test, visit(args[1], known & test), visit(args[2], known & ~test))
        elif node.op in ("eq", "ge") and (branch := _branch(args[0])) is not None:
            test, *sides = branch.args
            others = args[0] - branch * (factor := args[0].linear[1][branch])
            return visit(ite(test, *(rebuild(node, [others + x * factor]) for x in sides)), known)
        else:
            args = [visit(arg, known) for arg in args]
        return rebuild(node, args)

    return visit(root, context) if is_short(root) else root


def _branch(x: Term) -> Term | None:
    return next((atom for atom in x.linear[1] if atom.op == "ite"), None)


def text(node: Term) -> str:
    """`node` in the claim language, with more parentheses rather than fewer."""
    match node.op, node.args:
        case "var", _:
            return str(node.data)
        case "sum", _:
            return _sum(node)
        case "mul", (a, b):
            return f"{_atom(a)}*{_atom(b)}"
        case "div" | "mod", (a,):
            return f"{_atom(a)} {'//' if node.op == 'div' else 'mod'} {node.data}"
        case "ite", (test, then, otherwise):
            return f"{_inside(then, 'ite')} if {text(test)} else {text(otherwise)}"
        case "apply", _:
            return _application(node)
        case "ge" | "eq", (zero,):
            return _comparison(node.op, zero, False)
        case "not", (inner,):
            return (
                _comparison("eq", inner.args[0], True)
                if inner.op == "eq"
                else f"not ({text(inner)})"
            )
        case "and" | "or", ():
            return "true" if node is TRUE else "false"
    return f" {node.op} ".join(_inside(arg, "or", "iff", "and") for arg in node.args)


def _inside(node: Term, *loose: str) -> str:
    return f"({text(node)})" if node.op in loose else text(node)


def _atom(node: Term) -> str:
    plain = node.op == "var" or (node.constant or -1) > 0 or node.data == "odd_part"
    return text(node) if plain else f"({text(node)})"


def _application(node: Term) -> str:
    first, *rest = node.args
    if node.data == "doubled_up_to":
        if (start := rest[0]) is ONE:
            return f"2^floor(log2({text(first)}))"
        return f"{_atom(start)}*2^floor(log2({_atom(first)}/{_atom(start)}))"
    if node.data == "xor":
        return f"{_atom(first)} xor {_atom(rest[0])}"
    return f"2^{_atom(first)}" if node.data == "power_of_two" else f"odd_part({text(first)})"


def _sum(node: Term) -> str:
    offset, factors = node.linear
    items = []
    for atom, factor in factors.items():
        tight = atom.op == "mul" or (atom.op == "apply" and atom.data != "xor")
        shown = text(atom) if tight else _atom(atom)
        scale = "" if abs(factor) == 1 else f"{show_number(abs(factor))}*"
        items.append((factor < 0, atom.op != "var", shown, scale + shown))
    signed = [(negative, shown) for negative, _, _, shown in sorted(items)]
    if offset or not signed:
        leads = offset > 0 and all(negative for negative, _ in signed)
        signed.insert(0 if leads else len(signed), (offset < 0, show_number(abs(offset))))
    joined = "".join(f" {'-' if negative else '+'} {shown}" for negative, shown in signed)
    return joined[3:] if joined[1] == "+" else f"-{joined[3:]}"


def _comparison(op: str, zero: Term, negated: bool) -> str:
    offset, factors = zero.linear
    if op == "eq" and zero.op == "mod" and zero.data == 2:
        return f"{'odd' if negated else 'even'}({text(zero.args[0])})"
    if op == "eq" and (zero + 1).data == "odd_part":
        return f"{'not ' * negated}is_power_of_two({text((zero + 1).args[0])})"
    left = combine(*((f, atom) for atom, f in factors.items() if f > 0))
    right = left - zero
    sign = ">=" if op == "ge" else "!=" if negated else "="
    if left is ZERO:
        left, right, sign = right + offset, ZERO + offset, "<=" if op == "ge" else sign
    elif right.constant is None and offset > 0:
        left, right, sign = right + offset, left + offset, "<=" if op == "ge" else sign
    elif right.constant is None and offset < 0 and op == "ge":
        right, sign = right - 1, ">"
    return f"{_inside(left, 'ite')} {sign} {_inside(right, 'ite')}"


def position_text(coordinates: Coordinates, is_state: bool) -> str:
    if is_state:
        return f"[{', '.join(map(_part, coordinates))}]"
    items: list[str] = []
    for part, repeat in runs_of(coordinates):
        if part is ZERO:
            continue
        if repeat.constant is not None and repeat.constant < 4:
            items += [_part(part)] * repeat.constant
        else:
            items.append(f"{_atom(part)}^{_atom(repeat)}")
    return f"[{', '.join(items)}]"


def _part(x: Term) -> str:
    return f"({shown})" if "^" in (shown := text(x)) or x.op == "ite" else shown


def region_text(region: Region, oracle: Oracle) -> str:
    shape = f"`{position_text(region.position, region.is_state)}`"
    guard = tidy(region.guard, TRUE, oracle)
    return shape if guard is TRUE else f"{shape} with `{text(guard)}`"
