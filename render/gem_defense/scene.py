"""Gem Defense on screen."""

import pygame
from pygame import FRect

from ...envs.gem_defense.state import COMMANDS, Command
from ...envs.gem_defense.view import View
from .. import icons
from ..canvas import Canvas, Spot
from ..defense.board import Board
from ..defense.hud import draw_counter, draw_waves
from ..defense.scene import DefenseScene
from . import shop, words
from .art import figures
from .battlefield import Battlefield
from .controls import COMMAND_NAMES, HELP, KEYS, TOUCH_HELP, cell_of
from .details import draw_details
from .feedback import Feedback
from .selection import AIMED, Selection, building_ground

FIELD = FRect(8, 56, 936, 580)


class GemDefenseScene(DefenseScene[View]):
    title = "Gem Defense"
    goal = (
        "Monsters walk from their gates to your castle, and each that arrives costs lives. "
        "Outlast every wave. Build wherever the ground has a + mark: on stone slabs, and in some "
        "levels on grass, where towers also make the walk longer. A gem tower needs a gem, and "
        "two gems combine into a stronger one."
    )
    keys = KEYS
    controls, touch_controls = HELP, TOUCH_HELP

    def begin(self) -> None:
        super().begin()
        self.board = Board(self.view["width"], self.view["height"], FIELD)
        self.selection, self.feedback = Selection(self), Feedback(self)
        self.battlefield = Battlefield(self.selection, self.feedback)
        self._finger_on_board = False
        if self.view["order"]["command"] != "wait":  # taken over from an agent, between its clicks
            self.order(Command.CANCEL)

    def continues(self, view: View) -> bool:
        same_map = all(view[key] == self.view[key] for key in ("width", "height", "gates", "base"))
        return same_map and super().continues(view)

    def react(self, before: View, after: View) -> None:
        self.feedback.note(before, after)

    def put_down(self) -> None:
        self.selection.tool = self.selection.cell = None

    def on_press(self, button: int) -> None:
        if button == pygame.BUTTON_RIGHT:
            self.selection.cancel()
        elif button == pygame.BUTTON_LEFT and (cell := self.hovered):
            # A finger cannot hover, so it previews while it is down and acts when it lifts.
            self._finger_on_board = self.ui.touching
            if not self._finger_on_board:
                self.selection.touch_cell(cell)

    def on_release(self, button: int) -> None:
        if button != pygame.BUTTON_LEFT:
            return
        lifted, self._finger_on_board = self._finger_on_board, False
        if lifted and (cell := self.hovered):
            self.selection.touch_cell(cell)
        else:
            self.selection.release()

    def action_name(self, index: int, seat: int = 0) -> str:
        if index < COMMANDS:
            return COMMAND_NAMES[index][0]
        return "Cell {}, {}".format(*cell_of(index))

    def action_box(self, index: int, seat: int = 0) -> FRect | None:
        if index < COMMANDS:
            return self.ui.box_of(COMMAND_NAMES[index][1])
        return self.board.tile(cell_of(index)).inflate(-4, -4).clip(self.board.box)

    def on_key(self, key: int) -> bool:
        return key == pygame.K_ESCAPE and self.selection.cancel()

    def draw(self, canvas: Canvas) -> None:
        if self.blend >= 1:
            self.feedback.land()
        # The panels come first, so that the board knows whether one is under the pointer.
        self._draw_top(canvas)
        shop.draw_towers(canvas, self.selection)
        shop.draw_spells(canvas, self.selection)
        shop.draw_gems(canvas, self.selection)
        draw_details(canvas, self.selection)
        with canvas.clipped(FIELD):
            self.battlefield.draw(canvas)
            if hint := self._hint():
                rows = self.view["map"]
                used = [(x, y) for x, y in self.board.cells() if rows[y][x] != "#"]
                fixed = [(x, y) for x, y in used if rows[y][x] in "oSB"]
                self.draw_hint(canvas, hint, used + 20 * fixed)  # these matter far more
        self.effects.draw(canvas)
        if gem := self.selection.gem_in_hand:
            figures.draw_gem(canvas, gem, self.pointer, 40)

    def _draw_top(self, canvas: Canvas) -> None:
        view, ui = self.view, self.ui
        lives = "Lives\nEach monster that reaches the castle costs at least one."
        gold = "Gold\nEarned for each kill, and as each wave begins."
        mana = f"Mana\nPays for spells, and refills to {view['most_mana']}."
        draw_counter(canvas, ui, (8, 8, 96, 40), icons.heart, view["lives"], lives)
        draw_counter(canvas, ui, (110, 8, 116, 40), icons.coin, view["gold"], gold)
        draw_counter(canvas, ui, (232, 8, 96, 40), icons.drop, int(view["mana"]), mana)
        draw_waves(canvas, ui, (334, 8, 610, 40), view["waves"], self._portrait, self._about)
        self.draw_start(canvas)

    def _portrait(self, canvas: Canvas, name: str, centre: Spot, size: float) -> None:
        canvas.sprite(figures.look_of(self.view["bestiary"][name])[0], centre, size, 0)

    def _about(self, name: str) -> str:
        return words.about_monster(name, self.view["bestiary"][name])

    def _hint(self) -> str:
        tool = self.selection.tool
        if tool is None:
            return "Build your first towers, then press Start" if self.preparing else ""
        if tool.slot is not None:
            return "Drop the gem on a gem tower, or on another gem"
        if tool.site:
            return "Click the spot to shell" if tool.kind == "mortar" else "Click along the line"
        if tool.builds:
            return f"Click {building_ground(self.view)}" + ", then aim" * (tool.kind in AIMED)
        return "Click where to cast"


SCENE = GemDefenseScene
