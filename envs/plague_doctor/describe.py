"""The match as plain JSON data: whole, or as one seat knows it. No view tells the seed."""

import math
from typing import Any

from ...core.compile.bit_sets import members
from ...core.compile.compiler import kernel
from ...core.compile.records import Array, i8
from ...core.observe.rows import names_of
from ...core.observe.views import view_of
from ...core.setup import Setup
from .config import Rules
from .rules.acts import acts_open
from .rules.sight import can_see, on_map, under_cover
from .state import (
    CELLS,
    FULL_STAMINA,
    HEADINGS,
    NONE,
    PUMPKINS_A_POTION,
    TICK_RATE,
    TILE,
    TILE_MARKS,
    WIDTH,
    Act,
    Item,
    ItemKind,
    LeadKind,
    Outcome,
    Player,
    Task,
    TaskKind,
    Village,
)
from .view import (
    AimedTaskView,
    CarriedView,
    DoctorView,
    FigureView,
    FlagView,
    ItemView,
    LeadView,
    LightView,
    MapView,
    PlaceView,
    PrivateView,
    PropView,
    TaskView,
    View,
    VillageView,
)

_MARKS = TILE_MARKS.encode().ljust(256)
_TASKS, _OUTCOMES, _ACTS = map(names_of, (TaskKind, Outcome, Act))


@kernel("Plague Doctor's views")
def _mark_seen(village: Village, rules: Rules, seat: int, seen: Array[i8]) -> None:
    """Marks the tasks, and then the items on the ground, that a seat sees."""
    player = village.players[seat]
    for index, task in enumerate(village.tasks):
        seen[index] = can_see(village, rules, player, task.x, task.y)
    for index, item in enumerate(village.items):
        in_sight = item.holder == NONE and can_see(village, rules, player, item.x, item.y)
        seen[len(village.tasks) + index] = in_sight


def describe(village: Village, setup: Setup, seat: int | None) -> View:
    """What `seat` knows, or with None the whole game."""
    rules: Any = setup.plan.rules
    players, tasks, items = list(village.players), list(village.tasks), list(village.items)
    viewer = None if seat is None else _viewer(players, seat)
    if viewer is None:
        seats, props, lying = range(len(players)), tasks, [i for i in items if i.holder == NONE]
    else:
        seen: Any = bytearray(len(tasks) + len(items))
        _mark_seen(village, rules, viewer, seen)
        seats = [other for other in range(len(players)) if players[viewer].sees >> other & 1]
        props = [task for task, shown in zip(tasks, seen, strict=False) if shown]
        lying = [item for item, shown in zip(items, seen[len(tasks) :], strict=True) if shown]
    view: View = {
        "village": _village(village, setup, rules),
        "tick": village.tick,
        "outcome": _OUTCOMES[village.outcome] if village.outcome else None,
        "tasks_done": village.done,
        "health": [player.health for player in players],
        "seat": seat,
        "you": None if viewer is None else _private(village, viewer, tasks, items),
        "figures": [_figure(players[other], items) for other in seats],
        "props": [_prop(task, rules) for task in props],
        "items": sorted((view_of(ItemView, item) for item in lying), key=_by_place),
        "map": _map(village, viewer, tasks, items[: rules.lights]),
    }
    if seat is None:
        view["everyone"] = [_private(village, other, tasks, items) for other in seats]
    return view


def _viewer(players: list[Player], seat: int) -> int:
    """The seat whose sight is shown: a dead player watches the first living teammate."""
    if players[seat].health:
        return seat
    return next((at for at, one in enumerate(players) if one.health and not one.doctor), seat)


def _by_place(thing: PlaceView) -> tuple[int, int]:
    return thing["y"], thing["x"]


