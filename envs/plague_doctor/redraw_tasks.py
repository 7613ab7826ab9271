"""Draws anew what a seat cannot know of the tasks. `redraw.py` does the rest."""

from typing import Annotated

from ...core.compile.compiler import rule
from ...core.compile.memory import clear, fill, local, local_ints, part
from ...core.compile.records import Array, Record, i8
from ...core.streams import Stream, below, between, shuffle, weighted
from .config import Rules
from .generator import cells_of
from .rules.deal import draw_goal
from .rules.geometry import cell_at, middle_x, middle_y
from .rules.sight import sees_point
from .state import CELLS, MAX_PLINTHS, MAX_TASKS, NONE, LeadKind, Task, TaskKind, Tile, Village

_RANDOM = 1 << 16  # a rank is what matters most, times this, plus a random number below it


class _Plinth(Record):
    task: Task
    old_index: i8  # in `Village.tasks`, or NONE for a task that is new
    used: bool
    hidden_progress: bool


class _Plinths(Record):
    each: Annotated[Array[_Plinth], MAX_PLINTHS]


@rule
def redraw_tasks(village: Village, rules: Rules, seat: int, stream: Stream) -> None:
    """The tasks stay in the order of their cells, so their indexes change."""
    cells = cells_of(village.tiles, Tile.PLINTH, local_ints(CELLS))
    plinths = part(local(_Plinths).each, 0, len(cells))
    _shuffle_unseen_own_tasks(village, seat, stream)
    _keep_known(village, rules, seat, stream, cells, plinths)
    _place_unknown(village, rules, seat, stream, cells, plinths)
    _choose_done(village, stream, plinths)
    for plinth in plinths:
        if plinth.used and plinth.task.owner == NONE:
            plinth.task.owner = _choose_owner(village, rules, seat, stream, plinths, plinth.task)
    _renumber(village, rules, seat, plinths)


@rule
def _shuffle_unseen_own_tasks(village: Village, seat: int, stream: Stream) -> None:
    """The seat knows its flags and its list, but not which is which until it sees the prop."""
    keys, count, known = local_ints(MAX_TASKS), 0, village.players[seat].known
    for index, task in enumerate(village.tasks):
        if task.owner == seat and not task.done and not known >> index & 1:
            # Only a coffin has a goal above 7, and its progress is 0 while nobody is at it.
            key, place = (task.goal * 8 + task.progress % 8) * 4 + task.kind, count
            while place > 0 and keys[place - 1] > key:  # sorted, to forget the old order
                keys[place], place = keys[place - 1], place - 1
            keys[place], count = key, count + 1
    shuffle(stream, part(keys, 0, count))
    for index, task in enumerate(village.tasks):
        if task.owner == seat and not task.done and not known >> index & 1:
            count -= 1
            task.kind, task.progress, task.goal = (
                keys[count] % 4,
                keys[count] // 4 % 8,
                keys[count] // 32,
            )


@rule
def _is_seen_at_work(village: Village, seat: int, task: Task, index: int) -> bool:
    player = village.players[seat]
    seen = player.health > 0 and player.sees >> task.owner & 1 == 1
    return seen and village.players[task.owner].working == index


@rule
def _keep_known(
    village: Village,
    rules: Rules,
    seat: int,
    stream: Stream,
    cells: Array[int],
    plinths: Array[_Plinth],
) -> None:
    """Its own tasks, the props that it has seen, and each coffin at which it sees someone work."""
    player, at = village.players[seat], 0
    for index, old in enumerate(village.tasks):
        own, worked = old.owner == seat, _is_seen_at_work(village, seat, old, index)
        if not (own or worked or player.known >> index & 1):
            continue
        while cells[at] != cell_at(old.x, old.y):
            at += 1
        plinth, task = plinths[at], plinths[at].task
        plinth.used, plinth.old_index = True, index
        task.x, task.y, task.kind = old.x, old.y, old.kind
        task.owner = old.owner if own or worked else NONE
        seen = sees_point(village, rules, player, old.x, old.y)
        if own or seen:
            task.progress, task.goal, task.done = old.progress, old.goal, old.done
            task.burning = old.burning if seen else _first_skulls(task)
        else:
            task.goal, plinth.hidden_progress = draw_goal(rules, stream, task.kind), not worked
            task.progress = between(stream, 1, task.goal - 1) if worked else 0


