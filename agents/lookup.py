"""Finds the player for an agent's name, or for any other form of agent."""

import os
import pkgutil
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..core.errors import InputError, check_choice, hint, import_part
from ..core.files.disk import PathLike
from ..core.game import Game
from ..core.setup import Setup, role_of
from ..envs.seating.policy import Policy
from ..envs.seating.policy_forms import FORMS, as_policy, is_policy_form
from ..envs.seating.seating import Player
from .llm.model import PREFIX as LLM_PREFIX
from .llm.model import LanguageModel

# A built-in agent's name, `pretrained`, a run folder, or a form that `as_policy` takes.
Agent = PathLike | Policy | Callable[..., Any]

PRETRAINED = "pretrained"
SEARCH, SEARCH_FILE = "search", "search.toml"  # the file is in the game's folder
WEIGHTS = "weights.safetensors"  # in a run folder

_SUFFIX = ".safetensors"
# `search:name` stays a user's own module, so a guide comes after a second colon.
_SEARCH_NAME = re.compile(rf"{SEARCH}(?::(-?\d*)(?::(.+))?)?")
_DOTTED_NAME = re.compile(r"(?!\d)\w+([.:](?!\d)\w+)+")


def built_in_names(game: Game) -> tuple[str, ...]:
    """The agents that run inside the kernel."""
    return ("random", *game.styles)


def agent_names(game: Game) -> list[str]:
    """All the agents that ship for a game."""
    search = [SEARCH] if (game.folder / SEARCH_FILE).is_file() else []
    return [*built_in_names(game), *_shipped_names(game), *search]


def roles_of(setup: Setup) -> list[str]:
    return list(dict.fromkeys(map(role_of, setup.plan.seats)))


def check_role(setup: Setup, role: str) -> str:
    return check_choice("role", role, roles_of(setup))


def roles_played(agent: Agent, setup: Setup) -> list[str]:
    """The roles that an agent can take."""
    if is_policy_form(agent) or agent in built_in_names(setup.game):
        return roles_of(setup)
    if search := parse_search(agent, setup.game):
        return roles_played(search[1], setup)
    file = _find_weights(agent, setup)
    return import_part("agents.networks.weights").trained_roles(file, setup)


def find_player(agent: Agent, setup: Setup, role: str) -> Player:
    """Who plays for `agent` in the seats of `role`.

    It imports no user's module, so a name that was read from a file is safe to give it.
    """
    if is_policy_form(agent):
        return as_policy(agent)
    if isinstance(agent, str) and agent in built_in_names(setup.game):
        return agent
    if search := parse_search(agent, setup.game):
        simulations, guide = search[0], find_player(search[1], setup, role)
        return import_part("agents.search.search").make_search(setup.game, simulations, guide)
    return load_policy(agent, setup, role)


def name_of(agent: Agent) -> str:
    """What to call an agent in a result."""
    if isinstance(agent, str | os.PathLike):
        return os.fspath(agent)
    return getattr(agent, "__name__", None) or type(agent).__name__


def seats_of(setup: Setup, role: str) -> list[int]:
    """The seats that one agent takes: a whole side, or the first where each plays for itself."""
    side = [index for index, seat in enumerate(setup.plan.seats) if role_of(seat) == role]
    return side if len(roles_of(setup)) > 1 else side[:1]


def other_seats(setup: Setup, role: str) -> dict[str, list[int]]:
    """The seats that `seats_of` leaves to opponents, by their role."""
    own, seats = seats_of(setup, role), {}
    for index, seat in enumerate(setup.plan.seats):
        if index not in own:
            seats.setdefault(role_of(seat), []).append(index)
    return seats


def load_policy(
    run_folder: Agent, setup: Setup, role: str | None = None, network: Any = None
) -> Policy:
    """The trained agent in a run folder or a weights file, or the one that ships as `pretrained`.

    `role` is that of the seats it will play: it picks the network from a run that trained several,
    and refuses one that was trained for another side. `network` is the user's torch network, if
    the run trained one.
    """
    file = _find_weights(run_folder, setup)
    return import_part("agents.networks.weights").load_trained(file, setup, role, network)


def imported_if_dotted(agent: Agent) -> Agent:
    """The user's own policy if `agent` is `module:name` or `module.name`, and otherwise `agent`.

    `llm:MODEL` gives a language model. Importing runs code and a model costs money, so
    this is for names that a user typed, never for those in a file.
    """
    if isinstance(agent, str) and agent.startswith(LLM_PREFIX):
        return LanguageModel.named(agent, _imported)
    if not isinstance(agent, str) or not _DOTTED_NAME.fullmatch(agent):
        return agent
    if agent.endswith(_SUFFIX) or _SEARCH_NAME.fullmatch(agent) or Path(agent).exists():
        return agent
    found = _imported(agent)
    if not is_policy_form(found):
        raise InputError(f"{agent} is not a policy. Give {FORMS}.")
    return as_policy(found)


def parse_search(agent: Agent, game: Game) -> tuple[int | None, str] | None:
    """Simulations and guide, from `search`, `search:N`, `search:N:GUIDE` or `search::GUIDE`."""
    found = isinstance(agent, str) and _SEARCH_NAME.fullmatch(agent)
    if not found or Path(str(agent), WEIGHTS).is_file():  # a run folder may have this name
        return None
    if SEARCH not in agent_names(game):
        raise InputError(f"{game.title} has no agent `search`: it has no {SEARCH_FILE}.")
    return int(found[1]) if found[1] else None, found[2] or game.styles[0]


def _imported(name: str) -> Any:
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        return pkgutil.resolve_name(name.replace(".py:", ":"))
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"Cannot import the policy {name}: {error}.") from None


def _shipped_names(game: Game) -> list[str]:
    """Each weights file in the game's folder is an agent."""
    return sorted(file.stem for file in game.folder.glob(f"*{_SUFFIX}"))


def pretrained_for(setup: Setup) -> str:
    """What `pretrained` stands for: a preset may have an agent of its own."""
    own = f"{PRETRAINED}-{setup.given[0]}" if setup.given else None
    return own if own and own in _shipped_names(setup.game) else PRETRAINED


def _find_weights(name: Agent, setup: Setup) -> Path:
    game = setup.game
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"An agent is a name or a run folder, or {FORMS}. It is not {name!r:.60}.")
    # A run folder that has a later agent's name keeps working.
    if name in _shipped_names(game) and (name == PRETRAINED or not Path(name, WEIGHTS).is_file()):
        return game.folder / f"{pretrained_for(setup) if name == PRETRAINED else name}{_SUFFIX}"
    if name == PRETRAINED:
        raise InputError(
            f"No pretrained agent ships for {game.title}. Train one with "
            f"`playfield train {game.name}`, and name its run folder instead."
        )
    path = Path(name).expanduser()
    if path.is_dir() and not (path / WEIGHTS).is_file():
        runs = [str(file.parent) for file in sorted(path.glob(f"*/{WEIGHTS}"))]
        raise InputError(
            f"{name} is not a run folder: it has no {WEIGHTS}. {hint(name, runs)}".strip()
        )
    if not path.exists():
        runs = [str(file.parent) for file in sorted(path.parent.glob(f"*/{WEIGHTS}"))]
        raise InputError(
            f"{str(name)!r} is neither an agent of {game.title} nor a run folder. "
            f"{hint(name, [*agent_names(game), *runs])}"
        )
    return path / WEIGHTS if path.is_dir() else path
