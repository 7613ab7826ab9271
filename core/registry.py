"""The games that are registered, by name and version. Reading this table imports none of them."""

import importlib
import importlib.util
import re
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from .errors import InputError, check_choice

if TYPE_CHECKING:
    from .game import Game

NO_PRESET = "none"  # the plain rules
EXPERT = "expert"  # a track, and its preset

_ROOT = __name__.partition(".")[0]
_VERSIONED = re.compile(r"(.+)-v(\d+)")


class Task(NamedTuple):
    """One thing that agents are scored on: a game, one of its roles, or one of its presets."""

    name: str
    title: str
    role: str | None = None
    held_out: tuple[str, ...] = ()  # opponents that training must not meet
    preset: str | None = None  # its own, on both tracks. Else it has the game's
    env_id: str | None = None  # of a task with a preset of its own, as is `expert_id`
    expert_id: str | None = None


class Entry(NamedTuple):
    """What is known of one version of a game without importing it. See `entry.toml`."""

    name: str  # on the command line
    env_id: str  # ends in the version, as in `-v0`
    summary: str
    benchmark: str | None  # the default preset, under which scores are reported
    multi_agent: bool = False
    home: str | None = None  # one package with the game and its drawing, if it lives elsewhere
    open_board: bool = False  # whether its pictures show everything, whoever is playing
    text_first: bool = False  # whether `playfield play` uses the terminal unless told otherwise
    tasks: tuple[Task, ...] = ()
    expert_id: str | None = None  # the env id of its expert track
    game: "Game | None" = None  # of one that was made in a script, and cannot be imported

    @property
    def version(self) -> int:
        return split_version(self.env_id)[1] or 0

    @property
    def key(self) -> str:
        """What its folders and its saved games are named: `survival`, then `survival-v1`."""
        return f"{self.name}-v{self.version}" if self.version else self.name

    @property
    def rules_package(self) -> str:
        """Has `GAME`."""
        return self.home or f"{_ROOT}.envs.{self.key.replace('-', '_')}"

    @property
    def render_package(self) -> str:
        """Has the modules `text` and `scene`."""
        return self.home or f"{_ROOT}.render.{self.key.replace('-', '_')}"

    @property
    def ids(self) -> dict[str, dict[str, Any]]:
        """Each env id, with the arguments that it stands for."""
        ids = [(self.env_id, {}), (self.expert_id, {"preset": EXPERT, "hints": False})]
        for task in self.tasks:
            ids += [(task.env_id, {"preset": task.preset})]
            ids += [(task.expert_id, {"preset": task.preset, "hints": False})]
        return {env_id: arguments for env_id, arguments in ids if env_id}

    def tasks_under(self, preset: str | None) -> list[Task]:
        """The tasks that have this preset as their own, or else those that have none."""
        own = [it for it in self.tasks if it.preset == preset]
        return own or [it for it in self.tasks if it.preset is None]

    def task_for(self, preset: str | None, role: str | None) -> Task:
        tasks = self.tasks_under(preset) or [Task(self.name, self.name)]
        return next((it for it in tasks if it.role == role), tasks[0])

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickled by name, since `game` holds functions that cannot be."""
        return find_entry, (self.name, self.version)

    def rules_module(self, name: str) -> ModuleType | None:
        """An optional module beside the game's rules, such as `lobby`."""
        return _optional_module(self.rules_package, name)

    def render_module(self, name: str) -> ModuleType | None:
        """An optional module beside the game's scene, such as `menu`."""
        return _optional_module(self.render_package, name)


GAMES: dict[str, Entry] = {}  # by `Entry.key`, in the order of the menus


def split_version(name: str) -> tuple[str, int | None]:
    """`survival-v1` gives `survival` and 1. A name with no version gives itself and None."""
    found = _VERSIONED.fullmatch(name)
    return (found[1], int(found[2])) if found else (name, None)


def find_entry(game: "str | Game", version: int | None = None) -> Entry:
    """The entry for a `Game`, an env id, an `Entry.key`, or a name with its version.

    What a user typed goes through `split_track` first.
    """
    if isinstance(game, str):
        if entry := next((it for it in GAMES.values() if it.env_id == game), None):
            return entry
        if version is None and game in GAMES:
            return GAMES[game]
        if preset := id_arguments(game).get("preset"):
            env_id = split_track(game)[0]
            raise InputError(f"Here, write {env_id} with the preset {preset}, and not {game}.")
        name, in_name = split_version(game)
        version = in_name if version is None else version
    else:
        name, version = getattr(game, "name", game), getattr(game, "version", None)
    check_choice("game", name, dict.fromkeys(it.name for it in GAMES.values()))
    versions = {it.version: it for it in GAMES.values() if it.name == name}
    if version is None:
        return versions[max(versions)]
    if not isinstance(version, int) or version not in versions:
        installed = " and ".join(map(str, sorted(versions)))
        raise InputError(
            f"Version {version!r} of {name} is not installed. This Playfield has version "
            f"{installed}."
        )
    return versions[version]


def split_track(game: str) -> tuple[str, str | None]:
    """Reads a game's name as users write it. Returns its first env id, and the track it names.

    A name alone means the newest version. Only an Expert id names a track.
    """
    if entry := next((it for it in GAMES.values() if game in it.ids), None):
        return entry.env_id, EXPERT if "hints" in entry.ids[game] else None
    versions = [it for it in GAMES.values() if it.name == game]
    return max(versions, key=lambda it: it.version).env_id if versions else game, None


def id_arguments(game: str) -> dict[str, Any]:
    """The env's arguments that an id brings, such as its `preset`. A game's name brings none."""
    return next((it.ids[game] for it in GAMES.values() if game in it.ids), {})


def benchmark_of(game: "Game") -> str:
    """The preset that `game` is played under when no other is named."""
    entries = (it for it in GAMES.values() if (it.name, it.version) == (game.name, game.version))
    return next((it.benchmark for it in entries), None) or NO_PRESET


def load_game(name: str, version: int | None = None) -> "Game":
    """Imports the rules of the game that `find_entry` finds."""
    entry = find_entry(name, version)
    game = entry.game or importlib.import_module(entry.rules_package).GAME
    if (game.name, game.version) != (entry.name, entry.version):
        raise InputError(
            f"{entry.rules_package} is registered as version {entry.version} of {entry.name}, "
            f"but its GAME is version {game.version} of {game.name}. Make the two agree."
        )
    return game


def _optional_module(package: str, name: str) -> ModuleType | None:
    is_package = hasattr(importlib.import_module(package), "__path__")
    if is_package and importlib.util.find_spec(f"{package}.{name}"):
        return importlib.import_module(f"{package}.{name}")
    return None
