"""What follows from an agent's training: its rules, its seed, and the tracks that it may enter."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from ...core.config import differences, preset_names, validate
from ...core.errors import InputError
from ...core.files.setup_files import SetupFile
from ...core.game import Game
from ...core.registry import EXPERT, NO_PRESET, benchmark_of, find_entry
from ...core.setup import Setup, level_names
from ...envs.seating.opponents import held_out
from ...envs.seating.policy_forms import name_of
from ..lookup import PRETRAINED, Agent, parse_search, weights_file_of
from ..networks.training import Training
from ..networks.weights import training_of
from .tracks import TEST, Track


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
        if training := _training_of(agent, game):
            if training.seed in first:
                raise InputError(
                    f"{first[training.seed]} and {name_of(agent)} were both trained with seed "
                    f"{training.seed}, so they do not show the spread between seeds."
                )
            first[training.seed] = name_of(agent)


def trained_for_expert(agent: Agent, game: Game) -> bool:
    """Whether it trained under an expert preset, or without hints on a task that has only one."""
    rules, training = _rules_of(agent, game), _training_of(agent, game)
    if rules and training and find_entry(game).task_for(rules.preset, None).preset:
        return not training.hints
    return rules is not None and rules.preset == EXPERT


def check_training(agent: Agent, setup: Setup, role: str, track: Track) -> None:
    """A track refuses a network that has met what it is tested on."""
    if training := _training_of(agent, setup.game):
        unseen = set(held_out(setup, role)) if track.opponents else set()
        met = sorted(unseen & {*training.opponents, *training.teachers})
        if TEST in training.splits or met:
            what = f"the held-out opponent {met[0]}" if met else f"the {TEST} split"
            raise InputError(
                f"{name_of(agent)} met {what} in training, so the {track.name} track refuses it."
            )


def _training_of(agent: Agent, game: Game) -> Training | None:
    """That of a user's network, or of the one that guides a search."""
    search = parse_search(agent, game)
    file = weights_file_of(search[1] if search else agent, game)
    training = training_of(file) if file else None
    return training if training and training.rules.get("game") == game.name else None


def _rules_of(agent: Agent, game: Game) -> Rules | None:
    if training := _training_of(agent, game):
        source = name_of(agent)
        setup = validate(SetupFile, training.rules, source).to_setup(source)
        return Rules(*_nearest_preset(setup), _level_of(setup))
    search = parse_search(agent, game)
    name, shipped = search[1] if search else agent, preset_names(game.folder)
    return next((Rules(it) for it in shipped if name == f"{PRETRAINED}-{it}"), None)


def _nearest_preset(setup: Setup) -> tuple[str, dict[str, Any] | None]:
    """Weights store the whole config. This says it as a preset, with the fewest changes."""
    game, config, options = setup.game, setup.to_plain()["config"], {}
    for preset in dict.fromkeys([benchmark_of(game), *preset_names(game.folder), NO_PRESET]):
        options[preset] = differences(config, Setup.create(game, preset).to_plain()["config"])
        options[preset].pop("rewards", None)  # they help it to learn, and change no score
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
