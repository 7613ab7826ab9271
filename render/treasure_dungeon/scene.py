"""Treasure Dungeon in the window: the map on the left, and the current room on the right."""

import math
from collections import deque
from functools import partial

from pygame import FRect, Vector2

from ...envs.treasure_dungeon.state import PREPARE, STRIKE
from ...envs.treasure_dungeon.view import View
from .. import fonts, icons, sound
from ..canvas import Canvas
from ..effects import Effects, ease_out
from ..palette import GOLD, INK, RED, TEXT, faded
from ..scene import Result, Scene
from . import art, board, panel
from .controls import DOORS, HELP, KEYS

_BLOWS = {"strike": STRIKE, "prepare": PREPARE}
_SECONDS = {"returned": 0.16, "entered": 0.26, "prepared": 0.2, "slew": 0.5}
_SOUNDS = {
    "entered": sound.STEP,
    "returned": sound.STEP,
    "opened": sound.BUILD,
    "met": sound.ALARM,
    "prepared": sound.MAGIC,
    "missed": sound.SWING,
    "wounded": sound.HIT,
    "slew": sound.DEATH,
    "wasted": sound.REFUSE,
}
_STARS = (0.5, 0.8)  # of the dungeon's points, for the second and the third
_MOST_KEYS_AHEAD = 3


class DungeonScene(Scene[View]):
    title = "Treasure Dungeon"
    goal = (
        "Gather points and leave by the exit, before your torch burns out if you have one. "
        "A glint is a chest, a growl a monster and daylight the exit. A monster bars the doors "
        "until you beat it: the stronger it is, the more it pays to prepare a strike."
    )
    keys = KEYS
    controls = HELP
    touch_controls = (("Tap", "Take a door, or walk to any room on the map"),)
    gives_stars = True
    notice_area = FRect(8, 677, board.AREA.width - 16, 35)

    def begin(self) -> None:
        self._focus = self._old_focus = board.focus_of(self.view)
        self._facing_left = False
        self._log: deque[str] = deque(maxlen=4)
        # A key waits for the queued moves, because its door depends on the room that they reach.
        self._presses: deque[str] = deque(maxlen=_MOST_KEYS_AHEAD)

    def draw(self, canvas: Canvas) -> None:
        view, pointed = self.view, None
        panel.draw_status(canvas, view)
        panel.draw_close_up(canvas, self)
        # A click too many on Strike must not land on the door that takes its place.
        falling = view["event"] == "slew" and self.blend < 1
        if view["fight"]:
            panel.draw_blows(canvas, self, view["fight"], self._press)
        elif view["outcome"] == "playing" and not falling:
            pointed = panel.draw_doors(canvas, self, self._press)
            if view["exit_distance"]:
                panel.draw_leave(canvas, self, self._leave)
        panel.draw_log(canvas, self._log)
        with canvas.clipped(board.AREA):
            self._draw_board(canvas, pointed)
        self.effects.draw(canvas)

    @property
    def _shift(self) -> Vector2:
        """From a place on the map to its place on screen."""
        return board.AREA.center - self._old_focus.lerp(self._focus, ease_out(self.blend))

    def _draw_board(self, canvas: Canvas, pointed: str | None) -> None:
        view, shift = self.view, self._shift
        shown = list(board.rooms_within(view, board.AREA.move(-shift)))
        canvas.layer("dungeon rock", board.AREA, board.draw_rock)
        world = canvas.moved(shift)
        board.draw_map(world, view, shown, self.time)
        for name, centre in shown:
            spot, box = view["map"][name], board.box_around(centre + shift).clip(board.AREA)
            if self.seats and spot["route"] and not view["fight"] and view["outcome"] == "playing":
                steps = len(spot["route"])
                tip = f"Room {name}\n{panel.beyond(spot)}, {steps} step{'s' * (steps > 1)} away"
                if self.ui.area(f"Room {name}", box, partial(self._walk, name), tip=tip):
                    pointed = name
        if pointed:
            self._draw_route(world, pointed)
        self._draw_hero(world)
        if view["outcome"] == "dark":
            canvas.box(faded(INK, 0.75 * self.blend), board.AREA)

    def _draw_route(self, world: Canvas, target: str) -> None:
        view, room = self.view, self.view["room"]
        for door in view["map"][target]["route"] or ():
            start, room = room, view["dungeon"]["rooms"][str(room)]["roomIds"][door]
            ends = board.centre_of(view, start), board.centre_of(view, room)
            for share in (0.35, 0.5, 0.65):
                world.circle(GOLD, ends[0].lerp(ends[1], share), 3.5)
        world.box(GOLD, board.box_around(board.centre_of(view, target)), 10, rim=3)

    def _draw_hero(self, world: Canvas) -> None:
        view = self.view
        at = self.between(*(_stand(moment) for moment in (self.previous, view)))
        light = 1 - 0.6 * view["tick"] / view["torch"] if view["torch"] else 1
        world.sprite(
            art.torchlight, at, 300, opacity=light * (0.92 + 0.08 * math.sin(9 * self.time))
        )
        if view["fight"]:
            lair = board.centre_of(view, view["room"]) + Vector2(18, 4)
            world.sprite(art.monster, lair, 54, view["fight"]["monster"])
        hop = 7 * abs(math.sin(2 * math.pi * self.blend)) * (self.previous["room"] != view["room"])
        world.sprite(icons.shadow, at + Vector2(0, 23), 40)
        flip = self._facing_left and not view["fight"]
        world.sprite(art.hero, at - Vector2(0, hop), 52, flip=flip)

    def action_name(self, index: int, seat: int = 0) -> str:
        if index in (STRIKE, PREPARE):
            return "Strike" if index == STRIKE else "Prepare"
        doors = self.view["doors"]
        way = doors[index]["direction"] if index < len(doors) else None
        return f"Door {index + 1}" + (f", {way}" if way else "")

    def action_box(self, index: int, seat: int = 0) -> FRect | None:
        if index >= len(self.view["doors"]) or self.view["fight"]:
            return self.ui.box_of(self.action_name(index))
        centre = board.centre_of(self.view, self.view["doors"][index]["to"])
        return board.box_around(centre + self._shift).clip(board.AREA)

    def on_key(self, key: int) -> bool:
        name = KEYS.action(key)
        if name is None or name == "leave":  # its button takes that key
            return False
        self._press(name)
        return True

    def _press(self, key: str) -> None:
        """`key` is the name of one of `KEYS`."""
        if self._presses or any(self.orders.values()):
            self._presses.append(key)
        elif (action := self._action_of(key)) is not None:
            self.order(action)

    def steer(self, seat: int) -> int | None:
        return self._action_of(self._presses.popleft()) if self._presses else None

    def _action_of(self, key: str) -> int | None:
        """None, with a sound, for a key that would only waste the turn."""
        fight, doors = self.view["fight"], self.view["doors"]
        if fight:
            ready = fight["preparation"] + 1 == len(fight["chances"])
            action = None if ready and _BLOWS.get(key) == PREPARE else _BLOWS.get(key)
        else:
            ways = {door["direction"]: index for index, door in enumerate(doors)}
            action = ways.get(key, DOORS.get(key))
            action = action if action in range(len(doors)) else None
        if action is None:
            self.play(sound.REFUSE)
        return action

    def _walk(self, room: str) -> None:
        """Gives up any walk in progress for this one."""
        self._presses.clear()
        for orders in self.orders.values():
            orders.clear()
        if not self.view["fight"]:
            self.order(*self.view["map"][room]["route"] or ())

    def _leave(self) -> None:
        spots = self.view["map"]
        exits = [name for name, s in spots.items() if s["route"] and "daylight" in s["hints"]]
        if exits:
            self._walk(min(exits, key=lambda name: len(spots[name]["route"] or ())))

    def duration(self, before: View, after: View) -> float:
        return _SECONDS.get(after["event"], 0.36)

    def changed(self, before: View, after: View) -> None:
        self._old_focus, self._focus = self._focus, board.focus_of(after)
        across = (_stand(after) - _stand(before)).x if after["room"] != before["room"] else 0
        self._facing_left = across < 0 if abs(across) > board.ROOM else self._facing_left
        event, won = after["event"], after["points"] - before["points"]
        self.play(_SOUNDS[event])
        if won:
            self.play(sound.COIN)
            self.effects.sparks(panel.FOE, GOLD, 16, 80)
        _mark(self.effects, event, won)
        if line := _tell(before, after):
            self._log.append(line)
        if after["exit_distance"] and before["exit_distance"] is None:
            self._log.append("Daylight shows at a door.")

    def result(self) -> Result | None:
        view = self.view
        points, total = view["points"], view["total_points"] or 0
        if view["outcome"] == "playing":
            return None
        if view["outcome"] != "escaped":
            title = "The torch went out" if view["outcome"] == "dark" else "Lost for good"
            return Result(title, f"{points} points stay in the dark.", won=False, stars=0)
        stars = 1 + sum(points >= share * total for share in _STARS)
        detail = f"You bring out {points} of {total} points, in {view['tick']} turns."
        return Result("Daylight", detail, won=True, stars=stars)


