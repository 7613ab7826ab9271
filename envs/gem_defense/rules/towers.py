"""Building, upgrading and selling towers."""

from ....core.compile.compiler import rule
from ....core.compile.memory import clear
from ....core.grids import NOWHERE
from ..config import Rules
from ..observe.planes import hide_tower, show_tower
from ..state import NO_TOWER, Battle, Terrain, Tower, TowerKind
from .board import find_sites, has_walkers, is_walkable, remove_rubble, reroute
from .gems import free_slot, move_gem
from .geometry import x_of, y_of
from .monsters import earn
from .stats import find_cover, sale_value, stats_of, towers_of


@rule
def build(battle: Battle, rules: Rules, kind: int, cell: int, aim: int) -> None:
    board, tower = battle.board, battle.towers[battle.tower_count]
    blocks_walkers = is_walkable(board, cell)
    board.tower_at[cell] = battle.tower_count
    clear(tower)
    battle.tower_count += 1
    battle.built += 1
    tower.kind, tower.cell, tower.aim = kind, cell, aim
    tower.spent = stats_of(tower, rules).price
    battle.gold -= tower.spent
    for soldier in tower.soldiers:
        soldier.x, soldier.y = x_of(cell), y_of(cell)
    find_cover(tower, rules)
    show_tower(battle, rules, tower)
    if blocks_walkers:
        _routes_changed(battle, rules)
    else:
        find_sites(battle, rules)
        _post_soldiers(battle, rules, tower)


@rule
def upgrade(battle: Battle, rules: Rules, tower: Tower) -> None:
    hide_tower(battle, rules, tower)
    tower.level += 1
    tower.spent += stats_of(tower, rules).price
    battle.gold -= stats_of(tower, rules).price
    find_cover(tower, rules)
    show_tower(battle, rules, tower)
    _post_soldiers(battle, rules, tower)


@rule
def sell(battle: Battle, rules: Rules, cell: int) -> None:
    """The bag must have room for its gem."""
    board, index = battle.board, battle.board.tower_at[cell]
    tower = battle.towers[index]
    hide_tower(battle, rules, tower)
    earn(battle, sale_value(tower, rules))
    if tower.gem.damage > 0:
        move_gem(battle, rules, battle.bag[free_slot(battle)], tower.gem)
    battle.tower_count -= 1
    battle.towers[index] = battle.towers[battle.tower_count]
    board.tower_at[battle.towers[index].cell] = index
    board.tower_at[cell] = NO_TOWER
    clear(battle.towers[battle.tower_count])
    if board.terrain[cell] == Terrain.OPEN and has_walkers(battle, rules):
        # The cell stays blocked, or selling could send walkers back and forth for ever.
        board.terrain[cell], board.has_rubble = Terrain.RUBBLE, True
    if board.terrain[cell] == Terrain.OPEN:
        _routes_changed(battle, rules)
    else:
        find_sites(battle, rules)


@rule
def clear_rubble(battle: Battle, rules: Rules) -> None:
    if battle.board.has_rubble and not has_walkers(battle, rules):
        remove_rubble(battle)
        _routes_changed(battle, rules)


@rule
def _routes_changed(battle: Battle, rules: Rules) -> None:
    reroute(battle, rules)
    for tower in towers_of(battle):
        _post_soldiers(battle, rules, tower)


@rule
def _post_soldiers(battle: Battle, rules: Rules, tower: Tower) -> None:
    """A barracks gathers its soldiers on the nearest cell of a route, if it reaches one."""
    if tower.kind != TowerKind.BARRACKS:
        return
    board, least = battle.board, stats_of(tower, rules).range ** 2 + 1
    tower.aim, tower.resting = tower.cell, False
    for gate in range(board.gate_count):
        cell = board.gates[gate]
        while cell != NOWHERE:
            dx, dy = x_of(cell) - x_of(tower.cell), y_of(cell) - y_of(tower.cell)
            if dx * dx + dy * dy < least:
                tower.aim, least = cell, dx * dx + dy * dy
            cell = board.onward[cell]
