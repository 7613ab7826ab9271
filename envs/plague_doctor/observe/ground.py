"""The planes of tiles around a player, for `hints=False`. Each row of tiles is a set of columns.

A tile is in sight if `can_see` says so of its middle. To follow a line to each tile would be slow,
so here each stretch of wall casts a shadow instead, which hides just the same tiles.
"""

from typing import Annotated

from ....core.compile.bit_sets import bit, bits_below, members
from ....core.compile.compiler import inlined_rule, rule
from ....core.compile.memory import local, lowest_bit, part
from ....core.compile.records import Array, Record, i8, i64
from ....core.observe.rows import write_bits
from ..config import Rules
from ..rules.bitmaps import ROW_BITS, Bitmap
from ..rules.geometry import in_arc, within
from ..rules.sight import in_light
from ..state import GLOW_BITS, HEIGHT, TILE, TILE_BITS, WIDTH, Player, Tile, Village

PLANES = ("cover", "solid", "opaque", "in_sight")

_AT_ONCE = 16  # tiles
_ROWS_AT_ONCE = 8  # of a shadow
_HALF = TILE // 2
_SLOPE_BITS = 32  # after the point. With so many, rounding moves no shadow across a tile's middle.
_FLAT = WIDTH * TILE << _SLOPE_BITS  # the slope of a line along a row
# What a tile needs in order to be seen. Each is more than the one before.
_NOTHING, _A_CLEAR_LINE, _LIGHT_TOO, _TOO_MUCH = range(4)


class _Needs(Record):
    of: Annotated[Array[i8], _AT_ONCE]


class _Shadows(Record):
    by_row: Annotated[Array[i64], HEIGHT + _ROWS_AT_ONCE]  # from the player's own


