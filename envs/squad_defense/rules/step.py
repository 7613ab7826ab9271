"""Starts a battle, and runs the parts of a tick in order."""

from ....core.compile.compiler import rule
from ....core.compile.memory import as_bytes, local, lowest_bit, part
from ....core.compile.records import Array
from ....core.engine.prefetching import PrefetchQueue, enqueue
from ....core.grids import NOWHERE
from ....core.streams import seed_stream
from ...defense.orders import apply_click, clear_order
from ...defense.tally import battle_status, score
from ...defense.units import TICKS_PER_SECOND
from ..config import Rules
from ..generator import generate
from ..state import MAX_CHARACTERS, NEVER, NOBODY, Battle, When
from .attacks import act
from .board import enemies_of, init_board
from .effects import expire, trigger
from .enemies import move_enemies, remove_casualties, run_waves
from .orders import click, mask
from .squad import earn

MILESTONES = ("won", "stars", "lives", "waves", "kills", "placings", "abilities", "moves", "falls")

_USUAL_SCHEDULE = 640  # bytes


@rule
def start(battle: Battle, rules: Rules, seed: int) -> None:
    seed_stream(battle.stream, seed, 0)
    if battle.gate_count == 0:  # a level from a file is already in the blank state
        generate(battle, rules)
    clear_order(battle.order)
    for unit in battle.units:
        unit.cell = NOWHERE
    battle.tally.scheduled = battle.schedule.total
    battle.schedule.countdown = rules.pacing.first_wave
    battle.income_at, battle.next_expiry = rules.income_interval, NEVER
    init_board(battle, rules)


@rule
def tick(battle: Battle, rules: Rules) -> None:
    now = battle.tally.tick
    if now >= battle.income_at:
        battle.income_at += rules.income_interval
        earn(battle, rules, 1)
    run_waves(battle, rules)
    act(battle, rules, move_enemies(battle, rules))
    if now % TICKS_PER_SECOND == 0:
        pulsing = battle.pulsing
        while pulsing:
            trigger(battle, rules, lowest_bit(pulsing), When.SECOND, NOBODY)
            pulsing &= pulsing - 1
    if battle.casualties:
        remove_casualties(battle, rules)
    if now >= battle.next_expiry:
        expire(battle, rules)


@rule
def step(
    battle: Battle,
    rules: Rules,
    actions: Array[int],
    ticks: int,
    rewards: Array[float],
    illegal: Array[bool],
) -> None:
    prefetching_step(battle, rules, actions, ticks, rewards, illegal, local(PrefetchQueue))


@rule
def prefetching_step(
    battle: Battle,
    rules: Rules,
    actions: Array[int],
    ticks: int,
    rewards: Array[float],
    illegal: Array[bool],
    queue: PrefetchQueue,
) -> None:
    apply_click(battle, rules, actions[0], ticks, mask, click, tick, rewards, illegal, queue)


@rule
def wanted(battle: Battle, queue: PrefetchQueue, observed: bool) -> None:
    enqueue(queue, enemies_of(battle))
    enqueue(queue, battle.occupant)
    enqueue(queue, battle.watchers)
    enqueue(queue, battle.routes)
    half = MAX_CHARACTERS // 2  # the usual squad
    enqueue(queue, part(battle.units, 0, MAX_CHARACTERS if battle.squad >> half else half))
    enqueue(queue, part(as_bytes(battle.schedule), 0, _USUAL_SCHEDULE))
    if observed:
        enqueue(queue, battle.planes)


@rule
def status(battle: Battle, rules: Rules, seat: int) -> int:
    return battle_status(battle.tally)


@rule
def stars(battle: Battle) -> int:
    """The lives left after a win. With other than three lives, thirds of them, rounded up."""
    tally = battle.tally
    return (3 * tally.lives + tally.full_lives - 1) // tally.full_lives if tally.won else 0


@rule
def report(battle: Battle, rules: Rules, seat: int, out: Array[float]) -> None:
    tally, uses = battle.tally, 0
    for unit in battle.units:
        uses += unit.uses
    out[0], out[1], out[2], out[3] = score(tally), tally.won, stars(battle), tally.lives
    out[4], out[5], out[6] = battle.schedule.begun, tally.killed, battle.placings
    out[7], out[8], out[9] = uses, battle.moves, battle.falls
