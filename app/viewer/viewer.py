"""The page on which a replay, or an agent's game, is watched."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame
from pygame import FRect

from ...agents.make_agent import HUMAN
from ...core.registry import find_entry
from ...envs.defense.orders import WAIT
from ...net.games import lobby_settings
from ...render import fonts, icons
from ...render.canvas import HEIGHT, WIDTH, Canvas
from ...render.keys import STAGE_KEYS, key_of
from ...render.palette import MUTED, TEXT
from ...render.scene import Chances, View
from ...render.stage.stage import Stage
from ...render.widgets import panel
from ..menus.catalogue import menu_of
from ..play.library import Card
from ..shell.page import Page
from ..shell.shell import App
from . import thoughts_panel
from .keys import VIEWER_KEYS
from .thoughts_panel import ThoughtsPanel
from .timeline import Timeline

PICTURE = FRect(64, 0, 1152, 648)
BAR = FRect(8, PICTURE.bottom + 6, WIDTH - 16, HEIGHT - PICTURE.bottom - 14)
SPEEDS = (0.5, 1, 2, 4, 8)
SKIP_SECONDS = 5
MOST_VIEWS_A_FRAME = 24
CLICK_SECONDS = 0.4  # that an agent's click stays up, while its thoughts are shown
THINK_EVERY = 0.08  # seconds, while playing
RESULT_SECONDS = 2.5  # before a viewer that closes by itself does so


class Viewer(Page):
    def __init__(
        self, app: App, timeline: Timeline, card: Card, take_over: Callable[[int], object]
    ) -> None:
        super().__init__(app)
        self.timeline, self._card, self._take_seat = timeline, card, take_over
        self._seats = timeline.replay.setup.plan.seats
        self.seat = first_seat(card, len(self._seats))
        self.closes_at_end = False  # until a key or a button is pressed
        self.panel = ThoughtsPanel(app, timeline, card)
        self.stage = Stage(find_entry(card.game).render_package)
        self.stage.buttons, self.stage.own_controls = False, self._controls()
        self.stage.assisted = card.assisted
        self._corner = (0, 0)  # of the picture, in the window's pixels
        self._thought_at = self._held = self._since_end = 0.0
        timeline.seek(timeline.length)
        self._last = timeline.view(None)
        self.seek(0)

    def seek(self, position: int) -> None:
        self.timeline.seek(position)
        self.follow(self.seat)

    def follow(self, seat: int | None) -> None:
        """Shows what `seat` sees, or with None everything."""
        self.seat, self._held, thoughts = seat, 0.0, self.panel.thoughts
        self.stage.show(self._named(self.timeline.view(seat)), cut=True)
        if thoughts and seat not in (None, thoughts.advisor.seat):
            self.panel.open(self._thinking_seat)

    def update(self, seconds: float) -> None:
        stage, timeline, thoughts = self.stage, self.timeline, self.panel.thoughts
        stage.scene.watching_on = not timeline.at_end  # or a dead seat's card would hide the rest
        stage.advance(seconds)
        self._held += 0 if stage.halted else seconds * stage.speed
        for _ in range(MOST_VIEWS_A_FRAME * max(1, int(stage.speed) // 8)):
            if not stage.due or timeline.at_end or self.ui.dragging or self._holds_a_click:
                break
            stage.show(self._named(timeline.forward(self.seat, stage.scene.view)))
            self._held = 0.0
        if thoughts and (stage.halted or self.ui.time >= self._thought_at + THINK_EVERY):
            thoughts.update()
            self._thought_at = self.ui.time
        stage.chances = None
        if thoughts and thoughts.chances is not None:
            stage.chances = Chances(thoughts.advisor.seat, thoughts.chances)
        self._since_end = self._since_end + seconds if timeline.at_end else 0.0
        if self.closes_at_end and self._since_end > RESULT_SECONDS:
            self.app.pop()

    @property
    def _holds_a_click(self) -> bool:
        """A click takes no time in the game, so its heat map would never be seen."""
        thoughts = self.panel.thoughts
        if not (thoughts and self.stage.kind.instant_orders) or self._held >= CLICK_SECONDS:
            return False
        return self.timeline.action_of(thoughts.advisor.seat)[0] != WAIT

    def handle(self, event: pygame.event.Event) -> None:
        if event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self.closes_at_end = False
        if event.type == pygame.KEYDOWN:
            action = VIEWER_KEYS.action(key := key_of(event)) or STAGE_KEYS.action(key)
            if not self.stage.helping and (act := self._actions().get(action or "")):
                act()
                return
        elif self.ui.handle(event):
            return
        if hasattr(event, "pos"):
            inside = event.pos[0] - self._corner[0], event.pos[1] - self._corner[1]
            event = pygame.event.Event(event.type, event.dict | {"pos": inside})
        if not self.stage.handle(event) and event.key == pygame.K_ESCAPE:
            self.back()

    def on_drop(self, file: Path, copied: bool) -> None:
        self.app.on_drop(file)

    def _actions(self) -> dict[str, Callable[[], object]]:
        at = self.timeline.position
        skip = round(self.stage.scene.tick_rate * (SKIP_SECONDS if self._real_time else 1))
        return {
            "pause": self._pause,
            "speed": self._next_speed,
            "help": self._help,
            "back": partial(self.seek, at - skip),
            "forward": partial(self.seek, at + skip),
            "step_back": partial(self._step, -1),
            "step_forward": partial(self._step, 1),
            "start": partial(self.seek, 0),
            "end": partial(self.seek, self.timeline.length),
            "thoughts": self._toggle_thoughts,
            "enlarge": self._enlarge,
            "seat": self._next_seat,
            "take_over": self._take_over,
        }

    def _controls(self) -> list[tuple[str, str]]:
        shared = [it for it in STAGE_KEYS.actions if it.name in ("pause", "speed")]
        own = [it for it in VIEWER_KEYS.actions if it.name != "seat" or len(self._seats) > 1]
        rows = [(STAGE_KEYS.cap(it.name), it.label) for it in shared]
        scene_keys = self.stage.kind.keys
        rows += [
            (scene_keys.cap(it.name), it.label) for it in scene_keys.actions if it.name == "camera"
        ]
        return [*rows, *((VIEWER_KEYS.cap(it.name), it.label) for it in own), ("Esc", "Leave")]

    @property
    def _real_time(self) -> bool:
        return self.stage.kind.real_time

    def _named(self, view: View) -> View:
        """With the nicknames of a lobby's match."""
        card = self._card
        if len(card.names) != len(self._seats) or len(self._seats) == 1:
            return view
        return lobby_settings(card.game).named(view, card.names)

    def paint(self, canvas: Canvas) -> None:
        self.ui.begin_frame(canvas)
        canvas.clear()
        picture = PICTURE
        if self.panel.thoughts:
            self.panel.draw(canvas, self.ui, self.stage.scene, self._enlarge)
            small = self.panel.enlarged and not self.stage.helping
            picture = thoughts_panel.SMALL_PICTURE if small else thoughts_panel.PICTURE
        free, scale = (
            self.stage.kind.notice_area,
            max(picture.width, thoughts_panel.PICTURE.width) / WIDTH,
        )
        self.notice_area = FRect([side * scale for side in free])
        self.notice_area.x += picture.left * (picture is PICTURE)
        area = canvas.pixels(picture).clip(canvas.surface.get_rect())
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
        tip = STAGE_KEYS.fill("Play ({pause})" if still else "Pause ({pause})")
        ui.button(canvas, "Pause", box := cut(48), self._pause, label="", tip=tip)
        canvas.sprite(icons.play if still else icons.pause, box.center, 20)
        label, tip = f"{stage.speed:g}×", STAGE_KEYS.fill("Speed ({speed})")
        ui.button(canvas, "Speed", cut(56), self._next_speed, label=label, tip=tip)
        tip = STAGE_KEYS.fill("Help ({help})")
        ui.button(canvas, "Help", cut(42, True), self._help, label="?", tip=tip)
        free = self._free_seat() is not None
        tip = "Play on from here yourself ({take_over})" if free else "Go back to a moment in play"
        face = {"tip": VIEWER_KEYS.fill(tip), "primary": True, "enabled": free}
        ui.button(canvas, "Take over", cut(110, True), self._take_over, **face)
        tip = VIEWER_KEYS.fill("Show what the agent thinks ({thoughts})")
        face = {"tip": tip, "chosen": self.panel.thoughts is not None}
        ui.button(canvas, "Thoughts", cut(104, True), self._toggle_thoughts, **face)
        if len(self._seats) > 1:
            seats = [(None, "Everyone"), *enumerate(self._seat_names())]
            ui.picker(canvas, "Seat", cut(236, True), seats, self.seat, self.follow)
        clock = f"{self._clock(stage.scene.view)} / {self._clock(self._last)}"
        room = fonts.width(f"{self._clock(self._last)} / {self._clock(self._last)}") + 20
        canvas.text(clock, cut(room, True).center, colour=TEXT if still else MUTED, anchor="center")
        ui.slider(canvas, "Position", row, timeline.position, timeline.length, self.seek)

    def _seat_names(self) -> list[str]:
        if names_in_view := menu_of(self._card.game).names_in_view:
            return names_in_view(self.stage.scene.view)
        parts = (seat.rpartition("_") for seat in self._seats)
        usual = [f"{role.title()} {int(number) + 1}" for role, _, number in parts]
        nicknames = self._card.names if len(self._card.names) == len(usual) else usual
        return [nickname or name for nickname, name in zip(nicknames, usual, strict=True)]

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

    def _step(self, by: int) -> None:
        """By one tick or turn. While thoughts are shown, by one decision."""
        self.stage.paused = True
        if self.panel.thoughts:
            self.timeline.seek_step(self.timeline.step + by)
            self.follow(self.seat)
        else:
            self.seek(self.timeline.position + by)

    def _help(self) -> None:
        self.stage.helping, self.stage.ui.touching = not self.stage.helping, self.app.guard.touching

    def _next_speed(self) -> None:
        self.stage.speed = next((speed for speed in SPEEDS if speed > self.stage.speed), SPEEDS[0])

    def _next_seat(self) -> None:
        order = [*range(len(self._seats)), None]
        if len(self._seats) > 1:
            self.follow(order[(order.index(self.seat) + 1) % len(order)])

    @property
    def _thinking_seat(self) -> int:
        seat = first_seat(self._card, len(self._seats)) if self.seat is None else self.seat
        return seat or 0

    def _toggle_thoughts(self) -> None:
        if self.panel.thoughts:
            self.panel.thoughts, self.panel.enlarged = None, False
        else:
            self.panel.open(self._thinking_seat)

    def _enlarge(self) -> None:
        self.panel.enlarged = not self.panel.enlarged
        if not self.panel.thoughts:
            self.panel.open(self._thinking_seat)

    def _free_seat(self) -> int | None:
        """What Take over gives: the seat followed, or else a person's, or else the first."""
        playing, players = self.timeline.match.playing, self._card.players
        people = [seat for seat, name in enumerate(players[: len(playing)]) if name == HUMAN]
        seats = [*people, *range(len(playing))] if self.seat is None else [self.seat]
        return next((seat for seat in seats if playing[seat]), None)

    def _take_over(self) -> None:
        if (seat := self._free_seat()) is not None:
            self._take_seat(seat)


def first_seat(card: Card, seats: int) -> int | None:
    """The seat to follow at first. With several seats and no known players, everyone."""
    if seats > 1 and not card.players:
        return None
    return card.seat if card.seat in range(seats) else 0
