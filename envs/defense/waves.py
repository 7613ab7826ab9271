"""Waves: which enemies enter, from which gate, and when."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from ...core.compile.compiler import rule
from ...core.compile.memory import part
from ...core.compile.packing import Packed, setting
from ...core.compile.records import Array, Record, i8, i16
from ...core.config import PlacedError, Settings
from ...core.errors import hint
from ...core.files.state_checks import Used, Within
from .units import LONGEST_TIMER, TICKS_PER_SECOND, Seconds, Timer, ticks
from .view import GroupView, WavesView

MAX_GROUPS = 64
MAX_IN_GROUP = 250
MOST_GROUP_HEALTH = 30_000  # percent
NONE_DUE = -1


class GroupSettings(Settings):
    enemy: str
    count: Annotated[int, Field(ge=1, le=MAX_IN_GROUP)] = 1
    gap: Seconds = 1.0  # between two of them
    delay: Seconds = 0.0  # after the wave begins
    gate: Annotated[int, Field(ge=1)] = 1  # in the map's reading order


class WaveSettings(Settings):
    groups: Annotated[list[GroupSettings], Field(min_length=1)]
    health: Annotated[float, Field(ge=0.01, le=300)] = 1.0  # multiplies each enemy's


class PacingSettings(Settings):
    first_wave: Seconds = setting("The time to prepare")
    between_waves: Seconds = setting("From a wave's last enemy entering to the next wave")
    after_clearing: Seconds = setting("The longest wait once the board is empty")


class Group(Record):
    wave: i8  # from 0; the groups are sorted by wave
    kind: i8
    gate: i8
    count: Annotated[i16, Within(1, MAX_IN_GROUP)]
    left: i16  # still to enter
    gap: Annotated[i16, Within(0, LONGEST_TIMER)]
    delay: Annotated[i16, Within(0, LONGEST_TIMER)]
    health: Annotated[i16, Within(1, MOST_GROUP_HEALTH)]  # percent
    due: Timer  # the tick at which the next may enter


class Schedule(Record):
    size: i16
    begun: i16  # waves
    first: i16  # the groups from `first` up to `last` are the latest wave's
    last: i16
    entering: i16  # enemies of the latest wave that are still to enter
    countdown: i16  # ticks to the next wave; it runs once `entering` is 0
    total: i16  # enemies in all waves
    groups: Annotated[Array[Group], MAX_GROUPS, Used("schedule.size", least=1, unread=True)]


def check_waves(waves: Sequence[WaveSettings], enemies: Sequence[str], gates: int) -> None:
    """Raises `PlacedError`, so call it from a level's validator."""
    if sum(len(wave.groups) for wave in waves) > MAX_GROUPS:
        raise PlacedError("waves", f"a level has at most {MAX_GROUPS} groups in all")
    for number, wave in enumerate(waves):
        for index, group in enumerate(wave.groups):
            place = f"waves[{number}].groups[{index}]"
            if group.enemy not in enemies:
                advice = hint(group.enemy, enemies)
                raise PlacedError(f"{place}.enemy", f"unknown enemy {group.enemy!r}. {advice}")
            if group.gate > gates:
                raise PlacedError(f"{place}.gate", f"is {group.gate}, but the map has {gates}")


def pack_waves(schedule: Schedule, waves: Sequence[WaveSettings], enemies: Sequence[str]) -> None:
    for number, wave in enumerate(waves):
        for given in wave.groups:
            group = add_group(schedule, number, enemies.index(given.enemy), given.count)
            group.gate, group.gap, group.delay = (
                given.gate - 1,
                ticks(given.gap),
                ticks(given.delay),
            )
            group.health = round(wave.health * 100)


@rule
def add_group(schedule: Schedule, wave: int, kind: int, count: int) -> Group:
    """Appends a group. The caller sets its gate and timing, and makes sure that there is room."""
    group = schedule.groups[schedule.size]
    group.wave, group.kind, group.count, group.left, group.health = wave, kind, count, count, 100
    schedule.size += 1
    schedule.total += count
    return group


@rule
def wave_count(schedule: Schedule) -> int:
    return schedule.groups[schedule.size - 1].wave + 1


@rule
def all_entered(schedule: Schedule) -> bool:
    return schedule.entering == 0 and schedule.last == schedule.size


@rule
def next_groups(schedule: Schedule) -> Array[Group]:
    """The groups of the wave that begins next. A player sees no wave after that one."""
    end = schedule.last
    while end < schedule.size and schedule.groups[end].wave == schedule.begun:
        end += 1
    return part(schedule.groups, schedule.last, end - schedule.last)


@rule
def is_counting_down(schedule: Schedule) -> bool:
    return schedule.entering == 0 and schedule.last < schedule.size


@rule
def count_down(schedule: Schedule, pacing: Packed, tick: int, board_is_empty: bool) -> bool:
    """Runs the clock between waves for a tick. True if a wave begins.

    Set `schedule.countdown` to `pacing.first_wave` when the game starts.
    """
    if not is_counting_down(schedule):
        return False
    if board_is_empty and schedule.begun > 0:
        schedule.countdown = min(schedule.countdown, pacing.after_clearing)
    schedule.countdown -= 1
    if schedule.countdown > 0:
        return False
    schedule.first = schedule.last
    while schedule.last < schedule.size and schedule.groups[schedule.last].wave == schedule.begun:
        group = schedule.groups[schedule.last]
        group.due = tick + group.delay
        schedule.entering += group.count
        schedule.last += 1
    schedule.begun += 1
    schedule.countdown = pacing.between_waves
    return True


@rule
def take_due_enemy(schedule: Schedule, tick: int) -> int:
    """Takes one enemy that is due, and gives its group's index, or `NONE_DUE`.

    Call it only while the array of enemies has room. An enemy that is not taken waits.
    """
    if schedule.entering == 0:
        return NONE_DUE
    for index in range(schedule.first, schedule.last):
        group = schedule.groups[index]
        if group.left > 0 and group.due <= tick:
            group.left -= 1
            group.due = tick + group.gap
            schedule.entering -= 1
            return index
    return NONE_DUE


def describe_waves(schedule: Schedule, enemies: Sequence[str]) -> WavesView:
    upcoming: list[GroupView] = [
        {
            "enemy": enemies[group.kind],
            "count": group.count,
            "gate": group.gate,
            "health": group.health / 100,
        }
        for group in next_groups(schedule)
    ]
    counting = is_counting_down(schedule)
    return {
        "begun": schedule.begun,
        "count": wave_count(schedule),
        "entering": schedule.entering,
        "next": upcoming,
        "next_in": schedule.countdown / TICKS_PER_SECOND if counting else None,
    }
