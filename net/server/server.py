"""The lobby's server: it lets people in, answers them, and runs the clock of their matches."""

import asyncio
import contextlib
import logging
import secrets
import socket
from collections.abc import Callable
from typing import Any, NamedTuple

from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from ...core.files.replays import Replay
from .. import messages
from ..games import lobby_settings
from ..guards import Connections
from ..messages import Hello, Lobby, Outcome, Recording, RefusedError, Request, Result, Welcome
from ..places import places_of
from ..short_codes import Guesses
from ..wire import TIMEOUT_SECONDS, WIRE
from .links import FAREWELL_SECONDS, Link
from .match import LobbyMatch
from .match_settings import MatchSettings
from .room import Member, Room

GREETING_SECONDS = 5.0  # for the handshake, and again for the hello
COUNTDOWN = 5.0  # seconds before a real-time match with people in it
FIRST_TURN = 3  # times as long as the others, to read the help or warm a network up
GRACE_SECONDS = 30.0  # for which a lobby with enough ready players waits for the rest

_PENALTY = 10  # what a message costs if it is refused, or if everyone must hear of it
_MOST_BEHIND = 0.25  # seconds that the clock makes up after a hitch

_log = logging.getLogger(__name__)


class Schedule(NamedTuple):
    fast: bool
    turn_seconds: float
    matches: int | None


class Listeners(NamedTuple):
    on_lobby: Callable[[Lobby], object]
    # Gets the nicknames, and no outcome if the match was cut short.
    on_match: Callable[[Replay, list[str], Outcome | None], object]


