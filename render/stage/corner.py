"""The stage's buttons at the top right, and the rows that it adds to the help card."""

from collections.abc import Callable
from typing import NamedTuple

from pygame import FRect

from .. import icons
from ..canvas import Canvas
from ..keys import STAGE_KEYS
from ..palette import INK, TEXT
from ..scene import CORNER
from ..sound import MAX_VOLUME, speaker
from ..widgets import Widgets

Click = Callable[[], object]


class Corner(NamedTuple):
    """What each button does. One that is None is left out."""

    help: Click
    volume: Click
    menu: Click | None  # its button takes the place of the volume's
    speed: Click | None
    pause: Click | None
    advice: Click | None

    def draw(self, canvas: Canvas, ui: Widgets, speed: float, paused: bool) -> None:
        count = 2 + sum(it is not None for it in (self.speed, self.pause, self.advice))
        pitch = min(47, (CORNER.width + 4) / count)
        boxes = (
            FRect(CORNER.right + 5 - pitch * (n + 1), CORNER.top + 2, pitch - 5, 36)
            for n in range(count)
        )

        def button(name: str, click: Click, tip: str, label: str = "", lit: bool = False) -> FRect:
            box, tip = next(boxes), STAGE_KEYS.fill(tip)
            ui.button(canvas, name, box, click, label=label, tip=tip, primary=lit)
            return box

        if self.menu:
            canvas.sprite(icons.menu, button("Menu", self.menu, "Menu (Esc)").center, 20)
        else:
            tip = f"Volume {speaker.volume} of {MAX_VOLUME} ({{quieter}} and {{louder}})"
            box = button("Volume", self.volume, tip)
            canvas.sprite(icons.speaker, box.center, 20, (speaker.volume + 4) // 5)
        button("Help", self.help, "Help ({help})", "?")
        if self.speed:
            button("Speed", self.speed, "Speed ({speed})", f"{speed:g}×", speed > 1)
        if self.pause:
            box = button("Pause", self.pause, "Pause ({pause})", lit=paused)
            icon, colour = (icons.play, INK) if paused else (icons.pause, TEXT)
            canvas.sprite(icon, box.center, 18, colour)
        if self.advice:
            tip = "Ask the agent for advice ({advice})"
            canvas.sprite(icons.bulb, button("Advice", self.advice, tip).center, 22)

    def help_rows(self) -> list[tuple[str, str]]:
        rows = [
            (self.pause, "{pause}", "Pause"),
            (self.speed, "{speed}", "Change speed"),
            (self.advice, "{advice}", "Ask the agent for advice"),
            (self.menu, "Esc", "Menu"),
            (self.volume, "{quieter} {louder}", "Volume"),
            (self.help, "{help}", "This help"),
        ]
        return [(STAGE_KEYS.fill(keys), meaning) for click, keys, meaning in rows if click]
