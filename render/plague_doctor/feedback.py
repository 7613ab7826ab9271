"""Sounds and effects for what changed between two views."""

from collections.abc import Callable

from pygame import Vector2

from ...envs.plague_doctor.view import PrivateView, View
from .. import sound
from ..canvas import Canvas
from ..palette import BONE, GOLD, GREEN, RED, faded
from ..scene import Scene
from ..sound import Sound, Tone
from .queries import doctor_distance, figure_of, is_doctor, place_of

FLAME: Sound = (Tone("noise", 2500, 7000, 0.07, 0.12), Tone("noise", 900, 300, 0.3, 0.12, 0.05))
SNUFF: Sound = (Tone("noise", 1400, 300, 0.14, 0.12),)
TAKE: Sound = (Tone("triangle", 380, 620, 0.09, 0.2),)
SET_DOWN: Sound = (Tone("sine", 170, 80, 0.1, 0.35),)
CREAK: Sound = (Tone("square", 70, 115, 0.3, 0.07), Tone("noise", 500, 900, 0.2, 0.05))
SPLASH: Sound = (Tone("sine", 220, 640, 0.12, 0.3), Tone("noise", 2000, 600, 0.25, 0.1, 0.05))
KNELL: Sound = tuple(Tone("sine", hz, hz, 1.8, 0.2) for hz in (147, 294, 352, 587))
HEARTBEAT: Sound = (Tone("sine", 75, 42, 0.14, 0.6), Tone("sine", 68, 40, 0.14, 0.45, 0.19))
FOOTFALL: Sound = (Tone("noise", 520, 220, 0.06, 0.07),)
# Low notes a semitone apart, and a thin high pair: the doctor has come into sight.
STING: Sound = (
    *(Tone("square", hz, 0.96 * hz, 2.2, 0.09) for hz in (55, 58.3, 82.4)),
    *(Tone("sine", hz, 1.06 * hz, 1.5, 0.05, 0.04) for hz in (1480, 1568)),
    Tone("noise", 300, 60, 0.9, 0.25),
)
WIND: Sound = tuple(
    Tone("noise", 150 + 40 * n, 110, 2.6, 0.014 * (4 - abs(n - 3)), 0.4 * n) for n in range(7)
)

DREAD_DISTANCE = 7  # tiles; the heart beats when a doctor is known to be this near
HEARTBEAT_TICKS = 21

ToScreen = Callable[[Vector2], Vector2]


def react(scene: Scene[View], before: View, after: View, spot: ToScreen, size: float) -> None:
    """`spot` turns tiles into the units in which the scene draws its effects."""
    _blows(scene, before, after, spot, size)
    _work(scene, before, after, spot)
    was, you = before["you"], after["you"]
    if was and you and was["seat"] == you["seat"]:
        _hands(scene, was, you)
        _steps_and_heart(scene, before, after, you)


def _every(ticks: int, before: View, after: View) -> bool:
    return before["tick"] // ticks != after["tick"] // ticks


def _blows(scene: Scene[View], before: View, after: View, spot: ToScreen, size: float) -> None:
    village = after["village"]
    for figure in after["figures"]:
        earlier = figure_of(before, figure["seat"])
        if earlier and figure["recovery"] > earlier["recovery"]:
            scene.play(sound.SWING)
            reach = village["blow"]["reach"] / village["tile"] * size
            degrees = 360 * figure["facing"] / village["headings"]
            _slash(scene, spot(place_of(after, earlier)), degrees, village["blow"]["arc"], reach)
    for seat, (had, has) in enumerate(zip(before["health"], after["health"], strict=True)):
        if has >= had:
            continue
        if figure := figure_of(before, seat) or figure_of(after, seat):
            scene.play(sound.HURT if seat == after["seat"] else sound.HIT)
            scene.effects.sparks(spot(place_of(after, figure)), RED, 14, 44)
            scene.effects.number(has - had, spot(place_of(after, figure)), RED, 22)
        if not has:
            scene.play(KNELL)


def _slash(scene: Scene[View], at: Vector2, degrees: float, width: float, reach: float) -> None:
    def draw(canvas: Canvas, life: float) -> None:
        turns = [degrees + width * (0.5 - min(1, 3 * life + 0.2) * n / 8) for n in range(9)]
        outer = [at + Vector2(reach, 0).rotate(turn) for turn in turns]
        inner = [at.lerp(point, 1 - 0.04 * n) for n, point in enumerate(outer)]
        canvas.polygon(faded(BONE, 0.8 * (1 - life)), [*outer, *inner[::-1]])

    scene.effects.add(draw, 0.28)


def _work(scene: Scene[View], before: View, after: View, spot: ToScreen) -> None:
    earlier = {(prop["x"], prop["y"]): prop for prop in before["props"]}
    for prop in after["props"]:
        was, at = earlier.get((prop["x"], prop["y"]), prop), spot(place_of(after, prop))
        if prop["done"] and not was["done"]:
            scene.effects.ripple(at, GREEN, 70)
            scene.effects.number("Done", at, GREEN, 20)
        due = prop["kind"] != "coffin" or _every(15, before, after)
        if prop["progress"] > was["progress"] and due:
            scene.play({"skulls": FLAME, "coffin": CREAK, "potion": SPLASH}[prop["kind"]])
            scene.effects.sparks(at, GREEN if prop["kind"] == "potion" else GOLD, 6)
    if after["tasks_done"] > before["tasks_done"]:
        scene.play(sound.UPGRADE)


def _hands(scene: Scene[View], before: PrivateView, after: PrivateView) -> None:
    for had, has in zip(before["slots"], after["slots"], strict=True):
        if has and not had:
            scene.play(TAKE)
        elif had and not has:
            scene.play(SET_DOWN)
        elif has and had != has:
            scene.play(FLAME if has["lit"] else SNUFF)
    if before["hand"] != after["hand"]:
        scene.play(sound.CLICK)


def _steps_and_heart(scene: Scene[View], before: View, after: View, you: PrivateView) -> None:
    seat = you["seat"]
    was, me = figure_of(before, seat), figure_of(after, seat)
    if not (was and me):
        return
    here = place_of(after, me)
    if here != place_of(before, was) and _every(8 if me["sprinting"] else 12, before, after):
        scene.play(FOOTFALL)
    if _every(270, before, after):
        scene.play(WIND)
    if _every(HEARTBEAT_TICKS, before, after) and doctor_distance(after, you) < DREAD_DISTANCE:
        scene.play(HEARTBEAT)


def doctor_in_sight(view: View) -> bool:
    """Whether a survivor's view has a doctor in it."""
    if view["you"] is None or is_doctor(view, view["you"]["seat"]):
        return False
    return any(is_doctor(view, figure["seat"]) for figure in view["figures"])
