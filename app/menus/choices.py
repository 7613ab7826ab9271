"""What has been chosen for a game on its set-up page, and the game that this makes."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...agents.make_agent import HUMAN
from ...core.errors import InputError
from ...core.files.disk import read_table
from ...core.game import Game
from ...core.registry import NO_PRESET
from ...core.setup import Setup
from ...envs.seating.roles import TEAMMATE, pool_names, roles_of, seat_for
from ...render.menus import (
    LEVEL,
    NAMES,
    OPPONENTS,
    TEAMMATES,
    WATCHED,
    GameOptions,
    Option,
    Practice,
)
from ..play.new_game import NewGame, title_of_file
from ..shell.shell import App
from .catalogue import agent_label, game_options, key_of_game, menu_of
from .levels import shipped_levels, user_levels
from .trained import TrainedAgents


class GameChoices:
    """`chosen` holds what the person picked, by label. It may hold values no longer on offer."""

    def __init__(self, app: App, game: Game) -> None:
        self.game, self.key = game, key_of_game(game)
        self.menu = menu_of(self.key)
        self.chosen: dict[str, Any] = dict(app.settings.choices.get(self.key, {}))
        self.names: Sequence[str] = [app.settings.nickname]
        self._app = app
        self._trained = TrainedAgents(game, Path.cwd(), app.folder)
        self.benchmark = Setup.create(game)
        self._roles = roles_of(self.benchmark)
        self.refresh_levels()

    def refresh_levels(self) -> None:
        shipped = [] if self.menu.campaign else shipped_levels(self.game)
        self._levels = {file.stem: file for file in shipped}
        self._levels |= {str(file): file for file in user_levels(self._app, self.key)}
        self._contents: dict[Path, dict[str, Any]] = {}

    def settle(self, level: dict[str, Any] | None = None) -> tuple[list[Option], dict[str, Any]]:
        """The options to show, and every option's value. `level` replaces the chosen level."""
        level_option = self._level_option()
        shown = [level_option] if self._levels else []
        file = self._levels.get(self.value_of(level_option))
        most = self.menu.names.most if self.menu.names else 0
        values: dict[str, Any] = {NAMES: [*self.names, *[""] * most][:most]}
        values[LEVEL] = level if level is not None else file and self._read(file)
        for option in self.menu.options:
            if option.shown(values):
                shown.append(option := self._with_trained(option, values))
                values[option.label] = self.value_of(option)
            else:
                values.setdefault(option.label, option.default)
        values[WATCHED] = self.options(values).agent
        if values[WATCHED] is None:
            bots = [(it, agent_label(self.key, it)) for it in (self.game.best_bot, "random")]
            shown.append(option := self._with_trained(Option(WATCHED, bots, bots[0][0]), values))
            values[WATCHED] = self.value_of(option)
        return shown, values

    def value_of(self, option: Option) -> Any:
        wanted = self.chosen.get(option.label, option.default)
        return next((value for value, _ in option.values if value == wanted), option.default)

    def options(self, values: dict[str, Any]) -> GameOptions:
        try:
            return game_options(self.key, values)
        except (
            TypeError,
            ValueError,
            OverflowError,
        ):  # a wrong level file, which `Setup.create` will explain
            return game_options(self.key, values | {LEVEL: {}})

    def setup(self, level: dict[str, Any]) -> Setup:
        """The rules that `--level` alone gives. Raises `InputError` if `level` is not valid."""
        return Setup.create(self.game, level=level)

    def parse_level(self, level: dict[str, Any], source: object) -> Any:
        """As `setup`, but it only checks, which is quick. An error names `source`."""
        return self.game.parse_level(level, source, self.benchmark.config)

    def new_game(
        self, seed: int, watched: bool = False, level: dict[str, Any] | None = None, name: str = ""
    ) -> NewGame:
        """With `watched`, an agent takes the people's seats.

        A `level` from the editor, which is called `name`, is played as `setup` says.
        """
        values = self.settle(level)[1]
        options = self.options(values)
        if level is None:
            file = self._levels.get(self.value_of(self._level_option()))
            setup = Setup.create(self.game, options.preset, options.config, file)
            name = ", ".join(filter(None, [file and self._title_of(file), options.label]))
        else:
            setup = self.setup(level)
        first = seat_for(setup, options.role)
        names = pool_names(setup, range(first, first + options.people))
        sides = (TEAMMATES if it in (options.role, TEAMMATE) else OPPONENTS for it in names)
        players = [options.agent or values.get(side, self.game.best_bot) for side in sides]
        own = values[WATCHED] if watched else HUMAN
        players[first : first + options.people] = [own] * options.people
        return NewGame.of(setup, seed, players, name, first)

    def practice_game(self, practice: Practice) -> NewGame:
        """The person takes the first seat of the chosen role."""
        setup = Setup.create(self.game, NO_PRESET, practice.config, practice.level)
        own = seat_for(setup, self.options(self.settle()[1]).role)
        players = [HUMAN if at == own else practice.agent for at in range(len(setup.plan.seats))]
        return NewGame.of(setup, practice.seed, players, "practice", own)._replace(guided=True)

    def _level_option(self) -> Option:
        levels = [(key, self._title_of(file)) for key, file in self._levels.items()]
        return Option(LEVEL, [(None, "Generated"), *levels], None)

    def _title_of(self, file: Path) -> str:
        is_shipped = self._levels.get(file.stem) == file
        return title_of_file(file.stem) if is_shipped else f"Yours: {file.stem}"

    def _read(self, file: Path) -> dict[str, Any]:
        if file not in self._contents:
            self._contents[file] = {}
            with contextlib.suppress(InputError):  # it is reported when the game starts
                self._contents[file] = read_table(file)
        return self._contents[file]

    def _with_trained(self, option: Option, values: dict[str, Any]) -> Option:
        """Adds the trained agents that can play the role which `option` fills."""
        if option.label not in (OPPONENTS, TEAMMATES, WATCHED):
            return option
        role = self.options(values).role
        if role and option.label == OPPONENTS:
            role = next((other for other in self._roles if other != role), role)
        return option._replace(values=[*option.values, *self._trained.options(role)])
