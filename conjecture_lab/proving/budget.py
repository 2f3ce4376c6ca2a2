"""The time that a proof may take, and solvers that keep to it."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from conjecture_lab.games.rule import Play, Rule
from conjecture_lab.games.space import Space
from conjecture_lab.partitions.partition import Position
from conjecture_lab.settings import Progress, Settings
from conjecture_lab.solving.solver import Solver, Solvers


class OutOfTime(Exception):
    """The time has run out. It is no `LabError`, so that no engine takes it for a verdict."""


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._end = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return self._end - time.monotonic()

    def check(self) -> None:
        if self.left <= 0:
            raise OutOfTime

    def share(self, fraction: float) -> "Deadline":
        """A deadline after this fraction of the time that is left."""
        return Deadline(self.left * fraction)


class _Watch(Progress):
    def __init__(self, inner: Progress, deadline: Deadline) -> None:
        self.inner, self.deadline = inner, deadline

    def update(self, task: str, done: int, total: int | None) -> None:
        self.deadline.check()
        self.inner.update(task, done, total)

    def notice(self, text: str) -> None:
        self.inner.notice(text)


def watched(settings: Settings, deadline: Deadline) -> Settings:
    """Settings under which a search stops at its first report of progress past the deadline."""
    return replace(settings, progress=_Watch(settings.progress, deadline))


@dataclass(frozen=True)
class _TimedRule(Rule):
    rule: Rule
    deadline: Deadline

    @property
    def space(self) -> Space:
        return self.rule.space

    @property
    def key(self) -> str:
        return self.rule.key

    def moves(self, position: Position) -> Iterator[Position]:
        self.deadline.check()
        for option in self.rule.moves(position):
            self.deadline.check()
            yield option

    def describe(self) -> str:
        return self.rule.describe()


class TimedSolvers(Solvers):
    """Plain searches that stop at the deadline, however large the position that they are given."""

    def __init__(self, deadline: Deadline) -> None:
        super().__init__(watched(Settings(cache=False), deadline))
        self.deadline = deadline

    def get(self, rule: Rule, play: Play) -> Solver:
        return super().get(_TimedRule(rule, self.deadline), play)
