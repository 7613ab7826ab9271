"""The people at this keyboard: their heroes, their keys, and whose move is awaited."""

import pygame

from ...core.grids import Direction
from ...envs.survival.view import HeroView, View
from ..keys import KeyAction, KeyMap
from ..scene import Scene

# Each in the order of `Direction`.
_KEY_SETS = (
    (pygame.K_UP, pygame.K_LEFT, pygame.K_RIGHT, pygame.K_DOWN),
    (pygame.K_w, pygame.K_a, pygame.K_d, pygame.K_s),
    (pygame.K_i, pygame.K_j, pygame.K_l, pygame.K_k),
    (pygame.K_KP8, pygame.K_KP4, pygame.K_KP6, pygame.K_KP5),
)
_MOVES = {
    f"{direction.name.lower()}_{player + 1}": (player, direction)
    for player in range(len(_KEY_SETS))
    for direction in Direction
}
KEYS = KeyMap(
    "survival",
    "Survival",
    *(
        KeyAction(name, f"Player {player + 1}: {way.name.lower()}", (_KEY_SETS[player][way],))
        for name, (player, way) in _MOVES.items()
    ),
)
_REPEAT_AFTER = 0.35  # seconds that a key is held before the hero keeps walking
_MOST_AHEAD = 2  # moves that may be typed ahead; more would walk a hero to its death unseen


def caps_of(player: int) -> str:
    """A short name for a player's set of keys, such as "WASD"."""
    caps = [KEYS.cap(f"{way}_{player + 1}") for way in ("up", "left", "down", "right")]
    if caps == ["Up", "Left", "Down", "Right"]:
        return "Arrows"
    caps = [cap.removeprefix("Num ") for cap in caps]
    return ("" if all(len(cap) == 1 for cap in caps) else " ").join(caps)


class Party:
    def __init__(self, scene: Scene[View]) -> None:
        self.scene, self.seats = scene, scene.seats
        focus = scene.view.get("focus", scene.view["seat"])
        self.own = self.seats or (() if focus is None else (focus,))  # the heroes to highlight
        self.asked: int | None = None  # the person whom the game is waiting for
        self._pressed: dict[int, float] = {}  # when each key went down
        self._chosen: set[int] = set()

    @property
    def has_own_keys(self) -> bool:
        """Whether each person has a set of keys. Otherwise any key moves whoever is asked."""
        return 1 < len(self.seats) <= len(_KEY_SETS)

    @property
    def in_turn(self) -> int | None:
        return self.seats[0] if len(self.seats) == 1 else self.asked

    def help_rows(self) -> list[tuple[str, str]]:
        if not self.has_own_keys:
            keys = f"{caps_of(0)} or {caps_of(1)}"
            return [(keys, "Move the hero in the gold frame"), ("Click", "Step that way")]
        heroes = self.scene.view["heroes"]
        return [(self.keys_of(seat), f"Move {heroes[seat]['name']}") for seat in self.seats]

    def keys_of(self, seat: int) -> str:
        return caps_of(self.seats.index(seat)) if self.has_own_keys else "you"

    def has_chosen(self, seat: int) -> bool:
        return len(self.seats) > 1 and (seat in self._chosen or bool(self.scene.orders[seat]))

    def is_awaited(self, seat: int) -> bool:
        """Whether a key pressed now would move this hero."""
        if seat not in self.own or not self.scene.view["heroes"][seat]["alive"]:
            return False
        return len(self.own) == 1 or (
            not self.has_chosen(seat) if self.has_own_keys else seat == self.asked
        )

    def reference_hero(self) -> HeroView | None:
        """The hero that the others' power is compared with, if there is just one."""
        heroes = self.scene.view["heroes"]
        living = [heroes[seat] for seat in self.own if heroes[seat]["alive"]]
        return living[0] if len(living) == 1 else None

    def followed(self) -> int | None:
        """The hero that a scrolling field keeps in the middle."""
        heroes = self.scene.view["heroes"]
        teams = {heroes[seat].get("team") for seat in self.own} - {None}
        ours = [*self.own, *(seat for seat, it in enumerate(heroes) if it.get("team") in teams)]
        if ours and not (self.scene.watching_on or any(heroes[s]["alive"] for s in ours)):
            return None
        candidates = (*(() if self.asked is None else (self.asked,)), *ours)
        seen = (s for s in (*candidates, *range(len(heroes))) if heroes[s]["x"] is not None)
        return next((seat for seat in seen if heroes[seat]["alive"]), None)

    def press(self, key: int) -> bool:
        """Returns whether the key is one that moves a hero."""
        name = KEYS.action(key)
        if name and self.seats:
            player, direction = _MOVES[name]
            self._pressed[key] = self.scene.time
            self.move(self._seat_of(player), direction)
        return name is not None

    def held_move(self, seat: int) -> int | None:
        """The direction of a key that has been held down for `seat`."""
        self.asked = seat
        for key in self.scene.held & self._pressed.keys():
            if (name := KEYS.action(key)) is None:
                continue
            player, direction = _MOVES[name]
            mine = len(self.seats) == 1 or (self.has_own_keys and self._seat_of(player) == seat)
            if mine and self.scene.time - self._pressed[key] > _REPEAT_AFTER:
                return direction
        return None

    def move(self, seat: int | None, direction: int) -> None:
        if seat is not None and self.scene.view["heroes"][seat]["alive"]:
            if len(self.scene.orders[seat]) < _MOST_AHEAD:
                self.scene.order(direction, seat=seat)
            self._chosen.add(seat)

    def next_turn(self) -> None:
        self.asked = None
        self._chosen.clear()

    def _seat_of(self, player: int) -> int | None:
        if not self.has_own_keys:
            return self.in_turn
        return self.seats[player] if player < len(self.seats) else None
