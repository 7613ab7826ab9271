"""A lobby's match: who moves each seat, and what each member is shown. It has no clock."""

import base64
import secrets
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...agents.lookup import built_in_names
from ...core.engine.match import Match
from ...core.errors import InputError, check_choice
from ...core.files.replays import Replay
from ...core.setup import Setup, role_of
from ...envs.seating.seating import Player, Seating, has_move, hold_actions, steps_per_decision
from ..games import lobby_settings
from ..messages import Act, Begin, Outcome, RefusedError, Seat
from .room import Member

MOST_QUEUED = 5  # acts of one seat that wait for their ticks
RETURN_TURNS = 6  # that a match with nobody in it waits out, before the bots finish it
SILENCE = 1.0  # seconds of real time without an act, after which the bot stands in


@dataclass(eq=False)
class SeatState:
    """A member at a seat."""

    member: Member
    acts: deque[Act] = field(default_factory=deque)
    acted: int = 0  # the number of the last act that was taken
    away: bool = False  # the bot stands in, and nobody waits
    silent: int = 0  # ticks without an act
    surplus: int = 0  # ticks for which an act has been left over
    stood_in: int = 0
    movers: set[str | None] = field(default_factory=set)  # None for the member's own moves


class LobbyMatch:
    def __init__(
        self, setup: Setup, members: Sequence[Member], agents: Mapping[str, Player], fast: bool
    ) -> None:
        """`agents` take the empty seats, by role."""
        self.setup, self.settings = setup, lobby_settings(setup.game)
        self._members = [it for it in members if not it.sits_out]
        self.seat_states = {
            it.seat: SeatState(it, away=it.away) for it in members if it.seat is not None
        }
        self.fast = fast and all(it.member.program for it in self.seat_states.values())
        self.lockstep = self.fast or self.settings.tick_rate is None
        self.match = Match(setup)
        self.match.reset(secrets.randbits(64))
        self.match.ticks = setup.plan.ticks if self.lockstep else 1
        pools = [
            [None if seat in self.seat_states else agents[role_of(name)]]
            for seat, name in enumerate(setup.plan.seats)
        ]
        self._seating = Seating(self.match.engine, pools)
        self._stride = steps_per_decision(self.match.engine)
        self._whole: dict[str, Any] | None = None  # the observers' view of this step

    def receive(self, member: Member, act: Act) -> None:
        if member.seat is None:
            raise RefusedError("observer", "An observer cannot act.")
        self._check(act)
        state = self.seat_states[member.seat]
        state.away, state.silent = False, 0
        if not self.lockstep:
            state.acts.append(act)
            if len(state.acts) > MOST_QUEUED:
                state.acts.remove(self._first_droppable(state) or state.acts[0])
        elif act.step == self.match.steps and not state.acts:
            state.acts.append(act)

    def set_away(self, member: Member, away: bool) -> None:
        if member.seat is not None:
            state = self.seat_states[member.seat]
            state.away, state.silent, state.acted = away, 0, 0
            state.acts.clear()

    def is_playing(self, member: Member) -> bool:
        return member.seat is not None and not self.seat_states[member.seat].away

    def in_play(self) -> list[SeatState]:
        """The members' seats that still have moves to make."""
        return [it for seat, it in self.seat_states.items() if has_move(self.match.engine, 0, seat)]

    def awaited(self) -> bool:
        """Whether a lockstep step still lacks someone's act."""
        states = self.in_play()
        awaited = [it for it in states if not it.away]
        if not (awaited or self.fast):  # every player is silent or gone
            looking = [it for it in self._members if it.connected and not it.away]
            if looking:
                awaited = [it for it in states if it.member in looking]
            else:  # it holds nobody up, so they get time to come back
                awaited = [it for it in states if it.member.connected or it.silent < RETURN_TURNS]
        return any(not it.acts for it in awaited)

    def step(self) -> None:
        match, engine = self.match, self.match.engine
        for seat, state in self.seat_states.items():
            if not has_move(engine, 0, seat):
                continue
            act = self._next_act(state)
            # A stand-in is the scripted bot, whoever takes the seats that were empty.
            stand_in = self.setup.game.best_bot if state.away and not act else None
            self._seating.replace(engine, seat, stand_in)
            state.movers.add(act.agent if act else stand_in)
            if act:
                engine.actions[0, seat] = act.action or match.suggest(str(act.agent), seat)
            elif not stand_in:
                hold_actions(engine, [(0, seat)])
        self._seating.act(engine)
        match.step_unseen()
        self._whole = None

    def finish(self) -> None:
        """Tells the agents that the match is over."""
        self._seating.finish()

    @property
    def names(self) -> list[str]:
        """Each seat's nickname, or "" for an empty seat."""
        states, seats = self.seat_states, range(len(self.setup.plan.seats))
        return [states[seat].member.name if seat in states else "" for seat in seats]

    def begin_for(self, member: Member) -> Begin:
        return Begin(seat=member.seat, names=self.names, lockstep=self.lockstep)

    def shows(self, member: Member) -> bool:
        """Whether this step has a frame for `member`."""
        return not member.program or self.match.steps % self._stride == 0 or self.match.ended

    def sees_all(self, member: Member) -> bool:
        """Whether it is an observer, or a person who is out of a game that lets them watch on."""
        if member.seat is None:
            return True
        return self.settings.watch_on and not (member.program or self.match.playing[member.seat])

    def frame_for(self, member: Member) -> dict[str, Any]:
        """The fields of a frame, with its view whole. Only this reads the game for a client."""
        match, seat = self.match, member.seat
        frame: dict[str, Any] = {"step": match.steps, "over": match.ended}
        if seat is not None:
            over = not has_move(match.engine, 0, seat)
            frame |= {"acted": self.seat_states[seat].acted, "over": over}
        if seat is None or self.sees_all(member):
            self._whole = self._whole or match.describe(None)
            return frame | {"view": self._whole}
        if not member.observations:
            return frame | {"view": match.describe(seat)}
        observation, mask = (it[0, 0] for it in match.engine.observe_seats(seat, 1))
        packed = base64.b64encode(observation.astype("<f4").tobytes()).decode()
        return frame | {"observation": packed, "mask": mask.tolist()}

    def replay(self, agents: Mapping[str, str]) -> Replay:
        """It names each seat that one agent played throughout. `agents` are the empty seats'."""
        players = []
        for seat, name in enumerate(self.setup.plan.seats):
            state = self.seat_states.get(seat)
            mover, *others = (state.movers or [None]) if state else [agents[role_of(name)]]
            players.append((mover,) if mover and not others else None)
        return Replay.of(self.match, players=players)

    def outcome(self, replay: Replay, agent: str) -> Outcome:
        seats = {}
        for seat, (name, report) in enumerate(
            zip(self.setup.plan.seats, replay.reports, strict=True)
        ):
            state = self.seat_states.get(seat)
            seats[name] = Seat(
                name=state.member.name if state else agent,
                joined=state is not None,
                stood_in=state.stood_in if state else 0,
                report=report or {},
            )
        return Outcome(
            game=self.setup.game.name,
            game_version=self.setup.game.version,
            seed=self.match.seed,
            steps=self.match.steps,
            final_hash=replay.final_hash,
            seats=seats,
        )

    def _check(self, act: Act) -> None:
        try:
            if act.action is None:
                check_choice("agent", act.agent, built_in_names(self.setup.game))
            else:
                self.match.engine.checked(np.array(act.action, np.int64), ())
        except InputError as error:
            raise RefusedError("action", str(error)) from None

    def _next_act(self, state: SeatState) -> Act | None:
        if not state.acts:
            state.silent += 1
            state.away |= self.lockstep or state.silent > SILENCE * (self.settings.tick_rate or 0)
            state.stood_in += state.away
            return None
        # Acts that came in a burst would otherwise delay every later one for good.
        state.surplus = state.surplus + 1 if len(state.acts) > 1 else 0
        if state.surplus > (self.settings.tick_rate or 0) and (
            spare := self._first_droppable(state)
        ):
            state.acts.remove(spare)
            state.surplus = 0
        act = state.acts.popleft()
        state.acted = act.number
        return act

    def _first_droppable(self, state: SeatState) -> Act | None:
        plain = (it for it in state.acts if not (it.action and self.settings.is_press(it.action)))
        return next(plain, None)
