"""Registers a task for `inspect eval` for each task of each game, as `playfield/gem_defense`."""

import inspect_ai

from ...core.registry import GAMES, Entry, Task


def _register(entry: Entry, task: Task) -> None:
    @inspect_ai.task(name=task.name.replace("-", "_"))
    def play(
        track: str | None = None,
        episodes: int | None = None,
        seed: int = 0,
        preset: str | None = None,
        config: str | None = None,
        level: str | int | None = None,
        split: str = "test",
        opponents: str | list[str] | None = None,
        hints: bool | None = None,
        pictures: bool = False,
    ) -> inspect_ai.Task:
        """The options are those of `playfield eval`."""
        # Inspect imports this module whenever it starts, so what loads Numba waits until here.
        from ..evaluate.conditions import Conditions
        from ..evaluate.evaluate import DEFAULT_EPISODES
        from ..evaluate.playing import seed_groups
        from ..evaluate.tracks import TRACK_EPISODES
        from .pictures import Camera
        from .solver import game_task

        conditions = Conditions(
            task.env_id or entry.key,
            track=track,
            opponents=opponents,
            preset=preset or task.preset,
            config=config,
            level=level,
            split=split,
            hints=hints,
        )
        lineup = conditions.lineup("random", task.role)  # the solver puts the model in its place
        if episodes is None:
            episodes = TRACK_EPISODES if track else DEFAULT_EPISODES
        seeds = [it for group in seed_groups(lineup, episodes, seed) for it in group]
        return game_task(lineup, dict(enumerate(seeds)), Camera() if pictures else None)


for _entry in list(GAMES.values()):
    for _task in _entry.tasks:
        _register(_entry, _task)
