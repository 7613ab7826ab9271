"""The viewer's side panel: whose thoughts are shown, and of what."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from pygame import FRect

from ...agents.make_agent import HUMAN
from ...core.errors import InputError, MissingExtraError
from ...core.observe.kinds import ObservationKind
from ...core.setup import role_of
from ...render import fonts
from ...render.canvas import Canvas
from ...render.palette import GOLD, MUTED
from ...render.scene import Scene
from ...render.widgets import panel
from ..menus.catalogue import agent_label
from ..menus.trained import TrainedAgents
from ..play.advisor import Advisor
from ..play.library import Card
from ..shell.shell import LOADING, App
from ..widgets.controls import Menu
from .thoughts import Thoughts
from .timeline import Timeline

PICTURE = FRect(0, 0, 960, 540)
CURVES = FRect(8, 546, 952, 102)
SIDE = FRect(968, 8, 304, 640)
SMALL_PICTURE = FRect(980, 412, 280, 158)  # the game, while the observation is enlarged


class ThoughtsPanel:
    def __init__(self, app: App, timeline: Timeline, card: Card) -> None:
        self.thoughts: Thoughts | None = None  # None while the panel is closed
        self.enlarged = False  # whether the observation and the game have changed places
        self._app, self._timeline, self._card = app, timeline, card
        self._trained = TrainedAgents(timeline.replay.setup.game, Path.cwd(), app.folder)

    def _think(
        self, seat: int, name: str | None = None, kind: ObservationKind | None = None
    ) -> Thoughts:
        """The thoughts of `name`. By default, of the seat's own agent or else the best. Slow."""
        replay, own = self._timeline.replay, self._player_of(seat)
        wanted = name or (own if own != HUMAN else None)
        try:
            if wanted is None:
                advisor = Advisor.best(replay.begin().get_state(), seat)
            else:
                (agent,) = self._app.agents_for([wanted])
                advisor = Advisor(wanted, agent, replay.setup, seat, replay.kind)
        except (InputError, MissingExtraError):  # such as a run that has been deleted
            if name:
                raise
            advisor = Advisor.best(replay.begin().get_state(), seat)
        return Thoughts(self._timeline, advisor, advisor.name == own, kind)

    def open(self, seat: int, name: str | None = None, kind: ObservationKind | None = None) -> None:
        job = partial(self._think, seat, name, kind)
        self._app.work("Asking the agent", job, self._show, LOADING)

    def _show(self, thoughts: Thoughts) -> None:
        thoughts.update()
        self.thoughts = thoughts

    def draw(self, canvas: Canvas, ui: Menu, scene: Scene, enlarge: Callable[[], object]) -> None:
        """Draws all but the game's picture."""
        if (thoughts := self.thoughts) is None:
            return
        seat, name = thoughts.advisor.seat, thoughts.advisor.name
        thoughts.draw_curves(canvas, CURVES)
        panel(canvas, SIDE)
        x, width = SIDE.left + 12, SIDE.width - 24
        canvas.text(self._heading(seat), (x, 32), 18, GOLD, room=width)
        canvas.text("The thoughts of", (x, 60), fonts.SMALL, MUTED)
        agents = self._agents(seat, name)
        ui.picker(canvas, "Agent", (x, 72, width, 34), agents, name, partial(self.open, seat))
        canvas.text("Chances (gold: the move made)", (x, 126), fonts.SMALL, MUTED)
        thoughts.draw_chances(canvas, scene, FRect(x, 138, width, 144))
        own_kind = _plain(thoughts.kind) == _plain(thoughts.advisor.kind)
        words = "What it observes" if own_kind else "What another agent could observe"
        words = "Bots read the game. A policy sees:" if thoughts.advisor.is_bot else words
        canvas.text(words, (x, 300), fonts.SMALL, MUTED)
        kinds = thoughts.kinds()
        shown = _plain(thoughts.kind)
        ui.picker(canvas, "Kind", (x, 312, width, 32), kinds, shown, partial(self.open, seat, name))
        thoughts.draw_part_picker(canvas, ui, FRect(x, 348, width, 32))
        area = PICTURE.inflate(-24, -24) if self.enlarged else FRect(x, 388, width, 212)
        thoughts.draw_observation(canvas, ui, area)
        label = "Enlarge the game" if self.enlarged else "Enlarge the observation"
        ui.button(canvas, "Enlarge", (x, 606, width, 32), enlarge, label=label, size=14)

    def _player_of(self, seat: int) -> str | None:
        return self._card.players[seat] if seat < len(self._card.players) else None

    def _heading(self, seat: int) -> str:
        player, names = self._player_of(seat), self._card.names
        if player == HUMAN:
            return f"Played by {names[seat] if seat < len(names) else 'a person'}"
        return f"Played by {agent_label(self._card.game, player)}" if player else "Replay"

    def _agents(self, seat: int, current: str) -> list[tuple[str, str]]:
        setup, own = self._timeline.replay.setup, self._player_of(seat)
        trained = dict(self._trained.options(role_of(setup.plan.seats[seat])))
        names = dict.fromkeys([own, setup.game.best_bot, *trained, current])
        return [(it, agent_label(self._card.game, it)) for it in names if it and it != HUMAN]


def _plain(kind: ObservationKind) -> ObservationKind:
    """The same numbers, whatever form they are given in."""
    return ObservationKind("pixels" if kind.pixels else "vector", kind.hints)
