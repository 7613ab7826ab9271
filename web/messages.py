"""What goes between a page and its window.

A page sends JSON text. It is sent binary messages, whose first byte is a `Kind`.
"""

import json
from enum import IntEnum
from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from ..net.messages import Message, Word, parse_message

MAX_INPUT = 4096  # bytes in a message from a page
MAX_TEXT = 640  # characters typed or pasted at once
MAX_FILE = 32 << 20  # bytes

Share = Annotated[float, Field(ge=-1, le=2)]  # of the picture's width or height
Motion = Annotated[float, Field(ge=-4096, le=4096)]


class Kind(IntEnum):
    COMMAND = 0  # JSON
    PICTURE = 1  # see pictures.py
    SOUND = 2  # its number in two bytes, and a WAV file


class Hello(Message):
    """The first message. The tab's random name brings a reloaded page back to its game."""

    type = "hello"
    tab: Word


class Viewport(Message):
    """With `unanswered` it is a heartbeat. The server answers it, and expects the next."""

    type = "viewport"
    width: Annotated[int, Field(ge=0, le=1 << 16)]  # of the picture, in the screen's pixels
    visible: bool
    unanswered: Annotated[float, Field(ge=0)] | None = None  # seconds with nothing from the server


class Seen(Message):
    """A picture has been drawn, so there is room for another."""

    type = "seen"


class Pointer(Message):
    type = "pointer"
    action: Literal["move", "down", "up", "leave"]
    x: Share = 0
    y: Share = 0
    dx: Motion = 0
    dy: Motion = 0
    button: Literal[1, 2, 3] = 1
    touch: bool = False


class Wheel(Message):
    type = "wheel"
    notches: Annotated[int, Field(ge=-16, le=16)]


class Key(Message):
    """`code` and `key` are those of the browser's KeyboardEvent."""

    type = "key"
    down: bool
    code: Annotated[str, Field(max_length=32)]
    key: Annotated[str, Field(max_length=32)]
    held: Annotated[list[Literal["Shift", "Control", "Alt", "Meta"]], Field(max_length=4)] = []


class Text(Message):
    type = "text"
    text: Annotated[str, Field(max_length=MAX_TEXT)]
    composing: bool = False  # an input method may still change it


class Piece(Message):
    """A part of a file that was dropped on the page. The server asks for each next one."""

    type = "piece"
    name: Annotated[str, Field(max_length=80)]
    size: Annotated[int, Field(ge=0, le=MAX_FILE)]  # of the whole file, in bytes
    start: Annotated[int, Field(ge=0)]
    data: Annotated[str, Field(pattern=r"^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?$")]


class Blur(Message):
    type = "blur"


class Fullscreen(Message):
    type = "fullscreen"
    on: bool


class Gone(Message):
    """The connection has ended. The server says this on the page's behalf."""

    type = "gone"


Input = Hello | Viewport | Seen | Pointer | Wheel | Key | Text | Piece | Blur | Fullscreen | Gone

_INPUTS = {kind.type: kind for kind in get_args(Input)}


def parse_input(data: str | bytes) -> Input:
    return parse_message(data, _INPUTS, MAX_INPUT)


def command(name: str, **fields: Any) -> bytes:
    """A message that `page/main.js` carries out."""
    return bytes([Kind.COMMAND]) + json.dumps({"type": name, **fields}).encode()
