"""Where a submission stands on the scoreboard: its class and its budget."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...core.registry import EXPERT
from ...core.setup import Setup
from ..evaluate.tracks import TRACK_EPISODES, Track
from ..lookup import ONNX
from ..networks.training import Training
from ..networks.weights import training_of
from .file import REPLAY, Submission
from .networks import unpack_network

SCRIPTED, PLANNING, OTHER = "scripted", "planning", "other"
FROM_SCRATCH, WITH_HELP = "learning from scratch", "learning with help"

_BUDGETS = {"1M": 10**6, "10M": 10**7}
_OVERRUN = 1.05  # a trainer ends with a whole rollout, and so a little past its budget


def read_row(path: Path) -> dict[str, Any]:
    """What a submission claims, with its class. Nothing is played, so nothing is checked."""
    file = Submission.load(path)
    setup = file.rules.to_setup(path)
    with tempfile.TemporaryDirectory() as scratch:
        networks = [it.network for it in file.entries if it.network]
        files = [unpack_network(it, setup.game, path.parent, Path(scratch)) for it in networks]
        return file.result | class_of(file, files, setup)


def class_of(file: Submission, agents: Sequence[str | Path], setup: Setup) -> dict[str, Any]:
    """`agents` has each entry's network, or its name. `no_row` says why it is off the board."""
    kind, budget = SCRIPTED, None
    if file.evidence == REPLAY:
        kind = PLANNING if "simulations" in file.result else OTHER
    elif networks := [it for it in agents if isinstance(it, Path)]:
        trainings = [None if it.suffix == ONNX else training_of(it) for it in networks]
        kind = WITH_HELP if any(_had_help(it, file.track) for it in trainings) else FROM_SCRATCH
        budget = _budget_of([it and it.steps for it in trainings])
    no_row = None
    if (count := file.result["episodes"]) < TRACK_EPISODES:
        no_row = f"it has only {count:,} of the track's {TRACK_EPISODES:,} episodes"
    elif file.track_version != Track.of(setup.game, file.track).version:
        no_row = f"it is of version {file.track_version} of the track"
    facts = {"evidence": file.evidence, "class": kind, "budget": budget}
    return facts | {"training_seeds": len(file.entries), "no_row": no_row}


def _had_help(training: Training | None, track: str) -> bool:
    """What is not known counts as help. Hints are help only on a track that has none."""
    if training is None or training.teachers or training.untraced:
        return True
    return track == EXPERT and (training.hints or training.hinted_rewards)


def _budget_of(steps: Sequence[int | None]) -> str:
    for name, most in _BUDGETS.items():
        if all(it is not None and it <= most * _OVERRUN for it in steps):
            return name
    return "open"