def _stand(view: View) -> Vector2:
    """Where the hero is on the map. In a fight it makes room for the monster."""
    return board.centre_of(view, view["room"]) + Vector2(-20 if view["fight"] else -4, 4)


def _mark(effects: Effects, event: str, won: int) -> None:
    above = panel.FOE - Vector2(0, 50)
    if won:
        effects.number(f"+{won}", above, GOLD, fonts.HEADING + 10)
    elif event == "missed":
        effects.number("Miss", above, TEXT, fonts.HEADING)
    elif event == "wounded":
        effects.sparks(panel.FOE, RED, 12, 60)
        effects.number("Hit", above, RED, fonts.HEADING + 4)
    elif event == "prepared":
        effects.ripple(panel.HERO, GOLD, 62)


def _tell(before: View, after: View) -> str:
    event, won = after["event"], after["points"] - before["points"]
    foe = (after["fight"] or before["fight"] or {}).get("name")
    chest = after["dungeon"]["rooms"][str(after["room"])].get("chest", {})
    return {
        "opened": f"A {chest.get('rarity', '').lower()} chest holds {won} points.",
        "met": f"The {foe} bars the doors.",
        "prepared": "You prepare your strike.",
        "missed": "You miss.",
        "wounded": f"You wound the {foe}.",
        "slew": f"The {foe} falls: {won} points.",
        "wasted": "A turn is wasted.",
    }.get(event, "")


SCENE = DungeonScene
