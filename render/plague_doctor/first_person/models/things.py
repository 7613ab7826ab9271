"""Models of the items, and of the props at which tasks are done. Each stands on z = 0."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..records import Texture
from .buildings import IRON, TIMBER
from .meshes import Mesh, Paint, ball, box, join, lathe, moved, prism, tube

FLAME_HEIGHTS = {"candle": 0.285, "lantern": 0.13}
BONE = Paint((236, 224, 196), Texture.PLAIN, 4)

_BRASS = Paint((196, 150, 72), Texture.PLAIN, 4)
_WAX = Paint((250, 238, 206), Texture.PLAIN, 3, glow=0.1)
_HOLLOW = Paint((10, 6, 6))
_COFFIN = [(-0.52, -0.12), (0.2, -0.23), (0.52, -0.14), (0.52, 0.14), (0.2, 0.23), (-0.52, 0.12)]


def flame() -> Mesh:
    def tongue(colour: tuple[int, ...]) -> Mesh:
        profile = [(0, 0), (0.013, 0.01), (0.016, 0.026), (0.009, 0.056), (0, 0.092)]
        return lathe(profile, Paint(colour, glow=1.6), 8)

    return tongue((255, 222, 140))


def candle() -> Mesh:
    dish = [(0, 0), (0.09, 0), (0.115, 0.03), (0.1, 0.028), (0.05, 0.018), (0.046, 0.07), (0, 0.07)]
    wax = [(0.035, 0.06), (0.034, 0.25), (0.036, 0.268), (0.026, 0.272), (0, 0.26)]
    drips = [
        tube([(x, y, 0.268), (x, y, z + 0.015), (x, y, z)], (0.007, 0.009, 0), _WAX, 5)
        for x, y, z in ((-0.03, -0.014, 0.17), (-0.012, 0.031, 0.21), (0.028, -0.018, 0.19))
    ]
    wick = tube([(0, 0, 0.26), (0.003, 0, 0.295)], 0.003, _HOLLOW, 3)
    return join(lathe(dish, _BRASS, 14), lathe(wax, _WAX, 12), *drips, wick)


def lantern() -> Mesh:
    corners = [(0.1 * np.cos(a), 0.1 * np.sin(a)) for a in np.arange(6) * np.pi / 3]
    handle = [(0, 0.06 * np.cos(a), 0.44 + 0.06 * np.sin(a)) for a in np.linspace(0, 2 * np.pi, 11)]
    cap = [(0, 0.29), (0.125, 0.29), (0.125, 0.305), (0.045, 0.37), (0.04, 0.39), (0, 0.395)]
    return join(
        lathe([(0.125, 0), (0.125, 0.025), (0.105, 0.045), (0, 0.045)], IRON, 6),
        lathe(cap, IRON, 6),
        *(tube([(x, y, 0.04), (x, y, 0.3)], 0.008, IRON, 4) for x, y in corners),
        tube(handle, 0.007, IRON, 4),
        lathe([(0.03, 0.04), (0.03, 0.125), (0, 0.12)], _WAX, 8),
    )


def crowbar() -> Mesh:
    """It lies flat, with its hook toward x."""
    steel = Paint((176, 182, 196), Texture.ROCK, 4)
    path = [
        (-0.4, 0.03),
        (-0.33, 0),
        (0.24, 0),
        (0.32, -0.02),
        (0.36, -0.08),
        (0.33, -0.14),
        (0.26, -0.17),
    ]
    radii = (0.004, 0.017, 0.017, 0.018, 0.018, 0.016, 0.003)
    grip = tube(
        [(-0.26, 0, 0.025), (0.12, 0, 0.025)], 0.0195, Paint((206, 44, 38), Texture.CLOTH, 4), 8
    )
    return join(tube([(x, y, 0.025) for x, y in path], radii, steel, 8), grip)


def pumpkin() -> Mesh:
    rind = ball(
        (0, 0, 0.15), (0.21, 0.21, 0.16), Paint((244, 126, 30), Texture.CLOTH, 1.5), 20, 0.1
    )
    stalk = [(0, 0, 0.28), (0.005, 0, 0.35), (0.04, 0.01, 0.39)]
    return join(rind, tube(stalk, (0.03, 0.018, 0.013), Paint((92, 112, 56), Texture.WOOD), 5))


def skull() -> Mesh:
    """With the stump of a candle on top."""
    teeth = [
        box((0.088 - 9 * y * y, y - 0.007, 0.012), (0.102 - 9 * y * y, y + 0.007, 0.045), BONE)
        for y in np.linspace(-0.036, 0.036, 5)
    ]
    return join(
        ball((-0.01, 0, 0.14), (0.115, 0.095, 0.095), BONE, 12),
        ball((0.04, 0, 0.075), (0.062, 0.072, 0.05), BONE, 8),
        ball((0.035, 0, 0.018), (0.062, 0.056, 0.022), BONE, 8),
        *(ball((0.08, y, 0.122), (0.02, 0.028, 0.028), _HOLLOW, 8) for y in (-0.04, 0.04)),
        ball((0.094, 0, 0.078), (0.012, 0.012, 0.02), _HOLLOW, 5),
        *teeth,
        lathe([(0.04, 0.222), (0.022, 0.24), (0.02, 0.29), (0, 0.285)], _WAX, 8),
    )


def coffin() -> Mesh:
    ribs = [
        tube([(x, -0.1, 0.24), (x, 0, 0.28), (x, 0.1, 0.24)], 0.011, BONE, 4)
        for x in (0, 0.06, 0.12, 0.18)
    ]
    return join(
        prism(_COFFIN, 0, 0.24, TIMBER._replace(colour=(136, 92, 66), repeats=1.5)),
        moved(prism(_COFFIN, 0.2, 0.245, _HOLLOW), scale=(0.93, 0.86, 1)),
        *ribs,
    )


def coffin_lid() -> Mesh:
    return join(
        moved(
            prism(_COFFIN, 0, 0.07, Paint((220, 170, 140), Texture.PLANKS)), scale=(1.03, 1.08, 1)
        ),
        box((-0.2, -0.02, 0.07), (0.36, 0.02, 0.082), _BRASS),
        box((0.17, -0.12, 0.07), (0.21, 0.12, 0.084), _BRASS),
    )


def cauldron() -> Mesh:
    pot = [
        (0, 0.05),
        (0.22, 0.07),
        (0.35, 0.2),
        (0.35, 0.31),
        (0.3, 0.41),
        (0.34, 0.44),
        (0.32, 0.46),
        (0.28, 0.43),
        (0.28, 0.36),
    ]
    leg = tube([(0.27, 0, 0), (0.22, 0, 0.12)], (0.025, 0.05), IRON, 5)
    return join(lathe(pot, IRON, 16), *(moved(leg, turn=(120 * n, 0, 0)) for n in range(3)))


MODELS: dict[str, Callable[[], Mesh]] = {
    **{
        it.__name__: it
        for it in (flame, candle, lantern, crowbar, pumpkin, skull, coffin, cauldron)
    },
    "coffin lid": coffin_lid,
    "brew": partial(
        lathe, [(0.29, 0.41), (0, 0.425)], Paint(texture=Texture.PLASTER, glow=0.9), 16
    ),
    "bubble": partial(ball, (0, 0, 0), 0.03, Paint(glow=1), 6),
}
