"""Squad Defense on screen."""

import pygame
from pygame import FRect

from ...envs.defense.orders import CANCEL
from ...envs.squad_defense.state import FIRST_CHARACTER, WIDTH, Command
from ...envs.squad_defense.view import CharacterView, View
from .. import icons
from ..canvas import Canvas, Spot
from ..defense.board import Board
from ..defense.hud import draw_counter, draw_waves
from ..defense.scene import DefenseScene
from ..widgets import tooltip
from .art import enemy_art
from .battlefield import Battlefield
from .controls import HELP, KEYS, TOUCH_HELP
from .details import about_enemy, draw_details
from .feedback import Feedback
from .pool import draw_pool
from .selection import WAYS, Selection, character_at

FIELD = FRect(8, 56, 936, 552)
CELLS = FRect(8, 72, 936, 536)  # leaves headroom for whoever is in the top row


class SquadDefenseScene(DefenseScene[View]):
    title = "Squad Defense"
    goal = (
        "Enemies march from their gates to your castle, and each that arrives costs a life. "
        "Vanguards, Guards and Defenders stand in their way. Snipers, Mages and Medics stand on "
        "the stone platforms. Defeat every wave: each life that you keep is a star."
    )
    keys = KEYS
    controls, touch_controls = HELP, TOUCH_HELP

    def begin(self) -> None:
        super().begin()
        self.board = Board(self.view["width"], self.view["height"], CELLS)
        self.board.area = FIELD
        self.selection, self.feedback = Selection(self), Feedback(self)
        self.battlefield = Battlefield(self.selection, self.feedback)
        if self.view["order"]["character"]:  # taken over from an agent, between its clicks
            self.order(CANCEL)

    def continues(self, view: View) -> bool:
        return _identity(view) == _identity(self.view) and super().continues(view)

    def react(self, before: View, after: View) -> None:
        self.selection.note(before, after)
        self.feedback.note(before, after)

    def put_down(self) -> None:
        self.selection.drop()
        self.selection.forget_answers()

    def on_press(self, button: int) -> None:
        if button == pygame.BUTTON_RIGHT:
            self.selection.cancel()
        elif button == pygame.BUTTON_LEFT and self.seats and FIELD.collidepoint(self.pointer):
            self.selection.touch(self.hovered)

    def on_release(self, button: int) -> None:
        if button == pygame.BUTTON_LEFT:
            self.selection.release()

    def on_key(self, key: int) -> bool:
        if (way := self.keys.action(key)) in WAYS and self.selection.cell:
            self.selection.face(way)
            return True
        return key == pygame.K_ESCAPE and self.selection.cancel()

    def action_name(self, index: int, seat: int = 0) -> str:
        if index < FIRST_CHARACTER:
            return Command(index).name.replace("_", " ").capitalize()
        if one := self._character_of(index):
            return one["name"]
        if index < self.view["first_cell"]:
            return "A character who is not in this squad"
        y, x = divmod(index - self.view["first_cell"], WIDTH)
        return f"Cell {x}, {y}"

    def action_box(self, index: int, seat: int = 0) -> FRect | None:
        if one := self._character_of(index):
            return self.ui.box_of(one["key"])
        if index >= self.view["first_cell"]:
            y, x = divmod(index - self.view["first_cell"], WIDTH)
            return self.board.tile((x, y)).inflate(-4, -4).clip(self.board.box)
        if Command.FACE_UP <= index < FIRST_CHARACTER and (cell := self.view["order"]["cell"]):
            spot = self.battlefield.arrow_spot(cell, Command(index).name[len("FACE_") :].lower())
            return FRect(0, 0, 44, 44).move_to(center=spot)
        return None

    def _character_of(self, action: int) -> CharacterView | None:
        return next((one for one in self.view["characters"] if one["action"] == action), None)

    def draw(self, canvas: Canvas) -> None:
        self._draw_top(canvas)
        pointed = draw_pool(canvas, self.selection) or character_at(self.view, self.hovered)
        shown = self.selection.character or pointed
        draw_details(canvas, self.selection, shown)
        with canvas.clipped(FIELD):
            self.battlefield.draw(canvas, shown)
            self.effects.draw(canvas)
            if hint := self._hint():
                rows = self.view["map"]
                used = [(x, y) for x, y in self.board.cells() if rows[y][x] != "#"]
                self.draw_hint(canvas, hint, used + 20 * self.selection.cells())
        if self.battlefield.pointed_enemy and not shown:
            enemy, spot = self.battlefield.pointed_enemy
            kind = self.view["bestiary"][enemy["kind"]].copy()
            kind["health"] = enemy["health"]
            tooltip(canvas, about_enemy(kind), FRect(0, 0, 50, 60).move_to(center=spot))

    def _draw_top(self, canvas: Canvas) -> None:
        view, ui = self.view, self.ui
        lives = "Lives\nEach enemy that reaches the castle costs one."
        currency = f"Currency\nPays for placing and moving. Grows to {view['most_currency']}."
        squad, room = f"{view['standing']} / {view['limit']}", "Squad\nHow many may stand at once."
        draw_counter(canvas, ui, (8, 8, 88, 40), icons.heart, view["lives"], lives)
        draw_counter(canvas, ui, (102, 8, 104, 40), icons.coin, view["currency"], currency)
        draw_counter(canvas, ui, (212, 8, 116, 40), icons.flag, squad, room)
        draw_waves(canvas, ui, (334, 8, 610, 40), view["waves"], self._portrait, self._about)
        self.draw_start(canvas)

    def _portrait(self, canvas: Canvas, key: str, centre: Spot, size: float) -> None:
        canvas.sprite(enemy_art.painter_of(self.view["bestiary"][key]), centre, size, 0)

    def _about(self, key: str) -> str:
        return about_enemy(self.view["bestiary"][key])

    def _hint(self) -> str:
        selection, one = self.selection, self.selection.character
        if one is None:
            step = (
                "Press Start when you are ready" if self.view["standing"] else "Pick a card below"
            )
            return step if self.preparing else ""
        if selection.cell:
            return f"Click the way that {one['name']} should face"
        if selection.placing_barrier:
            return "Click where the barrier goes"
        if not one["unit"]:
            return f"Click where {one['name']} should stand"
        return (
            f"Click an arrow to move there for {self.view['move_price']}"
            if selection.cells()
            else ""
        )


def _identity(view: View) -> object:
    rows = [row.replace("=", ".") for row in view["map"]]
    return rows, [one["key"] for one in view["characters"]]


SCENE = SquadDefenseScene
