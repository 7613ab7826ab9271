"""Reads levels and starts games. What a level does not list is placed at random."""

from typing import Any

from ...core.compile.compiler import rule
from ...core.compile.memory import clear, local, local_ints, part
from ...core.compile.records import Array
from ...core.config import check_version, validate
from ...core.splits import MAX_REDRAWS, split_of
from ...core.streams import CERTAIN, Stream, below, between, mix, seed_stream, shuffle, weighted
from .config import ANY, Config, Level, Placement, Rules
from .rules.board import cell_at, on_field
from .rules.teams import team_of
from .state import EMPTY, MAX_LEVEL, Field

_STARTS = 1 << 30  # one number below this says where all the teams start, and with what stats


def parse_level(data: dict[str, Any], source: object, config: Config) -> Level:
    level = validate(Level, check_version(data, source), source)
    with_level(config, level, source)
    return level


def with_level(config: Config, level: Level | None, source: object = "level") -> Config:
    if level is None:
        return config
    return validate(Config, config.model_dump() | level.model_dump(exclude_none=True), source)


@rule
def start(field: Field, rules: Rules, seed: int) -> None:
    seed_stream(field.stream, seed, 0)
    for _ in range(MAX_REDRAWS):
        digest = _lay_out_fairly(field, rules) if rules.fair_starts else _lay_out(field, rules)
        if split_of(digest) == rules.split or rules.split == ANY:
            break
    field.living, field.food = len(field.heroes), rules.food
    for seat in range(len(field.order)):
        field.order[seat] = seat
    if rules.shuffle_turns:
        shuffle(field.stream, field.order)
    for turn, seat in enumerate(field.order):
        field.heroes[seat].turn = turn
    _start_zone(field, rules)


