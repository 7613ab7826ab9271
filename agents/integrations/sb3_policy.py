"""`sb3_settings`: our networks as a policy of Stable-Baselines3, with settings that suit them."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer
from sb3_contrib.common.maskable.distributions import MaskableDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from stable_baselines3.common.utils import LinearSchedule
from torch import Tensor

from ...core.config import validate
from ...core.errors import InputError
from ...core.files.disk import check_format_version
from ...core.observe.kinds import ObservationKind
from ...core.observe.layout import Layout
from ...core.setup import Setup
from ...envs.adapters.spaces import observation_space
from ..networks.recipe import MASKABLE_PPO, NetworkRecipe
from ..networks.sampling import check_finite, draw
from ..networks.weights import build_network
from ..train.learning.losses import policy_terms
from ..train.learning.optimizer import Muon
from ..train.recipes import RoleRecipe
from .sb3_agent import has_same_arrays
from .torch_modules import NetworkModule, engine_of, tuned_recipe

_VERSION = 1  # of the policy's arguments, which SB3 saves with a model
_LEAST_TEMPERATURE = 1e-4


def sb3_settings(env: Any) -> dict[str, Any]:
    """A policy class and tuned settings for `MaskablePPO` or `PPO`, as a plain dict.

    Use them as `MaskablePPO(env=env, **settings)`. To change one, change the dict.

    Args:
        env: Any Playfield env that SB3 takes. One from `make_sb3`, with 256 games, learns fastest.
    """
    engine = engine_of(env)
    if not has_same_arrays(env.observation_space, observation_space(engine.setup, engine.kind)):
        raise InputError(
            "A wrapper has changed this env's observation, so our networks cannot read it. Use the "
            "env without that wrapper, or one of SB3's own policies."
        )
    recipe = tuned_recipe(env, MASKABLE_PPO)
    return settings_for(engine.setup, engine.kind, recipe, getattr(env, "num_envs", 1))


def settings_for(
    setup: Setup, kind: ObservationKind, recipe: RoleRecipe, num_envs: int
) -> dict[str, Any]:
    """With fewer envs than the recipe has, each plays for longer, so an update is as large."""
    ppo, layout = recipe.ppo, kind.layout(setup)
    steps = ppo.horizon * max(1, round(ppo.envs / num_envs))
    # SB3 would end each epoch with a short batch, unless their count divides the rollout.
    wanted = steps * num_envs / ppo.batch
    counts = (it for it in range(1, steps + 1) if steps * num_envs % it == 0)
    buffer = {} if kind.is_dict else {"rollout_buffer_class": LeanBuffer}
    return buffer | {
        "policy": NetworkPolicy,
        "policy_kwargs": {
            "version": _VERSION,
            "kind": kind.to_plain(),
            "parts": {
                name: [list(names) or size for names, size in zip(it.axes, it.shape, strict=True)]
                for name, it in layout.items()
            },
            "network": recipe.network.model_dump(),
            "prior": ppo.prior_logits(setup.plan.choices),
            "optimizer": ppo.optimizer,
        },
        "n_steps": steps,
        "batch_size": steps * num_envs // min(counts, key=lambda it: abs(it - wanted)),
        "n_epochs": ppo.epochs,
        # It ends above 0, or a `learn` of one rollout would learn nothing.
        "learning_rate": LinearSchedule(ppo.learning_rate, ppo.learning_rate / 20, 1.0),
        "gamma": ppo.gamma,
        "gae_lambda": ppo.gae_lambda,
        "clip_range": ppo.clip,
        # SB3 has no schedule for it.
        "ent_coef": ppo.entropy
        if (last := ppo.final_entropy) is None
        else (ppo.entropy + last) / 2,
        "vf_coef": ppo.value_weight,
        "max_grad_norm": ppo.max_grad_norm,
    }


class LeanBuffer(MaskableRolloutBuffer):
    """SB3's own copies each observation into new memory three times, which is most of its work.

    Saved models name this class too.
    """

    def reset(self) -> None:
        kept = getattr(self, "observations", None)
        super().reset()
        if kept is not None:
            self.observations = kept.reshape(self.observations.shape)

    @staticmethod
    def swap_and_flatten(arr: np.ndarray) -> np.ndarray:
        """Batches are drawn at random, so the order does not matter."""
        return arr.reshape(-1, *arr.shape[2:] or (1,))

    def to_torch(self, array: np.ndarray, copy: bool = False) -> Tensor:
        return super().to_torch(array, copy)


class NetworkPolicy(MaskableActorCriticPolicy):
    """One of our networks. Saved models name this class, so it must keep its name and module."""

    def __init__(
        self,
        observation_space: spaces.Space[Any],
        action_space: spaces.Space[Any],
        lr_schedule: Schedule,
        use_sde: bool = False,  # `PPO` passes it
        **arguments: Any,
    ) -> None:
        known = ["version", "kind", "parts", "network", "prior", "optimizer"]
        if unknown := [*arguments.keys() - known, *["use_sde"] * use_sde]:
            raise InputError(
                f"Playfield's policy takes no {unknown[0]}. To change its network, change "
                'settings["policy_kwargs"]["network"], which has the keys of a recipe.'
            )
        if missing := [it for it in known if it not in arguments]:
            raise InputError(f"policy_kwargs lacks {missing[0]!r}. Start from sb3_settings(env).")
        check_format_version(arguments["version"], _VERSION, "This model")
        self._arguments = arguments
        self.kind = ObservationKind.from_plain(arguments["kind"], "policy_kwargs")
        self._layout = Layout(**arguments["parts"])
        self._learned_from: tuple[Any, np.ndarray] | None = None  # the last batch
        super().__init__(observation_space, action_space, lr_schedule)

    def _build(self, lr_schedule: Schedule) -> None:
        space: Any = self.action_space
        choices = tuple(np.ravel(space.nvec if space.shape else space.n).tolist())
        arguments = self._arguments
        recipe = validate(NetworkRecipe, arguments["network"], "network")
        if recipe.has_memory:
            raise InputError(
                "network.memory, network.navigation, network.room_map: SB3's PPO keeps no memory."
            )
        network = build_network(self._layout, choices, recipe)
        self.module = NetworkModule(network, arguments["prior"], arguments["optimizer"])
        self.optimizer = Muon(self.module.parameters(), lr_schedule(1), self.module.hidden)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        spaces = {"observation_space": self.observation_space, "action_space": self.action_space}
        return spaces | {"lr_schedule": self._dummy_schedule} | self._arguments

    def forward(
        self, obs: Any, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        # Only a rollout calls this. The inputs' scale may move as one starts, and at no other time.
        if self._learned_from:
            self.module.standardise(*self._learned_from)
            self._learned_from = None
        return self._choose(obs, action_masks, 0 if deterministic else 1)

    def _predict(
        self, observation: Any, deterministic: bool = False, action_masks: Any = None
    ) -> Tensor:
        """In play it keeps closer to its best action than in training, as our own agents do."""
        temperature = 0 if deterministic else self.module.network.recipe.temperature
        return self._choose(observation, action_masks, temperature)[0]

    def evaluate_actions(
        self, obs: Any, actions: Tensor, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        rows, masks = self._learned_from = self._inputs(obs, action_masks)
        output, taken = self.module.run(rows, masks), actions.cpu().numpy().astype(np.int64)
        given = masks, taken.reshape(len(masks), -1), self.module.network.choices
        ops, prior = self.module.ops, self._arguments["prior"]
        log_probabilities, entropy = policy_terms(ops, output.logits, *given, prior)
        return output.values[:, None], log_probabilities, entropy.expand(len(masks))

    def get_distribution(self, obs: Any, action_masks: Any = None) -> MaskableDistribution:
        logits = self.module.run(*self._inputs(obs, action_masks)).logits
        distribution = self.action_dist.proba_distribution(logits)
        distribution.apply_masking(action_masks)
        return distribution

    def predict_values(self, obs: Any) -> Tensor:
        return self.module.run(*self._inputs(obs, None)).values[:, None]

    def _choose(
        self, obs: Any, action_masks: Any, temperature: float
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Actions, values and log-probabilities."""
        rows, masks = self._inputs(obs, action_masks)
        output, choices = self.module.run(rows, masks), self.module.network.choices
        logits = output.logits.detach().cpu().numpy() / max(temperature, _LEAST_TEMPERATURE)
        check_finite(logits)
        chances = torch.rand(len(masks), len(choices)).numpy()
        actions, logs = map(torch.from_numpy, draw(logits, masks, choices, chances))
        return actions.squeeze(1), output.values[:, None], logs

    def _inputs(self, obs: Any, action_masks: Any) -> tuple[Tensor, np.ndarray]:
        """Flat observations, as the env wrote them, and their masks."""
        if isinstance(obs, dict):
            names = ["observation"] if self.kind.observation == "masked" else self._layout
            obs = torch.cat([obs[it if it in obs else f"{it}_"].flatten(1) for it in names], 1)
        elif self.kind.pixels and obs.shape[-1] != 3:  # SB3 has put the channels first
            obs = obs.permute(0, 2, 3, 1)
        obs = obs.to(torch.int8) if self.kind.dtype == "int8" else obs
        return obs, self.module.legal(action_masks, len(obs))
