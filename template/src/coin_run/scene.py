"""The game in a window: a picture, keys, feedback and a result."""

from typing import Any

import pygame

from playfield.authoring import Direction, Result, Scene, fonts, icons, palette, sound

CELL, LEFT, TOP = 96, 352, 96
KEYS = {
    pygame.K_UP: Direction.UP,
    pygame.K_RIGHT: Direction.RIGHT,
    pygame.K_DOWN: Direction.DOWN,
    pygame.K_LEFT: Direction.LEFT,
}


def runner(pen: Any) -> None:
    pen.circle(palette.BLUE, (0, 0), 0.8, edge=0.08)
    for side in (-0.28, 0.28):
        pen.ellipse(palette.INK, (side, -0.15), (0.1, 0.18))


class CoinRunScene(Scene):
    title = "Coin Run"
    goal = "Pick up every coin before your steps run out."
    controls = (("Arrows", "Walk"),)

    def centre(self, cell: int) -> tuple[float, float]:
        row, column = divmod(cell, self.view["side"])
        return LEFT + CELL * (column + 0.5), TOP + CELL * (row + 0.5)

    def draw(self, canvas: Any) -> None:
        view = self.view
        canvas.text(f"Steps left: {view['steps_left']}", (LEFT, 60), fonts.HEADING)
        for cell in range(view["side"] ** 2):
            tile = pygame.FRect(0, 0, CELL - 6, CELL - 6).move_to(center=self.centre(cell))
            canvas.box(palette.PANEL, tile, corner=10)
        for cell in view["coins"]:
            canvas.sprite(icons.coin, self.centre(cell), 48)
        spot = self.between(self.centre(self.previous["runner"]), self.centre(view["runner"]))
        canvas.sprite(runner, spot, 72)
        self.effects.draw(canvas)

    def on_key(self, key: int) -> bool:
        if key in KEYS:
            self.order(KEYS[key])
        return key in KEYS

    def changed(self, before: Any, after: Any) -> None:
        for cell in set(before["coins"]) - set(after["coins"]):
            self.effects.sparks(self.centre(cell), palette.GOLD)
            self.play(sound.COIN)

    def result(self) -> Result | None:
        if not self.view["coins"]:
            return Result("Every coin", won=True)
        return None if self.view["steps_left"] else Result("Out of steps", won=False)


SCENE = CoinRunScene
