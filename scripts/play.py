"""`playfield play`"""

import gc
import itertools
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from ..core.errors import InputError, import_part
from ..envs.table import find_entry
from .options import NO_PRESET, Config, Level, Opponents, Preset, Role, Seed
from .output import remark
from .party import Party
from .terminal import export_dungeon, play_in_terminal

AnyGame = Annotated[
    str | None,
    typer.Argument(
        metavar="[GAME]",
        help="A game from `playfield list`.",
        show_default="the app, with them all",
    ),
]
Record = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Save the last game played as a replay.")
]
Terminal = Annotated[
    bool | None,
    typer.Option(
        "--terminal/--window",
        help="Type commands, or use a window.",
        show_default="the terminal for treasure-dungeon, else a window",
    ),
]
Players = Annotated[
    int, typer.Option(metavar="N", min=1, help="How many people share the keyboard, in survival.")
]
Export = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write the dungeon as JSON, and do not play.")
]


def play(
    game: AnyGame = None,
    level: Level = None,
    preset: Preset = None,
    config: Config = None,
    seed: Seed = None,
    role: Role = None,
    opponents: Opponents = None,
    players: Players = 1,
    record: Record = None,
    terminal: Terminal = None,
    export: Export = None,
) -> None:
    """Play a game yourself. With no game named, open the app."""
    if game is None:
        given = [
            name for name, value in (locals() | {"players": None}).items() if value is not None
        ]
        given += ["players"] * (players > 1)
        if given:
            raise InputError(f"--{given[0]} needs a game, as in `playfield play gem-defense`.")
        import_part("app.launch").main()
        return
    import gymnasium

    entry = find_entry(game)
    sides = {name: value for name, value in (("role", role), ("opponents", opponents)) if value}
    if sides and not entry.multi_agent:
        raise InputError(f"--{next(iter(sides))} is for games of several seats, not {entry.name}.")
    if entry.multi_agent and preset is None and config is None:
        preset = entry.benchmark  # under the plain rules, a bot may flee for ever
    preset = None if preset == NO_PRESET else preset
    options = {"preset": preset, "config": config, "level": level, **sides}
    if players > 1:
        if terminal or export:
            raise InputError("--players needs the window, so not --terminal or --export.")
        party = Party(entry, players, options)
        _play_in_window(party.env, party.play, seed, record)
    elif export:
        export_dungeon(gymnasium.make(entry.env_id, **options).unwrapped, seed, export)
    elif entry.text_first if terminal is None else terminal:
        play_in_terminal(gymnasium.make(entry.env_id, **options).unwrapped, seed, record)
    else:
        env = gymnasium.make(entry.env_id, render_mode="human", **options).unwrapped
        player = import_part("render.human").HumanAgent(env)
        _play_in_window(env, partial(_play_alone, env, player), seed, record)


def _play_in_window(
    env: Any, play_one: Callable[[dict[str, Any]], None], seed: int | None, record: Path | None
) -> None:
    """Plays one game after another, for as long as the person asks for more."""
    screen = env.display.screen
    screen.result_seconds = 0  # the buttons keep the result up
    start: dict[str, Any] | None = {"seed": seed}
    try:
        while start is not None:
            try:
                play_one(start)
            finally:  # a game that was left midway is worth keeping too
                if record and env.match.history:
                    env.save_replay(record)
                    remark(f"Saved the replay to {record}.")
            sequels = _sequels(env.match, screen.stage.result)
            start = sequels[screen.choose(list(sequels))]
    finally:
        env.close()


def _play_alone(env: Any, player: Any, start: dict[str, Any]) -> None:
    observation, _ = env.reset(**start)
    gc.freeze()  # a full collection over all of Numba's objects would stall several frames
    while not env.match.ended:
        observation, *_ = env.step(player(observation))
    print(f"Score {env.match.report(player.seat)['score']:.3f}, seed {env.match.seed}")


def _sequels(match: Any, result: Any) -> dict[str, dict[str, Any] | None]:
    """The buttons under the result, each with its arguments for `reset`."""
    from ..core.setup import level_names

    setup = match.setup
    sequels: dict[str, dict[str, Any] | None] = {}
    if setup.level is None:
        sequels["New game"] = {}
    elif result and result.won:
        for name, following in itertools.pairwise(level_names(setup.game)):
            if setup.with_level(name).level == setup.level:
                sequels["Next level"] = {"options": {"level": following}}
    return sequels | {"Play again": {"seed": match.seed}, "Quit": None}
