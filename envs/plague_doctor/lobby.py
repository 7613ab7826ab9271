"""Plague Doctor in the lobby: real time, with a player's own moves predicted by the rules."""

from collections.abc import Sequence
from typing import Any

from ...core.compile.memory import clear
from ...core.compile.records import allocate, as_numpy
from ...core.registry import NO_PRESET
from ...core.setup import Setup
from ..lobby_settings import Heads, LobbySettings, Prediction, View, seat_names
from . import GAME
from .config import FULL_STAMINA
from .rules.acts import acts_open, survivor_act
from .rules.movement import travel, turn
from .rules.sight import take_aim
from .state import (
    HEIGHT,
    MAX_ITEMS,
    MAX_TASKS,
    NONE,
    SLOTS,
    SPENT,
    TICK_RATE,
    TILE,
    TILE_MARKS,
    WIDTH,
    Act,
    Head,
    Item,
    ItemKind,
    Move,
    TaskKind,
    Village,
)

_EASING = 0.8  # the share of a prediction's error that is still shown after each tick
_SNAP = 3 * TILE  # a larger error is corrected at once
_NEAR = 8 * TILE  # no thing further off comes into reach while actions are on their way
_FARTHEST = 2 * WIDTH * TILE


class OwnMoves(Prediction):
    """Plays the pending actions in a village of one player, made from the seat's newest view."""

    def __init__(self, rules: dict[str, Any], view: View) -> None:
        self._rules: Any = Setup.create(GAME, NO_PRESET, rules).plan.rules
        self._tiles = [TILE_MARKS.index(mark) for row in view["village"]["rows"] for mark in row]
        self._villages: dict[tuple[int, int], Village] = {}  # by its counts of tasks and items
        self._place: complex | None = None  # as last shown
        self._newest, self._jolted_until = view, 0

    def shown(self, view: View, newest: View, pending: Sequence[Heads]) -> View:
        seat = newest["seat"]
        self._note_blows(newest)
        if newest["outcome"] or not newest["health"][seat]:
            return self._put(view, self._place) if view["health"][seat] and self._place else view
        village = self._village_of(newest)
        player = village.players[0]
        before = after = complex(player.x, player.y)
        for action in pending:
            self._play(village, action)
            before, after = after, complex(player.x, player.y)
        error = 0 if self._place is None else self._place - before
        self._place = after + (error * _EASING if 1 < abs(error) < _SNAP else 0)
        shown = self._put(view, self._place, facing=player.facing, sprinting=player.sprinting)
        return shown if player.doctor else self._with_hands(shown, newest, village)

    def _note_blows(self, newest: View) -> None:
        """A view does not say for how long a blow slows the doctor, or speeds up its victim."""
        before, self._newest, rules = self._newest, newest, self._rules
        seat, since = newest["seat"], newest["tick"] - 1
        if newest["health"][seat] < before["health"][seat]:
            self._jolted_until = since + rules.blow.rush_ticks
        elif newest["health"] != before["health"] and newest["you"]["seat"] == seat:
            recovery = _figure(newest)["recovery"]
            if recovery > _figure(before)["recovery"]:
                self._jolted_until = newest["tick"] + recovery

    def _village_of(self, view: View) -> Village:
        you, figure = view["you"], _figure(view)
        flags = {(flag["x"], flag["y"]) for flag in view["map"]["flags"]}
        props = [it for it in view["props"] if (it["x"], it["y"]) in flags and _near(it, figure)]
        lying = [it for it in view["items"] if _near(it, figure)]
        village = self._blank(len(props), SLOTS + len(lying))
        player = village.players[0]
        player.x, player.y, player.facing = figure["x"], figure["y"], figure["facing"]
        player.health, player.doctor = 1, view["seat"] >= view["village"]["survivors"]
        player.stamina, player.winded = you["stamina"] * FULL_STAMINA // 100, you["winded"]
        player.hand = you["hand"]
        player.working = player.aimed_item = player.aimed_task = NONE
        player.jolt = max(0, self._jolted_until - view["tick"])
        for index, thing in enumerate([*(you["slots"] or [None] * SLOTS), *lying]):
            item = village.items[index]
            item.holder = NONE if index >= SLOTS else 0 if thing else SPENT
            if index < SLOTS:
                player.slots[index] = index if thing else NONE
            if thing:
                item.kind, item.lit = ItemKind[thing["kind"].upper()], thing["lit"]
                item.x, item.y = thing.get("x", 0), thing.get("y", 0)
        for task, prop in zip(village.tasks, props, strict=True):
            task.x, task.y, task.kind = prop["x"], prop["y"], TaskKind[prop["kind"].upper()]
            task.progress = prop["progress"]
            task.goal = prop["goal"] + (task.kind == TaskKind.POTION)  # and then the stir
            task.burning = sum(it["lit"] << at for at, it in enumerate(prop.get("skulls", ())))
        return village

    def _blank(self, tasks: int, items: int) -> Village:
        if (tasks, items) not in self._villages:
            sizes = {"tasks": tasks, "items": items, "recalled": items}
            self._villages[tasks, items] = made = allocate(Village, players=1, notes=1, **sizes)
            as_numpy(made.tiles)[:] = self._tiles
        village = self._villages[tasks, items]
        for records in (village.players, village.tasks, village.items):
            clear(records)
        return village

    def _play(self, village: Village, action: Heads) -> None:
        """One player's part of `rules.step`."""
        player, rules, (move, aim, sprint, act) = village.players[0], self._rules, action
        if not player.doctor:
            if act:
                self._aim(village)
            rewards: Any = [0.0] * rules.survivors
            survivor_act(
                village, rules, 0, act * (acts_open(village, player) >> act & 1), 1, rewards
            )
        if player.working == NONE:
            turn(player, aim, move)
        move = move if player.working == NONE else Move.STAND
        travel(village.tiles, rules, player, move, sprint == 1, 1)

    def _aim(self, village: Village) -> None:
        lying: Any = [index for index, item in enumerate(village.items) if item.holder == NONE]
        take_aim(village, self._rules, 0, lying, (1 << len(village.tasks)) - 1)

    def _put(self, view: View, place: complex, **more: Any) -> View:
        """Moves the seat's figure, and the light that it carries."""
        own, spot = _figure(view), {"x": round(place.real), "y": round(place.imag)}
        lights = [
            light | spot if (light["x"], light["y"]) == (own["x"], own["y"]) else light
            for light in view["map"]["lights"]
        ]
        figures = [it | spot | more if it is own else it for it in view["figures"]]
        return view | {"figures": figures, "map": view["map"] | {"lights": lights}}

    def _with_hands(self, view: View, newest: View, village: Village) -> View:
        """What the seat holds and aims at, so that a press is judged by what the person sees."""
        self._aim(village)
        player, items = village.players[0], village.items
        acts, task = acts_open(village, player), None
        if player.aimed_task != NONE:
            aimed = village.tasks[player.aimed_task]
            task = {"x": aimed.x, "y": aimed.y, "skull": player.aimed_skull}
        you = view["you"] | {
            "slots": [None if at == NONE else _carried(items[at]) for at in player.slots],
            "hand": player.hand,
            "acts": [act.name.lower() for act in Act if acts >> act & 1],
            "aimed_item": None if player.aimed_item == NONE else _lying(items[player.aimed_item]),
            "aimed_task": task,
        }
        far = [it for it in newest["items"] if not _near(it, _figure(newest))]
        return view | {"you": you, "items": far + [_lying(it) for it in items if it.holder == NONE]}


