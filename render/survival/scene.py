"""Survival in the window, for one person or several at one keyboard."""

import pygame
from pygame import Vector2

from ...core.grids import Direction, step_x, step_y
from .. import fonts, icons, sound
from ..canvas import Canvas
from ..effects import ease_out
from ..palette import GOLD, GREEN, PURPLE, RED, WHITE, lighter
from ..scene import Result, Scene, View
from . import art
from .board import Board
from .panel import draw_panel
from .words import count, outcome_of, tell

# Each in the order of `Direction`.
_KEY_SETS = {
    "Arrows": (pygame.K_UP, pygame.K_LEFT, pygame.K_RIGHT, pygame.K_DOWN),
    "WASD": (pygame.K_w, pygame.K_a, pygame.K_d, pygame.K_s),
    "IJKL": (pygame.K_i, pygame.K_j, pygame.K_l, pygame.K_k),
    "8456": (pygame.K_KP8, pygame.K_KP4, pygame.K_KP6, pygame.K_KP5),
}
_KEYS = {
    key: (player, direction)
    for player, keys in enumerate(_KEY_SETS.values())
    for direction, key in enumerate(keys)
}
_TINTS = {"health": (GREEN, lighter(RED)), "power": (GOLD, lighter(PURPLE))}  # gained, and lost
_REPEAT_AFTER = 0.35  # seconds that a key is held before the hero keeps walking
_MOST_AHEAD = 2  # moves that may be typed ahead; more would walk a hero to its death unseen


