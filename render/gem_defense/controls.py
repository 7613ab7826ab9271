"""Gem Defense's keys, and the names of its actions."""

import pygame

from ...envs.gem_defense.state import COMMANDS, WIDTH, Command, Targeting
from ..defense.board import Cell
from ..defense.scene import PREPARATION_KEYS
from ..keys import KeyAction, KeyMap
from .words import TOWERS

GEM_COLOURS = ("red", "blue", "green", "yellow", "white")

KEYS = KeyMap(
    "gem-defense",
    "Gem Defense",
    *(
        KeyAction(f"build_{kind}", f"Build: {name}", (pygame.K_1 + n,))
        for n, (kind, (name, _)) in enumerate(TOWERS.items())
    ),
    *(
        KeyAction(f"buy_{colour}", f"Buy a {colour} gem", (pygame.K_5 + n,))
        for n, colour in enumerate(GEM_COLOURS)
    ),
    KeyAction("fireball", "Fireball", (pygame.K_q,)),
    KeyAction("freeze", "Freeze", (pygame.K_w,)),
    KeyAction("boost", "Boost", (pygame.K_e,)),
    KeyAction("upgrade", "Upgrade", (pygame.K_u,)),
    KeyAction("sell", "Sell", (pygame.K_s,)),
    KeyAction("target", "Change target", (pygame.K_t,)),
    KeyAction("aim", "Aim again", (pygame.K_a,)),
    KeyAction("unsocket", "Take the gem out", (pygame.K_g,)),
    KeyAction("repeat", "Keep building (hold)", (pygame.K_LSHIFT, pygame.K_RSHIFT)),
    *PREPARATION_KEYS,
)
HELP = (
    ("{build_gem} {build_barracks} {build_line} {build_mortar}", "Choose a tower, then its place"),
    ("{repeat}", "Keep building the same tower"),
    (" ".join(f"{{buy_{colour}}}" for colour in GEM_COLOURS), "Buy a gem"),
    ("Drag", "Put a gem in a tower, or combine two"),
    ("{fireball} {freeze} {boost}", "Fireball, freeze, boost"),
    ("Right click", "Cancel"),
    ("Click", "Select a tower"),
    ("{upgrade} {sell}", "Upgrade it, sell it"),
    ("{target} {aim} {unsocket}", "Change its target, aim it, take its gem"),
    ("{undo}", "Undo an order, before the start"),
)
TOUCH_HELP = (
    ("Tap a tower", "Then tap its place. It is built where your finger lifts"),
    ("Tap a gem", "Buy it"),
    ("Drag", "Put a gem in a tower, or combine two"),
    ("Tap the map", "Select a tower, to upgrade or sell it"),
    ("Hold", "See what a thing is"),
)


def slot_name(slot: int) -> str:
    return f"Bag {slot + 1}"


def click_on(cell: Cell) -> int:
    """The action that clicks `cell`."""
    return COMMANDS + cell[1] * WIDTH + cell[0]


def cell_of(click: int) -> Cell:
    y, x = divmod(click - COMMANDS, WIDTH)
    return x, y


# For each command: its name, and the name of the button that gives it.
COMMAND_NAMES: dict[int, tuple[str, str]] = {
    Command.WAIT: ("Wait", ""),
    Command.CANCEL: ("Cancel", ""),
    **{
        Command.BUILD_GEM + n: (f"Build a {name.lower()}", name)
        for n, (name, _) in enumerate(TOWERS.values())
    },
    Command.UPGRADE: ("Upgrade a tower", "Upgrade"),
    Command.SELL: ("Sell a tower", "Sell"),
    Command.AIM: ("Aim a tower", "Aim"),
    Command.UNSOCKET: ("Take a gem out", "Take gem"),
    **{
        Command.TARGET_FIRST + it: (f"Target {it.name.lower()}", it.name.title())
        for it in Targeting
    },
    **{
        Command.BUY_RED + n: (f"Buy a {colour} gem", f"{colour.title()} gem")
        for n, colour in enumerate(GEM_COLOURS)
    },
    **{
        Command.BAG_0 + slot: (f"The gem in bag slot {slot + 1}", slot_name(slot))
        for slot in range(Command.BAG_5 - Command.BAG_0 + 1)
    },
    **{
        spell: (f"Cast {spell.name.lower()}", spell.name.title())
        for spell in (Command.FIREBALL, Command.FREEZE, Command.BOOST)
    },
}
