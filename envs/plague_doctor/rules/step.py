"""A match from its start to its end: the order of a step, the mask and the score."""

from collections.abc import Sequence
from typing import Any

from ....core.compile.bit_sets import bit, has_bit
from ....core.compile.compiler import rule
from ....core.compile.memory import fill, local, local_ints, part
from ....core.compile.records import Array
from ....core.game import Status
from ....core.observe.rows import Row, as_row
from ....core.setup import Setup
from ....core.splits import MAX_REDRAWS, hash_layout, split_of
from ....core.streams import seed_stream
from ..config import Rules
from ..generator import draw_village
from ..state import (
    ACTS,
    AIMS,
    HEADS,
    MAX_ITEMS,
    MAX_SEATS,
    MOVES,
    NONE,
    TICK_RATE,
    Act,
    Aim,
    Box,
    Head,
    LeadKind,
    Move,
    Outcome,
    Village,
)
from .acts import acts_open, strike, survivor_act
from .deal import deal
from .inventory import carry_flame
from .leads import renew_lead, steps_left
from .memory import note_foes, note_items, note_props
from .movement import travel, turn
from .routes import FAR
from .sight import box_around, look, mark_light, take_aim
from .survey import Survey, fill_survey, items_in, tasks_in

_FIRST_ACT = MOVES + AIMS + 2


class Report(Row):
    score: float
    won: float
    tasks_done: float
    survivors_dead: float
    own_tally: float
    timed_out: float


@rule
def start(village: Village, rules: Rules, seed: int) -> None:
    seed_stream(village.stream, seed, 0)
    for _ in range(0 if rules.split == NONE else MAX_REDRAWS):
        draw_village(village.tiles, village.stream)
        if split_of(hash_layout(0, village.tiles)) == rules.split:
            break
    deal(village, rules)
    perceive(village, rules)


@rule
def perceive(village: Village, rules: Rules) -> None:
    """Brings what each living seat sees, aims at and remembers up to date."""
    mark_light(village, rules)
    survey = local(Survey)
    fill_survey(survey, village)
    for seat, player in enumerate(village.players):
        if player.health > 0:
            perceive_as(village, rules, seat, survey)


@rule
def perceive_as(village: Village, rules: Rules, seat: int, survey: Survey) -> None:
    player = village.players[seat]
    look(village, rules, seat)
    if not (player.doctor and rules.tracking):
        note_foes(village, player)
    note_props(village, rules, seat, tasks_in(survey, player.glance))
    if not player.doctor:
        nearby = items_in(survey, village, player.glance, local_ints(MAX_ITEMS))
        note_items(village, rules, seat, nearby)
        in_reach = tasks_in(survey, box_around(player, rules.items.reach, local(Box)))
        take_aim(village, rules, seat, nearby, in_reach)
    renew_lead(village, rules, seat)


@rule
def step(
    village: Village,
    rules: Rules,
    actions: Array[int],
    ticks: int,
    rewards: Array[float],
    illegal: Array[bool],
) -> None:
    """Survivors act, everyone turns, doctors strike, and then everyone moves."""
    ticks = min(ticks, rules.time_limit - village.tick)
    acts = local_ints(MAX_SEATS)
    for seat, player in enumerate(village.players):
        action = part(actions, seat * HEADS, HEADS)
        applies = has_bit(acts_open(village, player), action[Head.ACT])
        acts[seat] = action[Head.ACT] if applies else Act.NOTHING.value
        moves = action[Head.MOVE] + action[Head.AIM] + action[Head.SPRINT] > 0
        illegal[seat] = not applies or (player.health == 0 and moves)
    if ticks > 0:
        for seat in range(rules.survivors):
            survivor_act(village, rules, seat, acts[seat], ticks, rewards)
        for seat, player in enumerate(village.players):
            if player.health > 0 and player.working == NONE:
                turn(player, actions[seat * HEADS + Head.AIM], actions[seat * HEADS + Head.MOVE])
            if player.doctor and acts[seat] == Act.PRIMARY and village.done < rules.needed:
                strike(village, rules, seat, rewards)
        village.tick += ticks
        for seat in range(len(village.players)):
            _move(village, rules, seat, part(actions, seat * HEADS, HEADS), ticks, rewards)
        if rules.healing:
            _heal(village, rules, ticks, rewards)
        _check_ending(village, rules, rewards)
    perceive(village, rules)


def hold(village: Village, seat: int, heads: Sequence[int]) -> list[int]:
    """An action, one tick later. Work at a coffin goes on, and any other act is done once."""
    working = village.players[seat].working != NONE
    return [*heads[: Head.ACT], Act.USE if working else Act.NOTHING]


