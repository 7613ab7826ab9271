"""The kinds of observation that an agent can ask for."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

import numpy as np

from ..arguments import check_flag
from ..compile.records import INT8_SCALE as INT8_SCALE
from ..errors import InputError, check_choice
from ..game import Game, Observer, Painter
from ..setup import Setup
from .layout import Layout

OBSERVATIONS = ("vector", "masked", "dict", "pixels")
DTYPES = ("float32", "int8")


@dataclass(frozen=True)
class ObservationKind:
    """What an agent observes. It is hashable, and is the same for every game.

    An engine writes one array for each kind: the vector, or the picture. `present` then gives
    the dicts of `masked` and `dict`.

    Args:
        observation: `vector`, `masked`, `dict` or `pixels`.
        hints: False leaves out all that is worked out or remembered for the player.
        dtype: The vector's: `float32` (from -1 to 1) or `int8` (from -127 to 127).
    """

    observation: str = "vector"
    hints: bool = True
    dtype: str = "float32"

    def __post_init__(self) -> None:
        check_choice("observation", self.observation, OBSERVATIONS)
        object.__setattr__(self, "hints", check_flag("hints", self.hints))
        dtype: Any = self.dtype
        name = np.dtype(dtype).name if isinstance(dtype, type | np.dtype) else dtype
        object.__setattr__(self, "dtype", check_choice("dtype", name, DTYPES))
        if self.pixels and self.dtype == "int8":
            raise InputError("dtype='int8' is for vectors. Pixels are always uint8.")

    @property
    def pixels(self) -> bool:
        return self.observation == "pixels"

    @property
    def is_dict(self) -> bool:
        """Whether `present` gives a dict, and not the engine's own array."""
        return self.observation in ("masked", "dict")

    @property
    def array_dtype(self) -> np.dtype[Any]:
        return np.dtype(np.uint8 if self.pixels else self.dtype)

    def layout(self, setup: Setup) -> Layout:
        """The parts of the vector. A picture, if flattened, is the one part `pixels`."""
        if self.pixels:
            return Layout(pixels=self.shape(setup))
        return setup.plan.layout if self.hints else observer_of(setup.game).layout(setup)

    def shape(self, setup: Setup) -> tuple[int, ...]:
        """Of one seat's array: (size,), or (height, width, 3) for pixels."""
        if self.pixels:
            return *painter_of(setup).size(setup), 3
        return (self.layout(setup).size,)

    def present(self, layout: Layout, observations: np.ndarray, masks: np.ndarray) -> Any:
        """An engine's arrays in the form that the agent asked for. Leading axes are kept."""
        if self.observation == "masked":
            return {"observation": observations, "action_mask": masks}
        if self.observation == "dict":
            parts = {name: layout.take(observations, name) for name in layout}
            return parts | {"action_mask": masks}
        return observations

    def array_of(self, layout: Layout, presented: Any) -> np.ndarray:
        """The reverse of `present`, without the masks."""
        if self.observation == "masked":
            return np.asarray(presented["observation"])
        if self.observation == "dict":
            rows = np.shape(presented["action_mask"])[:-1]
            return np.concatenate([np.reshape(presented[name], (*rows, -1)) for name in layout], -1)
        return np.asarray(presented)

    def to_plain(self) -> dict[str, Any]:
        """JSON data, which is also the keyword arguments of every env's constructor."""
        return asdict(self)

    @classmethod
    def from_plain(cls, data: Mapping[str, Any] | None, source: object) -> "ObservationKind":
        """The reverse of `to_plain`. A key that is left out takes its default, and None is all
        the defaults. An error names `source`."""
        try:
            if not isinstance(data, Mapping | None):
                raise InputError(f"The observation's arguments must be a table, not {data!r:.60}.")
            for key in data or ():
                check_choice("key", key, [field.name for field in fields(cls)])
            return cls(**data or {})
        except InputError as error:
            raise InputError(f"{source}: {error}") from None

    def __str__(self) -> str:
        """As a user would write it."""
        changed = {k: v for k, v in asdict(self).items() if v != getattr(DEFAULT_KIND, k)}
        shown = changed or {"observation": self.observation}
        return ", ".join(f"{key}={value!r}" for key, value in shown.items())


def observer_of(game: Game) -> Observer:
    if game.unassisted is None:
        raise InputError(
            f"{game.title} has no observation for hints=False: its Game has no `unassisted`."
        )
    return game.unassisted


def painter_of(setup: Setup) -> Painter:
    game = setup.game
    if game.pixels is None:
        raise InputError(
            f"{game.title} has no picture for observation='pixels': its Game has no `pixels`."
        )
    return game.pixels


DEFAULT_KIND = ObservationKind()