def _village(village: Village, setup: Setup, rules: Rules) -> VillageView:
    marks, config = bytes(village.tiles).translate(_MARKS).decode(), setup.config  # pyright: ignore[reportArgumentType]
    roles = zip(("survivor", "doctor"), (config.survivor, config.doctor), rules.roles, strict=True)
    return {
        "rows": [marks[start : start + WIDTH] for start in range(0, CELLS, WIDTH)],
        "tile": TILE,
        "headings": HEADINGS,
        "tick_rate": TICK_RATE,
        "tick_limit": rules.time_limit,
        "seats": list(setup.plan.seats),
        "survivors": rules.survivors,
        "tasks": config.task_count,
        "tasks_needed": rules.needed,
        "roles": {
            name: {"health": role.health, "cone": role.cone, "wall_sight": table.wall_sight}
            for name, role, table in roles
        },
        "reach": rules.items.reach,
        "all_round": rules.sight.all_round,
        "toward_light": rules.sight.toward_light,
        "pools": {"candle": rules.pools[ItemKind.CANDLE], "lantern": rules.pools[ItemKind.LANTERN]},
        "blow": {
            "reach": rules.blow.reach,
            "arc": config.blow.arc,
            "recovery": rules.blow.recovery_ticks,
        },
    }


def _carried(index: int, items: list[Item]) -> CarriedView | None:
    return None if index == NONE else view_of(CarriedView, items[index])


def _figure(player: Player, items: list[Item]) -> FigureView:
    holding = _carried(player.slots[player.hand], items)
    return view_of(FigureView, player, holding=holding, working=player.working != NONE)


def _progress(task: Task) -> TaskView:
    """A potion's last step, the stir, is not counted among its pumpkins."""
    goal = PUMPKINS_A_POTION if task.kind == TaskKind.POTION else task.goal
    return view_of(TaskView, task, progress=min(task.progress, goal), goal=goal)


def _prop(task: Task, rules: Rules) -> PropView:
    prop: PropView = {"x": task.x, "y": task.y, **_progress(task)}
    if task.kind == TaskKind.SKULLS:
        prop["skulls"] = [
            {"x": task.x + offset.x, "y": task.y + offset.y, "lit": bool(task.burning >> skull & 1)}
            for skull, offset in zip(
                range(rules.tasks.skulls_in_group), rules.skull_offsets, strict=False
            )
        ]
    return prop


def _private(village: Village, seat: int, tasks: list[Task], items: list[Item]) -> PrivateView:
    """What only this seat knows of itself. The task list is sorted, to hide which flag is which."""
    player = village.players[seat]
    listed = [_progress(task) for task in tasks if task.owner == seat]
    listed.sort(
        key=lambda task: (_TASKS.index(task["kind"]), task["done"], task["progress"], task["goal"])
    )
    acts, aims = acts_open(village, player), player.health and not player.doctor
    item, task = (player.aimed_item, player.aimed_task) if aims else (NONE, NONE)
    skull = player.aimed_skull
    has_lead = player.health and player.lead.kind != LeadKind.NOTHING
    return view_of(
        PrivateView,
        player,
        stamina=math.ceil(100 * player.stamina / FULL_STAMINA),
        under_cover=under_cover(village, player),
        slots=[] if player.doctor else [_carried(index, items) for index in player.slots],
        tasks=listed,
        acts=[_ACTS[act] for act in members(acts)],
        aimed_item=None if item == NONE else view_of(ItemView, items[item]),
        aimed_task=None if task == NONE else view_of(AimedTaskView, tasks[task], skull=skull),
        lead=view_of(LeadView, player.lead) if has_lead else None,
    )


def _flag(task: Task, known: bool, whole: bool) -> FlagView:
    """It has a `kind` only once the seat has seen its prop."""
    flag = FlagView(x=task.x, y=task.y, kind=_TASKS[task.kind] if known else None)
    return {**flag, "owner": task.owner} if whole else flag


def _map(village: Village, seat: int | None, tasks: list[Task], lights: list[Item]) -> MapView:
    known = -1 if seat is None else village.players[seat].known
    burning = [view_of(LightView, one) for one in lights if one.lit]
    return {
        "lights": sorted(burning, key=_by_place),
        "doctors": [
            view_of(DoctorView, player) for player in village.players if on_map(village, player)
        ],
        "flags": [
            _flag(task, known >> index & 1 == 1, seat is None)
            for index, task in enumerate(tasks)
            if not task.done and seat in (None, task.owner)
        ],
    }
