"""A condition inside a rule, such as `area in {1, 2, 4}` or `k <= 3`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from conjecture_lab.errors import EvaluationError
from conjecture_lab.language import syntax as s
from conjecture_lab.language.evaluation import Evaluator, Point, evaluator
from conjecture_lab.language.printing import to_text
from conjecture_lab.language.scope import Scope
from conjecture_lab.language.typecheck import read_expression
from conjecture_lab.language.types import TRUTH

_TRUE = s.Truth(True, type=TRUTH)


@dataclass(frozen=True)
class Condition:
    """A truth-valued expression in integer `Variable`s. The default allows everything."""

    node: s.Node = _TRUE

    @classmethod
    def read(
        cls, text: str | None, *variables: str, names: Mapping[str, s.Node] | None = None
    ) -> "Condition":
        if text is None:
            return cls()
        scope = Scope(variables, names=names or {})
        return cls(s.expand_names(read_expression(text, scope, TRUTH)))

    @cached_property
    def uses(self) -> frozenset[str]:
        """The variables that it mentions."""
        return frozenset(s.variables(self.node))

    @cached_property
    def is_trivial(self) -> bool:
        return self.node == _TRUE

    @cached_property
    def _evaluator(self) -> Evaluator:
        return evaluator(self.node)

    def __call__(self, /, **bindings: int) -> bool:
        if self.is_trivial:
            return True
        try:
            return bool(self._evaluator(Point(None, bindings)))
        except EvaluationError as error:
            given = ", ".join(f"{name} = {bindings[name]}" for name in sorted(self.uses))
            error.message += f" in the rule, with {given}" if given else " in the rule"
            raise

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(self.node)

    def __and__(self, other: "Condition") -> "Condition":
        if self.is_trivial or other.is_trivial:
            return other if self.is_trivial else self
        return Condition(s.Logic("and", self.node, other.node, type=TRUTH))

    def __repr__(self) -> str:
        return to_text(self.node)

    def __reduce__(self) -> tuple[type, tuple[s.Node]]:
        return Condition, (self.node,)
