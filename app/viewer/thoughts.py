"""What an agent thinks of a replay, and the panels that show it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from pygame import FRect

from ...core.engine.match import Match
from ...core.observe.kinds import INT8_SCALE, ObservationKind
from ...render import fonts
from ...render.canvas import Canvas
from ...render.palette import CYAN, EDGE, FAINT, GOLD, INK, MUTED, PANEL, PINK, TEXT, Colour, darker
from ...render.scene import Scene
from ...render.widgets import panel
from ..play.advisor import Advisor
from ..widgets.controls import Menu
from .observation_view import draw_part, draw_picture
from .timeline import Timeline

_MOST_ACTIONS = 6  # that are listed

Curve = Sequence[tuple[int, float]]  # positions in the timeline, with a value for each


class Thoughts:
    """Making one asks the agent about the whole replay, so do it through `App.work`."""

    def __init__(
        self,
        timeline: Timeline,
        advisor: Advisor,
        played: bool,
        kind: ObservationKind | None = None,
    ) -> None:
        """`played` says whether this agent made the replay's moves.

        The observation shown is of `kind`, by default the one that the agent is given.
        """
        self.timeline, self.advisor, self.played = timeline, advisor, played
        self.kind = kind or advisor.kind
        self.layout = self.kind.layout(timeline.replay.setup)
        self.part = next(iter(self.layout))
        self.rewards: Curve = timeline.rewards_of(advisor.seat)
        self.values: list[tuple[int, float]] = []
        for position, match in timeline.samples():
            assessment = advisor.assess(match) if match.playing[advisor.seat] else None
            if assessment is None or assessment.values is None:
                break
            self.values.append((position, float(assessment.values[0])))
        self.chances: np.ndarray | None = None
        self.value: float | None = None
        self.step = -1  # of the replay, that the figures are for
        self.observation = self._observe(timeline.replay.begin())

    def update(self) -> None:
        """Asks the agent about the step that the timeline is in."""
        timeline, advisor, match = self.timeline, self.advisor, self.timeline.decision
        if self.step == timeline.step:
            return
        self.step, self.chances, self.value = timeline.step, None, None
        self.observation = self._observe(match)
        if not match.playing[advisor.seat]:
            return
        if assessment := advisor.assess(match):
            self.chances = np.nan_to_num(assessment.chances[0]).clip(0, 1)
            self.value = None if assessment.values is None else float(assessment.values[0])
        elif self.played and not timeline.at_end:
            self.chances = advisor.certain(timeline.action_of(advisor.seat))

    def _observe(self, match: Match) -> np.ndarray:
        return match.engine.observe_rows([0], [self.advisor.seat], self.kind)[0][0]

    def draw_chances(self, canvas: Canvas, scene: Scene, area: FRect) -> None:
        """The likeliest actions, as bars. The one taken in the replay is in gold."""
        if self.chances is None:
            playing = self.timeline.decision.playing[self.advisor.seat]
            words = "This agent gives no chances." if playing else "This seat's game is over."
            canvas.text(words, (area.left, area.top + 12), fonts.SMALL, MUTED)
            return
        advisor, chances, timeline = self.advisor, self.chances, self.timeline
        taken = (
            chances * 0 if timeline.at_end else advisor.certain(timeline.action_of(advisor.seat))
        )
        heads = advisor.heads(np.arange(len(chances)))
        bests = [int(head[chances[head].argmax()]) for head in heads]
        likely = (it for it in np.argsort(-chances, kind="stable").tolist() if chances[it] >= 0.005)
        for row, index in enumerate(list(dict.fromkeys([*bests, *likely]))[:_MOST_ACTIONS]):
            box = FRect(area.left, area.top + row * area.height / _MOST_ACTIONS, area.width, 21)
            canvas.box(INK, box, 4)
            canvas.box(darker(PINK, 0.55), (*box.topleft, box.width * chances[index], 21), 4)
            name, colour = scene.action_name(index, advisor.seat), GOLD if taken[index] else TEXT
            canvas.text(name, (box.left + 6, box.centery), 13, colour, room=box.width - 56)
            canvas.text(f"{chances[index]:.0%}", (box.right - 6, box.centery), 13, TEXT, "midright")

    def draw_part_picker(self, canvas: Canvas, ui: Menu, box: FRect) -> None:
        parts = [(name, _part_label(name, part.shape)) for name, part in self.layout.items()]
        ui.picker(canvas, "Part", box, parts, self.part, partial(setattr, self, "part"))

    def draw_observation(self, canvas: Canvas, ui: Menu, area: FRect) -> None:
        if self.kind.pixels:
            draw_picture(canvas, self.observation, area)
            return
        values = self.layout.take(self.observation, self.part)
        values = values / (INT8_SCALE if self.kind.dtype == "int8" else 1)
        draw_part(canvas, ui, self.layout[self.part], values, area)

    def draw_curves(self, canvas: Canvas, area: FRect) -> None:
        left = FRect(*area.topleft, area.width / 2 - 4, area.height)
        position, length = self.timeline.position, max(1, self.timeline.length)
        value = "" if self.value is None else f"{self.value:.2f}"
        _draw_frame(canvas, left, "Value: how well it expects to do", value, PINK)
        _draw_line(canvas, left, self.values, position / length, length, PINK)
        if not self.values:
            words = "A bot has no value" if self.advisor.is_bot else "This agent gives no value"
            canvas.text(words, left.move(0, 10).center, fonts.SMALL, FAINT, "center")
        right = left.move(left.width + 8, 0)
        reward = f"{self.timeline.reward_so_far(self.advisor.seat):.2f}"
        _draw_frame(canvas, right, "Reward so far", reward, CYAN)
        _draw_line(canvas, right, self.rewards, position / length, length, CYAN)

    def kinds(self) -> list[tuple[ObservationKind, str]]:
        """The observations that this game has, each with a label."""
        game, base = self.timeline.replay.setup.game, ObservationKind()
        kinds = {base: "Vector"}
        if game.unassisted:
            kinds[replace(base, hints=False)] = "Vector, no hints"
        if game.pixels:
            kinds[ObservationKind("pixels")] = "Pixels"
            kinds[ObservationKind("pixels", hints=False)] = "Pixels, no hints"
        return list(kinds.items())


def _part_label(name: str, shape: tuple[int, ...]) -> str:
    return f"{name.replace('_', ' ')}: {' × '.join(map(str, shape))}"


def _draw_frame(canvas: Canvas, box: FRect, title: str, now: str, colour: Colour) -> None:
    panel(canvas, box)
    canvas.text(title, (box.left + 12, box.top + 15), fonts.SMALL, MUTED)
    canvas.text(now, (box.right - 12, box.top + 15), fonts.BODY, colour, "midright")


def _draw_line(
    canvas: Canvas, box: FRect, curve: Curve, share: float, length: int, colour: Colour
) -> None:
    curve = [(position, value) for position, value in curve if np.isfinite(value)]
    if len(curve) < 2:
        return
    plot = FRect(box.left + 50, box.top + 32, box.width - 62, box.height - 44)
    low, high = min(value for _, value in curve), max(value for _, value in curve)
    span = max(high - low, 1e-6)

    def draw(on: Canvas) -> None:
        on.clear(PANEL)
        for value, y in ((high, plot.top), (low, plot.bottom)):
            on.text(f"{value:.2f}", (plot.left - 6, y), 11, FAINT, "midright")
            on.box(EDGE, (plot.left, y, plot.width, 1))
        points = [
            (plot.left + plot.width * at / length, plot.bottom - plot.height * (value - low) / span)
            for at, value in curve
        ]
        on.line(colour, points, 2)

    canvas.layer((tuple(curve), length, colour), plot.inflate(52, 14).move(-20, 0), draw)
    canvas.box(TEXT, (plot.left + plot.width * share - 1, plot.top - 4, 2, plot.height + 8))
