"""Enemies: entering, moving, fighting and dying."""

from ....core.compile.compiler import rule
from ....core.compile.memory import clear
from ....core.grids import NOWHERE
from ....core.streams import CERTAIN
from ...defense.routes import cell_at, centre_x, centre_y, place_walker, walk
from ...defense.waves import NONE_DUE, all_entered, count_down, take_due_enemy
from ..config import Kind, Rules
from ..observe.planes import show_forecast
from ..state import (
    MAX_ENEMIES,
    MAX_OFFSPRING,
    NOBODY,
    WIDTH,
    Battle,
    Enemy,
    Role,
    When,
    enemies_of,
    standing_of,
)
from .damage import hurt_character
from .effects import trigger, unblock
from .squad import earn, leave


@rule
def spawn(battle: Battle, rules: Rules, kind: int, cell: int, health: int) -> Enemy:
    enemy = battle.enemies[battle.enemy_count]
    clear(enemy)
    place_walker(enemy.walker, cell, WIDTH)
    enemy.cell, enemy.kind, enemy.serial = cell, kind, battle.entered
    enemy.flying = rules.kinds[kind].flying
    enemy.held_by = enemy.aim = enemy.killer = NOBODY
    enemy.health = enemy.full_health = max(1, health)
    battle.enemy_count += 1
    battle.reserved += 1 + rules.kinds[kind].splits.count
    battle.entered += 1
    return enemy


@rule
def run_waves(battle: Battle, rules: Rules) -> None:
    schedule, now = battle.schedule, battle.tally.tick
    if count_down(schedule, rules.pacing, now, battle.enemy_count == 0):
        show_forecast(battle, rules)
    # The next enemy may need room for its offspring too.
    while battle.reserved + MAX_OFFSPRING < MAX_ENEMIES:
        index = take_due_enemy(schedule, now)
        if index == NONE_DUE:
            return
        group = schedule.groups[index]
        health = rules.kinds[group.kind].health * group.health // 100
        spawn(battle, rules, group.kind, battle.gates[group.gate], health).scheduled = True
        if schedule.entering == 0:
            show_forecast(battle, rules)


@rule
def move_enemies(battle: Battle, rules: Rules) -> int:
    """Moves every enemy and lets it attack. Returns a bit for each character with one in range."""
    now, alert = battle.tally.tick, 0
    for index, enemy in enumerate(enemies_of(battle)):
        kind = rules.kinds[enemy.kind]
        enemy.hit_by, enemy.aim = 0, NOBODY
        who = battle.occupant[enemy.cell]
        if (who != NOBODY) & (enemy.held_by == NOBODY) & (not enemy.flying):
            blocker = battle.units[who]
            if blocker.holding < blocker.block:
                blocker.holding += 1
                enemy.held_by = who
        if enemy.stunned_until < now and enemy.health > 0:
            if enemy.held_by == NOBODY:
                _advance(battle, enemy, kind)
            if (enemy.ready_at <= now) & ((enemy.held_by != NOBODY) | (kind.reach > 0)):
                _attack(battle, rules, index)
        alert |= battle.watchers[enemy.cell]
    return alert


@rule
def _advance(battle: Battle, enemy: Enemy, kind: Kind) -> None:
    walker = enemy.walker
    stride = enemy.slowed_stride if enemy.slowed_until >= battle.tally.tick else kind.speed
    if walk(walker, battle.routes[enemy.flying * 1].onward, WIDTH, stride):
        enemy.health, enemy.killer = 0, NOBODY
        battle.casualties = True
    enemy.cell = cell_at(walker.x, walker.y, WIDTH)


@rule
def _attack(battle: Battle, rules: Rules, index: int) -> None:
    enemy = battle.enemies[index]
    kind, victim = rules.kinds[enemy.kind], enemy.held_by
    if victim == NOBODY:
        least = kind.reach * kind.reach + 1
        for who in standing_of(battle):
            gap = _squared_gap(enemy, battle.units[who].cell)
            victim, least = (who, gap) if gap < least else (victim, least)
    if victim == NOBODY or enemy.health == 0:
        return
    attack = kind.attack
    if 2 * enemy.health < enemy.full_health:
        attack += attack * kind.rage // CERTAIN
    enemy.aim, enemy.ready_at = victim, battle.tally.tick + kind.interval
    hurt_character(battle, rules, victim, attack, kind.magic)
    trigger(battle, rules, victim, When.STRUCK, index)


@rule
def _squared_gap(enemy: Enemy, cell: int) -> int:
    across, down = centre_x(cell, WIDTH) - enemy.walker.x, centre_y(cell, WIDTH) - enemy.walker.y
    return across * across + down * down


@rule
def remove_casualties(battle: Battle, rules: Rules) -> None:
    """Removes dead and escaped enemies and fallen characters, and checks for a win."""
    tally = battle.tally
    while battle.casualties:  # a death can cause another
        battle.casualties = False
        index = 0
        while index < battle.enemy_count:
            if battle.enemies[index].health > 0:
                index += 1
            else:
                _remove(battle, rules, index)
    for place in range(battle.standing_count - 1, -1, -1):
        who = battle.standing[place]
        if battle.units[who].health == 0:
            battle.falls += 1
            leave(battle, rules, who)
    tally.won = tally.lives > 0 and battle.enemy_count == 0 and all_entered(battle.schedule)


@rule
def _remove(battle: Battle, rules: Rules, index: int) -> None:
    enemy = battle.enemies[index]
    unblock(battle, enemy)
    if enemy.killer == NOBODY:
        battle.tally.lives = max(0, battle.tally.lives - 1)
    else:
        _die(battle, rules, index)
    battle.reserved -= 1 + rules.kinds[enemy.kind].splits.count
    battle.enemy_count -= 1
    for later in range(index, battle.enemy_count):
        battle.enemies[later] = battle.enemies[later + 1]


@rule
def _die(battle: Battle, rules: Rules, index: int) -> None:
    enemy = battle.enemies[index]
    kind = rules.kinds[enemy.kind]
    battle.tally.killed += enemy.scheduled
    if rules.characters[enemy.killer].role == Role.VANGUARD:
        earn(battle, rules, rules.currency.bounty)
    if battle.units[enemy.killer].cell != NOWHERE:
        trigger(battle, rules, enemy.killer, When.KILL, index)
    if kind.explodes.damage > 0:
        for who in standing_of(battle):
            if _squared_gap(enemy, battle.units[who].cell) <= kind.explodes.radius**2:
                hurt_character(battle, rules, who, kind.explodes.damage, kind.magic)
    for _ in range(kind.splits.count):
        health = rules.kinds[kind.offspring].health * enemy.full_health // kind.health
        spawn(battle, rules, kind.offspring, enemy.cell, health).walker = enemy.walker
