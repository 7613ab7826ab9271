"""One score for all tasks: the interquartile mean, as in Agarwal et al. (2021)."""

import glob
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...core.errors import InputError
from ...core.registry import GAMES, Entry, Task
from ...envs.seating.policy_forms import name_of

ALL = "all"
TASK, SEED = "{task}", "{seed}"

_RESAMPLES = 2000
_OF_ONE_GAME = ("role", "opponents", "preset", "config", "level", "plot", "record", "across_seeds")

Result = dict[str, Any]


def agents_of(agent: Any, task: str) -> list[Any]:
    """The agents that a name with `{task}` and `{seed}` stands for, in the order of their seeds."""
    if not isinstance(agent, str | os.PathLike) or not re.search("{(task|seed)}", str(agent)):
        return [agent]
    name = os.path.normpath(Path(agent).expanduser()).replace(TASK, task)
    if SEED not in name:
        return [name]
    pieces = name.split(SEED)
    form = re.compile(r"(\d+)".join(map(re.escape, pieces)))
    matches = map(form.fullmatch, glob.glob("*".join(map(glob.escape, pieces))))  # noqa: PTH207
    if not (found := sorted((int(it[1]), it[0]) for it in matches if it)):
        raise InputError(f"Nothing is named like {name}, with a number for {SEED}.")
    return [path for _, path in found]


def evaluate_suite(evaluate: Callable[..., Any], agent: Any, options: dict[str, Any]) -> Result:
    """Scores `agent` on each task of a track. `options` are the other arguments of `evaluate`."""
    if named := [name for name in _OF_ONE_GAME if options[name]]:
        raise InputError(f"`{named[0]}` belongs to one game, so it does not go with {ALL!r}.")
    tasks = suite_tasks()
    agents = [agents_of(agent, task.name) for _, task in tasks]  # so that a missing run shows first
    folder, show, rows, scores = options["submit"], options["progress"], [], []
    for (entry, task), runs in zip(tasks, agents, strict=True):

        def progress(share: float, name: str) -> None:
            if show:
                show((len(rows) + share) / len(tasks), name)

        own = {"track": options["track"] or "standard", "role": task.role, "progress": progress}
        own |= {
            "preset": task.preset,
            "across_seeds": len(runs) > 1,
            "submit": folder and Path(folder, f"{task.name}.json"),
        }
        results = evaluate(entry.env_id, runs, **options | own)
        scores.append(np.array([it["scores"] for it in results[: len(runs)]]))
        rows.append({"task": task.name, **results[-1], "runs": scores[-1].mean(1).tolist()})
    low, high = np.percentile(resampled_iqm(scores), [2.5, 97.5]).tolist()
    return {
        "agent": name_of(agent),
        "iqm": float(iqm([it.mean(1) for it in scores])),
        "ci95": (high - low) / 2,
        "interval": [low, high],
        **{key: rows[0][key] for key in ("track", "track_version", "split", "episodes")},
        **({"peeked": True} if any(it.get("peeked") for it in rows) else {}),
        "tasks": rows,
    }


def suite_tasks() -> list[tuple[Entry, Task]]:
    """Those of Playfield's own games, so that a plug-in does not change the suite's score."""
    return [(it, task) for it in GAMES.values() if it.home is None for task in it.tasks]


def iqm(by_task: Sequence[np.ndarray]) -> np.ndarray:
    """The mean of the middle half of all runs. Each task weighs the same, however many it has.

    Args:
        by_task: The runs' scores, along the last axis.
    """
    scores = np.concatenate(by_task, -1)
    weights = np.concatenate([np.full(it.shape[-1], 1 / it.shape[-1]) for it in by_task])
    order = scores.argsort(-1)
    ends = np.clip(weights[order].cumsum(-1) / len(by_task), 0.25, 0.75)
    return 2 * (np.take_along_axis(scores, order, -1) * np.diff(ends, prepend=0.25)).sum(-1)


def resampled_iqm(by_task: Sequence[np.ndarray]) -> np.ndarray:
    """A stratified bootstrap: each task draws among its own runs, or with one run among episodes.

    Args:
        by_task: Scores, shaped (runs, episodes).
    """
    rng, resampled = np.random.default_rng(0), []
    for scores in by_task:
        if len(scores) > 1:
            resampled.append(rng.choice(scores.mean(1), (_RESAMPLES, len(scores))))
        else:
            means = [rng.choice(scores[0], scores.size).mean() for _ in range(_RESAMPLES)]
            resampled.append(np.array(means)[:, None])
    return iqm(resampled)
