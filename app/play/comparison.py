"""Has the bot and the pretrained agent play the game that a person has just finished."""

from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

from ...agents.lookup import PRETRAINED, Agent, agent_names
from ...agents.make_agent import HUMAN
from ...core.errors import InputError
from ...core.files.replays import Replay
from ..shell import waiting
from .local_match import LocalMatch


class Rival(NamedTuple):
    name: str
    label: str
    game: Future[Replay | str]  # its game, or why there is none

    @property
    def replay(self) -> Replay | None:
        outcome = self.game.result() if self.game.done() else None
        return outcome if isinstance(outcome, Replay) else None

    def score(self, seat: int) -> str:
        if not self.game.done():
            return "playing…"
        outcome = self.game.result()
        return outcome if isinstance(outcome, str) else score_text(outcome.reports[seat])


class Comparison:
    """The rivals play in the background: from the same start, in the people's seats."""

    def __init__(self, played: Replay, players: Sequence[Agent]) -> None:
        self._played, self._players, self._cancelled = played, players, False
        game = played.setup.game
        labels = {game.best_bot: "The bot"}
        if PRETRAINED in agent_names(game):
            labels[PRETRAINED] = "Pretrained agent"
        if not all(isinstance(player, str) for player in players):
            labels = {}  # a user's own policy may be slow, or cost money, so it is not asked again
        self.rivals = [
            Rival(name, label, waiting.start(partial(self._play, name)))
            for name, label in labels.items()
        ]

    def cancel(self) -> None:
        self._cancelled = True

    def _play(self, rival: str) -> Replay | str:
        if self._cancelled:
            return ""
        try:
            players = [rival if it == HUMAN else it for it in self._players]
            local_match = LocalMatch(self._played.begin(), players)
        except InputError:
            return "not trained for this"
        while not (local_match.match.ended or self._cancelled):
            local_match.step({})
        return Replay.of(local_match.match)


def score_text(report: dict[str, float] | None) -> str:
    return f"{report['score']:.2f}" if report else "unfinished"
