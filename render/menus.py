"""What a game gives the app's menus. Both are optional modules beside the game's scene.

`menu.py` has `MENU`, a `MenuEntry`. `poster.py` has `POSTER`, a `Poster`.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from pygame import FRect

from .canvas import Canvas
from .palette import Colour
from .scene import View

# Each option's value, by the option's label. The app adds LEVEL and NAMES.
Choices = Mapping[str, Any]

LEVEL = "Level"  # the chosen level file's contents as a dict, or None for a generated level
NAMES = "Names"  # the names that were typed, by seat; "" where none was

# The value of an option with one of these labels is an agent's name. The app adds trained agents.
OPPONENTS, TEAMMATES, WATCHED = "Opponents", "Teammates", "Agent to watch"


class Option(NamedTuple):
    """One row of the set-up page. The choice is saved under its label."""

    label: str
    values: Sequence[tuple[Any, str]]  # each value with the text that shows it
    default: Any
    # Given the choices above it. An option that is not shown keeps its default.
    shown: Callable[[Choices], bool] = lambda choices: True
    in_lobby: bool = False  # whether it belongs to the whole match, so a lobby's creator sets it


class GameOptions(NamedTuple):
    """What the choices mean to the game."""

    label: str  # a few words, for the list of replays
    preset: str | None = None  # the default is the game's benchmark preset
    config: dict[str, Any] | None = None
    role: str | None = None  # the people's side
    people: int = 1
    agent: str | None = None  # plays every other seat, whatever was chosen
    note: str = ""  # shown on the set-up page


class SeatNames(NamedTuple):
    """Lets people name the seats before a game."""

    heading: str
    most: int
    seats: Callable[[Choices], int]  # how many seats can be named, up to `most`
    figure: Callable[[int], tuple[Any, ...]]  # by seat: a painter and its arguments


class Practice(NamedTuple):
    """A guided game for a newcomer. Its stage has `guided` set."""

    summary: str
    config: dict[str, Any]
    level: dict[str, Any] | None
    seed: int
    agent: str  # plays every other seat


class MenuEntry(NamedTuple):
    title: str
    genre: str = ""
    options: Sequence[Option] = ()
    choose: Callable[[Choices], GameOptions] = lambda choices: GameOptions("")
    # (canvas, level, box): draws a level's small map. With this, the shipped levels are a campaign.
    campaign: Callable[[Canvas, Any, FRect], None] | None = None
    names: SeatNames | None = None
    names_in_view: Callable[[View], list[str]] | None = None  # where seats have names in a view
    practice: Practice | None = None
    # (config, each seat's player): a warning about a game that is about to start, or ""
    warning: Callable[[Any, Sequence[str]], str] = lambda config, players: ""


class Poster(NamedTuple):
    """The picture on a game's card, made of the game's own figures."""

    sky: Colour
    ground: Colour
    # Each is a painter, x and y within a square of 100, a size, and the painter's arguments.
    figures: Sequence[tuple[Any, ...]]
    # For the main menu. Each is a painter that faces right, a size, and the painter's arguments.
    heroes: Sequence[tuple[Any, ...]] = ()
    monsters: Sequence[tuple[Any, ...]] = ()


def numbers(values: Sequence[int]) -> list[tuple[int, str]]:
    """The `values` of an option that picks a number."""
    return [(value, str(value)) for value in values]


def generated(choices: Choices) -> bool:
    """The `shown` of an option that a level file would override."""
    return choices[LEVEL] is None