@rule
def _lay_out_fairly(field: Field, rules: Rules) -> int:
    """As `_lay_out`. The heroes are equal, and the field looks the same from each of them."""
    clear(field.cells)
    seats, cells, digest = len(field.heroes), local_ints(8), 0
    health = between(field.stream, rules.health[0], rules.health[1])
    power = between(field.stream, rules.power[0], rules.power[1])
    for group in range(1 + rules.food // seats):
        _free_copies(field, rules, part(cells, 0, seats))
        held = draw_consumable(field, rules, ANY, ANY) if group else EMPTY
        for seat, hero in enumerate(field.heroes):
            field.cells[cells[seat]] = held
            if not group:
                _place_hero(field, rules, rules.placements[seat], cells[seat], field.stream)
                hero.health, hero.power = health, power
            digest ^= mix(cells[seat], min(field.cells[cells[seat]], 1))  # any seat is as another
    return digest


@rule
def _free_copies(field: Field, rules: Rules, out: Array[int]) -> None:
    """Fills `out` with a random free cell and its turned and mirrored copies, all different."""
    last, different = rules.width - 1, False
    while not different:
        cell = _free_cell(field, rules, ANY, ANY)
        x, y = cell % rules.stride - rules.sight, cell // rules.stride - rules.sight
        different = True
        for copy in range(len(out)):
            out[copy] = cell_at(rules, x, y) if copy < 4 else cell_at(rules, y, x)
            different &= copy == 0 or out[copy] != cell
            x, y = (last - x, last - y) if len(out) == 2 else (last - y, x)


@rule
def _lay_out(field: Field, rules: Rules) -> int:
    """Places the heroes and the consumables, and returns a hash of where they are."""
    clear(field.cells)
    digest, start = 0, below(field.stream, _STARTS) if rules.teams else 0
    for placement in rules.placements:
        if rules.teams and placement.seat != ANY:
            cell = _place_in_team(field, rules, placement, start)
        else:
            cell = _free_cell(field, rules, placement.x, placement.y)
            if placement.seat == ANY:
                field.cells[cell] = draw_consumable(field, rules, placement.kind, placement.level)
            else:
                _place_hero(field, rules, placement, cell, field.stream)
        digest ^= mix(cell, field.cells[cell])
    for _ in range(rules.food + len(field.heroes) - len(rules.placements)):
        cell = _free_cell(field, rules, ANY, ANY)
        field.cells[cell] = draw_consumable(field, rules, ANY, ANY)
        digest ^= mix(cell, field.cells[cell])
    return digest


@rule
def _place_in_team(field: Field, rules: Rules, placement: Placement, start: int) -> int:
    """Teams start together, and alike: their first heroes draw the same stats, and so on."""
    if placement.x == ANY and placement.y == ANY:
        x, y = _home(field, rules, team_of(rules, placement.seat), start)
        cell = _nearest_free_cell(field, rules, x, y)
    else:
        cell = _free_cell(field, rules, placement.x, placement.y)
    stats = local(Stream)
    seed_stream(stats, start, placement.seat % rules.team_size)
    _place_hero(field, rules, placement, cell, stats)
    return cell


@rule
def _home(field: Field, rules: Rules, team: int, start: int) -> tuple[int, int]:
    """Where a team's first placed hero is. Else the teams are spread evenly round a rectangle."""
    for seat in range(team * rules.team_size, (team + 1) * rules.team_size):
        hero = field.heroes[seat]
        if field.cells[cell_at(rules, hero.x, hero.y)] == seat + 1:
            return hero.x, hero.y
    left, top = rules.width // 6, rules.height // 6
    right, bottom = rules.width - 1 - left, rules.height - 1 - top
    edge, along = divmod((start + 4 * CERTAIN * team // rules.teams) % (4 * CERTAIN), CERTAIN)
    across, down = (right - left) * along // CERTAIN, (bottom - top) * along // CERTAIN
    if edge % 2 == 0:
        return (left + across, top) if edge == 0 else (right - across, bottom)
    return (right, top + down) if edge == 1 else (left, bottom - down)


@rule
def _nearest_free_cell(field: Field, rules: Rules, x: int, y: int) -> int:
    steps = 0
    while True:
        for dy in range(-steps, steps + 1):
            across = steps - abs(dy)
            for dx in range(-across, across + 1, max(1, 2 * across)):
                cell = cell_at(rules, x + dx, y + dy)
                if on_field(rules, x + dx, y + dy) and field.cells[cell] == EMPTY:
                    return cell
        steps += 1


@rule
def _free_cell(field: Field, rules: Rules, x: int, y: int) -> int:
    """A random empty cell at `x` and `y`, which may be `ANY`. `Config` checks that there is one."""
    while True:
        cell = cell_at(
            rules,
            below(field.stream, rules.width) if x == ANY else x,
            below(field.stream, rules.height) if y == ANY else y,
        )
        if field.cells[cell] == EMPTY:
            return cell


@rule
def _place_hero(field: Field, rules: Rules, placement: Placement, cell: int, stats: Stream) -> None:
    hero = field.heroes[placement.seat]
    hero.x, hero.y = cell % rules.stride - rules.sight, cell // rules.stride - rules.sight
    hero.health, hero.power, hero.alive = placement.health, placement.power, True
    if placement.health == ANY:
        hero.health = between(stats, rules.health[0], rules.health[1])
    if placement.power == ANY:
        hero.power = between(stats, rules.power[0], rules.power[1])
    field.cells[cell] = placement.seat + 1


@rule
def draw_consumable(field: Field, rules: Rules, kind: int, level: int) -> int:
    """What a cell holds for one of this kind and level, either of which may be `ANY`."""
    if kind == ANY:
        kind = weighted(field.stream, rules.odds)
    if level == ANY:
        level = between(field.stream, 1, MAX_LEVEL)
    return -(kind * MAX_LEVEL + level)


@rule
def _start_zone(field: Field, rules: Rules) -> None:
    """Centres the zone somewhere in the middle of the field, and just wide enough to cover it."""
    zone, right, bottom = field.zone, rules.width - 1, rules.height - 1
    # Of the field, between the centre and each edge:
    eighths = 4 if rules.fair_starts or rules.teams else 3
    zone.x = between(field.stream, right * eighths // 8, right - right * eighths // 8)
    zone.y = between(field.stream, bottom * eighths // 8, bottom - bottom * eighths // 8)
    zone.radius = max(zone.x, right - zone.x, zone.y, bottom - zone.y)
    zone.wait = rules.zone.delay + (
        rules.zone.last_stand if zone.radius <= rules.zone.last_radius else 0
    )
