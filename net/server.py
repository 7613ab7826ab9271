"""The lobby's server: it lets people in, answers them, and runs the clock of their matches."""

import asyncio
import contextlib
import logging
import secrets
import socket
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from ..agents.lineups import Player
from ..core.replays import Replay
from ..core.setup import Setup
from . import messages
from .games import lobby_settings
from .guards import Connections
from .links import FAREWELL_SECONDS, Link
from .match import LobbyMatch
from .messages import Hello, Lobby, Outcome, RefusedError, Request, Result, Welcome
from .room import Member, Room
from .wire import WIRE

GREETING_SECONDS = 5.0  # for the handshake, and again for the hello
COUNTDOWN = 5.0  # seconds before a real-time match with people in it
FIRST_TURN = 3  # times as long as the others, to read the help or warm a network up

_PENALTY = 10  # what a message costs if it is refused, or if everyone must hear of it
_MOST_BEHIND = 0.25  # seconds that the clock makes up after a hitch

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Terms:
    setup: Setup
    agents: Mapping[str, Player]  # for the empty seats, by role
    agent: str  # their name
    fast: bool
    turn_seconds: float
    matches: int | None


class Server:
    def __init__(
        self,
        terms: Terms,
        room: Room,
        secret: bytes,
        on_lobby: Callable[[Lobby], object],
        on_match: Callable[[Replay, Outcome | None], object],
    ) -> None:
        """`on_match` gets no outcome for a match that was cut short."""
        self.terms, self.room, self._secret = terms, room, secret.hex()
        self.links: dict[Member, Link] = {}
        self.table: LobbyMatch | None = None
        self._on_lobby, self._on_match = on_lobby, on_match
        self._connections = Connections(Link, lambda link: link in self.links.values())
        self._lobby: Lobby | None = None  # as last announced
        self._started, self._stirred = asyncio.Event(), asyncio.Event()
        self._closing = False
        self._deadline = 0.0  # of the step that is being waited for

    async def run(self, listener: socket.socket) -> None:
        """Serves until the last match has ended, or until it is cancelled."""
        options: dict[str, Any] = {
            **WIRE,
            "origins": [None],  # so that no web page can reach a lobby through its reader's browser
            "max_size": messages.MAX_REQUEST,
            "open_timeout": GREETING_SECONDS,
            "server_header": None,
            "create_connection": self._connections.open,
        }
        async with serve(self._attend, sock=listener, **options):
            try:
                played = 0
                while played != self.terms.matches:
                    await self._started.wait()
                    await self._play()
                    played += 1
                    if played != self.terms.matches:
                        self._announce()
            finally:
                await self._dismiss()

    # Connections.

    async def _attend(self, link: Any) -> None:
        delivery, member = asyncio.create_task(link.deliver()), None
        try:
            member = await self._greet(link)
            while not link.parting:
                self._hear(member, link, await link.recv())
        except ConnectionClosed:
            pass
        except RefusedError as error:
            link.refuse(error, final=True)
        except Exception:
            _log.exception("A connection failed, and the lobby goes on without it.")
        finally:
            if member is not None and self.links.get(member) is link and not self._closing:
                self._drop(member)
            if link.parting:
                await asyncio.wait([delivery], timeout=FAREWELL_SECONDS)
            delivery.cancel()

    async def _greet(self, link: Link) -> Member:
        try:
            async with asyncio.timeout(GREETING_SECONDS):
                hello = messages.parse_request(await link.recv())
        except TimeoutError:
            raise RefusedError("idle", "No hello came in time.") from None
        if not isinstance(hello, Hello):
            raise RefusedError("malformed", "The first message must be a hello.")
        if not secrets.compare_digest(hello.secret, self._secret):
            raise RefusedError("code", "This is not the lobby's code. Ask the host for it again.")
        member = self.room.admit(hello)
        if older := self.links.get(member):
            older.refuse(RefusedError("replaced", "You joined again from elsewhere."), final=True)
        self.links[member] = link
        link.post(self._welcome(member))
        if self.table:
            self.table.set_away(member, False)
            link.post(self.table.begin_for(member))
            self._show(self.table, member)
        self._announce()
        if self._lobby:
            link.post(self._lobby)
        return member

    def _welcome(self, member: Member) -> Welcome:
        setup = self.terms.setup
        return Welcome(
            protocol=messages.PROTOCOL,
            game=setup.game.name,
            game_version=setup.game.version,
            member=member.number,
            ticket=member.ticket,
            seats=list(setup.plan.seats),
            choices=list(setup.plan.choices),
            layout={name: list(part.shape) for name, part in setup.plan.layout.items()},
            rules=lobby_settings(setup.game.name).public_rules(setup),
        )

    def _drop(self, member: Member) -> None:
        del self.links[member]
        self.room.drop(member)
        if self.table:
            self.table.set_away(member, True)
        self._changed()

    async def _dismiss(self) -> None:
        self._closing = True
        closed = RefusedError("closed", "The host closed the lobby.")
        await self._connections.dismiss(closed, 2 * FAREWELL_SECONDS)

    # Requests.

    def _hear(self, member: Member, link: Link, data: str | bytes) -> None:
        link.charge(1)
        try:
            if not link.parting:
                self._answer(member, link, messages.parse_request(data))
        except RefusedError as error:
            link.refuse(error)
            link.charge(_PENALTY)

    def _answer(self, member: Member, link: Link, request: Request) -> None:
        match request:
            case messages.Act():
                if self.table:  # otherwise it crossed the result on its way
                    self.table.receive(member, request)
                    self._stirred.set()
                return
            case messages.Choose():
                self.room.choose(member, request.role)
            case messages.Ready():
                self.room.confirm(member, request.ready)
            case messages.Start():
                self.room.check_start(member)
                self._begin()
            case Hello():
                raise RefusedError("malformed", "Only the first message may be a hello.")
        link.charge(_PENALTY)
        self._changed()

    def _changed(self) -> None:
        if self.room.due:
            self._begin()
        self._stirred.set()
        self._announce()

    def _announce(self) -> None:
        """Tells everyone how the lobby stands, if that has changed."""
        room, table = self.room, self.table
        lobby = Lobby(
            phase="playing" if room.playing else "waiting",
            members=[it.presence(bool(table and table.is_playing(it))) for it in room.members],
            creator=room.creator and room.creator.number,
            players=room.players,
            agent=self.terms.agent,
        )
        if lobby != self._lobby:
            self._lobby = lobby
            self._on_lobby(lobby)
            for link in self.links.values():
                link.post(lobby)

    # Matches.

    def _begin(self) -> None:
        terms = self.terms
        self.room.begin()
        self.table = table = LobbyMatch(terms.setup, self.room.members, terms.agents, terms.fast)
        people = any(not member.program for member in self.room.members)
        self._wait_up_to(FIRST_TURN * terms.turn_seconds if table.lockstep else COUNTDOWN * people)
        self._announce()
        for member, link in self.links.items():
            link.post(table.begin_for(member))
            self._show(table, member)
        self._started.set()

    async def _play(self) -> None:
        table, outcome = self.table, None
        assert table is not None
        try:
            await (self._run_in_lockstep if table.lockstep else self._run_in_real_time)(table)
        finally:
            replay = Replay.of(table.match)
            if table.match.ended:
                outcome = table.outcome(replay, self.terms.agent)
            self._on_match(replay, outcome)
        assert outcome is not None
        self.table = None
        self._started.clear()
        self.room.end()
        for link in self.links.values():
            link.post(Result(result=outcome))

    async def _run_in_real_time(self, table: LobbyMatch) -> None:
        loop, due = asyncio.get_running_loop(), self._deadline
        assert table.settings.tick_rate
        while not table.match.ended:
            await asyncio.sleep(due - loop.time())
            self._step(table)
            due = max(due + 1 / table.settings.tick_rate, loop.time() - _MOST_BEHIND)

    async def _run_in_lockstep(self, table: LobbyMatch) -> None:
        while not table.match.ended:
            watched = table.in_play() or any(member.seat is None for member in self.links)
            await asyncio.sleep(1 / table.settings.step_rate if watched and not table.fast else 0)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout_at(self._deadline):
                    while table.awaited():
                        self._stirred.clear()
                        await self._stirred.wait()
            self._wait_up_to(self.terms.turn_seconds)
            self._step(table)

    def _step(self, table: LobbyMatch) -> None:
        table.step()
        for member in self.links:
            if table.shows(member):
                self._show(table, member)
        if self._lobby and any(
            table.is_playing(member) != shown.playing
            for member, shown in zip(self.room.members, self._lobby.members, strict=True)
        ):
            self._announce()

    def _wait_up_to(self, seconds: float) -> None:
        self._deadline = asyncio.get_running_loop().time() + seconds

    def _show(self, table: LobbyMatch, member: Member) -> None:
        wait = max(0.0, round(self._deadline - asyncio.get_running_loop().time(), 1))
        self.links[member].post(table.frame_for(member) | {"wait": wait})
