import numpy as np
import pytest
import torch

from playfield.core.buffers import Recycler
from playfield.core.threads import spread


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
