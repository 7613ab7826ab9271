"""The page on which a lobby's match is played or watched."""

import contextlib
import logging
import math
import time
from collections.abc import Iterator
from functools import partial

import numpy as np
import pygame
from pygame import FRect

from ...core.registry import find_entry
from ...core.setup import role_of
from ...net.client.client import Ended, Event
from ...net.client.playback import Playback
from ...net.games import lobby_settings
from ...net.messages import OBSERVER, Act, Begin, Frame, Lobby, Ready, Result
from ...net.patches import View
from ...render import fonts
from ...render.canvas import WIDTH, Canvas
from ...render.palette import GOLD, INK, faded
from ...render.stage.overlays import Choice
from ...render.stage.stage import Stage
from ...render.widgets import panel
from ..shell.shell import App
from ..shell.staged import StagedPage
from .leaving import ask_to_close, send_away
from .visit import Visit

HURRY_SECONDS = 5  # a turn's clock shows once it has this little left
IDLE_SECONDS = 1  # after which a wait for the others is explained

_log = logging.getLogger(__name__)


@contextlib.contextmanager
def guarded(visit: Visit) -> Iterator[None]:
    """Scenes do not check views, and these come from the network. A bad one ends a guest's visit.

    A host only leaves the match's page, because its leaving would end the match for everyone.
    """
    app = visit.app
    try:
        yield
    except Exception as error:
        _log.debug("A view could not be shown.", exc_info=True)
        if not visit.host:
            send_away(app, f"The host sent a game that cannot be shown ({type(error).__name__}).")
            return
        app.on_fault(error)
        if isinstance(app.page, MatchPage):
            app.pop()
        app.notify("This match cannot be shown here. It goes on, and a bot stands in for you.")


