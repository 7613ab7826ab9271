"""What a gradient step lowers: PPO's loss, or the loss of copying a teacher."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ..recipes import PpoRecipe
from .model import Model
from .rollouts import UNLABELLED, Batch
from .torch_ops import TorchOps

Figures = dict[str, Tensor]  # for TensorBoard


def ppo_loss(
    model: Model, batch: Batch, recipe: PpoRecipe, teaching: float = 0
) -> tuple[Tensor, Figures]:
    """The clipped objective of Schulman et al. (2017), with a bonus for entropy.

    `teaching` is the weight of copying the teacher, as in kickstarting (Schmitt et al., 2018).
    """
    prior = recipe.prior_logits(model.network.choices)
    labelled = np.flatnonzero(batch.labels.actions[:, 0, 0] != UNLABELLED)
    actions = np.stack([batch.actions, _filled(batch)[0]] if len(labelled) else [batch.actions])
    (log_probabilities, *of_labels), entropy, value_loss = _evaluate(model, batch, actions, prior)
    advantages = batch.advantages - batch.advantages.mean()
    advantages /= advantages.std(correction=0) + 1e-8
    change = log_probabilities - batch.log_probabilities
    ratios = change.exp()
    clipped = ratios.clamp(1 - recipe.clip, 1 + recipe.clip)
    policy_loss = -torch.minimum(ratios * advantages, clipped * advantages).mean()
    loss = policy_loss + recipe.value_weight * value_loss - recipe.entropy * entropy
    figures = {}
    if len(labelled):
        figures["imitation_loss"] = -model.ops.take(of_labels[0], labelled).mean()
        loss = loss + teaching * figures["imitation_loss"]
    with torch.no_grad():
        return loss, figures | {
            "loss": loss,
            "policy_gradient_loss": policy_loss,
            "value_loss": value_loss,
            "entropy_loss": -entropy,
            "approx_kl": (ratios - 1 - change).mean(),
            "clip_fraction": (ratios != clipped).float().mean(),
        }


def imitation_loss(model: Model, batch: Batch, recipe: PpoRecipe) -> tuple[Tensor, Figures]:
    """Fits the policy to the teacher's actions, and the value to the returns, ready for PPO."""
    log_probabilities, _, value_loss = _evaluate(model, batch, _filled(batch)[0], ())
    copying = -log_probabilities.mean()
    figures = {"imitation_loss": copying, "value_loss": value_loss}
    return copying + recipe.value_weight * value_loss, figures


def search_loss(model: Model, batch: Batch, recipe: PpoRecipe) -> tuple[Tensor, Figures]:
    """Fits the policy, among the actions that a search has tried, to the search's shares."""
    prior, ops = recipe.prior_logits(model.network.choices), model.ops
    log_probabilities, entropy, value_loss = _evaluate(model, batch, _filled(batch), prior)
    tried = batch.labels.actions[..., 0].T != UNLABELLED
    among = log_probabilities.masked_fill(ops.array(~tried), -1e9).log_softmax(0)
    copying = -(ops.array(batch.labels.shares).T * among).sum() / max(1, tried[0].sum())
    figures = {"imitation_loss": copying, "value_loss": value_loss, "entropy_loss": -entropy}
    return copying + recipe.value_weight * value_loss - recipe.entropy * entropy, figures


def _filled(batch: Batch) -> np.ndarray:
    """(candidates, samples, heads): the labels, or else the network's own action."""
    labels = batch.labels.actions.swapaxes(0, 1)
    return np.where(labels == UNLABELLED, batch.actions, labels)


def _evaluate(
    model: Model, batch: Batch, actions: np.ndarray, prior: Sequence[float]
) -> tuple[Tensor, Tensor, Tensor]:
    """The log-probabilities of `actions`, the mean entropy, and the error of the values."""
    output, values = model(model.for_learning(), batch.features, batch.past)
    error = (values - batch.returns).square().mean()
    if model.critic:  # the network's own value is what the app shows
        error = error + (output.values - batch.returns).square().mean()
    given = output.logits, batch.masks, actions, model.network.choices, prior
    return *policy_terms(model.ops, *given), error


def policy_terms(
    ops: TorchOps,
    logits: Tensor,
    masks: np.ndarray,
    actions: np.ndarray,
    choices: tuple[int, ...],
    prior: Sequence[float] = (),
) -> tuple[Tensor, Tensor]:
    """The log-probability of each row's action, and the mean entropy. Heads are independent.

    `actions` is (rows, heads), or has a first axis for several sets of them.
    Most actions are masked, so the softmax runs over a list of the legal ones. A group is one head
    of one row. With a `prior`, the entropy is relative to it, and so is highest at the prior.
    """
    (rows, width), heads, logits = masks.shape, len(choices), logits.reshape(-1)
    legal = np.flatnonzero(masks.view(np.bool_))
    row = legal // width
    action = legal - row * width
    groups = ops.array(row * heads + np.arange(heads).repeat(choices)[action])
    firsts = np.arange(rows)[:, None] * width + np.cumsum((0, *choices[:-1]))
    both = ops.take(logits, np.concatenate([legal, (firsts + actions).ravel()]))
    scores, taken = both.split([len(legal), actions.size])
    taken = taken.view(-1, rows * heads)
    highest = taken[0].detach().scatter_reduce(0, groups, scores.detach(), "amax")
    scores = scores - highest.index_select(0, groups)  # so that `exp` cannot overflow
    odds, zeros = scores.exp(), torch.zeros_like(highest)
    totals = zeros.scatter_add(0, groups, odds) + 1e-30
    if prior:
        padded = np.pad(np.array(prior, np.float32), (0, width - len(prior)))
        scores = scores - ops.array(padded[action])
    entropies = totals.log() - zeros.scatter_add(0, groups, odds * scores) / totals
    return (taken - highest - totals.log()).view(actions.shape).sum(-1), entropies.sum() / rows