def _figure(view: View) -> View:
    return {figure["seat"]: figure for figure in view["figures"]}[view["seat"]]


def _near(thing: View, figure: View) -> bool:
    return max(abs(thing["x"] - figure["x"]), abs(thing["y"] - figure["y"])) < _NEAR


def _carried(item: Item) -> View:
    return {"kind": ItemKind(item.kind).name.lower(), "lit": item.lit}


def _lying(item: Item) -> View:
    return _carried(item) | {"x": item.x, "y": item.y}


class PlagueDoctorLobby(LobbySettings):
    tick_rate = TICK_RATE
    prediction = OwnMoves

    def public_rules(self, setup: Setup) -> dict[str, Any]:
        return setup.to_plain()["config"]  # only numbers: places come from the seed

    def is_press(self, action: Heads) -> bool:
        return action[Head.ACT] != Act.NOTHING

    def named(self, view: View, names: Sequence[str]) -> View:
        seats = view["village"]["seats"]
        bots = (
            f"{role.title()} {int(n) + 1}" for role, _, n in (it.partition("_") for it in seats)
        )
        return view | {"names": seat_names(names, bots)}

    def check(self, view: View) -> None:
        village = view["village"]
        shape = village["tile"], village["tick_rate"], [len(row) for row in village["rows"]]
        selves = [view["you"]] if view["you"] else view["everyone"]
        lengths = [village["reach"], village["all_round"], village["toward_light"]]
        lengths += [*village["pools"].values(), *(it["sight"] for it in selves)]
        lengths += [role["wall_sight"] for role in village["roles"].values()]
        things = [*view["figures"], *view["props"], *view["items"], *view["map"]["lights"]]
        lengths += [it[axis] for it in things for axis in "xy"]
        if shape != (TILE, TICK_RATE, [WIDTH] * HEIGHT) or len(things) > 3 * MAX_ITEMS:
            raise ValueError("the village has another shape")
        if max(map(abs, lengths)) > _FARTHEST or village["tasks"] > MAX_TASKS:
            raise ValueError("the village is larger than any")


LOBBY = PlagueDoctorLobby()
