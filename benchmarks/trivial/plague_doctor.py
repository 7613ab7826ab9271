"""Fixed policies of a few lines for Plague Doctor's `expert`, on the observation without hints."""

from collections.abc import Callable
from typing import Any

import numpy as np

from playfield.agents.setups import make_setup
from playfield.envs.plague_doctor.observe.no_hints import layout_of
from playfield.envs.plague_doctor.state import ACTS, HEADINGS, Act, Aim

SETUP = make_setup("plague-doctor", "expert")
LAYOUT = layout_of(SETUP)

_REACH = 3 / (3 + SETUP.config.blow.reach)  # as a nearness
_random = np.random.default_rng(0)


def _columns(observations: np.ndarray, part: str) -> dict:
    values = np.moveaxis(LAYOUT.take(observations, part), -1, 0)
    return dict(zip(LAYOUT[part].axes[-1], values, strict=True))


def _nearest(table: dict, wanted: Any = 1) -> tuple[np.ndarray, np.ndarray]:
    """The direction, as a complex number, and the nearness of the nearest wanted row. 0 if none."""
    nearness = (table["nearness"] * wanted).reshape(len(table["nearness"]), -1)
    ways = (table["east"] + 1j * table["south"]).reshape(nearness.shape)
    best = np.arange(len(nearness)), nearness.argmax(1)
    return ways[best] * (nearness[best] > 0), nearness[best]


def _onward(observations: np.ndarray) -> np.ndarray:
    """The way that it faces, turned a little at random."""
    body = _columns(observations, "body")
    turn = np.exp(1j * _random.normal(0, 0.35, len(observations)))
    return (body["facing_east"] + 1j * body["facing_south"]) * turn


def _action(way: np.ndarray, moves: Any, sprints: Any, act: np.ndarray) -> np.ndarray:
    """Faces `way`, and goes about that way. The spread gets it around some walls."""
    turns = np.angle(way) / (2 * np.pi)
    move = 1 + np.round(8 * turns + _random.normal(0, 0.5, len(way))) % 8
    aim = Aim.HEADING + np.round(HEADINGS * turns) % HEADINGS
    return np.stack(np.broadcast_arrays(move * moves, aim, sprints, act), 1).astype(int)


def doctor(goal: Callable) -> Callable:
    """Chases and strikes whoever it sees. Otherwise it goes to `goal`, or wanders without one."""

    def policy(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        others = _columns(observations, "others")
        prey, nearness = _nearest(others, (others["health"] > 0) * (1 - others["doctor"]))
        way = goal(observations)
        way = np.where(prey, prey, np.where(way, way, _onward(observations)))
        strikes = (nearness > _REACH) & (masks[:, Act.PRIMARY - ACTS] == 1)
        return _action(way, 1, nearness > 0, strikes * Act.PRIMARY)

    return policy


def _to_a_candle(observations: np.ndarray) -> np.ndarray:
    lights = _columns(observations, "lights")
    return _nearest(lights, 1 - lights["lantern"])[0]


def _to_a_prop(observations: np.ndarray) -> np.ndarray:
    props = _columns(observations, "props")
    return _nearest(props, 1 - props["done"])[0]


def survivor(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """Takes the tools that it sees, goes to its nearest flag, and tries any act there."""
    items = _columns(observations, "items")
    has_room = LAYOUT.take(observations, "slots")[:, :, :4].sum((1, 2)) < 3
    item, item_nearness = _nearest(items, has_room[:, None, None] * [[1], [1], [1], [0]])
    flag, flag_nearness = _nearest(_columns(observations, "flags"))
    legal = masks[:, -ACTS:] * _random.random((len(masks), ACTS))
    act = (legal * [0.1, 1, 1e9, 1e6, 0.2, 1, 1, 1]).argmax(1)
    moves = np.where(item, item_nearness, flag_nearness) < 0.75
    return _action(np.where(item, item, flag), moves, 0, act)


POLICIES = {
    "survivor": {"go to flags and try every act": survivor},
    "doctor": {
        "wander and chase": doctor(lambda observations: 0),
        "follow candles and chase": doctor(_to_a_candle),
        "wait at a prop and chase": doctor(_to_a_prop),
    },
}
