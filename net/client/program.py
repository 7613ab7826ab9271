"""A program at a seat, or watching one match after another, with no window."""

import base64
import copy
from collections.abc import Generator
from dataclasses import replace

import numpy as np

from ...agents.lookup import built_in_names, find_player, imported_if_dotted, roles_played
from ...core.errors import InputError
from ...core.observe.kinds import DEFAULT_KIND
from ...core.observe.layout import Layout
from ...core.registry import load_game
from ...core.setup import Setup, role_of
from ...envs.seating.policy import Policy, same_arrays
from ..codes import Code
from ..games import lobby_games
from ..messages import (
    OBSERVER,
    Act,
    Begin,
    Choose,
    Frame,
    Lobby,
    Ready,
    Refusal,
    RefusedError,
    Result,
    Welcome,
)
from ..places import places_of
from .client import Client, Ended, Event, Interrupted


class Program:
    """Gets ready for each match, and answers each frame.

    A policy runs here, on its seat's observations. `random` and the bot read the state, which only
    the server has, so the program names them and the server carries out their choice.
    """

    def __init__(self, code: Code, name: str, agent: str | None, role: str | None = None) -> None:
        """With no `agent` it observes."""
        self._role = role if agent else OBSERVER
        built_in = {it for game in lobby_games() for it in built_in_names(load_game(game))}
        self._built_in = agent if agent in built_in else None
        self._agent = imported_if_dotted(agent) if agent and not self._built_in else None
        self._setup: Setup | None = None
        self._spaces: object = None  # those that the setup was made for
        self._policies: dict[str, Policy] = {}  # by role
        self._roles: dict[str, str] = {}  # in the game, by the role in the lobby
        self._policy: Policy | None = None  # during a match
        self._episode, self._starts = 0, True  # the policy's id, and whether it is yet to act
        self._member = -1
        self._seat: int | None = None
        self._asked: object = None  # the last request made of the lobby, while it is unanswered
        self.client = Client(code, name, self._role, program=True, observations=bool(self._agent))

    def run(self) -> Generator[Event, None, None]:
        """Plays, and yields each event but the frames. Raises if it is refused or sent away."""
        with self.client:
            while True:
                newest = None  # a program that fell behind answers only this
                for event in self.client.events(wait=0.5):
                    if isinstance(event, Frame):
                        newest = event
                    else:
                        newest = newest if isinstance(event, Lobby) else None
                        self._take(event)
                        yield event
                if newest and self._seat is not None and not newest.over:
                    self.client.send(self._answer(newest))

    def _take(self, event: Event) -> None:
        match event:
            case Ended() | Refusal():
                raise RefusedError(event.reason, event.text)
            case Interrupted():
                self._seat = None
            case Welcome():
                self._member, self._asked = event.member, None
                self._prepare(event)
            case Result():
                self._end_episode()
            case Lobby() if event.phase == "waiting":
                self._end_episode()  # the result may have been missed
                self._get_ready(event)
            case Begin():
                self._seat, self._asked = event.seat, None
                if self._agent and self._setup and event.seat is not None:
                    self._policy = self._policy_for(role_of(self._setup.plan.seats[event.seat]))

    def _end_episode(self) -> None:
        if self._policy and not self._starts:
            self._policy.end(np.array([self._episode]))
            self._episode, self._starts = self._episode + 1, True
        self._policy = None

    def _prepare(self, welcome: Welcome) -> None:
        """Makes a setup with the lobby's spaces. The host's config itself is never sent."""
        spaces = welcome.seats, welcome.choices, welcome.layout, welcome.team_size
        if spaces == self._spaces:
            return
        setup = copy.copy(Setup.create(load_game(welcome.game, welcome.game_version)))
        layout = Layout(**{name: tuple(shape) for name, shape in welcome.layout.items()})
        seats, choices = tuple(welcome.seats), tuple(welcome.choices)
        setup.plan = replace(setup.plan, layout=layout, seats=seats, choices=choices)
        self._spaces, self._setup, self._policies = spaces, setup, {}
        places = places_of(seats, welcome.team_size)
        self._roles = dict(zip(places, map(role_of, seats), strict=True))
        if agent := self._agent or self._built_in:
            known = roles_played(agent, setup)
            if len(known) == 1 and len(set(self._roles.values())) > 1:
                self._role = self._role or known[0]

    def _get_ready(self, lobby: Lobby) -> None:
        own = next((it for it in lobby.members if it.member == self._member), None)
        if own is None or own.ready:
            return
        if self._role not in (None, own.role):
            request = Choose(role=self._role or own.role)
        else:
            request = Ready(ready=True)
            if self._agent:
                self._policy_for(self._roles.get(own.role, own.role))  # so that nobody waits for it
        if request != self._asked:
            self._asked = request
            self.client.send(request)

    def _policy_for(self, role: str) -> Policy:
        assert self._agent and self._setup
        if role not in self._policies:
            policy = find_player(self._agent, self._setup, role)
            if not isinstance(policy, Policy):
                raise InputError(f"{policy} reads the whole game, so it cannot join a lobby.")
            if not same_arrays(kind := policy.observation_kind or DEFAULT_KIND, DEFAULT_KIND):
                raise InputError(
                    f"This agent needs {kind}, and a lobby sends only the default observation. "
                    "The host can seat it with `playfield host --agent`."
                )
            self._policies[role] = policy
        return self._policies[role]

    def _answer(self, frame: Frame) -> Act:
        if self._policy is None or self._setup is None:
            return Act(step=frame.step, agent=self._built_in)
        plan = self._setup.plan
        try:
            packed = base64.b64decode(frame.observation or "", validate=True)
            observation = np.frombuffer(packed, "<f4").reshape(1, plan.layout.size)
            mask = np.array(frame.mask, np.int8).reshape(1, sum(plan.choices))
            if not (np.abs(observation) <= 1).all():
                raise ValueError
        except (TypeError, ValueError):
            raise RefusedError("malformed", "The host sent nonsense for an observation.") from None
        kind = self._policy.observation_kind or DEFAULT_KIND
        shown = kind.present(plan.layout, observation.copy(), mask)
        ids, starts, self._starts = np.array([self._episode]), np.array([self._starts]), False
        action = np.ravel(self._policy.act(shown, mask, ids, starts))
        if action.dtype.kind not in "iu" or len(action) != len(plan.choices) or action.min() < 0:
            raise InputError(f"The policy must return one action, not {action.tolist()!r:.60}.")
        return Act(step=frame.step, action=action.tolist())
