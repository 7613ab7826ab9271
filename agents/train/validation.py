"""Scores a run's networks on the validation split, while they train."""

from dataclasses import replace

from ...core.errors import import_part
from ...core.setup import Setup
from ...envs.seating.policy import Policy
from ...envs.seating.roles import roles_of
from ..evaluate.playing import mean_score, play_episodes
from ..lookup import find_player, lineup_for
from ..plots import VALIDATION
from .run import Run


class Validation:
    """The validation games of one role."""

    def __init__(self, run: Run, role: str) -> None:
        setup, recipe = run.setup, run.recipe.for_role(role).opponents
        self.episodes, self._role = run.recipe.validation_episodes, role
        self._setup = Setup(setup.game, setup.config, setup.level, VALIDATION)
        has_rivals = len(setup.plan.seats) > 1
        self._rivals = recipe.validation if has_rivals else None
        self._lineup = lineup_for("random", self._setup, role, self._rivals)
        self.is_rated = has_rivals and recipe.by_record and len(roles_of(setup)) <= 2
        if self.is_rated:
            self._rate = import_part("agents.tournaments.tournament").rate

    def score(self, agent: Policy | str) -> tuple[float, float | None]:
        """The mean score, and half the width of its 95% interval."""
        return mean_score(play_episodes(replace(self._lineup, agent=agent), self.episodes))

    def anchors(self) -> dict[str, float]:
        """The scores of `random` and of the bot."""
        names = ("random", self._setup.game.best_bot) if self.episodes else ()
        return {name: self.score(name)[0] for name in names}

    def rating(self, policy: Policy) -> tuple[float, float | None]:
        """Its Elo in a tournament with the bot, which has 1000, and the validation opponents."""
        setup, names = self._setup, [self._setup.game.best_bot, *(self._rivals or ())]
        rivals = {
            (name, role): find_player(name, setup, role)
            for name in names
            for role in roles_of(setup)
            if name == names[0] or role != self._role or len(roles_of(setup)) == 1
        }
        return self._rate(setup, rivals, self._role, policy, self.episodes)
