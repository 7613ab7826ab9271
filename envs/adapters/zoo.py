"""A game of several seats as a PettingZoo env, in its Parallel and its AEC form."""

from collections.abc import Mapping
from itertools import compress
from operator import contains
from typing import Any, Unpack

import numpy as np
from gymnasium.spaces import Box, Space
from pettingzoo import AECEnv, ParallelEnv

from ...core.arguments import whole_number
from ...core.engine.engine import ObservationsAndMasks
from ...core.engine.match import Match
from ...core.errors import InputError, check_choice
from ...core.observe.layout import Layout
from ...core.setup import Setup
from .arguments import EnvArguments
from .base import Info
from .single_base import SingleGameBase
from .spaces import INTEGERS, HeadMasks, action_space, head_getter, observation_space, state_space

_INT64 = np.dtype(np.int64)


class PettingZooBase(SingleGameBase):
    """The base of the Parallel env and the AEC env.

    Args:
        game: A game's name or env id.
        max_cycles: PettingZoo's name for a limit on the steps of an episode.
        arguments: See `EnvArguments`.
    """

    def __init__(
        self, game: str, *, max_cycles: int | None = None, **arguments: Unpack[EnvArguments]
    ) -> None:
        self._max_cycles = max_cycles
        pool = self._read_arguments(game, **arguments)
        setup, plan = pool.setup, pool.setup.plan
        self.match = Match(pool, kind=self.kind)
        self.metadata = {
            "name": self.display.entry.env_id,
            **self.metadata,
            "is_parallelizable": setup.game.mover is None,
        }
        self.possible_agents = list(plan.seats)
        self.agents: list[str] = []
        self.observation_spaces: dict[str, Any] = {
            agent: observation_space(setup, self.kind) for agent in plan.seats
        }
        self._is_dict, self._choices = self.kind.is_dict, tuple(map(range, plan.choices))
        self._heads_of = head_getter(plan.choices)
        flat_masks = self.fixed_info or self._is_dict
        self.action_spaces = {agent: action_space(plan, flat_masks) for agent in plan.seats}
        self._state_space = plan, state_space(plan)
        self.np_random = np.random.default_rng()  # for wrappers. The game has streams of its own
        self._seats = {agent: seat for seat, agent in enumerate(plan.seats)}

    def _adjusted(self, setup: Setup) -> Setup:
        if self._max_cycles is None:
            return setup
        limit = setup.config.limit_steps(whole_number("max_cycles", self._max_cycles, 1, 10**9))
        try:
            return setup.changed(more_config=limit)
        except InputError as error:
            raise InputError(f"max_cycles: {error}") from None

    def _start(self, seed: int | None, options: Mapping[str, Any] | None) -> ObservationsAndMasks:
        observed = super()._start(seed, options)
        if seed is not None:
            self.np_random = np.random.default_rng(int(seed))
        return observed

    @property
    def state_space(self) -> Box:
        """That of the game in progress, which may come from a snapshot of other rules."""
        plan = self.match.setup.plan
        if plan is not self._state_space[0]:
            self._state_space = plan, state_space(plan)
        return self._state_space[1]

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def state(self) -> np.ndarray:
        """The whole game, as one flat array. `state_layout` names its slices."""
        return self.match.engine.overview()[0]

    @property
    def state_layout(self) -> Layout | None:
        """Names the slices of `state()`. None where the game has no `state()`."""
        return self.match.setup.plan.overview

    def observe(self, agent: str) -> Any:
        """What `agent` sees now."""
        observation, mask = self._observe(agent)
        return self._present(observation, mask) if self._is_dict else observation

    def action_masks(self, agent: str) -> np.ndarray:
        """Which actions are legal now: int8, with the heads of a `MultiDiscrete` end to end."""
        return self._observe(agent)[1]

    def _observe(self, agent: str) -> ObservationsAndMasks:
        seat = self._seats[agent] if agent in self._seats else self.match.setup.seat_index(agent)
        return self.match.observe_seat(seat)

    def _playing(self) -> list[str]:
        return list(compress(self._seats, self.match.playing))

    def _set_action(self, agent: str, action: Any) -> None:
        match, seat, choices = self.match, self._seats[agent], self._choices
        if len(choices) == 1 and type(action) in INTEGERS and 0 <= action < choices[0].stop:
            match.actions[seat] = action
            return
        if type(action) is np.ndarray and action.dtype == _INT64:
            heads = action.tolist() if action.shape == (len(choices),) else [-1]
            if all(map(contains, choices, heads)):
                match.engine.actions[0, seat] = action
                return
        try:
            match.engine.actions[0, seat] = match.engine.checked(action, ())
        except InputError as error:
            raise InputError(f"{agent}: {error}") from None

    def _info(self, seat: int, mask: np.ndarray, illegal: bool = False) -> Info:
        if self.fixed_info and self._is_dict:  # TorchRL fails on a mask that is in both places
            return {"illegal_action": illegal, **self._results(seat)}
        if self.fixed_info:
            return {"action_mask": mask, "illegal_action": illegal, **self._results(seat)}
        shown = HeadMasks(self._heads_of(mask)) if len(self._choices) > 1 else mask
        info = {"action_mask": shown, "illegal_action": illegal}
        return info if self.match.playing[seat] else info | self._results(seat)

    def _by_seat(self, observations: np.ndarray, masks: np.ndarray) -> Any:
        """Something that gives each seat's observation when indexed."""
        return list(map(self._present, observations, masks)) if self._is_dict else observations

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()


