"""Playfield: fast, deterministic games for reinforcement learning that people can play too.

Importing this package registers the env ids. It compiles nothing, and the names below are
imported when they are first used.
"""

# In a checkout this file sits beside the subpackages, not above them as it does once installed.
# pyright: reportMissingImports=false
# ruff: noqa: E402

from .scripts.common.start_up import guard_imports

guard_imports()

from typing import TYPE_CHECKING, Any

from .core.errors import InputError, MissingExtraError, import_part
from .envs.adapters.registration import register_all, register_game
from .providers import provide_all

if TYPE_CHECKING:
    from .agents.evaluate.evaluate import evaluate
    from .agents.integrations.sb3 import make_sb3
    from .agents.integrations.sb3_policy import sb3_settings
    from .agents.integrations.torch_modules import ActorCritic, BoardEncoder, EntityEncoder
    from .agents.llm.grpo import GRPOEnv
    from .agents.llm.model import LanguageModel
    from .agents.llm.transcripts import export_transcripts
    from .agents.make_agent import make_agent
    from .agents.search.simulator import Planner
    from .agents.tournaments.tournament import tournament
    from .agents.train.run import load_agent
    from .agents.train.train import train
    from .core.engine.level_pools import Scenario
    from .core.files.replays import Replay
    from .core.files.snapshots import Snapshot
    from .envs.adapters.batch import make_batch
    from .envs.adapters.jax_env import make_jax
    from .envs.seating.policy import Policy
    from .envs.text.env import TextEnv
    from .envs.text.seat import TextSeat
    from .web.pages import use_browser

__version__ = "0.2.0"

__all__ = [
    "ActorCritic",
    "BoardEncoder",
    "EntityEncoder",
    "GRPOEnv",
    "InputError",
    "LanguageModel",
    "MissingExtraError",
    "Planner",
    "Policy",
    "Replay",
    "Scenario",
    "Snapshot",
    "TextEnv",
    "TextSeat",
    "evaluate",
    "export_transcripts",
    "load_agent",
    "make_agent",
    "make_batch",
    "make_jax",
    "make_sb3",
    "register_game",
    "sb3_settings",
    "tournament",
    "train",
    "use_browser",
]

_HOMES = {
    "ActorCritic": "agents.integrations.torch_modules",
    "BoardEncoder": "agents.integrations.torch_modules",
    "EntityEncoder": "agents.integrations.torch_modules",
    "GRPOEnv": "agents.llm.grpo",
    "LanguageModel": "agents.llm.model",
    "export_transcripts": "agents.llm.transcripts",
    "Planner": "agents.search.simulator",
    "Policy": "envs.seating.policy",
    "Replay": "core.files.replays",
    "Scenario": "core.engine.level_pools",
    "Snapshot": "core.files.snapshots",
    "TextEnv": "envs.text.env",
    "TextSeat": "envs.text.seat",
    "evaluate": "agents.evaluate.evaluate",
    "load_agent": "agents.train.run",
    "make_agent": "agents.make_agent",
    "make_batch": "envs.adapters.batch",
    "make_jax": "envs.adapters.jax_env",
    "make_sb3": "agents.integrations.sb3",
    "sb3_settings": "agents.integrations.sb3_policy",
    "tournament": "agents.tournaments.tournament",
    "train": "agents.train.train",
    "use_browser": "web.pages",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_part(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted([*__all__, "__version__"])


provide_all()
register_all()
