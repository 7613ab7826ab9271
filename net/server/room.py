"""Who is in a lobby, in which role, and whether they may start. It knows nothing of sockets."""

import itertools
import math
import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...core.errors import hint
from ..messages import (
    MAX_NICKNAME,
    OBSERVER,
    Hello,
    Presence,
    RefusedError,
    as_seen,
    check_nickname,
)

MAX_PLAYERS = 32
MAX_OBSERVERS = 8


def new_ticket() -> str:
    return secrets.token_hex(16)


@dataclass(eq=False)
class Member:
    number: int
    name: str
    role: str
    program: bool = False
    observations: bool = False
    ticket: str = field(default_factory=new_ticket, repr=False)
    ready: bool = False
    connected: bool = True
    away: bool = False  # as in `Presence`
    seat: int | None = None  # during a match
    sits_out: bool = False  # of this match, since it was not ready

    def presence(self, playing: bool) -> Presence:
        keys = ("name", "role", "ready", "program", "connected", "away", "sits_out")
        facts = {key: getattr(self, key) for key in keys}
        return Presence(member=self.number, playing=playing, **facts)


class Room:
    def __init__(
        self, seats: Sequence[str], players: int | None, creator_ticket: str | None
    ) -> None:
        """`seats` has each seat's role, as `places_of` gives it.

        With `players`, that many ready ones start a match. Otherwise the creator does: whoever
        brings `creator_ticket`, or without one the person who has been here longest.
        """
        self.seats, self.players = seats, players
        self.places = _places_at(seats)
        self.members: list[Member] = []
        self.playing = False
        self._creator_ticket = creator_ticket
        self._numbers = itertools.count()

    @property
    def creator(self) -> Member | None:
        if self.players is not None:
            return None
        if self._creator_ticket is not None:
            return next((it for it in self.members if it.ticket == self._creator_ticket), None)
        return next((it for it in self.members if not it.program), None)

    @property
    def has_enough(self) -> bool:
        """Whether a lobby that starts by itself has the ready players that it needs."""
        return not self.playing and len(self._ready_players()) >= (self.players or math.inf)

    @property
    def all_ready(self) -> bool:
        return all(member.ready for member in self.members)

    def knows(self, hello: Hello) -> bool:
        """Whether `hello` brings a member's ticket."""
        return self._returning(hello) is not None

    def admit(self, hello: Hello) -> Member:
        """A new member, or the one whose ticket `hello` brings."""
        member = self._returning(hello) or self._newcomer(hello)
        member.connected, member.away = True, False
        member.program, member.observations = hello.program, hello.observations
        return member

    def drop(self, member: Member) -> None:
        """During a match its place is kept."""
        member.connected = False
        if not self.playing and member in self.members:
            self.members.remove(member)

    def choose(self, member: Member, role: str) -> None:
        self._require_waiting("Roles cannot change")
        if role != member.role:
            self._require_place(role, member)
            member.role, member.ready = role, False

    def confirm(self, member: Member, ready: bool) -> None:
        self._require_waiting("Nobody can get ready")
        member.ready = ready

    def check_start(self, member: Member, force: bool = False) -> None:
        """With `force`, only the creator need be ready."""
        self._require_waiting("Nothing can start")
        if self.players is not None:
            text = f"This lobby starts by itself, once {self.players} players are ready."
            raise RefusedError("not-creator", text)
        self._require_creator(member, "start the match")
        if unready := [it.name for it in ([member] if force else self.members) if not it.ready]:
            raise RefusedError("not-ready", f"Not everyone is ready: {', '.join(unready)}.")

    def remove(self, member: Member, number: int) -> Member:
        """Takes out the member with this number, at the creator's wish."""
        self._require_waiting("Nobody can be removed")
        self._require_creator(member, "remove someone")
        other = next((it for it in self.members if it.number == number and it is not member), None)
        if other is None:
            raise RefusedError("member", "There is no such guest in the lobby.")
        self.members.remove(other)
        return other

    def reseat(self, seats: Sequence[str]) -> None:
        """Takes other seats. Whoever came last to a role that is now too small gets another."""
        self._require_waiting("Options cannot change")
        places = _places_at(seats)
        free, moved = places.copy(), []
        for member in self.members:
            if free[member.role]:
                free[member.role] -= 1
            else:
                moved.append(member)
        if len(moved) > free.total():
            raise RefusedError("full", "These options have too few places for everyone here.")
        for member, role in zip(moved, free.elements(), strict=False):
            member.role = role
        for member in self.members:
            member.ready = False
        self.seats, self.places = seats, places

    def begin(self) -> None:
        """Seats each role's ready players in the order in which they came."""
        self.playing = True
        free = list(range(len(self.seats)))
        for member in self._ready_players():
            member.seat = next(seat for seat in free if self.seats[seat] == member.role)
            free.remove(member.seat)
        for member in self.members:
            member.sits_out = not member.ready

    def end(self) -> None:
        self.playing = False
        self.members = [member for member in self.members if member.connected]
        for member in self.members:
            member.ready, member.seat, member.sits_out = False, None, False

    def _ready_players(self) -> list[Member]:
        return [member for member in self.members if member.ready and member.role != OBSERVER]

    def _returning(self, hello: Hello) -> Member | None:
        """One machine may hold several seats' tickets, and then the nickname chooses."""
        for member in sorted(self.members, key=lambda it: it.name != hello.name):
            vacant = not member.connected or (member.away and self.playing)
            if _brings(hello, member.ticket) and (vacant or hello.takeover):
                return member
        return None

    def _newcomer(self, hello: Hello) -> Member:
        name = check_nickname(hello.name)
        # Not even as an observer: it could be a player, back for a look at everything.
        self._require_waiting("Nobody new can join", " To return, give the nickname that you had.")
        roles = [it for it in self.places if it != OBSERVER or not hello.program]
        role = hello.role or next((it for it in roles if self._has_place(it, None)), None)
        if role is None:
            raise RefusedError("full", "The lobby is full.")
        self._require_place(role, None)
        member = Member(next(self._numbers), self._unlike_others(name), role)
        if self._creator_ticket and not self.creator and _brings(hello, self._creator_ticket):
            member.ticket = self._creator_ticket
        self.members.append(member)
        return member

    def _unlike_others(self, name: str) -> str:
        taken = {as_seen(member.name) for member in self.members}
        numbered = (f"{name[: MAX_NICKNAME - 3]} {number}" for number in itertools.count(2))
        return next(it for it in itertools.chain([name], numbered) if as_seen(it) not in taken)

    def _has_place(self, role: str, asker: Member | None) -> bool:
        others = [it.role for it in self.members if it is not asker]
        crowded = role != OBSERVER and len(others) - others.count(OBSERVER) >= MAX_PLAYERS
        return others.count(role) < self.places[role] and not crowded

    def _require_place(self, role: str, asker: Member | None) -> None:
        if role not in self.places:
            raise RefusedError("role", f"Unknown role {role!r}. {hint(role, self.places)}")
        if not self._has_place(role, asker):
            raise RefusedError("full", f"The lobby is full: it has no place for another {role}.")

    def _require_creator(self, member: Member, what: str) -> None:
        if member is not self.creator:
            raise RefusedError("not-creator", f"Only the lobby's creator can {what}.")

    def _require_waiting(self, what: str, advice: str = "") -> None:
        if self.playing:
            raise RefusedError(
                "in-match", f"A match is being played. {what} until it ends.{advice}"
            )


def _places_at(seats: Sequence[str]) -> Counter[str]:
    return Counter(seats) + Counter({OBSERVER: MAX_OBSERVERS})


def _brings(hello: Hello, ticket: str) -> bool:
    return any(secrets.compare_digest(given, ticket) for given in hello.tickets)
