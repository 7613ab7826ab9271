"""The release's side of against_release.py. It answers pickled calls on its standard input."""

import pickle
import sys
import time
from typing import Any

import gymnasium

import playfield
from playfield.scripts.timing import features, games


class Worker:
    def make(self, env_id: str, batched: bool, count: int, options: dict[str, Any]) -> Any:
        """Returns the env's whole config."""
        make = playfield.make_batch if batched else gymnasium.make_vec
        self.env = make(env_id, count, **options)
        return self.env.engine.setup.to_plain()["config"]

    def prepare(self, recording: tuple[Any, ...], bots: bool) -> None:
        make = features.bot_trial if bots else games.replaying
        self.trial = make(self.env, games.Recording(*recording))

    def measure(self, seconds: float) -> float:
        return self.trial.measure(seconds, time.thread_time)

    def observe(self) -> Any:
        return self.env.engine.observe()[0]


if __name__ == "__main__":
    worker = Worker()
    while sys.stdin.buffer.peek():
        name, arguments = pickle.load(sys.stdin.buffer)
        pickle.dump(getattr(worker, name)(*arguments), sys.stdout.buffer)
        sys.stdout.flush()
