"""Every message of the protocol, and the one parser that each side reads them with.

Each message is a JSON object in one WebSocket text frame, with a `type`. A key at its default may
be left out. Unknown keys are ignored, except in `act`. A client of another version is refused.

A client's message may have 2,048 bytes. It may send 60 a second, and one more for each frame that
it gets. One that is refused, or that changes the lobby, counts as eleven. When the options change,
the server closes each connection with the WebSocket code 1012. A client then connects again with
its ticket, and gets a new `welcome`.
"""

import unicodedata
from typing import Annotated, Any, ClassVar, Literal, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator
from pydantic_core import from_json

from ..core.config import validate
from ..core.errors import InputError

PROTOCOL = 2
MAX_REQUEST = 2048  # bytes from a client
MAX_NEWS = 8 << 20  # bytes from the server
MAX_NICKNAME = 20
MAX_TICKETS = 8
MAX_SEATS = 1024
OBSERVER = "observer"

_LONGEST_TEXT = 400
_JOINERS = "\u200c\u200d"  # they cannot be seen, but Persian and other scripts spell with them


class RefusedError(InputError):
    """The other side will not do as asked, or made no sense. `reason` is a word for programs."""

    def __init__(self, reason: str, text: str) -> None:
        super().__init__(plain(text))
        self.reason = reason


def plain(text: str) -> str:
    """One bounded line, with nothing in it that a terminal would obey."""
    kept = (c if c.isprintable() or c in _JOINERS else " " for c in text[:_LONGEST_TEXT])
    return " ".join("".join(kept).split())


def as_seen(name: str) -> str:
    """Names that look the same are equal in this form."""
    return " ".join("".join(c for c in name if c not in _JOINERS).casefold().split())


def check_nickname(name: str) -> str:
    spaced = "".join(" " if unicodedata.category(c) == "Zs" else c for c in name)
    name = unicodedata.normalize("NFC", spaced.strip(" "))
    if len(name) > MAX_NICKNAME:
        raise RefusedError("nickname", f"A nickname may have {MAX_NICKNAME} characters at most.")
    letters = "".join(c for c in name if c not in _JOINERS)
    if not letters.isprintable() or all(unicodedata.category(c)[0] in "MZ" for c in letters):
        raise RefusedError("nickname", f"A nickname must be visible text, not {name!a}.")
    return name


def nickname_from(text: str) -> str:
    """The nearest nickname that a lobby takes."""
    try:
        return check_nickname(plain(unicodedata.normalize("NFC", text))[:MAX_NICKNAME])
    except RefusedError:
        return "Player"


Word = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
Text = Annotated[str, AfterValidator(plain)]
Name = Annotated[str, Field(max_length=64), AfterValidator(plain)]
Count = Annotated[int, Field(ge=0, lt=1 << 31)]
Seconds = Annotated[float, Field(ge=0, le=1e5)]


class Part(BaseModel):
    """Unknown keys are passed over, so that a later release may add some."""

    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False)


class Message(Part):
    type: ClassVar[str]

    def encode(self) -> str:
        fields = self.model_dump_json(exclude_defaults=True)
        return f'{{"type":"{self.type}"{"" if fields == "{}" else ","}{fields[1:]}'


# From a client.


class Hello(Message):
    """The first message, within 5 seconds. A ticket brings back a seat."""

    type = "hello"
    protocol: int
    secret: Word  # in hexadecimal
    name: str
    role: Word | None = None  # or else the first that has room
    program: bool = False  # a program gets a frame for each step, and a person for each tick
    observations: bool = False  # in place of views
    tickets: Annotated[list[Word], Field(max_length=MAX_TICKETS)] = []
    takeover: bool = False  # even if the ticket's old connection still seems to be alive


class Choose(Message):
    """Takes another role, and is no longer ready."""

    type = "role"
    role: Word


class Ready(Message):
    type = "ready"
    ready: bool


class Away(Message):
    """A person's tab was hidden or closed, or is seen again."""

    type = "away"
    away: bool


class Start(Message):
    """From the creator, once all are ready."""

    type = "start"
    force: bool = False  # those who are not ready sit this match out


class Remove(Message):
    """From the creator. Takes a guest out of the lobby."""

    type = "remove"
    member: Count


class Act(Message):
    """It names no seat: a connection has just one."""

    model_config = ConfigDict(extra="forbid")

    type = "act"
    step: Count  # of the frame that it answers
    action: Annotated[list[Count], Field(max_length=16)] | None = None
    agent: Word | None = None  # `random` or a style of the bot, which then chooses the action
    number: Count = 0  # comes back as a frame's `acted`

    @model_validator(mode="after")
    def _check_one(self) -> "Act":
        if (self.action is None) == (self.agent is None):
            raise ValueError("needs an action or an agent, and not both")
        return self


# From the server.


