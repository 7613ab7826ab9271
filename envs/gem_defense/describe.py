"""The battle as plain data. `view.py` says what each key holds."""

from functools import lru_cache
from typing import Any, cast

from ...core.grids import NOWHERE
from ...core.setup import Setup
from ...core.streams import CERTAIN
from ..defense.maps import BASE, GATE
from ..defense.routes import route_from
from ..defense.tally import describe_tally
from ..defense.units import CELL, TICKS_PER_SECOND
from ..defense.view import Cell
from ..defense.waves import describe_waves
from .config import MANA, Rules
from .levels import MARKS
from .rules.stats import hit_damage, is_aimed, sale_value
from .state import (
    NEVER,
    UPGRADES,
    WIDTH,
    Battle,
    Board,
    Colour,
    Command,
    Gem,
    Monster,
    Power,
    Shot,
    Spell,
    Targeting,
    Tower,
    TowerKind,
)
from .view import (
    GemView,
    HitView,
    MonsterKindView,
    MonsterView,
    ShopView,
    ShotView,
    SpellView,
    StatsView,
    TowerView,
    View,
)

_EFFECTS = ("slowed", "poisoned", "shattered", "frozen", "hastened")
_KIND_KEYS = set(MonsterKindView.__annotations__)
_MARKS = bytes.maketrans(bytes(MARKS), "".join(MARKS.values()).encode())
# By value. An enum's own names are slow to reach, and a text env describes every step.
_COMMANDS, _POWERS, _SPELLS, _TARGETINGS, _TOWERS = (
    [member.name.lower() for member in enum]
    for enum in (Command, Power, Spell, Targeting, TowerKind)
)


def describe(battle: Battle, setup: Setup, seat: int | None) -> View:
    """Nothing is hidden in this game, so `seat` makes no difference."""
    rules: Any = setup.plan.rules
    board, order, now = battle.board, battle.order, battle.tally.tick
    shop, bestiary, spells = _fixed_parts(setup)
    kinds, gates = list(bestiary), list(board.gates)[: board.gate_count]
    return {
        **describe_tally(battle.tally),
        "level": setup.level.name if setup.level else None,
        "hint": setup.level.hint if setup.level else "",
        "width": board.width,
        "height": board.height,
        "map": _map(board),
        "gates": [_place(gate) for gate in gates],
        "base": _place(board.base),
        "routes": [route_from(gate, board.onward, WIDTH) for gate in gates],
        "waves": describe_waves(battle.schedule, kinds),
        "gold": battle.gold,
        "mana": battle.mana / MANA,
        "most_mana": rules.spells.most_mana // MANA,
        "boost_left": max(0, battle.boosted - now) / TICKS_PER_SECOND,
        "order": {
            "command": _COMMANDS[order.command],
            "cell": None if order.cell == NOWHERE else _place(order.cell),
        },
        "bag": [_gem(gem) if gem.damage else None for gem in battle.bag],
        "spells": {name: _spell(battle, at, spells[at], now) for at, name in enumerate(_SPELLS)},
        "towers": [_tower(battle.towers[i], rules, now) for i in range(battle.tower_count)],
        "monsters": [
            _monster(battle.monsters[i], rules, kinds, now) for i in range(battle.monster_count)
        ],
        "shots": [_shot(battle.shots[i], rules) for i in range(battle.shot_count)],
        "shop": {
            "towers": {name: it.copy() for name, it in shop["towers"].items()},
            "gems": {name: {**it, "colour": [*it["colour"]]} for name, it in shop["gems"].items()},
        },
        "bestiary": {name: it.copy() for name, it in bestiary.items()},
    }


@lru_cache(maxsize=8)
def _fixed_parts(setup: Setup) -> tuple[ShopView, dict[str, Any], list[SpellView]]:
    """What only the config decides. Each view gets its own copy, which its user may change."""
    rules: Any = setup.plan.rules
    kinds = setup.config.monsters.items()
    bestiary = {name: kind.model_dump(include=_KIND_KEYS) for name, kind in kinds}
    return _shop(rules), bestiary, [_uncast_spell(rules, spell) for spell in Spell]


