"""The side panel: a gem about to be combined, a tower, or else the wave to come."""

from collections import Counter
from functools import partial

from pygame import FRect

from ...envs.gem_defense.state import UPGRADES, Command, Targeting
from ...envs.gem_defense.view import GemView, TowerView, View
from .. import fonts, icons
from ..canvas import Canvas
from ..palette import FAINT, GOLD, GREEN, MUTED, RAISED, TEXT, Colour
from ..widgets import panel
from . import words
from .art import figures
from .controls import KEYS, click_on
from .selection import Selection, Tool, tower_at

BOX = FRect(952, 56, 320, 432)
LEFT, RIGHT, ROOM = BOX.left + 14, BOX.right - 14, BOX.width - 28
ROW = 21


def draw_details(canvas: Canvas, selection: Selection) -> None:
    panel(canvas, BOX)
    view, tool = selection.scene.view, selection.tool
    if selection.gem_in_hand:
        _draw_combination(canvas, selection, selection.gem_in_hand)
    elif tool and tool.builds:
        name, about = words.TOWERS[tool.kind]
        figures.draw_tower(canvas, tool.kind, (LEFT + 26, BOX.top + 40), 56)
        canvas.text(name, (LEFT + 64, BOX.top + 40), fonts.HEADING)
        y = canvas.paragraph(about, (LEFT, BOX.top + 82), ROOM, colour=MUTED)
        _draw_rows(canvas, words.stat_rows(view["shop"]["towers"][tool.kind]), y + 14)
    elif selection.tower:
        _draw_tower(canvas, selection, selection.tower)
    else:
        _draw_forecast(canvas, view, BOX.bottom - (52 if tool else 8))
    if tool and (tool.builds or tool.slot is not None or not selection.tower):
        selection.scene.ui.button(
            canvas, "Cancel", (LEFT, BOX.bottom - 46, ROOM, 34), selection.cancel
        )


def _draw_rows(canvas: Canvas, rows: list[words.Row], y: float, change: Colour = GREEN) -> float:
    """Returns the y below them."""
    value_edge = RIGHT - 84 if any(later for *_, later in rows) else RIGHT
    for name, value, later in rows:
        middle = y + ROW / 2
        canvas.text(name, (LEFT, middle), 15, MUTED)
        canvas.text(value, (value_edge, middle), 15, TEXT, "midright", room=96)
        if later:
            canvas.sprite(icons.chevron, (value_edge + 16, middle), 11, change)
            canvas.text(later, (RIGHT, middle), 15, change, "midright", room=58)
        y += ROW
    return y


def _draw_combination(canvas: Canvas, selection: Selection, gem: GemView) -> None:
    """The gem in hand, or what it would make with the one under the pointer."""
    scene, slot, after = selection.scene, selection.hovered_slot, selection.outcome()

    def under_pointer(view: View) -> GemView | None:
        if slot is not None:
            return view["bag"][slot]
        tower = tower_at(view, scene.hovered)
        return tower["gem"] if tower else None

    other, made = under_pointer(scene.view), under_pointer(after) if after else None
    y = BOX.top + 92
    if other and made:
        canvas.text("Combine", (LEFT, BOX.top + 30), fonts.HEADING)
        for shown, x, size in ((other, -108, 52), (gem, -18, 52), (made, 96, 76)):
            figures.draw_gem(canvas, shown, (BOX.centerx + x, y), size)
        for sign, x in (("+", -63), ("=", 32)):
            canvas.text(sign, (BOX.centerx + x, y), 26, MUTED, "center")
        _draw_rows(canvas, words.gem_rows(other, made), y + 54, GOLD)
        return
    canvas.text("Gem in hand", (LEFT, BOX.top + 30), fonts.HEADING)
    figures.draw_gem(canvas, gem, (BOX.centerx, y), 76)
    y = _draw_rows(canvas, words.gem_rows(gem), y + 54)
    advice = "Drag it over another gem to see what the two would make."
    canvas.paragraph(advice, (LEFT, y + 16), ROOM, 15, MUTED)


def _draw_tower(canvas: Canvas, selection: Selection, tower: TowerView) -> None:
    kind, level, gem = tower["kind"], tower["level"], tower["gem"]
    figures.draw_tower(canvas, kind, (LEFT + 26, BOX.top + 38), 56, level, gem)
    canvas.text(words.TOWERS[kind][0], (LEFT + 64, BOX.top + 26), fonts.HEADING)
    canvas.text(f"Level {level + 1} of {UPGRADES + 1}", (LEFT + 64, BOX.top + 52), 15, MUTED)
    y = _draw_rows(canvas, words.stat_rows(tower["stats"], tower["upgrade"]), BOX.top + 74)
    if gem:
        canvas.box(RAISED, (LEFT, y + 3, ROOM, 1))
        _draw_rows(canvas, words.gem_rows(gem)[1:], y + 7)
    elif kind == "gem":
        advice = "It has no gem, so it does nothing. Buy one below, or drag one from the bag."
        canvas.paragraph(advice, (LEFT, y + 10), ROOM, 15, GOLD)
    else:
        canvas.paragraph(words.TOWERS[kind][1], (LEFT, y + 10), ROOM, 15, MUTED)
    if tower["targeting"]:
        _draw_targeting(canvas, selection, tower["targeting"])
    _draw_orders(canvas, selection, tower)


