"""Running the jobs of a sweep on Dask. This is the only module that imports it."""

import logging
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import dask.config
import distributed
from dask.utils import parse_bytes
from rich.filesize import decimal

from conjecture_lab.api.sweep_jobs import Found, Job, Plan, run_job
from conjecture_lab.errors import InputError, LabError
from conjecture_lab.settings import Settings
from conjecture_lab.solving.table.costs import available_memory

# Dask has few annotations.
_dask: Any = distributed

_CONNECT_SECONDS = 10
# Dask pauses a worker at 0.8 of its limit, and ends it at 0.95.
_USABLE = 0.8
# What Python and the libraries take in a worker, before any table.
_BASE_BYTES = 300_000_000
_LEAST_MEMORY = 500_000_000
_LOCAL = {
    # A worker with one job has nothing to spill, and once paused it might never resume.
    "distributed.worker.memory.pause": False,
    "distributed.worker.memory.spill": False,
    "distributed.worker.memory.target": False,
    "distributed.worker.profile.enabled": False,
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
}


@dataclass(frozen=True)
class Cluster:
    """A scheduler's address; or else how many local workers, with how much memory each."""

    scheduler: str | None
    workers: int | None
    memory: str | int | None


def run_plans(
    plans: Sequence[Plan], cluster: Cluster, settings: Settings, done: Callable[[Plan, Found], None]
) -> None:
    """Call `done` as each job ends. Dask gives the jobs of a lost worker to the others."""
    with _connected(plans, cluster, settings) as (client, threads):
        workers = client.scheduler_info(n_workers=-1)["workers"]
        if not workers:
            settings.progress.notice(f"Waiting for a worker to join {cluster.scheduler}.")
        waiting = {}
        for plan in plans:
            roomy = [at for at, one in workers.items() if plan.bytes <= _room(one["memory_limit"])]
            # A preference and no more, since these workers may leave.
            place = {"workers": roomy, "allow_other_workers": True}
            place = place if 0 < len(roomy) < len(workers) else {}
            waiting[client.submit(_work, plan.job, plan.bytes, threads, pure=False, **place)] = plan
        for future in _dask.as_completed(list(waiting), loop=client.loop):
            done(waiting.pop(future), _outcome(future))
            future.release()


def _outcome(future: Any) -> Found:
    lost = LabError(
        "the connection to the scheduler was lost",
        hint="Run the sweep again: it goes on from the rules that were saved.",
    )
    if future.cancelled():
        raise lost
    try:
        return dict(future.result())
    except distributed.KilledWorker:
        return {"error": "each worker that took this rule was lost, perhaps for want of memory"}
    except (CancelledError, distributed.comm.core.CommClosedError):
        raise lost from None
    except Exception as error:
        return {"error": f"the worker failed with {type(error).__name__}: {error}"}


@contextmanager
def _connected(
    plans: Sequence[Plan], cluster: Cluster, settings: Settings
) -> Iterator[tuple[Any, int]]:
    """A client, and the threads that one job may use."""
    with ExitStack() as stack:
        stack.enter_context(_quiet())
        if cluster.scheduler is not None:
            target, threads = cluster.scheduler, settings.threads or 1
        else:
            count, memory = local_workers(plans, cluster, settings)
            stack.enter_context(dask.config.set(_LOCAL))
            target = stack.enter_context(_local_cluster(count, memory))
            threads = max(settings.thread_count // count, 1)
        try:
            client = _dask.Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            hint = "Give the address that `dask scheduler` printed, such as tcp://HOST:8786."
            raise InputError(f"cannot reach the scheduler {target}: {error}", hint=hint) from None
        stack.callback(_close, client)
        yield client, threads


def _close(client: Any) -> None:
    with suppress(OSError):
        client.close(timeout=_CONNECT_SECONDS)


@contextmanager
def _quiet() -> Iterator[None]:
    """What goes wrong is reported in the rule's row, and not in Dask's log."""
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)


def local_workers(plans: Sequence[Plan], cluster: Cluster, settings: Settings) -> tuple[int, int]:
    """As many workers as there are cores, jobs and memory for; and the memory of each."""
    free, memory = available_memory(), None
    if cluster.memory is not None:
        with suppress(ValueError):
            memory = parse_bytes(cluster.memory)
        if memory is None or memory < _LEAST_MEMORY:
            hint = f"Write it like 4GB. A worker needs at least {decimal(_LEAST_MEMORY)}."
            raise InputError(f"a worker's memory cannot be `{cluster.memory}`", hint=hint)
    need = max((max(plan.bytes for plan in plans) + _BASE_BYTES) / _USABLE, _LEAST_MEMORY)
    count = cluster.workers or min(settings.thread_count, int(free // (memory or need)))
    count = max(min(count, len(plans)), 1)
    return count, memory or max(free // count, _LEAST_MEMORY)


def _local_cluster(count: int, memory: int) -> Any:
    try:
        return _dask.LocalCluster(
            n_workers=count,
            threads_per_worker=1,
            memory_limit=memory,
            host="127.0.0.1",
            dashboard_address=None,
            # With no address the scheduler would still claim the dashboard's usual port.
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.CRITICAL,
            preload=[__name__],
        )
    except RuntimeError as error:
        hint = 'In a script, call `sweep` under `if __name__ == "__main__":`.'
        raise LabError(f"the local workers did not start: {error}", hint=hint) from None


def dask_setup(worker: Any) -> None:
    """Dask calls this as a local worker starts. Ctrl-C is for the sweep, which then ends them."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _room(limit: int | None) -> float:
    """The bytes of tables that a worker with this limit can hold."""
    return max(_USABLE * limit - _BASE_BYTES, 0) if limit else float("inf")


class Ledger:
    """The memory promised to the jobs in one process. A job waits until its share is free."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._taken = 0

    @contextmanager
    def holding(self, need: int, room: float) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: self._taken + need <= room)
            self._taken += need
        try:
            yield
        finally:
            with self._changed:
                self._taken -= need
                self._changed.notify_all()


_LEDGER = Ledger()


def _work(job: Job, need: int, threads: int) -> Found:
    limit = _dask.get_worker().memory_manager.memory_limit
    if need > (room := _room(limit)):
        return {
            "error": f"the tables need {decimal(need)}, and a worker with {decimal(limit)} has "
            f"room for {decimal(int(room))}: lower the size, or give the workers more memory"
        }
    with _LEDGER.holding(need, room):
        return run_job(job, threads)
