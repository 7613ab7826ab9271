"""`playfield tournament`"""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from ..core.errors import InputError, import_part
from .common import options
from .common.output import keeping_result, print_json, print_table, progress_bar, remark, say


def tournament(
    game: options.GameName,
    agent: Annotated[
        list[str] | None,
        typer.Option(
            metavar="AGENT",
            help=f"{options.AGENTS} Repeat it for each agent. scripted always takes part.",
            show_default="random and every style of the bot",
        ),
    ] = None,
    games: Annotated[
        int, typer.Option(metavar="N", help="In all. It is rounded up to whole seeds.")
    ] = 1000,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the results, as PNG, SVG or PDF.")
    ] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Save each game as a replay.")
    ] = None,
    preset: options.Preset = None,
    config: options.Config = None,
    level: options.Level = None,
    split: options.Split = "test",
    observation: options.Observation = None,
    no_hints: options.NoHints = False,
    seed: options.FirstSeed = 0,
    json: options.Json = False,
) -> None:
    """Rate agents against one another, in a game of several seats."""
    from ..agents.lookup import built_in_names
    from ..core.registry import load_game, split_track

    play = import_part("agents.tournaments.tournament").tournament
    with keeping_result(partial(_print, json)), progress_bar(quiet_when_piped=True) as progress:
        result = play(
            game,
            agent or built_in_names(load_game(split_track(game)[0])),
            games=games,
            seed=seed,
            preset=preset,
            config=config,
            level=level,
            split=split,
            observation=observation,
            hints=False if no_hints else None,
            plot=plot,
            record=record,
            progress=progress,
        )
    _print(json, result)
    if plot and result["games"]:
        remark(f"Wrote {plot}.")
    if result["interrupted"]:
        raise KeyboardInterrupt
    if failures := [f"{it['agent']} failed with {it['error']}" for it in result["failed"]]:
        kept = f"The {result['games']:,} finished games are kept."
        raise InputError("\n".join([*failures, kept]))


def _print(json: bool, result: dict[str, Any]) -> None:
    if json:
        print_json(result)
    elif result["games"]:
        _print_result(result)


def _print_result(result: dict[str, Any]) -> None:
    from ..agents.evaluate.conditions import in_words, labelled
    from ..agents.tournaments.standings import pairwise_caption

    ratings, table = result["ratings"], result["pairwise"]
    roles = result["roles"] if len(result["roles"]) > 1 else []
    say(f"{in_words(result)}: {result['games']:,} games on {result['seeds']:,} seeds\n")
    print_table(
        ("agent", "Elo", "score", *(f"Elo as {role}" for role in roles)),
        [
            (
                labelled(it),
                _elo(it),
                f"{it['score']:.3f}",
                *(_elo(it["roles"].get(r)) for r in roles),
            )
            for it in ratings
        ],
    )
    names = [it["agent"] for it in ratings]
    say(f"\n{pairwise_caption(result['roles'])}\n")
    shares = [[table.get(one, {}).get(other) for other in names] for one in names]
    print_table(
        ("", *names),
        [
            (name, *("-" if share is None else f"{share:.0%}" for share in row))
            for name, row in zip(names, shares, strict=True)
        ],
    )


def _elo(rating: dict[str, Any] | None) -> str:
    if rating is None:
        return "-"
    return f"{rating['elo']:.0f}" + (f" ± {rating['ci95']:.0f}" if rating["ci95"] else "")
