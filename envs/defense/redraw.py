"""Draws the waves that a player has not seen again, so that a search cannot know them."""

from collections.abc import Callable
from typing import Any

from ...core.compile.compiler import rule
from ...core.compile.memory import part
from ...core.compile.records import Array
from ...core.streams import Stream
from .waves import MAX_IN_GROUP, Group, Schedule

_TRIES = 16


@rule
def groups_from(schedule: Schedule, wave: int) -> Array[Group]:
    """The groups of `wave` and of all later waves."""
    first = schedule.size
    while first > 0 and schedule.groups[first - 1].wave >= wave:
        first -= 1
    return part(schedule.groups, first, schedule.size - first)


@rule
def count_enemies(groups: Array[Group]) -> int:
    total = 0
    for group in groups:
        total += group.count
    return total


@rule
def redraw_groups(
    battle: Any,
    rules: Any,
    stream: Stream,
    groups: Array[Group],
    draw: Callable[[Any, Any, Stream, Array[Group]], None],
) -> None:
    """Lets `draw` give `groups` new kinds, counts and gates, but keeps the sum of the counts.

    The player sees how many enemies the level has. So this takes the draw whose sum is nearest,
    of several, and then corrects the counts.
    """
    total, best_start, least = count_enemies(groups), 0, 0
    for attempt in range(_TRIES):
        start = stream.drawn
        draw(battle, rules, stream, groups)
        error = abs(count_enemies(groups) - total)
        if attempt == 0 or error < least:
            best_start, least = start, error
        if least == 0:
            return
    end, stream.drawn = stream.drawn, best_start
    draw(battle, rules, stream, groups)
    stream.drawn = end
    missing = total - count_enemies(groups)
    for _ in range(MAX_IN_GROUP):
        for group in groups:
            count = max(1, min(MAX_IN_GROUP, group.count + max(-1, min(1, missing))))
            missing -= count - group.count
            group.count = group.left = count
        if missing == 0:
            return


@rule
def ticks_waited(group: Group, now: int) -> int:
    """For a group of the latest wave: the ticks since the wave began.

    It is -1 if the group's delay is over, since the player then knows that delay.
    """
    waiting = group.left == group.count and group.due > now
    return now - (group.due - group.delay) if waiting else -1
