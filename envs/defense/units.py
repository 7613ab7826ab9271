"""The units of a config, and the whole numbers that the rules use for them."""

from typing import Annotated

from pydantic import Field

from ...core.compile.packing import Unit
from ...core.compile.records import i32
from ...core.files.state_checks import Within
from ...core.streams import CERTAIN

CELL = 256  # positions are in 256ths of a cell
TICKS_PER_SECOND = 5


def ticks(seconds: float) -> int:
    return round(seconds * TICKS_PER_SECOND)


def length(cells: float) -> int:
    return round(cells * CELL)


def length_per_tick(cells_a_second: float) -> int:
    return max(1, round(cells_a_second * CELL / TICKS_PER_SECOND))


def fixed_point(fraction: float) -> int:
    """A chance or a factor, in 10,000ths."""
    return round(fraction * CERTAIN)


IN_TICKS, IN_CELLS = Unit("seconds", ticks), Unit("cells", length)
PER_TICK, AS_SHARE = Unit("cells a second", length_per_tick), Unit("", fixed_point)

Seconds = Annotated[float, Field(ge=0, le=600), IN_TICKS]
Interval = Annotated[float, Field(ge=1 / TICKS_PER_SECOND, le=600), IN_TICKS]  # at least a tick
Cells = Annotated[float, Field(ge=0, le=20), IN_CELLS]
Speed = Annotated[float, Field(ge=0.05, le=40), PER_TICK]
Fraction = Annotated[float, Field(ge=0, le=1), AS_SHARE]
Factor = Annotated[float, Field(ge=0, le=100), AS_SHARE]
Amount = Annotated[int, Field(ge=0, le=100_000)]
Positive = Annotated[int, Field(ge=1, le=100_000)]

# For the fields of a state.
LONGEST_TIMER = ticks(600)  # the most that a config allows
Timer = Annotated[i32, Within(0, lambda battle, _: battle.tally.tick + LONGEST_TIMER)]  # a tick
Counter = Annotated[i32, Within(0, 1_000_000_000)]  # leaves room to count on without overflow
