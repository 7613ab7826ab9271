"""A game's spaces as gymnax's own classes, which its wrappers ask for."""

# pyright: reportMissingImports=false

from typing import Any

import gymnasium
from gymnax.environments import spaces


def observations(space: Any, seat_axis: tuple[int, ...]) -> Any:
    """From one seat's Gymnasium space."""
    if isinstance(space, gymnasium.spaces.Dict):
        return spaces.Dict({name: observations(it, seat_axis) for name, it in space.items()})
    low, high = space.low.item(0), space.high.item(0)
    return spaces.Box(low, high, (*seat_axis, *space.shape), space.dtype)


def actions(choices: tuple[int, ...], seat_axis: tuple[int, ...]) -> Any:
    heads = [spaces.Discrete(count) for count in choices]
    own = spaces.Tuple(heads) if heads[1:] else heads[0]
    return spaces.Tuple([own] * seat_axis[0]) if seat_axis else own
