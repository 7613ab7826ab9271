"""Scores the examples for JAX and for datasets, and measures what a dataset costs.

python benchmarks/jax_and_datasets.py
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from tasks import ROOT, timed, write_results

STEPS, GAMES = 1_000_000, ("treasure-dungeon", "gem-defense")
EXAMPLES = {"jax_ppo": [], "jax_search": [], "behaviour_cloning": ["bench/treasure-dungeon-v0"]}


def write_dataset(game: str, store: Path) -> dict[str, float]:
    name = f"bench/{game}-v0"
    _, seconds = timed("dataset", game, "--agent", "scripted", "--steps", STEPS, "--minari", name)
    size = sum(it.stat().st_size for it in (store / name).rglob("*"))
    return {"steps": STEPS, "seconds": seconds, "bytes": size}


def run_example(name: str) -> dict[str, Any]:
    """Each score that it prints, with its interval."""
    command = [sys.executable, ROOT / "examples" / f"{name}.py", *EXAMPLES[name]]
    printed = subprocess.check_output(command, encoding="utf-8")
    lines = re.findall(r"^(.+): (?:score )?(\S+) ± ([\d.]+)", printed, re.MULTILINE)
    return {it: {"score": float(score), "ci95": float(ci95)} for it, score, ci95 in lines}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as store:
        os.environ["MINARI_DATASETS_PATH"] = store
        datasets = {game: write_dataset(game, Path(store)) for game in GAMES}
        examples = {name: run_example(name) for name in EXAMPLES}
    write_results("jax_and_datasets", {"datasets": datasets, "examples": examples})
