"""An action is one click, on a command or a cell. An order takes one to three clicks."""

from collections.abc import Callable
from typing import Annotated, Any

from ...core.compile.compiler import rule
from ...core.compile.memory import local
from ...core.compile.records import Array, Record, i8, i16
from ...core.engine.prefetching import PrefetchQueue, prefetch_some
from ...core.game import Status
from ...core.grids import NOWHERE
from .tally import Rewards, Tally, battle_status

WAIT = 0  # legal only between orders
CANCEL = 1  # legal only within one

MAX_ACTIONS = 256


class Order(Record):
    """The half-made order."""

    command: i16  # `WAIT` when there is none
    cell: i16  # `NOWHERE` until one is clicked


class _Mask(Record):
    legal: Annotated[Array[i8], MAX_ACTIONS]


@rule
def clear_order(order: Order) -> None:
    order.command, order.cell = WAIT, NOWHERE


@rule
def apply_click(
    game: Any,
    rules: Any,
    action: int,
    ticks: int,
    mask: Callable[[Any, Any, int, Array[int]], None],
    click: Callable[[Any, Any, int], bool],
    tick: Callable[[Any, Any], None],
    rewards: Array[float],
    illegal: Array[bool],
    queue: PrefetchQueue,
) -> None:
    """One step of either game. `game` has `order` and `tally`, and `rules` has `rewards`.

    `mask` must accept an `out` that is longer than the action space. `click` applies a legal
    click other than wait or cancel, and returns whether it finished the order. `tick` runs the
    battle for one tick, and updates the tally's lives, kills and `won`.
    """
    order: Order = game.order
    tally: Tally = game.tally
    killed, lives = tally.killed, tally.lives
    if action != (WAIT if order.command == WAIT else CANCEL):
        legal = local(_Mask).legal
        mask(game, rules, 0, legal)
        illegal[0] = not legal[action]
        if not illegal[0] and not click(game, rules, action):
            return  # no time passes between the clicks of an order
    clear_order(order)
    for done in range(ticks):
        if done:
            prefetch_some(queue)
        tally.tick += 1
        tick(game, rules)
        if battle_status(tally) != Status.PLAYING:
            break
    weights: Rewards = rules.rewards
    rewards[0] = (
        weights.kills * (tally.killed - killed) / tally.scheduled
        + weights.lives * (lives - tally.lives) / tally.full_lives
        + weights.win * tally.won
        + weights.illegal * illegal[0]
    )
