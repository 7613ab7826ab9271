"""`playfield eval`"""

from typing import Annotated, Any

import typer

from ..envs.table import find_entry
from . import options
from .output import print_json, print_table, progress_bar

_NOT_FIGURES = ("score", "ci95", "milestones")


def evaluate(
    game: options.GameName,
    agent: Annotated[
        list[str] | None,
        typer.Option(
            metavar="AGENT",
            help="random, scripted, another style or a run folder. Repeat it to compare several.",
            show_default="random and scripted",
        ),
    ] = None,
    episodes: Annotated[int, typer.Option(metavar="N", help="For each agent.")] = 500,
    role: options.Role = None,
    opponents: options.Opponents = None,
    preset: options.Preset = None,
    config: options.Config = None,
    level: options.Level = None,
    split: options.Split = "test",
    seed: options.FirstSeed = 0,
    json: options.Json = False,
) -> None:
    """Score agents on fixed seeds, by default on test levels under the benchmark preset."""
    from ..agents.evaluation import play_groups, summarise
    from ..agents.lineups import DEFAULT_OPPONENTS, Cast
    from ..agents.policies import roles_played

    preset = options.benchmark_unless(game, preset)
    setup = options.make_setup(game, preset, config, level, split)
    names = list(dict.fromkeys(agent or ("random", setup.game.styles[0])))
    if role is None:  # the same for all, and one that the trained agents can play
        role = min((roles_played(name, setup) for name in names), key=len)[0]
    casts = [Cast.named(name, setup, role, opponents) for name in names]
    task = {
        "game": find_entry(game).name,
        "game_version": setup.game.version,
        "preset": preset,
        "config": config and str(config),
        "level": level,
        "split": split,
        "seed": seed,
        "episodes": episodes,
    }
    if casts[0].pools:
        task |= {"role": casts[0].role, "opponents": opponents or list(DEFAULT_OPPONENTS)}
    results: dict[str, dict[str, Any]] = {}
    with progress_bar(quiet_when_piped=True) as show:
        for name, cast in zip(names, casts, strict=True):
            outcomes = []
            for group in play_groups(cast, episodes, seed):
                outcomes += group
                show((len(results) + len(outcomes) / episodes) / len(names), name)
            results[name] = summarise(cast, outcomes)
    if json:
        objects = [{"agent": name, **task, **result} for name, result in results.items()]
        print_json(objects if len(objects) > 1 else objects[0])
    else:
        print(_caption(setup.game.title, task))
        _print_results(results)


def _caption(title: str, task: dict[str, Any]) -> str:
    where = f"level {task['level']}" if task["level"] else f"{task['split']} levels"
    parts = [title, task["preset"] and f"preset {task['preset']}", task["config"], where]
    if "role" in task:
        parts.append(f"as {task['role']} against {' and '.join(task['opponents'])}")
    return f"{', '.join(filter(None, parts))}: the mean of {task['episodes']:,} episodes\n"


def _print_results(results: dict[str, dict[str, Any]]) -> None:
    """A column for each agent, since a game may have more milestones than a terminal has room."""
    columns = [
        {
            "score": f"{it['score']:.3f}",
            "95% interval": it["ci95"] is not None and f"± {it['ci95']:.3f}",
        }
        | {name: _number(value) for name, value in it.items() if name not in _NOT_FIGURES}
        | {name: _number(value) for name, value in it["milestones"].items()}
        for it in results.values()
    ]
    rows = [(name, *(column.get(name) or "-" for column in columns)) for name in columns[0]]
    print_table(("", *results), rows)


def _number(value: float) -> str:
    return f"{value:,.3f}" if abs(value) < 10 else f"{value:,.1f}"
