"""A turn, a round, and how a game ends."""

from ....core.compile.compiler import inlined_rule, rule
from ....core.compile.records import Array
from ....core.game import Status
from ....core.grids import step_x, step_y
from ....core.observe.rows import Row, as_row
from ....core.streams import CERTAIN, between
from ..config import ANY, Rules
from ..levels import draw_consumable
from ..state import EMPTY, LARGE, LOG_LENGTH, MAX_LEVEL, Cause, Doses, Field, Kind
from .board import cell_at, next_radius, on_field, zone_depth
from .teams import (
    STILL_IN,
    count_teams,
    is_decided,
    last_death,
    living_in,
    supports,
    team_of,
)


class Report(Row):
    score: float
    won: float
    kills: float
    meals: float
    rounds: float


@rule
def step(
    field: Field,
    rules: Rules,
    actions: Array[int],
    ticks: int,
    rewards: Array[float],
    illegal: Array[bool],
) -> None:
    """Plays `ticks` turns, or fewer if the round or the game ends first."""
    living, heroes = field.living, len(field.heroes)
    for _ in range(ticks):
        seat = field.order[field.turn]
        _take_turn(field, rules, seat, actions[seat], rewards)
        if is_decided(field, rules):
            break
        field.turn = _next_living(field, field.turn + 1)
        if field.turn == heroes:
            _end_round(field, rules)
            break
    if field.living < living or field.round >= rules.step_limit:
        _pay_places(field, rules, rewards)


@rule
def mover(field: Field, rules: Rules) -> int:
    return field.order[field.turn]


@rule
def _next_living(field: Field, turn: int) -> int:
    while turn < len(field.order) and not field.heroes[field.order[turn]].alive:
        turn += 1
    return turn


@rule
def _take_turn(
    field: Field, rules: Rules, seat: int, direction: int, rewards: Array[float]
) -> None:
    hero, living = field.heroes[seat], field.living
    hero.facing = direction
    x, y = hero.x + step_x(direction), hero.y + step_y(direction)
    target = cell_at(rules, x, y)
    rival = field.cells[target] - 1  # negative if there is none
    blocked = rival >= 0 and team_of(rules, rival) == team_of(rules, seat)

    _apply_poison(field, rules, seat, rewards)
    if hero.alive and rules.zone.drain > 0 and zone_depth(field, hero.x, hero.y) < 0:
        _change(field, rules, seat, -rules.zone.drain, 0, rewards)
        if hero.health < 0:
            _die(field, rules, seat, Cause.ZONE, ANY, hero.health, 0)
    if rival >= 0 and not blocked:
        _apply_poison(field, rules, rival, rewards)
        if hero.alive and field.heroes[rival].alive:
            _fight(field, rules, seat, rival, rewards)

    if hero.alive and on_field(rules, x, y) and not blocked:
        if field.cells[target] < EMPTY:
            _eat(field, rules, seat, -1 - field.cells[target], rewards)
        field.cells[cell_at(rules, hero.x, hero.y)] = EMPTY
        field.cells[target] = seat + 1
        hero.x, hero.y = x, y
    if living - field.living == 2:  # two who die in one turn share their places
        hero.place = field.heroes[rival].place = 2 * (len(field.heroes) - living) + 1


@rule
def _change(
    field: Field, rules: Rules, seat: int, health: int, power: int, rewards: Array[float]
) -> None:
    hero = field.heroes[seat]
    power = max(power, -hero.power)
    hero.health += health
    hero.power += power
    rewards[seat] += rules.rewards.health * health + rules.rewards.power * power


@inlined_rule
def _apply_poison(field: Field, rules: Rules, seat: int, rewards: Array[float]) -> None:
    hero = field.heroes[seat]
    if hero.mushrooms.count + hero.beers.count == 0:
        return
    health, power = (
        hero.mushrooms.count * rules.effects.mushroom_health,
        hero.beers.count * rules.effects.beer_power,
    )
    _change(field, rules, seat, -health, -power, rewards)
    _wear_off(hero.mushrooms)
    _wear_off(hero.beers)
    if hero.health < 0:
        _die(field, rules, seat, Cause.POISON, ANY, hero.health, 0)


@rule
def _wear_off(doses: Doses) -> None:
    doses.count -= doses.lasting[0]
    for left in range(1, MAX_LEVEL):
        doses.lasting[left - 1] = doses.lasting[left]
    doses.lasting[MAX_LEVEL - 1] = 0


@rule
def _fight(field: Field, rules: Rules, seat: int, rival: int, rewards: Array[float]) -> None:
    hero, other = field.heroes[seat], field.heroes[rival]
    mine, theirs = supports(field, rules, seat, rival, 0)
    mine, theirs = mine + hero.power, theirs + other.power
    if mine != theirs:
        cause = Cause.POWER
    elif hero.health != other.health:
        cause, mine, theirs = Cause.HEALTH, hero.health, other.health
    else:
        _die(field, rules, seat, Cause.TIE, rival, mine, theirs)
        _die(field, rules, rival, Cause.TIE, seat, theirs, mine)
        return
    winner, loser = (seat, rival) if mine > theirs else (rival, seat)
    _die(field, rules, loser, cause, winner, min(mine, theirs), max(mine, theirs))
    field.heroes[winner].kills += 1
    rewards[winner] += rules.rewards.kill


