"""The games on offer, and what can be chosen before each."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..envs.table import find_entry

Choices = dict[str, Any]  # an option's value by its label, and the heroes' names under NAMES

NAMES = "Names"
OPPONENTS, TEAMMATES, WATCHED = "Opponents", "Teammates", "Agent to watch"
TURNS_A_ROOM = 2.5  # of a torch, as under the benchmark preset


class Option(NamedTuple):
    label: str
    values: Sequence[tuple[Any, str]]  # each with its label
    default: Any


class GameOptions(NamedTuple):
    """Choices in the game's own terms."""

    label: str
    preset: str | None = None
    config: dict[str, Any] | None = None
    role: str | None = None
    people: int = 1


class MenuEntry(NamedTuple):
    name: str
    title: str
    kind: str
    options: Sequence[Option]
    wish: Callable[[Choices], GameOptions]
    campaign: bool = False

    @property
    def summary(self) -> str:
        return find_entry(self.name).summary


def _counts(label: str, numbers: Sequence[int], default: int) -> Option:
    return Option(label, [(number, str(number)) for number in numbers], default)


def _defense(choices: Choices) -> GameOptions:
    return GameOptions(f"Random map, {choices['Difficulty']}", choices["Difficulty"])


def _dungeon(choices: Choices) -> GameOptions:
    rooms, lit = choices["Dungeon size"], choices["Torch"]
    config = {"rooms": rooms, "torch": round(TURNS_A_ROOM * rooms) if lit else 0}
    return GameOptions(f"{rooms} rooms" + ", by torchlight" * lit, config=config)


def _survival(choices: Choices) -> GameOptions:
    width, height, count = choices["Field width"], choices["Field height"], choices["Heroes"]
    heroes = [{"name": name} if name else {} for name in choices[NAMES][:count]]
    config = {"width": width, "height": height, "heroes": heroes}
    label = f"{count} heroes on {width} × {height}"
    return GameOptions(label, choices["Rules"], config, people=min(count, choices["People"]))


def _plague(choices: Choices) -> GameOptions:
    role = choices["Your role"]
    return GameOptions(f"{role.title()}, {_NIGHTS[choices['Match']]}", choices["Match"], role=role)


_DIFFICULTY = Option("Difficulty", [(x, x.title()) for x in ("easy", "normal", "hard")], "normal")
_SIDES = (5, 6, 8, 10, 12, 14, 16, 20, 24, 32, 48, 64)
_SIZES = {10: "Small", 18: "Medium", 36: "Large", 80: "Huge", 200: "Vast"}
_NIGHTS = {
    None: "4 against 1",
    "duel": "1 against 1",
    "crowd": "8 against 2",
    "long-night": "4 against 1, a long night",
}
MOST_HEROES = 16

_ALL = (
    MenuEntry(
        "gem-defense", "Gem Defense", "Tower defence", [_DIFFICULTY], _defense, campaign=True
    ),
    MenuEntry("squad-defense", "Squad Defense", "Tactics", [_DIFFICULTY], _defense, campaign=True),
    MenuEntry(
        "treasure-dungeon",
        "Treasure Dungeon",
        "Dungeon crawl",
        [
            Option("Dungeon size", [(n, f"{x}: {n} rooms") for n, x in _SIZES.items()], 18),
            Option("Torch", [(True, "Burns out"), (False, "No time limit")], True),
        ],
        _dungeon,
    ),
    MenuEntry(
        "survival",
        "Survival",
        "Arena for 1 to 4 people",
        [
            _counts("Field width", _SIDES, 16),
            _counts("Field height", _SIDES, 16),
            _counts("Heroes", range(2, MOST_HEROES + 1), 8),
            _counts("People", range(1, 5), 1),
            Option("Rules", [("arena", "Closing zone"), (None, "Classic")], "arena"),
            Option(
                OPPONENTS,
                [("wanderer", "Easy"), ("hunter", "Normal"), ("scripted", "Hard")],
                "hunter",
            ),
        ],
        _survival,
    ),
    MenuEntry(
        "plague-doctor",
        "Plague Doctor",
        "Hide and hunt",
        [
            Option("Your role", [("survivor", "Survivor"), ("doctor", "Doctor")], "survivor"),
            Option("Match", list(_NIGHTS.items()), None),
            Option(OPPONENTS, [("reckless", "Reckless"), ("scripted", "Cunning")], "scripted"),
            Option(TEAMMATES, [("reckless", "Reckless"), ("scripted", "Cunning")], "scripted"),
        ],
        _plague,
    ),
)
MENU_ENTRIES = {offer.name: offer for offer in _ALL}


def title_of(game: str) -> str:
    return MENU_ENTRIES[game].title if game in MENU_ENTRIES else game or "Replay"
