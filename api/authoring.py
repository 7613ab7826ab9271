"""All that a new game imports from Playfield. docs/adding-a-game.md shows how to use it.

The names for drawing need the `render` extra, so they are imported when they are first used.
"""

# In a checkout this file sits beside the subpackages, not above them as it does once installed.
# pyright: reportMissingImports=false

from typing import TYPE_CHECKING, Any

from .core.compile.bit_sets import bit, bit_if, has_bit, members
from .core.compile.compiler import inlined_rule, kernel, rule
from .core.compile.memory import clear, copy, fill, local, local_ints, lowest_bit, part
from .core.compile.packing import Packed, Unit, pack, setting
from .core.compile.records import Array, Record, allocate, f32, i8, i16, i32, i64
from .core.config import Settings, validate
from .core.errors import InputError, import_part
from .core.files.state_checks import (
    Below,
    IndexOf,
    Used,
    Within,
    check_distinct,
    check_ranges,
    require,
)
from .core.game import Game, Observer, Painter, Plan, Status
from .core.grids import NOWHERE, Direction, downhill, flood, neighbour
from .core.observe import painting
from .core.observe.atlas import Atlas
from .core.observe.layout import Layout
from .core.observe.rows import Row, as_row, milestones_of, names_of, take, take_row, take_rows
from .core.observe.views import view_of
from .core.setup import Setup
from .core.splits import MAX_REDRAWS, hash_layout, split_of
from .core.streams import Stream, below, between, happens, seed_stream, shuffle, weighted
from .envs.lobby_settings import LobbySettings
from .envs.text.reading import expect, number, pick
from .envs.text.situation import Command, Situation

if TYPE_CHECKING:
    from .render import fonts, icons, palette, sound
    from .render.menus import GameOptions, MenuEntry, Option, Poster
    from .render.scene import Result, Scene

# fmt: off
__all__ = [  # noqa: RUF022  (in groups, by purpose)
    # The game
    "Game", "Plan", "Setup", "Status", "Settings", "validate", "InputError", "LobbySettings",
    "setting", "Unit", "Packed", "pack",
    # Its state
    "Record", "Array", "allocate", "i8", "i16", "i32", "i64", "f32",
    "Within", "Below", "IndexOf", "Used", "check_ranges", "check_distinct", "require",
    # Its rules
    "rule", "inlined_rule", "kernel",
    "clear", "copy", "fill", "local", "local_ints", "part",
    "bit", "bit_if", "has_bit", "lowest_bit", "members",
    "Stream", "seed_stream", "below", "between", "happens", "shuffle", "weighted",
    "Direction", "NOWHERE", "neighbour", "flood", "downhill",
    "MAX_REDRAWS", "hash_layout", "split_of",
    # What agents observe
    "Layout", "Observer", "Painter", "Atlas", "painting", "view_of",
    "Row", "names_of", "milestones_of", "as_row", "take", "take_row", "take_rows",
    # Words
    "Command", "Situation", "expect", "number", "pick",
    # Drawing
    "Scene", "Result", "fonts", "icons", "palette", "sound",
    "MenuEntry", "Option", "GameOptions", "Poster",
]
# fmt: on


def __getattr__(name: str) -> Any:
    if name in ("fonts", "icons", "palette", "sound"):
        return import_part(f"render.{name}")
    if name in ("Scene", "Result"):
        return getattr(import_part("render.scene"), name)
    if name in ("MenuEntry", "Option", "GameOptions", "Poster"):
        return getattr(import_part("render.menus"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
