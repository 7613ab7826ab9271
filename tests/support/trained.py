"""Small runs, for the tests of training and of all that loads its weights."""

from dataclasses import replace

import games  # noqa: F401
import torch

from playfield.agents.train.options import RunOptions, plan_run
from playfield.agents.train.run import Budget
from playfield.agents.train.trainer import Trainer
from playfield.agents.train.workers.group import WorkerGroup

TINY = """
validation_episodes = 0
network.hidden = [16]
ppo = { envs = 4, horizon = 16, batch = 32, epochs = 1 }
"""
WITH_PAST = f"{TINY}opponents = {{ past_selves = 2, past_every = 1 }}\n"


def trainer_for(game, scratch, steps=128, recipe=TINY, hardware=None, command="", **options):
    file = scratch / "recipe.toml"
    file.write_text(recipe)
    run = plan_run(game, RunOptions(recipe=file, **{"seed": 0} | options), command)
    return Trainer(replace(run, budget=Budget(steps=steps)), hardware)


def train(game, scratch, name="run", **options):
    """Returns the run's folder."""
    list(trainer_for(game, scratch, **options).train(scratch / name))
    return scratch / name


def started(trainer, device="cpu"):
    """The trainer's first learner, ready to gather and update."""
    trainer.learners.start(WorkerGroup(), torch.device(device), 1)
    return next(iter(trainer.learners.by_name.values()))
