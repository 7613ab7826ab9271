"""Finds the player for an agent's name, or for any other form of agent."""

import os
import pkgutil
import re
import sys
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..core.arguments import whole_number
from ..core.errors import InputError, hint, import_part
from ..core.files.disk import PathLike
from ..core.game import Game
from ..core.observe.kinds import DEFAULT_KIND
from ..core.setup import Setup, role_of
from ..envs.seating.lineup import Lineup
from ..envs.seating.opponents import OpponentsSource
from ..envs.seating.policy import Policy
from ..envs.seating.policy_forms import FORMS, as_policy, is_policy_form, is_sb3_model
from ..envs.seating.roles import check_role, roles_of, seats_of, task_of
from ..envs.seating.seating import Player
from .llm.model import PREFIX as LLM_PREFIX
from .llm.model import LanguageModel
from .networks.policy import TrainedPolicy
from .networks.training import SELF, WEIGHTS
from .networks.weights import load_trained, trained_roles
from .search import SEARCH_FILE
from .search.search import make_search
from .search.simulator import MAX_WORLDS

# A built-in agent's name, `pretrained`, a run folder, or a form that `as_policy` takes.
Agent = PathLike | Policy | Callable[..., Any]

PRETRAINED = "pretrained"
SEARCH = "search"

ONNX = ".onnx"

_SELF_CANDIDATES = 4
_SUFFIX, _ZIP = ".safetensors", ".zip"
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


def roles_played(agent: Agent, setup: Setup) -> list[str]:
    """The roles that an agent can take."""
    if is_policy_form(agent) or agent in built_in_names(setup.game) or _is_onnx(agent):
        return roles_of(setup)
    if search := parse_search(agent, setup.game):
        return roles_played(search[1], setup)
    file = _find_weights(agent, setup)
    return trained_roles(file, setup)


def find_player(agent: Agent, setup: Setup, role: str) -> Player:
    """Who plays for `agent` in the seats of `role`.

    It imports no user's module, so a name that was read from a file is safe to give it.
    """
    if is_sb3_model(agent):
        return import_part("agents.integrations.sb3_agent").SB3Agent(agent, setup)
    if is_policy_form(agent):
        return as_policy(agent)
    if isinstance(agent, str) and agent in built_in_names(setup.game):
        return agent
    if search := parse_search(agent, setup.game):
        simulations, guide = search[0], find_player(search[1], setup, role)
        return make_search(setup, simulations, guide)
    if _is_onnx(agent):
        file = _find_weights(agent, setup)
        return import_part("agents.integrations.onnx_agent").OnnxPolicy(file)
    if (file := _find_weights(agent, setup)).parent != setup.game.folder:
        return load_trained(file, setup, role)
    shipped = _load_shipped(file, file.stat().st_mtime_ns, setup, role)
    return TrainedPolicy(
        shipped.network, shipped.weights, shipped.observation_kind or DEFAULT_KIND, file
    )


@lru_cache(maxsize=8)
def _load_shipped(file: Path, changed_at: int, setup: Setup, role: str) -> TrainedPolicy:
    """Loading takes longer than a short rollout, and a planner asks for thousands of those."""
    return load_trained(file, setup, role)


def player_finder(setup: Setup, typed: bool = False) -> Callable[[Agent, str], Player]:
    """`find_player`, by agent and role. A network that is named twice is loaded once.

    With `typed`, the names came from the user, and so may name a module or a language model.
    """
    found: dict[tuple[Any, str], Player] = {}

    def find(agent: Agent, role: str) -> Player:
        key = agent if isinstance(agent, str) else id(agent), role
        if key not in found:
            found[key] = find_player(imported_if_dotted(agent) if typed else agent, setup, role)
        return found[key]

    return find


def find_players(agents: Sequence[Agent | None], setup: Setup) -> list[Player]:
    """The player for each seat, from an agent for each. None leaves a seat to the caller."""
    find = player_finder(setup)
    by_seat = zip(agents, setup.plan.seats, strict=True)
    return [None if agent is None else find(agent, role_of(seat)) for agent, seat in by_seat]


