"""Gem Defense in the app's menus."""

from ..defense.menu import defense_menu
from ..palette import GRASS, lighter

MENU = defense_menu("Gem Defense", "Tower defence", open_ground=lighter(GRASS, 0.08))
