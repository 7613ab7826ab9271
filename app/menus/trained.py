"""Finds the trained agents that could take a seat."""

from collections.abc import Iterator
from pathlib import Path

from ...agents.lookup import PRETRAINED, WEIGHTS, agent_names
from ...agents.networks.training import RUN_FILE
from ...core.errors import InputError
from ...core.files.disk import read_table
from ...core.game import Game


class TrainedAgents:
    """Those that ship, and the runs in `runs/` under each of `folders`."""

    def __init__(self, game: Game, *folders: Path) -> None:
        self._shipped = PRETRAINED in agent_names(game)
        self._runs = dict(run for folder in folders for run in _runs_in(folder / "runs", game))

    def options(self, role: str | None = None) -> list[tuple[str, str]]:
        """Each one's name and label. With `role`, only those that were trained for it."""
        runs = (run for run, roles in self._runs.items() if role is None or role in roles)
        shipped = [(PRETRAINED, "Pretrained")] if self._shipped else []
        return shipped + [(str(run), f"Run: {run.name}") for run in runs]


def _runs_in(folder: Path, game: Game) -> Iterator[tuple[Path, list[str]]]:
    for weights in sorted(folder.glob(f"*/{WEIGHTS}")):
        try:
            run = read_table(weights.with_name(RUN_FILE))
        except InputError:
            continue
        fits = (run.get("game"), run.get("game_version")) == (game.name, game.version)
        if fits and isinstance(run.get("roles"), list):
            yield weights.parent.resolve(), run["roles"]
