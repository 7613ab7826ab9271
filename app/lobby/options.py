"""A lobby's match options: their rows in a form, and the page that changes them."""

import copy
from functools import partial
from pathlib import Path
from typing import Any

from ...core.registry import load_game
from ...core.setup import Setup
from ...net.server.host import Host
from ...net.server.match_settings import MatchSettings
from ...render.canvas import Canvas
from ...render.menus import GameOptions, Option
from ...render.stage.overlays import Choice
from ..menus.catalogue import game_options, lobby_options, opponents_option, with_defaults
from ..menus.trained import TrainedAgents
from ..shell.page import Page
from ..shell.shell import App
from ..widgets.form import Form


class MatchOptions:
    def __init__(self, app: App, game: str) -> None:
        self._game = game
        self.values: dict[str, Any] = {it.label: it.default for it in lobby_options(game)}
        bots, trained = (
            opponents_option(game),
            TrainedAgents(load_game(game), Path.cwd(), app.folder),
        )
        self._agents = [*bots.values, *trained.options()]
        self._agent: str = bots.default

    @property
    def chosen(self) -> GameOptions:
        return game_options(self._game, self.values)

    @property
    def label(self) -> str:
        """Every option with its value, for the guests to read."""
        return ". ".join(
            f"{it.label}: {dict(it.values)[self.values[it.label]]}" for it in self._shown
        )

    @property
    def _shown(self) -> list[Option]:
        choices = with_defaults(self._game, self.values)
        return [it for it in lobby_options(self._game) if it.shown(choices)]

    @property
    def agent(self) -> str:
        """Who takes the empty seats."""
        return self.chosen.agent or self._agent

    def setup(self) -> Setup:
        return Setup.create(load_game(self._game), self.chosen.preset, self.chosen.config)

    def draw(self, form: Form) -> None:
        for label, values, *_ in self._shown:
            form.pick(label, values, self.values[label], partial(self._choose, label))
        if self.chosen.agent is None:
            form.pick("Empty seats", self._agents, self._agent, partial(setattr, self, "_agent"))

    def _choose(self, label: str, value: Any) -> None:
        self.values = self.values | {label: value}  # a new dict, so that a copy keeps its own


class OptionsPage(Page):
    title = "Match options"
    subtitle = "The code stays the same. Everyone gets ready again."

    def __init__(self, app: App, host: Host, options: MatchOptions) -> None:
        """`options` takes the changes once they are applied."""
        self._host, self._in_force, self._options = host, options, copy.copy(options)
        super().__init__(app)

    def on_drop(self, file: Path, copied: bool) -> None:
        self.app.notify("To open a file, leave the lobby first.")

    def draw(self, canvas: Canvas) -> None:
        form = Form(canvas, self.ui, (270, 190, 740, 160 + 56 * len(self._options.values)))
        self._options.draw(form)
        form.note(self._options.chosen.note)
        self.footer(canvas, Choice("Apply", self._prepare))

    def _prepare(self) -> None:
        options, before = self._options, self._in_force
        if (options.label, options.agent) == (before.label, before.agent):
            self.app.pop()
            return
        job = partial(MatchSettings.prepare, options.setup(), options.agent, options.label)
        self.app.work("Changing the options", job, self._apply)

    def _apply(self, match_settings: MatchSettings) -> None:
        self._host.change(match_settings)
        vars(self._in_force).update(vars(self._options))
        self.app.pop()
