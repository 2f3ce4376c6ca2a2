"""The ways in which a search for an automaton ends without one."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from conjecture_lab.errors import LabError, LimitError

STATES = 100
"""The default budget of states for one learned automaton."""

SECONDS = 60.0

WORKING_STATES = 300_000
"""The states of a product or subset construction, before it is minimised."""

_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)


class NoTransducerError(LabError):
    """A rule whose moves the lab cannot write as a finite transducer."""


class BudgetError(LimitError):
    """The search was given up. Nothing follows about whether an automaton exists."""


class OutOfTimeError(BudgetError):
    """The time of `time_limit` has passed."""


class TooManyStatesError(BudgetError):
    """It is established that every automaton for the set has more states than the budget."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Within the block, `watch_clock` fails after `seconds`, or when an outer limit does."""
    token = _deadline.set(min(_deadline.get(), time.monotonic() + seconds))
    try:
        yield
    finally:
        _deadline.reset(token)


def seconds_left() -> float:
    return _deadline.get() - time.monotonic()


def watch_clock() -> None:
    if seconds_left() <= 0:
        raise OutOfTimeError("the time ran out")
