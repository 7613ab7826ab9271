"""Enters games in the libraries' registries, by dotted name so that nothing is imported early."""

import gymnasium

from ..table import GAMES, Entry


def register(entry: Entry) -> None:
    gymnasium.register(
        entry.env_id,
        entry_point=f"{__package__}.single:GameEnv",
        vector_entry_point=f"{__package__}.vector:GameVectorEnv",
        kwargs={"game": entry.name},
    )


def register_all() -> None:
    for entry in GAMES.values():
        register(entry)
