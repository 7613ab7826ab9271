"""`playfield play`"""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..agents.setups import make_setup
from ..core.errors import InputError, MissingExtraError, import_part
from ..core.files.disk import check_writable
from ..core.registry import find_entry, id_arguments, split_track
from .common import web as browser
from .common.options import Config, Level, Opponents, Preset, Role, Seed
from .common.output import remark
from .common.terminal import export_dungeon, play_in_terminal

if TYPE_CHECKING:
    from ..app.play.local_match import LocalMatch
    from ..core.setup import Setup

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
        show_default="a window, unless the game is made for the terminal",
    ),
]
Players = Annotated[
    int,
    typer.Option(
        metavar="N", min=1, help="How many people share the keyboard, if the game allows."
    ),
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
    web: browser.Web = False,
    web_port: browser.Port = None,
    web_bind: browser.Bind = None,
    json: Annotated[
        bool, typer.Option("--json", help="With --web, print the link as JSON.")
    ] = False,
) -> None:
    """Play a game yourself. With no game named, open the app."""
    given = {"level": level, "preset": preset, "config": config, "seed": seed, "role": role}
    given |= {"opponents": opponents, "record": record, "terminal": terminal, "export": export}
    in_browser = browser.is_wanted(web, web_port, web_bind)
    if record:
        check_writable(record)
    if json and not in_browser:
        raise InputError("--json goes with --web, whose link it prints.")
    if in_browser and (terminal or export):
        raise InputError("--web does not go with --terminal or --export.")
    if game is None:
        if named := [name for name, it in given.items() if it is not None] + ["players"] * (
            players > 1
        ):
            raise InputError(f"--{named[0]} needs a game. `playfield list` names them.")
        launch = import_part("app.launch")
        browser.serve(web, web_port, web_bind, json)
        launch.main()
        return
    game, preset = split_track(game)[0], preset or id_arguments(game).get("preset")
    entry = find_entry(game)
    if (role or opponents) and not entry.multi_agent:
        raise InputError(
            f"--{'role' if role else 'opponents'} is for games of several seats, not {entry.name}."
        )
    if players > 1 and (terminal or export):
        raise InputError("--players needs the window, so not --terminal or --export.")
    if terminal is None:
        terminal = entry.text_first and players == 1 and not in_browser
    if export or terminal:
        env = _make_env(entry.env_id, preset, config, level, role, opponents)
        if export:
            export_dungeon(env, seed, export)
        else:
            _warn_in_terminal(env.match.setup, opponents)
            play_in_terminal(env, seed, record)
        return
    from .common.seats import seat_people

    direct, setup = import_part("app.direct"), make_setup(game, preset, config, level)
    seed = int(import_part("app.play.local_match").new_seed()) if seed is None else seed
    names, agents = seat_people(setup, seed, players, role, opponents or ())
    label = ", ".join(filter(None, [level and Path(level).stem, preset, config and config.name]))
    who = direct.Players(names, names.index("human"), agents, label or "usual rules")
    browser.serve(web, web_port, web_bind, json)
    _play_in_window(setup, seed, who, record, json)


def _make_env(
    env_id: str,
    preset: str | None,
    config: Path | None,
    level: str | None,
    role: str | None,
    opponents: list[str] | None,
) -> Any:
    import gymnasium

    from ..agents.lookup import imported_if_dotted

    options: dict[str, Any] = {"role": role} if role else {}
    if opponents:
        options["opponents"] = [imported_if_dotted(name) for name in opponents]
    return gymnasium.make(env_id, preset=preset, config=config, level=level, **options).unwrapped


def _warn_in_terminal(setup: "Setup", opponents: list[str] | None) -> None:
    """Gives the warning that the app would, such as of a game that may stall."""
    if len(setup.plan.seats) > 1:
        with contextlib.suppress(MissingExtraError):  # a game's menu entry needs pygame
            menu = import_part("app.menus.catalogue").menu_of(find_entry(setup.game).key)
            if warning := menu.warning(setup.config, opponents or setup.game.styles[:1]):
                remark(warning)


def _play_in_window(setup: "Setup", seed: int, who: Any, record: Path | None, quiet: bool) -> None:
    """Plays one game after another, for as long as the person asks for more."""
    from ..core.files.replays import Replay

    failures: list[InputError] = []

    def report(local_match: "LocalMatch", saved: bool) -> None:
        match = local_match.match
        if not local_match.waited_for:
            (remark if quiet else print)(_scores(local_match))
        elif saved:
            remark("The game is saved. To go on with it, run `playfield play` and press Continue.")
        if record and match.history:
            try:
                Replay.of(match).save(record)
            except InputError as error:
                failures.append(error)
            else:
                remark(f"Saved the replay to {record}.")

    import_part("app.direct").play(setup, seed, who, report)
    if failures:
        raise failures[-1]


def _scores(local_match: "LocalMatch") -> str:
    match, people = local_match.match, local_match.people
    scores = {match.setup.plan.seats[seat]: match.report(seat)["score"] for seat in people}
    if len(people) == 1:
        return f"Score {match.report(people[0])['score']:.3f}, seed {match.seed}"
    return (
        f"Scores {', '.join(f'{seat} {it:.3f}' for seat, it in scores.items())}, seed {match.seed}"
    )
