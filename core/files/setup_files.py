"""The keys that snapshots, replays and run files share: the game, config, level and split."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from ..arguments import SEED_LIMIT
from ..setup import Setup

Seed = Annotated[int, Field(ge=0, lt=SEED_LIMIT)]


def setup_keys(setup: Setup) -> dict[str, Any]:
    """`setup.to_plain()`, with the order of each table of named things in its config.

    A game numbers its monsters in that order, and a tool that saves JSON again may sort the keys.
    """
    plain = setup.to_plain()
    tables = [name for name, value in setup.config if isinstance(value, dict)]
    order = {name: list(plain["config"][name]) for name in tables if name in plain["config"]}
    return plain | ({"key_order": order} if order else {})


class SetupFile(BaseModel):
    """Reads what `setup_keys` wrote. Each format adds its own keys."""

    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)

    game: str
    game_version: int
    config: dict[str, Any]
    level: dict[str, Any] | None
    split: str
    key_order: dict[str, list[str]] = {}

    def to_setup(self, source: object) -> Setup:
        config = dict(self.config)
        for name, keys in self.key_order.items():
            if isinstance(table := config.get(name), dict):
                config[name] = {key: table[key] for key in keys if key in table} | table
        return Setup.from_plain(dict(self) | {"config": config}, source)
