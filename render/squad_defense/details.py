"""The panel at the side: a character and its orders, or else the level and who comes next."""

import math
from collections import Counter
from functools import partial

from pygame import FRect

from ...envs.squad_defense.view import BodyView, CharacterView, EnemyKindView, UnitView, View
from .. import fonts, icons
from ..canvas import Canvas
from ..palette import GOLD, GREEN, MUTED, RAISED, RED, TEXT
from ..widgets import panel
from .art import character_art, enemy_art
from .battlefield import draw_gauges
from .controls import KEYS
from .selection import Selection

BOX = FRect(952, 56, 320, 552)
INNER = BOX.inflate(-28, -24)
WORDS_END = INNER.bottom - 96  # the buttons are below
SMALLEST = 10


def draw_details(canvas: Canvas, selection: Selection, one: CharacterView | None) -> None:
    panel(canvas, BOX)
    if one is None:
        _draw_briefing(canvas, selection.scene.view)
        return
    _draw_heading(canvas, one)
    _draw_powers(canvas, one, _draw_numbers(canvas, one))
    if one["key"] == selection.key:
        _draw_orders(canvas, selection, one)


def about_enemy(kind: EnemyKindView) -> str:
    numbers = f"Health {kind['health']}, attack {kind['attack']}, defence {kind['defence']}."
    resists = f"\nResists {words}." if (words := _resistances(kind)) else ""
    return f"{kind['name']}\n{kind['text']}\n{numbers}{resists}".replace("\n\n", "\n")


def _resistances(body: BodyView) -> str:
    return ", ".join(f"{share:.0%} {name}" for name, share in body["resistance"].items() if share)


def _draw_heading(canvas: Canvas, one: CharacterView) -> None:
    canvas.sprite(character_art.painter_of(one), (INNER.left + 40, INNER.top + 40), 84)
    x, room = INNER.left + 94, INNER.width - 94
    canvas.text(one["name"], (x, INNER.top + 14), fonts.HEADING, room=room)
    colour = character_art.CLASS_COLOURS[one["class"]]
    canvas.text(
        f"{one['class'].title()}, on {one['stands_on']}", (x, INNER.top + 40), fonts.SMALL, colour
    )
    if one["unit"]:
        draw_gauges(canvas, one, one["unit"], FRect(x, INNER.top + 56, room, 12))
    else:
        canvas.sprite(icons.coin, (x + 9, INNER.top + 66), 18)
        canvas.text(one["price"], (x + 24, INNER.top + 66), colour=GOLD)


def _draw_numbers(canvas: Canvas, one: CharacterView) -> float:
    """A number that an effect has changed carries an arrow. Returns the y below them."""
    now = one["unit"] or one
    blow = {"medic": "Healing", "mage": "Magic"}.get(one["class"], "Attack")
    rows = [
        ("Health", now["health"], 0),
        (blow, now["attack"], now["attack"] - one["attack"]),
        ("Defence", now["defence"], now["defence"] - one["defence"]),
        ("Every", f"{now['interval']:.1f} s", round(one["interval"] - now["interval"], 2)),
    ]
    if now["block"]:
        rows.append(("Blocks", now["block"], now["block"] - one["block"]))
    for index, (name, value, change) in enumerate(rows):
        x, y = INNER.left + index % 2 * 152, INNER.top + 104 + index // 2 * 22
        canvas.text(name, (x, y), fonts.SMALL, MUTED)
        colour = TEXT if not change else GREEN if change > 0 else RED
        canvas.text(value, (x + 122, y), fonts.SMALL, colour, "midright", room=62)
        if change:
            canvas.sprite(icons.chevron, (x + 132, y), 13, colour, turn=-90 if change > 0 else 90)
    y = INNER.top + 104 + math.ceil(len(rows) / 2) * 22
    if words := _resistances(one):
        canvas.text(f"Resists {words}", (INNER.left, y), fonts.SMALL, MUTED, room=INNER.width)
        y += 22
    return y


