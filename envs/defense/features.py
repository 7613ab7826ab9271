"""Numbers that the observations of both games have."""

from ...core.compile.compiler import rule
from ...core.observe.rows import Row
from .tally import Tally
from .units import TICKS_PER_SECOND
from .waves import Schedule, is_counting_down, wave_count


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


@rule
def observe_progress(tally: Tally, schedule: Schedule, row: Progress) -> None:
    """None of these values depends on the later waves' enemies."""
    row.lives, row.killed = squash(tally.lives, 10), squash(tally.killed, 50)
    row.time = tally.tick / tally.tick_limit
    row.waves_begun = squash(schedule.begun, 5)
    row.waves_left = squash(wave_count(schedule) - schedule.begun, 5)
    row.countdown = squash_wait(schedule.countdown, 0) if is_counting_down(schedule) else 0.0
    row.entering = squash(schedule.entering, 10)
