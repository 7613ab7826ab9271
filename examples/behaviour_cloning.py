"""Behaviour cloning: a network learns to make the bot's moves, from a dataset alone.

playfield dataset treasure-dungeon --agent scripted --steps 200000 --minari me/dungeon-v0
python examples/behaviour_cloning.py me/dungeon-v0 [EPOCHS]
"""

import sys
from typing import Any

import minari
import numpy as np
import torch
from torch import nn

import playfield

BATCH, HIDDEN, LEARNING_RATE = 512, 128, 3e-3

dataset = minari.load_dataset(sys.argv[1])
epochs = int(sys.argv[2]) if sys.argv[2:] else 10

# An episode has one more observation and mask than it has actions: those after the last move.
episodes = [(it.observations[:-1], it.infos["action_mask"][:-1], it.actions) for it in dataset]
observations, masks, actions = (
    torch.as_tensor(np.concatenate(it)) for it in zip(*episodes, strict=True)
)

torch.manual_seed(0)
network = nn.Sequential(
    nn.Linear(observations.shape[1], HIDDEN),
    nn.ReLU(),
    nn.Linear(HIDDEN, HIDDEN),
    nn.ReLU(),
    nn.Linear(HIDDEN, masks.shape[1]),
)
optimizer = torch.optim.AdamW(network.parameters(), LEARNING_RATE)
schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, epochs)


def logits_of(observations: Any, masks: Any) -> torch.Tensor:
    return network(torch.as_tensor(observations)).masked_fill(torch.as_tensor(masks) == 0, -1e9)


for epoch in range(epochs):
    same = 0
    for rows in torch.randperm(len(actions)).split(BATCH):
        logits = logits_of(observations[rows], masks[rows])
        optimizer.zero_grad()
        nn.functional.cross_entropy(logits, actions[rows]).backward()
        optimizer.step()
        same += int((logits.argmax(1) == actions[rows]).sum())
    schedule.step()
    print(f"Epoch {epoch + 1}: {same / len(actions):.1%} of the moves are the dataset's")


@torch.no_grad()
def clone(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
    return logits_of(observations, masks).argmax(1).numpy()


# The dataset has training levels, and `evaluate` plays test levels.
for name, agent in (("random", "random"), ("clone", clone), ("scripted", "scripted")):
    result = playfield.evaluate("treasure-dungeon", agent, episodes=1000)
    normalized = minari.get_normalized_score(dataset, result["reward"])
    print(
        f"{name}: score {result['score']:.3f} ± {result['ci95']:.3f}, {normalized:.2f} normalized"
    )
