"""`playfield join`"""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.errors import InputError, import_part
from .common import options
from .common.lobby import LobbyLog, print_result
from .common.output import remark

if TYPE_CHECKING:
    from ..net.client.program import Program

CodeWords = Annotated[
    list[str],
    typer.Argument(metavar="CODE", help="From the host. Case, spaces and dashes do not matter."),
]
Agent = Annotated[
    str | None,
    typer.Option(
        metavar="AGENT",
        help="Who plays: random, scripted, another style, a run folder or module:name.",
        show_default="you, in a window",
    ),
]
Role = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="A role of the game, a team such as team-2, or observer.",
        show_default="the first with a free seat",
    ),
]
Name = Annotated[
    str | None,
    typer.Option(metavar="TEXT", help="A nickname.", show_default="the agent's, or the app's"),
]
Matches = Annotated[
    int, typer.Option(metavar="N", min=1, help="How many a program plays before it leaves.")
]


def join(
    words: CodeWords,
    agent: Agent = None,
    role: Role = None,
    name: Name = None,
    matches: Matches = 1,
    json: options.Json = False,
) -> None:
    """Join a lobby, in a window or as a program. Join again to return to your seat.

    A program gets the default observation. One that needs pixels or no hints can only be the host's
    --agent.
    """
    import_part("net.client.client")
    from ..net.messages import OBSERVER, check_nickname, nickname_from
    from ..net.short_codes import read_code

    code = read_code(" ".join(words))
    name = None if name is None else check_nickname(name)
    agent = None if agent == "human" else agent
    if agent and role == OBSERVER:
        remark("An observer does not act, so --agent has no effect.")
        agent = None
    elif agent is None and not json:
        if matches > 1:
            raise InputError("--matches is for a program. In a window, you choose when to leave.")
        return import_part("app.lobby.launch").join_in_window(code, name, role)
    if agent is None and role != OBSERVER:
        raise InputError("With --json there is no window. Give --agent, or --role observer.")
    name = name or nickname_from(Path(agent or OBSERVER).name)
    return _run(import_part("net.client.program").Program(code, name, agent, role), matches, json)


def _run(program: "Program", matches: int, json: bool) -> None:
    from ..net.client.client import Interrupted
    from ..net.messages import Begin, Lobby, Result, Welcome

    log, seats, seat = LobbyLog(), [], None
    with closing(program.run()) as events:
        for event in events:
            match event:
                case Welcome():
                    seats = event.seats
                case Lobby():
                    log.tell(event)
                case Interrupted():
                    remark("The connection broke. Trying again.")
                case Begin():
                    seat = None if event.seat is None else seats[event.seat]
                    remark(f"Playing as {seat}." if seat else "Observing.")
                case Result():
                    print_result(event.result, json, seat=seat)
                    if (matches := matches - 1) == 0:
                        return
