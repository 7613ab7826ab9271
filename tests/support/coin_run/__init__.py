"""Coin Run: the smallest game that keeps the whole contract, and a template for a new one."""

from pathlib import Path
from typing import Any

from playfield.core.config import validate
from playfield.core.game import Game, Plan
from playfield.core.setup import Setup

from . import bot, observe, rules
from .config import Config, Level, Rules
from .state import SIDE, Yard


def prepare(config: Config, level: Level | None, split: int) -> Plan:
    blank = Yard()
    for cell in level.cells if level else ():
        blank.coins[cell] = True
    blank.total = sum(blank.coins)
    return Plan(Rules(split=split, **dict(config)), blank, observe.LAYOUT, choices=(4,))


def describe(yard: Yard, setup: Setup, seat: int | None) -> dict[str, Any]:
    coins = [cell for cell, coin in enumerate(yard.coins) if coin]
    return {
        "tick": yard.steps,
        "steps_left": setup.config.step_limit - yard.steps,
        "side": SIDE,
        "runner": yard.runner,
        "coins": coins,
    }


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
    milestones=("coins",),
)