class SurvivalScene(Scene):
    title = "Survival"
    goal = (
        "Be the last hero alive. Eat to grow, and keep off the poison. Step on a hero to fight: "
        "the one with less power dies. Its tag shows its power, and is red and points up if it "
        "would beat you. Moves are carried out in the order of the list."
    )
    tick_rate = 7

    def begin(self) -> None:
        view = self.view
        focus = view.get("focus", view["seat"])
        self.own = self.seats or (() if focus is None else (focus,))  # the heroes to single out
        self.asked: int | None = None  # the person whom the game is waiting for
        self.deaths = {event["hero"]: event for event in view["log"] if event["cause"] != "meal"}
        self.board = Board(self)
        self._pressed: dict[int, float] = {}  # when each key went down
        self._chosen: set[int] = set()
        if view["zone"]:
            self.goal += f" A turn begun outside the zone costs {view['zone']['drain']} health."
        if self._own_keys:
            names = [view["heroes"][seat]["name"] for seat in self.seats]
            self.controls = [(k, f"Move {name}") for k, name in zip(_KEY_SETS, names, strict=False)]
        else:
            whom = "the hero in the gold frame"
            self.controls = [("Arrows or WASD", f"Move {whom}"), ("Click", "Step that way")]

    @property
    def _own_keys(self) -> bool:
        """Whether each person has a set of keys. Otherwise any key moves whoever is asked."""
        return 1 < len(self.seats) <= len(_KEY_SETS)

    def keys_of(self, seat: int) -> str:
        return list(_KEY_SETS)[self.seats.index(seat)] if self._own_keys else "you"

    def has_chosen(self, seat: int) -> bool:
        return len(self.seats) > 1 and (seat in self._chosen or bool(self.orders[seat]))

    def is_awaited(self, seat: int) -> bool:
        """Whether a key pressed now would move this hero."""
        if seat not in self.own or not self.view["heroes"][seat]["alive"]:
            return False
        return len(self.own) == 1 or (
            not self.has_chosen(seat) if self._own_keys else seat == self.asked
        )

    def yardstick(self) -> View | None:
        """The hero that the others are measured against, if there is just one."""
        living = [self.view["heroes"][seat] for seat in self.own]
        living = [hero for hero in living if hero["alive"]]
        return living[0] if len(living) == 1 else None

    def followed(self) -> int | None:
        """The hero that a scrolling field keeps in the middle."""
        heroes = self.view["heroes"]
        candidates = (*(() if self.asked is None else (self.asked,)), *self.own)
        if self.own and not any(heroes[seat]["alive"] for seat in self.own):
            return None
        return next((s for s in (*candidates, *range(len(heroes))) if heroes[s]["alive"]), None)

    def draw(self, canvas: Canvas) -> None:
        self.board.draw(canvas)
        draw_panel(canvas, self)

    def on_key(self, key: int) -> bool:
        if key in _KEYS and self.seats:
            player, direction = _KEYS[key]
            self._pressed[key] = self.time
            self._move(self._seat_of(player), direction)
        return key in _KEYS

    def on_press(self, button: int) -> None:
        seat = self._in_turn()
        if button != pygame.BUTTON_LEFT or seat is None:
            return
        way = self.pointer - self.board.origin - self.board.spot_of(seat)
        far_enough = max(abs(way.x), abs(way.y)) > self.board.cell / 2
        if far_enough and self.board.box.collidepoint(self.pointer):
            self._move(seat, max(Direction, key=lambda d: way.dot((step_x(d), step_y(d)))))

    def steer(self, seat: int) -> int | None:
        self.asked = seat
        for key in self.held & _KEYS.keys() & self._pressed.keys():
            player, direction = _KEYS[key]
            mine = len(self.seats) == 1 or (self._own_keys and self._seat_of(player) == seat)
            if mine and self.time - self._pressed[key] > _REPEAT_AFTER:
                return direction
        return None

    def _in_turn(self) -> int | None:
        return self.seats[0] if len(self.seats) == 1 else self.asked

    def _seat_of(self, player: int) -> int | None:
        if not self._own_keys:
            return self._in_turn()
        return self.seats[player] if player < len(self.seats) else None

    def _move(self, seat: int | None, direction: int) -> None:
        if seat is not None and self.view["heroes"][seat]["alive"]:
            if len(self.orders[seat]) < _MOST_AHEAD:
                self.order(direction, seat=seat)
            self._chosen.add(seat)

    def duration(self, before: View, after: View) -> float:
        if any(
            b["alive"] != a["alive"] for b, a in zip(before["heroes"], after["heroes"], strict=True)
        ):
            return 2.5 / self.tick_rate
        turns = after["tick"] - before["tick"]
        return min(1, max(0.4, turns / len(after["heroes"]))) / self.tick_rate

    def changed(self, before: View, after: View) -> None:
        self.board.update()
        self.asked = None
        self._chosen.clear()
        for event in after["log"]:
            if event not in before["log"]:
                self._show_meal(event) if event["cause"] == "meal" else self._show_death(event)
        for seat, (was, hero) in enumerate(zip(before["heroes"], after["heroes"], strict=True)):
            if hero["alive"] and None not in (was["x"], hero["x"]):
                self._show_losses(seat, was, hero)
        if after["zone"] and after["zone"]["radius"] != before["zone"]["radius"]:
            self.play(sound.ALARM if after["zone"]["radius"] < 0 else sound.SWING)
        if self.seats:
            self.play(sound.STEP)

    def _place_of(self, seat: int) -> Vector2 | None:
        """Where a hero is or was last seen, if that is on screen."""
        for hero in (self.view["heroes"][seat], self.previous["heroes"][seat]):
            if hero["x"] is not None:
                at = self.board.centre(hero["x"], hero["y"])
                return at if self.board.box.collidepoint(at + self.board.origin) else None
        return None

    def _show_meal(self, event: View) -> None:
        seat = event["hero"]
        if not (at := self._place_of(seat)):
            return
        if event["poison"]:
            self.effects.ripple(at, PURPLE, self.board.cell, filled=True)
        else:
            self.effects.sparks(at, GOLD if event["power"] else GREEN, 5, self.board.cell * 0.6)
        if seat in self.own:
            self.play(
                sound.REFUSE if event["poison"] else sound.COIN if event["power"] else sound.HEAL
            )
            self._show_changes(at, event if not event["poison"] else {})

    def _show_losses(self, seat: int, was: View, hero: View) -> None:
        losses = {stat: hero[stat] - was[stat] for stat in _TINTS if hero[stat] < was[stat]}
        if losses and (at := self._place_of(seat)):
            self._show_changes(at, losses)
            if seat in self.own:
                self.play(sound.HURT)

    def _show_changes(self, at: Vector2, changes: View) -> None:
        top = max(at.y - self.board.cell * 0.6, 44 - self.board.origin.y)  # stays in the window
        for line, stat in enumerate(stat for stat in _TINTS if changes.get(stat)):
            colour = _TINTS[stat][changes[stat] < 0]
            spot = max(at.x, 50 - self.board.origin.x), top + 16 * line
            self.effects.number(f"{changes[stat]:+} {stat}", spot, colour, fonts.SMALL)

    def _show_death(self, event: View) -> None:
        seat, cell = event["hero"], self.board.cell
        self.deaths[seat] = event
        if not (at := self._place_of(seat)):
            return

        def rise(canvas: Canvas, life: float) -> None:
            spot = at - (0, cell * ease_out(life))
            canvas.sprite(icons.skull, spot, cell * 0.7, opacity=2 * (1 - life))

        self.effects.ripple(at, WHITE if "rival" in event else PURPLE, cell * 1.5, filled=True)
        self.effects.sparks(at, art.colour_of(seat), 14, cell * 1.3)
        self.effects.add(rise, 1.0)
        self.play(sound.BLAST if "rival" in event else sound.DEATH)

    def result(self) -> Result | None:
        view = self.view
        own = [view["heroes"][seat] for seat in self.own]
        if not view["over"] and (not own or any(hero["alive"] for hero in own)):
            return None
        won = view["winner"] is not None and any(hero["alive"] for hero in own)
        lines = [f"{tell(last, view)}."] if (last := self._deciding_death()) else []
        lines += [
            f"{hero['name']}: place {hero['rank']:g} of {len(view['heroes'])}, "
            f"{count(hero['kills'], 'fight')} won."
            for hero in sorted(own, key=lambda hero: hero["rank"])[:8]
        ]
        if view["over"]:
            title = "You win" if won and len(self.seats) == 1 else outcome_of(view)
        else:
            title = f"{own[0]['name']} is out" if len(own) == 1 else "You are all out"
        undecided = not own or (not won and any(hero["alive"] for hero in own))
        return Result(title, "\n".join(lines), None if undecided else won)

    def _deciding_death(self) -> View | None:
        if len(self.own) == 1 and self.own[0] in self.deaths:
            return self.deaths[self.own[0]]
        out_of_time = self.view["round"] >= self.view["step_limit"]
        return None if out_of_time else next(reversed(self.deaths.values()), None)


SCENE = SurvivalScene
