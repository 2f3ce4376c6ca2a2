"""Parities as truth values. z3 is slow on `(a + b + c) mod 2`, and quick on an exclusive or."""

from functools import lru_cache, reduce

from conjecture_lab.proving.induction.terms import Term, equal, iff, ite, rebuild, truth


@lru_cache(maxsize=1 << 14)
def with_parities(node: Term) -> Term:
    """The same value, with the parity of each sum taken term by term."""
    args = [with_parities(arg) for arg in node.args]
    if node.op == "mod" and node.data == 2:
        return ite(_even(args[0]), 0, 1)
    if node.op == "div" and (whole := int(args[0].linear[0] // node.data)):
        rest: Term = (args[0] - whole * node.data) // node.data
        return rest + whole
    return rebuild(node, args)


@lru_cache(maxsize=1 << 14)
def _even(x: Term) -> Term:
    if x.op == "ite":
        return ite(x.args[0], _even(x.args[1]), _even(x.args[2]))
    if x.op != "sum":
        return equal(x % 2, 0)
    offset, factors = x.linear
    odd_ones = (_even(atom) for atom, factor in factors.items() if factor % 2)
    return reduce(iff, odd_ones, truth(offset % 2 == 0))
