"""Starts a battle, and runs the parts of a tick in order."""

from ....core.compile.bit_sets import members
from ....core.compile.compiler import rule
from ....core.compile.memory import fill
from ....core.compile.records import Array
from ....core.observe.rows import Row, as_row
from ....core.streams import seed_stream
from ...defense.orders import clear_order, step_of
from ...defense.tally import battle_status, score
from ...defense.waves import NONE_DUE, all_entered, count_down, take_due_enemy
from ..config import Rules
from ..generator import generate
from ..observe.planes import show_forecast
from ..state import MAX_MONSTERS, NEVER, Battle, TowerKind
from .attacks import alert_towers, fire, move_shots
from .board import init_board
from .monsters import earn, move_monsters, remove_casualties, spawn
from .orders import click, mask
from .soldiers import command_soldiers
from .towers import clear_rubble


class Report(Row):
    score: float
    won: float
    waves: float
    kills: float
    lives: float
    towers_built: float
    gems_combined: float


@rule
def start(battle: Battle, rules: Rules, seed: int) -> None:
    if battle.schedule.size == 0:  # a level from a file is already in the blank state
        generate(battle, rules, seed)
    seed_stream(battle.stream, seed, 0)
    tally = battle.tally
    tally.tick_limit, tally.scheduled = rules.time_limit, battle.schedule.total
    tally.lives = tally.full_lives = rules.lives
    battle.gold, battle.mana = rules.gold, min(rules.spells.mana, rules.spells.most_mana)
    battle.schedule.countdown = rules.pacing.first_wave
    fill(battle.spell_cast_at, NEVER)
    clear_order(battle.order)
    init_board(battle, rules)
    show_forecast(battle, rules)


@rule
def tick(battle: Battle, rules: Rules) -> None:
    tally = battle.tally
    battle.mana = min(rules.spells.most_mana, battle.mana + rules.spells.mana_a_tick)
    clear_rubble(battle, rules)
    _spawn_due(battle, rules)
    move_monsters(battle, rules)
    for index in members(alert_towers(battle)):
        tower = battle.towers[index]
        if tower.kind == TowerKind.BARRACKS:
            command_soldiers(battle, rules, tower)
        else:
            fire(battle, rules, tower)
    move_shots(battle, rules)
    if battle.casualties:
        remove_casualties(battle, rules)
    tally.won = battle.monster_count == 0 and all_entered(battle.schedule) and tally.lives > 0


@rule
def _spawn_due(battle: Battle, rules: Rules) -> None:
    schedule, now = battle.schedule, battle.tally.tick
    if count_down(schedule, rules.pacing, now, battle.monster_count == 0):
        earn(battle, rules.wave_gold if schedule.begun > 1 else 0)
        show_forecast(battle, rules)
    while battle.monster_count < MAX_MONSTERS:
        due = take_due_enemy(schedule, now)
        if due == NONE_DUE:
            return
        spawn(battle, rules, schedule.groups[due])


step = step_of(mask, click, tick)


@rule
def status(battle: Battle, rules: Rules, seat: int) -> int:
    return battle_status(battle.tally)


@rule
def report(battle: Battle, rules: Rules, seat: int, out: Array[float]) -> None:
    tally, row = battle.tally, as_row(Report, out)
    row.score, row.won, row.waves = score(tally), tally.won, battle.schedule.begun
    row.kills, row.lives = tally.killed, tally.lives
    row.towers_built, row.gems_combined = battle.built, battle.combined
