"""Orders by click. An action is a command or a cell, and an order takes one to three of them."""

from collections.abc import Callable
from typing import Annotated, Any

from ...core.compiler import rule
from ...core.game import Status
from ...core.grids import NOWHERE
from ...core.memory import local
from ...core.records import Array, Record, i8, i16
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
def drop(order: Order) -> None:
    order.command, order.cell = WAIT, NOWHERE


@rule
def take_click(
    game: Any,
    rules: Any,
    action: int,
    ticks: int,
    mask: Callable[[Any, Any, int, Array[int]], None],
    click: Callable[[Any, Any, int], bool],
    tick: Callable[[Any, Any], None],
    rewards: Array[float],
    illegal: Array[bool],
) -> None:
    """A whole step of either game, whose state has `order` and `tally` and whose rules `rewards`.

    `mask` must cope with an `out` longer than the action space. `click` takes a legal click
    other than wait or cancel, and says whether it finished the order. `tick` moves the battle on
    once, and keeps the tally's lives, kills and `won`.
    """
    order: Order = game.order
    tally: Tally = game.tally
    killed, lives = tally.killed, tally.lives
    if action != (WAIT if order.command == WAIT else CANCEL):
        legal = local(_Mask).legal
        mask(game, rules, 0, legal)
        illegal[0] = not legal[action]
        if not illegal[0] and not click(game, rules, action):
            return  # the clock stands still between the clicks of an order
    drop(order)
    for _ in range(ticks):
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
