"""A lobby on a thread of its own, for the app and the command alike."""

import asyncio
import contextlib
import queue
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...core.arguments import whole_number
from ...core.errors import InputError
from ...core.files.replays import Replay
from ...core.setup import Setup
from .. import short_codes
from ..codes import Code
from ..folders import Recorder, save_replay
from ..messages import Lobby, Outcome
from ..places import places_of
from ..short_codes import Guesses, ShortCode
from . import addresses
from .match_settings import MatchSettings
from .room import MAX_PLAYERS, Room, new_ticket
from .server import Listeners, Schedule, Server

TURN_SECONDS, FAST_TURN_SECONDS = 10.0, 2.0

_MOST_UNREAD = 64  # notices of the lobby's changes

# Saves a replay in the usual place, given each seat's nickname or "", and returns its path.
Keeper = Callable[[Replay, list[str], str], Path]


class Played(NamedTuple):
    outcome: Outcome | None  # None if the lobby closed in mid-match
    replay: Path | None
    problem: str = ""  # why the replay is not where it was asked for


Notice = Lobby | Played | str


class Host:
    """Making one may compile the game. It listens from `open`, which makes its code, to `close`."""

    def __init__(
        self,
        setup: Setup,
        *,
        agent: str = "scripted",
        label: str = "",
        bind: str = addresses.LOOPBACK,
        port: int = 0,
        address: str | None = None,
        players: int | None = None,
        fast: bool = False,
        turn_seconds: float | None = None,
        matches: int | None = None,
        record: Path | None = None,
        keep: Keeper = lambda replay, names, agent: save_replay(replay),
        with_creator: bool = False,
    ) -> None:
        """The arguments are the options of `playfield host`, and these.

        Args:
            label: The match's options in a few words, for the guests.
            keep: Saves each replay that has no `record`. It also gets the empty seats' agent.
            with_creator: Keeps the start for the client that brings `creator_ticket`.
        """
        self._recorder, self._keep = record and Recorder(record), keep
        self.bind, self.is_open = bind, addresses.is_open(bind)
        self._public = addresses.advertised(bind, address)
        self._port = whole_number("port", port, 0, 65535)
        self.match_settings = MatchSettings.prepare(setup, agent, label)
        if players is not None:
            whole_number("players", players, 1, min(MAX_PLAYERS, len(setup.plan.seats)))
        seconds = turn_seconds or (FAST_TURN_SECONDS if fast else TURN_SECONDS)
        self._pace = Schedule(fast, seconds, matches)
        self.creator_ticket = new_ticket() if with_creator else None
        self.room = Room(
            places_of(setup.plan.seats, setup.plan.team_size), players, self.creator_ticket
        )
        self.failure: Exception | None = None
        self.busy_seconds = 0.0  # of CPU, known once it has closed
        self._notices: queue.SimpleQueue[Notice | None] = queue.SimpleQueue()
        self._closing = False

    def open(self) -> "Host":
        usual = [*short_codes.PORTS] if self.is_open and not self._port else []
        self._listener = addresses.listen_first(self.bind, [*usual, self._port])
        near, port = addresses.own_place(self._listener)
        self.code = Code(self._public[0], self._public[1] or port)
        self.own_code = Code(near, port, self.code.secret)  # for a client on this machine
        self._short = ShortCode.beside(self.code) if self.is_open else None
        guesses = self._short and Guesses(self._short, self._notices.put)
        listeners = Listeners(self._note, self._save)
        self.server = Server(
            self.match_settings, self._pace, self.room, self.code.secret, guesses, listeners
        )
        self._loop = asyncio.new_event_loop()
        self._task = self._loop.create_task(self.server.run(self._listener))
        self._thread = threading.Thread(target=self._run, name="lobby host", daemon=True)
        self._thread.start()
        return self

    @property
    def short_code(self) -> ShortCode | None:
        """For guests on this machine's own network, while it works."""
        guesses = self.server.guesses
        return self._short if guesses and guesses.left else None

    def change(self, match_settings: MatchSettings) -> None:
        """Gives the next matches other options, under the same code."""

        async def change() -> None:
            self.server.change(match_settings)

        if self._thread.is_alive():
            asyncio.run_coroutine_threadsafe(change(), self._loop).result()
            self.match_settings = match_settings

    def notices(self, wait: bool = True, stop: threading.Event | None = None) -> Iterator[Notice]:
        """Each change, match and warning: until the lobby has closed, or else those so far.

        It closes the lobby itself once `stop` is set.
        """
        while (wait and self._thread.is_alive()) or not self._notices.empty():
            if stop and stop.is_set():
                self.close()
            with contextlib.suppress(queue.Empty):  # Ctrl-C cannot end an endless wait on Windows
                if (notice := self._notices.get(timeout=0.2)) is None:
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

    def _save(self, replay: Replay, names: list[str], outcome: Outcome | None) -> None:
        """If the file that was asked for cannot be written, the usual folder is tried."""
        if not replay.steps:
            return
        ways: list[Callable[[], Path]] = [
            lambda: self._keep(replay, names, self.match_settings.agent)
        ]
        if self._recorder:
            ways.insert(0, partial(self._recorder.save, replay))
        saved, problems = None, []
        while ways and not saved:
            try:
                saved = ways.pop(0)()
            except InputError as error:
                problems.append(str(error))
        self._notices.put(Played(outcome, saved, " ".join(problems)))
