"""The setup that a command's options ask for."""

from typing import TYPE_CHECKING

from ..envs.registry import find_entry, load_game

if TYPE_CHECKING:
    from ..core.config import Overrides
    from ..core.setup import LevelSource, Setup

NO_PRESET = "none"


def make_setup(
    game: str,
    preset: str | None = None,
    config: "Overrides" = None,
    level: "LevelSource" = None,
    split: str = "train",
) -> "Setup":
    from ..core.setup import Setup  # it loads Numba, for which `--help` should not wait

    preset = None if preset == NO_PRESET else preset
    return Setup.create(load_game(game), preset, config, level, split)


def benchmark_unless(game: str, preset: str | None) -> str | None:
    """The preset that was asked for, or else the one that the game's scores are reported under."""
    if preset is None:
        return find_entry(game).benchmark
    return None if preset == NO_PRESET else preset