def lineup_for(
    agent: Agent,
    setup: Setup,
    role: str | None = None,
    opponents: OpponentsSource = None,
    typed: bool = False,
) -> Lineup:
    """`agent` in the seats of `role`, by default the first role that it can play."""
    if role is None:
        role = roles_played(imported_if_dotted(agent) if typed else agent, setup)[0]
    seats = seats_of(setup, check_role(setup, role))
    return Lineup.around(agent, setup, seats, opponents, player_finder(setup, typed))


def load_policy(
    run_folder: Agent, setup: Setup, role: str | None = None, network: Any = None
) -> Policy:
    """The trained agent in a run folder or a weights file, or the one that ships as `pretrained`.

    `role` is that of the seats it will play: it picks the network from a run that trained several,
    and refuses one that was trained for another side. `network` is the user's torch network, if
    the run trained one.
    """
    file = _find_weights(run_folder, setup)
    return load_trained(file, setup, role, network)


def weights_file_of(agent: Agent, game: Game) -> Path | None:
    """The file of a user's trained agent: from its folder, its own name, or `load_agent`."""
    source = agent.source if isinstance(agent, TrainedPolicy) else agent
    if not isinstance(source, str | os.PathLike) or _is_onnx(source) or _is_zip(source):
        return None
    if source in (PRETRAINED, *built_in_names(game)):
        return None
    path = Path(source).expanduser()
    return next((it for it in (path / WEIGHTS, path) if os.path.isfile(it)), None)  # noqa: PTH113


def imported_if_dotted(agent: Agent) -> Agent:
    """The user's own policy if `agent` is `module:name` or `module.name`, and otherwise `agent`.

    `llm:MODEL` gives a language model, and `NAME.zip` a model of Stable-Baselines3. Importing and
    unpickling run code, and a language model costs money. So this is for names that a user typed,
    never for those in a file.
    """
    if _is_zip(agent) and (file := Path(str(agent)).expanduser()).is_file():
        policy = import_part("agents.integrations.sb3_agent").load_policy(file)
        policy.__name__ = str(agent)
        return policy
    if isinstance(agent, str) and agent.startswith(LLM_PREFIX):
        return LanguageModel.named(agent, _imported)
    if not isinstance(agent, str) or not _DOTTED_NAME.fullmatch(agent):
        return agent
    if (
        agent.endswith((_SUFFIX, ONNX, _ZIP))
        or _SEARCH_NAME.fullmatch(agent)
        or Path(agent).exists()
    ):
        return agent
    found = _imported(agent)
    if not is_policy_form(found):
        raise InputError(f"{agent} is not a policy. Give {FORMS}.")
    return found


def parse_search(agent: Agent, game: Game) -> tuple[int | None, str] | None:
    """Simulations and guide, from `search`, `search:N`, `search:N:GUIDE` or `search::GUIDE`."""
    found = isinstance(agent, str) and _SEARCH_NAME.fullmatch(agent)
    if not found or Path(str(agent), WEIGHTS).is_file():  # a run folder may have this name
        return None
    if SEARCH not in agent_names(game):
        raise InputError(f"{game.title} has no agent `search`: it has no {SEARCH_FILE}.")
    return int(found[1]) if found[1] else None, found[2] or game.best_bot


def self_search(teacher: str, game: Game) -> int | None:
    """The N of the teacher `search:N:self`, and None for any other."""
    search = parse_search(teacher, game)
    if not search or search[1] != SELF:
        return None
    count = _SELF_CANDIDATES if search[0] is None else search[0]
    return whole_number("The N of search:N:self", count, 1, MAX_WORLDS)


def _is_onnx(agent: Agent) -> bool:
    return isinstance(agent, str | os.PathLike) and os.fspath(agent).lower().endswith(ONNX)


def _is_zip(agent: Agent) -> bool:
    return isinstance(agent, str | os.PathLike) and os.fspath(agent).lower().endswith(_ZIP)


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
    own = f"{PRETRAINED}-{task_of(setup).preset or setup.preset}"
    return own if own in _shipped_names(setup.game) else PRETRAINED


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
    if _is_zip(name) and path.is_file():
        raise InputError(
            f"Loading {name} can run code, so it is not done here. Load the model yourself, with "
            "its class's `load`, and give that."
        )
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
