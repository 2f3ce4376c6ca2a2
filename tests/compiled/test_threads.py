import threading

import pytest

from conjecture_lab.compiled import run_chunks
from conjecture_lab.compiled.threads import interruptibly


@pytest.mark.parametrize("threads", [1, 2, 5, None])
@pytest.mark.parametrize("chunks", [0, 1, 100])
def test_results_come_in_the_order_of_their_chunks(threads, chunks):
    assert list(run_chunks(lambda n: n * n, range(chunks), threads)) == [
        n * n for n in range(chunks)
    ]


def test_chunks_run_side_by_side():
    meeting = threading.Barrier(2, timeout=30)
    assert sorted(run_chunks(lambda _: meeting.wait(), range(2), 2)) == [0, 1]


def test_after_a_failure_the_remaining_chunks_are_not_started():
    started = []

    def work(chunk):
        started.append(chunk)
        return 1 // (chunk - 3)

    with pytest.raises(ZeroDivisionError):
        list(run_chunks(work, range(1000), 2))
    assert len(started) < 20


def test_a_chunks_long_errand_runs_on_the_thread_that_hears_ctrl_c():
    threads = run_chunks(lambda _: interruptibly(threading.current_thread), range(2), 2)
    assert next(threads) is threading.current_thread()
    threads.close()


def test_ctrl_c_during_an_errand_ends_every_chunk():
    def compile_slowly():
        raise KeyboardInterrupt

    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        list(run_chunks(lambda _: interruptibly(compile_slowly), range(100), 2))
    assert threading.active_count() == before
