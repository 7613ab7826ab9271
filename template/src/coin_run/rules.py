"""Walk a yard and pick up every coin."""

from playfield.authoring import (
    MAX_REDRAWS,
    NOWHERE,
    Array,
    Status,
    between,
    clear,
    hash_layout,
    neighbour,
    rule,
    seed_stream,
    split_of,
)

from .config import Rules
from .state import CELLS, SIDE, Yard


@rule
def start(yard: Yard, rules: Rules, seed: int) -> None:
    seed_stream(yard.stream, seed, 0)
    if yard.total > 0:
        return  # a level's coins are already in the blank state
    yard.total = rules.coins
    for _ in range(MAX_REDRAWS):
        _scatter(yard)
        if split_of(hash_layout(0, yard.coins)) == rules.split:
            return


@rule
def _scatter(yard: Yard) -> None:
    clear(yard.coins)
    placed = 0
    while placed < yard.total:
        cell = between(yard.stream, 1, CELLS - 1)
        placed += not yard.coins[cell]
        yard.coins[cell] = True


@rule
def step(
    yard: Yard,
    rules: Rules,
    actions: Array[int],
    ticks: int,
    rewards: Array[float],
    illegal: Array[bool],
) -> None:
    yard.steps += 1
    target = neighbour(yard.runner, actions[0], SIDE, SIDE)
    if target == NOWHERE:
        illegal[0] = True
        return
    yard.runner = target
    if yard.coins[target]:
        yard.coins[target] = False
        yard.taken += 1
        rewards[0] = rules.coin_reward


@rule
def status(yard: Yard, rules: Rules, seat: int) -> int:
    if yard.taken == yard.total:
        return Status.TERMINATED
    return Status.TRUNCATED if yard.steps >= rules.step_limit else Status.PLAYING


@rule
def mask(yard: Yard, rules: Rules, seat: int, out: Array[int]) -> None:
    for direction in range(4):
        out[direction] = neighbour(yard.runner, direction, SIDE, SIDE) != NOWHERE


@rule
def report(yard: Yard, rules: Rules, seat: int, out: Array[float]) -> None:
    out[0] = yard.taken / yard.total
    out[1] = yard.taken


@rule
def redraw_hidden(yard: Yard, rules: Rules, seat: int, seed: int) -> None:
    """A planner's copies must not know any secret. The whole yard is in sight, so it has none."""
