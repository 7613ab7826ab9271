"""People, items and props. People are seen from above and face right."""

from ... import icons
from ...palette import BONE, GOLD, INK, ORANGE, WOOD, Colour, darker, faded, lighter
from ...sprites import Pen, arc

SKIN = (240, 200, 165)
IRON = (88, 94, 110)
COAT = (62, 54, 78)
BLOOD = (150, 26, 40)
BREW = (120, 236, 130)


def survivor(pen: Pen, colour: Colour, stride: int) -> None:
    """`stride` is -1, 0 or 1: which foot is forward."""
    for side in (-1, 1):
        pen.ellipse((84, 60, 44), (0.3 * side * stride, 0.2 * side), (0.2, 0.12), edge=0.03)
    pen.line(darker(colour, 0.15), [(0, 0.4), (0.42, 0.36)], 0.2, edge=0.04)
    pen.circle(SKIN, (0.52, 0.35), 0.1, edge=0.03)
    pen.circle(SKIN, (0.16 + 0.12 * stride, -0.46), 0.1, edge=0.03)
    pen.ellipse(colour, (-0.05, 0), (0.32, 0.52), edge=0.05)
    pen.ellipse(darker(colour, 0.25), (-0.16, 0), (0.2, 0.36))
    pen.circle(SKIN, (0.1, 0), 0.25, edge=0.04)
    pen.polygon(lighter(colour, 0.25), arc((0.04, 0), (0.29, 0.29), 62, 298), edge=0.03)


def doctor(pen: Pen, stride: int) -> None:
    sway = 0.07 * stride
    hem = [(-0.7, -0.44 + sway), (-0.58, -0.22), (-0.82, sway), (-0.58, 0.22), (-0.7, 0.44 + sway)]
    pen.polygon(COAT, [(0.1, -0.5), (-0.2, -0.56), *hem, (-0.2, 0.56), (0.1, 0.5)], edge=0.04)
    pen.line(BLOOD, hem, 0.05)
    pen.line(COAT, [(0, 0.44), (0.36, 0.46)], 0.18, edge=0.04)
    pen.polygon(BONE, [(0.2, -0.2), (0.62, -0.1), (0.96, 0), (0.62, 0.1), (0.2, 0.2)], edge=0.04)
    pen.line(darker(BONE, 0.4), [(0.45, 0), (0.9, 0)], 0.025)
    for side in (-1, 1):
        pen.circle((255, 70, 60), (0.42, 0.14 * side), 0.065, edge=0.025)
    pen.circle((40, 36, 52), (-0.08, 0), 0.43, edge=0.035)
    pen.ring((132, 122, 160), (-0.08, 0), 0.41, 0.03)
    pen.circle(BLOOD, (-0.08, 0), 0.27)
    pen.circle((70, 63, 88), (-0.08, 0), 0.21)


def sickle(pen: Pen) -> None:
    pen.line(WOOD, [(-0.7, 0), (0.1, 0)], 0.13, edge=0.05)
    blade = [*arc((0.3, -0.25), (0.55, 0.42), 130, -85), *arc((0.22, -0.27), (0.4, 0.28), -70, 120)]
    pen.polygon((214, 222, 236), blade, edge=0.04)


def body(pen: Pen, colour: Colour) -> None:
    pen.ellipse(faded(BLOOD, 0.85), (0.05, 0.08), (0.75, 0.55))
    for side in (-1, 1):
        pen.line((84, 60, 44), [(-0.3, 0.1 * side), (-0.78, 0.24 * side)], 0.17, edge=0.03)
        pen.line(darker(colour), [(0.15, 0.2 * side), (0.36, 0.56 * side)], 0.14, edge=0.03)
    pen.ellipse(darker(colour), (0, 0), (0.42, 0.27), edge=0.04)
    pen.circle(darker(SKIN, 0.2), (0.52, 0), 0.2, edge=0.04)


def flame(pen: Pen) -> None:
    pen.polygon(ORANGE, [(0, -0.95), *arc((0, 0.35), (0.5, 0.55), -25, 205)])
    pen.polygon((255, 244, 180), [(0, -0.25), *arc((0, 0.45), (0.27, 0.33), -25, 205)])


def candle(pen: Pen, lit: bool) -> None:
    pen.ellipse((190, 146, 70), (0, 0.62), (0.52, 0.2), edge=0.06)
    pen.box((250, 244, 222), (-0.19, -0.25, 0.38, 0.88), 0.08, edge=0.06)
    pen.line(INK, [(0, -0.25), (0, -0.46)], 0.08)
    if lit:
        pen.polygon(GOLD, [(0, -0.98), *arc((0, -0.52), (0.19, 0.2), -25, 205)])


