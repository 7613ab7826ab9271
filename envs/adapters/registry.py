"""Enters games in the libraries' registries, by dotted name so that nothing is imported early."""

import os
from types import ModuleType

import gymnasium

from ..table import GAMES, Entry


def register(entry: Entry) -> None:
    gymnasium.register(
        entry.env_id,
        entry_point=f"{__package__}.single:GameEnv",
        vector_entry_point=f"{__package__}.vector:GameVectorEnv",
        kwargs={"game": entry.name},
    )
    if entry.multi_agent:
        for form, name in (("aec", "GameAECEnv"), ("parallel", "GameParallelEnv")):
            _pettingzoo().register(
                form, entry.env_id, f"{__package__}.zoo:{name}", kwargs={"game": entry.name}
            )


def _pettingzoo() -> ModuleType:
    """On Linux, importing it chooses an audio driver under which games are silent."""
    driver = os.environ.get("SDL_AUDIODRIVER")
    import pettingzoo

    if driver is None:
        os.environ.pop("SDL_AUDIODRIVER", None)
    else:
        os.environ["SDL_AUDIODRIVER"] = driver
    return pettingzoo


def register_all() -> None:
    for entry in GAMES.values():
        register(entry)
