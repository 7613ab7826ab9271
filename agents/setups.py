"""The setup that a command's options ask for."""

from typing import TYPE_CHECKING

from ..core.registry import id_arguments, load_game, split_track

if TYPE_CHECKING:
    from ..core.config import Overrides
    from ..core.setup import LevelSource, Setup


def make_setup(
    game: str,
    preset: str | None = None,
    config: "Overrides" = None,
    level: "LevelSource" = None,
    split: str = "train",
    hints: bool = True,
) -> "Setup":
    """`game` is a name or an env id. An id may bring a preset."""
    from ..core.setup import Setup  # it loads Numba, for which `--help` should not wait

    preset = preset or id_arguments(game).get("preset")
    game, track = split_track(game)
    return Setup.create(load_game(game), preset, config, level, split, hints and not track)
