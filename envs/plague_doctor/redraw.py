"""Draws anew what a seat cannot know: unseen players, items and tasks, and the others' memories."""

from ...core.compile.compiler import rule
from ...core.compile.memory import clear, fill, local, local_ints, part
from ...core.compile.records import Array
from ...core.streams import Stream, below, between, seed_stream
from .config import Rules
from .generator import cells_of
from .redraw_tasks import redraw_tasks
from .rules.deal import SCATTER, open_side
from .rules.geometry import cell_at, middle_x, middle_y
from .rules.inventory import NEW_LIGHT_TICKS, items_needed, kind_in
from .rules.memory import remembered_items
from .rules.movement import BODY
from .rules.sight import on_map, sees_point
from .rules.step import perceive_as
from .rules.survey import Survey, fill_survey
from .state import (
    CELLS,
    FULL_STAMINA,
    HEADINGS,
    HEIGHT,
    LONG_AGO,
    MAX_SEATS,
    NONE,
    PUMPKINS_A_POTION,
    SPENT,
    TICK_RATE,
    TILE,
    WIDTH,
    Item,
    ItemKind,
    Outcome,
    Player,
    Point,
    TaskKind,
    Tile,
    Village,
)

# While the items are dealt, the holder of one that has no place yet: it is remembered, or not.
_REMEMBERED, _FREE = -3, -4
_TRIES = 2000  # to find a place out of sight. Only a tiny level could use them all.
_START_RADIUS = 5 * TILE
_TOOL_TICKS = 20 * TICK_RATE  # by when a survivor has found each tool that it needs


@rule
def redraw_hidden(village: Village, rules: Rules, seat: int, seed: int) -> None:
    """What the seat remembers stays where it was, if it can. The others remember nothing."""
    if village.outcome != Outcome.OPEN:
        return
    player, stream = village.players[seat], local(Stream)
    seed_stream(stream, seed, 0)
    if player.health == 0:
        player.sees = 1 << seat
    redraw_tasks(village, rules, seat, stream)
    in_hand = local_ints(MAX_SEATS)  # by seat: the kind of an unlit item seen in its hand
    _free_unseen_items(village, rules, seat, in_hand)
    _place_players(village, rules, seat, stream)
    for other in range(rules.survivors):
        if in_hand[other] != NONE:
            _give(village, other, 0, _take(village, stream, in_hand[other], _REMEMBERED))
    _spend_pumpkins(village, stream)
    _give_tools(village, rules, seat, stream)
    _lay_out_items(village, rules, seat, stream)
    player.misled = True  # it tells whether anyone has taken an item, and True is always safe
    survey = local(Survey)
    fill_survey(survey, village)
    for other in range(len(village.players)):
        if other != seat and village.players[other].health > 0:
            perceive_as(village, rules, other, survey)


@rule
def _free_unseen_items(village: Village, rules: Rules, seat: int, in_hand: Array[int]) -> None:
    """Keeps the seat's own items, those in sight on the ground, and every light."""
    player = village.players[seat]
    fill(in_hand, NONE)
    for index, other in enumerate(village.players):
        if index == seat:
            continue
        held, seen = other.slots[other.hand], player.sees >> index & 1 == 1
        burning = seen and held != NONE and village.items[held].lit
        if seen and not burning:
            in_hand[index] = kind_in(village, other, other.hand)
        fill(other.slots, NONE)
        other.hand, other.slots[0] = 0, held if burning else NONE
    for index, item in enumerate(village.items):
        item.stirred = (village.tick + NEW_LIGHT_TICKS) * (item.lit and item.stirred > village.tick)
        if item.holder == seat or (
            item.holder >= 0 and village.players[item.holder].slots[0] == index
        ):
            continue
        if item.lit or (item.holder == NONE and sees_point(village, rules, player, item.x, item.y)):
            item.holder = NONE
        else:
            remembered = not player.doctor and remembered_items(village, seat)[index].x != 0
            item.holder, item.x, item.y = _REMEMBERED if remembered else _FREE, 0, 0


@rule
def _place_players(village: Village, rules: Rules, seat: int, stream: Stream) -> None:
    """One unseen foe is near where the seat last knew a foe to be."""
    player = village.players[seat]
    trailed = LONG_AGO < player.trail_tick < village.tick
    for index, other in enumerate(village.players):
        if index == seat:
            continue
        _forget(village, rules, stream, other)
        if player.sees >> index & 1:
            continue
        other.facing, other.sprinting, other.recovery = below(stream, HEADINGS), False, 0
        mapped = player.health > 0 and on_map(village, other)
        if mapped or _carry_a_moving_light(village, rules, player, other):
            continue
        role, anchor = rules.roles[int(other.doctor)], local(Point)
        if trailed and other.doctor != player.doctor and other.health > 0:
            anchor.x, anchor.y, trailed = player.trail.x, player.trail.y, False
            radius = TILE + role.walk * (village.tick - player.trail_tick)
        else:
            _find_start(village, other.doctor, anchor)
            radius = _START_RADIUS + role.walk * village.tick
        cell = _unseen_cell(village, rules, player, stream, anchor, radius, other.doctor)
        if cell != NONE:
            other.x, other.y = middle_x(cell), middle_y(cell)


