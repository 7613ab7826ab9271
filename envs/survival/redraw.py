"""Draws anew what a hero cannot know: all that is outside its window, and the others' past."""

from typing import Annotated

from ...core.compile.compiler import rule
from ...core.compile.memory import clear, fill, local, part
from ...core.compile.records import Array, Record
from ...core.streams import Stream, below, between, seed_stream, weighted
from .config import Rules
from .rules.board import cell_at
from .rules.step import is_over
from .rules.teams import team_of
from .state import EMPTY, LOG_LENGTH, MAX_LEVEL, Cause, Event, Field, Hero, Kind

_PRIOR_CELLS = 48  # the starting density of consumables counts as much as this many cells in sight
_TRIES_A_RING = 8  # to place a hero, before it may stand a ring further out
_TOGETHER = 2  # cells between teammates, along each axis


class _Log(Record):
    events: Annotated[Array[Event], LOG_LENGTH]


@rule
def redraw_hidden(field: Field, rules: Rules, seat: int, seed: int) -> None:
    """The hero's own meals and window are the evidence for how the others have done."""
    if is_over(field, rules):
        return
    own, stream = field.heroes[seat], local(Stream)
    seed_stream(stream, seed, 0)
    _keep_known_events(field, seat)
    cells_seen = _keep_window(field, rules, own)
    for other, hero in enumerate(field.heroes):
        if other == seat:
            continue
        hero.meals = min(field.round, between(stream, own.meals // 2, own.meals * 3 // 2))
        if not hero.alive or not _sees(rules, own, hero.x, hero.y):
            _draw_hero(field, rules, stream, own, other)
    _scatter_food(field, rules, stream, own, cells_seen)


@rule
def _sees(rules: Rules, hero: Hero, x: int, y: int) -> bool:
    return hero.alive and max(abs(x - hero.x), abs(y - hero.y)) <= rules.sight


@rule
def _keep_known_events(field: Field, seat: int) -> None:
    """Leaves the log as `describe(seat)` gives it."""
    known, count = local(_Log).events, 0
    for index in range(max(0, field.logged - LOG_LENGTH), field.logged):
        event = field.log[index % LOG_LENGTH]
        own = event.seat == seat or event.rival == seat
        if own or event.cause != Cause.MEAL:
            known[count] = event
            known[count].mine, known[count].theirs = event.mine * own, event.theirs * own
            count += 1
    for index in range(LOG_LENGTH):
        field.log[index] = known[index]
    field.logged = count


@rule
def _keep_window(field: Field, rules: Rules, own: Hero) -> int:
    """Empties every cell that the hero does not see, and returns how many it does see."""
    left, right = max(0, own.x - rules.sight), min(rules.width, own.x + rules.sight + 1)
    field.food = cells_seen = 0
    for y in range(rules.height):
        row = part(field.cells, cell_at(rules, 0, y), rules.width)
        if not _sees(rules, own, own.x, y):
            fill(row, EMPTY)
            continue
        fill(part(row, 0, left), EMPTY)
        fill(part(row, right, rules.width - right), EMPTY)
        cells_seen += right - left
        for held in part(row, left, right - left):
            field.food += held < EMPTY
    return cells_seen


@rule
def _draw_hero(field: Field, rules: Rules, stream: Stream, own: Hero, seat: int) -> None:
    """Starting stats, and what its meals added. It carries no poison."""
    hero = field.heroes[seat]
    hero.x = hero.y = hero.health = hero.power = hero.facing = 0
    clear(hero.mushrooms)
    clear(hero.beers)
    if not hero.alive:
        return
    hero.health = between(stream, rules.health[0], rules.health[1])
    hero.power = between(stream, rules.power[0], rules.power[1])
    for _ in range(hero.meals):
        kind = weighted(stream, part(rules.odds, 0, Kind.MUSHROOM.value))
        item = kind * MAX_LEVEL + below(stream, MAX_LEVEL)
        hero.health += rules.health_gain[item]
        hero.power += rules.power_gain[item]
    hero.facing = below(stream, 4)
    _place_unseen(field, rules, stream, own, seat)
    field.cells[cell_at(rules, hero.x, hero.y)] = seat + 1


@rule
def _place_unseen(field: Field, rules: Rules, stream: Stream, own: Hero, seat: int) -> None:
    """On a free cell out of sight: near a teammate whose cell is known, or else in the zone.

    The cell that it left is free, so there is one.
    """
    hero, team, tries = field.heroes[seat], team_of(rules, seat), 0
    x, y, least = field.zone.x, field.zone.y, max(0, field.zone.radius)
    for other in range(team * rules.team_size, (team + 1) * rules.team_size):
        mate = field.heroes[other]
        if other != seat and field.cells[cell_at(rules, mate.x, mate.y)] == other + 1:
            x, y, least = mate.x, mate.y, _TOGETHER
    while True:
        radius = least + tries // _TRIES_A_RING
        hero.x = between(stream, max(0, x - radius), min(rules.width - 1, x + radius))
        hero.y = between(stream, max(0, y - radius), min(rules.height - 1, y + radius))
        free = field.cells[cell_at(rules, hero.x, hero.y)] == EMPTY
        if free and not _sees(rules, own, hero.x, hero.y):
            return
        tries += 1


@rule
def _scatter_food(field: Field, rules: Rules, stream: Stream, own: Hero, cells_seen: int) -> None:
    """Its density lies between that of the window and that of the start."""
    cells = rules.width * rules.height
    tries = (field.food * cells + rules.food * _PRIOR_CELLS) // (cells_seen + _PRIOR_CELLS)
    for _ in range(tries):
        x, y = below(stream, rules.width), below(stream, rules.height)
        free = field.cells[cell_at(rules, x, y)] == EMPTY
        if free and field.food < rules.food and not _sees(rules, own, x, y):
            item = weighted(stream, rules.odds) * MAX_LEVEL + below(stream, MAX_LEVEL)
            field.cells[cell_at(rules, x, y)] = -1 - item
            field.food += 1