def _draw_targeting(canvas: Canvas, selection: Selection, current: str) -> None:
    top, following = BOX.bottom - 158, (Targeting[current.upper()] + 1) % len(Targeting)
    canvas.text(KEYS.fill("Target ({target})"), (LEFT, top + 14), fonts.SMALL, MUTED, room=96)
    for preset in Targeting:
        name, (row, column) = preset.name.lower(), divmod(preset + 1, 3)
        selection.scene.ui.button(
            canvas,
            name.title(),
            (LEFT + 99 * column, top + 32 * row, 94, 28),
            partial(selection.command_tower, Command.TARGET_FIRST + preset),
            key=KEYS.key("target") if preset == following else None,
            tip=words.TARGETING[name],
            chosen=name == current,
            size=fonts.SMALL,
        )


def _draw_orders(canvas: Canvas, selection: Selection, tower: TowerView) -> None:
    cell, ui = (tower["x"], tower["y"]), selection.scene.ui

    def button(name: str, command: Command, box: FRect, label: str, tip: str) -> None:
        enabled, action = selection.allows(command, click_on(cell)), command.name.lower()
        act = partial(selection.command_tower, command)
        if command == Command.AIM:
            act = partial(selection.choose_tool, Tool(command, tower["kind"], cell))
        label, primary = f"{label} ({KEYS.cap(action)})", command == Command.UPGRADE
        face = {"label": label, "tip": tip, "primary": primary}
        ui.button(canvas, name, box, act, key=KEYS.key(action), enabled=enabled, size=15, **face)

    wide = FRect(LEFT, BOX.bottom - 88, ROOM, 36)
    if tower["upgrade"]:
        label = f"Upgrade for {tower['upgrade']['price']} gold"
        button("Upgrade", Command.UPGRADE, wide, label, "")
    else:
        canvas.text("Fully upgraded", wide.center, 15, FAINT, "center")
    half = FRect(LEFT, BOX.bottom - 46, ROOM / 2 - 3, 34)
    needs_room = "Its gem goes to the bag, which must have room." if tower["gem"] else ""
    button("Sell", Command.SELL, half, f"Sell for {tower['sale']}", needs_room)
    half = half.move_to(right=RIGHT)
    if tower["aim"]:
        button("Aim", Command.AIM, half, "Aim again", "")
    elif tower["gem"]:
        button("Take gem", Command.UNSOCKET, half, "Take gem", needs_room)


def _draw_forecast(canvas: Canvas, view: View, bottom: float) -> None:
    canvas.text(view["level"] or "Gem Defense", (LEFT, BOX.top + 30), fonts.HEADING, room=ROOM)
    y = BOX.top + 52
    if view["hint"]:
        hint = fonts.shortened(view["hint"], 15, 4.4 * ROOM)
        y = canvas.paragraph(hint, (LEFT, y), ROOM, 15, GOLD) + 8
    coming = view["waves"]["next"]
    counts, health = Counter[str](), dict[str, float]()
    for group in coming:
        name = group["enemy"]
        counts[name] += group["count"]
        health[name] = view["bestiary"][name]["health"] * group["health"]
    for monster in () if coming else view["monsters"]:
        counts[monster["kind"]] += 1
        health[monster["kind"]] = monster["full_health"]
    if counts:
        canvas.text("Next wave" if coming else "Still standing", (LEFT, y + 12), fonts.SMALL, MUTED)
    y += 28
    for name, count in list(counts.items())[: int((bottom - y) // 50)]:
        kind = view["bestiary"][name]
        canvas.sprite(figures.look_of(kind)[0], (LEFT + 20, y + 23), 42, 0)
        canvas.text(f"{name.title()} ×{count}", (LEFT + 50, y + 13), room=ROOM - 130)
        figure = canvas.text(f"{int(health[name]):,}", (RIGHT, y + 13), 15, anchor="midright")
        canvas.sprite(icons.heart, (figure.left - 12, y + 13), 15)
        canvas.text(words.traits(kind), (LEFT + 50, y + 34), fonts.SMALL, MUTED, room=ROOM - 50)
        y += 50
