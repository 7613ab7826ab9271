"""The page on which a replay, or an agent's game, is watched."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import FRect

from ..agents.players import HUMAN
from ..envs.table import find_entry
from ..render import fonts, icons
from ..render.canvas import HEIGHT, WIDTH, Canvas
from ..render.palette import MUTED, TEXT
from ..render.scene import View
from ..render.stage import Stage, key_of
from ..render.widgets import panel
from .catalogue import menu_of
from .library import Card
from .page import Page
from .shell import App
from .timeline import Timeline

PICTURE = FRect(64, 0, 1152, 648)
BAR = FRect(8, PICTURE.bottom + 6, WIDTH - 16, HEIGHT - PICTURE.bottom - 14)
SPEEDS = (0.5, 1, 2, 4, 8)
SKIP_SECONDS = 5
MOST_VIEWS_A_FRAME = 24

_CONTROLS = (
    ("Space", "Pause"),
    ("Left, Right", "Skip back or forward"),
    ("Comma, Period", "One tick or turn back or forward"),
    ("Home, End", "Go to the start or the end"),
    ("F", "Change speed"),
    ("V", "Follow another seat"),
    ("T", "Take over from here"),
    ("Esc", "Leave"),
)


class Viewer(Page):
    def __init__(
        self, app: App, timeline: Timeline, card: Card, take_over: Callable[[int], object]
    ) -> None:
        self.timeline, self._card, self._take_seat = timeline, card, take_over
        self._seats = timeline.replay.setup.plan.seats
        self.seat: int | None = card.seat if card.seat in range(len(self._seats)) else 0
        if len(self._seats) > 1 and not card.players:
            self.seat = None
        self.stage = stage = Stage(find_entry(card.game).render_package)
        stage.buttons = False
        stage.own_controls = [row for row in _CONTROLS if row[0] != "V" or len(self._seats) > 1]
        self._corner = (0, 0)  # of the picture, in the window's pixels
        timeline.seek(timeline.length)
        self._last = timeline.view(None)
        self.seek(0)
        super().__init__(app)

    def seek(self, position: int) -> None:
        self.timeline.seek(position)
        self.stage.show(self.timeline.view(self.seat), cut=True)

    def update(self, seconds: float) -> None:
        stage, timeline = self.stage, self.timeline
        stage.advance(seconds)
        for _ in range(MOST_VIEWS_A_FRAME):
            if not stage.due or timeline.at_end or self.ui.dragging:
                break
            stage.show(timeline.forward(self.seat, stage.scene.view))

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.KEYDOWN:
            if not self.stage.helping and (act := self._keys().get(key_of(event))):
                act()
                return
        elif self.ui.handle(event):
            return
        if hasattr(event, "pos"):
            inside = event.pos[0] - self._corner[0], event.pos[1] - self._corner[1]
            event = pygame.event.Event(event.type, event.dict | {"pos": inside})
        if not self.stage.handle(event) and event.key == pygame.K_ESCAPE:
            self.back()

    def _keys(self) -> dict[int, partial[None]]:
        at = self.timeline.position
        skip = round(self.stage.scene.tick_rate * (SKIP_SECONDS if self._real_time else 1))
        return {
            pygame.K_SPACE: partial(self._pause),
            pygame.K_p: partial(self._pause),
            pygame.K_LEFT: partial(self.seek, at - skip),
            pygame.K_RIGHT: partial(self.seek, at + skip),
            pygame.K_COMMA: partial(self._step, at - 1),
            pygame.K_PERIOD: partial(self._step, at + 1),
            pygame.K_HOME: partial(self.seek, 0),
            pygame.K_END: partial(self.seek, self.timeline.length),
            pygame.K_f: partial(self._next_speed),
            pygame.K_v: partial(self._next_seat),
            pygame.K_t: partial(self._take_over),
            pygame.K_F1: partial(self._help),
        }

    @property
    def _real_time(self) -> bool:
        return self.stage.kind.real_time

    def paint(self, canvas: Canvas) -> None:
        self.ui.begin_frame(canvas)
        canvas.clear()
        area = canvas.pixels(PICTURE).clip(canvas.surface.get_rect())
        self._corner = area.topleft
        self.stage.draw(canvas.surface.subsurface(area))
        self._draw_bar(canvas)
        self.ui.end_frame(canvas)

    def _draw_bar(self, canvas: Canvas) -> None:
        ui, stage, timeline = self.ui, self.stage, self.timeline
        panel(canvas, BAR)
        row = BAR.inflate(-16, -16)

        def cut(width: float, right: bool = False) -> FRect:
            part = FRect(row.right - width if right else row.left, row.top, width, row.height)
            row.width -= width + 8
            row.left += 0 if right else width + 8
            return part

        ui.button(canvas, "Back", cut(76), self.back, tip="Leave (Esc)")
        still = stage.paused or timeline.at_end
        tip = "Play (Space)" if still else "Pause (Space)"
        ui.button(canvas, "Pause", box := cut(48), self._pause, label="", tip=tip)
        canvas.sprite(icons.play if still else icons.pause, box.center, 20)
        speed = f"{stage.speed:g}×"
        ui.button(canvas, "Speed", cut(56), self._next_speed, label=speed, tip="Speed (F)")
        ui.button(canvas, "Help", cut(42, True), self._help, label="?", tip="Help (F1)")
        free = self._free_seat() is not None
        tip = "Play on from here yourself (T)" if free else "Go back to a moment that is in play"
        ui.button(
            canvas,
            "Take over",
            cut(120, True),
            self._take_over,
            tip=tip,
            primary=True,
            enabled=free,
        )
        if len(self._seats) > 1:
            seats = [(None, "Everyone"), *enumerate(self._seat_names())]
            ui.picker(canvas, "Seat", cut(236, True), seats, self.seat, self._follow)
        clock = f"{self._clock(stage.scene.view)} / {self._clock(self._last)}"
        room = fonts.width(f"{self._clock(self._last)} / {self._clock(self._last)}") + 20
        canvas.text(clock, cut(room, True).center, colour=TEXT if still else MUTED, anchor="center")
        ui.slider(canvas, "Position", row, timeline.position, timeline.length, self.seek)

    def _seat_names(self) -> list[str]:
        if names_in_view := menu_of(self._card.game).names_in_view:
            return names_in_view(self.stage.scene.view)
        parts = (seat.rpartition("_") for seat in self._seats)
        return [f"{role.title()} {int(number) + 1}" for role, _, number in parts]

    def _clock(self, view: View) -> str:
        if not self._real_time:
            return str(self.timeline.length if view is self._last else self.timeline.position)
        seconds = int(view["tick"] / self.stage.scene.tick_rate)
        return f"{seconds // 60}:{seconds % 60:02}"

    def _pause(self) -> None:
        if self.timeline.at_end:
            self.seek(0)
            self.stage.paused = False
        else:
            self.stage.paused = not self.stage.paused

    def _step(self, position: int) -> None:
        self.stage.paused = True
        self.seek(position)

    def _help(self) -> None:
        self.stage.helping = not self.stage.helping

    def _next_speed(self) -> None:
        self.stage.speed = next((speed for speed in SPEEDS if speed > self.stage.speed), SPEEDS[0])

    def _next_seat(self) -> None:
        order = [*range(len(self._seats)), None]
        if len(self._seats) > 1:
            self._follow(order[(order.index(self.seat) + 1) % len(order)])

    def _follow(self, seat: int | None) -> None:
        self.seat = seat
        self.stage.show(self.timeline.view(seat), cut=True)

    def _free_seat(self) -> int | None:
        """What Take over gives: the seat followed, or else a person's, or else the first."""
        playing, players = self.timeline.match.playing, self._card.players
        people = [seat for seat, name in enumerate(players[: len(playing)]) if name == HUMAN]
        seats = [*people, *range(len(playing))] if self.seat is None else [self.seat]
        return next((seat for seat in seats if playing[seat]), None)

    def _take_over(self) -> None:
        if (seat := self._free_seat()) is not None:
            self._take_seat(seat)
