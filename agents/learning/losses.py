"""What a gradient step lowers: PPO's loss, or the loss of copying a teacher."""

import torch
from torch import Tensor

from ..recipes import PpoRecipe
from .model import Model
from .rollouts import Batch

_FORBIDDEN = -1e20  # added to a logit; -inf would make the entropy NaN

Figures = dict[str, Tensor]  # for TensorBoard


def ppo_loss(model: Model, batch: Batch, recipe: PpoRecipe) -> tuple[Tensor, Figures]:
    """The clipped objective of Schulman et al. (2017), with a bonus for entropy."""
    log_probabilities, entropy, value_loss = _evaluate(model, batch)
    advantages = batch.advantages - batch.advantages.mean()
    advantages /= advantages.std(correction=0) + 1e-8
    change = log_probabilities - batch.log_probabilities
    ratios = change.exp()
    clipped = ratios.clamp(1 - recipe.clip, 1 + recipe.clip)
    policy_loss = -torch.minimum(ratios * advantages, clipped * advantages).mean()
    loss = policy_loss + recipe.value_weight * value_loss - recipe.entropy * entropy
    with torch.no_grad():
        return loss, {
            "loss": loss,
            "policy_gradient_loss": policy_loss,
            "value_loss": value_loss,
            "entropy_loss": -entropy,
            "approx_kl": (ratios - 1 - change).mean(),
            "clip_fraction": (ratios != clipped).float().mean(),
        }


def imitation_loss(model: Model, batch: Batch, recipe: PpoRecipe) -> tuple[Tensor, Figures]:
    """Fits the policy to the teacher's actions, and the value to the returns, ready for PPO."""
    log_probabilities, _, value_loss = _evaluate(model, batch)
    copying = -log_probabilities.mean()
    figures = {"imitation_loss": copying, "value_loss": value_loss}
    return copying + recipe.value_weight * value_loss, figures


def _evaluate(model: Model, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
    """The log-probability of each action, the mean entropy, and the error of the values."""
    output, values = model(model.for_learning(), batch.features, batch.past)
    error = (values - batch.returns).square().mean()
    if model.critic:  # the network's own value is what the app shows
        error = error + (output.values - batch.returns).square().mean()
    return *policy_terms(output.logits, batch.masks, batch.actions, model.network.choices), error


def policy_terms(
    logits: Tensor, masks: Tensor, actions: Tensor, choices: tuple[int, ...]
) -> tuple[Tensor, Tensor]:
    """The log-probability of each row's action, and the mean entropy. Heads are independent."""
    # Torch is ten times slower on bools, as in `where`, than on bytes and floats.
    logits = logits.add((1 - masks).float(), alpha=_FORBIDDEN)
    heads = [it.log_softmax(1) for it in logits.split(list(choices), 1)]
    taken = [head.gather(1, actions[:, index, None]) for index, head in enumerate(heads)]
    # `exp` is many times slower than `softmax` where it underflows.
    entropy = -torch.stack([(head.softmax(1) * head).sum() for head in heads]).sum()
    return torch.cat(taken, 1).sum(1), entropy / len(logits)