def _place(cell: int) -> Cell:
    return [cell % WIDTH, cell // WIDTH]


def _gem(gem: Gem) -> GemView:
    powers = {name: chance / CERTAIN for name, chance in zip(_POWERS, gem.powers, strict=True)}
    view = {"damage": gem.damage, "colour": list(gem.colour), "parts": gem.parts, **powers}
    return cast(GemView, view)


def _map(board: Board) -> list[str]:
    marks = bytearray(cast(Any, board.terrain)).translate(_MARKS)
    for gate in range(board.gate_count):
        marks[board.gates[gate]] = ord(GATE)
    marks[board.base] = ord(BASE)
    text, width = marks.decode(), board.width
    return [text[start : start + width] for start in range(0, board.height * WIDTH, WIDTH)]


def _stats(rules: Rules, kind: int, level: int) -> StatsView:
    stats = rules.tower_stats[kind][level]
    view: StatsView = {
        "price": stats.price,
        "range": stats.range / CELL,
        "interval": stats.interval / TICKS_PER_SECOND,
    }
    if kind == TowerKind.GEM:
        return {**view, "power": stats.power / CERTAIN}
    view["damage"] = stats.damage
    if kind == TowerKind.BARRACKS:
        view["soldiers"], view["health"] = stats.soldiers, stats.health
    if kind == TowerKind.MORTAR:
        view["blast"] = stats.blast / CELL
    return view


def _shop(rules: Rules) -> ShopView:
    return {
        "towers": {kind.name.lower(): _stats(rules, kind, 0) for kind in TowerKind},
        "gems": {
            colour.name.lower(): {
                "price": rules.gem_prices[colour],
                **_gem(rules.shop_gems[colour]),
            }
            for colour in Colour
        },
    }


def _tower(tower: Tower, rules: Rules, now: int) -> TowerView:
    aimed, stats = is_aimed(tower.kind), rules.tower_stats[tower.kind][tower.level]
    return {
        "kind": _TOWERS[tower.kind],
        "x": tower.cell % WIDTH,
        "y": tower.cell // WIDTH,
        "level": tower.level,
        "stats": {**_stats(rules, tower.kind, tower.level), "damage": hit_damage(tower, rules)},
        "upgrade": _stats(rules, tower.kind, tower.level + 1) if tower.level < UPGRADES else None,
        "sale": sale_value(tower, rules),
        "targeting": None if aimed else _TARGETINGS[tower.targeting],
        "aim": _place(tower.aim) if aimed else None,
        "gem": _gem(tower.gem) if tower.gem.damage else None,
        "fired_at": tower.fired_at or None,
        "struck": _last_hit(tower) if tower.kind == TowerKind.GEM and tower.fired_at else None,
        "soldiers": [
            {
                "x": soldier.x / CELL,
                "y": soldier.y / CELL,
                "health": soldier.health,
                "full_health": stats.health,
                "foe": soldier.foe if soldier.fighting else None,
                "returns_in": 0
                if soldier.health
                else max(0, soldier.ready_at - now) / TICKS_PER_SECOND,
            }
            for soldier in list(tower.soldiers)[: stats.soldiers]
        ],
    }


def _last_hit(tower: Tower) -> HitView:
    powers = [name for power, name in enumerate(_POWERS) if tower.struck_powers >> power & 1]
    return {"x": tower.struck_x / CELL, "y": tower.struck_y / CELL, "powers": powers}


def _monster(monster: Monster, rules: Rules, kinds: list[str], now: int) -> MonsterView:
    flying = rules.monsters[monster.kind].flying
    return {
        "id": monster.serial,
        "kind": kinds[monster.kind],
        "x": monster.walker.x / CELL,
        "y": monster.walker.y / CELL,
        "heading_for": None if flying else _place(monster.walker.target),
        "way_left": monster.way_left / CELL,
        "flying": flying,
        "health": monster.health,
        "full_health": monster.full_health,
        "effects": [name for name in _EFFECTS if getattr(monster, name) > now]
        + ["held"] * monster.held,
    }


def _shot(shot: Shot, rules: Rules) -> ShotView:
    x, y = shot.x / CELL, shot.y / CELL
    if shot.blast == 0:
        dx, dy = shot.dx / CELL, shot.dy / CELL
        return {"id": shot.serial, "x": x, "y": y, "kind": "bolt", "dx": dx, "dy": dy}
    return {
        "id": shot.serial,
        "x": x,
        "y": y,
        "kind": "shell",
        "to": [(shot.x + shot.dx) / CELL, (shot.y + shot.dy) / CELL],
        "progress": 1 - shot.left / rules.towers.mortar.flight,
        "blast": shot.blast / CELL,
    }


def _uncast_spell(rules: Rules, spell: Spell) -> SpellView:
    stats = rules.spell_stats[spell]
    return {
        "mana": stats.mana // MANA,
        "cooldown": stats.cooldown / TICKS_PER_SECOND,
        "ready_in": 0.0,
        "radius": stats.radius / CELL,
        "time": stats.time / TICKS_PER_SECOND,
        "damage": stats.damage / CERTAIN if spell == Spell.BOOST else stats.damage,
        "cast_at": None,
        "cell": None,
    }


def _spell(battle: Battle, spell: int, uncast: SpellView, now: int) -> SpellView:
    cast_at = battle.spell_cast_at[spell]
    return {
        **uncast,
        "ready_in": max(0, battle.spell_ready_at[spell] - now) / TICKS_PER_SECOND,
        "cast_at": None if cast_at == NEVER else cast_at,
        "cell": None if cast_at == NEVER else _place(battle.spell_cell[spell]),
    }
