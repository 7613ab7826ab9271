"""Planning for the scripted hero: the best walk of four moves through what it sees."""

from typing import Annotated

from ....core.compile.compiler import rule
from ....core.compile.memory import local, part
from ....core.compile.records import Array, Record, i64
from ..config import Rules
from ..rules.board import cell_at, on_field, zone_depth
from ..state import EMPTY, MAX_LEVEL, Field, Hero, Kind
from .styles import Style

_MOVES = 4
_SIDE = 2 * _MOVES + 1
_MIDDLE = _SIDE * _SIDE // 2
_STRIDES = (-_SIDE, -1, 1, _SIDE)  # by `Direction`
_WALL = -(1 << 30)


class _Chart(Record):
    """The square around the hero, row by row."""

    gains: Annotated[Array[i64], _SIDE * _SIDE]  # for entering each cell
    rival_x: Annotated[Array[i64], _SIDE * _SIDE]  # from the hero
    rival_y: Annotated[Array[i64], _SIDE * _SIDE]
    rivals: i64


@rule
def score_routes(field: Field, rules: Rules, style: Style, hero: Hero, out: Array[int]) -> None:
    """For each first move, the score of the best walk that never turns back."""
    chart = local(_Chart)
    _find_rivals(field, rules, hero, chart)
    for dy in range(-_MOVES, _MOVES + 1):
        for dx in range(abs(dy) - _MOVES, _MOVES - abs(dy) + 1):
            chart.gains[_MIDDLE + dy * _SIDE + dx] = _gain(field, rules, style, hero, chart, dx, dy)
    for first in range(4):
        one = _MIDDLE + _STRIDES[first]
        if chart.gains[one] == _WALL:
            continue
        best = _WALL
        for second in range(4):
            two = one + _STRIDES[second]
            if second != 3 - first and chart.gains[two] != _WALL:
                rest = _best_ending(chart.gains, style, two, second)
                best = max(best, style.route[1] * chart.gains[two] + rest)
        out[first] = (style.route[0] * chart.gains[one] + best) // 1000


@rule
def _best_ending(gains: Array[int], style: Style, two: int, second: int) -> int:
    """The best score of a walk's last two moves."""
    best = _WALL
    for third in range(4):
        three, last = two + _STRIDES[third], 0
        if third != 3 - second and gains[three] != _WALL:
            for fourth in range(4):
                last = max(last, gains[three + _STRIDES[fourth]] * (fourth != 3 - third))
            best = max(best, style.route[2] * gains[three] + style.route[3] * last)
    return best


@rule
def _find_rivals(field: Field, rules: Rules, hero: Hero, chart: _Chart) -> None:
    sight = min(rules.sight, _MOVES)
    for dy in range(-sight, sight + 1):
        row = part(field.cells, cell_at(rules, hero.x - sight, hero.y + dy), 2 * sight + 1)
        for column, held in enumerate(row):
            chart.rival_x[chart.rivals], chart.rival_y[chart.rivals] = column - sight, dy
            chart.rivals += (held > EMPTY) & ((column != sight) | (dy != 0))


@rule
def _gain(
    field: Field, rules: Rules, style: Style, hero: Hero, chart: _Chart, dx: int, dy: int
) -> int:
    """What it is worth to enter a cell. Food that a rival may reach first is worth less."""
    x, y, steps = hero.x + dx, hero.y + dy, abs(dx) + abs(dy)
    if not on_field(rules, x, y):
        return _WALL
    depth = zone_depth(field, x, y) - (field.zone.wait <= steps)
    gain = style.route_outside * ((rules.zone.drain > 0) & (depth < 0))
    item = -1 - field.cells[cell_at(rules, x, y)] if max(abs(dx), abs(dy)) <= rules.sight else -1
    if item < 0:
        return gain
    if item >= Kind.MUSHROOM * MAX_LEVEL:
        return gain + style.route_poison
    nearest = _SIDE
    for rival in range(chart.rivals):
        nearest = min(nearest, abs(chart.rival_x[rival] - dx) + abs(chart.rival_y[rival] - dy))
    meal = style.health * rules.health_gain[item] + style.power * rules.power_gain[item]
    return gain + meal * style.contested[max(-2, min(1, nearest - steps)) + 2] // 100
