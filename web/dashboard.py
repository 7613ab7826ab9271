"""What a viewer of `playfield train --web` sees: the curves, and the latest agent at play."""

import contextlib
import io
import itertools
import json
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import matplotlib
import pygame
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from pygame import FRect

from ..agents.lookup import load_policy
from ..agents.plots import Point, as_label, draw_role
from ..core.engine.follower import Follower
from ..core.engine.match import Match
from ..core.registry import find_entry
from ..core.setup import Setup
from ..envs.adapters.display import Display
from ..envs.seating.policy import Policy
from ..envs.seating.roles import seats_of
from ..envs.seating.seating import Seating
from ..render import fonts
from ..render.canvas import Canvas
from ..render.palette import BLUE, GOLD, INK, MUTED, RAISED, TEXT
from ..render.stage.stage import Stage
from ..render.widgets import panel
from .training import STATUS, WEIGHTS
from .window import BrowserWindow
from .worker import is_abandoned

FRAME_RATE = 16  # training needs the cores more
RESULT_SECONDS = 2.0
MOST_VIEWS_A_FRAME = 16

_GAME = FRect(16, 100, 880, 495)
_CURVES = FRect(912, 100, 352, 604)
_CAPTION = FRect(16, 611, 880, 93)
_LOOK_SECONDS = 0.5  # between looks at the folder


class Games:
    """One game after another. The newest agent takes over as soon as it is loaded."""

    def __init__(self, setup: Setup, roles: list[str]) -> None:
        self._setup, self._roles = setup, itertools.cycle(roles)
        self._display = Display(find_entry(setup.game), None)
        self.stage = Stage(self._display.entry.render_package, audible=False)
        self.stage.speed = 2
        self.policies: dict[str, Policy] = {}  # by role
        self.role = roles[0]
        self.scores: deque[str] = deque(maxlen=7)
        self._views: Iterator[Any] = iter(())

    def advance(self, seconds: float) -> None:
        stage = self.stage
        if not stage.started:
            self._views = self._play()
            stage.show(next(self._views))
        stage.advance(seconds)
        for _ in range(MOST_VIEWS_A_FRAME):
            if not stage.due:
                return
            if (view := next(self._views, None)) is None:
                if stage.result is None or stage.since_end > RESULT_SECONDS:
                    self._views = self._play()
                    stage.show(next(self._views), cut=True)
                return
            stage.show(view)

    def _play(self) -> Iterator[Any]:
        setup, self.role = self._setup, next(self._roles)
        match, seats, follower = Match(setup), seats_of(setup, self.role), Follower()
        match.reset()
        seating = Seating(match.engine, [[setup.game.best_bot]] * len(setup.plan.seats))
        own = seats[0] if len(setup.plan.seats) == 1 or self._display.entry.open_board else None
        yield self._display.view_for(match.describe, own)
        while any(match.playing[seat] for seat in seats):
            for seat in seats:
                seating.replace(match.engine, seat, self.policies[self.role])
            seating.act(match.engine)
            match.step_unseen()
            if self.stage.kind.real_time:
                yield from follower.views(match, own)
            else:
                yield self._display.view_for(match.describe, own)
        self.scores.append(f"{sum(match.report(it)['score'] for it in seats) / len(seats):.2f}")


def _curves(status: dict[str, Any]) -> bytes:
    """A PNG picture, with a panel for each role."""
    blue, gold, text, muted = ([it / 255 for it in rgb] for rgb in (BLUE, GOLD, TEXT, MUTED))
    style: Any = dict.fromkeys(
        ("axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"), muted
    )
    roles, picture = status["roles"], io.BytesIO()
    with matplotlib.rc_context(style | {"text.color": text}):
        figure = Figure(
            (_CURVES.width / 100, _CURVES.height / 100),
            layout=ConstrainedLayoutEngine(h_pad=0.12, w_pad=0.12),
        )
        for axes, role in zip(figure.subplots(len(roles), squeeze=False).flat, roles, strict=True):
            points = [Point(**it) for it in status["points"] if it["role"] == role]
            draw_role(axes, points, status["anchors"].get(role, {}), (blue, gold))
            axes.set_title(as_label(role) if roles[1:] else "")
        figure.savefig(picture, format="png", dpi=200, transparent=True)
    return picture.getvalue()


