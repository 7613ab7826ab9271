"""The default observation: board planes, the half-made order, the bag and the coming waves."""

from typing import Annotated

from ....core.compile.compiler import rule
from ....core.compile.memory import as_bytes, clear, local
from ....core.compile.records import Array, Record, f32
from ....core.grids import NOWHERE
from ....core.observe.layout import Layout
from ....core.observe.rows import Row, as_row, take, write_scaled
from ...defense.features import squash
from ...defense.routes import cell_at
from ...defense.units import TICKS_PER_SECOND
from ...defense.waves import wave_count
from ..config import Rules
from ..rules.monsters import monsters_of
from ..state import (
    BAG_SLOTS,
    CELLS,
    COMMANDS,
    HEIGHT,
    KEPT_PLANES,
    SPELLS,
    WIDTH,
    Battle,
    Command,
    GemRow,
    Plane,
    Spell,
    WaveRow,
)
from .planes import FULL


class _Status(Row):
    gold: float
    mana: float
    lives: float
    kills: float
    waves: float
    countdown: float
    entering: float
    crowd: float
    boost: float


LAYOUT = Layout(
    board=(Plane, HEIGHT, WIDTH),
    bag=(BAG_SLOTS, GemRow),
    waves=(["current", "next", "after_next"], WaveRow),
    order=Command,
    cooldowns=Spell,
    status=_Status,
)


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
    kept, out = take(out, KEPT_PLANES * CELLS)
    write_scaled(kept, as_bytes(battle.planes), FULL)
    clear(out)
    crowds, out = take(out, 2 * CELLS)
    observe_crowds(battle, rules, crowds)
    chosen, out = take(out, CELLS)
    if battle.order.cell != NOWHERE:
        chosen[battle.order.cell] = 1.0
    bag, out = take(out, len(battle.bag_sight))
    write_scaled(bag, battle.bag_sight, FULL)
    waves, out = take(out, len(battle.forecast))
    write_scaled(waves, battle.forecast, FULL)
    order, out = take(out, COMMANDS)
    order[battle.order.command] = 1.0
    cooldowns, out = take(out, SPELLS)
    for spell in range(SPELLS):
        left = max(0, battle.spell_ready_at[spell] - battle.tally.tick)
        cooldowns[spell] = left / max(1, rules.spell_stats[spell].cooldown)
    tally, schedule, row = battle.tally, battle.schedule, as_row(_Status, out)
    row.gold, row.mana = squash(battle.gold, 150), battle.mana / rules.spells.most_mana
    row.lives, row.kills = tally.lives / tally.full_lives, tally.killed / tally.scheduled
    row.waves = schedule.begun / wave_count(schedule)
    row.countdown = squash(schedule.countdown, 5 * TICKS_PER_SECOND)
    row.entering, row.crowd = squash(schedule.entering, 10), squash(battle.monster_count, 10)
    row.boost = squash(max(0, battle.boosted - tally.tick), 2 * TICKS_PER_SECOND)
