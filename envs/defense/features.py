"""Numbers that the observations of both games have."""

from ...core.compile.bit_sets import bits_below
from ...core.compile.compiler import inlined_rule, rule
from ...core.compile.memory import part
from ...core.compile.records import Array
from ...core.observe.rows import Row, write_bits
from .tally import Tally
from .units import TICKS_PER_SECOND
from .waves import Schedule, is_counting_down, wave_count

_AT_ONCE = 32  # cells. Both boards have a multiple of this.


class Progress(Row):
    lives: float
    killed: float
    time: float
    waves_begun: float
    waves_left: float
    countdown: float
    entering: float


def gate_names(count: int) -> tuple[str, ...]:
    return tuple(f"gate_{gate + 1}" for gate in range(count))


@rule
def squash(amount: int, typical: int) -> float:
    """Maps an unbounded amount into [0, 1). `typical` becomes 0.5."""
    return amount / (amount + typical)


@rule
def squash_wait(until: int, now: int) -> float:
    """The ticks from `now` to `until`, squashed so that five seconds are 0.5."""
    return squash(max(0, until - now), 5 * TICKS_PER_SECOND)


@inlined_rule
def observe_terrain(terrain: Array[int], kind: int, out: Array[float]) -> None:
    """Writes a plane with 1 where the terrain is of this kind."""
    for first in range(0, len(terrain), _AT_ONCE):
        cells = part(terrain, first, _AT_ONCE)
        found = bits_below(_AT_ONCE, cells, kind + 1) & ~bits_below(_AT_ONCE, cells, kind)
        write_bits(_AT_ONCE, part(out, first, _AT_ONCE), found)


@rule
def observe_progress(tally: Tally, schedule: Schedule, row: Progress) -> None:
    """None of these values depends on the later waves' enemies."""
    row.lives, row.killed = squash(tally.lives, 10), squash(tally.killed, 50)
    row.time = tally.tick / tally.tick_limit
    row.waves_begun = squash(schedule.begun, 5)
    row.waves_left = squash(wave_count(schedule) - schedule.begun, 5)
    row.countdown = squash_wait(schedule.countdown, 0) if is_counting_down(schedule) else 0.0
    row.entering = squash(schedule.entering, 10)
