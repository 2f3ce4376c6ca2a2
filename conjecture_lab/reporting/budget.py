"""The time that a report may spend on solving more than its verdicts needed."""

import math
import time
from collections.abc import Callable

from conjecture_lab.checking.explain import DisagreementError
from conjecture_lab.errors import LabError
from conjecture_lab.settings import Progress

_LARGEST_SHARE = 1 / 8
# Most tasks need far less than an equal share, so those that need more may take several.
_SHARES = 4
_LONGEST_OVERRUN = 1


class _OutOfTimeError(Exception):
    """Not a `LabError`, so that nothing on the way takes it for a verdict."""


class Budget(Progress):
    """Shares `seconds` out among tasks. As the solvers' `Progress`, it stops one that overruns."""

    def __init__(self, seconds: float, progress: Progress) -> None:
        self.seconds = self.left = seconds
        self.tasks = 1
        """About how many tasks are still to come."""
        self.interrupted = False
        self._progress = progress
        self._deadline = math.inf
        self._paused: float | None = None

    def update(self, task: str, done: int, total: int | None) -> None:
        self.check()
        self._progress.update(task, done, total)

    def announce(self, task: str, done: int, total: int) -> None:
        """Progress between tasks, where Ctrl-C is to end the study and not the report."""
        try:
            self._progress.update(task, done, total)
        except KeyboardInterrupt:
            self.interrupted = True

    def notice(self, text: str) -> None:
        # A first run says that it is compiling. That time is not the task's.
        self._paused = self._paused or time.monotonic()
        self._progress.notice(text)

    @property
    def allowed(self) -> float:
        """The seconds that the running task has left."""
        if self._paused is not None:
            self._deadline += time.monotonic() - self._paused
            self._paused = None
        return self._deadline - time.monotonic()

    def check(self) -> None:
        """Stop the running task if its time is up."""
        if self.allowed < 0:
            raise _OutOfTimeError

    def run(self, task: Callable[[], object]) -> str | None:
        """Run a task that keeps what it finds as it goes. If it stops short, say why."""
        share = min(self.seconds * _LARGEST_SHARE, self.left * min(_SHARES / self.tasks, 1))
        self.tasks = max(self.tasks - 1, 1)
        if self.interrupted or share <= 0:
            return "the report was interrupted" if self.interrupted else "no time budget was left"
        self._deadline, self._paused = time.monotonic() + share, None
        try:
            task()
        except _OutOfTimeError:
            return "its share of the time budget ran out"
        except KeyboardInterrupt:
            self.interrupted = True
            return "the report was interrupted"
        except DisagreementError:
            raise
        except LabError as error:
            return error.message
        finally:
            # One step that cannot be stopped, such as a compilation, must not starve later tasks.
            self.left -= share + min(-self.allowed, _LONGEST_OVERRUN)
            self._deadline = math.inf
        return None
