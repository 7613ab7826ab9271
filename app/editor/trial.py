"""Has the bot play a level, and says how hard the level is."""

from typing import NamedTuple

from ...agents.evaluate.evaluate import DEFAULT_EPISODES, evaluate
from ...core.setup import Setup
from ...envs.seating.roles import roles_of
from ...render.level_editor import Data

GAMES = DEFAULT_EPISODES
_CLEAR_GAP, _WIDE_GAP = 0.1, 0.35  # in score, from the bot's usual
_TRIVIAL = 0.9  # of the bot's score, when random play reaches it


class Trial(NamedTuple):
    """Mean scores over `GAMES` games."""

    bot: float
    random: float
    usual: float  # the bot's, on generated levels
    seat: str  # in words, if there are several

    @property
    def verdict(self) -> str:
        gap = self.bot - self.usual
        if gap < -_WIDE_GAP:
            return "Very hard"
        if gap < -_CLEAR_GAP:
            return "Hard"
        if self.random >= _TRIVIAL * self.bot > 0:
            return "Very easy"
        return "Easy" if gap > _CLEAR_GAP else "As hard as usual"

    def __str__(self) -> str:
        return (
            f"{self.verdict}{self.seat}. In {GAMES} games the bot scores {self.bot:.2f} here, and "
            f"{self.usual:.2f} on generated levels. Random play scores {self.random:.2f} here."
        )


def try_level(game: str, setup: Setup, level: Data) -> Trial:
    """Scores as `playfield eval --level` does. It may compile, so call it through `App.work`."""
    bot, roles = setup.game.best_bot, roles_of(setup)
    here, chance = evaluate(game, [bot, "random"], level=level)
    usual = evaluate(game, bot)
    seat = f" for the {roles[0]} side" if roles[1:] else f" for {roles[0]} 1"
    return Trial(
        here["score"], chance["score"], usual["score"], seat if setup.plan.seats[1:] else ""
    )
