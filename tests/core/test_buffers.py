import numpy as np
import pytest
import torch

from playfield.core.engine import threads
from playfield.core.engine.buffers import Recycler
from playfield.core.engine.threads import Spreader, spread


@pytest.mark.parametrize("hold", [np.asarray, lambda a: a[1:].T[0], memoryview, torch.from_numpy])
def test_memory_is_used_again_only_once_nothing_refers_to_it(hold):
    new = Recycler((4, 3))
    first = new()
    address, held = first.ctypes.data, hold(first)
    del first
    assert address not in [new().ctypes.data for _ in range(5)]
    del held
    assert new().ctypes.data == address


def test_an_error_on_another_thread_reaches_the_caller_and_the_threads_go_on():
    with pytest.raises(ZeroDivisionError):
        spread(lambda first, last: 1 // (last - 9), 9, 3)
    assert sorted(spread(lambda *share: share, 7, 3)) == [(0, 2), (2, 4), (4, 7)]


@pytest.mark.parametrize("extra", [0.0, 0.37, 1.0])
def test_uneven_shares_cover_every_item_once(extra):
    for count, number in ((2, 2), (5, 5), (7, 3), (100, 2), (9, 1)):
        spreader = Spreader()
        spreader.extra = extra
        shares = sorted(spreader(lambda *share: share, count, number))
        assert [item for share in shares for item in range(*share)] == list(range(count))
        assert len(shares) == number


def test_the_caller_takes_more_after_it_had_to_wait(monkeypatch):
    class StillWorking(threads.SimpleQueue):
        def qsize(self):
            return 0

    spread(max, 2, 2)  # starts the worker, whose own queue is to stay as it is
    monkeypatch.setattr(threads, "SimpleQueue", StillWorking)
    spreader = Spreader()
    sizes = [spreader(lambda first, last: last - first, 300, 2)[0] for _ in range(60)]
    assert (sizes[0], sizes[-1]) == (150, 200)
