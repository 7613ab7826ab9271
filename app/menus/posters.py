"""The games' pictures: on their cards, and along the foot of the main menu."""

import logging
import math
from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import pygame

from ...core.registry import find_entry, load_game
from ...core.setup import Setup
from ...render import icons
from ...render.canvas import HEIGHT, WIDTH, Box, Canvas
from ...render.menus import Poster
from ...render.palette import GOLD, RAISED
from ...render.stage.stage import Stage
from ..widgets.backdrop import GROUND
from .catalogue import playable_games, title_of

_PARADE_SIDE = 5  # figures

_log = logging.getLogger(__name__)


def draw_poster(canvas: Canvas, game: str, box: Box) -> None:
    """Fills `box`. A game with no poster gets a picture of its scene."""
    if poster := _poster_of(game):
        _draw_figures(canvas, poster, box)
    else:
        canvas.layer(("poster", game), box, partial(_draw_scene, game, box))


def draw_parade(canvas: Canvas, time: float) -> None:
    """Heroes and monsters face each other."""
    posters = [poster for game in playable_games() if (poster := _poster_of(game))]
    heroes = [figure for poster in posters for figure in poster.heroes]
    monsters = [figure for poster in posters for figure in poster.monsters]
    _draw_side(canvas, heroes[:_PARADE_SIDE], time, 420, -1)
    _draw_side(canvas, sorted(monsters[:_PARADE_SIDE], key=lambda it: it[1]), time, 850, 1)


def draw_first_view(canvas: Canvas, setup: Setup, box: Box) -> None:
    """Draws the start of a game into `box`. The rules run as plain Python, so nothing compiles.

    It uses up `setup`, whose blank state becomes the game.
    """
    game, plan = setup.game, setup.plan
    game.start(plan.blank, plan.rules, 0)
    stage = Stage(find_entry(game).render_package, audible=False)
    stage.buttons = False
    stage.show(game.describe(plan.blank, setup, 0 if len(plan.seats) == 1 else None))
    area = canvas.pixels(box)
    scale = max(area.width / WIDTH, area.height / HEIGHT)
    picture = pygame.Surface((WIDTH * scale, HEIGHT * scale), 0, 32)
    stage.draw(picture)
    canvas.surface.blit(picture, area, area.move_to(center=picture.get_rect().center))


@cache
def _poster_of(game: str) -> Poster | None:
    module = find_entry(game).render_module("poster") if game in playable_games() else None
    return module.POSTER if module else None


def _draw_scene(game: str, box: Box, canvas: Canvas) -> None:
    try:
        draw_first_view(canvas, Setup.create(load_game(game)), box)
    except Exception:  # a fault in another package must not close the menu
        _log.debug("The scene of %s could not be drawn.", game, exc_info=True)
        canvas.box(RAISED, box, 8)
        canvas.text(title_of(game)[:1], pygame.FRect(*box).center, box[3] / 2, GOLD, "center")


def _draw_figures(canvas: Canvas, poster: Poster, box: Box) -> None:
    """The figures keep to the square in the middle of `box`."""
    x, y, width, height = box
    unit = min(width, height) / 100
    left, top = x + width / 2 - 50 * unit, y + height / 2 - 50 * unit
    horizon = top + 68 * unit
    canvas.box(poster.sky, box, 8)
    canvas.box(poster.ground, (x, horizon, width, y + height - horizon), 8)
    canvas.box(poster.ground, (x, horizon, width, 10))
    with canvas.clipped(box):
        for painter, across, down, size, *args in poster.figures:
            canvas.sprite(painter, (left + across * unit, top + down * unit), size * unit, *args)


def _draw_side(
    canvas: Canvas, figures: Sequence[tuple[Any, ...]], time: float, front: float, way: int
) -> None:
    for n, (painter, size, *args) in enumerate(figures):
        x = front + way * 86 * n
        y = GROUND + 18 - size * 0.43 - 4 * abs(math.sin(2.2 * time + x))
        canvas.sprite(icons.shadow, (x, GROUND + 18), size * 0.8)
        canvas.sprite(painter, (x, y), size, *args, flip=way > 0)
