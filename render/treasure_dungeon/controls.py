"""Treasure Dungeon's keys."""

import pygame

from ...envs.treasure_dungeon.state import MAX_DOORS
from ..keys import KeyAction, KeyMap

DOORS = {f"door_{door + 1}": door for door in range(MAX_DOORS)}

KEYS = KeyMap(
    "treasure-dungeon",
    "Treasure Dungeon",
    KeyAction("north", "Go north", (pygame.K_w, pygame.K_UP)),
    KeyAction("west", "Go west", (pygame.K_a, pygame.K_LEFT)),
    KeyAction("south", "Go south", (pygame.K_s, pygame.K_DOWN)),
    KeyAction("east", "Go east", (pygame.K_d, pygame.K_RIGHT)),
    KeyAction("strike", "Strike", (pygame.K_SPACE,)),
    KeyAction("prepare", "Prepare", (pygame.K_e,)),
    KeyAction("leave", "Walk to the exit", (pygame.K_l,)),
    *(
        KeyAction(name, f"Take door {door + 1}", (pygame.K_1 + door,))
        for name, door in DOORS.items()
    ),
)
HELP = (
    ("{north} {west} {south} {east}", "Take a door"),
    ("{door_1} to {door_8}", "Take a door by its number"),
    ("Click", "Walk to any room on the map"),
    ("{strike}", "Strike"),
    ("{prepare}", "Prepare"),
    ("{leave}", "Walk to the exit"),
)
