"""Gem Defense from start to end: the order of things within a tick."""

from ...core.compiler import rule
from ...core.memory import fill
from ...core.records import Array
from ...core.streams import seed_stream
from ..defense.orders import drop, take_click
from ..defense.tally import battle_status, score
from ..defense.waves import NONE_DUE, admit, all_entered, count_down
from .attacks import fire, move_shots
from .board import survey
from .generator import generate
from .monsters import earn, move_monsters, remove_casualties, spawn
from .observe import show_forecast
from .orders import click, mask
from .soldiers import command_soldiers
from .state import MAX_MONSTERS, Battle, TowerKind
from .tables import Rules
from .towers import clear_rubble, standing

MILESTONES = ("won", "waves", "kills", "lives", "towers_built", "gems_combined")

NEVER = -1


@rule
def start(battle: Battle, rules: Rules, seed: int) -> None:
    if battle.schedule.size == 0:  # a level from a file is already in the blank state
        generate(battle, rules, seed)
    seed_stream(battle.stream, seed, 0)
    tally = battle.tally
    tally.tick_limit, tally.scheduled = rules.tick_limit, battle.schedule.total
    tally.lives = tally.full_lives = rules.lives
    battle.gold, battle.mana = rules.gold, rules.mana
    battle.schedule.countdown = rules.pacing.first_wave
    fill(battle.spell_cast_at, NEVER)
    drop(battle.order)
    survey(battle, rules)
    show_forecast(battle, rules)


@rule
def step(
    battle: Battle,
    rules: Rules,
    actions: Array[int],
    ticks: int,
    rewards: Array[float],
    illegal: Array[bool],
) -> None:
    take_click(battle, rules, actions[0], ticks, mask, click, tick, rewards, illegal)


@rule
def tick(battle: Battle, rules: Rules) -> None:
    tally = battle.tally
    battle.mana = min(rules.most_mana, battle.mana + rules.mana_a_tick)
    clear_rubble(battle, rules)
    _let_in(battle, rules)
    move_monsters(battle, rules)
    for tower in standing(battle):
        if tower.kind == TowerKind.BARRACKS:
            command_soldiers(battle, rules, tower)
        elif tower.ready_at <= tally.tick:
            fire(battle, rules, tower)
    move_shots(battle, rules)
    if battle.casualties:
        remove_casualties(battle, rules)
    tally.won = battle.monster_count == 0 and all_entered(battle.schedule) and tally.lives > 0


@rule
def _let_in(battle: Battle, rules: Rules) -> None:
    schedule, now = battle.schedule, battle.tally.tick
    if count_down(schedule, rules.pacing, now, battle.monster_count == 0):
        earn(battle, rules.wave_gold if schedule.begun > 1 else 0)
        show_forecast(battle, rules)
    while battle.monster_count < MAX_MONSTERS:
        due = admit(schedule, now)
        if due == NONE_DUE:
            return
        spawn(battle, rules, schedule.groups[due])


@rule
def status(battle: Battle, rules: Rules, seat: int) -> int:
    return battle_status(battle.tally)


@rule
def report(battle: Battle, rules: Rules, seat: int, out: Array[float]) -> None:
    tally = battle.tally
    out[0] = score(tally)
    out[1] = tally.won
    out[2] = battle.schedule.begun
    out[3] = tally.killed
    out[4] = tally.lives
    out[5] = battle.built
    out[6] = battle.combined
