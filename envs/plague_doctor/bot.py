"""The scripted players. They read their own seat, its memory and its map, and nothing else."""

from enum import IntEnum

from ...core.compiler import rule
from ...core.records import Array
from ...core.streams import Stream
from .config import Rules
from .doctor_bot import camp, hunt
from .state import Village
from .survivor_bot import survive


class Style(IntEnum):
    SCRIPTED = 0
    CAMPER = 1  # a doctor waits by the first task that it finds
    IDLE = 2  # does nothing
    RECKLESS = 3  # a survivor never flees, and a doctor never hides
    TIMID = 4  # a survivor flees from further away, and leaves any work to do so


STYLES = tuple(style.name.lower() for style in Style)


@rule
def bot(
    village: Village, rules: Rules, seat: int, style: int, stream: Stream, out: Array[int]
) -> None:
    player = village.players[seat]
    if player.health == 0 or style == Style.IDLE:
        return
    if not player.doctor:
        survive(village, rules, seat, style != Style.RECKLESS, style == Style.TIMID, stream, out)
    elif style != Style.CAMPER or not camp(village, rules, player, out):
        hunt(village, rules, player, style != Style.RECKLESS, out)