class Server:
    def __init__(
        self,
        match_settings: MatchSettings,
        schedule: Schedule,
        room: Room,
        secret: bytes,
        guesses: Guesses | None,
        listeners: Listeners,
    ) -> None:
        """`guesses` checks the short code, if there is one."""
        self.match_settings, self.schedule, self.room, self.guesses = (
            match_settings,
            schedule,
            room,
            guesses,
        )
        self.links: dict[Member, Link] = {}
        self.current: LobbyMatch | None = None
        self._secret, self._listeners = secret.hex(), listeners
        self._connections = Connections(Link, lambda link: link in self.links.values())
        self._lobby: Lobby | None = None  # as last announced
        self._started, self._woken = asyncio.Event(), asyncio.Event()
        self._grace: asyncio.TimerHandle | None = None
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
                while played != self.schedule.matches:
                    await self._started.wait()
                    await self._play()
                    played += 1
                    if played != self.schedule.matches:
                        self._announce()
            finally:
                self._closing = True
                closed = RefusedError("closed", "The host closed the lobby.")
                await self._connections.dismiss(closed, 2 * FAREWELL_SECONDS)

    def change(self, match_settings: MatchSettings) -> None:
        """A welcome comes only once on a connection, so each client is made to connect again."""
        plan = match_settings.setup.plan
        self.room.reseat(places_of(plan.seats, plan.team_size))
        self.match_settings, links, self.links = match_settings, self.links, {}
        for member, link in links.items():
            member.connected = False
            link.restart()
        asyncio.get_running_loop().call_later(TIMEOUT_SECONDS, self._forget_absent)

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
            link.expel(error)
        except Exception:
            _log.exception("A connection failed, and the lobby goes on without it.")
        finally:
            if member is not None and self.links.get(member) is link and not self._closing:
                self._drop(member)
            if link.parting:
                await asyncio.wait([delivery], timeout=FAREWELL_SECONDS)
            delivery.cancel()

    async def _greet(self, link: Link) -> Member:
        hello = await link.first_message(messages.parse_request, Hello, GREETING_SECONDS)
        self._check_secret(hello, link)
        member = self.room.admit(hello)
        if older := self.links.get(member):
            older.expel(RefusedError("replaced", "You joined again from elsewhere."))
        self.links[member] = link
        link.post(self._welcome(member))
        if self.current and not member.sits_out:
            self.current.set_away(member, False)
            link.post(self.current.begin_for(member))
            self._show(self.current, member)
        self._announce()
        if self._lobby:
            link.post(self._lobby)
        return member

    def _check_secret(self, hello: Hello, link: Link) -> None:
        if secrets.compare_digest(hello.secret, self._secret):
            return
        if self.guesses and self.guesses.is_short(hello.secret):
            if not self.room.knows(hello):  # a ticket is a longer secret than the code
                self.guesses.check(hello.secret, link.peer)
            return
        raise RefusedError("code", "This is not the lobby's code. Ask the host for it again.")

    def _welcome(self, member: Member) -> Welcome:
        setup = self.match_settings.setup
        return Welcome(
            protocol=messages.PROTOCOL,
            game=setup.game.name,
            game_version=setup.game.version,
            member=member.number,
            name=member.name,
            ticket=member.ticket,
            seats=list(setup.plan.seats),
            choices=list(setup.plan.choices),
            layout={name: list(part.shape) for name, part in setup.plan.layout.items()},
            rules=lobby_settings(setup.game).public_rules(setup),
            team_size=setup.plan.team_size,
        )

    def _drop(self, member: Member) -> None:
        del self.links[member]
        self.room.drop(member)
        if self.current:
            self.current.set_away(member, True)
        self._changed()

    def _forget_absent(self) -> None:
        for member in [it for it in self.room.members if not it.connected]:
            self.room.drop(member)
        self._changed()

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
                if self.current:  # otherwise it crossed the result on its way
                    self.current.receive(member, request)
                    self._woken.set()
                return
            case messages.Choose():
                self.room.choose(member, request.role)
            case messages.Ready():
                self.room.confirm(member, request.ready)
            case messages.Away():
                member.away = request.away
                if self.current:
                    self.current.set_away(member, request.away)
            case messages.Start():
                self.room.check_start(member, request.force)
                self._begin()
            case messages.Remove():
                if removed := self.links.pop(self.room.remove(member, request.member), None):
                    removed.expel(RefusedError("removed", "The lobby's creator removed you."))
            case Hello():
                raise RefusedError("malformed", "Only the first message may be a hello.")
        link.charge(_PENALTY)
        self._changed()

    def _changed(self) -> None:
        room = self.room
        if room.has_enough and room.all_ready:
            self._begin()
        elif not room.has_enough:
            self._end_grace()
        elif not self._grace:
            self._grace = asyncio.get_running_loop().call_later(GRACE_SECONDS, self._begin)
        self._woken.set()
        self._announce()

    def _end_grace(self) -> None:
        if self._grace:
            self._grace.cancel()
            self._grace = None

    def _announce(self) -> None:
        """Tells everyone how the lobby stands, if that has changed."""
        room, current = self.room, self.current
        lobby = Lobby(
            phase="playing" if room.playing else "waiting",
            members=[it.presence(bool(current and current.is_playing(it))) for it in room.members],
            creator=room.creator and room.creator.number,
            players=room.players,
            agent=self.match_settings.agent,
            label=self.match_settings.label,
            grace=GRACE_SECONDS if self._grace else 0,
        )
        if lobby != self._lobby:
            self._lobby = lobby
            self._listeners.on_lobby(lobby)
            for link in self.links.values():
                link.post(lobby)

    # Matches.

    def _in_match(self) -> list[Member]:
        """The connected players and observers."""
        return [member for member in self.links if not member.sits_out]

    def _begin(self) -> None:
        match_settings, room = self.match_settings, self.room
        self._end_grace()
        room.begin()
        self.current = current = LobbyMatch(
            match_settings.setup, room.members, match_settings.agents, self.schedule.fast
        )
        people = any(not member.program for member in self._in_match())
        first_turn = FIRST_TURN * self.schedule.turn_seconds
        self._wait_up_to(first_turn if current.lockstep else COUNTDOWN * people)
        self._announce()
        for member in self._in_match():
            self.links[member].post(current.begin_for(member))
            self._show(current, member)
        self._started.set()

    async def _play(self) -> None:
        current, outcome = self.current, None
        assert current is not None
        try:
            await (self._run_in_lockstep if current.lockstep else self._run_in_real_time)(current)
        finally:
            replay = current.replay(self.match_settings.names)
            if current.match.ended:
                outcome = current.outcome(replay, self.match_settings.agent)
            self._listeners.on_match(replay, current.names, outcome)
        assert outcome is not None
        current.finish()
        text = replay.to_text() if any(not it.program for it in self._in_match()) else ""
        for member in self._in_match():
            self.links[member].post(Result(result=outcome))
            if not member.program and len(text) < messages.MAX_NEWS // 2:
                self.links[member].post(Recording(text=text))
        self.current = None
        self._started.clear()
        self.room.end()

    async def _run_in_real_time(self, current: LobbyMatch) -> None:
        loop, due = asyncio.get_running_loop(), self._deadline
        assert current.settings.tick_rate
        while not current.match.ended:
            await asyncio.sleep(due - loop.time())
            self._step(current)
            due = max(due + 1 / current.settings.tick_rate, loop.time() - _MOST_BEHIND)

    async def _run_in_lockstep(self, current: LobbyMatch) -> None:
        while not current.match.ended:
            watched = current.in_play() or any(map(current.sees_all, self._in_match()))
            paced = watched and not current.fast
            await asyncio.sleep(1 / current.settings.step_rate if paced else 0)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout_at(self._deadline):
                    while current.awaited():
                        self._woken.clear()
                        await self._woken.wait()
            self._wait_up_to(self.schedule.turn_seconds)
            self._step(current)

    def _step(self, current: LobbyMatch) -> None:
        current.step()
        for member in self._in_match():
            if current.shows(member):
                self._show(current, member)
        if self._lobby and any(
            current.is_playing(member) != shown.playing
            for member, shown in zip(self.room.members, self._lobby.members, strict=True)
        ):
            self._announce()

    def _wait_up_to(self, seconds: float) -> None:
        self._deadline = asyncio.get_running_loop().time() + seconds

    def _show(self, current: LobbyMatch, member: Member) -> None:
        wait = max(0.0, round(self._deadline - asyncio.get_running_loop().time(), 1))
        self.links[member].post(current.frame_for(member) | {"wait": wait})
