"""Turns a config's cells, seconds and fractions into the integers that the rules use."""

from typing import Annotated

from pydantic import Field

from ...core.streams import CERTAIN

CELL = 256  # positions are in 256ths of a cell
TICKS_PER_SECOND = 5

Seconds = Annotated[float, Field(ge=0, le=600)]
Interval = Annotated[float, Field(ge=1 / TICKS_PER_SECOND, le=600)]  # seconds, at least a tick
Cells = Annotated[float, Field(ge=0, le=20)]
Speed = Annotated[float, Field(ge=0.05, le=40)]  # cells a second
Fraction = Annotated[float, Field(ge=0, le=1)]
Factor = Annotated[float, Field(ge=0, le=100)]
Amount = Annotated[int, Field(ge=0, le=100_000)]
Positive = Annotated[int, Field(ge=1, le=100_000)]


def ticks(seconds: float) -> int:
    return round(seconds * TICKS_PER_SECOND)


def length(cells: float) -> int:
    return round(cells * CELL)


def length_per_tick(cells_a_second: float) -> int:
    return max(1, round(cells_a_second * CELL / TICKS_PER_SECOND))


def fixed_point(fraction: float) -> int:
    """A chance or a factor, in 10,000ths."""
    return round(fraction * CERTAIN)
