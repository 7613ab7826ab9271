"""What can be bought and cast: towers and spells along the foot, and gems at the side."""

import math
from collections.abc import Callable
from functools import partial

from pygame import FRect

from ...envs.gem_defense.state import Command
from .. import fonts, icons
from ..canvas import Canvas, Spot
from ..palette import BLUE, EDGE, FAINT, GOLD, INK, MUTED, TEXT, faded
from ..widgets import keycap, panel
from . import words
from .art import figures
from .controls import KEYS, slot_name
from .selection import Selection, Tool

FOOT = FRect(8, 644, 936, 68)
GEMS = FRect(952, 496, 320, 216)


def draw_price(
    canvas: Canvas, amount: int, at: Spot, affordable: bool, icon: Callable[..., None] = icons.coin
) -> None:
    """From `at` rightward."""
    canvas.sprite(icon, (at[0] + 8, at[1]), 17, opacity=1 if affordable else 0.45)
    canvas.text(amount, (at[0] + 20, at[1]), colour=TEXT if affordable else FAINT)


def draw_towers(canvas: Canvas, selection: Selection) -> None:
    scene, tool = selection.scene, selection.tool
    for n, (kind, stats) in enumerate(scene.view["shop"]["towers"].items()):
        box, command = FRect(FOOT.x + 158 * n, FOOT.y, 152, FOOT.height), Command.BUILD_GEM + n
        name, about = words.TOWERS[kind]
        enabled = stats["price"] <= scene.view["gold"] and selection.allows(command)
        scene.ui.button(
            canvas,
            name,
            box,
            partial(selection.choose_tool, Tool(command, kind)),
            label="",
            key=KEYS.key(f"build_{kind}"),
            tip=f"{name}\n{about}",
            enabled=enabled,
            chosen=tool is not None and tool.command == command,
        )
        gem = scene.view["shop"]["gems"]["red"] if enabled else None
        opacity = 1 if enabled else 0.4
        figures.draw_tower(canvas, kind, (box.x + 31, box.centery), 52, gem=gem, opacity=opacity)
        canvas.text(name, (box.x + 62, box.y + 20), 15, TEXT if enabled else FAINT)
        draw_price(canvas, stats["price"], (box.x + 61, box.y + 47), enabled)
        keycap(canvas, KEYS.cap(f"build_{kind}"), (box.right - 8, box.y + 47), "midright")


def draw_spells(canvas: Canvas, selection: Selection) -> None:
    scene, tool = selection.scene, selection.tool
    for n, (name, spell) in enumerate(scene.view["spells"].items()):
        box, command = (
            FRect(FOOT.right - 298 + 101 * n, FOOT.y, 96, FOOT.height),
            Command[name.upper()],
        )
        charged = not spell["ready_in"] and spell["mana"] <= scene.view["mana"]
        enabled = charged and selection.allows(command)
        cast = partial(selection.choose_tool, Tool(command, name))
        scene.ui.button(
            canvas,
            name.title(),
            box,
            partial(selection.give, command) if command == Command.BOOST else cast,
            label="",
            key=KEYS.key(name),
            tip=words.about_spell(name, spell),
            enabled=enabled,
            chosen=tool is not None and tool.command == command,
        )
        centre = box.x + 25, box.y + 44
        canvas.text(name.title(), (box.x + 9, box.y + 15), fonts.SMALL, TEXT if enabled else FAINT)
        keycap(canvas, KEYS.cap(name), (box.right - 6, box.y + 15), "midright")
        canvas.sprite(figures.SPELL_ICONS[name], centre, 34, opacity=1 if enabled else 0.3)
        if spell["ready_in"]:
            canvas.text(f"{math.ceil(spell['ready_in'])} s", centre, anchor="center", outline=True)
        draw_price(canvas, spell["mana"], (box.x + 47, box.y + 46), enabled, icons.drop)
        if spell["mana"] > scene.view["mana"]:
            gauge = box.x + 48, box.bottom - 11, 40, 5
            canvas.bar(gauge, scene.view["mana"] / spell["mana"], BLUE)


def draw_gems(canvas: Canvas, selection: Selection) -> None:
    scene = selection.scene
    panel(canvas, GEMS)
    canvas.text("Buy a gem", (GEMS.x + 14, GEMS.y + 20), fonts.SMALL, MUTED)
    for n, (colour, gem) in enumerate(scene.view["shop"]["gems"].items()):
        box, command = FRect(GEMS.x + 12 + 60 * n, GEMS.y + 36, 56, 70), Command.BUY_RED + n
        enabled = gem["price"] <= scene.view["gold"] and selection.allows(command)
        name, buy = f"{colour.title()} gem", partial(selection.buy, command)
        tip = words.about_gem(f"{name} ({KEYS.cap(f'buy_{colour}')})", gem)
        tip += "\nThe bag is full." * all(scene.view["bag"])
        key = KEYS.key(f"buy_{colour}")
        scene.ui.button(canvas, name, box, buy, label="", key=key, tip=tip, enabled=enabled)
        figures.draw_gem(canvas, gem, (box.centerx, box.y + 25), 36)
        if not enabled:
            canvas.box(faded(INK, 0.4), box, 8)
        draw_price(canvas, gem["price"], (box.x + 8, box.bottom - 15), enabled)
    caption = "Bag: drag onto a gem or a gem tower"
    canvas.text(caption, (GEMS.x + 14, GEMS.y + 132), fonts.SMALL, MUTED)
    for slot in range(len(scene.view["bag"])):
        _draw_slot(canvas, selection, slot)


def _draw_slot(canvas: Canvas, selection: Selection, slot: int) -> None:
    scene, in_hand = selection.scene, selection.gem_in_hand
    box, gem = FRect(GEMS.x + 12 + 50 * slot, GEMS.y + 150, 46, 52), scene.view["bag"][slot]
    tip = words.about_gem("In the bag", gem) if gem and not in_hand else ""
    touch = partial(selection.touch_slot, slot)
    hovered = scene.ui.area(slot_name(slot), box, touch, tip=tip, drags=True)
    lifted = selection.tool is not None and selection.tool.slot == slot
    inviting = gem and not lifted and (hovered or in_hand)
    canvas.box(INK, box, 8)
    canvas.box(GOLD if inviting else EDGE, box, 8, rim=2 if inviting else 1)
    if gem and not lifted:
        figures.draw_gem(canvas, gem, (box.centerx, box.y + 20), 32)
        spot = box.centerx, box.bottom - 9
        canvas.text(gem["damage"], spot, 12, MUTED, "center", room=box.width - 4)
