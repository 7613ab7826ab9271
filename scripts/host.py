"""`playfield host`"""

import contextlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..core.errors import InputError, import_part
from ..core.files.folders import data_folder
from ..core.stopping import stop_requests
from .common import options
from .common import web as browser
from .common.lobby import LobbyLog, print_line, print_result
from .common.output import remark, say

if TYPE_CHECKING:
    from ..net.server.host import Host, Notice, Played

Agent = Annotated[
    str,
    typer.Option(
        metavar="AGENT",
        help="Who takes the empty seats: scripted, another style, a run folder or module:name.",
    ),
]
Players = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=1,
        help="Start once this many players are ready. Any others get 30 seconds more.",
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
    typer.Option(metavar="FILE", help="A new file for the replay.", show_default="the data folder"),
]
Web = Annotated[
    bool, typer.Option("--web", help="Also print a link by which guests join in a browser.")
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
    web: Web = False,
    web_port: browser.Port = None,
    preset: options.Preset = None,
    config: options.Config = None,
    level: options.Level = None,
    json: options.Json = False,
) -> None:
    """Open a lobby for people and programs, and print its code.

    Later matches of --record go to NAME-2.json and so on. With --json, the first line has the code,
    and any short_code and url. The last has the result.
    """
    if turn_seconds is not None and not 0.01 <= turn_seconds <= 3600:
        raise InputError("--turn-seconds must be a number from 0.01 to 3600.")
    from ..agents.setups import make_setup
    from ..net.games import lobby_settings

    make_host, records = import_part("net.server.host").Host, import_part("app.lobby.records")
    guests = import_part("app.lobby.guest_link") if browser.is_wanted(web, web_port) else None
    setup = make_setup(game, preset, config, level)
    if turn_seconds and not fast and lobby_settings(setup.game).tick_rate:
        raise InputError(f"{setup.game.title} waits for nobody, so --turn-seconds needs --fast.")
    rules = (
        f"Rules: {setup.preset}",
        config and "changed by the host",
        level and f"on {Path(level).stem}",
    )
    hosting: dict[str, Any] = {"agent": agent, "players": players, "fast": fast, "record": record}
    hosting["label"] = ", ".join(filter(None, rules))
    hosting |= {"turn_seconds": turn_seconds, "matches": matches or (1 if players else None)}
    hosting["keep"] = partial(records.keep, records.Library(data_folder()))
    lobby: Host = make_host(setup, bind=bind, port=port, address=address, **hosting)
    with stop_requests() as stop, lobby, contextlib.ExitStack() as stack:
        link = guests and stack.enter_context(guests.GuestLink(lobby, web_port))
        _invite(lobby, link and link.url, json)
        _follow(lobby.notices(stop=stop), json)
        if stop.is_set():
            raise KeyboardInterrupt
        if link:
            link.linger()


def _invite(lobby: "Host", url: str | None, json: bool) -> None:
    code, short, setup = lobby.code, lobby.short_code, lobby.match_settings.setup
    if json:
        more = {"short_code": short and str(short), "url": url}
        line = {"code": str(code), **{key: value for key, value in more.items() if value}}
        line |= {"address": code.host, "port": code.port, "game": setup.game.name}
        print_line(line | {"seats": setup.plan.seats})
    else:
        say(f"A lobby for {setup.game.title} is open at {code.place}. Join it with:")
        say(f"\n    playfield join {code}\n")
        if short:
            say(f"or, on this network:\n\n    playfield join {short}\n")
        if url:
            say(f"or, in a browser:\n\n    {url}\n")
    if lobby.is_open:
        remark("It is open to the network, and its traffic is not encrypted.")
        _name_the_address(code.host)
    else:
        remark("Only this machine can join. --bind 0.0.0.0 opens a lobby to the network.")
    if players := lobby.room.players:
        remark(f"Waiting for {players} ready player{'s' * (players > 1)}.")
    else:
        remark("The first person to join starts the match. With --players it starts by itself.")


def _name_the_address(address: str) -> None:
    from ..net.server.interfaces import local_interfaces

    found = local_interfaces()
    chosen = next((it for it in found if it.address == address), address)
    others = ", ".join(str(it) for it in found if it is not chosen)
    remark(f"The code has the address {chosen}.")
    if others:
        remark(f"This machine also has {others}. Choose one with --address.")


def _follow(notices: Iterator["Notice"], json: bool) -> None:
    from ..net.messages import Lobby

    log = LobbyLog()
    for notice in notices:
        if isinstance(notice, str):
            remark(notice)
        elif isinstance(notice, Lobby):
            log.tell(notice)
        else:
            _report(notice, json)


def _report(played: "Played", json: bool) -> None:
    if played.problem:
        remark(played.problem)
    if played.replay:
        remark(f"Saved the {'' if played.outcome else 'unfinished '}replay to {played.replay}.")
    if played.outcome:
        print_result(played.outcome, json, replay=played.replay and str(played.replay))
