"""The games, a line each. Reading this table imports none of them."""

import importlib
import importlib.util
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from ..core.errors import check_choice

if TYPE_CHECKING:
    from ..core.game import Game

_ROOT = __name__.partition(".")[0]


class Entry(NamedTuple):
    name: str  # on the command line
    env_id: str
    summary: str
    benchmark: str | None  # the preset that scores are reported under
    multi_agent: bool = False
    home: str | None = None  # one package with the game and its drawing, if it lives elsewhere
    open_board: bool = False  # whether its pictures show everything, whoever is playing
    text_first: bool = False  # whether `playfield play` uses the terminal unless told otherwise

    @property
    def rules_package(self) -> str:
        """Has `GAME`."""
        return self.home or f"{_ROOT}.envs.{self.name.replace('-', '_')}"

    @property
    def render_package(self) -> str:
        """Has the modules `text` and `scene`."""
        return self.home or f"{_ROOT}.render.{self.name.replace('-', '_')}"

    def rules_module(self, name: str) -> ModuleType | None:
        """An optional module beside the game's rules, such as `lobby`."""
        return _optional_module(f"{self.rules_package}.{name}")

    def render_module(self, name: str) -> ModuleType | None:
        """An optional module beside the game's scene, such as `menu`."""
        return _optional_module(f"{self.render_package}.{name}")


def _optional_module(name: str) -> ModuleType | None:
    return importlib.import_module(name) if importlib.util.find_spec(name) else None


GAMES: dict[str, Entry] = {
    entry.name: entry
    for entry in [
        Entry(
            "gem-defense",
            "playfield/GemDefense-v0",
            "Place towers, make a maze and craft gems to hold off the waves",
            "normal",
        ),
        #
        Entry(
            "squad-defense",
            "playfield/SquadDefense-v0",
            "Post twelve characters against the waves, and time their abilities",
            "normal",
        ),
        #
        Entry(
            "treasure-dungeon",
            "playfield/TreasureDungeon-v0",
            "Cross a maze of monsters and chests, and get out with the points",
            "torch",
            text_first=True,
        ),
        #
        Entry(
            "survival",
            "playfield/Survival-v0",
            "Eat, grow and fight on a grid until one hero is left",
            "arena",
            multi_agent=True,
            open_board=True,
        ),
        #
        Entry(
            "plague-doctor",
            "playfield/PlagueDoctor-v0",
            "Do your tasks in a dark village, or hunt those who try",
            "standard",
            multi_agent=True,
        ),
    ]
}


def find_entry(name: str) -> Entry:
    """The game with this command-line name or env id."""
    by_id = {entry.env_id: entry for entry in GAMES.values()}
    return by_id.get(name) or GAMES[check_choice("game", name, GAMES)]


def load_game(name: str) -> "Game":
    return importlib.import_module(find_entry(name).rules_package).GAME
