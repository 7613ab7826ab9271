"""Numbers that the observations of both games have."""

from ...core.compile.compiler import rule
from ...core.compile.records import Array
from .tally import Tally
from .units import TICKS_PER_SECOND
from .waves import Schedule, is_counting_down, wave_count

PROGRESS = ("lives", "killed", "time", "waves_begun", "waves_left", "countdown", "entering")


@rule
def squash(amount: int, typical: int) -> float:
    """Maps an unbounded amount into [0, 1). `typical` becomes 0.5."""
    return amount / (amount + typical)


@rule
def squash_wait(until: int, now: int) -> float:
    """The ticks from `now` to `until`, squashed so that five seconds are 0.5."""
    return squash(max(0, until - now), 5 * TICKS_PER_SECOND)


@rule
def observe_progress(tally: Tally, schedule: Schedule, out: Array[float]) -> None:
    """Writes the items of `PROGRESS`. None of them depends on the later waves' enemies."""
    out[0], out[1] = squash(tally.lives, 10), squash(tally.killed, 50)
    out[2] = tally.tick / tally.tick_limit
    out[3], out[4] = squash(schedule.begun, 5), squash(wave_count(schedule) - schedule.begun, 5)
    out[5] = squash_wait(schedule.countdown, 0) if is_counting_down(schedule) else 0.0
    out[6] = squash(schedule.entering, 10)
