"""When the bot uses an ability. It reads the effects, so it works for any character."""

from ....core.compile.compiler import rule
from ....core.compile.memory import local, local_ints
from ....core.grids import NOWHERE
from ..config import OWN_RANGE, TARGET, Effect, Rules
from ..rules.board import find_routes, mark_barrier_sites, mark_pattern, pattern_of
from ..rules.effects import is_charged
from ..rules.squad import effects_of, ground_kind
from ..state import CELLS, NOBODY, Battle, Do, Routes, enemies_of, gates_of, standing_of
from .model import PERCENT, Model, build_model, strength

HUNDREDS = 100  # the unit of a `trigger`
CLOSE = 3  # steps from a base at which any enemy is reason enough


@rule
def wants_ability(battle: Battle, rules: Rules, who: int) -> bool:
    if not is_charged(battle, who):
        return False
    character = rules.characters[who]
    if character.barrier >= 0:
        model = local(Model)
        build_model(model, battle, rules, NOBODY)
        return barrier_site(model, battle, rules, who) != NOWHERE
    for effect in effects_of(character.ability):
        if _health_affected(battle, rules, who, effect) >= rules.weights.trigger[who] * HUNDREDS:
            return True
    return False


@rule
def _health_affected(battle: Battle, rules: Rules, who: int, effect: Effect) -> int:
    """How much health, of enemies or missing from allies, the effect has to work on."""
    unit, plenty = battle.units[who], rules.weights.trigger[who] * HUNDREDS
    if effect.do == Do.CURRENCY:
        return plenty if battle.standing_count < battle.limit else 0
    area = effect.range if effect.do == Do.RANGE else effect.area
    inside = local_ints(CELLS)
    mark_pattern(
        inside,
        pattern_of(rules, unit, OWN_RANGE if area == TARGET else area),
        unit.cell,
        unit.facing,
    )
    helped = missing = 0
    for ally in standing_of(battle):
        if inside[battle.units[ally].cell]:
            helped |= 1 << ally
            missing += rules.characters[ally].health - battle.units[ally].health
    if effect.do == Do.HEAL:
        return missing
    direct, total = effect.do == Do.RANGE or Do.DAMAGE <= effect.do <= Do.PUSH, 0
    for enemy in enemies_of(battle):
        flying = enemy.flying
        reached = inside[enemy.cell] if direct else battle.watchers[enemy.cell] & helped
        if reached and (ground_kind(rules, who) or not flying):
            near = battle.routes[flying * 1].distances[enemy.cell] <= CLOSE
            total += plenty if near and enemy.held_by == NOBODY else enemy.health
    return total


@rule
def barrier_site(model: Model, battle: Battle, rules: Rules, who: int) -> int:
    """The cell that would send enemies under the most fire, or `NOWHERE` if none would help."""
    sites, trial = local_ints(CELLS), local(Routes)
    if battle.enemy_count == 0 or not mark_barrier_sites(sites, battle, rules, who):
        return NOWHERE
    best = NOWHERE
    least = _danger(model, battle, rules, battle.routes[0]) * PERCENT // rules.weights.detour
    for cell in range(CELLS):
        if sites[cell] and model.layers[0].need[cell]:
            find_routes(trial, battle.terrain, False, cell)
            danger = _danger(model, battle, rules, trial)
            if danger < least:
                best, least = cell, danger
    return best


@rule
def _danger(model: Model, battle: Battle, rules: Rules, routes: Routes) -> int:
    total = 0
    for gate, cell in enumerate(gates_of(battle)):
        threat = battle.routes[0].incoming[gate] + rules.weights.quiet_lane
        total += _unmet(model, rules, routes, cell, threat)
    for enemy in enemies_of(battle):
        kind = rules.kinds[enemy.kind]
        if not kind.flying and enemy.held_by == NOBODY:
            total += _unmet(model, rules, routes, enemy.cell, kind.threat)
    return total


@rule
def _unmet(model: Model, rules: Rules, routes: Routes, cell: int, threat: int) -> int:
    met = strength(model, rules, routes.onward, cell, 0) + 20 * routes.distances[cell]
    return threat * 1_000_000 // (met + PERCENT)
