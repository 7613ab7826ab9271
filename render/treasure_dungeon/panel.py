"""The side panel: points and torch, a close view of this room, the choices, and a log."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from pygame import FRect, Vector2

from ...envs.treasure_dungeon.view import FightView, MapRoomView, View
from .. import fonts, icons
from ..canvas import Canvas
from ..palette import EDGE, FAINT, GOLD, INK, MUTED, ORANGE, PANEL, RED, TEXT, darker, mix
from ..scene import Scene
from ..widgets import keycap
from . import art
from .controls import KEYS

AREA = FRect(900, 0, 380, 720)
CLOSE_UP = FRect(916, 140, 348, 204)
FOE = Vector2(1172, 258)
HERO = Vector2(994, 278)

_LEFT, _WIDTH = CLOSE_UP.left, CLOSE_UP.width
_CHOICES_TOP = 384
_SIGNS = {
    "daylight": (art.daylight, "Daylight"),
    "glint": (art.glint, "A glint"),
    "growl": (art.growl, "A growl"),
}


def beyond(spot: MapRoomView) -> str:
    """What can be told about a room from outside."""
    hints = " and ".join(_SIGNS[hint][1] for hint in spot["hints"]).capitalize()
    return hints or ("Visited" if spot["visited"] else "Silence")


def draw_status(canvas: Canvas, view: View) -> None:
    canvas.box(PANEL, AREA)
    canvas.box(EDGE, (AREA.left, 0, 1, AREA.height))
    canvas.sprite(icons.coin, (_LEFT + 16, 29), 32)
    canvas.text(view["points"], (_LEFT + 40, 29), fonts.HEADING + 6, GOLD, room=128)
    distance = view["exit_distance"]
    way_out = f"The exit is {distance} step{'s' * (distance != 1)} away"
    canvas.sprite(art.daylight, (_LEFT + 16, 112), 28, opacity=0.4 if distance is None else 1)
    words = {None: "Exit not found yet", 0: "You are at the exit"}.get(distance, way_out)
    canvas.text(words, (_LEFT + 40, 112), fonts.BODY, MUTED if distance is None else TEXT)
    canvas.sprite(art.flame, (_LEFT + 16, 73), 28)
    if not view["torch"]:
        canvas.text(f"Turn {view['tick']}, with no clock", (_LEFT + 40, 74))
        return
    left = view["torch"] - view["tick"]
    low = left <= (distance or 0) + 3 and view["outcome"] == "playing"
    gauge = FRect(_LEFT + 40, 66, 180, 16)
    canvas.bar(gauge, left / view["torch"], RED if low else ORANGE)
    if distance:  # a notch at the turns that the way out takes
        x = gauge.left + gauge.width * min(1, distance / view["torch"])
        canvas.box(TEXT, (x - 1, gauge.top - 3, 2, gauge.height + 6))
    words = f"{'Only ' * low}{left} left"
    canvas.text(words, (_LEFT + _WIDTH, 74), fonts.BODY, RED if low else TEXT, "midright", room=120)


def _draw_vault(canvas: Canvas) -> None:
    canvas.box(darker(art.WALL, 0.5), CLOSE_UP)
    for row in range(6):
        for column in range(-1, 7):
            brick = _LEFT + column * 54 + 27 * (row % 2), CLOSE_UP.top + row * 26 + 1, 52, 24
            canvas.box(darker(art.WALL, 0.1 + 0.06 * ((row * 5 + column * 3) % 4)), brick, 3)
    canvas.box(darker(art.FLOOR, 0.25), (_LEFT, CLOSE_UP.bottom - 48, _WIDTH, 48))
    canvas.sprite(art.torchlight, HERO + Vector2(34, -34), 320)


def draw_close_up(canvas: Canvas, scene: Scene[View]) -> None:
    view, event = scene.view, scene.view["event"]
    room, swing = view["dungeon"]["rooms"][str(view["room"])], math.sin(math.pi * scene.blend)
    canvas.layer("dungeon vault", CLOSE_UP, _draw_vault)
    if fight := view["fight"]:
        canvas.sprite(icons.shadow, FOE + Vector2(0, 64), 130)
        at = FOE + Vector2(24 * swing * (event == "missed"), 2 * math.sin(3 * scene.time))
        flash = swing * (event == "wounded")
        canvas.sprite(art.monster, at, 148, fight["monster"], flash=flash)
        for wound in range(fight["wounds"]):
            colour = RED if wound < fight["wounds_left"] else darker(EDGE, 0.3)
            at = CLOSE_UP.right - 20 - 22 * (fight["wounds"] - 1 - wound), CLOSE_UP.top + 20
            canvas.sprite(icons.heart, at, 22, colour)
        for step in range(1, len(fight["chances"])):
            at = _LEFT - 2 + 22 * step, CLOSE_UP.top + 20
            canvas.sprite(icons.star, at, 22, GOLD, step <= fight["preparation"])
    elif event == "slew" and scene.blend < 1 and "monster" in room:
        kind = room["monster"]["type"]
        canvas.sprite(art.monster, FOE, 148, kind, opacity=1 - scene.blend, flash=swing)
    elif room["exit"]:
        canvas.sprite(art.daylight, FOE - Vector2(0, 24), 156)
    elif "chest" in room:
        canvas.sprite(
            art.chest, FOE + Vector2(0, 22), 112, room["chest"]["rarity"], event == "opened"
        )
    elif "monster" in room:
        canvas.sprite(art.bones, FOE + Vector2(0, 54), 56)
    lunge = 70 * swing * (event in ("missed", "wounded", "slew"))
    canvas.sprite(icons.shadow, HERO + Vector2(lunge, 46), 84)
    canvas.sprite(art.hero, HERO + Vector2(lunge, 0), 104)
    canvas.box(INK, CLOSE_UP, rim=2)
    caption = f"Room {view['room']}"
    if fight:
        caption = f"{fight['name'].capitalize()}, strength {fight['strength']}"
    canvas.text(caption, (CLOSE_UP.centerx, 364), fonts.BODY, TEXT, "center", room=_WIDTH)


def draw_blows(
    canvas: Canvas, scene: Scene[View], fight: FightView, press: Callable[[str], None]
) -> None:
    """These buttons, and those of the doors, `press` an action of `KEYS`."""
    now, *later = fight["chances"][fight["preparation"] :]
    better = f"Raises that to {later[0]:.0%}" if later else "Fully prepared"
    rows = (
        ("Strike", f"{now:.0%} to wound it", icons.sword, "strike", True),
        ("Prepare", better, icons.star, "prepare", bool(later)),
    )
    for row, (name, effect, icon, key, enabled) in enumerate(rows):
        box = FRect(_LEFT, _CHOICES_TOP + 76 * row, _WIDTH, 68)
        scene.ui.button(canvas, name, box, partial(press, key), label="", enabled=enabled)
        canvas.sprite(icon, (box.left + 36, box.centery), 40, opacity=1 if enabled else 0.4)
        canvas.text(name, (box.left + 72, box.top + 22), fonts.HEADING, TEXT if enabled else FAINT)
        canvas.text(effect, (box.left + 72, box.top + 48), fonts.SMALL, MUTED)
        keycap(canvas, KEYS.cap(key), (box.right - 12, box.centery), "midright")


def draw_doors(canvas: Canvas, scene: Scene[View], press: Callable[[str], None]) -> str | None:
    """A button for each door. Returns the room behind the one under the pointer."""
    view, pointed = scene.view, None
    columns = 1 if len(view["doors"]) <= 4 else 2
    width = (_WIDTH + 6) / columns - 6
    for index, door in enumerate(view["doors"]):
        box = FRect(
            _LEFT + (width + 6) * (index % columns),
            _CHOICES_TOP + 44 * (index // columns),
            width,
            38,
        )
        spot, way = view["map"][str(door["to"])], (door["direction"] or "passage").capitalize()
        key = f"door_{index + 1}"
        scene.ui.button(canvas, f"Door {index + 1}", box, partial(press, key), label="")
        x = keycap(canvas, KEYS.cap(key), (box.left + 10, box.centery), "midleft").right + 10
        canvas.text(way, (x, box.centery), colour=MUTED if spot["visited"] else TEXT)
        for place, hint in enumerate(spot["hints"]):
            canvas.sprite(_SIGNS[hint][0], (box.right - 20 - 24 * place, box.centery), 28)
        if columns == 1:
            canvas.text(beyond(spot), (box.left + 140, box.centery), fonts.SMALL, MUTED)
        pointed = str(door["to"]) if box.collidepoint(scene.pointer) else pointed
    return pointed


def draw_leave(canvas: Canvas, scene: Scene[View], leave: Callable[[], None]) -> None:
    box = FRect(_LEFT, _CHOICES_TOP + 180, _WIDTH, 38)
    scene.ui.button(
        canvas, "Walk to the exit", box, leave, key=KEYS.key("leave"), tip="This ends the game"
    )
    keycap(canvas, KEYS.cap("leave"), (box.left + 10, box.centery), "midleft")


def draw_log(canvas: Canvas, lines: Sequence[str]) -> None:
    """The newest line is last, and brightest."""
    for age, line in enumerate(reversed(lines)):
        colour = mix(TEXT, FAINT, min(1, age / 2))
        canvas.text(line, (_LEFT, 696 - 23 * age), fonts.SMALL, colour, room=_WIDTH)
