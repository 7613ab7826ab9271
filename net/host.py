"""A lobby on a thread of its own, for the app and the command alike."""

import asyncio
import contextlib
import queue
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic_core import to_json

from ..agents.lineups import Player, find_player
from ..agents.policies import roles_of, roles_played
from ..core.engine import whole_number
from ..core.errors import InputError
from ..core.replays import Replay
from ..core.setup import Setup
from . import addresses
from .codes import Code
from .folders import new_replay_path
from .games import lobby_settings
from .match import LobbyMatch
from .messages import MAX_NEWS, Lobby, Outcome, plain
from .room import MAX_PLAYERS, Room, new_ticket
from .server import Server, Terms

TURN_SECONDS, FAST_TURN_SECONDS = 10.0, 2.0

_MOST_UNREAD = 64  # notices of the lobby's changes


class Played(NamedTuple):
    outcome: Outcome | None  # None if the lobby closed in mid-match
    replay: Path | None
    problem: str = ""  # why the replay is not where it was asked for


class Host:
    """Making one may compile the game. It listens from `open`, which makes its code, to `close`."""

    def __init__(
        self,
        setup: Setup,
        *,
        agent: str = "scripted",
        bind: str = addresses.LOOPBACK,
        port: int = 0,
        address: str | None = None,
        players: int | None = None,
        fast: bool = False,
        turn_seconds: float | None = None,
        matches: int | None = None,
        record: Path | None = None,
        with_creator: bool = False,
    ) -> None:
        """`with_creator` keeps the start for the client that brings `creator_ticket`."""
        lobby_settings(setup.game.name)
        if players is not None:
            whole_number("players", players, 1, min(MAX_PLAYERS, len(setup.plan.seats)))
        self.is_open = addresses.is_open(bind)
        self._public = addresses.advertised(bind, address)
        self._bind, self._port = bind, whole_number("port", port, 0, 65535)
        seconds = turn_seconds or (FAST_TURN_SECONDS if fast else TURN_SECONDS)
        self.terms = Terms(setup, _agents(agent, setup), _title(agent), fast, seconds, matches)
        _rehearse(self.terms)
        self.creator_ticket = new_ticket() if with_creator else None
        self.room = Room(setup.plan.seats, players, self.creator_ticket)
        self.failure: Exception | None = None
        self.busy_seconds = 0.0  # of CPU, known once it has closed
        self._record, self._played = record, 0
        self._notices: queue.SimpleQueue[Lobby | Played | None] = queue.SimpleQueue()
        self._closing = False

    def open(self) -> "Host":
        self._listener = addresses.listen(self._bind, self._port)
        near, port = addresses.own_place(self._listener)
        self.code = Code(self._public[0], self._public[1] or port)
        self.own_code = Code(near, port, self.code.secret)  # for a client on this machine
        self.server = Server(self.terms, self.room, self.code.secret, self._note, self._save)
        self._loop = asyncio.new_event_loop()
        self._task = self._loop.create_task(self.server.run(self._listener))
        self._thread = threading.Thread(target=self._run, name="lobby host", daemon=True)
        self._thread.start()
        return self

    def notices(self, wait: bool = True) -> Iterator[Lobby | Played]:
        """Each change of the lobby and each match: until it has closed, or else those so far."""
        while (wait and self._thread.is_alive()) or not self._notices.empty():
            with contextlib.suppress(queue.Empty):  # an endless wait is deaf to Ctrl-C on Windows
                if (notice := self._notices.get(timeout=0.5)) is None:
                    break
                yield notice
        if wait and self.failure:
            raise self.failure

    def close(self) -> None:
        """Tells the clients, and saves the replay of a match in progress."""
        if not self._closing:
            self._closing = True
            with contextlib.suppress(RuntimeError):  # it has closed by itself
                self._loop.call_soon_threadsafe(self._task.cancel)
        self._thread.join()

    def __enter__(self) -> "Host":
        return self.open()

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self) -> None:
        try:
            self._loop.run_until_complete(self._task)
        except asyncio.CancelledError:
            pass
        except Exception as error:
            self.failure = error
        finally:
            self._listener.close()
            self._loop.close()
            self.busy_seconds = time.thread_time()
            self._notices.put(None)

    def _note(self, lobby: Lobby) -> None:
        if self._notices.qsize() < _MOST_UNREAD:
            self._notices.put(lobby)

    def _save(self, replay: Replay, outcome: Outcome | None) -> None:
        """If the file that was asked for cannot be written, the usual folder is tried."""
        if not replay.steps:
            return
        self._played += 1
        asked = self._record
        if asked and self._played > 1:
            asked = asked.with_stem(f"{asked.stem}-{self._played}")
        saved, problems = None, []
        for path in filter(None, (asked, new_replay_path(replay.setup.game.name))):
            try:
                replay.save(path)
            except InputError as error:
                problems.append(str(error))
            else:
                saved = path
                break
        self._notices.put(Played(outcome, saved, " ".join(problems)))


def _agents(name: str, setup: Setup) -> dict[str, Player]:
    """A trained agent takes the roles that it knows, and the bot the others."""
    known = roles_played(name, setup)
    bot = setup.game.styles[0]
    return {it: find_player(name if it in known else bot, setup, it) for it in roles_of(setup)}


def _title(agent: str) -> str:
    """Guests have no need of the host's paths."""
    return plain(Path(agent).name)[:64] or "trained"


def _rehearse(terms: Terms) -> None:
    """Compiles all that a match will call, so that none stalls, and weighs the largest view."""
    table = LobbyMatch(terms.setup, [], terms.agents, terms.fast)
    table.match.suggest("random", 0)
    table.match.describe(0)
    table.step()
    if len(to_json(table.match.describe(None))) > MAX_NEWS // 2:
        raise InputError(
            f"This game is too large for a lobby: its view passes {MAX_NEWS >> 21} MiB."
        )
