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
from PIL import Image

from playfield.app.editor.level_list import LevelListPage
from playfield.app.launch import open_app
from playfield.app.menus.choices import GameChoices
from playfield.app.menus.games import GamesPage
from playfield.app.menus.levels import shipped_levels
from playfield.app.play.local_match import LocalMatch
from playfield.app.viewer.timeline import Timeline
from playfield.core.engine.match import Match
from playfield.core.registry import find_entry, load_game
from playfield.core.setup import Setup
from playfield.envs.plague_doctor.state import TILE, ItemKind
from playfield.render.stage.gif import write_gif
from playfield.render.stage.screen import Screen
from playfield.render.stage.stage import Stage

FOLDER = Path(__file__).parents[2] / "docs" / "images"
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


def draw_first_person(folder: Path) -> Path:
    """A posed moment, since a bot runs away and does not look back."""
    match = Match(Setup.create(load_game("plague-doctor")))
    match.reset(1)
    *survivors, doctor = match.state.players
    for other in survivors[1:]:
        other.x = other.y = 2 * TILE
    you = survivors[0]
    for player, x, y, facing in ((you, 39.6, 19.7, 18), (doctor, 36.7, 18.9, 2)):
        player.x, player.y, player.facing = round(x * TILE), round(y * TILE), facing
    items = list(match.state.items)
    you.slots[0] = next(n for n, item in enumerate(items) if item.kind == ItemKind.LANTERN)
    lantern = items[you.slots[0]]
    lantern.holder, lantern.x, lantern.y = 0, you.x, you.y
    match.ticks = 0
    match.step()
    stage, surface = Stage("playfield.render.plague_doctor", [0]), pygame.Surface((1280, 720))
    stage.kind.prepare()
    stage.show(match.describe(0))
    stage.draw(surface)
    stage.scene.on_look(0, -90)
    stage.advance(0.2)
    stage.draw(surface)
    _image(surface).resize((960, 540)).save(path := folder / "first-person.jpg", quality=88)
    return path


def draw_app(folder: Path) -> list[Path]:
    paths = [folder / "app.png", folder / "editor.png"]
    with tempfile.TemporaryDirectory() as data:
        os.environ.update(PLAYFIELD_DATA=data, SDL_VIDEODRIVER="dummy")
        app = open_app()
        app.window.native.size = 960, 540
        app.push(GamesPage(app))
        app.frame()
        _save_small(app.window.surface, paths[0])
        game = load_game("gem-defense")
        levels = LevelListPage(app, GameChoices(app, game))
        levels.edit(lambda: levels.opener.file(shipped_levels(game)[5]))
        app.frame()
        app.page.ui.find("Waves tab").on_click()
        app.frame()
        _save_small(app.window.surface, paths[1])
    return paths


def _image(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


def _save_small(surface: pygame.Surface, path: Path) -> None:
    _image(surface).quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2).save(path, optimize=True)


if __name__ == "__main__":
    target = Path(sys.argv[1]) if len(sys.argv) > 1 else FOLDER
    for game, its_clip in CLIPS.items():
        print(draw_game(game, its_clip, target))
    print(draw_first_person(target), *draw_app(target), sep="\n")
