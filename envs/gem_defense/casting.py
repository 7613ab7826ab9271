"""When and where the bot casts its spells."""

from ...core.compiler import rule
from ...core.grids import NOWHERE
from ...core.memory import part
from ..defense.routes import cell_at
from ..defense.units import CELL, TICKS_PER_SECOND
from .geometry import x_of, y_of
from .monsters import is_near, on_board
from .orders import can_cast
from .state import WIDTH, Battle, Command, Monster, Spell
from .tables import Rules

_NEAR_BASE = 3 * CELL


@rule
def choose_spell(battle: Battle, rules: Rules) -> int:
    """A spell's command, or `WAIT`. It spends freely only when mana would go to waste."""
    pressure, engaged, nearest = _pressure(battle, rules), 0, 1 << 30
    for monster in on_board(battle):
        engaged += _firepower_at(battle, monster) > 0
        nearest = min(nearest, monster.way_left)
    spare = battle.mana * 10 >= rules.most_mana * 9
    if can_cast(battle, rules, Spell.FIREBALL):
        worth = _worth(battle, rules, Spell.FIREBALL, best_spot(battle, rules, Spell.FIREBALL))
        enough = rules.spells[Spell.FIREBALL].damage * (2 if nearest < _NEAR_BASE else 5)
        if worth >= enough and (pressure >= 70 or spare or nearest < _NEAR_BASE):
            return Command.FIREBALL
    if can_cast(battle, rules, Spell.BOOST) and pressure >= (70 if spare else 100) and engaged >= 1:
        return Command.BOOST
    if can_cast(battle, rules, Spell.FREEZE) and pressure >= 100:
        worth = _worth(battle, rules, Spell.FREEZE, best_spot(battle, rules, Spell.FREEZE))
        if worth >= 4 * rules.spells[Spell.FIREBALL].damage:
            return Command.FREEZE
    return Command.WAIT


@rule
def _firepower_at(battle: Battle, monster: Monster) -> int:
    return battle.board.firepower[cell_at(monster.walker.x, monster.walker.y, WIDTH)]


@rule
def _pressure(battle: Battle, rules: Rules) -> int:
    """The worst ratio, in percent, of the health ahead in a queue to the damage still to come."""
    board, worst = battle.board, 0
    for monster in on_board(battle):
        kind, firepower = rules.monsters[monster.kind], 0
        if kind.flying:
            firepower = _firepower_at(battle, monster) * monster.way_left // (2 * CELL)
        cell = NOWHERE if kind.flying else monster.walker.target
        while cell != NOWHERE:
            firepower += board.firepower[cell]
            cell = board.onward[cell]
        health = 0
        for other in part(battle.monsters, 0, battle.monster_count):
            if abs(other.way_left - monster.way_left) <= 2 * CELL:
                health += other.health
        damage = firepower * CELL // (kind.speed * TICKS_PER_SECOND)
        worst = max(worst, 100 * health // (damage + 1))
    return worst


@rule
def _worth(battle: Battle, rules: Rules, spell: int, cell: int) -> int:
    """Roughly the damage that a cast on `cell` would bring about."""
    stats, total, firepower = rules.spells[spell], 0, 0
    for monster in on_board(battle):
        if is_near(monster, x_of(cell), y_of(cell), stats.radius):
            if spell == Spell.FREEZE:
                total += monster.health
                firepower = max(firepower, _firepower_at(battle, monster))
            elif monster.health <= stats.damage and monster.way_left < _NEAR_BASE:
                total += 2 * stats.damage * rules.monsters[monster.kind].lives
            else:
                total += min(monster.health, stats.damage)
    if spell == Spell.FREEZE:
        return min(total, firepower * stats.time // TICKS_PER_SECOND)
    return total


@rule
def best_spot(battle: Battle, rules: Rules, spell: int) -> int:
    best, most = battle.board.base, 0
    for monster in on_board(battle):
        cell = cell_at(monster.walker.x, monster.walker.y, WIDTH)
        worth = _worth(battle, rules, spell, cell)
        if worth > most:
            best, most = cell, worth
    return best
