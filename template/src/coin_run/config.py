"""Coin Run's settings, checked, and the table that carries them to the rules."""

from typing import Annotated

from pydantic import Field

from playfield.authoring import Packed, Settings, i32, setting

from .state import CELLS


class Config(Settings):
    coins: int = setting("How many a generated yard has", ge=1, le=20)
    step_limit: int = setting("Then the episode is truncated", ge=1, le=10_000)
    coin_reward: float = setting("For each coin", ge=-100, le=100)


class Level(Settings):
    """Coins on chosen cells."""

    cells: Annotated[list[Annotated[int, Field(ge=1, le=CELLS - 1)]], Field(min_length=1)]


class Rules(Packed):
    settings = Config  # a field for each setting
    split: i32
