"""The whole match as `state()` gives it, for a critic that may see everything."""

from ....core.compile.compiler import rule
from ....core.compile.records import Array
from ....core.observe.layout import Layout
from ....core.observe.rows import Row, take_row
from ..config import Config, Rules
from ..state import CELLS, FULL_STAMINA, HEIGHT, NONE, SPENT, TILE, UNIT, WIDTH, Tile, Village


class _MatchRow(Row):
    time: float
    tasks_done: float


class _Place(Row):
    x: float
    y: float


class _PlayerRow(Row):
    place: _Place
    facing_east: float
    facing_south: float
    health: float
    stamina: float
    recovery: float
    jolted: float
    hand: float
    doctor: float


class _TaskRow(Row):
    place: _Place
    kind: float
    owner: float
    progress: float


class _ItemRow(Row):
    place: _Place
    kind: float
    lit: float
    holder: float


def layout_of(config: Config) -> Layout:
    return Layout(
        match=_MatchRow,
        players=(config.survivors + config.doctors, _PlayerRow),
        tasks=(config.task_count, _TaskRow),
        items=(sum(config.item_counts), _ItemRow),
        tiles=(HEIGHT, WIDTH),
    )


@rule
def _place(row: _Place, x: int, y: int) -> None:
    row.x, row.y = x / (WIDTH * TILE), y / (HEIGHT * TILE)


@rule
def overview(village: Village, rules: Rules, out: Array[float]) -> None:
    """A carried item is where its holder is."""
    (match, out), seats = take_row(_MatchRow, out), len(village.players)
    match.time = village.tick / rules.time_limit
    match.tasks_done = village.done / len(village.tasks)
    for player in village.players:
        row, out = take_row(_PlayerRow, out)
        _place(row.place, player.x, player.y)
        row.facing_east = rules.heading_x[player.facing] / UNIT
        row.facing_south = rules.heading_y[player.facing] / UNIT
        row.health = player.health / rules.roles[int(player.doctor)].health
        row.stamina = player.stamina / FULL_STAMINA
        row.recovery = player.recovery / rules.blow.recovery_ticks
        row.jolted, row.hand, row.doctor = player.jolt > 0, player.hand / 2, player.doctor
    for task in village.tasks:
        job, out = take_row(_TaskRow, out)
        _place(job.place, task.x, task.y)
        job.kind, job.owner = task.kind / 2, task.owner / seats
        job.progress = task.progress / task.goal
    for item in village.items:
        thing, out = take_row(_ItemRow, out)
        if item.holder > NONE:
            _place(thing.place, village.players[item.holder].x, village.players[item.holder].y)
        else:
            _place(thing.place, item.x, item.y)
        thing.kind, thing.lit = item.kind / 3, item.lit
        thing.holder = -1.0 if item.holder == SPENT else (item.holder + 1) / seats
    for cell in range(CELLS):
        out[cell] = village.tiles[cell] / Tile.TREE.value
