"""The player's orders: which clicks are legal, and what each does."""

from ....core.compile.bit_sets import bit, bit_if, has_bit
from ....core.compile.compiler import rule
from ....core.compile.memory import clear, part
from ....core.compile.records import Array
from ....core.grids import NOWHERE
from ..config import Rules
from ..observe.planes import hide_tower, show_bag, show_tower
from ..state import (
    BAG_SLOTS,
    CELLS,
    COLOURS,
    COMMANDS,
    SPELLS,
    TOWER_KINDS,
    UPGRADES,
    Battle,
    Command,
    Spell,
    Tower,
    TowerKind,
)
from .board import has_site, is_on_map, mark_sites
from .gems import NO_SLOT, combine, free_slot, move_gem
from .geometry import cells_within, x_of, y_of
from .monsters import is_near, monsters_of, remove_casualties, wound
from .stats import find_cover, is_aimed, stats_of, tower_on, towers_of
from .towers import build, sell, upgrade

# Sets of commands.
_TARGETS = sum(map(bit, range(Command.TARGET_FIRST, Command.BUY_RED)))
_SLOTS = sum(map(bit, range(Command.BAG_0, Command.FIREBALL)))
_AIMING = bit(Command.AIM) + sum(bit(Command.BUILD_GEM + it) for it in TowerKind if is_aimed(it))


@rule
def is_build(command: int) -> bool:
    return Command.BUILD_GEM <= command < Command.BUILD_GEM + TOWER_KINDS


@rule
def is_slot(command: int) -> bool:
    return Command.BAG_0 <= command < Command.BAG_0 + BAG_SLOTS


@rule
def _accepted_by(tower: Tower, rules: Rules, gold: int, bag_has_room: bool) -> int:
    """The set of the commands that can be applied to this tower."""
    has_gem = tower.gem.damage > 0
    commands = bit(Command.SELL) if bag_has_room or not has_gem else 0
    if tower.level < UPGRADES and rules.tower_stats[tower.kind][tower.level + 1].price <= gold:
        commands |= bit(Command.UPGRADE)
    if is_aimed(tower.kind):
        return commands | bit(Command.AIM)
    if tower.kind == TowerKind.GEM:
        commands |= _SLOTS | (bit(Command.UNSOCKET) if has_gem and bag_has_room else 0)
    return commands | _TARGETS & ~bit(Command.TARGET_FIRST + tower.targeting)


@rule
def can_cast(battle: Battle, rules: Rules, spell: int) -> bool:
    ready = battle.spell_ready_at[spell] <= battle.tally.tick
    return ready and battle.mana >= rules.spell_stats[spell].mana


@rule
def mask(battle: Battle, rules: Rules, seat: int, out: Array[int]) -> None:
    """A click is legal only if its order can be finished."""
    clear(out)
    if battle.order.command == Command.WAIT:
        _mask_commands(battle, rules, out)
    else:
        out[Command.CANCEL] = 1
        _mask_objects(battle, rules, out)


@rule
def _mask_commands(battle: Battle, rules: Rules, out: Array[int]) -> None:
    gold, gems, affordable = battle.gold, 0, 0
    for gem in battle.bag:
        gems += gem.damage > 0
    accepted = bit(Command.WAIT) | (_SLOTS if gems > 1 else 0)
    for tower in towers_of(battle):
        accepted |= _accepted_by(tower, rules, gold, gems < BAG_SLOTS)
    for command in range(COMMANDS):
        out[command] = has_bit(accepted, command)
    for slot in range(BAG_SLOTS):
        out[Command.BAG_0 + slot] &= battle.bag[slot].damage > 0
    for kind in range(TOWER_KINDS):
        affordable |= bit_if(kind, rules.tower_stats[kind][0].price <= gold)
    if affordable and has_site(battle, rules):
        for kind in range(TOWER_KINDS):
            out[Command.BUILD_GEM + kind] = has_bit(affordable, kind)
    for colour in range(COLOURS):
        out[Command.BUY_RED + colour] = gems < BAG_SLOTS and rules.gem_prices[colour] <= gold
    for spell in range(SPELLS):
        out[Command.FIREBALL + spell] = can_cast(battle, rules, spell)


