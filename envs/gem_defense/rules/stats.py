"""A tower's numbers, and the cells that it reaches."""

from ....core.compile.compiler import rule
from ....core.compile.memory import clear, part
from ....core.compile.records import Array
from ....core.streams import CERTAIN
from ...defense.units import CELL
from ..config import Rules, TowerStats
from ..state import HEIGHT, WIDTH, Battle, Tower, TowerKind
from .geometry import add_cell, cells_within, on_line

_HALF_DIAGONAL = 182  # of a cell


@rule
def towers_of(battle: Battle) -> Array[Tower]:
    return part(battle.towers, 0, battle.tower_count)


@rule
def tower_on(battle: Battle, cell: int) -> Tower:
    return battle.towers[battle.board.tower_at[cell]]


@rule
def stats_of(tower: Tower, rules: Rules) -> TowerStats:
    return rules.tower_stats[tower.kind][tower.level]


@rule
def is_aimed(kind: int) -> bool:
    """Aimed towers fire where the player says. The others pick their own targets."""
    return kind >= TowerKind.LINE


@rule
def hit_damage(tower: Tower, rules: Rules) -> int:
    stats, has_gem = stats_of(tower, rules), tower.kind == TowerKind.GEM
    return tower.gem.damage * stats.power // CERTAIN if has_gem else stats.damage


@rule
def sale_value(tower: Tower, rules: Rules) -> int:
    return tower.spent * rules.towers.refund // CERTAIN


@rule
def reaches(tower: Tower, stats: TowerStats, cell: int) -> bool:
    """Whether the tower could hurt a monster at the centre of `cell`."""
    if tower.kind == TowerKind.LINE:
        return on_line(tower.cell, tower.aim, stats.range, cell)
    if tower.kind == TowerKind.MORTAR:
        return cells_within(tower.aim, cell, stats.blast)
    return cells_within(tower.cell, cell, stats.range)


@rule
def find_cover(tower: Tower, rules: Rules) -> None:
    """Marks the cells in which a monster may be in range. Call it when that changes."""
    stats, is_mortar = stats_of(tower, rules), tower.kind == TowerKind.MORTAR
    centre = tower.aim if is_mortar else tower.cell
    reach = (stats.blast if is_mortar else stats.range) + _HALF_DIAGONAL  # a corner may be in range
    x, y, span = centre % WIDTH, centre // WIDTH, reach // CELL
    aimed = is_aimed(tower.kind)
    clear(tower.cover)
    for row in range(max(0, y - span), min(HEIGHT, y + span + 1)):
        for cell in range(row * WIDTH + max(0, x - span), row * WIDTH + min(WIDTH, x + span + 1)):
            if reaches(tower, stats, cell) if aimed else cells_within(centre, cell, reach):
                add_cell(tower.cover, cell)
