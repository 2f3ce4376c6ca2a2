"""Where two rules, or two plays of one rule, first differ."""

from dataclasses import asdict, dataclass
from typing import Any

from conjecture_lab.checking.conjecture import Selection
from conjecture_lab.errors import InputError
from conjecture_lab.exploring.questions import NOT_REACHED, Answer, first_failure
from conjecture_lab.exploring.ranges import scope_of
from conjecture_lab.games.catalogue import Ruleset
from conjecture_lab.games.rule import Play
from conjecture_lab.language import syntax as s
from conjecture_lab.language.types import NUMBER, PARTITION, TRUTH, Collection, State, Type
from conjecture_lab.partitions.partition import Position
from conjecture_lab.solving.solver import Solver, Solvers


@dataclass(frozen=True)
class Difference:
    """The smallest position at which the two differ.

    `first` and `second` are their values, their outcomes, or the options that only one has.
    """

    position: Position
    size: int
    count_at_size: int
    first: Any
    second: Any


@dataclass(frozen=True)
class Comparison:
    """Each difference is None if there is none up to its size in `searched_to`.

    Two plays differ at once where there is no move, so they are also compared under `swap`:
    that is the first difference which is more than an exchange of the values 0 and 1.
    """

    games: tuple[str, str]
    plays: tuple[Play, Play]
    scope: str
    same_rule: bool
    moves: Difference | None
    value: Difference | None
    outcome: Difference | None
    swap: Difference | None
    searched_to: dict[str, int | None]
    interrupted: bool

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def make_comparison(
    selection: Selection, other: Ruleset, play: Play, solvers: Solvers
) -> Comparison:
    """The selection's game against `other`, which its catalogue must know."""
    own = selection.ruleset
    kind, theirs = own.rule.space.type, other.rule.space.type
    if _arity(kind) != _arity(theirs):
        raise InputError(
            f"a position of `{own.name}` is {kind}, and one of `{other.name}` is {theirs}",
            hint="Only games on the same positions can be compared.",
        )
    pair = solvers.get(own.rule, selection.play), solvers.get(other.rule, play)
    same_rule, here = own.rule.key == other.rule.key, s.Current(type=kind)

    def agree(query: str, type_: Type, swapped: bool = False) -> s.Node:
        elsewhere: s.Node = s.Query(query, here, other.name, play, type=type_)
        elsewhere = s.Call("swap", (elsewhere,), type=type_) if swapped else elsewhere
        return s.Compare("=", s.Query(query, here, type=type_), elsewhere, type=TRUTH)

    claims = {"value": agree("g", NUMBER), "outcome": agree("P", TRUTH)}
    if play != selection.play:
        claims["swap"] = agree("g", NUMBER, swapped=True)
    if not same_rule:
        claims["moves"] = agree("options", Collection("set", kind))
    answers = {"moves": Answer(None, 0, selection.domain.max_size)}
    stopped = False
    for aspect, claim in claims.items():
        answers[aspect] = (
            NOT_REACHED if stopped else first_failure(selection, aspect, claim, solvers)
        )
        stopped = answers[aspect].interrupted
    found = {aspect: _difference(aspect, answer, pair) for aspect, answer in answers.items()}
    return Comparison(
        games=(own.name, other.name),
        plays=(selection.play, play),
        scope=scope_of(selection),
        same_rule=same_rule,
        moves=found["moves"],
        value=found["value"],
        outcome=found["outcome"],
        swap=found.get("swap"),
        searched_to={aspect: answer.searched_to for aspect, answer in answers.items()},
        interrupted=stopped,
    )


def _arity(kind: Type) -> Type | int:
    return len(kind.coordinates) if isinstance(kind, State) else PARTITION


def _difference(aspect: str, answer: Answer, pair: tuple[Solver, Solver]) -> Difference | None:
    if (position := answer.position) is None:
        return None
    sides: list[Any]
    if aspect == "moves":
        first, second = (set(solver.rule.options(position)) for solver in pair)
        sides = [sorted(first - second, reverse=True), sorted(second - first, reverse=True)]
    else:
        sides = [solver.grundy(position) for solver in pair]
    if aspect == "outcome":
        sides = ["N" if value else "P" for value in sides]
    return Difference(position, sum(position), answer.count_at_size, *sides)
