"""Sharing work out among threads."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from itertools import islice
from typing import TypeVar

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")


def thread_count(requested: int | None) -> int:
    """How many threads to use: those requested, or one for each processor open to us."""
    if requested is not None:
        return max(requested, 1)
    if affinity := getattr(os, "sched_getaffinity", None):
        return len(affinity(0))
    return os.cpu_count() or 1


def run_chunks(
    work: Callable[[Chunk], Result], chunks: Iterable[Chunk], threads: int | None
) -> Iterator[Result]:
    """Yields `work(chunk)` for each chunk, in order, working a few chunks ahead on threads.

    Ctrl-C waits only for the chunks that are running, so keep each well under a second.
    """
    workers = thread_count(threads)
    waiting = iter(chunks)
    first = list(islice(waiting, 4 * workers))
    if workers == 1 or len(first) <= 1:
        yield from map(work, first)
        yield from map(work, waiting)
        return
    pool = ThreadPoolExecutor(workers)

    def start(chunk: Chunk) -> Future[Result]:
        return pool.submit(copy_context().run, work, chunk)

    try:
        running = [start(chunk) for chunk in first]
        while running:
            # An untimed wait cannot be interrupted on Windows.
            if wait(running[:1], timeout=0.2).done:
                running.extend(map(start, islice(waiting, 1)))
                yield running.pop(0).result()
    finally:
        pool.shutdown(cancel_futures=True)
