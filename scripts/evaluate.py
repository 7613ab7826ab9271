"""`playfield eval`"""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from ..agents.evaluate.backends import Backend
from ..core.registry import load_game, split_track
from ..core.terminal import printable
from .common import options
from .common.output import keeping_result, print_json, print_table, progress_bar, remark, say

_MOSTLY = 0.5


def evaluate(
    game: Annotated[
        str,
        typer.Argument(
            metavar="GAME", help="A game from `playfield list`, or all.", show_default=False
        ),
    ],
    agent: Annotated[
        list[str] | None,
        typer.Option(
            metavar="AGENT",
            help=f"{options.AGENTS} Repeat it to compare several.",
            show_default="random and scripted",
        ),
    ] = None,
    track: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="standard or expert: fixes the rules and the opponents."),
    ] = None,
    episodes: Annotated[
        int | None,
        typer.Option(metavar="N", help="For each agent.", show_default="500, or 1000 on a track"),
    ] = None,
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
    submit: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save the result with its evidence, for `verify`."),
    ] = None,
    role: options.Role = None,
    opponents: Annotated[
        list[str] | None,
        typer.Option(
            metavar="AGENT",
            help="Who takes the other seats. Repeat it for a pool, or give held-out.",
        ),
    ] = None,
    preset: options.Preset = None,
    config: options.Config = None,
    level: options.Level = None,
    split: options.Split = "test",
    observation: options.Observation = None,
    no_hints: options.NoHints = False,
    seed: options.FirstSeed = 0,
    backend: Annotated[
        Backend, typer.Option(help="Where the episodes are played.")
    ] = Backend.LOCAL,
    address: options.Address = None,
    workers: options.Workers = None,
    json: options.Json = False,
) -> None:
    """Score agents on fixed seeds, by default on test levels. A run is scored as it trained.

    The default agents are random and scripted. --record needs a folder with no replays, and writes
    AGENT-SEED.json. A second agent of that name is AGENT~2. The paths of --plot, --record and
    --submit are checked before anything is played.
    """
    from ..agents.evaluate.evaluate import evaluate as score_agents
    from ..agents.evaluate.suite import ALL

    with keeping_result(partial(_print, json)), progress_bar(quiet_when_piped=True) as progress:
        results = score_agents(
            game,
            agent
            or ["random", "scripted" if game == ALL else load_game(split_track(game)[0]).best_bot],
            track=track,
            episodes=episodes,
            seed=seed,
            role=role,
            opponents=opponents or None,
            preset=preset,
            config=config,
            level=level,
            split=split,
            observation=observation,
            hints=False if no_hints else None,
            across_seeds=across_seeds,
            plot=plot,
            record=record,
            submit=submit,
            backend=backend,
            address=address,
            workers=workers,
            progress=progress,
        )
    if game == ALL:
        _print_suites(json, results)
    else:
        _print(json, results)
    for file in filter(None, (plot, submit)):
        remark(f"Wrote {file}.")


def _print(json: bool, results: list[dict[str, Any]]) -> None:
    from ..agents.evaluate.evaluate import caption

    for result in results:
        del result["scores"]
    if json:
        print_json(results if len(results) > 1 else results[0])
    else:
        say(printable(caption(results)) + "\n")
        _print_results(results)
    for result in results:
        if (share := result["illegal_actions"]) > _MOSTLY:
            remark(f"{share:.0%} of the actions of {result['agent']} were masked, and did nothing.")


def _print_suites(json: bool, suites: list[dict[str, Any]]) -> None:
    from ..agents.evaluate.conditions import labelled

    for task in (task for suite in suites for task in suite["tasks"]):
        del task["scores"]
    if json:
        print_json(suites if len(suites) > 1 else suites[0])
        return
    first = suites[0]
    say(f"The {first['track']} track, {first['split']} levels: {first['episodes']:,} episodes\n")
    rows = [
        [tasks[0]["task"], *(f"{it['score']:.3f} {_interval(it)}" for it in tasks)]
        for tasks in zip(*(suite["tasks"] for suite in suites), strict=True)
    ]
    rows.append(["interquartile mean", *(f"{it['iqm']:.3f} {_interval(it)}" for it in suites)])
    print_table(("", *map(labelled, suites)), rows)


def _print_results(results: list[dict[str, Any]]) -> None:
    """A column for each agent, since a game may have more milestones than a terminal has room."""
    from ..agents.evaluate.conditions import labelled

    columns = [_column(result) for result in results]
    names = dict.fromkeys(name for column in columns for name in column)
    rows = [(name, *(column.get(name, "-") for column in columns)) for name in names]
    print_table(("", *map(labelled, results)), rows)


def _column(result: dict[str, Any]) -> dict[str, str]:
    keys = list(result)
    figures = {key: result[key] for key in keys[keys.index("ci95") + 1 :]} | result["milestones"]
    column = {"score": f"{result['score']:.3f}", "95% interval": _interval(result)}
    if by_opponent := figures.get("by_opponent"):
        column["worst"] = f"{figures.pop('worst'):.3f}"
        for name, it in by_opponent.items():
            column[f"against {name}"] = f"{it['score']:.3f} {_interval(it)}".removesuffix(" -")
    return column | {name: _number(it) for name, it in figures.items() if type(it) in (int, float)}


def _interval(result: dict[str, Any]) -> str:
    return "-" if result["ci95"] is None else f"± {result['ci95']:.3f}"


def _number(value: float) -> str:
    return f"{value:,.3f}" if abs(value) < 10 else f"{value:,.1f}"