def _draw_powers(canvas: Canvas, one: CharacterView, y: float) -> None:
    powers = ("Ability", one["ability"], GREEN), ("Trait", one["trait"], GOLD)
    size = fonts.SMALL
    while (
        size > SMALLEST
        and y
        + sum(
            40 + len(fonts.wrap(power["text"], size, INNER.width)) * size * fonts.LEADING
            for _, power, _ in powers
        )
        > WORDS_END
    ):
        size -= 1
    for title, power, colour in powers:
        canvas.box(RAISED, (INNER.left, y, INNER.width, 1))
        canvas.text(title, (INNER.right, y + 18), 12, MUTED, "midright")
        canvas.text(power["name"], (INNER.left, y + 18), colour=colour, room=INNER.width - 50)
        y = canvas.paragraph(power["text"], (INNER.left, y + 30), INNER.width, size) + 10


def _draw_orders(canvas: Canvas, selection: Selection, one: CharacterView) -> None:
    ui, unit, half = selection.scene.ui, one["unit"], INNER.width / 2 - 4
    lower = FRect(INNER.left, INNER.bottom - 38, half, 38)
    ui.button(
        canvas,
        "Cancel",
        lower.move(half + 8, 0) if unit else lower.inflate(half + 8, 0).move(half / 2 + 4, 0),
        selection.cancel,
    )
    if not unit:
        return
    tip = KEYS.fill("Withdraw ({withdraw})\n")
    tip += f"Refunds {one['refund']}. Back in the pool after {one['cooldown']:g} s."
    label = f"Withdraw +{one['refund']}"
    ui.button(
        canvas,
        "Withdraw",
        lower,
        partial(selection.withdraw, one),
        label=label,
        key=KEYS.key("withdraw"),
        tip=tip,
    )
    ui.button(
        canvas,
        "Ability",
        (INNER.left, lower.top - 52, INNER.width, 44),
        partial(selection.use_ability, one),
        label=_ability_label(one, unit),
        key=KEYS.key("ability"),
        enabled=unit["can_use"],
        primary=True,
    )


def _ability_label(one: CharacterView, unit: UnitView) -> str:
    if unit["active"]:
        return f"Active for {math.ceil(unit['active_for'])} s"
    if unit["ready_in"]:
        return f"Ready in {math.ceil(unit['ready_in'])} s"
    return f"Use {one['ability']['name']}" if unit["can_use"] else "No cell for a barrier"


def _draw_briefing(canvas: Canvas, view: View) -> None:
    canvas.text(
        view["level"] or "Skirmish",
        (INNER.left, INNER.top + 14),
        fonts.HEADING,
        GOLD,
        room=INNER.width,
    )
    hint = (
        view["hint"] or "Red arrows show where the next wave walks, and blue ones where it flies."
    )
    y = canvas.paragraph(hint, (INNER.left, INNER.top + 36), INNER.width, fonts.SMALL) + 12
    counts: Counter[str] = Counter()
    for group in view["waves"]["next"]:
        counts[group["enemy"]] += group["count"]
    title = "Next wave" if counts else "On the board"
    counts = counts or Counter(enemy["kind"] for enemy in view["enemies"])
    if counts:
        canvas.box(RAISED, (INNER.left, y, INNER.width, 1))
        canvas.text(title, (INNER.left, y + 18), colour=MUTED)
    y += 36
    for key, count in counts.items():
        kind, x, room = view["bestiary"][key], INNER.left + 56, INNER.width - 56
        if y + 26 + len(fonts.wrap(kind["text"], fonts.SMALL, room)) * 19 > INNER.bottom:
            break
        canvas.sprite(enemy_art.painter_of(kind), (INNER.left + 23, y + 24), 46, 0)
        canvas.text(f"{kind['name']} ×{count}", (x, y + 10), room=room)
        y = max(y + 52, canvas.paragraph(kind["text"], (x, y + 22), room, fonts.SMALL, MUTED) + 10)
