"""The battle as plain data. `view.py` says what each key holds."""

from functools import lru_cache
from typing import Any, cast

from ...core.compile.memory import local_ints
from ...core.grids import NOWHERE, Direction
from ...core.setup import Setup
from ...core.streams import CERTAIN
from ..defense.routes import route_from
from ..defense.tally import describe_tally
from ..defense.units import CELL, TICKS_PER_SECOND
from ..defense.view import Cell, Route
from ..defense.waves import describe_waves
from .config import (
    SELF,
    TARGET,
    BodySettings,
    CharacterSettings,
    Config,
    EnemySettings,
    Pattern,
    Rules,
)
from .levels import MARKS
from .observe.with_hints import charge
from .rules.board import mark_barrier_sites, pattern_cell, pattern_of
from .rules.effects import is_charged
from .rules.orders import can_place, chosen, destination, stage
from .rules.squad import effects_of
from .rules.step import stars
from .state import (
    BEATS,
    CELLS,
    FIRST_CHARACTER,
    NOBODY,
    WIDTH,
    Battle,
    Do,
    Enemy,
    Routes,
    Stage,
    enemies_of,
    gates_of,
)
from .view import BodyView, CharacterView, EnemyKindView, EnemyView, UnitView, View

FACINGS = [facing.name.lower() for facing in Direction]

_MARKS = bytes.maketrans(bytes(range(len(MARKS))), MARKS.encode())


def describe(battle: Battle, setup: Setup, seat: int | None) -> View:
    """Only the waves after the next are hidden, so `seat` makes no difference."""
    rules: Any = setup.plan.rules
    characters, bestiary = _fixed_parts(setup)
    keys, kinds, who = [one["key"] for one in characters], list(bestiary), chosen(battle)
    marks = bytes(cast(Any, battle.terrain)).translate(_MARKS).decode()
    gates, squad, width = list(gates_of(battle)), battle.squad, battle.width
    now = Stage(stage(battle))
    return {
        **describe_tally(battle.tally),
        "stars": stars(battle),
        "level": setup.level.name if setup.level else None,
        "hint": setup.level.hint if setup.level else "",
        "width": battle.width,
        "height": battle.height,
        "map": [marks[start : start + width] for start in range(0, battle.height * WIDTH, WIDTH)],
        "gates": [_place(gate) for gate in gates],
        "routes": _routes(gates, battle.routes[0]),
        "air_routes": _routes(gates, battle.routes[1]),
        "barriers": [
            {"cell": _place(cell), "left": _until(battle, until)}
            for cell, until in enumerate(battle.barrier_until[:])  # pyright: ignore
            if until
        ],
        "waves": describe_waves(battle.schedule, kinds),
        "incoming": [list(routes.incoming)[: len(gates)] for routes in battle.routes],
        "currency": battle.currency,
        "most_currency": rules.currency.most,
        "move_price": rules.currency.move,
        "standing": battle.standing_count,
        "limit": battle.limit,
        "order": {
            "stage": now.name.lower(),
            "character": None if who == NOBODY else keys[who],
            "cell": _place(battle.order.cell) if now == Stage.FACING else None,
        },
        "first_cell": rules.first_cell,
        "characters": [
            _character(battle, rules, index, fixed)
            for index, fixed in enumerate(characters)
            if squad >> index & 1
        ],
        "enemies": [_enemy(battle, rules, enemy, keys, kinds) for enemy in enemies_of(battle)],
        "bestiary": {
            key: {**kind, "resistance": kind["resistance"].copy()} for key, kind in bestiary.items()
        },
    }


@lru_cache(maxsize=8)
def _fixed_parts(setup: Setup) -> tuple[list[CharacterView], dict[str, EnemyKindView]]:
    """What only the config decides. Each view gets its own copy, which its user may change."""
    rules: Any = setup.plan.rules
    config: Config = setup.config
    return (
        [_in_pool(rules, who, *named) for who, named in enumerate(config.characters.items())],
        {key: _enemy_kind(key, kind) for key, kind in config.enemies.items()},
    )


