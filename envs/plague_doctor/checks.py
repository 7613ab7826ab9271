"""What must hold between the fields of a state from a file. `state.py` has their bounds.

Routes and lines of sight never test for the village's edge. So it must have its border of trees,
and every place that they start from or lead to must be inside that border.
"""

from typing import Any

import numpy as np

from ...core.files.state_checks import check_ranges, require, values
from ...core.setup import Setup
from .config import Rules
from .rules.deal import DEALING_ORDER
from .rules.movement import BODY
from .rules.routes import FAR, SOLID
from .rules.step import outcome_of
from .state import (
    CELLS,
    HEIGHT,
    LONG_AGO,
    MAX_PLINTHS,
    MAX_SEARCH_SPOTS,
    NONE,
    PUMPKINS_A_POTION,
    SPENT,
    TILE,
    WIDTH,
    ItemKind,
    LeadKind,
    TaskKind,
    Tile,
    Village,
)


def check_state(village: Village, setup: Setup) -> None:
    rules: Any = setup.plan.rules
    _check_map(village)
    _check_players(village, rules)
    _check_tasks(village, rules)
    _check_items(village, rules)
    _check_aims(village)
    _check_memories(village)
    _check_leads(village)
    check_ranges(village, {"outcome": {outcome_of(village, rules)}})


def _check_points(village: Village, path: str, inside: Any = True) -> None:
    """Each point at `path` is in the village. Where `inside` is true, it is not on the border."""
    margin = TILE * np.asarray(inside, np.int64)
    x, y = (margin, WIDTH * TILE - 1 - margin), (margin, HEIGHT * TILE - 1 - margin)
    check_ranges(village, {f"{path}.x": x, f"{path}.y": y})


def _is_inside(cells: np.ndarray) -> np.ndarray:
    row, column = np.divmod(cells, WIDTH)
    return (row > 0) & (row < HEIGHT - 1) & (column > 0) & (column < WIDTH - 1)


def _check_map(village: Village) -> None:
    border = values(village, "tiles")[~_is_inside(np.arange(CELLS))]
    require(border == Tile.TREE, "the village has no border of trees")
    plinths = (values(village, "tiles") == Tile.PLINTH).sum()
    require(plinths <= MAX_PLINTHS, "the village has too many plinths")
    spots = values(village, "search_spots")[: village.spot_count]
    require(_is_inside(spots), "one of search_spots is not inside the village")


def _check_players(village: Village, rules: Rules) -> None:
    seats = np.arange(len(village.players))
    doctor = seats >= rules.survivors
    full = values(rules, "roles.health")[doctor.astype(int)]
    ranges = {
        "players.seat": (seats, seats),
        "players.doctor": (doctor, doctor),
        "players.health": (full * doctor, full),
        "players.jolt": (0, max(rules.blow.rush_ticks, rules.blow.recovery_ticks)),
        "players.finished": (0, max(len(village.tasks), rules.survivors)),
        "players.sees": (0, (1 << len(seats)) - 1),
    }
    check_ranges(village, ranges)
    require(values(village, "players.sees") >> seats & 1, "a player does not see itself")
    _check_points(village, "players")
    tiles = values(village, "tiles").reshape(HEIGHT, WIDTH)
    x, y = values(village, "players.x"), values(village, "players.y")
    for dx, dy in ((-BODY, -BODY), (BODY, -BODY), (-BODY, BODY), (BODY, BODY)):
        under = tiles[(y + dy) // TILE, (x + dx) // TILE]
        require(under < Tile.PLINTH, "a player stands in something solid")


def _check_tasks(village: Village, rules: Rules) -> None:
    _check_points(village, "tasks")
    cells = values(village, "tasks.y") // TILE * WIDTH + values(village, "tasks.x") // TILE
    require(values(village, "tiles")[cells] == Tile.PLINTH, "a task is not on a plinth")
    require(np.diff(cells) > 0, "the tasks are not in the order of their cells")
    kind, goal, progress = (values(village, f"tasks.{it}") for it in ("kind", "goal", "progress"))
    counts = rules.survivors * values(rules, "task_counts")
    require(np.bincount(kind, minlength=len(counts)) == counts, "a kind of task is missing")
    least = np.array(
        [rules.tasks.skulls_in_group, rules.tasks.coffin_ticks[0], PUMPKINS_A_POTION + 1]
    )[kind]
    done, skulls = progress == goal, kind == TaskKind.SKULLS
    ranges = {
        "tasks.goal": (
            least,
            np.where(kind == TaskKind.COFFIN, rules.tasks.coffin_ticks[1], least),
        ),
        "tasks.done": (done, done),
        "tasks.burning": (0, skulls * ((1 << rules.tasks.skulls_in_group) - 1)),
        "done": {int(done.sum())},
    }
    check_ranges(village, ranges)
    lit = np.array([task.burning.bit_count() for task in village.tasks])
    require(lit == progress * skulls, "the lit skulls and a task's progress do not agree")


def _check_items(village: Village, rules: Rules) -> None:
    kinds = np.repeat(DEALING_ORDER, [rules.item_counts[kind] for kind in DEALING_ORDER])
    ranges = {
        "items.kind": (kinds, kinds),
        "items.lit": (False, np.arange(len(kinds)) < rules.lights),
        "items.holder": (np.where(kinds == ItemKind.PUMPKIN, SPENT, NONE), rules.survivors - 1),
    }
    check_ranges(village, ranges)
    holder, slots = values(village, "items.holder"), values(village, "players.slots")
    _check_points(village, "items", (holder == NONE) | values(village, "items.lit"))
    carried = sorted(zip(slots[slots != NONE], np.nonzero(slots != NONE)[0], strict=True))
    held = [(index, seat) for index, seat in enumerate(holder) if seat >= 0]
    require(carried == held, "the players' slots and the items' holders do not agree")


def _check_aims(village: Village) -> None:
    for seat, player in enumerate(village.players):
        if player.working != NONE:
            task = village.tasks[player.working]
            open_coffin = (task.kind, task.owner, task.done) == (TaskKind.COFFIN, seat, False)
            require(open_coffin, f"players[{seat}].working is not an open coffin of its own")
        if player.aimed_task != NONE and player.health > 0 and not player.doctor:
            task, skull = village.tasks[player.aimed_task], player.aimed_skull
            usable = task.owner == seat and not task.done
            usable = usable and skull != NONE and not task.burning >> skull & 1
            require(usable, f"players[{seat}] aims at a task or a skull that it cannot use")


def _check_memories(village: Village) -> None:
    _check_points(village, "recalled", values(village, "recalled.x") != 0)
    _check_points(village, "players.trail", values(village, "players.trail_tick") != LONG_AGO)


def _check_leads(village: Village) -> None:
    kind = values(village, "players.lead.kind")
    choices = np.ones(len(LeadKind), np.int64)  # of `lead.index`, by kind
    choices[[LeadKind.FLAG, LeadKind.TASK]] = len(village.tasks)
    choices[[LeadKind.ITEM, LeadKind.SEARCH]] = len(village.items), MAX_SEARCH_SPOTS
    choices[LeadKind.PREY] = len(village.players)
    ranges = {
        "players.lead.index": (0, choices[kind] - 1),
        "players.lead.steps": (0, FAR),
        "notes.route": (0, SOLID),
    }
    check_ranges(village, ranges)
    _check_points(village, "players.lead", kind != LeadKind.NOTHING)
    goals = values(village, "players.lead.routed")[values(village, "players.doctor")]
    require(_is_inside(goals), "a doctor's route leads out of the village")
