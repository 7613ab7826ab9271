"""`playfield eval`"""

import re
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..core.errors import InputError, import_part
from ..envs.table import find_entry
from . import options
from .output import print_json, print_table, progress_bar, remark

if TYPE_CHECKING:
    from ..agents.lineups import Cast

MEAN = "mean"  # the name of the result across training seeds

_NOT_FIGURES = ("score", "ci95", "milestones")


def evaluate(
    game: options.GameName,
    agent: Annotated[
        list[str] | None,
        typer.Option(
            metavar="AGENT",
            help=f"{options.AGENTS} Repeat it to compare several.",
            show_default="random and scripted",
        ),
    ] = None,
    episodes: Annotated[int, typer.Option(metavar="N", help="For each agent.")] = 500,
    across_seeds: Annotated[
        bool,
        typer.Option("--across-seeds", help="The agents are runs of one method: add their mean."),
    ] = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the scores, as PNG, SVG or PDF.")
    ] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Save each episode as a replay.")
    ] = None,
    role: options.Role = None,
    opponents: options.Opponents = None,
    preset: options.Preset = None,
    config: options.Config = None,
    level: options.Level = None,
    split: options.Split = "test",
    seed: options.FirstSeed = 0,
    backend: Annotated[
        options.Backend, typer.Option(help="Where the episodes are played.")
    ] = options.Backend.LOCAL,
    address: options.Address = None,
    workers: options.Workers = None,
    json: options.Json = False,
) -> None:
    """Score agents on fixed seeds, by default on test levels under the benchmark preset."""
    from ..agents import evaluation
    from ..agents.lineups import DEFAULT_OPPONENTS, Cast
    from ..agents.policies import imported_if_dotted, roles_played

    options.check_backend(backend, address, workers)
    if plot:
        import_part("agents.curves").check_picture_name(plot)
    preset = options.benchmark_unless(game, preset)
    setup = options.make_setup(game, preset, config, level, split)
    groups = evaluation.seed_groups(setup, episodes, seed)
    agents = {name: imported_if_dotted(name) for name in agent or ("random", setup.game.styles[0])}
    if across_seeds and len(set(agent or ())) < 2:
        raise InputError("--across-seeds needs two runs or more, each named with --agent.")
    if role is None:  # the same for all, and one that the trained agents can play
        role = min((roles_played(it, setup) for it in agents.values()), key=len)[0]
    rivals = [*map(imported_if_dotted, opponents or ())]
    casts = {name: Cast.named(it, setup, role, rivals) for name, it in agents.items()}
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
    if len(setup.plan.seats) > 1:
        task |= {"role": role, "opponents": opponents or list(DEFAULT_OPPONENTS)}
    cluster = options.ray_cluster(address, workers) if backend == options.Backend.RAY else None
    with cluster or nullcontext():
        results = _score(casts, groups, (cluster or evaluation).play_groups, record)
    if across_seeds:
        results[MEAN] = evaluation.across_seeds(list(results.values()))
    caption = _caption(setup.game.title, task)
    if json:
        objects = [{"agent": name, **task, **result} for name, result in results.items()]
        print_json(objects if len(objects) > 1 else objects[0])
    else:
        print(caption, end="\n\n")
        _print_results(results)
    if plot:
        scores = {name: (result["score"], result["ci95"]) for name, result in results.items()}
        import_part("agents.curves").draw_scores(plot, caption, scores)
        remark(f"Wrote {plot}.")


def _score(
    casts: dict[str, "Cast"], groups: list[list[int]], play: Any, record: Path | None
) -> dict[str, dict[str, Any]]:
    from ..agents.evaluation import replay_of, summarise

    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)  # as in Ray's workers: rounding can differ with the count
    results: dict[str, dict[str, Any]] = {}
    with progress_bar(quiet_when_piped=True) as show:
        for name, cast in casts.items():
            outcomes, stem = [], re.sub(r"\W+", "-", name).strip("-")
            for done, group in enumerate(play(cast, groups, record is not None), 1):
                outcomes += group
                for outcome in group if record else ():
                    replay_of(cast.setup, outcome).save(f"{record}/{stem}-{outcome.seed}.json")
                show((len(results) + done / len(groups)) / len(casts), name)
            results[name] = summarise(cast, outcomes)
    return results


def _caption(title: str, task: dict[str, Any]) -> str:
    where = f"level {task['level']}" if task["level"] else f"{task['split']} levels"
    parts = [title, task["preset"] and f"preset {task['preset']}", task["config"], where]
    if "role" in task:
        parts.append(f"as {task['role']} against {' and '.join(task['opponents'])}")
    return f"{', '.join(filter(None, parts))}: the mean of {task['episodes']:,} episodes"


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
