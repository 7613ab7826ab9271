"""Walk a yard and pick up every coin."""

from playfield.authoring import (
    MAX_REDRAWS,
    NOWHERE,
    Array,
    Row,
    Status,
    as_row,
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


class Report(Row):
    score: float
    coins: float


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
def is_legal(yard: Yard, action: int) -> bool:
    return neighbour(yard.runner, action, SIDE, SIDE) != NOWHERE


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
    if not is_legal(yard, actions[0]):
        illegal[0] = True
        return
    target = neighbour(yard.runner, actions[0], SIDE, SIDE)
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
    for action in range(len(out)):
        out[action] = is_legal(yard, action)


@rule
def report(yard: Yard, rules: Rules, seat: int, out: Array[float]) -> None:
    row = as_row(Report, out)
    row.score = yard.taken / yard.total
    row.coins = yard.taken


@rule
def redraw_hidden(yard: Yard, rules: Rules, seat: int, seed: int) -> None:
    """A planner's copies must not know any secret. The whole yard is in sight, so it has none."""
