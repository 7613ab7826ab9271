"""The whole match as `state()` gives it, for a critic that may see everything."""

from ....core.compile.compiler import rule
from ....core.compile.records import Array
from ....core.observe.layout import Layout
from ..config import FULL_STAMINA, Config, Rules
from ..state import CELLS, HEIGHT, NONE, SPENT, TILE, UNIT, WIDTH, Tile, Village

_PLAYER = (
    *("x", "y", "facing_east", "facing_south", "health"),
    *("stamina", "recovery", "jolted", "hand", "doctor"),
)
_TASK = ("x", "y", "kind", "owner", "progress")
_ITEM = ("x", "y", "kind", "lit", "holder")
_PLAYER_SIZE, _TASK_SIZE, _ITEM_SIZE = map(len, (_PLAYER, _TASK, _ITEM))


def layout_of(config: Config) -> Layout:
    return Layout(
        match=(["time", "tasks_done"],),
        players=(config.survivors + config.doctors, _PLAYER),
        tasks=(config.task_count, _TASK),
        items=(sum(config.item_counts), _ITEM),
        tiles=(HEIGHT, WIDTH),
    )


@rule
def _place(out: Array[float], at: int, x: int, y: int) -> None:
    out[at], out[at + 1] = x / (WIDTH * TILE), y / (HEIGHT * TILE)


@rule
def overview(village: Village, rules: Rules, out: Array[float]) -> None:
    """Each row starts with x and y. A carried item is where its holder is."""
    out[0], out[1] = village.tick / rules.tick_limit, village.done / len(village.tasks)
    at, seats = 2, len(village.players)
    for player in village.players:
        _place(out, at, player.x, player.y)
        out[at + 2] = rules.heading_x[player.facing] / UNIT
        out[at + 3] = rules.heading_y[player.facing] / UNIT
        out[at + 4] = player.health / rules.roles[int(player.doctor)].health
        out[at + 5], out[at + 6] = player.stamina / FULL_STAMINA, player.recovery / rules.recovery
        out[at + 7], out[at + 8], out[at + 9] = player.jolt > 0, player.hand / 2, player.doctor
        at += _PLAYER_SIZE
    for task in village.tasks:
        _place(out, at, task.x, task.y)
        out[at + 2], out[at + 3] = task.kind / 2, task.owner / seats
        out[at + 4] = task.progress / task.goal
        at += _TASK_SIZE
    for item in village.items:
        if item.holder > NONE:
            _place(out, at, village.players[item.holder].x, village.players[item.holder].y)
        else:
            _place(out, at, item.x, item.y)
        out[at + 2], out[at + 3] = item.kind / 3, item.lit
        out[at + 4] = -1.0 if item.holder == SPENT else (item.holder + 1) / seats
        at += _ITEM_SIZE
    for cell in range(CELLS):
        out[at + cell] = village.tiles[cell] / Tile.TREE.value
