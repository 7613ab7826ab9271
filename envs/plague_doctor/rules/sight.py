"""Light, lines of sight, the map and aim: all that decides what a seat may know."""

from ....core.compile.bit_sets import bit, bit_if, has_bit, members
from ....core.compile.compiler import inlined_rule, rule
from ....core.compile.memory import clear, part
from ....core.compile.records import Array
from ..config import Rules
from ..state import (
    GLOW_BANDS,
    GLOW_BITS,
    NONE,
    TILE,
    TILE_BITS,
    UNIT,
    UNIT_BITS,
    WIDTH,
    Box,
    Player,
    TaskKind,
    Tile,
    Village,
)
from .geometry import cell_at, clear_line, in_arc, within
from .movement import BODY

_PEER_DISTANCE = BODY + TILE // 4  # a wall this far ahead is one that the player stands against
MISS = 1 << 40
_EDGE = WIDTH * TILE


@rule
def in_box(box: Box, x: int, y: int) -> bool:
    """Tests one sign bit, because four comparisons would each be a branch."""
    return (x - box.left | box.right - x | y - box.top | box.bottom - y) >= 0


@rule
def box_around(player: Player, radius: int, out: Box) -> Box:
    out.left, out.right = max(1, player.x - radius), min(_EDGE, player.x + radius)
    out.top, out.bottom = max(0, player.y - radius), min(_EDGE, player.y + radius)
    return out


@rule
def mark_light(village: Village, rules: Rules) -> None:
    """Marks roughly where light falls in `glow`, so that most dark places need only one test."""
    clear(village.glow)
    for item in part(village.items, 0, rules.lights):
        if item.lit:
            pool = rules.pools[item.kind]
            left, right = max(0, item.x - pool), min(_EDGE, item.x + pool)
            columns = bit((right >> TILE_BITS) + 1) - bit(left >> TILE_BITS)  # left to right
            last = min(GLOW_BANDS - 1, item.y + pool >> GLOW_BITS)
            for band in range(max(0, item.y - pool) >> GLOW_BITS, last + 1):
                village.glow[band] |= columns


@inlined_rule
def _near_light(village: Village, x: int, y: int) -> bool:
    return has_bit(village.glow[y >> GLOW_BITS], x >> TILE_BITS)


@rule
def in_light(village: Village, rules: Rules, x: int, y: int) -> bool:
    for item in part(village.items, 0, rules.lights):
        pooled = item.lit & within(x - item.x, y - item.y, rules.pools[item.kind])
        if pooled and clear_line(village.tiles, item.x, item.y, x, y):
            return True
    return False


@rule
def can_see(village: Village, rules: Rules, player: Player, x: int, y: int) -> bool:
    """Whether the player sees a point of the village."""
    role, dx, dy = rules.roles[int(player.doctor)], x - player.x, y - player.y
    ahead = in_arc(rules, player.facing, dx, dy, role.cone)
    if ahead & player.peering & within(dx, dy, role.wall_sight):
        return True
    near = within(dx, dy, player.sight if ahead else rules.sight.all_round)
    near_light = _near_light(village, x, y)
    maybe_lit = near_light & ahead & within(dx, dy, rules.sight.toward_light)
    if not near and not (maybe_lit and in_light(village, rules, x, y)):
        return False
    return clear_line(village.tiles, player.x, player.y, x, y)


@inlined_rule
def might_see(village: Village, rules: Rules, player: Player, x: int, y: int) -> bool:
    """False for most points that `can_see` refuses, and true for all others. It has no branch."""
    role, dx, dy = rules.roles[int(player.doctor)], x - player.x, y - player.y
    near_light = _near_light(village, x, y)
    in_range = near_light | within(dx, dy, max(player.sight, role.wall_sight * player.peering))
    ahead = in_arc(rules, player.facing, dx, dy, role.cone)
    return (ahead & in_range) | within(dx, dy, rules.sight.all_round)


@inlined_rule
def in_sight(village: Village, rules: Rules, player: Player, x: int, y: int) -> bool:
    """As `can_see`, and faster where most points are far away. It needs `look` to have run."""
    return in_box(player.glance, x, y) and can_see(village, rules, player, x, y)


