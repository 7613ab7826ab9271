"""Finds the games, and enters them in our table and in the libraries' registries.

Nothing here imports a game, so `import playfield` stays quick however many are installed.
"""

import importlib.util
import os
import sys
import warnings
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import gymnasium

from ...core.errors import InputError
from ...core.files.disk import read_table
from ...core.registry import GAMES, Entry
from ..entry_file import ENTRY_FILE, parse_entry, read_entries

if TYPE_CHECKING:
    from ...core.game import Game

ENTRY_POINT_GROUP = "playfield.games"

_PETTINGZOO_FORMS = (("aec", "GameAECEnv"), ("parallel", "GameParallelEnv"))
_OWN_GAMES = Path(__file__).parents[2] / "configs"


def register_game(game: "str | ModuleType | Game", **keys: Any) -> str:
    """Adds a game that is not installed as a plug-in, from a script or a notebook.

    Args:
        game: A package that has an `entry.toml`, or that package's name, or a `Game`.
        keys: Keys of `entry.toml`, such as `summary` or `multi_agent`. They replace the file's.

    Returns:
        The game's env id, for `gymnasium.make`.
    """
    if isinstance(game, str | ModuleType):
        package = game if isinstance(game, str) else game.__name__
        file = _folder_of(package) / ENTRY_FILE
        entry = parse_entry(read_table(file) | keys, file, package)
    else:
        entry = _entry_for(game, keys)
    register(entry)
    return entry.env_id


def register_all() -> None:
    """Playfield's own games, then the plug-ins. A broken plug-in is left out, with a warning."""
    for entry in read_entries(list(_OWN_GAMES.glob(f"*/{ENTRY_FILE}"))):
        register(entry)
    for point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda it: it.name):
        try:
            register_game(point.module)
        except InputError as error:
            warnings.warn(f"The Playfield game {point.name!r} is left out. {error}", stacklevel=2)


def register(entry: Entry) -> None:
    """A package may register its game again, as when a notebook's cell is run twice."""
    ids = entry.ids
    for other in GAMES.values():
        clashes = entry.key == other.key or not other.ids.keys().isdisjoint(ids)
        if clashes and (entry.key, entry.home) != (other.key, other.home):
            raise InputError(
                f"{entry.key} ({entry.env_id}) has the name or the id of {other.key} "
                f"({other.env_id}) in {other.rules_package}. Give it another, or a new version."
            )
    for env_id in ids:
        _check_unclaimed(env_id)
    GAMES[entry.key] = entry
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*Overriding environment")
        for env_id, arguments in ids.items():
            kwargs = {"game": entry.key, **arguments}
            gymnasium.register(
                env_id,
                entry_point=f"{__package__}.single:GameEnv",
                vector_entry_point=f"{__package__}.vector:GameVectorEnv",
                kwargs=kwargs,
            )
            for form, name in _PETTINGZOO_FORMS if entry.multi_agent else ():
                _pettingzoo().register(form, env_id, f"{__package__}.zoo:{name}", kwargs=kwargs)


def _check_unclaimed(env_id: str) -> None:
    """A game must not take the id of an env from another package."""
    zoo = _pettingzoo()
    for registry in (gymnasium.registry, zoo.aec_registry, zoo.parallel_registry):
        spec = registry.get(env_id)
        if spec and not str(spec.entry_point).startswith(f"{__package__}."):
            raise InputError(f"Another package has the env id {env_id}. Give the game another.")


def _entry_for(game: "Game", keys: dict[str, Any]) -> Entry:
    from ...core.game import Game

    if not isinstance(game, Game):
        raise InputError(f"register_game takes a package, its name, or a Game, not {game!r:.60}.")
    env_id = f"custom/{game.name.title().replace('-', '')}-v{game.version}"
    table = {"name": game.name, "id": env_id, "summary": game.title} | keys
    module = game.step.__module__  # its package may also have the game's words and its scene
    home = getattr(sys.modules.get(module), "__package__", None) or module
    return parse_entry(table, "register_game", home)._replace(game=game)


def _folder_of(package: str) -> Path:
    """Importing the package would import Playfield, which may be the one that is asking."""
    top, *inner = package.split(".")
    try:
        spec = importlib.util.find_spec(top)
    except (ImportError, ValueError):
        spec = None
    if spec is None or not spec.submodule_search_locations:
        raise InputError(f"There is no package {package!r} on Python's path.")
    return Path(next(iter(spec.submodule_search_locations)), *inner)


def _pettingzoo() -> ModuleType:
    """On Linux, importing it chooses an audio driver under which games are silent."""
    driver = os.environ.get("SDL_AUDIODRIVER")
    import pettingzoo

    if driver is None:
        os.environ.pop("SDL_AUDIODRIVER", None)
    else:
        os.environ["SDL_AUDIODRIVER"] = driver
    return pettingzoo