class Dashboard:
    def __init__(self, window: BrowserWindow, folder: Path, setup: Setup) -> None:
        self._window, self._folder, self._setup = window, folder, setup
        self._status: dict[str, Any] = json.loads((folder / STATUS).read_bytes())
        self._games = Games(setup, self._status["roles"])
        self._loader = ThreadPoolExecutor(1)  # the first load may compile, which takes seconds
        self._loading: tuple[int, Future[tuple[dict[str, Policy], bytes]]] | None = None
        self._curves: pygame.Surface | None = None
        self._agent_steps = -1
        self._since_look = _LOOK_SECONDS

    def frame(self) -> None:
        window, games = self._window, self._games
        seconds, events = window.wait(), window.events()
        canvas = Canvas(window.surface)
        area = canvas.pixels(_GAME)
        for event in events if games.stage.started else ():
            if hasattr(event, "pos"):
                event.pos = event.pos[0] - area.left, event.pos[1] - area.top
            games.stage.handle(event)
        self._refresh(seconds)
        canvas.layer(
            (self, self._status["steps"], self._agent_steps), (0, 0, 1280, 720), self._draw_status
        )
        if games.policies:
            games.advance(seconds)
            games.stage.draw(window.surface.subsurface(area))
            self._draw_caption(canvas)
        window.flip()

    def _refresh(self, seconds: float) -> None:
        self._since_look += seconds
        if self._since_look >= _LOOK_SECONDS:
            self._since_look = 0
            with contextlib.suppress(OSError):  # training has ended
                self._status = json.loads((self._folder / STATUS).read_bytes())
        if self._loading and self._loading[1].done():
            (steps, loaded), self._loading = self._loading, None
            if self._folder.exists():
                self._agent_steps, (self._games.policies, picture) = steps, loaded.result()
                self._curves = pygame.image.load(io.BytesIO(picture))
        elif not self._loading and self._status["steps"] != self._agent_steps:
            self._loading = self._status["steps"], self._loader.submit(self._load, self._status)

    def _load(self, status: dict[str, Any]) -> tuple[dict[str, Policy], bytes]:
        weights = self._folder / WEIGHTS
        policies = {role: load_policy(weights, self._setup, role) for role in status["roles"]}
        return policies, _curves(status)

    def _draw_status(self, canvas: Canvas) -> None:
        status = self._status
        canvas.text(f"Training {self._setup.game.title}", (20, 36), 30, GOLD, room=640)
        minutes, seconds = divmod(round(status["seconds"]), 60)
        rate = status["steps"] / max(status["seconds"], 1e-3)
        words = f"{status['steps']:,} steps in {minutes}:{seconds:02}, {rate:,.0f} a second"
        canvas.text(words, (1260, 40), 18, MUTED, "midright")
        canvas.bar((16, 68, 1248, 14), status["spent"], GOLD, RAISED)
        canvas.box(INK, _GAME)
        canvas.text("Loading the agent", _GAME.center, fonts.HEADING, MUTED, "center")
        panel(canvas, _CAPTION)
        panel(canvas, _CURVES)
        if self._curves:
            area = canvas.pixels(_CURVES)
            canvas.surface.blit(pygame.transform.smoothscale(self._curves, area.size), area)

    def _draw_caption(self, canvas: Canvas) -> None:
        games, (x, y) = self._games, _CAPTION.topleft
        who = games.role if self._status["roles"][1:] else "agent"
        canvas.text(f"The {who} after {self._agent_steps:,} steps", (x + 20, y + 30), 20)
        scores = f"Scores of the last games here: {', '.join(games.scores)}" * bool(games.scores)
        canvas.text(scores or "This is the first game here", (x + 20, y + 63), colour=MUTED)


def run(window: BrowserWindow, folder: str, setup: dict[str, Any]) -> None:
    dashboard = Dashboard(window, Path(folder), Setup.from_plain(setup, "The run"))
    window.title, window.takes_text = "Training - Playfield", False
    window.frame_rate, window.resolution.narrowest = FRAME_RATE, 1280
    while not (window.close_asked or is_abandoned(window)):
        if window.attended:
            dashboard.frame()
        else:
            time.sleep(0.1)