@rule
def _die(
    field: Field, rules: Rules, seat: int, cause: int, rival: int, mine: int, theirs: int
) -> None:
    """The last four arguments are for the log."""
    hero = field.heroes[seat]
    hero.alive, hero.died = False, field.round
    hero.place = 2 * (len(field.heroes) - field.living)
    field.living -= 1
    field.cells[cell_at(rules, hero.x, hero.y)] = EMPTY
    _log(field, cause, seat, rival, min(mine, LARGE), min(theirs, LARGE))


@inlined_rule
def _eat(field: Field, rules: Rules, seat: int, item: int, rewards: Array[float]) -> None:
    hero, kind = field.heroes[seat], item // MAX_LEVEL
    if kind >= Kind.MUSHROOM:
        doses = hero.mushrooms if kind == Kind.MUSHROOM else hero.beers
        doses.count += 1
        doses.lasting[item % MAX_LEVEL] += 1
    else:
        _change(field, rules, seat, rules.health_gain[item], rules.power_gain[item], rewards)
        hero.meals += 1
    field.food -= 1
    _log(field, Cause.MEAL, seat, ANY, item, 0)


@rule
def _log(field: Field, cause: int, seat: int, rival: int, mine: int, theirs: int) -> None:
    event = field.log[field.logged % LOG_LENGTH]
    event.round, event.cause, event.seat, event.rival = field.round, cause, seat, rival
    event.mine, event.theirs = mine, theirs
    field.logged += 1


@rule
def _end_round(field: Field, rules: Rules) -> None:
    field.round += 1
    if rules.rotate_turns:
        _move_first_to_last(field)
    field.turn = _next_living(field, 0)
    zone = field.zone
    if rules.zone.drain > 0 and zone.radius >= 0:
        zone.wait -= 1
        if zone.wait == 0:
            zone.radius = next_radius(field, rules)
            is_last = zone.radius <= rules.zone.last_radius
            zone.wait = rules.zone.last_stand if is_last else rules.zone.pace
    if rules.regrowth > 0 and zone.radius >= 0:
        _regrow(field, rules)


@rule
def _move_first_to_last(field: Field) -> None:
    """Moving first is a large advantage, so the living heroes take turns at it."""
    last, first = len(field.order) - 1, _next_living(field, 0)
    seat = field.order[first]
    for turn in range(first, last + 1):
        field.order[turn] = field.order[turn + 1] if turn < last else seat
        field.heroes[field.order[turn]].turn = turn


@rule
def _regrow(field: Field, rules: Rules) -> None:
    """Adds consumables on random cells of the zone, up to `rules.food`. A taken cell gets none."""
    zone = field.zone
    left, right = max(zone.x - zone.radius, 0), min(zone.x + zone.radius, rules.width - 1)
    top, bottom = max(zone.y - zone.radius, 0), min(zone.y + zone.radius, rules.height - 1)
    growth = field.growth + rules.regrowth * (right - left + 1) * (bottom - top + 1)
    field.growth = growth % CERTAIN
    for _ in range(min(growth // CERTAIN, rules.food - field.food)):
        x, y = between(field.stream, left, right), between(field.stream, top, bottom)
        if field.cells[cell_at(rules, x, y)] == EMPTY:
            field.cells[cell_at(rules, x, y)] = draw_consumable(field, rules, ANY, ANY)
            field.food += 1


@rule
def is_over(field: Field, rules: Rules) -> bool:
    return is_decided(field, rules) or field.round >= rules.step_limit


@rule
def place_of(field: Field, rules: Rules, team: int) -> int:
    """Twice a team's place, as in `Hero.place`. While it plays, the worst that it can still get."""
    last = last_death(field, rules, team)
    if rules.teams:
        before, same = count_teams(field, rules, last)
    elif last == STILL_IN:
        before, same = len(field.heroes) - field.living, field.living
    else:
        return last
    return 2 * before + (same - 1 if last != STILL_IN or is_over(field, rules) else 0)


@rule
def _pay_places(field: Field, rules: Rules, rewards: Array[float]) -> None:
    """Pays for each place as soon as it is sure, so that the rewards add up to the score.

    A team is paid only at its end, since its heroes cannot see that another team is out.
    """
    first_place = 2 * rules.sides - 2
    half_place = rules.rewards.place / first_place
    for team in range(rules.sides):
        if rules.teams and living_in(field, rules, team) and not is_over(field, rules):
            continue
        place = place_of(field, rules, team)
        for seat in range(team * rules.team_size, (team + 1) * rules.team_size):
            hero = field.heroes[seat]
            rewards[seat] += half_place * (place - hero.paid)
            hero.paid = place
            if place == first_place:
                rewards[seat] += rules.rewards.win


@rule
def status(field: Field, rules: Rules, seat: int) -> int:
    """A dead hero shares its team's place, so its episode lasts as long as its team does."""
    is_in = field.heroes[seat].alive or living_in(field, rules, team_of(rules, seat)) > 0
    if not is_in or is_decided(field, rules):
        return Status.TERMINATED
    return Status.TRUNCATED if field.round >= rules.step_limit else Status.PLAYING


@rule
def mask(field: Field, rules: Rules, seat: int, out: Array[int]) -> None:
    for direction in range(4):
        out[direction] = 1


@rule
def report(field: Field, rules: Rules, seat: int, out: Array[float]) -> None:
    hero, row = field.heroes[seat], as_row(Report, out)
    row.score = place_of(field, rules, team_of(rules, seat)) / (2 * rules.sides - 2)
    row.won = hero.alive and is_decided(field, rules)
    row.kills, row.meals = hero.kills, hero.meals
    row.rounds = field.round if hero.alive else hero.died
