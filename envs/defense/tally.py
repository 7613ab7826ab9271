"""Lives, kills and the clock: when a battle ends, and its score."""

from typing import Annotated

from pydantic import Field

from ...core.compile.compiler import rule
from ...core.compile.packing import setting
from ...core.compile.records import Record, i16, i32
from ...core.config import Settings
from ...core.files.state_checks import Within
from ...core.game import Status
from ...core.observe.views import view_of
from .view import TallyView

Weight = Annotated[float, Field(ge=-1e6, le=1e6)]


class RewardSettings(Settings):
    kills: Weight = setting("Shared out over the level's scheduled enemies, as each is killed")
    lives: Weight = setting("Shared out over all lives, as each is lost")
    win: Weight = setting("For winning")
    illegal: Weight = setting("For each masked click")


class Tally(Record):
    tick: Annotated[i32, Within(0, "tally.tick_limit")]
    tick_limit: i32  # in ticks, not steps, so that a person and an agent get the same time
    lives: Annotated[i16, Within(0, "tally.full_lives")]
    full_lives: Annotated[i16, Within(1, 10_000)]
    killed: i16  # scheduled enemies only, not offspring
    scheduled: i16
    won: bool


@rule
def is_decided(tally: Tally) -> bool:
    return tally.won or tally.lives == 0


@rule
def battle_status(tally: Tally) -> int:
    if is_decided(tally):
        return Status.TERMINATED
    return Status.TRUNCATED if tally.tick >= tally.tick_limit else Status.PLAYING


@rule
def score(tally: Tally) -> float:
    """Half the share of enemies killed plus, on a win, half the share of lives kept."""
    kept = tally.lives / tally.full_lives if tally.won else 0.0
    return (tally.killed / tally.scheduled + kept) / 2


def describe_tally(tally: Tally) -> TallyView:
    over = battle_status(tally) != Status.PLAYING
    result = "won" if tally.won else "lost" if tally.lives == 0 else "out of time"
    return view_of(TallyView, tally, score=score(tally), result=result if over else None)
