"""When and where the bot casts its spells."""

from ....core.compile.compiler import rule
from ....core.compile.memory import part
from ....core.compile.records import Array
from ....core.grids import NOWHERE
from ....core.streams import CERTAIN
from ...defense.routes import cell_at
from ...defense.units import CELL, TICKS_PER_SECOND
from ..config import Rules
from ..rules.geometry import x_of, y_of
from ..rules.monsters import is_near, monsters_of
from ..rules.orders import can_cast
from ..state import WIDTH, Battle, Command, Monster, Spell

_NEAR_BASE = 3 * CELL


@rule
def choose_spell(battle: Battle, rules: Rules, biases: Array[float]) -> int:
    """A spell's command, or `WAIT`. Mana is kept for crowds and for monsters about to get in.

    `biases` multiplies what each spell seems worth.
    """
    weights = rules.weights
    engaged = near_base = False
    for monster in monsters_of(battle):
        engaged = engaged or _firepower_at(battle, monster) > 0
        near_base = near_base or monster.way_left < _NEAR_BASE
    enough = weights.fireball_near_base if near_base else weights.fireball
    if _is_worth(battle, rules, Spell.FIREBALL, int(enough / biases[Spell.FIREBALL])):
        return Command.FIREBALL
    if engaged and can_cast(battle, rules, Spell.BOOST):
        spare = battle.mana * 10 >= rules.spells.most_mana * 9
        enough = weights.boost_with_spare_mana if spare else weights.boost
        if _pressure(battle, rules) * CERTAIN >= int(enough / biases[Spell.BOOST]) * 100:
            return Command.BOOST
    enough = int(weights.freeze / biases[Spell.FREEZE])
    if _is_worth(battle, rules, Spell.FREEZE, enough) and _pressure(battle, rules) >= 100:
        return Command.FREEZE
    return Command.WAIT


@rule
def _is_worth(battle: Battle, rules: Rules, spell: int, fireballs: int) -> bool:
    """`fireballs` is in 10,000ths."""
    if not can_cast(battle, rules, spell):
        return False
    worth = _worth(battle, rules, spell, best_spot(battle, rules, spell))
    return worth * CERTAIN >= fireballs * rules.spell_stats[Spell.FIREBALL].damage


@rule
def _firepower_at(battle: Battle, monster: Monster) -> int:
    return battle.board.firepower[cell_at(monster.walker.x, monster.walker.y, WIDTH)]


@rule
def _pressure(battle: Battle, rules: Rules) -> int:
    """The worst ratio, in percent, of a crowd's health to the damage left on its route."""
    board, worst = battle.board, 0
    for monster in monsters_of(battle):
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
    """Roughly the damage that a cast on `cell` would cause."""
    stats, total, firepower = rules.spell_stats[spell], 0, 0
    for monster in monsters_of(battle):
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
    for monster in monsters_of(battle):
        cell = cell_at(monster.walker.x, monster.walker.y, WIDTH)
        worth = _worth(battle, rules, spell, cell)
        if worth > most:
            best, most = cell, worth
    return best
