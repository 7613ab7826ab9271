"""With `NUMBA_DISABLE_JIT=1` the rules run as plain Python, and give the same bytes."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from games import EVERY_GAME
from traces import moments, trace

CHILD = """
import json, sys
import games, traces
from playfield.core.records import INTERPRETED
assert INTERPRETED
given = json.load(sys.stdin)
print(json.dumps({it.name: traces.trace(it, given[it.name]) for it in games.EVERY_GAME}))
"""


@pytest.fixture(scope="module")
def played():
    """Some moments of each game, and how plain Python plays on from them. One process does all."""
    starts = {entry.name: moments(entry) for entry in EVERY_GAME}
    support = str(Path(__file__).parents[1] / "support")
    done = subprocess.run(
        [sys.executable, "-c", CHILD],
        input=json.dumps(starts),
        env=os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": support},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return starts, json.loads(done.stdout)


def test_python_and_compiled_play_give_the_same_bytes(entry, played):
    starts, in_python = played
    compiled = trace(entry, starts[entry.name])
    assert any(row.get("ended") for row in compiled)
    for ours, theirs in zip(compiled, in_python[entry.name], strict=True):
        assert ours == theirs
