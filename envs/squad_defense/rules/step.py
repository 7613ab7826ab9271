"""Starts a battle, and runs the parts of a tick in order."""

from ....core.compile.bit_sets import members
from ....core.compile.compiler import rule
from ....core.compile.records import Array
from ....core.grids import NOWHERE
from ....core.observe.rows import Row, as_row
from ....core.streams import seed_stream
from ...defense.orders import clear_order, step_of
from ...defense.tally import battle_status, score
from ...defense.units import TICKS_PER_SECOND
from ..config import Rules
from ..generator import generate
from ..state import NEVER, NOBODY, Battle, When
from .attacks import act
from .board import init_board
from .effects import expire, trigger
from .enemies import move_enemies, remove_casualties, run_waves
from .orders import click, mask
from .squad import earn


class Report(Row):
    score: float
    won: float
    stars: float
    lives: float
    waves: float
    kills: float
    placings: float
    abilities: float
    moves: float
    falls: float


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
    battle.income_at, battle.next_expiry = rules.currency.interval, NEVER
    init_board(battle, rules)


@rule
def tick(battle: Battle, rules: Rules) -> None:
    now = battle.tally.tick
    if now >= battle.income_at:
        battle.income_at += rules.currency.interval
        earn(battle, rules, 1)
    run_waves(battle, rules)
    act(battle, rules, move_enemies(battle, rules))
    if now % TICKS_PER_SECOND == 0:
        for who in members(battle.pulsing):
            trigger(battle, rules, who, When.SECOND, NOBODY)
    if battle.casualties:
        remove_casualties(battle, rules)
    if now >= battle.next_expiry:
        expire(battle, rules)


step = step_of(mask, click, tick)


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
    tally, row, uses = battle.tally, as_row(Report, out), 0
    for unit in battle.units:
        uses += unit.uses
    row.score, row.won, row.stars, row.lives = score(tally), tally.won, stars(battle), tally.lives
    row.waves, row.kills, row.placings = battle.schedule.begun, tally.killed, battle.placings
    row.abilities, row.moves, row.falls = uses, battle.moves, battle.falls