@rule
def sees_point(village: Village, rules: Rules, player: Player, x: int, y: int) -> bool:
    """As `in_sight`, for a player that may be dead and then sees nothing."""
    return player.health > 0 and in_sight(village, rules, player, x, y)


@rule
def under_cover(village: Village, player: Player) -> bool:
    return village.tiles[cell_at(player.x, player.y)] >= Tile.EAVES


@rule
def on_map(village: Village, player: Player) -> bool:
    """Whether everyone's map shows this player."""
    return player.doctor and not under_cover(village, player)


@inlined_rule
def faces_wall(village: Village, rules: Rules, x: int, y: int, heading: int) -> bool:
    """Whether a player at this point, with this heading, would see through a wall."""
    x += rules.heading_x[heading] * _PEER_DISTANCE >> UNIT_BITS
    y += rules.heading_y[heading] * _PEER_DISTANCE >> UNIT_BITS
    return village.tiles[cell_at(x, y)] == Tile.WALL


@rule
def look(village: Village, rules: Rules, seat: int) -> None:
    """Updates how far the player sees, and whom."""
    player = village.players[seat]
    player.sight = rules.roles[int(player.doctor)].dark_sight
    held = player.slots[player.hand]
    if held != NONE and village.items[held].lit:
        player.sight = max(player.sight, rules.light_sight[village.items[held].kind])
    player.peering = faces_wall(village, rules, player.x, player.y, player.facing)
    glance, around = player.glance, rules.roles[int(player.doctor)].sight_boxes[player.facing]
    glance.left, glance.right = max(1, player.x + around.left), min(_EDGE, player.x + around.right)
    glance.top, glance.bottom = player.y + around.top, min(_EDGE, player.y + around.bottom)
    player.sees = bit(seat)
    for index, other in enumerate(village.players):
        if in_box(glance, other.x * (index != seat), other.y):
            player.sees |= bit_if(index, can_see(village, rules, player, other.x, other.y))


@rule
def aim_error(rules: Rules, facing: int, dx: int, dy: int, slack: int) -> int:
    """How badly a heading aims at a point, or `MISS`. The thing with the least is aimed at."""
    east, south = rules.heading_x[facing], rules.heading_y[facing]
    along, across = dx * east + dy * south, abs(dx * south - dy * east)
    missed = (across > slack * UNIT) | (along < -slack * UNIT)
    return MISS if missed else 16 * across + abs(along)


@rule
def take_aim(village: Village, rules: Rules, seat: int, nearby: Array[int], tasks: int) -> None:
    """Finds the item on the ground, and the seat's own open task, that it aims at best.

    `nearby` lists the items to try, and `tasks` has a bit for each task to try.
    """
    player = village.players[seat]
    x, y, reach = player.x, player.y, rules.items.reach
    player.aimed_item, player.aimed_task, player.aimed_skull = NONE, NONE, NONE
    least = MISS
    for index in nearby:
        item = village.items[index]
        if within(item.x - x, item.y - y, reach):
            error = aim_error(rules, player.facing, item.x - x, item.y - y, rules.items.item_slack)
            if error < least and clear_line(village.tiles, x, y, item.x, item.y):
                player.aimed_item, least = index, error
    least = MISS
    for index in members(tasks):
        task = village.tasks[index]
        if not within(task.x - x, task.y - y, reach) or task.owner != seat or task.done:
            continue
        group = task.kind == TaskKind.SKULLS
        slack = rules.items.skull_slack if group else rules.items.prop_slack
        for skull in range(rules.tasks.skulls_in_group if group else 1):
            offset = rules.skull_offsets[skull]
            at_x, at_y = task.x + offset.x * group, task.y + offset.y * group
            error = aim_error(rules, player.facing, at_x - x, at_y - y, slack)
            unlit = not has_bit(task.burning, skull)
            if error < least and unlit and clear_line(village.tiles, x, y, at_x, at_y):
                player.aimed_task, player.aimed_skull, least = index, skull, error
