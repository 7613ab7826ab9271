"""Coin Run's settings, checked, and the table that carries them to the rules."""

from typing import Annotated

from pydantic import Field

from playfield.authoring import Record, Settings, f32, i32


class Config(Settings):
    coins: Annotated[int, Field(ge=1, le=20)]
    step_limit: Annotated[int, Field(ge=1, le=10_000)]
    coin_reward: Annotated[float, Field(ge=-100, le=100)]


class Level(Settings):
    """Coins on chosen cells."""

    cells: Annotated[list[Annotated[int, Field(ge=1, le=35)]], Field(min_length=1)]


class Rules(Record):
    coins: i32
    step_limit: i32
    coin_reward: f32
    split: i32
