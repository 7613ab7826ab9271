"""The squad's cards, along the bottom."""

import math
from functools import partial

from pygame import FRect

from ...envs.squad_defense.view import CharacterView
from .. import fonts, icons
from ..canvas import Canvas
from ..palette import EDGE, FAINT, GOLD, GREEN, INK, MUTED, PANEL, RAISED, RED, TEXT, faded, lighter
from .art.character_art import CLASS_COLOURS, painter_of
from .battlefield import bolt, draw_gauges
from .selection import Selection

STRIP = FRect(8, 614, 1264, 100)
GAP = 5
WIDEST = 124


def about(one: CharacterView) -> str:
    trait, ability = one["trait"], one["ability"]
    return (
        f"{one['name']}, {one['class'].title()}\n"
        f"Ability: {ability['name']}. {ability['text']}\nTrait: {trait['name']}. {trait['text']}"
    )


def draw_pool(canvas: Canvas, selection: Selection) -> CharacterView | None:
    """Returns the character whose card is under the pointer."""
    squad, pointed = selection.scene.view["characters"], None
    pitch = min(WIDEST, (STRIP.width + GAP) / len(squad))
    left = STRIP.centerx - (pitch * len(squad) - GAP) / 2
    for index, one in enumerate(squad):
        box = FRect(left + index * pitch, STRIP.top, pitch - GAP, STRIP.height)
        if _draw_card(canvas, selection, one, box):
            pointed = one
    return pointed


def _draw_card(canvas: Canvas, selection: Selection, one: CharacterView, box: FRect) -> bool:
    scene, unit = selection.scene, one["unit"]
    tip = "" if selection.key == one["key"] else about(one)
    pointed = scene.ui.area(
        one["key"], box, partial(selection.pick, one) if scene.seats else None, tip=tip, drags=True
    )
    lit = bool(unit or one["can_place"])
    fill = RAISED if one["can_place"] else PANEL
    canvas.box(lighter(fill, 0.12) if pointed and lit else fill, box, 8)
    canvas.sprite(
        painter_of(one), (box.centerx, box.top + 36), min(62, box.width), opacity=1 if lit else 0.4
    )
    canvas.text(
        one["name"],
        (box.centerx, box.top + 74),
        fonts.SMALL,
        TEXT if lit else FAINT,
        "center",
        room=box.width - 4,
    )
    foot = FRect(box.left + 6, box.bottom - 17, box.width - 12, 7)
    if unit:
        draw_gauges(canvas, one, unit, foot)
    else:
        colour = CLASS_COLOURS[one["class"]] if lit else FAINT
        canvas.text(
            one["class"].title(),
            (box.centerx, foot.bottom - 1),
            12,
            colour,
            "center",
            room=box.width - 4,
        )
        _draw_price(canvas, one, box, scene.view["currency"])
    chosen, ready = selection.key == one["key"], bool(unit and unit["can_use"])
    rim = GOLD if chosen else GREEN if ready else EDGE if lit else RAISED
    canvas.box(rim, box, 8, rim=3 if chosen or ready else 1)
    if ready:
        badge = FRect(box.right - 32, box.top + 4, 28, 28)
        canvas.sprite(bolt, badge.center, 28)
        if scene.seats:
            tip = (
                f"{one['ability']['name']} is ready\nClick to set it off. {one['ability']['text']}"
            )
            scene.ui.area(f"Use: {one['key']}", badge, partial(selection.use_ability, one), tip=tip)
    return pointed


def _draw_price(canvas: Canvas, one: CharacterView, box: FRect, currency: int) -> None:
    if one["returns_in"]:
        canvas.box(faded(INK, 0.55), box, 8)
        rest = f"{math.ceil(one['returns_in'])} s"
        canvas.text(rest, (box.centerx, box.top + 40), fonts.HEADING, MUTED, "center", outline=True)
    canvas.sprite(icons.coin, (box.left + 12, box.top + 13), 15)
    colour = GOLD if one["price"] <= currency else RED
    canvas.text(one["price"], (box.left + 5, box.top + 30), fonts.SMALL, colour, outline=True)
