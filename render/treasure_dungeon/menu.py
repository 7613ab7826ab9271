"""Treasure Dungeon in the app's menus."""

from ..menus import LEVEL, Choices, GameOptions, MenuEntry, Option, generated

_TURNS_PER_ROOM = 2.5  # of a torch, as under the benchmark preset
_SIZES = {10: "Small", 18: "Medium", 36: "Large", 80: "Huge", 200: "Vast"}


def _choose(choices: Choices) -> GameOptions:
    lit = choices["Torch"]
    if generated(choices):
        rooms = choices["Dungeon size"]
        config = {"rooms": rooms}
    else:
        listed = (value for key, value in choices[LEVEL].items() if key.lower() == "rooms")
        rooms, config = len(next(listed, ())), {}
    config["torch"] = round(_TURNS_PER_ROOM * rooms) if lit else 0
    return GameOptions(f"{rooms} rooms" + ", by torchlight" * lit, config=config)


MENU = MenuEntry(
    "Treasure Dungeon",
    "Dungeon crawl",
    [
        Option("Dungeon size", [(n, f"{x}: {n} rooms") for n, x in _SIZES.items()], 18, generated),
        Option("Torch", [(True, "Burns out"), (False, "No time limit")], True),
    ],
    _choose,
)
