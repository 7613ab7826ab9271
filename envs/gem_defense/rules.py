"""Starts a battle, and runs the parts of a tick in order."""

from ...core.compiler import rule
from ...core.memory import fill, part, prefetch
from ...core.records import Array
from ...core.streams import seed_stream
from ..defense.orders import apply_click, clear_order
from ..defense.tally import battle_status, score
from ..defense.waves import NONE_DUE, all_entered, count_down, take_due_enemy
from .attacks import fire, move_shots
from .board import init_board
from .config import Rules
from .generator import generate
from .monsters import earn, monsters_of, move_monsters, remove_casualties, spawn
from .observe import update_forecast
from .orders import click, mask
from .soldiers import command_soldiers
from .state import MAX_MONSTERS, Battle, TowerKind
from .towers import clear_rubble, towers_of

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
    clear_order(battle.order)
    init_board(battle, rules)
    update_forecast(battle, rules)


@rule
def step(
    battle: Battle,
    rules: Rules,
    actions: Array[int],
    ticks: int,
    rewards: Array[float],
    illegal: Array[bool],
) -> None:
    apply_click(battle, rules, actions[0], ticks, mask, click, tick, rewards, illegal)


@rule
def tick(battle: Battle, rules: Rules) -> None:
    tally = battle.tally
    battle.mana = min(rules.most_mana, battle.mana + rules.mana_a_tick)
    clear_rubble(battle, rules)
    _spawn_due(battle, rules)
    move_monsters(battle, rules)
    for tower in towers_of(battle):
        if tower.kind == TowerKind.BARRACKS:
            command_soldiers(battle, rules, tower)
        elif tower.ready_at <= tally.tick:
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
        update_forecast(battle, rules)
    while battle.monster_count < MAX_MONSTERS:
        due = take_due_enemy(schedule, now)
        if due == NONE_DUE:
            return
        spawn(battle, rules, schedule.groups[due])


@rule
def prefetch_step(battle: Battle) -> None:
    """Most of a state is room for towers, monsters and shots that are not there."""
    prefetch(towers_of(battle))
    prefetch(monsters_of(battle))
    prefetch(part(battle.shots, 0, battle.shot_count))
    prefetch(battle.board.onward)
    prefetch(part(battle.schedule.groups, 0, 1))
    prefetch(part(battle.board.terrain, 0, 1))
    prefetch(battle.bag)
    prefetch(battle.planes)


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
