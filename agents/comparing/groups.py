"""Sorts runs into groups that differ only in their seeds, and scores each group."""

import csv
import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...core.errors import InputError
from ...core.files.disk import read_text
from ...core.registry import EXPERT, benchmark_of, find_entry
from ..evaluate import suite
from ..evaluate.conditions import in_words
from ..evaluate.evaluate import Progress, distinct, evaluate
from ..evaluate.tracks import STANDARD, TEST
from ..evaluate.trained_rules import trained_rules
from ..plots import VALIDATION
from ..train.run import Run
from .published import Curve, Method, published


class Panel(NamedTuple):
    """One task under one set of rules."""

    title: str
    groups: dict[str, Method]  # the user's
    published: dict[str, Method]


def compare(names: Sequence[str], episodes: int, progress: Progress) -> list[Panel]:
    """`names` are run folders. Each may have `{task}` and `{seed}`."""
    groups: dict[tuple[str, str], list[Path]] = {}
    for folder in _folders(names):
        run = Run.load(folder)
        method = [run.setup.to_plain(), run.recipe.model_dump(), run.budget.model_dump(), run.kind]
        for role in run.roles:
            groups.setdefault((json.dumps(method, default=str), role), []).append(folder)
    panels: dict[str, Panel] = {}
    for done, ((_, role), folders) in enumerate(groups.items()):
        progress(done / len(groups), str(folders[0]))
        game, track = Run.load(folders[0]).setup.game, _track_of(folders[0])
        entry, options = find_entry(game), {"track": track, "role": role, "episodes": episodes}
        result = evaluate(entry.env_id, folders, across_seeds=len(folders) > 1, **options)[-1]
        task = entry.task_for(result["preset"], role)
        rules = {key: result[key] for key in ("game", "game_version", "preset", "config", "level")}
        title = in_words(rules | {"track": track, "split": TEST}).removesuffix(f", {TEST} levels")
        title = title.replace(game.title, task.title if task.role or task.preset else game.title, 1)
        new = Panel(title, {}, published(game, track, task.name))
        panel = panels.setdefault(json.dumps([rules, track, role]), new)
        label = distinct([*panel.groups, _label_of(folders)])[-1]
        curves = [curve_of(it, role) for it in folders]
        panel.groups[label] = Method(score=result["score"], ci95=result["ci95"], curves=curves)
    return list(panels.values())


def curve_of(folder: Path, role: str) -> Curve:
    """A run's validation scores."""
    file = folder / "curve.csv"
    rows: Any = csv.DictReader(read_text(file, 1 << 30).splitlines())
    try:
        own = (it for it in rows if (it["kind"], it["role"]) == (VALIDATION, role))
        return [(int(it["steps"]), round(float(it["score"]), 4)) for it in own]
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{file}, line {rows.line_num}: this is not a run's curve.") from None


def _folders(names: Iterable[str]) -> list[Path]:
    found = []
    for name in names:
        tasks = [task.name for _, task in suite.suite_tasks()] if suite.TASK in name else [""]
        found += [Path(it) for task in tasks for it in suite.agents_of(name, task)]
    return list(dict.fromkeys(found))


def _track_of(folder: Path) -> str | None:
    """The track whose rules the run trained under, if it may be scored there."""
    run = Run.load(folder)
    game, (rules,) = run.setup.game, trained_rules([folder], run.setup.game)
    if rules.config or rules.level or run.setup.split == TEST:
        return None
    if find_entry(game).task_for(rules.preset, None).preset:
        return STANDARD if run.kind.hints else EXPERT
    if rules.preset == EXPERT:
        return None if run.kind.hints else EXPERT
    return STANDARD if rules.preset == benchmark_of(game) else None


def _label_of(folders: Sequence[Path]) -> str:
    """What their names have in common."""
    names = [it.resolve().name for it in folders]
    if len(names) == 1:
        return names[0]
    shared = os.path.commonprefix(names)  # noqa: RUF071 (these are names, not paths)
    return shared.rstrip("0123456789").rstrip("-_. ") or folders[0].resolve().parent.name
