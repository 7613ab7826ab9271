"""A program at a seat, or watching one match after another, with no window."""

import base64
import copy
from collections.abc import Generator
from dataclasses import replace

import numpy as np

from ..agents.policies import built_in_names, load_policy, roles_played
from ..core.layout import Layout
from ..core.setup import Setup, role_of
from ..envs.adapters.policies import Policy
from ..envs.table import load_game
from .client import Client, Ended, Event, Interrupted
from .codes import Code
from .games import lobby_games
from .messages import (
    OBSERVER,
    Act,
    Begin,
    Choose,
    Frame,
    Lobby,
    Ready,
    Refusal,
    RefusedError,
    Welcome,
)


class Program:
    """Gets ready for each match, and answers each frame.

    A trained agent runs here, on its seat's observations. `random` and the bot read the state,
    which only the server has, so the program names them and the server carries out their choice.
    """

    def __init__(self, code: Code, name: str, agent: str | None, role: str | None = None) -> None:
        """With no `agent` it observes."""
        self._agent, self._role = agent, role if agent else OBSERVER
        built_in = {it for game in lobby_games() for it in built_in_names(load_game(game))}
        self._trained = agent is not None and agent not in built_in
        self._setup: Setup | None = None
        self._policies: dict[str, Policy] = {}  # by role
        self._policy: Policy | None = None
        self._member = -1
        self._seat: int | None = None
        self._asked: object = None  # the last request made of the lobby, while it is unanswered
        self.client = Client(code, name, self._role, program=True, observations=self._trained)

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
                        yield event
                        self._take(event)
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
                self._setup = self._setup or self._prepare(event)
            case Lobby() if event.phase == "waiting":
                self._get_ready(event)
            case Begin():
                self._seat, self._asked = event.seat, None
                if self._trained and self._setup and event.seat is not None:
                    self._policy = self._policy_for(role_of(self._setup.plan.seats[event.seat]))

    def _prepare(self, welcome: Welcome) -> Setup:
        """A setup with the lobby's spaces. The host's config itself is never sent."""
        setup = copy.copy(Setup.create(load_game(welcome.game)))
        layout = Layout(**{name: tuple(shape) for name, shape in welcome.layout.items()})
        spaces = {"choices": tuple(welcome.choices), "seats": tuple(welcome.seats)}
        setup.plan = replace(setup.plan, layout=layout, **spaces)
        if self._agent is not None:
            known = roles_played(self._agent, setup)
            self._role = self._role or (known[0] if len(known) == 1 else None)
        return setup

    def _get_ready(self, lobby: Lobby) -> None:
        own = next((it for it in lobby.members if it.member == self._member), None)
        if own is None or own.ready:
            return
        if self._role not in (None, own.role):
            request = Choose(role=self._role or own.role)
        else:
            request = Ready(ready=True)
            if self._trained:
                self._policy_for(own.role)  # so that nobody waits for it to load
        if request != self._asked:
            self._asked = request
            self.client.send(request)

    def _policy_for(self, role: str) -> Policy:
        assert self._agent and self._setup
        if role not in self._policies:
            self._policies[role] = load_policy(self._agent, self._setup, role)
        return self._policies[role]

    def _answer(self, frame: Frame) -> Act:
        if self._policy is None or self._setup is None:
            return Act(step=frame.step, agent=self._agent)
        plan = self._setup.plan
        try:
            packed = base64.b64decode(frame.observation or "", validate=True)
            observation = np.frombuffer(packed, "<f4").reshape(1, plan.layout.size)
            mask = np.array(frame.mask, np.int8).reshape(1, sum(plan.choices))
            if not (np.abs(observation) <= 1).all():
                raise ValueError
        except (TypeError, ValueError):
            raise RefusedError("malformed", "The host sent nonsense for an observation.") from None
        return Act(step=frame.step, action=np.ravel(self._policy(observation, mask)).tolist())