def _place(cell: int) -> Cell:
    return [cell % WIDTH, cell // WIDTH]


def _until(battle: Battle, tick: int) -> float:
    return max(0, tick - battle.tally.tick) / TICKS_PER_SECOND


def _routes(gates: list[int], routes: Routes) -> list[Route]:
    return [route_from(gate, routes.onward, WIDTH) for gate in gates]


def _cells(battle: Battle, pattern: Pattern, origin: int, facing: int) -> list[Cell]:
    width, height = battle.width, battle.height
    places = _laid(bytes(pattern), origin, facing)
    return [[x, y] for x, y in places if x < width and y < height]


@lru_cache(maxsize=4096)
def _laid(packed: bytes, origin: int, facing: int) -> list[Cell]:
    pattern = Pattern.from_buffer_copy(packed)
    cells = (pattern_cell(pattern, index, origin, facing) for index in range(pattern.size))
    return [_place(cell) for cell in cells if cell != NOWHERE]


def _body(key: str, body: BodySettings) -> BodyView:
    return {
        "name": body.name or key.replace("_", " ").title(),
        "look": body.look or key,
        "health": body.health,
        "attack": body.attack,
        "defence": body.defence,
        "interval": body.interval,
        "resistance": dict(body.resistance),
    }


def _enemy_kind(key: str, kind: EnemySettings) -> EnemyKindView:
    return {
        **_body(key, kind),
        "text": kind.text,
        "speed": kind.speed,
        "flying": kind.flying,
        "blast": kind.explodes.radius if kind.explodes else 0,
    }


def _in_pool(rules: Rules, who: int, key: str, given: CharacterSettings) -> CharacterView:
    ability = given.ability
    return {
        "key": key,
        "action": FIRST_CHARACTER + who,
        **_body(key, given),
        "class": given.role,
        "stands_on": "ground" if given.on_ground else "high ground",
        "price": given.price,
        "refund": given.price * rules.currency.refund // CERTAIN,
        "block": given.block,
        "trait": {"name": given.trait.name, "text": given.trait.text},
        "ability": {
            "name": ability.name,
            "text": ability.text,
            "does": [effect.do for effect in ability.effects],
        },
        "cooldown": given.cooldown,
        "returns_in": 0.0,
        "can_place": False,
        "unit": None,
    }


def _character(battle: Battle, rules: Rules, who: int, fixed: CharacterView) -> CharacterView:
    unit, ability = battle.units[who], fixed["ability"]
    return {
        **fixed,
        "resistance": fixed["resistance"].copy(),
        "trait": fixed["trait"].copy(),
        "ability": {**ability, "does": ability["does"].copy()},
        "returns_in": _until(battle, unit.returns_at),
        "can_place": bool(can_place(battle, rules, who)),
        "unit": None if unit.cell == NOWHERE else _unit(battle, rules, who),
    }


def _unit(battle: Battle, rules: Rules, who: int) -> UnitView:
    unit, character = battle.units[who], rules.characters[who]
    charged = is_charged(battle, who)
    raises = charged and character.barrier >= 0
    sites: Any = local_ints(CELLS) if raises else ()
    usable = mark_barrier_sites(sites, battle, rules, who) if raises else charged
    moves = (destination(battle, rules, who, direction) for direction in range(len(FACINGS)))
    return {
        "x": unit.cell % WIDTH,
        "y": unit.cell // WIDTH,
        "facing": FACINGS[unit.facing],
        "health": unit.health,
        "shield": unit.shield,
        "attack": unit.attack,
        "defence": unit.defence,
        "interval": unit.interval / BEATS / TICKS_PER_SECOND,
        "block": unit.block,
        "holding": unit.holding,
        "targets": unit.targets,
        "range": _cells(battle, rules.patterns[unit.range], unit.cell, unit.facing),
        "charge": abs(charge(battle, rules, who)),
        "ready_in": _until(battle, unit.charged_at),
        "active": unit.active,
        "active_for": _until(battle, unit.active_until) if unit.active else 0,
        "can_use": bool(usable),
        "uses": unit.uses,
        "area": _area(battle, rules, who),
        "sites": [_place(cell) for cell in range(CELLS) if sites[cell]] if raises else [],
        "moves": [_place(cell) for cell in moves if cell != NOWHERE],
        "acted_at": unit.acted_at,
        "aim": [unit.aim_x / CELL, unit.aim_y / CELL],
    }


def _area(battle: Battle, rules: Rules, who: int) -> list[Cell]:
    """The cells of the ability's first effect that has an area."""
    unit = battle.units[who]
    for effect in effects_of(rules.characters[who].ability):
        area = effect.range if effect.do == Do.RANGE else effect.area
        if area not in (SELF, TARGET):
            return _cells(battle, pattern_of(rules, unit, area), unit.cell, unit.facing)
    return []


def _enemy(
    battle: Battle, rules: Rules, enemy: Enemy, keys: list[str], kinds: list[str]
) -> EnemyView:
    now, hit_by = battle.tally.tick, enemy.hit_by
    return {
        "id": enemy.serial,
        "kind": kinds[enemy.kind],
        "x": enemy.walker.x / CELL,
        "y": enemy.walker.y / CELL,
        "flying": enemy.flying,
        "health": enemy.health,
        "full_health": enemy.full_health,
        "held_by": None if enemy.held_by == NOBODY else keys[enemy.held_by],
        "attacking": None if enemy.aim == NOBODY else keys[enemy.aim],
        "hit_by": [key for who, key in enumerate(keys) if hit_by >> who & 1],
        "stunned": enemy.stunned_until > now,
        "slowed": enemy.slowed_until > now,
    }
