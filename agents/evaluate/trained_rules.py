"""Finds the rules and the seed that an agent was trained with."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from ...core.config import differences, preset_names
from ...core.errors import InputError
from ...core.game import Game
from ...core.registry import NO_PRESET, benchmark_of
from ...core.setup import Setup, level_names
from ...envs.seating.policy_forms import name_of
from ..lookup import PRETRAINED, Agent, parse_search, run_folder_of
from ..train.run import Run


class Rules(NamedTuple):
    """As the arguments of an env."""

    preset: str
    config: dict[str, Any] | None = None
    level: Any = None


def trained_rules(agents: Iterable[Agent], game: Game) -> list[Rules]:
    """The rules of those agents that were trained under rules of their own."""
    return [rules for agent in agents if (rules := _rules_of(agent, game))]


def check_own_seeds(agents: Iterable[Agent], game: Game) -> None:
    """Runs of one seed are one run, and so they would show no spread."""
    first: dict[int, str] = {}
    for agent in agents:
        if run := _run_of(agent, game):
            if run.seed in first:
                raise InputError(
                    f"{first[run.seed]} and {name_of(agent)} were both trained with seed "
                    f"{run.seed}, so they do not show the spread between seeds."
                )
            first[run.seed] = name_of(agent)


def _run_of(agent: Agent, game: Game) -> Run | None:
    folder = run_folder_of(agent, game)
    run = Run.load(folder) if folder else None
    return run if run and run.setup.game is game else None


def _rules_of(agent: Agent, game: Game) -> Rules | None:
    if search := parse_search(agent, game):
        agent = search[1]
    if run := _run_of(agent, game):
        return Rules(*_nearest_preset(run), _level_of(run.setup))
    shipped = {f"{PRETRAINED}-{it}": it for it in preset_names(game.folder)}
    return Rules(shipped[agent]) if isinstance(agent, str) and agent in shipped else None


def _nearest_preset(run: Run) -> tuple[str, dict[str, Any] | None]:
    """A run stores its whole config. This says it as a preset, with the fewest changes."""
    game, config = run.setup.game, run.setup.to_plain()["config"]
    options = {}
    for preset in dict.fromkeys([benchmark_of(game), *preset_names(game.folder), NO_PRESET]):
        options[preset] = differences(config, Setup.create(game, preset).to_plain()["config"])
        if "rewards" in run.recipe.config:  # a recipe's rewards help it learn, and change no score
            options[preset].pop("rewards", None)
    preset = min(options, key=lambda it: _size(options[it]))
    return preset, options[preset] or None


def _size(table: Any) -> int:
    return sum(map(_size, table.values())) if isinstance(table, Mapping) else 1


def _level_of(setup: Setup) -> Any:
    """The name of a level that ships, or else the level itself."""
    for name in level_names(setup.game) if setup.level else ():
        with suppress(InputError):  # it may not fit this config
            if setup.with_level(name).level == setup.level:
                return name
    return setup.to_plain()["level"]
