"""Starts a battle, and runs the parts of a tick in order."""

from ....core.compile.compiler import rule
from ....core.compile.memory import as_bytes, fill, local, lowest_bit, part
from ....core.compile.records import Array
from ....core.engine.prefetching import PrefetchQueue, enqueue
from ....core.streams import seed_stream
from ...defense.orders import apply_click, clear_order
from ...defense.tally import battle_status, score
from ...defense.waves import NONE_DUE, all_entered, count_down, take_due_enemy
from ..config import Rules
from ..generator import generate
from ..observe.with_hints import update_forecast
from ..state import MAX_MONSTERS, Battle, TowerKind
from .attacks import alert_towers, fire, move_shots
from .board import init_board
from .monsters import earn, monsters_of, move_monsters, remove_casualties, spawn
from .orders import click, mask
from .soldiers import command_soldiers
from .towers import clear_rubble, towers_of

MILESTONES = ("won", "waves", "kills", "lives", "towers_built", "gems_combined")

NEVER = -1
_USUAL_SCHEDULE = 640  # bytes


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
def tick(battle: Battle, rules: Rules) -> None:
    tally = battle.tally
    battle.mana = min(rules.most_mana, battle.mana + rules.mana_a_tick)
    clear_rubble(battle, rules)
    _spawn_due(battle, rules)
    move_monsters(battle, rules)
    alert = alert_towers(battle)
    while alert:
        tower = battle.towers[lowest_bit(alert)]
        alert &= alert - 1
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
        update_forecast(battle, rules)
    while battle.monster_count < MAX_MONSTERS:
        due = take_due_enemy(schedule, now)
        if due == NONE_DUE:
            return
        spawn(battle, rules, schedule.groups[due])


@rule
def wanted(battle: Battle, queue: PrefetchQueue, observed: bool) -> None:
    """Most of a state is room for towers, monsters and shots that are not there."""
    enqueue(queue, towers_of(battle))
    enqueue(queue, monsters_of(battle))
    enqueue(queue, part(battle.shots, 0, battle.shot_count))
    enqueue(queue, battle.board.onward)
    enqueue(queue, part(as_bytes(battle.schedule), 0, _USUAL_SCHEDULE))
    enqueue(queue, battle.board.gates)
    if observed:
        enqueue(queue, battle.planes)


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
