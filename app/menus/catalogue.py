"""Finds each game's menu entry. A game that brings none gets one made from its presets."""

import logging
from functools import cache
from pathlib import Path

from ...agents.lookup import PRETRAINED
from ...core.config import preset_names
from ...core.game import Game
from ...core.registry import GAMES, NO_PRESET, benchmark_of, find_entry, load_game
from ...core.setup import Setup
from ...envs.seating.roles import has_teams, roles_of
from ...render.menus import (
    LEVEL,
    NAMES,
    OPPONENTS,
    TEAMMATES,
    Choices,
    GameOptions,
    MenuEntry,
    Option,
)

_RULES, _ROLE = "Rules", "Your role"

_log = logging.getLogger(__name__)


def key_of_game(game: Game) -> str:
    """The name under which the app keeps a game's settings, stars and replays."""
    return find_entry(game).key


def playable_games() -> list[str]:
    """Every installed game whose menu entry loads."""
    return [game for game in GAMES if _loads(game)]


@cache
def menu_of(game: str) -> MenuEntry:
    module = find_entry(game).render_module("menu")
    return module.MENU if module else _default_menu(game)


def title_of(game: str) -> str:
    return menu_of(game).title if game in GAMES and _loads(game) else game or "Replay"


def agent_label(game: str, agent: str) -> str:
    """An agent's name as the menus show it."""
    options = menu_of(game).options if game in GAMES else ()
    for option in options:
        if option.label in (OPPONENTS, TEAMMATES) and agent in dict(option.values):
            return dict(option.values)[agent]
    if agent == PRETRAINED or agent.isalpha():
        return agent.title()
    return f"Run: {Path(agent).name}" if Path(agent).is_absolute() else agent


def lobby_options(game: str) -> list[Option]:
    """The options that belong to a whole match, and not to one player."""
    return [option for option in menu_of(game).options if option.in_lobby]


def opponents_option(game: str) -> Option:
    """The game's own bots, with the labels that the menus give them."""
    bots = Option(OPPONENTS, [("scripted", "Scripted"), ("random", "Random")], "scripted")
    return next((option for option in menu_of(game).options if option.label == OPPONENTS), bots)


def with_defaults(game: str, choices: Choices) -> Choices:
    defaults = {option.label: option.default for option in menu_of(game).options}
    return {LEVEL: None, NAMES: [], **defaults, **choices}


def game_options(game: str, choices: Choices) -> GameOptions:
    """What `choices` mean to the game. An option that they leave out has its default."""
    return menu_of(game).choose(with_defaults(game, choices))


@cache
def _loads(game: str) -> bool:
    try:
        menu_of(game)
    except Exception as error:  # a fault in another package must not close the app
        _log.warning("The game %s is left out of the menus: %r", game, error)
        return False
    return True


def _default_menu(name: str) -> MenuEntry:
    game = load_game(name)
    presets = {NO_PRESET: "Plain"} | {it: _in_words(it) for it in preset_names(game.folder)}
    options = [Option(_RULES, list(presets.items()), benchmark_of(game), in_lobby=True)]
    setup = Setup.create(game)
    if len(roles := roles_of(setup)) > 1:
        options.append(Option(_ROLE, [(role, _in_words(role)) for role in roles], roles[0]))
    if len(setup.plan.seats) > 1:
        bots = [(bot, _in_words(bot)) for bot in ("random", *game.styles)]
        sides = [OPPONENTS, TEAMMATES] if has_teams(setup) else [OPPONENTS]
        options += [Option(side, bots, game.best_bot) for side in sides]

    def choose(choices: Choices) -> GameOptions:
        return GameOptions(presets[choices[_RULES]], choices[_RULES], role=choices.get(_ROLE))

    return MenuEntry(game.title, options=options, choose=choose)


def _in_words(name: str) -> str:
    return name.replace("-", " ").replace("_", " ").capitalize()
