"""Puts the art together: a whole tower, gem or monster, wherever it is shown."""

from collections.abc import Callable

from pygame import Vector2

from ....envs.gem_defense.view import GemView, MonsterKindView
from ...canvas import Canvas, Spot
from ...palette import lighter
from ..words import POWERS
from . import monster_art, tower_art

SPELL_ICONS = {
    "fireball": tower_art.meteor,
    "freeze": tower_art.snowflake,
    "boost": tower_art.lightning,
}
GEM_HEIGHT = 0.24  # of a cell, above its tower's centre


def look_of(kind: MonsterKindView) -> tuple[Callable[..., None], float]:
    """A painter and a size in cells. It goes by traits, so a config's own monsters have one too."""
    looks = [
        (kind["flying"] and kind["armour"], monster_art.armoured_flyer, 0.92),
        (kind["flying"] and kind["health"] < 15, monster_art.flying_swarm, 0.54),
        (kind["flying"], monster_art.flying, 0.86),
        (kind["lives"] > 1, monster_art.boss, 1.2),
        (kind["heal"], monster_art.healer, 0.78),
        (kind["hasten"], monster_art.hastener, 0.78),
        (kind["armour"], monster_art.armoured, 0.8),
        (kind["speed"] >= 1.8, monster_art.fast, 0.74),
        (kind["health"] < 30, monster_art.swarm, 0.48),
    ]
    return next(((art, size) for fits, art, size in looks if fits), (monster_art.plain, 0.68))


def draw_gem(canvas: Canvas, gem: GemView, centre: Spot, size: float) -> None:
    cuts = [cut for cut, power in enumerate(POWERS) if gem[power]]
    cut = cuts[0] if len(cuts) == 1 else -1
    canvas.sprite(tower_art.gem, centre, size, gem_colour(gem), cut)


def gem_colour(gem: GemView) -> tuple[int, ...]:
    return lighter(gem["colour"], 0.1)


def draw_tower(
    canvas: Canvas,
    kind: str,
    centre: Spot,
    size: float,
    level: int = 0,
    gem: GemView | None = None,
    toward: Spot = (1, -0.6),
    kick: float = 0,
    opacity: float = 1,
) -> None:
    """`toward` is the way that it is aimed, and `kick` its recoil from 0 to 1."""
    at, way = Vector2(centre[0], centre[1]), Vector2(toward[0], toward[1])
    if kind == "gem":
        canvas.sprite(tower_art.pedestal, at, size, level, opacity=opacity)
        if gem:
            lift = size * (GEM_HEIGHT + 0.04 * kick)
            draw_gem(canvas, gem, at - (0, lift), size * (0.46 + 0.04 * min(4, gem["parts"] - 1)))
    elif kind == "barracks":
        canvas.sprite(tower_art.barracks, at, size, level, opacity=opacity)
    elif kind == "line":
        canvas.sprite(tower_art.deck, at, size, level, opacity=opacity)
        turn = Vector2(1, 0).angle_to(way)
        at -= Vector2(size * 0.08 * kick, 0).rotate(turn)
        canvas.sprite(tower_art.bow, at, size * 0.92, turn=turn, opacity=opacity)
    else:
        at.y += size * 0.06 * kick
        canvas.sprite(tower_art.mortar, at, size, level, flip=way.x < 0, opacity=opacity)