@rule
def _forget(village: Village, rules: Rules, stream: Stream, player: Player) -> None:
    """Resets all that only this player knows of itself."""
    player.stamina = between(stream, FULL_STAMINA // 2, FULL_STAMINA)
    player.winded = player.peering = player.misled = False
    player.jolt = player.sight = player.known = player.finished = 0
    for task in village.tasks:
        player.finished += task.done and task.owner == player.seat
    player.sees, player.trail_tick, player.trail_moved = 1 << player.seat, LONG_AGO, LONG_AGO
    player.aimed_item = player.aimed_task = player.aimed_skull = 0 if player.doctor else NONE
    for point in (player.measured, player.trail):
        clear(point)
    clear(player.glance)
    clear(player.lead)
    player.lead.stale = True
    fill(player.nearest, NONE)
    clear(village.notes[player.seat])
    if not player.doctor:
        clear(remembered_items(village, player.seat))


@rule
def _carry_a_moving_light(village: Village, rules: Rules, viewer: Player, player: Player) -> bool:
    """Puts a living survivor at an unseen light that was just lit or moved, if there is one."""
    if player.doctor or player.health == 0:
        return False
    for index, item in enumerate(part(village.items, 0, rules.lights)):
        moving = item.holder == NONE and item.stirred > village.tick
        unseen = moving and not sees_point(village, rules, viewer, item.x, item.y)
        if unseen and _can_stand(village.tiles, item.x, item.y):
            player.x, player.y, player.slots[0], item.holder = item.x, item.y, index, player.seat
            return True
    return False


@rule
def _can_stand(tiles: Array[int], x: int, y: int) -> bool:
    above = max(tiles[cell_at(x - BODY, y - BODY)], tiles[cell_at(x + BODY, y - BODY)])
    under = max(tiles[cell_at(x - BODY, y + BODY)], tiles[cell_at(x + BODY, y + BODY)])
    return max(above, under) < Tile.PLINTH


@rule
def _find_start(village: Village, doctor: bool, out: Point) -> None:
    """A point in the middle of the tiles on which a role starts."""
    cells = cells_of(village.tiles, Tile.GRAVEYARD if doctor else Tile.SQUARE, local_ints(CELLS))
    cell = cells[len(cells) // 2] if len(cells) else CELLS // 2
    out.x, out.y = middle_x(cell), middle_y(cell)


@rule
def _unseen_cell(
    village: Village,
    rules: Rules,
    viewer: Player,
    stream: Stream,
    anchor: Point,
    radius: int,
    covered: bool,
) -> int:
    """An open cell whose middle is out of sight, or NONE. The radius grows with each try."""
    for tries in range(_TRIES):
        far = radius + tries * TILE // 8
        x = between(stream, max(0, anchor.x - far), min(WIDTH * TILE - 1, anchor.x + far))
        y = between(stream, max(0, anchor.y - far), min(HEIGHT * TILE - 1, anchor.y + far))
        cell = cell_at(x, y)
        fits = Tile.EAVES * covered <= village.tiles[cell] < Tile.PLINTH
        if fits and not sees_point(village, rules, viewer, middle_x(cell), middle_y(cell)):
            return cell
    return NONE


@rule
def _take(village: Village, stream: Stream, kind: int, worst: int) -> int:
    """A free item of a kind. Failing that a remembered one, if that is the `worst` to take."""
    for holder in range(_FREE, worst + 1):
        chosen, count = NONE, 0
        for index, item in enumerate(village.items):
            if item.kind == kind and item.holder == holder:
                count += 1
                chosen = index if below(stream, count) == 0 else chosen
        if count:
            return chosen
    return NONE


@rule
def _give(village: Village, seat: int, slot: int, index: int) -> None:
    if index != NONE:
        village.players[seat].slots[slot], village.items[index].holder = index, seat


@rule
def _spend_pumpkins(village: Village, stream: Stream) -> None:
    for task in village.tasks:
        for _ in range(min(task.progress, PUMPKINS_A_POTION) * (task.kind == TaskKind.POTION)):
            index = _take(village, stream, ItemKind.PUMPKIN, _REMEMBERED)
            if index != NONE:
                village.items[index].holder = SPENT


@rule
def _give_tools(village: Village, rules: Rules, seat: int, stream: Stream) -> None:
    """The later it is, the likelier a survivor is to have the tools for its open tasks."""
    for other in range(rules.survivors):
        for kind in range(ItemKind.PUMPKIN.value):
            needs = other != seat and items_needed(village, other, kind) > 0
            if needs and below(stream, _TOOL_TICKS) < village.tick:
                _give(village, other, 1 + kind, _take(village, stream, kind, _FREE))


@rule
def _lay_out_items(village: Village, rules: Rules, seat: int, stream: Stream) -> None:
    """Those that are left go where they are remembered, or where such items start."""
    player, scratch = village.players[seat], local_ints(CELLS)
    for kind, tile in enumerate((Tile.PLINTH, Tile.PLINTH, Tile.SOIL, Tile.LANE)):
        cells = cells_of(village.tiles, tile, scratch)
        for index, item in enumerate(village.items):
            if item.kind == kind and item.holder == _REMEMBERED:
                place = remembered_items(village, seat)[index]
                item.holder, item.x, item.y = NONE, place.x, place.y
            elif item.kind == kind and item.holder == _FREE:
                _lay_unseen(village, rules, player, stream, item, cells)


@rule
def _lay_unseen(
    village: Village, rules: Rules, viewer: Player, stream: Stream, item: Item, cells: Array[int]
) -> None:
    """On or beside one of `cells`. If they all seem to be in sight, on any open tile."""
    item.holder, item.x, item.y = NONE, viewer.x, viewer.y
    for tries in range(_TRIES):
        usual = tries < 2 * len(cells)
        cell = cells[below(stream, len(cells))] if usual else below(stream, CELLS)
        if village.tiles[cell] == Tile.PLINTH:
            cell = open_side(village.tiles, cell)
        x = middle_x(cell) + between(stream, -SCATTER, SCATTER)
        y = middle_y(cell) + between(stream, -SCATTER, SCATTER)
        if village.tiles[cell] < Tile.PLINTH and not sees_point(village, rules, viewer, x, y):
            item.x, item.y = x, y
            return
