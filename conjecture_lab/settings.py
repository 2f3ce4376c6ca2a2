"""How work is run. No setting changes a result."""

import os
from dataclasses import dataclass, field


class Progress:
    """Hears about long work. This one stays silent; subclass it to show something."""

    def update(self, task: str, done: int, total: int | None) -> None:
        """`done` steps of `task` are finished, out of `total` if that is known."""

    def notice(self, text: str) -> None:
        """Something that the user should know now: a compilation, or a cache that is full."""


@dataclass(frozen=True)
class Settings:
    """`threads` is None for one per core; `cache` keeps solved tables on disk."""

    threads: int | None = None
    cache: bool = True
    progress: Progress = field(default_factory=Progress)

    @property
    def thread_count(self) -> int:
        return self.threads or os.cpu_count() or 1
