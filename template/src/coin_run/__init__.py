"""Coin Run: walk a yard and pick up every coin. `GAME` names all the parts of the game."""

from pathlib import Path
from typing import Any

from playfield.authoring import (
    Game,
    Observer,
    Painter,
    Plan,
    Setup,
    milestones_of,
    pack,
    require,
    validate,
)

from . import bot, observe, rules
from .config import Config, Level, Rules
from .state import SIDE, Action, Yard


def prepare(config: Config, level: Level | None, split: int) -> Plan:
    blank = Yard()
    for cell in level.cells if level else ():
        blank.coins[cell] = True
    blank.total = sum(blank.coins)
    return Plan(pack(Rules, config, split=split), blank, observe.LAYOUT, choices=(Action,))


def describe(yard: Yard, setup: Setup, seat: int | None) -> dict[str, Any]:
    coins = [cell for cell, coin in enumerate(yard.coins) if coin]
    return {
        "tick": yard.steps,
        "steps_left": setup.config.step_limit - yard.steps,
        "side": SIDE,
        "runner": yard.runner,
        "coins": coins,
    }


def check_state(yard: Yard, setup: Setup) -> None:
    """What must hold between the fields of a snapshot from a file. `Yard` has their bounds."""
    require(yard.taken + sum(yard.coins) == yard.total, "the coins do not add up")


GAME = Game(
    name="coin-run",
    title="Coin Run",
    version=0,
    folder=Path(__file__).parent,
    config=Config,
    parse_level=lambda data, source, config: validate(Level, data, source),
    prepare=prepare,
    state=Yard,
    rules=Rules,
    start=rules.start,
    step=rules.step,
    status=rules.status,
    observe=observe.observe,
    mask=rules.mask,
    report=rules.report,
    bot=bot.bot,
    describe=describe,
    milestones=milestones_of(rules.Report),
    # The vector has no hints, so it serves for `hints=False` too.
    unassisted=Observer(lambda setup: observe.LAYOUT, observe.observe),
    pixels=Painter(
        lambda setup: (observe.HEIGHT, observe.WIDTH),
        lambda setup: observe.ATLAS.tiles(),
        observe.paint,
    ),
    check_state=check_state,
    redraw_hidden=rules.redraw_hidden,
)