def lantern(pen: Pen, lit: bool) -> None:
    pen.ring(lighter(IRON), (0, -0.66), 0.22, 0.1)
    pen.box((255, 226, 130) if lit else (128, 158, 176), (-0.38, -0.3, 0.76, 0.92), 0.1, edge=0.07)
    if lit:
        pen.ellipse((255, 255, 236), (0, 0.2), (0.16, 0.28))
    for x in (-0.36, 0.36):
        pen.line(IRON, [(x, -0.3), (x, 0.6)], 0.1)
    pen.polygon(IRON, [(-0.5, -0.26), (-0.18, -0.58), (0.18, -0.58), (0.5, -0.26)], edge=0.05)
    pen.box(IRON, (-0.48, 0.58, 0.96, 0.2), 0.06, edge=0.05)


def crowbar(pen: Pen, lit: bool) -> None:
    hook = [(0.3, -0.55), (0.48, -0.72), (0.7, -0.66), (0.78, -0.42)]
    pen.line((206, 214, 230), [(-0.78, 0.7), (-0.58, 0.62), *hook], 0.17, edge=0.07)
    pen.line((226, 62, 62), [(-0.46, 0.46), (0.22, -0.44)], 0.18)


def pumpkin(pen: Pen, lit: bool) -> None:
    pen.ellipse((224, 108, 24), (0, 0.12), (0.8, 0.62), edge=0.07)
    for width, shade in ((0.56, (176, 78, 18)), (0.5, (244, 134, 32)), (0.25, (190, 88, 20))):
        pen.ellipse(shade, (0, 0.12), (width, 0.61))
    pen.ellipse((255, 160, 52), (0, 0.12), (0.2, 0.6))
    pen.line((92, 150, 70), [(0, -0.42), (0.04, -0.64), (0.2, -0.74)], 0.16, edge=0.05)


def coffin(pen: Pen, opened: bool) -> None:
    def outline(scale: float, shift: float = 0) -> list[tuple[float, float]]:
        corners = [(-0.22, -0.86), (0.22, -0.86), (0.42, -0.4), (0.24, 0.86), (-0.24, 0.86)]
        return [(x * scale + shift, y * scale) for x, y in [*corners, (-0.42, -0.4)]]

    pen.polygon((104, 58, 40), outline(1), edge=0.05)
    if opened:
        pen.polygon((34, 16, 26), outline(0.84))
        pen.circle(BONE, (0, -0.48), 0.13)
        for y in (-0.24, -0.1, 0.04):
            pen.line(BONE, [(-0.15, y), (0.15, y)], 0.05)
    shift = 0.52 * opened
    pen.polygon((166, 100, 58), outline(0.86, shift), edge=0.03)
    pen.line(GOLD, [(shift, -0.55), (shift, 0.25)], 0.08)
    pen.line(GOLD, [(shift - 0.17, -0.3), (shift + 0.17, -0.3)], 0.08)


def cauldron(pen: Pen, pumpkins: int, brewed: bool) -> None:
    for side in (-1, 1):
        pen.ring(lighter(IRON), (0.72 * side, 0), 0.15, 0.07)
        pen.line(IRON, [(0.4 * side, 0.5), (0.52 * side, 0.78)], 0.14, edge=0.04)
    pen.ellipse((50, 54, 68), (0, 0.1), (0.7, 0.62), edge=0.05)
    pen.ellipse(lighter(IRON, 0.2), (0, -0.14), (0.64, 0.48), edge=0.03)
    pen.ellipse((206, 120, 255) if brewed else darker(BREW, 0.15), (0, -0.14), (0.53, 0.38))
    for x, y in arc((0, -0.14), (0.31, 0.2), 0, 360)[::10][: 5 if brewed else pumpkins]:
        pen.circle((246, 220, 255) if brewed else ORANGE, (x, y), 0.1, edge=0.02 * (not brewed))


def mask(pen: Pen) -> None:
    """The doctor in profile, for the map and the list of players."""
    pen.polygon(BONE, [(-0.5, -0.2), (0.2, -0.2), (0.7, 0.2), (0.92, 0.75), (-0.45, 0.45)], 0.08)
    pen.circle((255, 70, 60), (-0.02, 0.04), 0.15, edge=0.05)
    pen.box((110, 98, 138), (-0.56, -0.86, 0.76, 0.56), 0.1, edge=0.08)
    pen.line((110, 98, 138), [(-0.82, -0.28), (0.52, -0.28)], 0.16, edge=0.07)


def bust(pen: Pen, colour: Colour) -> None:
    pen.polygon(colour, arc((0, 0.8), (0.72, 0.7), 180, 360), edge=0.08)
    pen.circle(lighter(colour, 0.25), (0, -0.25), 0.52, edge=0.08)
    pen.ellipse(SKIN, (0, -0.15), (0.32, 0.34))


def task_icon(pen: Pen, kind: str) -> None:
    if kind == "skulls":
        icons.skull(pen)
    elif kind == "coffin":
        coffin(pen, False)
    else:
        cauldron(pen, 3, False)


ITEMS = {"candle": candle, "lantern": lantern, "crowbar": crowbar, "pumpkin": pumpkin}
