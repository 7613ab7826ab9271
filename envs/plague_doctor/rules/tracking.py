"""A doctor's lead under `tracking`: it keeps to one survivor, and guesses where that has run.

`lead.index` is the survivor's seat, and `measured` is the way that it last went in a second.
The numbers were tuned against scripted survivors, under the preset `expert`.
"""

from ....core.compile.bit_sets import has_bit
from ....core.compile.compiler import rule
from ....core.compile.memory import local
from ..config import Rules
from ..state import HEIGHT, NONE, TICK_RATE, TILE, WIDTH, LeadKind, Player, Village
from .geometry import FARTHEST, cell_at, manhattan_distance, middle_x, middle_y
from .routes import FAR, Steps, flood
from .sight import in_sight

# It follows a lost survivor for this long, and for longer by the share of its health that is gone.
_PATIENCE_TICKS, _WOUND_TICKS = 75, 140
# It takes the survivor that costs least: its distance, and these.
_HEALTH_COST = 28 * TILE  # of full health
_DOUBT_COST = 70  # of each tick for which it has been lost

_GUESS_RADIUS = 3  # cells from the last guess
_SLOWEST = 5 * TILE // 2  # in a second: even one that stood still is taken to have run
# What each unit of length adds to the cost of a guess, or takes from it.
_TOO_FAR, _TOO_NEAR, _FROM_LAST_GUESS, _ALONG_ITS_WAY = 4, 3, 5, 4


@rule
def track(village: Village, rules: Rules, player: Player) -> bool:
    """Leads to a survivor in sight, or to where one may be. False if it has none to follow."""
    lead, lost, full = player.lead, village.tick - player.trail_tick, rules.survivor.health
    health = village.players[lead.index].health if lead.kind == LeadKind.PREY else 0
    follows = health > 0 and lost < _PATIENCE_TICKS + _WOUND_TICKS * (full - health) // full
    prey, least = NONE, FARTHEST
    if follows and not has_bit(player.sees, lead.index):
        least = manhattan_distance(player, lead.x, lead.y) + _HEALTH_COST * health // full
        least += _DOUBT_COST * lost
    for seat in range(rules.survivors):
        other = village.players[seat]
        cost = manhattan_distance(player, other.x, other.y) + _HEALTH_COST * other.health // full
        if other.health > 0 and has_bit(player.sees, seat) and cost < least:
            prey, least = seat, cost
    if prey != NONE:
        _note(village, player, village.players[prey], follows and prey == lead.index)
    elif follows:
        _guess(village, rules, player)
    return follows or prey != NONE


@rule
def _note(village: Village, player: Player, prey: Player, again: bool) -> None:
    trail, pace, lead = player.trail, player.measured, player.lead
    ticks = village.tick - player.trail_tick
    if not again:
        pace.x, pace.y = 0, 0
    elif ticks > 0:
        pace.x = (prey.x - trail.x) * TICK_RATE // ticks
        pace.y = (prey.y - trail.y) * TICK_RATE // ticks
    trail.x, trail.y, player.trail_tick = prey.x, prey.y, village.tick
    lead.kind, lead.index, lead.x, lead.y = LeadKind.PREY, prey.seat, prey.x, prey.y


@rule
def _guess(village: Village, rules: Rules, player: Player) -> None:
    """Moves the lead to the likeliest cell near it that is out of sight."""
    lead, trail, pace, steps = player.lead, player.trail, player.measured, local(Steps).to
    last, speed = cell_at(lead.x, lead.y), _length(pace.x, pace.y)
    flood(steps, village.tiles, cell_at(trail.x, trail.y), last, 2 * _GUESS_RADIUS)
    expected = max(speed, _SLOWEST) * (village.tick - player.trail_tick) // TICK_RATE * 4 // 5
    left, top = max(1, last % WIDTH - _GUESS_RADIUS), max(1, last // WIDTH - _GUESS_RADIUS)
    right = min(WIDTH - 2, last % WIDTH + _GUESS_RADIUS)
    best, least = last, FARTHEST
    for row in range(top, min(HEIGHT - 2, last // WIDTH + _GUESS_RADIUS) + 1):
        for cell in range(row * WIDTH + left, row * WIDTH + right + 1):
            x, y = middle_x(cell), middle_y(cell)
            dx, dy = x - trail.x, y - trail.y
            gone = steps[cell] * TILE - abs(dx) - abs(dy) + _length(dx, dy)  # it cuts corners
            cost = _TOO_FAR * max(0, gone - expected) + _TOO_NEAR * max(0, expected - gone)
            cost += _FROM_LAST_GUESS * _length(x - lead.x, y - lead.y)
            cost -= _ALONG_ITS_WAY * ((dx * pace.x + dy * pace.y) // (speed + 1))
            if steps[cell] < FAR and cost < least and not in_sight(village, rules, player, x, y):
                best, least = cell, cost
    lead.x, lead.y = middle_x(best), middle_y(best)


@rule
def _length(dx: int, dy: int) -> int:
    """Of a way that keeps to the eight moves."""
    return max(abs(dx), abs(dy)) + min(abs(dx), abs(dy)) * 2 // 5
