"""The six tasks of the protocol, and how these scripts run the `playfield` command."""

import json
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

from playfield.core.files import write_atomically

ROOT = Path(__file__).resolve().parent.parent
RUNS = Path("runs")


class Task(NamedTuple):
    name: str
    title: str
    game: str
    role: str | None = None
    stranger: str | None = None  # a style of opponent that no training meets

    @property
    def options(self) -> list[str]:
        return [self.game, *(("--role", self.role) if self.role else ())]


TASKS = [
    Task("gem-defense", "Gem Defense", "gem-defense"),
    Task("squad-defense", "Squad Defense", "squad-defense"),
    Task("treasure-dungeon", "Treasure Dungeon", "treasure-dungeon"),
    Task("survival", "Survival", "survival", stranger="hunter"),
    Task("survivor", "Plague Doctor: survivors", "plague-doctor", "survivor", "camper"),
    Task("doctor", "Plague Doctor: doctor", "plague-doctor", "doctor", "reckless"),
]


def playfield(*arguments: object) -> Any:
    words = [*map(str, arguments), "--json"]
    print("playfield", shlex.join(words), file=sys.stderr, flush=True)
    command = [sys.executable, "-m", "playfield", *words]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def write_results(name: str, results: Any) -> None:
    rounded = json.loads(json.dumps(results), parse_float=lambda text: round(float(text), 4))
    file = ROOT / "benchmarks" / "results" / f"{name}.json"
    write_atomically(file, json.dumps(rounded, indent=1) + "\n")


def train(task: Task, folder: Path, *options: object) -> dict[str, Any]:
    """Trains on one thread, or finishes a run that was stopped. A finished one is left alone."""
    report = folder / "report.json"
    if not report.exists():
        fresh = [*task.options, *options, "--out", folder]
        how = ["--resume", folder] if (folder / "run.json").exists() else fresh
        report.write_text(json.dumps(playfield("train", *how, "--threads", 1)))
    return json.loads(report.read_text())