@rule
def _first_skulls(task: Task) -> int:
    return (1 << task.progress) - 1 if task.kind == TaskKind.SKULLS else 0


@rule
def _place_unknown(
    village: Village,
    rules: Rules,
    seat: int,
    stream: Stream,
    cells: Array[int],
    plinths: Array[_Plinth],
) -> None:
    """The tasks that are left, on free plinths that are out of sight."""
    missing, ranks, count = local_ints(3), local_ints(MAX_PLINTHS), len(village.tasks)
    for kind in range(3):
        missing[kind] = rules.survivors * rules.task_counts[kind]
    for at, plinth in enumerate(plinths):
        missing[plinth.task.kind] -= plinth.used
        count -= plinth.used
        x, y = middle_x(cells[at]), middle_y(cells[at])
        unseen = not sees_point(village, rules, village.players[seat], x, y)
        ranks[at] = (not plinth.used) * (1 + unseen * _RANDOM + below(stream, _RANDOM))
    for _ in range(count):
        at = _take_best(ranks)
        plinth, task = plinths[at], plinths[at].task
        plinth.used, plinth.old_index, plinth.hidden_progress = True, NONE, True
        task.x, task.y, task.owner = middle_x(cells[at]), middle_y(cells[at]), NONE
        task.kind = weighted(stream, missing)
        task.goal = draw_goal(rules, stream, task.kind)
        missing[task.kind] -= 1


@rule
def _take_best(ranks: Array[int]) -> int:
    best = 0
    for index, rank in enumerate(ranks):
        best = index if rank > ranks[best] else best
    ranks[best] = 0
    return best


@rule
def _choose_done(village: Village, stream: Stream, plinths: Array[_Plinth]) -> None:
    """Everyone knows how many tasks are done. Potions take longest, so they are chosen last."""
    ranks, count = local_ints(MAX_PLINTHS), village.done
    for at, plinth in enumerate(plinths):
        count -= plinth.task.done
        if plinth.hidden_progress:
            ranks[at] = 1 + (plinth.task.kind != TaskKind.POTION) * _RANDOM + below(stream, _RANDOM)
    for _ in range(count):
        task = plinths[_take_best(ranks)].task
        task.progress, task.done = task.goal, True
        task.burning = _first_skulls(task)


@rule
def _choose_owner(
    village: Village, rules: Rules, seat: int, stream: Stream, plinths: Array[_Plinth], task: Task
) -> int:
    """Another survivor with the fewest tasks of this kind. An open task needs a living one."""
    ranks = local_ints(MAX_TASKS)
    for owner in range(rules.survivors):
        if owner == seat or (village.players[owner].health == 0 and not task.done):
            continue
        ranks[owner] = (MAX_TASKS + 1) * _RANDOM + below(stream, _RANDOM)
        for other in plinths:
            if other.used and other.task.owner == owner and other.task.kind == task.kind:
                ranks[owner] -= _RANDOM
    return _take_best(ranks)


@rule
def _renumber(village: Village, rules: Rules, seat: int, plinths: Array[_Plinth]) -> None:
    """Writes the tasks back, and mends each index into them that is kept."""
    player, new_index, count, known = village.players[seat], local_ints(MAX_TASKS), 0, 0
    fill(new_index, NONE)
    for plinth in plinths:
        if plinth.used:
            plinth.task.best = plinth.task.progress
            village.tasks[count] = plinth.task
            if plinth.old_index != NONE:
                new_index[plinth.old_index] = count
                known |= (player.known >> plinth.old_index & 1) << count
            count += 1
    player.known = known
    for index, other in enumerate(village.players):
        kept = other.working != NONE and player.sees >> index & 1 == 1
        other.working = new_index[other.working] if kept else NONE
    if player.health == 0:
        clear(player.lead)
        player.aimed_task = NONE
    if player.aimed_task != NONE and not player.doctor:
        player.aimed_task = new_index[player.aimed_task]
    if player.lead.kind == LeadKind.FLAG or player.lead.kind == LeadKind.TASK:
        player.lead.index = max(0, new_index[player.lead.index])
