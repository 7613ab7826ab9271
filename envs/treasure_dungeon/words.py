"""Treasure Dungeon in prose, and its typed commands."""

import zlib
from collections.abc import Sequence
from typing import Any

from ...core.errors import InputError
from ..text.reading import counted, expect, number, pick, split_words
from ..text.situation import Command, Situation
from .config import Config
from .describe import COMPASS
from .state import PREPARE, STRIKE

View = dict[str, Any]

_PLACES = (
    "a low vault where water ticks from the roof",
    "a guardroom with a rack of rusted pikes",
    "a chapel whose benches have gone to moss",
    "a storeroom of burst barrels",
    "a hall held up by four cracked pillars",
    "a cell with a tally scratched into the wall",
    "a kitchen with a hearth long cold",
    "a library where the shelves have fallen in",
    "a crypt lined with nameless urns",
    "a well room that smells of wet iron",
    "a gallery of statues with their faces worn away",
    "a forge with a split anvil",
    "a cellar roped with pale roots",
)
_HINTS = {"daylight": "daylight", "glint": "a glint", "growl": "a growl"}
_EVENTS = {
    "entered": "There is nothing here to take.",
    "returned": "You have been here before.",
    "opened": "You open a {rarity} chest and take {points} points.",
    "met": "Something rises to bar the doors.",
    "prepared": "You steady yourself and watch for an opening.",
    "missed": "Your strike goes wide, and you lose the round.",
    "wounded": "Your strike lands, and wounds it.",
    "slew": "Your strike lands, and the monster falls. You win {points} points.",
    "wasted": "You hesitate, and the turn is gone.",
}
_IN_A_FIGHT = ("prepared", "missed", "wounded", "slew", "wasted")
_OUTCOMES = {
    "escaped": "You step out into the daylight with {points} of the dungeon's {total} points.",
    "dark": "Your torch goes out, and the {points} points that you carry are lost in the dark.",
    "cut_off": "You have wandered too long, and the {points} points that you carry are lost.",
}
_SHORT_WAYS = {
    **dict(zip(("n", "e", "s", "w", "ne", "se", "sw", "nw"), COMPASS.values(), strict=True)),
    **dict(zip(("up", "right", "down", "left"), COMPASS.values(), strict=False)),
}
_BLOWS = {
    **dict.fromkeys(("strike", "attack", "hit", "fight"), STRIKE),
    **dict.fromkeys(("prepare", "p"), PREPARE),
}
_FILLERS = frozenset({"go", "walk", "move", "head", "take", "enter", "to", "the", "through"})
# Any other word after `strike` or `leave` makes it a sentence, as in "leave the chest".
_EMPHASIS = frozenset({"the", "it", "at", "now", "again", "more", "first"})
_MOST_LISTED = 12


def rules(config: Config, seat: int) -> str:
    return (
        f"{rules_without_hints(config, seat)}\n"
        "`room N` walks to a room that you have seen, and `leave` walks out once you know the way."
    )


def rules_without_hints(config: Config, seat: int) -> str:
    clock = (
        f"Your torch lasts {config.torch} turns. If you are not out by then, you score nothing."
        if config.torch
        else "There is no clock."
    )
    mights = ", ".join(map(str, config.might))
    return (
        "Explore the dungeon, gather points and leave by the exit. Your score is the share of all "
        f"its points that you bring out. Each door, strike and preparation takes a turn. {clock}\n"
        "At a door, daylight means the exit, a glint a chest and a growl a monster. Entering a "
        "room sets off what is in it, once. Entering the exit ends the game.\n"
        "A monster bars the doors until you beat it, and then pays its strength in points. It "
        "cannot kill you. A strike wounds it with the chance might / (might + strength). Your "
        f"might after 0, 1, ... turns of preparing is {mights}, and every strike uses that up."
    )


def narrate(now: Situation) -> str:
    view = now.view
    sentences = [] if view["event"] in _IN_A_FIGHT else [_place(view, now.hints)]
    remembered = view["event"] == "returned" and not now.hints
    sentences.append(_EVENTS["entered"] if remembered else _event(view))
    if view["outcome"] != "playing":
        ending = _OUTCOMES[view["outcome"]]
        sentences.append(ending.format(points=view["points"], total=view["total_points"]))
    elif view["fight"]:
        sentences.append(_foe(view["fight"]))
    elif now.hints:
        sentences += _bearings(view)
    return f"{now.picture if now.hints else _status(view)}\n\n{' '.join(sentences)}"


