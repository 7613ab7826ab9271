"""An action is one click, on a command or a cell. An order takes one to three clicks."""

from collections.abc import Callable
from typing import Annotated, Any

from ...core.compile.compiler import rule
from ...core.compile.memory import local
from ...core.compile.records import Array, Record, i8, i16
from ...core.game import Status
from ...core.grids import NOWHERE
from .tally import battle_status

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


def step_of(
    mask: Callable[[Any, Any, int, Array[int]], None],
    click: Callable[[Any, Any, int], bool],
    tick: Callable[[Any, Any], None],
    between_ticks: Callable[[Any], None] | None = None,
) -> Any:
    """The `step` of either game, whose state has `order` and `tally`.

    `mask` must accept an `out` that is longer than the action space. `click` applies a legal
    click other than wait or cancel, and returns whether it finished the order. `tick` runs the
    battle for one tick, and updates the tally's lives, kills and `won`. With `between_ticks`,
    the step has a seventh argument, which it passes to that rule.
    """
    pause = between_ticks or _go_on

    @rule
    def play(
        battle: Any,
        rules: Any,
        actions: Array[int],
        ticks: int,
        rewards: Array[float],
        illegal: Array[bool],
        extra: Any,
    ) -> None:
        action, tally, weights = actions[0], battle.tally, rules.rewards
        killed, lives = tally.killed, tally.lives
        if action != (WAIT if battle.order.command == WAIT else CANCEL):
            legal = local(_Mask).legal
            mask(battle, rules, 0, legal)
            illegal[0] = not legal[action]
            if not illegal[0] and not click(battle, rules, action):
                return  # no time passes between the clicks of an order
        clear_order(battle.order)
        for done in range(ticks):
            if done:
                pause(extra)
            tally.tick += 1
            tick(battle, rules)
            if battle_status(tally) != Status.PLAYING:
                break
        rewards[0] = (
            weights.kills * (tally.killed - killed) / tally.scheduled
            + weights.lives * (lives - tally.lives) / tally.full_lives
            + weights.win * tally.won
            + weights.illegal * illegal[0]
        )

    @rule
    def step(battle: Any, rules: Any, actions: Any, ticks: int, rewards: Any, illegal: Any) -> None:
        play(battle, rules, actions, ticks, rewards, illegal, 0)

    return play if between_ticks else step


@rule
def _go_on(_: int) -> None:
    """Nothing happens between two ticks."""