@rule
def write_ground(
    village: Village, rules: Rules, player: Player, radius: int, out: Array[float]
) -> None:
    """Writes `PLANES`, and up to 15 zeros after them. Beyond the edge there are trees."""
    seen, side = local(Bitmap), 2 * radius + 1
    _find_seen(village, rules, player, radius, seen)
    left, top = (player.x >> TILE_BITS) - radius, (player.y >> TILE_BITS) - radius
    # A row's last piece runs on into the next row. So it goes first, and is then written over.
    for done in range((side - 1) // _AT_ONCE * _AT_ONCE, -1, -_AT_ONCE):
        first, at = left + done, done
        west, east = max(0, -first), max(0, min(WIDTH, first))
        for row in range(top, top + side):
            cover = _below(village, row, Tile.PLINTH) & ~_below(village, row, Tile.EAVES)
            write_bits(_AT_ONCE, part(out, at, _AT_ONCE), cover << west >> east)
            at += side
        for limit in (Tile.PLINTH.value, Tile.WALL.value):
            for row in range(top, top + side):
                others = _below(village, row, limit)
                write_bits(_AT_ONCE, part(out, at, _AT_ONCE), ~(others << west >> east))
                at += side
        for row in range(top, top + side):
            shown = seen.rows[max(0, min(HEIGHT, row))]
            write_bits(_AT_ONCE, part(out, at, _AT_ONCE), shown << west >> east)
            at += side


@inlined_rule
def _below(village: Village, row: int, limit: int) -> int:
    """The columns whose `Tile` is below `limit`. A row beyond the border is like the top row."""
    tiles = part(village.tiles, row * WIDTH * (0 < row < HEIGHT - 1), ROW_BITS)
    return bits_below(ROW_BITS, tiles, limit) & bit(WIDTH) - 1


@rule
def _find_seen(village: Village, rules: Rules, player: Player, radius: int, seen: Bitmap) -> None:
    box, column, own_row = player.glance, player.x >> TILE_BITS, player.y >> TILE_BITS
    left = max(column - radius, box.left + _HALF - 1 >> TILE_BITS)
    right = min(column + radius, WIDTH - 1, box.right - _HALF >> TILE_BITS)
    top = max(own_row - radius, 1, box.top + _HALF - 1 >> TILE_BITS)
    bottom = min(own_row + radius, HEIGHT - 2, box.bottom - _HALF >> TILE_BITS)
    columns, needs = bit(right + 1) - bit(left), local(_Needs).of
    lined, dark = local(Bitmap), local(Bitmap)  # those that need a clear line, and light too
    first_row, last_row, span = own_row, own_row, bit(column)
    for row in range(top, bottom + 1):
        y, wanted = row * TILE + _HALF, columns & _below(village, row, Tile.WALL)
        peered = near = lit = 0
        for first in range(left, right + 1, _AT_ONCE):
            _list_needs(rules, player, first * TILE + _HALF - player.x, y - player.y, needs)
            peered |= bits_below(_AT_ONCE, needs, _A_CLEAR_LINE) << first
            near |= bits_below(_AT_ONCE, needs, _LIGHT_TOO) << first
            lit |= bits_below(_AT_ONCE, needs, _TOO_MUCH) << first
        seen.rows[row], dark.rows[row] = wanted & peered, ~near
        lined.rows[row] = wanted & (near | lit & village.glow[y >> GLOW_BITS])
        if lined.rows[row]:
            first_row, last_row = min(first_row, row), max(last_row, row)
            span |= lined.rows[row]
    for shift in (1, 2, 4, 8, 16, 32):  # only the walls between the outermost columns matter
        span |= span >> shift & -bit(lowest_bit(span))
    _cast_shadows(village, player, span, -1, own_row - first_row + 1, lined)
    _cast_shadows(village, player, span, 1, last_row - own_row + 1, lined)
    for row in range(first_row, last_row + 1):
        seen.rows[row] |= lined.rows[row] & ~dark.rows[row]
        for across in members(lined.rows[row] & dark.rows[row]):
            if in_light(village, rules, across * TILE + _HALF, row * TILE + _HALF):
                seen.rows[row] |= bit(across)


@inlined_rule
def _list_needs(rules: Rules, player: Player, first_dx: int, dy: int, out: Array[int]) -> None:
    """For tiles side by side, by their distance and direction alone."""
    role, sight, all_round = rules.roles[int(player.doctor)], player.sight, rules.sight.all_round
    for index in range(_AT_ONCE):  # with no branches, so that it takes vector instructions
        dx = first_dx + index * TILE
        ahead = in_arc(rules, player.facing, dx, dy, role.cone)
        peered = ahead & player.peering & within(dx, dy, role.wall_sight)
        near = peered | ahead & within(dx, dy, sight) | (not ahead) & within(dx, dy, all_round)
        out[index] = (
            _TOO_MUCH - peered - near - (near | ahead & within(dx, dy, rules.sight.toward_light))
        )


@rule
def _cast_shadows(
    village: Village, player: Player, columns: int, step: int, rows: int, cells: Bitmap
) -> None:
    """Removes the cells with no `clear_line`, in so many rows up or down from the player's own."""
    x, own_row, shadows = player.x, player.y >> TILE_BITS, local(_Shadows).by_row
    gap = TILE - player.y % TILE if step > 0 else player.y % TILE  # to the end of that row
    for away in range(rows):
        near, far = max(0, gap + (away - 1) * TILE), gap + away * TILE
        walls = columns & ~_below(village, own_row + away * step, Tile.WALL)
        ends = walls ^ walls << 1
        while ends:
            start, ends = lowest_bit(ends), ends & ends - 1
            end, ends = lowest_bit(ends), ends & ends - 1
            is_east, is_west = start * TILE > x, end * TILE <= x
            west_slope = _slope(start * TILE - x, far if is_east else near)
            east_slope = _slope(end * TILE - x, far if is_west else near)
            beyond = (-bit(start) if is_east else -1) & (bit(end) - 1 if is_west else -1)
            for first in range(away, rows, _ROWS_AT_ONCE):
                for offset in range(_ROWS_AT_ONCE):
                    dy = max(1, gap + (first + offset) * TILE - _HALF)
                    shadow = _west_of(x, east_slope, dy) & ~_west_of(x, west_slope, dy)
                    shadows[first + offset] |= shadow & beyond
        cells.rows[own_row + away * step] &= ~shadows[away]


@inlined_rule
def _slope(dx: int, dy: int) -> int:
    """Of the line to a corner. It leans outward, because a line through one changes row first."""
    size = int((abs(dx) << _SLOPE_BITS) / dy) + 1 if dy else _FLAT
    return size if dx > 0 else -size


@inlined_rule
def _west_of(x: int, slope: int, dy: int) -> int:
    """The columns whose middles are west of a line from `x`, in the row that is `dy` away."""
    return bit(max(0, min(WIDTH, x + (slope * dy >> _SLOPE_BITS) + _HALF >> TILE_BITS))) - 1
