"""It needs RLlib, in an environment of its own: use `make test-rllib`."""

import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples/rllib_ppo.py"


def test_the_example_learns(tmp_path):
    done = subprocess.run(
        [sys.executable, EXAMPLE, "8"], cwd=tmp_path, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stderr
    returns = [float(it.split()[-1]) for it in done.stdout.splitlines() if "mean return" in it]
    assert len(returns) == 8 and sum(returns[-3:]) > sum(returns[:3])
