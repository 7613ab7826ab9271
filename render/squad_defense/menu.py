"""Squad Defense in the app's menus."""

from ..defense.menu import defense_menu
from .art.terrain import LANE

MENU = defense_menu("Squad Defense", "Tactics", open_ground=LANE)
