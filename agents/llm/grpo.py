"""`playfield.GRPOEnv`: a game as an environment for TRL's `GRPOTrainer`. It does not import TRL."""

from typing import Any

import gymnasium

from ...core.errors import InputError
from ...core.registry import find_entry, id_arguments
from ...envs.text.env import TextEnv

_INSTRUCTION = "Call `play` with one command at a time, until the game is over."


class GRPOEnv:
    """Give `functools.partial(GRPOEnv, game)` to `GRPOTrainer` as its `environment_factory`.

    TRL makes a tool of each public method but `reset` and `get_reward`, so there is only `play`.

    Args:
        game: a game's name or env id.
        preset: by default the game's benchmark preset. `"none"` gives the plain rules.
        **options: any other argument of the one-seat env, such as `role`, `level` or `hints`.

    Attributes:
        score: the game's score, once the episode is over. Until then, None.
    """

    def __init__(self, game: str, preset: str | None = None, **options: Any) -> None:
        env_id = game if id_arguments(game) else find_entry(game).env_id
        if preset is not None:
            options["preset"] = preset
        env = gymnasium.make(env_id, **options)
        self._env = TextEnv(env, compact=True)
        self._return, self.score = 0.0, None

    def reset(self, seed: int | None = None, **row: Any) -> str:
        """Starts the episode of the dataset row's `seed`. Gives the rules and the first view."""
        if seed is None:
            raise InputError(
                "Give the dataset a `seed` column. GRPO compares the rollouts of one row, so they "
                "must all play the same level."
            )
        view, _ = self._env.reset(seed=seed)
        self._return, self.score = 0.0, None
        return f"{self._env.rules}\n{_INSTRUCTION}\n\n{view}"

    def play(self, command: str) -> str:
        """Plays one command in the game.

        Args:
            command: One of the commands that are legal now.

        Returns:
            What you see next, with the commands that are legal then.
        """
        view = self._count(*self._env.step(str(command)))
        return view if self.score is None else f"{view}\nThe game is over. Call `play` no more."

    def get_reward(self) -> float:
        """The episode's return. If the rollout stopped early, each turn that is left is lost."""
        while self.score is None:
            self._count(*self._env.lose_turn())
        return self._return

    def _count(self, view: str, reward: float, *flags_and_info: Any) -> str:
        self._return += reward
        self.score = flags_and_info[-1].get("score")
        return view
