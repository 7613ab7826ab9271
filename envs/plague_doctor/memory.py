"""What a seat remembers of props, items and foes. It learns only from its sight and its map."""

from ...core.compiler import rule
from ...core.memory import fill, local_ints, part
from ...core.records import Array
from .config import Rules
from .geometry import blocks_apart
from .sight import can_see, in_glance, on_map
from .state import NONE, TICK_RATE, TILE, Player, Point, Village

WARY_TICKS = 8 * TICK_RATE  # how long a foe's last known place matters
_STROLL = 2 * TILE  # after which the nearest items are chosen again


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
        x = task.x * (~player.known >> index & 1)  # no glance holds x = 0
        if in_glance(player.glance, x, task.y) and can_see(village, rules, player, task.x, task.y):
            player.known |= 1 << index
            player.lead.stale |= task.owner == seat


@rule
def note_items(village: Village, rules: Rules, seat: int, glimpsed: Array[int]) -> None:
    player, recalled = village.players[seat], recalled_by(village, seat)
    for index in glimpsed:
        item, belief = village.items[index], recalled[index]
        news = belief.x - item.x | belief.y - item.y
        if news and can_see(village, rules, player, item.x, item.y):
            belief.x, belief.y, player.lead.stale = item.x, item.y, True
    if player.misled:
        _forget_items(village, rules, player, recalled)
    if player.lead.stale or blocks_apart(player, player.measured.x, player.measured.y) > _STROLL:
        _choose_nearest(village, player, recalled)


@rule
def _choose_nearest(village: Village, player: Player, recalled: Array[Point]) -> None:
    least = local_ints(4)
    fill(least, 1 << 30)
    fill(player.nearest, NONE)
    player.measured.x, player.measured.y = player.x, player.y
    for index, belief in enumerate(recalled):
        if belief.x != 0:
            kind, apart = village.items[index].kind, blocks_apart(player, belief.x, belief.y)
            if apart < least[kind]:
                least[kind], player.nearest[kind] = apart, index


@rule
def _forget_items(village: Village, rules: Rules, player: Player, recalled: Array[Point]) -> None:
    """An item that was taken out of sight is believed in until its place is seen empty."""
    player.misled = False
    for index, item in enumerate(village.items):
        belief = recalled[index]
        gone = belief.x - item.x | belief.y - item.y | item.holder - NONE
        if gone * belief.x:
            x, y = belief.x, belief.y
            if in_glance(player.glance, x, y) and can_see(village, rules, player, x, y):
                belief.x, belief.y, player.lead.stale = 0, 0, True
            else:
                player.misled = True
