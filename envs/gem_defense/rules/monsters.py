"""Monsters: entering, moving, taking damage and leaving."""

from ....core.compile.bit_sets import bit_if
from ....core.compile.compiler import rule
from ....core.compile.memory import clear, part
from ....core.compile.records import Array
from ....core.streams import CERTAIN
from ...defense.routes import cell_at, place_walker, walk, way_left
from ...defense.waves import Group
from ..config import MonsterKind, Rules
from ..state import MOST_GOLD, MOST_HEALTH, WIDTH, Battle, Monster, Targeting
from .geometry import add_cell, flight_x, flight_y, within

NO_MONSTER = -1
LAST_RANK = 1 << 60  # more than any `target_rank`

_SERIALS = 1 << 15


@rule
def monsters_of(battle: Battle) -> Array[Monster]:
    """Within a tick this includes dead and escaped ones, whose health is 0."""
    return part(battle.monsters, 0, battle.monster_count)


@rule
def health_of(group: Group, rules: Rules) -> int:
    return max(1, min(MOST_HEALTH, rules.monsters[group.kind].health * group.health // 100))


@rule
def spawn(battle: Battle, rules: Rules, group: Group) -> Monster:
    """There must be room in `monsters`."""
    board, monster = battle.board, battle.monsters[battle.monster_count]
    clear(monster)
    battle.monster_count += 1
    battle.entered += 1
    monster.serial, monster.kind, monster.gate = battle.entered, group.kind, group.gate
    monster.health = monster.full_health = health_of(group, rules)
    monster.aura_at = battle.tally.tick + rules.monsters[group.kind].aura_interval
    place_walker(monster.walker, board.gates[group.gate], WIDTH)
    if rules.monsters[group.kind].flying:
        monster.way_left = board.flight_lengths[group.gate]
    else:
        monster.way_left = way_left(monster.walker, board.distances, WIDTH)
    return monster


@rule
def move_monsters(battle: Battle, rules: Rules) -> None:
    tick, board = battle.tally.tick, battle.board
    clear(battle.ground)
    clear(battle.air)
    for monster in monsters_of(battle):
        kind, walker = rules.monsters[monster.kind], monster.walker
        monster.from_x, monster.from_y = walker.x, walker.y
        if monster.poisoned >= tick:
            wound(battle, monster, monster.poison)
            if monster.health == 0:
                continue
        stride = _stride(monster, kind, rules, tick)
        monster.held = False
        monster.way_left = max(0, monster.way_left - stride)
        if kind.flying:
            walker.x = flight_x(board, monster.gate, monster.way_left)
            walker.y = flight_y(board, monster.gate, monster.way_left)
        elif stride > 0:
            walk(walker, board.onward, WIDTH, stride)
        if monster.way_left == 0:
            monster.health, monster.escaped, battle.casualties = 0, True, True
            continue
        add_cell(battle.air if kind.flying else battle.ground, cell_at(walker.x, walker.y, WIDTH))
        if kind.aura_radius > 0 and monster.aura_at <= tick and monster.frozen < tick:
            _apply_aura(battle, monster, kind)


@rule
def _stride(monster: Monster, kind: MonsterKind, rules: Rules, tick: int) -> int:
    if monster.held or monster.frozen >= tick:
        return 0
    stride = kind.speed
    if monster.slowed >= tick:
        stride = stride * rules.effects.slow_speed // CERTAIN
    if monster.hastened >= tick:
        stride = stride * rules.effects.haste_speed // CERTAIN
    return stride


@rule
def _apply_aura(battle: Battle, helper: Monster, kind: MonsterKind) -> None:
    tick = battle.tally.tick
    helper.aura_at = tick + kind.aura_interval
    for monster in monsters_of(battle):
        if monster.serial != helper.serial and is_near(
            monster, helper.walker.x, helper.walker.y, kind.aura_radius
        ):
            # A share of the helper's own health, so that it cannot keep a boss alive.
            healed = monster.health + helper.full_health * kind.heal // CERTAIN
            monster.health = min(monster.full_health, healed)
            if kind.hasten > 0:
                monster.hastened = max(monster.hastened, tick + kind.hasten)


@rule
def is_near(monster: Monster, x: int, y: int, radius: int) -> bool:
    """Whether it is alive and within `radius` of a point."""
    return within(monster.walker.x - x, monster.walker.y - y, radius) & (monster.health > 0)


@rule
def monsters_near(battle: Battle, x: int, y: int, radius: int) -> int:
    """The set of the living monsters within `radius` of a point."""
    near = 0
    for index, monster in enumerate(monsters_of(battle)):
        near |= bit_if(index, is_near(monster, x, y, radius))
    return near


@rule
def through_armour(damage: int, armour: int, rules: Rules) -> int:
    return max(1, damage - armour, damage * rules.effects.least_damage // CERTAIN)


@rule
def strike(battle: Battle, rules: Rules, monster: Monster, damage: int) -> None:
    """Damage that armour reduces."""
    armour = 0 if monster.shattered >= battle.tally.tick else rules.monsters[monster.kind].armour
    wound(battle, monster, through_armour(damage, armour, rules))


@rule
def wound(battle: Battle, monster: Monster, damage: int) -> None:
    """Damage that ignores armour."""
    monster.health = max(0, monster.health - damage)
    if monster.health == 0:
        battle.casualties = True


@rule
def target_rank(monster: Monster, targeting: int, x: int, y: int) -> int:
    """A tower at (x, y) picks the monster for which this is least."""
    if targeting == Targeting.FIRST:
        key = monster.way_left
    elif targeting == Targeting.LAST:
        key = -monster.way_left
    elif targeting == Targeting.CLOSEST:
        dx, dy = monster.walker.x - x, monster.walker.y - y
        key = dx * dx + dy * dy
    elif targeting == Targeting.STRONGEST:
        key = -monster.health
    else:
        key = monster.health
    return key * _SERIALS + monster.serial


@rule
def earn(battle: Battle, gold: int) -> None:
    battle.gold = min(MOST_GOLD, battle.gold + gold)


@rule
def remove_casualties(battle: Battle, rules: Rules) -> None:
    """Removes dead monsters, which pay gold, and escaped ones, which cost lives."""
    battle.casualties = False
    tally, monsters = battle.tally, battle.monsters
    for index in range(battle.monster_count - 1, -1, -1):
        monster = monsters[index]
        if monster.health > 0:
            continue
        if monster.escaped:
            tally.lives = max(0, tally.lives - rules.monsters[monster.kind].lives)
        else:
            tally.killed += 1
            earn(battle, rules.monsters[monster.kind].bounty)
        battle.monster_count -= 1
        monsters[index] = monsters[battle.monster_count]
        clear(monsters[battle.monster_count])