class MatchPage(StagedPage):
    menu_title = "Menu"
    menu_note = "The match goes on meanwhile."

    def __init__(self, app: App, visit: Visit, begin: Begin, first: Frame) -> None:
        assert visit.welcome
        self.visit, self._seat, self._names = visit, begin.seat, begin.names
        self._settings, game = lobby_settings(visit.game), visit.game
        self._frame, self._framed_at = first, time.monotonic()
        self._answered = -1  # the last step, in lockstep
        self.finished = False
        self._present = _present_in(visit.lobby)
        self._told: dict[int, str] = {}  # the last notice about each member
        seats = () if begin.seat is None else (begin.seat,)
        stage = Stage(find_entry(game).render_package, seats, shared_clock=True)
        stage.show(self._named(first.view))
        self._playback = None
        if not begin.lockstep:
            prediction = (
                self._settings.prediction(visit.welcome.rules, first.view or {}) if seats else None
            )
            self._playback = Playback(first, prediction)
        super().__init__(app, stage)
        if begin.seat is not None:
            topic = f"{game}/{role_of(visit.welcome.seats[begin.seat])}"
            stage.helping = topic not in app.progress.value.taught
            app.progress.change(lambda it: it.teach(topic))

    def menu_choices(self) -> list[Choice]:
        if self.visit.host:
            return [Choice("Close the lobby", partial(ask_to_close, self.app, not self.finished))]
        return [Choice("Leave", self.app.home)]

    def handle(self, event: pygame.event.Event) -> None:
        with guarded(self.visit):
            super().handle(event)

    def update(self, seconds: float) -> None:
        with guarded(self.visit):
            for event in self.visit.events():
                self._take(event)
                if self.app.page is not self:
                    return
            self.stage.advance(seconds)
            if self._playback:
                self._play_in_real_time(self._playback)
            else:
                self._play_turn()
            if self.stage.can_watch_on and not self.finished:
                self.stage.choices = [
                    Choice("Watch to the end", self.stage.watch_on, pygame.K_RETURN)
                ]

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        if words := self._banner():
            # A board has no free row, but a game in real time needs its banner where the eyes are.
            middle = (WIDTH / 2, 76) if self.stage.kind.real_time else self.notice_area.center
            box = FRect(0, 0, fonts.width(words, 18) + 36, 38).move_to(center=middle)
            panel(canvas, box, faded(INK, 0.92), GOLD)
            canvas.text(words, box.center, 18, anchor="center")

    def _take(self, event: Event) -> None:
        match event:
            case Frame():
                self._settings.check(event.view or {})
                self._frame, self._framed_at = event, time.monotonic()
                if self._playback:
                    self._playback.receive(event)
                else:
                    self.stage.show(self._named(event.view))
            case Begin():  # after a broken connection, which may have lost an act
                self._answered = -1
                if self._playback:
                    self._playback.forget()
            case Result():
                self._finish(Choice("Rematch", self._rematch, pygame.K_RETURN))
            case Lobby() if event.phase == "playing":
                self._announce_absences(event)
            case Lobby() if not self.finished:
                self.app.pop()
                self.app.notify("The match ended while you were away.")
            case Ended() if self.finished and event.reason == "closed":
                self._finish()
                self.app.notify(event.text)
            case Ended():
                send_away(self.app, event.text)

    def _finish(self, *rematch: Choice) -> None:
        self.finished, self.stage.helping, self.menu_note = True, False, ""
        lobby = [Choice("Change role", self.app.pop)] if rematch else []
        self.stage.choices = [*rematch, *lobby, *self.menu_choices()]
        self.stage.show(self._named(self._frame.view))

    def _rematch(self) -> None:
        if not self.visit.rules_changed:
            self.visit.client.send(Ready(ready=True))
        self.app.pop()

    def _announce_absences(self, lobby: Lobby) -> None:
        before, self._present = self._present, _present_in(lobby)
        for member in lobby.members:
            present = self._present.get(member.member)
            if before.get(member.member, present) != present and member is not self.visit.me:
                gone = "is away" if member.connected else "dropped"
                gone += ". A bot stands in" * (member.role != OBSERVER)
                self.app.notices.pop(self._told.get(member.member, ""), None)  # no longer true
                self._told[member.member] = f"{member.name} {'is back' if present else gone}."
                self.app.notify(self._told[member.member])

    @property
    def _acting(self) -> bool:
        away = self.visit.interrupted or not self.app.window.attended
        return self._seat is not None and not (self._frame.over or away)

    def _play_in_real_time(self, playback: Playback) -> None:
        stage, tick = self.stage, 1 / (self._settings.tick_rate or 1)
        while not stage.remaining and not self.finished:
            if self._acting and self._frame.step > 0 and (move := stage.poll(self._seat or 0)):
                self.visit.client.send(playback.act(np.ravel(move.action).tolist()))
            stage.show(self._settings.named(playback.tick(), self._names), seconds=tick)

    def _play_turn(self) -> None:
        """A move goes while the last is still being drawn, which hides the network's delay."""
        scene, seat, step = self.stage.scene, self._seat, self._frame.step
        if seat is None or not self._acting or self._answered == step:
            return
        action = scene.orders[seat].popleft() if scene.orders[seat] else scene.steer(seat)
        if action is not None:
            self._answered = step
            self.visit.client.send(Act(step=step, action=np.ravel(action).tolist()))

    def _named(self, view: View | None) -> View:
        self._settings.check(view or {})
        return self._settings.named(view or {}, self._names)

    def _banner(self) -> str:
        frame, me, waited = self._frame, self.visit.me, time.monotonic() - self._framed_at
        left = max(1, math.ceil(frame.wait - waited))
        if self.finished:
            return ""
        if self.visit.interrupted:
            return "The connection broke. Trying again"
        if self._playback:
            return (
                f"Starting in {left}" if frame.step == 0 else "Waiting for the host" * (waited > 1)
            )
        if frame.over:
            return "The others play on"
        if self._seat is None or self._answered == frame.step:
            return f"Waiting for the others to move: {left}" * (waited > IDLE_SECONDS)
        if me and not me.playing:
            return "A bot is moving for you. Make a move to take over"
        return f"A bot moves for you in {left}" * (left <= HURRY_SECONDS)


def _present_in(lobby: Lobby | None) -> dict[int, bool]:
    """By number, for the members who are in the match."""
    members = lobby.members if lobby else ()
    return {it.member: it.connected and not it.away for it in members if not it.sits_out}
