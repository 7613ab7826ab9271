"""A tower defence's pace, orders, announcements and result."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from pygame import K_SPACE, FRect, K_z, Vector2

from ...envs.defense.orders import CANCEL, WAIT
from ...envs.defense.units import TICKS_PER_SECOND
from ...envs.defense.view import BattleView
from .. import fonts, sound
from ..canvas import Canvas, Spot
from ..keys import KeyAction
from ..palette import GOLD, INK, RED, Colour, darker, faded
from ..scene import Action, Result, Scene
from .board import Board, Cell

V = TypeVar("V", bound=BattleView)
M = TypeVar("M", bound=Mapping[str, Any])

PREPARATION_KEYS = (
    KeyAction("start", "Start the clock", (K_SPACE,)),
    KeyAction("undo", "Undo, before the start", (K_z,)),
)


class DefenseScene(Scene[V]):
    """The base of both tower defences' scenes.

    Queue all the clicks of an order in one call, `self.order(command, cell, ...)`, and keep what
    is half chosen in the scene. The battle then goes on while the person chooses.
    """

    real_time = True
    instant_orders = True
    tick_rate = TICKS_PER_SECOND
    speeds = (1, 2, 4)
    gives_stars = True
    notice_area = FRect(334, 8, 610, 40)  # the coming waves are also in the side panel

    board: Board  # `begin` sets it
    _refusal_box: FRect | None = None

    @property
    def hovered(self) -> Cell | None:
        """The cell under the pointer, unless a widget covers it."""
        return None if self.ui.under_pointer() else self.board.cell_at(self.pointer)

    def begin(self) -> None:
        # A person gets to read the map and give orders before the clock starts.
        self.preparing = bool(self.seats) and self.view["tick"] == 0
        self._order_sizes: list[int] = []  # the clicks of each order given while preparing
        self._undoing = False

    def order(self, *actions: Action, seat: int | None = None) -> None:
        super().order(*actions, seat=seat)
        if self.preparing and actions != (CANCEL,):
            self._order_sizes.append(len(actions))

    def react(self, before: V, after: V) -> None:
        """A game's own effects and sounds for a change. An undo has none."""

    def put_down(self) -> None:
        """Forgets whatever is half chosen or selected."""

    def steer(self, seat: int) -> int | None:
        return None if self.preparing else WAIT

    def view_after(self, *clicks: int) -> V | None:
        """The game as these clicks would leave it. None if one is illegal, and for an observer."""
        return self.ask(clicks=self._queued() + clicks)

    def legal_after(self, *clicks: int) -> list[int]:
        """The clicks that could follow these."""
        after = self.ask(clicks=self._queued() + clicks, brief=True)
        return list(itertools.compress(itertools.count(), after["legal"])) if after else []

    def changed(self, before: V, after: V) -> None:
        if self._undoing:
            return
        self.react(before, after)
        self.preparing &= after["tick"] == 0
        waves = after["waves"]
        if waves["begun"] > before["waves"]["begun"]:
            last = waves["begun"] == waves["count"]
            self.announce("The last wave" if last else f"Wave {waves['begun']}")
            self.play(sound.ALARM)
        if after["lives"] < before["lives"]:
            self.effects.add(self._draw_red_border, 0.5)
            self.play(sound.HURT)

    def result(self) -> Result | None:
        view = self.view
        if view["result"] is None:
            return None
        title = {"won": "Victory", "lost": "The base has fallen"}.get(view["result"], "Out of time")
        detail = (
            f"Defeated {view['killed']} of {view['scheduled']}. "
            f"Lives left: {view['lives']} of {view['full_lives']}.\nScore {view['score']:.2f}"
        )
        return Result(title, detail, view["result"] == "won", self.stars())

    def stars(self) -> int:
        """A win earns a star for each third of the lives kept, or part of one."""
        view = self.view
        return -(-3 * view["lives"] // view["full_lives"]) if view["result"] == "won" else 0

    def moving(
        self, before: Sequence[M], after: Sequence[M]
    ) -> Iterator[tuple[M, Vector2, Vector2]]:
        """Each of `after`, from back to front, with its spot now and its way since `before`.

        The items need an "id", and an "x" and a "y" in cells.
        """
        earlier = {item["id"]: item for item in before}
        for item in sorted(after, key=lambda item: item["y"]):
            was = earlier.get(item["id"], item)
            start, end = (self.board.point((at["x"], at["y"])) for at in (was, item))
            yield item, start.lerp(end, self.blend), end - start

    def refuse(self, reason: str, at: Spot | None = None) -> None:
        """Says why a click did nothing, beside the pointer."""
        x, y = self.pointer if at is None else at
        pill = _pill(reason).move_to(center=(x, y - 44)).clamp(self.board.area)
        self._refusal_box = pill

        def draw(canvas: Canvas, life: float) -> None:
            if self._refusal_box is pill:  # a newer one takes its place
                canvas.box(darker(RED, 0.45), pill, 15)
                canvas.text(reason, pill.center, anchor="center")

        self.effects.add(draw, 1.6)
        self.play(sound.REFUSE)

    def announce(self, text: str, colour: Colour = GOLD) -> None:
        centre = self.board.area.centerx, self.board.area.top + 96

        def draw(canvas: Canvas, life: float) -> None:
            opacity = min(8 * life, 4 * (1 - life))
            canvas.text(text, centre, fonts.TITLE, colour, "center", outline=True, opacity=opacity)

        self.effects.add(draw, 1.8)

    def draw_hint(self, canvas: Canvas, text: str, clear_of: Sequence[Spot] = ()) -> None:
        """What to do next, where it hides the fewest of the cells `clear_of`.

        It is faint while the pointer is on it, so that what lies under it can be seen.
        """
        text = text.replace("Click", "Tap") if self.ui.touching else text
        edge, pill = self.board.area.inflate(-12, -8), _pill(text)
        slack, tiles = edge.width - pill.width, [self.board.tile(cell) for cell in clear_of]
        shares = sorted((n / 12 for n in range(13)), key=lambda share: abs(share - 0.5))
        places = [
            pill.move_to(left=edge.left + slack * share, top=top)
            for share in shares
            for top in (edge.bottom - pill.height, edge.top)
        ]
        pill = min(places, key=lambda place: _overlap(place, tiles))
        opacity = 0.25 if pill.collidepoint(self.pointer) else 1
        canvas.box(faded(INK, 0.8 * opacity), pill, 15)
        canvas.text(text, pill.center, anchor="center", opacity=opacity)

    def draw_start(self, canvas: Canvas) -> None:
        """The buttons that end `preparing`, and that undo its last order."""
        if not self.preparing:
            return
        box, keys, button = FRect(952, 8, 130, 40), self.keys, self.ui.button
        if self.undo:
            box.width = 63
            tip = keys.fill("Take back the last order ({undo})")
            face = {"tip": tip, "enabled": bool(self._order_sizes) and not self._queued()}
            button(canvas, "Undo", box, self._undo, key=keys.key("undo"), **face)
            box = box.move(67, 0)
        tip = keys.fill("Start the clock ({start})")
        button(canvas, "Start", box, self._start, key=keys.key("start"), tip=tip, primary=True)

    def _undo(self) -> None:
        if self.undo and self._order_sizes and not self._queued():
            self.put_down()
            self._undoing = True
            try:
                self.undo(self._order_sizes.pop())
            finally:
                self._undoing = False

    def _start(self) -> None:
        self.preparing = False

    def _queued(self) -> tuple[Action, ...]:
        """The clicks that are not yet played. A preview must play them first."""
        return tuple(itertools.chain(*self.orders.values()))

    def _draw_red_border(self, canvas: Canvas, life: float) -> None:
        area, colour = self.board.area, faded(RED, 0.7 * (1 - life))
        for x in (area.left, area.right - 8):
            canvas.box(colour, (x, area.top + 8, 8, area.height - 16))
        for y in (area.top, area.bottom - 8):
            canvas.box(colour, (area.left, y, area.width, 8))


def _overlap(box: FRect, others: Sequence[FRect]) -> float:
    parts = (box.clip(others[index]) for index in box.collidelistall(others))
    return sum(part.width * part.height for part in parts)


def _pill(text: str) -> FRect:
    return FRect(0, 0, fonts.width(text) + 32, 30)
