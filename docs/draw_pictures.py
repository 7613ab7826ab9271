"""Draws a short GIF of each game, and a few still pictures, into docs/images/.

Run it with `make pictures`. The scripted bot plays fixed seeds, so the pictures change only when
a game or its drawing does.
"""

import itertools
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pygame

from playfield.app.games import GamesPage
from playfield.app.launch import open_app
from playfield.app.local_match import LocalMatch
from playfield.app.timeline import Timeline
from playfield.core.setup import Setup
from playfield.envs.table import find_entry, load_game
from playfield.render.gif import write_gif
from playfield.render.screen import Screen

FOLDER = Path(__file__).parent / "images"
WIDTH, FRAME_RATE, FRAMES = 480, 10, 50


class Clip(NamedTuple):
    start: float  # how far through the game
    speed: float = 1
    level: str | None = None
    seed: int = 0
    seat: int | None = 0
    frames: int = FRAMES


CLIPS = {
    "gem-defense": Clip(0.72, 1.5, level="7"),
    "squad-defense": Clip(0.7, 1.5, level="7"),
    "treasure-dungeon": Clip(0.4, seed=2),
    "survival": Clip(0.3, 0.7, seed=1),
    "plague-doctor": Clip(0.3, seed=1, frames=30),  # the whole picture moves, which costs bytes
}


def draw_game(name: str, clip: Clip, folder: Path) -> Path:
    entry = find_entry(name)
    setup = Setup.create(load_game(name), entry.benchmark, level=clip.level)
    local_match = LocalMatch.deal(setup, clip.seed, ["scripted"] * len(setup.plan.seats))
    screen = Screen(entry.render_package, window=False)
    timeline = Timeline(local_match.play_out(), screen.stage.kind.real_time)
    timeline.seek(int(clip.start * timeline.length))

    def film() -> Iterator[np.ndarray]:
        view = timeline.view(clip.seat)
        while not timeline.at_end:
            view = timeline.forward(clip.seat, view)
            yield from screen.film(view, FRAME_RATE, clip.speed)

    path = folder / f"{name}.gif"
    write_gif(path, itertools.islice(film(), clip.frames), FRAME_RATE, WIDTH, hold=False)
    return path


def draw_app(folder: Path) -> Path:
    with tempfile.TemporaryDirectory() as data:
        os.environ.update(PLAYFIELD_DATA=data, SDL_VIDEODRIVER="dummy")
        app = open_app()
        app.window.native.size = 960, 540
        app.push(GamesPage(app))
        app.frame()
        pygame.image.save(app.window.surface, path := folder / "app.png")
    return path


if __name__ == "__main__":
    target = Path(sys.argv[1]) if len(sys.argv) > 1 else FOLDER
    for game, its_clip in CLIPS.items():
        print(draw_game(game, its_clip, target))
    print(draw_app(target))