def _status(view: View) -> str:
    torch = f"   Torch {view['torch'] - view['tick']}/{view['torch']}" if view["torch"] else ""
    return f"Points {view['points']}   Turns {view['tick']}{torch}"


def _event(view: View) -> str:
    name = str(view["room"])
    rarity = view["dungeon"]["rooms"][name].get("chest", {}).get("rarity", "").lower()
    return _EVENTS[view["event"]].format(rarity=rarity, points=view["map"][name]["points"])


def _place(view: View, numbered: bool) -> str:
    """Rooms take the descriptions in turn. Each dungeon starts at a different one."""
    room = view["room"]
    start = next(name for name, spot in view["map"].items() if spot["x"] == spot["y"] == 0)
    look = zlib.crc32(str(view["dungeon"]["rooms"][start]).encode())
    look += room if isinstance(room, int) else zlib.crc32(room.encode())
    return f"You are in {f'room {room}, ' * numbered}{_PLACES[look % len(_PLACES)]}."


def _foe(fight: View) -> str:
    return (
        f"You face the {fight['name']}, of strength {fight['strength']}. It takes "
        f"{counted(fight['wounds_left'], 'more wound')} to bring down."
    )


def _bearings(view: View) -> list[str]:
    """The way out, and what is left to explore beyond this room's own doors."""
    distance = view["exit_distance"]
    lines = [f"The exit is {counted(distance, 'step')} away." if distance else "No exit is known."]
    further = [
        f"room {name} ({_beyond(view['map'][name])}, {counted(len(route), 'step')})"
        for name, route in _routes(view).items()
        if len(route) > 1 and not view["map"][name]["visited"]
    ]
    if further:
        more = ", and more" if len(further) > _MOST_LISTED else ""
        lines.append(f"Further off: {', '.join(further[:_MOST_LISTED])}{more}.")
    return lines


def _beyond(spot: View, remembered: bool = True) -> str:
    hints = " and ".join(_HINTS[hint] for hint in spot["hints"])
    return hints or ("visited" if spot["visited"] and remembered else "silence")


def _routes(view: View) -> dict[str, list[int]]:
    """The doors to take to each known room. The nearest come first."""
    routes = {name: spot["route"] for name, spot in view["map"].items()}
    return dict(sorted(routes.items(), key=lambda item: len(item[1])))


def commands(now: Situation) -> list[Command]:
    view = now.view
    if view["fight"]:
        return _blows(now)
    listed = [
        Command(
            _through(view, index),
            _door(door["to"], now),
        )
        for index, door in enumerate(view["doors"])
    ]
    if not now.hints:
        return listed
    far = [name for name, route in _routes(view).items() if len(route) > 1]
    if numbered := [name for name in far if name.isdecimal() and not view["map"][name]["visited"]]:
        listed.append(Command("room N", "walk to a room that you have seen", f"room {numbered[0]}"))
    if view["exit_distance"]:
        listed.append(Command("leave", "walk to the exit, and end the game"))
    return listed


def _door(room: int | str, now: Situation) -> str:
    signs = _beyond(now.view["map"][str(room)], now.hints)
    if now.hints:
        return f"room {room}: {signs}"
    return signs + ", the way you came" * (room == now.view["previous_room"])


def _blows(now: Situation) -> list[Command]:
    fight = now.view["fight"]
    odds = [f"{chance:.0%}" for chance in fight["chances"]] if now.hints else now.config.might
    present, *later = odds[fight["preparation"] :]
    blows = [Command("strike", f"{present} to wound it" if now.hints else f"with might {present}")]
    if now.mask[PREPARE]:
        blows.append(Command("prepare", f"raises that to {later[0]}"))
    return blows


def _through(view: View, door: int) -> str:
    ways = [one["direction"] for one in view["doors"]]
    return (
        f"go {ways[door]}" if ways[door] and ways.index(ways[door]) == door else f"door {door + 1}"
    )


def lost_turn(now: Situation) -> list[int]:
    """A masked action, which uses up a turn and does nothing."""
    return [0 if now.view["fight"] else STRIKE]


