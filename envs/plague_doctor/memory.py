"""What a seat remembers of props, items and foes. It learns only from its sight and its map."""

from typing import Annotated

from ...core.compiler import rule
from ...core.memory import local, part
from ...core.records import Array, Record, i8
from .config import Rules
from .geometry import blocks_apart
from .sight import can_see, in_glance, on_map
from .state import MAX_ITEMS, NONE, TICK_RATE, Box, Player, Point, Village

WARY_TICKS = 8 * TICK_RATE  # how long a foe's last known place matters


class _Doubts(Record):
    items: Annotated[Array[i8], MAX_ITEMS]


@rule
def recalled_by(village: Village, seat: int) -> Array[Point]:
    return part(village.recalled, seat * len(village.items), len(village.items))


@rule
def locates(village: Village, player: Player, seat: int) -> bool:
    """Whether `player` knows where another seat is now."""
    return player.sees >> seat & 1 == 1 or on_map(village, village.players[seat])


@rule
def nearest_foe(village: Village, player: Player) -> int:
    """The nearest living seat of the other side that `player` locates, or NONE."""
    foe, least = NONE, 1 << 40
    for seat, other in enumerate(village.players):
        if other.doctor != player.doctor and other.health > 0 and locates(village, player, seat):
            apart = blocks_apart(player, other.x, other.y)
            if apart < least:
                foe, least = seat, apart
    return foe


@rule
def note_foes(village: Village, player: Player) -> None:
    foe = nearest_foe(village, player)
    if foe != NONE:
        other, trail = village.players[foe], player.trail
        if other.x != trail.x or other.y != trail.y:
            player.trail_moved = village.tick
        trail.x, trail.y, player.trail_tick = other.x, other.y, village.tick


@rule
def on_guard(village: Village, player: Player) -> bool:
    """A foe that has long stood still is no reason to keep away."""
    return village.tick - player.trail_moved < WARY_TICKS


@rule
def note_props(village: Village, rules: Rules, seat: int) -> None:
    player = village.players[seat]
    for index, task in enumerate(village.tasks):
        unknown = in_glance(player.glance, task.x, task.y) & ~(player.known >> index) & 1
        if unknown and can_see(village, rules, player, task.x, task.y):
            player.known |= 1 << index
            player.lead.stale |= task.owner == seat


@rule
def note_items(village: Village, rules: Rules, seat: int) -> None:
    """An item that was taken out of sight is believed in until its place is seen empty."""
    player, recalled = village.players[seat], recalled_by(village, seat)
    doubts, count, glance = local(_Doubts).items, 0, local(Box)
    glance.left, glance.top = player.glance.left, player.glance.top
    glance.right, glance.bottom = player.glance.right, player.glance.bottom
    for index, item in enumerate(village.items):
        belief = recalled[index]
        wrong = (belief.x != item.x) | (belief.y != item.y) | (item.holder != NONE)
        near = in_glance(glance, item.x, item.y) | in_glance(glance, belief.x, belief.y)
        doubts[count] = index
        count += wrong & near
    for index in part(doubts, 0, count):
        item, belief = village.items[index], recalled[index]
        if item.holder == NONE and can_see(village, rules, player, item.x, item.y):
            belief.x, belief.y, player.lead.stale = item.x, item.y, True
        elif belief.x != 0 and can_see(village, rules, player, belief.x, belief.y):
            belief.x, belief.y, player.lead.stale = 0, 0, True