class GameParallelEnv(PettingZooBase, ParallelEnv[str, Any, Any]):
    """Every seat chooses at once. Where seats take turns, a step is a whole round.

    A step needs an action for each of `agents`, and ignores those for agents that have ended. An
    agent that dies in the very step of the limit is both terminated and truncated, because RLlib
    ends an episode only when all agents are flagged alike. `max_cycles` truncates after so many
    steps, in place of the config's limit.
    """

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[dict[str, Any], dict[str, Info]]:
        observations, masks = self._start(seed, options)
        self.agents = self._playing()
        self._show()
        infos = {agent: self._info(seat, masks[seat]) for agent, seat in self._seats.items()}
        return dict(zip(self.agents, self._by_seat(observations, masks), strict=True)), infos

    def step(self, actions: Mapping[str, Any]) -> tuple[Any, Any, Any, Any, Any]:
        match = self.match
        match.engine.require_started()
        self._set_actions(actions)
        observations, masks, endings = match.step()
        observations = self._by_seat(observations, masks)
        seats = [(agent, self._seats[agent]) for agent in self.agents]
        if endings:
            self.agents = self._playing()
        # RLlib ends an episode only if all agents are flagged alike. So one that dies in the
        # last allowed step is both terminated and truncated, as under Gymnasium's TimeLimit.
        out_of_time = not self.agents and True in match.truncated
        self._show()
        return (
            {agent: observations[seat] for agent, seat in seats},
            {agent: match.rewards[seat] for agent, seat in seats},
            {agent: match.terminated[seat] for agent, seat in seats},
            {agent: out_of_time or match.truncated[seat] for agent, seat in seats},
            {agent: self._info(seat, masks[seat], match.illegal[seat]) for agent, seat in seats},
        )

    def _set_actions(self, actions: Mapping[str, Any]) -> None:
        """Actions for agents that have ended are ignored."""
        if not isinstance(actions, Mapping):
            raise InputError(f"Actions must be a dict by agent, not {actions!r:.60}.")
        for agent in actions.keys() - self._seats.keys():
            check_choice("agent", agent, self._seats)
        for agent in self.agents:
            if agent not in actions:
                raise InputError(f"There is no action for {agent}, who is still playing.")
            self._set_action(agent, actions[agent])

    def _restored(self) -> None:
        self.agents = self._playing()


class GameAECEnv(PettingZooBase, AECEnv[str, Any, Any]):
    """One agent acts at a time.

    Where seats take turns, each step is carried out at once, and the next agent sees what came of
    it. Where they move together, the actions are collected, and carried out after the last.

    A snapshot leaves out the actions that are collected, and the rewards that agents have yet to
    read.
    """

    def reset(self, seed: int | None = None, options: Info | None = None) -> None:
        self._start(seed, options)
        self._restored()
        self._show()

    def step(self, action: Any) -> None:
        if not self.agents:
            self.match.engine.require_started()
            raise RuntimeError("The game is over: call reset().")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        self._set_action(agent, action)
        self._cumulative_rewards[agent] = 0.0
        self._waiting.pop()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        if self._waiting:
            self.agent_selection = self._waiting[-1]
            return
        match = self.match
        masks = np.empty(match.engine.shapes[1][1:], np.int8)
        if match.setup.game.mover:
            endings = self._take_turn(self._seats[agent], masks)
        else:
            endings = match.step_unseen(masks=masks)
        self._finish_step(endings, masks)
        self._show()

    def _take_turn(self, seat: int, masks: np.ndarray) -> int:
        """The history has a row of all seats for each turn. Only one action counts, so rows are
        filled with it and shared, or a game of a thousand seats would take gigabytes."""
        match, heads = self.match, len(self._choices)
        row = match.actions[seat * heads : (seat + 1) * heads].tobytes() * len(self._seats)
        match.actions.cast("B")[:] = row
        endings = match.step_unseen(masks=masks)
        match.history[-1] = self._turns.setdefault(match.history[-1], match.history[-1])
        return endings

    def _finish_step(self, endings: int, masks: np.ndarray) -> None:
        """Gives out the rewards, flags and infos of the last step, and selects the next agent."""
        match, moved, seats, infos = self.match, self._movers, self._seats, self.infos
        for agent in compress(seats, match.rewards):  # most are 0
            if agent in self.rewards:
                self.rewards[agent] = match.rewards[seats[agent]]
                self._cumulative_rewards[agent] += self.rewards[agent]
        self._find_movers()
        ended = [it for it in self.agents if not match.playing[seats[it]]] if endings else []
        for agent in {*moved, *ended, *self._movers}:
            seat = seats[agent]
            illegal = match.illegal[seat] if agent in moved else infos[agent]["illegal_action"]
            infos[agent] = self._info(seat, masks[seat], illegal)
        for agent in ended:
            self.terminations[agent] = match.terminated[seats[agent]]
            self.truncations[agent] = match.truncated[seats[agent]]
        if ended:
            self._deads_step_first()

    def _find_movers(self) -> None:
        """Finds the agents whose actions the next step needs."""
        match = self.match
        mover = match.setup.game.mover
        if mover is None or match.ended:
            self._movers = self._playing()
        else:
            self._movers = [self.possible_agents[mover(match.state, match.setup.plan.rules)]]
        self._waiting = self._movers[::-1]
        if self._movers:
            self.agent_selection = self._movers[0]

    def _restored(self) -> None:
        """Actions collected and rewards not yet read are no part of a snapshot."""
        match = self.match
        if match.setup.game.mover:
            match.ticks = 1
        self.agents = self._playing()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        masks = match.observe()[1]
        self.infos = {a: self._info(self._seats[a], masks[self._seats[a]]) for a in self.agents}
        self._skip_agent_selection = None
        self._turns: dict[tuple[int, bytes], tuple[int, bytes]] = {}
        self._find_movers()
