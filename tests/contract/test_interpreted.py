"""With `NUMBA_DISABLE_JIT=1` the rules run as plain Python, and give the same bytes."""

import json
import os
import subprocess
import sys
from pathlib import Path

import games
import pytest
from traces import moments, trace

CHILD = """
import json, sys
import games, traces
from playfield.core.compile.records import INTERPRETED
assert INTERPRETED
given = json.load(sys.stdin)
print(json.dumps({key: traces.trace(games.GAMES[key], it) for key, it in given.items()}))
"""


@pytest.fixture(scope="module")
def played():
    """Some moments of each game, and how plain Python plays on from them. One process does all."""
    starts = {entry.key: moments(entry) for entry in games.EVERY_GAME}
    support = str(Path(games.__file__).parent)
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
    compiled = trace(entry, starts[entry.key])
    assert any(row.get("ended") for row in compiled)
    for ours, theirs in zip(compiled, in_python[entry.key], strict=True):
        assert ours == theirs