class Welcome(Message):
    """You are in. If `team_size` is above 1, the roles are `team-1`, `team-2` and so on."""

    type = "welcome"
    protocol: int
    game: Word
    game_version: int
    member: Count
    name: Name  # with a number after it, if another member had it first
    ticket: Word
    seats: Annotated[list[Word], Field(min_length=1, max_length=MAX_SEATS)]
    choices: Annotated[list[Count], Field(min_length=1, max_length=16)]
    layout: dict[Word, Annotated[list[Count], Field(min_length=1, max_length=8)]]
    rules: dict[str, Any]  # the part of the config that a client needs to predict its own moves
    team_size: Annotated[int, Field(ge=1, le=MAX_SEATS)] = 1


class Presence(Part):
    member: Count
    name: Name
    role: Word
    ready: bool
    program: bool
    connected: bool
    playing: bool  # false while the bot stands in
    away: bool = False  # connected, but not looking
    sits_out: bool = False  # the match started without them


class Lobby(Message):
    """Who is here. It is sent whenever that changes."""

    type = "lobby"
    phase: Literal["waiting", "playing"]
    members: Annotated[list[Presence], Field(max_length=MAX_SEATS)]
    creator: Count | None  # the member who starts the match
    players: Count | None  # or else, how many ready players start it
    agent: Name  # who takes the empty seats
    label: Text = ""  # the match's options, in a few words
    grace: Seconds = 0  # the longest that it now waits for those who are not ready


class Begin(Message):
    """A match starts, or you are back in one. An observer's `seat` is null."""

    type = "begin"
    seat: Count | None
    names: Annotated[list[Name], Field(max_length=MAX_SEATS)]
    lockstep: bool  # whether each step waits for the players


class Frame(Message):
    """The game now: a `view`, a `patch` against the last one, or an `observation` and a `mask`."""

    type = "frame"
    step: Count
    view: dict[str, Any] | None = None  # the first of a match is whole
    patch: dict[str, Any] | None = None
    observation: str | None = None  # little-endian float32, in base64
    mask: list[Literal[0, 1]] | None = None
    acted: Count = 0  # the `number` of your last act that was taken
    wait: Seconds = 0  # the longest until the next step, where that is more than a tick
    over: bool = False  # the seat has no more to do


class Seat(Part):
    name: Name
    joined: bool  # false for an empty seat, which the host's agent played
    stood_in: Count  # steps that the bot played for someone who was away
    report: dict[Word, float]


class Outcome(Part):
    game: Word
    game_version: int
    seed: Annotated[int, Field(ge=0, lt=1 << 64)]
    steps: Count
    final_hash: Word
    seats: dict[Word, Seat]


class Result(Message):
    """The match is over."""

    type = "result"
    result: Outcome


class Recording(Message):
    """It follows the result, for each person in the match."""

    type = "replay"
    text: str  # of a replay file


class Refusal(Message):
    """The server will not do as asked.

    The reasons are `code`, `version`, `full`, `role`, `nickname`, `in-match`, `not-creator`,
    `not-ready`, `observer`, `action`, `malformed`, `oversized`, `too-frequent`, `idle`, `stalled`,
    `replaced`, `member`, `removed` and `closed`.
    """

    type = "refusal"
    reason: Word
    text: Text
    final: bool = False  # the server closes the connection next


Request = Hello | Choose | Ready | Away | Start | Remove | Act
News = Welcome | Lobby | Begin | Frame | Result | Recording | Refusal

_REQUESTS = {kind.type: kind for kind in get_args(Request)}
_NEWS = {kind.type: kind for kind in get_args(News)}

M = TypeVar("M", bound=Message)


def parse_request(data: str | bytes) -> Request:
    return parse_message(data, _REQUESTS, MAX_REQUEST)


def parse_news(data: str | bytes) -> News:
    return parse_message(data, _NEWS, MAX_NEWS)


def parse_message(data: str | bytes, kinds: dict[str, type[M]], limit: int) -> M:
    """Gives a message or raises `RefusedError`, whatever `data` is."""
    if not isinstance(data, str):
        raise RefusedError("malformed", "A message must be text, not binary.")
    if len(data) > limit:
        raise RefusedError("oversized", f"A message may have {limit:,} bytes at most.")
    try:  # this parser bounds the nesting, as the standard library's does not
        fields = from_json(data.encode(), allow_inf_nan=False)
    except ValueError as error:
        raise RefusedError("malformed", f"A message must be JSON: {error}.") from None
    kind = fields.pop("type", None) if isinstance(fields, dict) else None
    if not isinstance(kind, str) or kind not in kinds:
        raise RefusedError(
            "malformed", f"A message must be an object whose type is one of: {', '.join(kinds)}."
        )
    if "protocol" in kinds[kind].model_fields:
        _check_protocol(fields.get("protocol"), kind)
    try:
        return validate(kinds[kind], fields, f"The {kind} message")
    except InputError as error:
        raise RefusedError("malformed", str(error)) from None


def _check_protocol(theirs: Any, kind: str) -> None:
    """Comes before all else, which another version may have changed."""
    if theirs != PROTOCOL:
        host, guest = (PROTOCOL, theirs) if kind == Hello.type else (theirs, PROTOCOL)
        raise RefusedError(
            "version",
            f"The host speaks version {host!r:.20} of the lobby's protocol, and the guest "
            f"version {guest!r:.20}. Install the same Playfield on both machines.",
        )