@rule
def _move(
    village: Village, rules: Rules, seat: int, action: Array[int], ticks: int, rewards: Array[float]
) -> None:
    """Work at a coffin holds a survivor still."""
    player = village.players[seat]
    if player.health == 0:
        return
    before = player.lead.steps
    move = action[Head.MOVE] if player.working == NONE else Move.STAND.value
    travel(village.tiles, rules, player, move, action[Head.SPRINT] == 1, ticks)
    carry_flame(village, player)
    after = steps_left(village, player)
    if player.lead.kind != LeadKind.NOTHING and before < FAR:
        rewards[seat] += rules.rewards.approach * (before - after if after < FAR else -1)


@rule
def _heal(village: Village, rules: Rules, ticks: int, rewards: Array[float]) -> None:
    """It takes back the rewards of the damage, or a doctor could earn without end."""
    before = (village.tick - ticks) * rules.healing // TICK_RATE
    most = village.tick * rules.healing // TICK_RATE - before
    for seat, player in enumerate(part(village.players, 0, rules.survivors)):
        gain = min(most, rules.survivor.health - player.health) * (player.health > 0)
        player.health += gain
        share = gain / rules.survivor.health
        rewards[seat] -= rules.rewards.damage_taken * share
        for doctor in range(rules.survivors, len(village.players)):
            rewards[doctor] -= rules.rewards.damage_dealt * share / rules.doctors


@rule
def living_survivors(village: Village, rules: Rules) -> int:
    living = 0
    for seat in range(rules.survivors):
        living += village.players[seat].health > 0
    return living


@rule
def outcome_of(village: Village, rules: Rules) -> int:
    if village.done >= rules.needed:
        return Outcome.SURVIVORS
    if living_survivors(village, rules) == 0:
        return Outcome.DOCTORS
    return Outcome.NOBODY if village.tick >= rules.time_limit else Outcome.OPEN


@rule
def _check_ending(village: Village, rules: Rules, rewards: Array[float]) -> None:
    village.outcome = outcome_of(village, rules)
    if village.outcome == Outcome.OPEN or village.outcome == Outcome.NOBODY:
        return
    for seat, player in enumerate(village.players):
        won = player.doctor == (village.outcome == Outcome.DOCTORS)
        rewards[seat] += rules.rewards.win if won else rules.rewards.loss


@rule
def status(village: Village, rules: Rules, seat: int) -> int:
    """Dead players keep playing until the end, so that they get their side's reward."""
    if village.outcome == Outcome.OPEN:
        return Status.PLAYING
    return Status.TRUNCATED if village.outcome == Outcome.NOBODY else Status.TERMINATED


@rule
def mask(village: Village, rules: Rules, seat: int, out: Array[int]) -> None:
    player = village.players[seat]
    fill(part(out, 0, _FIRST_ACT), int(player.health > 0))
    out[Move.STAND], out[MOVES + Aim.KEEP], out[MOVES + AIMS] = 1, 1, 1  # the last is to walk
    acts = acts_open(village, player)
    for act in range(ACTS):
        out[_FIRST_ACT + act] = has_bit(acts, act)


@rule
def _task_score(village: Village, rules: Rules) -> float:
    """The mean progress of the most advanced tasks, over as many as a win needs."""
    total, counted = 0.0, 0
    for _ in range(rules.needed):
        best, most = 0, -1.0
        for index, task in enumerate(village.tasks):
            if not has_bit(counted, index) and task.progress / task.goal > most:
                best, most = index, task.progress / task.goal
        counted |= bit(best)
        total += most
    return total / rules.needed


@rule
def _harm_score(village: Village, rules: Rules) -> float:
    """The share of the survivors' health that is gone."""
    health = 0
    for survivor in range(rules.survivors):
        health += village.players[survivor].health
    return 1 - health / (rules.survivors * rules.survivor.health)


@rule
def report(village: Village, rules: Rules, seat: int, out: Array[float]) -> None:
    player, row = village.players[seat], as_row(Report, out)
    row.score = _harm_score(village, rules) if player.doctor else _task_score(village, rules)
    row.won = village.outcome == (Outcome.DOCTORS if player.doctor else Outcome.SURVIVORS)
    row.tasks_done, row.own_tally = village.done, player.finished
    row.survivors_dead = rules.survivors - living_survivors(village, rules)
    row.timed_out = village.outcome == Outcome.NOBODY


def own_score(setup: Setup, seat: int, report: dict[str, float]) -> float:
    """The share of its side's goal that this seat finished: tasks for a survivor, or kills."""
    rules: Any = setup.plan.rules
    is_doctor = seat >= rules.survivors
    side = len(setup.plan.seats) - rules.survivors if is_doctor else rules.survivors
    if side == 1:
        return report["score"]
    return min(1.0, report["own_tally"] / (rules.survivors if is_doctor else rules.needed))
