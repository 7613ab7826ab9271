"""Where the items and the tasks are, side by side, so that a box is tested against many at once."""

from typing import Annotated

from ....core.compile.bit_sets import bits_below, members
from ....core.compile.compiler import inlined_rule, rule
from ....core.compile.memory import part
from ....core.compile.records import Array, Record, i16
from ..state import MAX_ITEMS, NONE, Box, Village

_AT_ONCE = 32  # more than there are tasks
_ITEM_ROOM = -(-MAX_ITEMS // _AT_ONCE) * _AT_ONCE


class Survey(Record):
    """An `x` of 0 is outside every box."""

    item_x: Annotated[Array[i16], _ITEM_ROOM]  # of those on the ground
    item_y: Annotated[Array[i16], _ITEM_ROOM]
    task_x: Annotated[Array[i16], _AT_ONCE]
    task_y: Annotated[Array[i16], _AT_ONCE]


@rule
def fill_survey(survey: Survey, village: Village) -> None:
    """`survey` must be zeros. It holds until an item is moved."""
    for index, item in enumerate(village.items):
        survey.item_x[index], survey.item_y[index] = item.x * (item.holder == NONE), item.y
    for index, task in enumerate(village.tasks):
        survey.task_x[index], survey.task_y[index] = task.x, task.y


@inlined_rule
def _inside(box: Box, x: Array[int], y: Array[int]) -> int:
    columns = bits_below(_AT_ONCE, x, box.right + 1) & ~bits_below(_AT_ONCE, x, box.left)
    return columns & bits_below(_AT_ONCE, y, box.bottom + 1) & ~bits_below(_AT_ONCE, y, box.top)


@rule
def tasks_in(survey: Survey, box: Box) -> int:
    """A bit for each."""
    return _inside(box, survey.task_x, survey.task_y)


@rule
def items_in(survey: Survey, village: Village, box: Box, out: Array[int]) -> Array[int]:
    """Those on the ground, listed at the start of `out`."""
    count = 0
    for first in range(0, len(village.items), _AT_ONCE):
        x, y = part(survey.item_x, first, _AT_ONCE), part(survey.item_y, first, _AT_ONCE)
        for index in members(_inside(box, x, y)):
            out[count], count = first + index, count + 1
    return part(out, 0, count)
