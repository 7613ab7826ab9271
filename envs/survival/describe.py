"""The game as plain JSON data: whole, or as one hero sees it."""

from typing import Any

import numpy as np

from ...core.compile.records import as_numpy
from ...core.observe.views import view_of
from ...core.setup import Setup
from ...core.streams import CERTAIN
from .config import ANY, Rules
from .names import names_of
from .rules.board import cell_at, next_radius
from .rules.step import is_over, mover, place_of
from .rules.teams import is_decided, living_in
from .state import EMPTY, LOG_LENGTH, MAX_LEVEL, Cause, Event, Field, Hero, Kind
from .view import (
    BodyView,
    ConsumableView,
    DoseView,
    EventView,
    HeroView,
    ItemView,
    TeamView,
    View,
    ZoneView,
)

_OUT_OF_SIGHT = BodyView(x=None, y=None, health=None, power=None, facing=None, doses=None)


def describe(field: Field, setup: Setup, seat: int | None) -> View:
    """What `seat` knows, or with None the whole game."""
    rules: Any = setup.plan.rules
    columns, rows = _in_sight(field, rules, seat)
    over = bool(is_over(field, rules))
    ranks = [_rank(field, rules, team, over) for team in range(rules.sides)]
    heroes = _heroes(field, setup, seat, columns, rows, ranks)
    view: View = {
        "width": rules.width,
        "height": rules.height,
        "round": field.round,
        "tick": field.round * len(heroes) + field.turn,
        "step_limit": rules.step_limit,
        "seat": seat,
        "sight": rules.sight,
        "heroes": heroes,
        "consumables": _consumables(field, rules, columns, rows),
        "zone": _zone(field, rules),
        "effects": dict(setup.config.effects),
        "mover": None if over else mover(field, rules),
        "over": over,
        "winner": None,
        "log": _log(field, rules, seat),
    }
    if rules.teams:
        view["teams"] = [
            TeamView(name=f"Team {team + 1}", living=living_in(field, rules, team), rank=rank)
            for team, rank in enumerate(ranks)
        ]
        view["support"] = rules.support / CERTAIN
        for index, hero in enumerate(heroes):
            hero["team"] = index // rules.team_size
    if field.living and is_decided(field, rules):
        view["winner"] = view.get("teams", heroes)[ranks.index(1)]["name"]
    return view


def _rank(field: Field, rules: Rules, team: int, over: bool) -> float | None:
    ended = over or not living_in(field, rules, team)
    return rules.sides - place_of(field, rules, team) / 2 if ended else None


def _in_sight(field: Field, rules: Rules, seat: int | None) -> tuple[range, range]:
    """The columns and the rows that a seat sees."""
    if seat is None:
        return range(rules.width), range(rules.height)
    hero, sight = field.heroes[seat], rules.sight
    if not hero.alive:
        return range(0), range(0)
    return (
        range(max(0, hero.x - sight), min(rules.width, hero.x + sight + 1)),
        range(max(0, hero.y - sight), min(rules.height, hero.y + sight + 1)),
    )


def _heroes(
    field: Field,
    setup: Setup,
    seat: int | None,
    columns: range,
    rows: range,
    ranks: list[float | None],
) -> list[HeroView]:
    rules: Any = setup.plan.rules
    names = names_of(getattr(setup.level, "heroes", None) or setup.config.heroes)
    heroes = []
    for index, (hero, (name, initial)) in enumerate(zip(field.heroes, names, strict=True)):
        seen = seat in (None, index) or (hero.alive and hero.x in columns and hero.y in rows)
        body = view_of(BodyView, hero, doses=_doses(hero)) if seen else _OUT_OF_SIGHT
        heroes.append(
            HeroView(
                name=name,
                initial=initial,
                seat=setup.plan.seats[index],
                alive=hero.alive,
                turn=hero.turn,
                kills=hero.kills,
                rank=ranks[index // rules.team_size],
                **body,
            )
        )
    return heroes


def _doses(hero: Hero) -> list[DoseView]:
    return [
        {"kind": kind, "turns": left + 1}
        for kind, doses in (("mushroom", hero.mushrooms), ("beer", hero.beers))
        if doses.count
        for left, count in enumerate(doses.lasting)
        for _ in range(count)
    ]


def _item(rules: Rules, item: int) -> ItemView:
    kind = Kind(item // MAX_LEVEL)
    return {
        "kind": kind.name.lower(),
        "level": item % MAX_LEVEL + 1,
        "poison": kind >= Kind.MUSHROOM,
        "health": rules.health_gain[item],
        "power": rules.power_gain[item],
    }


def _consumables(field: Field, rules: Rules, columns: range, rows: range) -> list[ConsumableView]:
    cells = as_numpy(field.cells)[cell_at(rules, 0, 0) :][: rules.height * rules.stride]
    cells = cells.reshape(-1, rules.stride)[rows.start : rows.stop, columns.start : columns.stop]
    return [
        {**_item(rules, -1 - int(cells[y, x])), "x": columns[x], "y": rows[y]}
        for y, x in np.argwhere(cells < EMPTY).tolist()
    ]


def _zone(field: Field, rules: Rules) -> ZoneView | None:
    zone = field.zone
    if rules.zone.drain == 0:
        return None
    wait, radius = zone.wait if zone.radius >= 0 else None, next_radius(field, rules)
    return view_of(ZoneView, zone, next_radius=radius, closes_in=wait, drain=rules.zone.drain)


def _log(field: Field, rules: Rules, seat: int | None) -> list[EventView]:
    """The latest events, oldest first. A seat learns of every death, and of its own meals."""
    entries = []
    for index in range(max(0, field.logged - LOG_LENGTH), field.logged):
        event = field.log[index % LOG_LENGTH]
        known = seat in (None, event.seat, event.rival)
        if known or event.cause != Cause.MEAL:
            entries.append(_event(rules, event, known))
    return entries


def _event(rules: Rules, event: Event, known: bool) -> EventView:
    entry = EventView(round=event.round, hero=event.seat, cause=Cause(event.cause).name.lower())
    if event.cause == Cause.MEAL:
        return {**entry, **_item(rules, event.mine)}
    if event.rival == ANY:
        return entry
    return {**entry, "rival": event.rival, "stats": [event.mine, event.theirs] if known else None}
