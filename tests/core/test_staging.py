import numpy as np
import pytest
from games import GAMES, make_vec

from playfield.core import staging


@pytest.mark.parametrize("hints", [True, False])
def test_rows_written_past_the_cache_are_the_same_rows(monkeypatch, hints):
    entry = GAMES["squad-defense"]  # its rows start and end within cache lines
    usual = make_vec(entry, 9, hints=hints)
    monkeypatch.setattr(staging, "STREAMED_BYTES", 0)
    streamed = make_vec(entry, 9, hints=hints, threads=2)
    assert np.array_equal(usual.reset(seed=0)[0], streamed.reset(seed=0)[0])
    for step in range(9):
        waits, some = np.zeros(9, int), {"reset_mask": np.arange(9) % 4 == step}
        assert np.array_equal(usual.step(waits)[0], streamed.step(waits)[0])
        assert np.array_equal(usual.reset(options=some)[0], streamed.reset(options=some)[0])
