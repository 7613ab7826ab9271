"""The default observation: board planes, the half-made order, the bag and the coming waves."""

from typing import Annotated

from ....core.compile.compiler import rule
from ....core.compile.memory import as_bytes, clear, local, part
from ....core.compile.records import Array, Record, f32
from ....core.grids import NOWHERE
from ....core.observe.int8_rows import write_scaled
from ....core.observe.layout import Layout
from ...defense.features import squash
from ...defense.routes import cell_at
from ...defense.units import CELL, TICKS_PER_SECOND
from ...defense.waves import wave_count
from ..config import Rules
from ..rules.board import FULL
from ..rules.monsters import health_of, monsters_of
from ..state import (
    BAG_SLOTS,
    CELLS,
    COMMANDS,
    FORECAST_TRAITS,
    HEIGHT,
    KEPT_PLANES,
    SPELLS,
    WIDTH,
    Battle,
    Command,
    Plane,
    Power,
    Spell,
)

GEM_COLUMNS = ("damage", *(power.name.lower() for power in Power))
_STATUS = ("gold", "mana", "lives", "kills", "waves", "countdown", "entering", "crowd", "boost")

LAYOUT = Layout(
    board=([plane.name.lower() for plane in Plane], HEIGHT, WIDTH),
    bag=(BAG_SLOTS, GEM_COLUMNS),
    waves=(["current", "next", "after_next"], FORECAST_TRAITS),
    order=([command.name.lower() for command in Command],),
    cooldowns=([spell.name.lower() for spell in Spell],),
    status=(_STATUS,),
)

_BAG, _WAVES, _ORDER, _COOLDOWNS, _STATUS_AT = (
    LAYOUT[name].slice.start for name in ("bag", "waves", "order", "cooldowns", "status")
)
_TRAITS = len(FORECAST_TRAITS)


class _Crowds(Record):
    """The planes of walkers and of flyers, while they are summed."""

    sizes: Annotated[Array[f32], 2 * CELLS]


@rule
def observe_crowds(battle: Battle, rules: Rules, out: Array[float]) -> None:
    """Writes into two zeroed planes. Each monster adds more if it has more health."""
    sizes = local(_Crowds).sizes
    for monster in monsters_of(battle):
        at = rules.monsters[monster.kind].flying * CELLS
        at += cell_at(monster.walker.x, monster.walker.y, WIDTH)
        out[at] = sizes[at] = min(1.0, sizes[at] + 0.125 + 0.75 * squash(monster.health, 400))


@rule
def observe(battle: Battle, rules: Rules, seat: int, out: Array[float]) -> None:
    write_scaled(out, 0, as_bytes(battle.planes), FULL)
    clear(part(out, KEPT_PLANES * CELLS, _BAG - KEPT_PLANES * CELLS))
    observe_crowds(battle, rules, part(out, Plane.WALKERS * CELLS, 2 * CELLS))
    if battle.order.cell != NOWHERE:
        out[Plane.CHOSEN * CELLS + battle.order.cell] = 1.0
    write_scaled(out, _BAG, battle.bag_sight, FULL)
    write_scaled(out, _WAVES, battle.forecast, FULL)
    clear(part(out, _ORDER, COMMANDS))
    out[_ORDER + battle.order.command] = 1.0
    tally, schedule = battle.tally, battle.schedule
    for spell in range(SPELLS):
        left = max(0, battle.spell_ready_at[spell] - tally.tick)
        out[_COOLDOWNS + spell] = left / max(1, rules.spells[spell].cooldown)
    out[_STATUS_AT] = squash(battle.gold, 150)
    out[_STATUS_AT + 1] = battle.mana / rules.most_mana
    out[_STATUS_AT + 2] = tally.lives / tally.full_lives
    out[_STATUS_AT + 3] = tally.killed / tally.scheduled
    out[_STATUS_AT + 4] = schedule.begun / wave_count(schedule)
    out[_STATUS_AT + 5] = squash(schedule.countdown, 5 * TICKS_PER_SECOND)
    out[_STATUS_AT + 6] = squash(schedule.entering, 10)
    out[_STATUS_AT + 7] = squash(battle.monster_count, 10)
    out[_STATUS_AT + 8] = squash(max(0, battle.boosted - tally.tick), 2 * TICKS_PER_SECOND)


@rule
def update_forecast(battle: Battle, rules: Rules) -> None:
    """Summarises the current wave and those in view, by trait rather than by kind of monster."""
    schedule = battle.schedule
    clear(battle.forecast)
    for ahead in range(1 + rules.waves_ahead):
        count = health = flying = armour = speed = lives = 0
        for group in part(schedule.groups, 0, schedule.size):
            if group.wave == schedule.begun - 1 + ahead:
                kind, share = rules.monsters[group.kind], group.count
                count += share
                health += share * health_of(group, rules)
                flying += share * kind.flying
                armour += share * kind.armour
                speed += share * kind.speed
                lives = max(lives, kind.lives)
        if count > 0:
            features = part(battle.forecast, ahead * _TRAITS, _TRAITS)
            features[0] = FULL * count // (count + 15)
            features[1] = FULL * health // (health + 3000)
            features[2] = FULL * flying // count
            features[3] = FULL * armour // (armour + 5 * count)
            features[4] = FULL * speed // (speed + count * CELL // 4)
            features[5] = FULL * lives // (lives + 3)
