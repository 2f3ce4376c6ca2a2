import threading

import pytest

from conjecture_lab.compiled import run_chunks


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
