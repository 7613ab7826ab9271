"""Plague Doctor in the app's menus."""

from ..menus import OPPONENTS, TEAMMATES, Choices, GameOptions, MenuEntry, Option, Practice
from . import practice

_MATCHES = {
    None: "4 against 1",
    "duel": "1 against 1",
    "crowd": "8 against 2",
    "long-night": "4 against 1, a long night",
}
_BOTS = [("reckless", "Reckless"), ("scripted", "Cunning")]
_DOCTORS = [("camper", "Easy doctor: stays by one task"), *_BOTS]


def _choose(choices: Choices) -> GameOptions:
    return GameOptions(_MATCHES[choices["Match"]], choices["Match"], role=choices["Your role"])


MENU = MenuEntry(
    "Plague Doctor",
    "Hide and hunt",
    [
        Option("Your role", [("survivor", "Survivor"), ("doctor", "Doctor")], "survivor"),
        Option("Match", list(_MATCHES.items()), None, in_lobby=True),
        Option(OPPONENTS, _DOCTORS, "scripted", lambda it: it["Your role"] == "survivor"),
        Option(OPPONENTS, _BOTS, "scripted", lambda it: it["Your role"] == "doctor"),
        Option(TEAMMATES, _BOTS, "scripted"),
    ],
    _choose,
    practice=Practice(
        "New here? Practice teaches each task and the map in a few minutes. Nobody hunts you.",
        practice.CONFIG,
        practice.LEVEL,
        practice.SEED,
        practice.BOT,
    ),
)
