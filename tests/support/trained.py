"""Small runs, for the tests of training and of all that loads its weights."""

from dataclasses import replace

import games  # noqa: F401

from playfield.agents.runs import Budget, plan_run
from playfield.agents.training import Trainer
from playfield.envs.table import find_entry

TINY = """
validation_episodes = 0
network.hidden = [16]
ppo = { envs = 4, horizon = 16, batch = 32, epochs = 1 }
opponents = { past_selves = 2, past_every = 1 }
"""


def trainer_for(game, scratch, steps=128, recipe=TINY, **options):
    file = scratch / "recipe.toml"
    file.write_text(recipe)
    run = plan_run(game, preset=find_entry(game).benchmark, recipe=file, **options)
    return Trainer(replace(run, budget=Budget(steps=steps)))


def train(game, scratch, name="run", **options):
    """Returns the run's folder."""
    list(trainer_for(game, scratch, **options).train(scratch / name))
    return scratch / name