@rule
def _mask_objects(battle: Battle, rules: Rules, out: Array[int]) -> None:
    command, chosen, cells = battle.order.command, battle.order.cell, part(out, COMMANDS, CELLS)
    if chosen != NOWHERE:
        if is_build(command):
            reach = rules.tower_stats[command - Command.BUILD_GEM][0].range
        else:
            reach = stats_of(tower_on(battle, chosen), rules).range
        for cell in range(CELLS):
            cells[cell] = is_on_map(battle.board, cell) and cells_within(chosen, cell, reach)
        cells[chosen] = 0
    elif is_build(command):
        mark_sites(battle, rules, cells)
    elif command >= Command.FIREBALL:
        for cell in range(CELLS):
            cells[cell] = is_on_map(battle.board, cell)
    else:
        bag_has_room = free_slot(battle) != NO_SLOT
        for tower in towers_of(battle):
            accepted = _accepted_by(tower, rules, battle.gold, bag_has_room)
            cells[tower.cell] = has_bit(accepted, command)
        if is_slot(command):
            for slot in range(BAG_SLOTS):
                out[Command.BAG_0 + slot] = battle.bag[slot].damage > 0
            out[command] = 0


@rule
def click(battle: Battle, rules: Rules, action: int) -> bool:
    """Applies a legal click. True if it finishes the order."""
    order = battle.order
    if order.command == Command.WAIT:
        return _begin(battle, rules, action)
    command, cell = order.command, action - COMMANDS
    if is_slot(action):
        move_gem(
            battle, rules, battle.bag[action - Command.BAG_0], battle.bag[command - Command.BAG_0]
        )
    elif order.cell == NOWHERE and has_bit(_AIMING, command):
        order.cell = cell
        return False
    elif is_build(command):
        site = cell if order.cell == NOWHERE else order.cell
        build(battle, rules, command - Command.BUILD_GEM, site, cell)
    elif command >= Command.FIREBALL:
        _cast(battle, rules, command - Command.FIREBALL, cell)
    elif command == Command.SELL:
        sell(battle, rules, cell)
    elif command == Command.UPGRADE:
        upgrade(battle, rules, tower_on(battle, cell))
    else:
        _adjust(battle, rules, command, cell)
    return True


@rule
def _begin(battle: Battle, rules: Rules, command: int) -> bool:
    if Command.BUY_RED <= command < Command.BUY_RED + COLOURS:
        battle.gold -= rules.gem_prices[command - Command.BUY_RED]
        combine(battle.bag[free_slot(battle)], rules.shop_gems[command - Command.BUY_RED], rules)
        show_bag(battle)
    elif command == Command.BOOST:
        _cast(battle, rules, Spell.BOOST, battle.board.base)
    else:
        battle.order.command = command
    return battle.order.command == Command.WAIT


@rule
def _adjust(battle: Battle, rules: Rules, command: int, cell: int) -> None:
    """Changes a tower's aim, gem or targeting."""
    tower = tower_on(battle, battle.order.cell if command == Command.AIM else cell)
    if Command.TARGET_FIRST <= command < Command.BUY_RED:
        tower.targeting = command - Command.TARGET_FIRST
        return
    hide_tower(battle, rules, tower)
    if command == Command.AIM:
        tower.aim = cell
        find_cover(tower, rules)
    elif command == Command.UNSOCKET:
        move_gem(battle, rules, battle.bag[free_slot(battle)], tower.gem)
    else:
        move_gem(battle, rules, tower.gem, battle.bag[command - Command.BAG_0])
    show_tower(battle, rules, tower)


@rule
def _cast(battle: Battle, rules: Rules, spell: int, cell: int) -> None:
    stats, tick = rules.spell_stats[spell], battle.tally.tick
    battle.mana -= stats.mana
    battle.spell_ready_at[spell] = tick + stats.cooldown
    battle.spell_cast_at[spell], battle.spell_cell[spell] = tick, cell
    if spell == Spell.BOOST:
        battle.boosted = tick + stats.time
        return
    for monster in monsters_of(battle):
        if is_near(monster, x_of(cell), y_of(cell), stats.radius):
            if spell == Spell.FIREBALL:
                wound(battle, monster, stats.damage)
            else:
                monster.frozen = tick + stats.time
    remove_casualties(battle, rules)