def say(now: Situation, actions: Sequence[Any]) -> tuple[str, int]:
    view, first = now.view, actions[0]
    if not now.mask[first]:
        raise InputError("No command wastes a turn, as a masked action does.")
    if view["fight"]:
        return "strike" if first == STRIKE else "prepare", 1
    for name, route in reversed(_routes(view).items() if now.hints else ()):
        if len(route) > 1 and route == list(actions[: len(route)]):
            return "leave" if "daylight" in view["map"][name]["hints"] else f"room {name}", len(
                route
            )
    return _through(view, first), 1


def parse(words: list[str], now: Situation) -> list[int]:
    view, says_to = now.view, "to" in words or "enter" in words
    while len(words) > 1 and words[0] in _FILLERS:
        words = words[1:]
    if words[0] in _FILLERS:
        raise InputError("Say where: a direction, `door N` or `room N`.")
    if words[0] in _BLOWS:
        return [_blow(words, now)]
    if words[0].isdecimal():
        if says_to and now.hints and len(words) == 1 and _is_room_and_door(words[0], view):
            raise InputError(f"Say which you mean: `room {words[0]}` or `door {words[0]}`.")
        words = ["door", *words]
    if len(words) == 2 and "".join(words) in COMPASS.values():
        words = ["".join(words)]
    verbs = {
        **dict.fromkeys((*COMPASS.values(), *_SHORT_WAYS), _by_direction),
        **{"door": _by_door, "back": _back},
        **({"room": _to_room, "leave": _out, "exit": _out} if now.hints else {}),
    }
    pick("command", words[0], verbs | dict.fromkeys(("strike", "prepare")))
    if view["fight"]:
        raise InputError("The monster bars the doors. You can `strike` or `prepare`.")
    return verbs[words[0]](words, view)


def _is_room_and_door(name: str, view: View) -> bool:
    """Whether a number is that of a known room, and of a door that leads elsewhere."""
    doors = {str(place): str(door["to"]) for place, door in enumerate(view["doors"], 1)}
    return name in view["map"] and doors.get(name) != name


def _blow(words: list[str], now: Situation) -> int:
    action, fight = _BLOWS[words[0]], now.view["fight"]
    if not fight:
        raise InputError("There is nothing here to fight.")
    objects = {"monster", "enemy", "foe", "myself", *fight["name"].split()}
    rest = [word for word in words[1:] if word not in _EMPHASIS and word not in objects]
    if rest and not (action == PREPARE and rest in (["to", "strike"], ["to", "attack"])):
        raise InputError("Give one word: `strike` or `prepare`.")
    if not now.mask[action]:
        raise InputError("You are as ready as you can be. Now `strike`.")
    return action


def _by_direction(words: list[str], view: View) -> list[int]:
    expect([word for word in words if word != "door"], 1, "go north, one step at a time")
    way = _SHORT_WAYS.get(words[0], words[0])
    ways = [door["direction"] for door in view["doors"]]
    if way not in ways:
        raise InputError(f"There is no door to the {way}.")
    return [ways.index(way)]


def _by_door(words: list[str], view: View) -> list[int]:
    return [number("A door", expect(words, 2, "door N")[1], 1, len(view["doors"])) - 1]


def _to_room(words: list[str], view: View) -> list[int]:
    if len(words) == 1:
        raise InputError("Say which room, as in `room 5`.")
    routes = {" ".join(split_words(name)): route for name, route in _routes(view).items()}
    route = routes.get(" ".join(words[1:]))
    if route is None and words[1] in routes:
        raise InputError(f"To walk there, say only: room {words[1]}.")
    if route is None:
        raise InputError(f"You have seen no room {' '.join(words[1:])}.")
    if not route:
        raise InputError("You are in that room.")
    return route


def _back(words: list[str], view: View) -> list[int]:
    expect(words, 1, "back")
    doors = [door["to"] for door in view["doors"]]
    if view["previous_room"] not in doors:
        raise InputError("You have not left this room yet.")
    return [doors.index(view["previous_room"])]


def _out(words: list[str], view: View) -> list[int]:
    objects = {"dungeon", "maze", "by", "through", "exit"}
    expect([word for word in words[1:] if word not in _EMPHASIS | objects], 0, "leave")
    for name, route in _routes(view).items():
        if "daylight" in view["map"][name]["hints"]:
            return route
    raise InputError("You have not found the exit yet. Look for daylight at a door.")
