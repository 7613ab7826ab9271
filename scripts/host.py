"""`playfield host`"""

import contextlib
import signal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..core.errors import InputError, import_part
from . import options
from .lobby import Chronicle, print_line, print_result
from .output import remark

if TYPE_CHECKING:
    from ..net.host import Host, Played

Agent = Annotated[
    str,
    typer.Option(
        metavar="AGENT", help="Who takes the empty seats: scripted, another style or a run folder."
    ),
]
Players = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=1,
        help="Start once this many players, and all who are present, are ready.",
        show_default="the first person to join starts it",
    ),
]
Fast = Annotated[
    bool, typer.Option("--fast", help="Among programs, step as soon as all have acted.")
]
TurnSeconds = Annotated[
    float | None,
    typer.Option(
        metavar="N",
        help="How long a step waits for a player before the bot stands in.",
        show_default="10, or 2 with --fast",
    ),
]
Matches = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=1,
        help="Close after this many.",
        show_default="1 with --players, or else until Ctrl-C",
    ),
]
Bind = Annotated[
    str,
    typer.Option(metavar="IP", help="Where to listen. 0.0.0.0 opens the lobby to the network."),
]
Port = Annotated[
    int, typer.Option(metavar="N", min=0, max=65535, help="The port.", show_default="a free one")
]
Address = Annotated[
    str | None,
    typer.Option(
        metavar="HOST[:PORT]",
        help="Where the others reach this machine, for the code.",
        show_default="found from --bind",
    ),
]
Record = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Where to save the replay.", show_default="the data folder"),
]


def host(
    game: options.GameName,
    agent: Agent = "scripted",
    players: Players = None,
    fast: Fast = False,
    turn_seconds: TurnSeconds = None,
    matches: Matches = None,
    bind: Bind = "127.0.0.1",
    port: Port = 0,
    address: Address = None,
    record: Record = None,
    preset: options.Preset = None,
    config: options.Config = None,
    level: options.Level = None,
    json: options.Json = False,
) -> None:
    """Open a lobby for people and programs, and print its code."""
    if turn_seconds is not None and not 0.01 <= turn_seconds <= 3600:
        raise InputError("--turn-seconds must be a number from 0.01 to 3600.")
    make_host = import_part("net.host").Host
    setup = options.make_setup(game, options.benchmark_unless(game, preset), config, level)
    terms: dict[str, Any] = {"agent": agent, "players": players, "fast": fast, "record": record}
    terms |= {"turn_seconds": turn_seconds, "matches": matches or (1 if players else None)}
    lobby: Host = make_host(setup, bind=bind, port=port, address=address, **terms).open()
    with contextlib.suppress(ValueError):  # only the main thread may
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _invite(lobby, players, json)
        _follow(lobby, json)
    except KeyboardInterrupt:
        lobby.close()
        _follow(lobby, json, quiet=True)
        raise
    finally:
        lobby.close()


def _invite(lobby: "Host", players: int | None, json: bool) -> None:
    code, setup = lobby.code, lobby.terms.setup
    if json:
        place = {"address": code.host, "port": code.port}
        print_line({"code": str(code), **place, "game": setup.game.name, "seats": setup.plan.seats})
    else:
        print(f"A lobby for {setup.game.title} is open at {code.place}. Join it with:")
        print(f"\n    playfield join {code}\n", flush=True)
    if lobby.is_open:
        remark("It is open to the network, and its traffic is not encrypted.")
    else:
        remark("Only this machine can join. --bind 0.0.0.0 opens a lobby to the network.")
    if players is None:
        remark("The first person to join starts the match. With --players it starts by itself.")


def _follow(lobby: "Host", json: bool, quiet: bool = False) -> None:
    from ..net.messages import Lobby

    chronicle = Chronicle()
    for notice in lobby.notices():
        if not isinstance(notice, Lobby):
            _report(notice, json)
        elif not quiet:
            chronicle.tell(notice)


def _report(played: "Played", json: bool) -> None:
    if played.problem:
        remark(played.problem)
    if played.replay:
        remark(f"Saved the {'' if played.outcome else 'unfinished '}replay to {played.replay}.")
    if played.outcome:
        print_result(played.outcome, json, replay=played.replay and str(played.replay))
