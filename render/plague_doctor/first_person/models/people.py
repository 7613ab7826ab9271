"""Models of the doctor and the survivors. A part that swings has its joint at the origin."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..records import Texture
from .buildings import TIMBER
from .meshes import Mesh, Paint, ball, flat, join, lathe, moved, tube
from .things import BONE

DOCTOR_NECK = (0.13, 0, 1.47)
DOCTOR_SHOULDER = (0.05, 0.27, 1.32)
DOCTOR_EYES = ((0.135, -0.068, 0.135), (0.135, 0.068, 0.135))  # from the neck
SURVIVOR_HAND = (0.34, 0.19, 0.78)
WRIST = (-0.11, 0.048, -0.026)  # from the middle of a fist
HIP_HEIGHT = 0.55

_COAT = Paint((44, 42, 54), Texture.CLOTH, 1.5)
_LEATHER = Paint((46, 38, 38), Texture.PLAIN, 3)
_SKIN = Paint((214, 176, 152), Texture.PLAIN, 3)
_WOOL = Paint(texture=Texture.CLOTH, repeats=2)


def _claw(wrist: tuple[float, float, float]) -> Mesh:
    fingers = [
        tube(
            [(0, y / 2, 0), (0.07, y, -0.07), (0.09, y, -0.16), (0.05, y, -0.25)],
            (0.02, 0.015, 0.011, 0),
            _LEATHER,
            4,
        )
        for y in (-0.06, -0.02, 0.02, 0.06)
    ]
    return moved(join(*fingers), wrist)


def doctor() -> Mesh:
    """The coat and the left arm. He stoops, so that the mask looks down at a survivor."""
    coat = [(0.42, 0.02), (0.33, 0.5), (0.23, 1.0), (0.26, 1.3), (0.1, 1.5)]
    cape = [(0.43, 0.98), (0.38, 1.26), (0.29, 1.43), (0.12, 1.52), (0.14, 1.62)]
    arm = [(0.03, -0.26, 1.32), (0.06, -0.38, 1.0), (0.24, -0.38, 0.8)]
    return join(
        moved(lathe(coat, _COAT, 22, 0.16, 0.14), scale=(0.85, 1, 1)),
        moved(
            lathe(cape, _COAT._replace(colour=(34, 32, 42)), 22, 0.1, 0.14),
            (0.14, 0, 0.01),
            (0, 3, 0),
            (0.8, 1, 1),
        ),
        moved(
            lathe([(0.25, 0.88), (0.24, 0.95)], Paint((84, 14, 20), Texture.CLOTH)),
            scale=(0.87, 1, 1),
        ),
        tube(arm, (0.08, 0.07, 0.085), _COAT),
        _claw(arm[-1]),
    )


def doctor_head() -> Mesh:
    mask = BONE._replace(texture=Texture.PLASTER, colour=(255, 255, 250), repeats=1.5, glow=0.12)
    beak = [(0.06, 0, 0.075), (0.18, 0, 0.055), (0.3, 0, 0), (0.4, 0, -0.08), (0.46, 0, -0.19)]
    hat = [
        (0, 0.215),
        (0.37, 0.19),
        (0.375, 0.2),
        (0.16, 0.235),
        (0.145, 0.26),
        (0.165, 0.44),
        (0, 0.45),
    ]
    rim = lathe(
        [(0.05, 0), (0.048, 0.035), (0.036, 0.035), (0.034, 0.02)], Paint((150, 116, 60)), 10
    )
    lens = lathe([(0.036, 0.024), (0, 0.034)], Paint((255, 22, 12), glow=1.5), 10)
    eyes = [
        moved(join(rim, lens), (x - 0.03, y * 0.85, z), (330 * y, -90, 0))
        for x, y, z in DOCTOR_EYES
    ]
    return join(
        ball((-0.02, 0, 0.09), (0.14, 0.135, 0.17), _LEATHER),
        ball((0.035, 0, 0.1), (0.1, 0.118, 0.125), mask),
        tube(beak, (0.088, 0.072, 0.05, 0.027, 0), mask, 9),
        *eyes,
        lathe(hat, _LEATHER._replace(colour=(40, 36, 42)), 18),
        lathe([(0.153, 0.245), (0.156, 0.3)], Paint((84, 14, 20), Texture.CLOTH), 18),
    )


def sickle() -> Mesh:
    """Held upright at the origin, with its point toward x."""
    angles = np.radians(np.linspace(205, -15, 14))
    widths = 0.062 * np.sin(np.linspace(0.7, np.pi, 14))
    outer, inner, back = (
        np.stack([0.17 + r * np.cos(angles), np.full(14, y), 0.27 + r * np.sin(angles)], 1)
        for r, y in ((0.2, 0.006), (0.2 - widths, 0), (0.2, -0.006))
    )
    blade = [
        triangle
        for edge in (outer, back)
        for n in range(13)
        for triangle in ((edge[n], edge[n + 1], inner[n + 1]), (edge[n], inner[n + 1], inner[n]))
    ]
    steel, blood = (
        Paint((150, 158, 170), Texture.CLOTH, 1, 0.08),
        Paint((120, 20, 18), Texture.CLOTH, 1, 0.08),
    )
    stained = np.arange(len(blade)) % 26 >= 19
    handle = tube(
        [(0, 0, -0.13), (0, 0, -0.12), (0, 0, 0.2), (0, 0, 0.21)], (0, 0.022, 0.018, 0), TIMBER
    )
    return join(
        flat(np.array(blade)[~stained], steel, True),
        flat(np.array(blade)[stained], blood, True),
        handle,
    )


def fist(paint: Paint) -> Mesh:
    """A right hand closed around the z axis. Its wrist is behind it."""
    around = [
        (-0.015, 0.04),
        (0.024, 0.034),
        (0.038, 0),
        (0.018, -0.03),
        (-0.01, -0.032),
        (-0.016, -0.03),
    ]
    fingers = [
        tube([(x, y, z) for x, y in around], (0.014, 0.0135, 0.013, 0.012, 0.0105, 0), paint, 7)
        for z in (-0.036, -0.012, 0.012, 0.036)
    ]
    thumb = [
        (-0.06, 0.02, 0.015),
        (-0.04, -0.012, 0.045),
        (-0.012, -0.034, 0.058),
        (0.012, -0.036, 0.058),
        (0.02, -0.034, 0.057),
    ]
    return join(
        ball((-0.036, 0.03, 0), (0.05, 0.027, 0.052), paint, 12),
        *fingers,
        tube(thumb, (0.022, 0.017, 0.014, 0.012, 0), paint, 7),
        tube([(-0.05, 0.032, -0.005), (-0.15, 0.06, -0.04)], (0.03, 0.033), paint, 10),
    )


def sleeve(paint: Paint) -> Mesh:
    """For a `fist`, in the first person."""
    path = [(-0.115, 0.05, -0.028), WRIST, (-0.15, 0.06, -0.04), (-0.8, 0.32, -0.34)]
    return tube(path[::-1], (0.075, 0.047, 0.05, 0.02), paint._replace(repeats=5), 12)


def doctor_arm() -> Mesh:
    """The right arm with the sickle, held out along x."""
    arm = tube([(0, 0, 0), (0.22, 0.08, -0.14), (0.46, 0.04, -0.06)], (0.08, 0.07, 0.08), _COAT)
    hand = fist(_LEATHER)
    return join(arm, moved(join(hand, sickle()), (0.52, 0.03, -0.05), (-35, -15, 0), 1.15))


def cloak() -> Mesh:
    """A survivor's cloak, hood and sleeves. It is white, so that it takes the seat's colour."""
    coat = [(0.27, 0.36), (0.21, 0.7), (0.2, 0.95), (0.08, 1.08)]
    around = np.linspace(0, 2 * np.pi, 11)
    brim = np.stack(
        [0.1 - 0.03 * np.cos(around), 0.092 * np.sin(around), 1.19 - 0.12 * np.cos(around)], 1
    )
    shawl = [(0.28, 0.8), (0.235, 0.98), (0.1, 1.08), (0.1, 1.13)]
    return join(
        moved(lathe(coat, _WOOL, 16, 0.12, 0.04), scale=(0.8, 1, 1)),
        moved(
            lathe(shawl, _WOOL._replace(colour=(200, 200, 200)), 16, 0.06, 0.03), scale=(0.8, 1, 1)
        ),
        ball((-0.025, 0, 1.2), (0.135, 0.13, 0.155), _WOOL),
        tube([(-0.04, 0, 1.26), (-0.17, 0, 1.25), (-0.25, 0, 1.1)], (0.09, 0.05, 0), _WOOL),
        tube(brim, 0.03, _WOOL, 5),
        tube([(0, 0.19, 0.96), (0.08, 0.24, 0.78), (0.3, 0.2, 0.77)], (0.06, 0.055, 0.05), _WOOL),
        tube([(0, -0.19, 0.96), (0, -0.26, 0.76), (0.06, -0.25, 0.6)], (0.06, 0.055, 0.05), _WOOL),
    )


def survivor_skin() -> Mesh:
    dark = Paint((34, 24, 22))
    return join(
        ball((0.04, 0, 1.185), (0.09, 0.088, 0.11), _SKIN),
        ball((0.128, 0, 1.178), (0.016, 0.013, 0.022), _SKIN, 5),
        *(ball((0.116, y, 1.21), (0.008, 0.014, 0.011), dark, 6) for y in (-0.036, 0.036)),
        ball((0.112, 0, 1.132), (0.008, 0.022, 0.006), dark, 6),
        ball(SURVIVOR_HAND, 0.042, _SKIN, 6),
        ball((0.07, -0.25, 0.57), 0.042, _SKIN, 6),
    )


def leg() -> Mesh:
    shin = tube(
        [(0, 0, -HIP_HEIGHT + 0.04), (0.02, 0, -0.28), (0, 0, 0)],
        (0.045, 0.055, 0.075),
        _LEATHER,
        6,
    )
    return join(shin, ball((0.04, 0, -HIP_HEIGHT + 0.04), (0.1, 0.052, 0.045), _LEATHER, 6))


MODELS: dict[str, Callable[[], Mesh]] = {
    "doctor": doctor,
    "doctor head": doctor_head,
    "doctor arm": doctor_arm,
    "sickle": sickle,
    "cloak": cloak,
    "skin": survivor_skin,
    "leg": leg,
    "hand": partial(fist, _SKIN),
    "glove": partial(fist, _LEATHER._replace(colour=(92, 74, 66))),
    "sleeve": partial(sleeve, _WOOL),
    "blood": partial(
        lathe, [(0.55, 0.012), (0, 0.014)], Paint((110, 10, 12), Texture.ROCK), 18, 0.05
    ),
}
