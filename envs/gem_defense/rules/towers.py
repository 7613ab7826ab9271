"""Building, upgrading and selling towers, and the cells that each one reaches."""

from ....core.compile.compiler import rule
from ....core.compile.memory import clear, part
from ....core.compile.records import Array
from ....core.grids import NOWHERE
from ....core.streams import CERTAIN
from ...defense.units import CELL, TICKS_PER_SECOND
from ..config import Rules, TowerStats
from ..state import HEIGHT, NO_TOWER, UPGRADES, WIDTH, Battle, Plane, Terrain, Tower, TowerKind
from .board import FULL, find_sites, has_walkers, is_walkable, remove_rubble, reroute
from .gems import free_slot, gem_strength, move_gem
from .geometry import add_cell, cells_within, on_line, x_of, y_of
from .monsters import earn

_HALF_DIAGONAL = 182  # of a cell
_MOST_FIREPOWER = 10_000_000  # of one tower, so that the sum of all fits
_TYPICAL_FIREPOWER = 120


@rule
def towers_of(battle: Battle) -> Array[Tower]:
    return part(battle.towers, 0, battle.tower_count)


@rule
def tower_on(battle: Battle, cell: int) -> Tower:
    return battle.towers[battle.board.tower_at[cell]]


@rule
def stats_of(tower: Tower, rules: Rules) -> TowerStats:
    return rules.towers[tower.kind][tower.level]


@rule
def is_aimed(kind: int) -> bool:
    """Aimed towers fire where the player says. The others pick their own targets."""
    return kind >= TowerKind.LINE


@rule
def hit_damage(tower: Tower, rules: Rules) -> int:
    damage = stats_of(tower, rules).damage
    return tower.gem.damage * damage // CERTAIN if tower.kind == TowerKind.GEM else damage


@rule
def sale_value(tower: Tower, rules: Rules) -> int:
    return tower.spent * rules.refund // CERTAIN


@rule
def reaches(tower: Tower, stats: TowerStats, cell: int) -> bool:
    """Whether the tower could hurt a monster at the centre of `cell`."""
    if tower.kind == TowerKind.LINE:
        return on_line(tower.cell, tower.aim, stats.range, cell)
    if tower.kind == TowerKind.MORTAR:
        return cells_within(tower.aim, cell, stats.blast)
    return cells_within(tower.cell, cell, stats.range)


@rule
def build(battle: Battle, rules: Rules, kind: int, cell: int, aim: int) -> None:
    board, tower = battle.board, battle.towers[battle.tower_count]
    blocks_walkers = is_walkable(board, cell)
    board.tower_at[cell] = battle.tower_count
    battle.tower_count += 1
    battle.built += 1
    tower.kind, tower.cell, tower.aim = kind, cell, aim
    tower.spent = stats_of(tower, rules).price
    battle.gold -= tower.spent
    for soldier in tower.soldiers:
        soldier.x, soldier.y = x_of(cell), y_of(cell)
    add_to_planes(battle, rules, tower, 0)
    if blocks_walkers:
        _routes_changed(battle, rules)
    else:
        find_sites(battle, rules)
        _post_soldiers(battle, rules, tower)


@rule
def upgrade(battle: Battle, rules: Rules, tower: Tower) -> None:
    remove_from_planes(battle, rules, tower)
    tower.level += 1
    tower.spent += stats_of(tower, rules).price
    battle.gold -= stats_of(tower, rules).price
    add_to_planes(battle, rules, tower, 0)
    _post_soldiers(battle, rules, tower)


@rule
def sell(battle: Battle, rules: Rules, cell: int) -> None:
    """The bag must have room for its gem."""
    board, index = battle.board, battle.board.tower_at[cell]
    tower = battle.towers[index]
    remove_from_planes(battle, rules, tower)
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


@rule
def remove_from_planes(battle: Battle, rules: Rules, tower: Tower) -> None:
    """Call this before changing a tower's reach, and `add_to_planes` after."""
    _spread_firepower(battle, rules, tower, -firepower_of(tower, rules))
    battle.planes[Plane.GEM_TOWER + tower.kind][tower.cell] = 0
    battle.planes[Plane.GEM][tower.cell] = 0


@rule
def add_to_planes(battle: Battle, rules: Rules, tower: Tower, already: int) -> None:
    """`already` is the tower's firepower that is in the planes."""
    _spread_firepower(battle, rules, tower, firepower_of(tower, rules) - already)
    shown = FULL * (tower.level + 3) // (UPGRADES + 3)
    battle.planes[Plane.GEM_TOWER + tower.kind][tower.cell] = shown
    if tower.kind == TowerKind.GEM:
        battle.planes[Plane.GEM][tower.cell] = (
            gem_strength(tower.gem) if tower.gem.damage else -FULL
        )


@rule
def firepower_of(tower: Tower, rules: Rules) -> int:
    """Its damage a second."""
    stats = stats_of(tower, rules)
    rate = hit_damage(tower, rules) * max(1, stats.soldiers) * TICKS_PER_SECOND // stats.interval
    return min(_MOST_FIREPOWER, rate)


@rule
def _spread_firepower(battle: Battle, rules: Rules, tower: Tower, change: int) -> None:
    """Changes `firepower` wherever the tower reaches, and computes its `cover`."""
    stats, firepower = stats_of(tower, rules), battle.board.firepower
    is_mortar = tower.kind == TowerKind.MORTAR
    centre = tower.aim if is_mortar else tower.cell
    span = ((stats.blast if is_mortar else stats.range) + _HALF_DIAGONAL) // CELL
    x, y = centre % WIDTH, centre // WIDTH
    clear(tower.cover)
    for row in range(max(0, y - span), min(HEIGHT, y + span + 1)):
        for cell in range(row * WIDTH + max(0, x - span), row * WIDTH + min(WIDTH, x + span + 1)):
            if reaches(tower, stats, cell):
                add_cell(tower.cover, cell)
                firepower[cell] += change
                shown = FULL * firepower[cell] // (firepower[cell] + _TYPICAL_FIREPOWER)
                battle.planes[Plane.DEFENDED][cell] = shown
            elif not is_aimed(tower.kind) and cells_within(
                centre, cell, stats.range + _HALF_DIAGONAL
            ):
                add_cell(tower.cover, cell)  # a corner of it is in range
