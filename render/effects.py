"""Short-lived decoration: floating numbers, sparks, ripples and beams."""

import random
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from pygame import Vector2

from . import fonts
from .canvas import Canvas, Spot
from .palette import TEXT, Colour, faded

MOST_EFFECTS = 120  # the oldest are dropped, so that a busy board cannot slow the frame

Draw = Callable[[Canvas, float], object]  # given how much of its life has passed, from 0 to 1


def ease_out(share: float) -> float:
    return 1 - (1 - share) ** 3


@dataclass
class _Effect:
    draw: Draw
    seconds: float
    age: float


class Effects:
    def __init__(self) -> None:
        self._running: deque[_Effect] = deque(maxlen=MOST_EFFECTS)
        self._random = random.Random(0)  # never the game's stream, and the same in every GIF

    def __len__(self) -> int:
        return len(self._running)

    def add(self, draw: Draw, seconds: float, delay: float = 0) -> None:
        self._running.append(_Effect(draw, seconds, -delay))

    def advance(self, seconds: float) -> None:
        for effect in self._running:
            effect.age += seconds
        alive = (effect for effect in self._running if effect.age < effect.seconds)
        self._running = deque(alive, MOST_EFFECTS)

    def draw(self, canvas: Canvas, offset: Spot = (0, 0)) -> None:
        """`offset` moves them all, for a scene whose camera moves."""
        shifted = canvas.moved(offset)
        for effect in self._running:
            if effect.age >= 0:
                effect.draw(shifted, effect.age / effect.seconds)

    def number(
        self, text: object, at: Spot, colour: Colour = TEXT, size: float = fonts.BODY
    ) -> None:
        """Text that floats up and fades."""
        x, y = at[0] + self._random.uniform(-6, 6), at[1]

        def draw(canvas: Canvas, life: float) -> None:
            spot = x, y - 30 * ease_out(life)
            canvas.text(text, spot, size, colour, "center", outline=True, opacity=3 * (1 - life))

        self.add(draw, 0.9)

    def sparks(self, at: Spot, colour: Colour, count: int = 8, reach: float = 28) -> None:
        centre, uniform = Vector2(at[0], at[1]), self._random.uniform
        paths = [Vector2(reach * uniform(0.4, 1), 0).rotate(uniform(0, 360)) for _ in range(count)]

        def draw(canvas: Canvas, life: float) -> None:
            for path in paths:
                canvas.circle(colour, centre + path * ease_out(life), 3.5 * (1 - life))

        self.add(draw, 0.45)

    def ripple(self, at: Spot, colour: Colour, radius: float, filled: bool = False) -> None:
        """A ring that spreads to `radius`. Filled, it is a blast."""

        def draw(canvas: Canvas, life: float) -> None:
            reach = radius * (0.3 + 0.7 * ease_out(life))
            if filled:
                canvas.circle(faded(colour, 0.5 * (1 - life)), at, reach)
            canvas.circle(faded(colour, 1 - life), at, reach, rim=3)

        self.add(draw, 0.45)

    def beam(self, start: Spot, end: Spot, colour: Colour, width: float = 4) -> None:
        def draw(canvas: Canvas, life: float) -> None:
            canvas.line(colour, [start, end], width * (1 - life))

        self.add(draw, 0.18)
