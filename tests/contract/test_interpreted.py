"""With `NUMBA_DISABLE_JIT=1` the rules run as plain Python, and give the same bytes."""

import json
import os
import subprocess
import sys

import games
import pytest
from traces import SEED, moments, trace

CHILD = """
import json, sys
import games, traces
from playfield.core.compile.records import INTERPRETED
assert INTERPRETED
given = json.load(sys.stdin)
print(json.dumps({key: traces.trace(games.BY_ID[key], it) for key, it in given.items()}))
"""


@pytest.fixture(scope="module")
def played():
    """Some moments of each game, and how plain Python plays on from them. One process does all."""
    starts = {entry.env_id: moments(entry) for entry in games.VARIANTS}
    path = os.pathsep.join(filter(None, sys.path))  # with the game's folder, however it got there
    done = subprocess.run(
        [sys.executable, "-c", CHILD],
        input=json.dumps(starts),
        env=os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return starts, json.loads(done.stdout)


def test_python_and_compiled_play_give_the_same_bytes(entry, played):
    starts, in_python = played
    compiled = trace(entry, starts[entry.env_id])
    assert any(row.get("ended") for row in compiled)
    for row, (ours, theirs) in enumerate(zip(compiled, in_python[entry.env_id], strict=True)):
        assert ours == theirs, (
            f"{entry.name}, seed {SEED}, row {row}: compiled play differs from Python's"
        )
