"""The scripted players. They read their own seat, its memory and its map, and nothing else."""

from ....core.compile.compiler import rule
from ....core.compile.records import Array
from ....core.streams import Stream
from ..config import Rules
from ..state import LeadKind, Village
from .doctor import hunt
from .doctor_styles import ambush, camp, guard, patrol
from .steering import look_all_round
from .styles import Style
from .survivor import survive
from .tracker import pursue


@rule
def bot(
    village: Village, rules: Rules, seat: int, style: int, stream: Stream, out: Array[int]
) -> None:
    player = village.players[seat]
    if player.health == 0 or style == Style.IDLE:
        return
    if not player.doctor:
        survive(village, rules, seat, style, stream, out)
        return
    if style == Style.AMBUSHER:
        ambush(village, rules, player, out)
    elif style == Style.PATROLLER:
        patrol(village, rules, player, out)
    elif style == Style.GUARD:
        guard(village, rules, player, out)
    elif style != Style.CAMPER or not camp(village, rules, player, out):
        if rules.tracking:
            pursue(village, rules, player, style != Style.RECKLESS, out)
            return
        hunt(village, rules, player, style != Style.RECKLESS, out)
    aims = (
        player.lead.kind == LeadKind.PREY if rules.tracking else player.trail_tick == village.tick
    )
    if (rules.alert_bots or style >= Style.AMBUSHER) and not aims:
        look_all_round(village, out)
