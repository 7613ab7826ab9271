"""Short policies for Plague Doctor's `expert`. Places and ways are complex numbers, in tiles."""

import numpy as np

from playfield.agents.setups import make_setup
from playfield.envs.plague_doctor.observe.no_hints import layout_of
from playfield.envs.plague_doctor.state import Act

from .reading import AllAtOnce, Channels, Seen

_TILES = np.arange(-7, 8) + 1j * np.arange(-7, 8)[:, None]


def _nearest(rows: Channels, weights: np.ndarray) -> np.ndarray:
    """The way to the row with the most nearness times weight. 0 if there is none."""
    ways = (rows.east + 1j * rows.south) * (3 / (rows.nearness + 1e-9) - 3) * (weights > 0)
    return ways[np.arange(len(ways)), (rows.nearness * weights).argmax(1)]


def _move(goal: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """The first move of the cheapest way toward `goal`, over the tiles around."""
    left = np.float32(4 * abs(_TILES - goal[:, None, None])) + costs
    for _ in range(24):
        left[:, 1:] = np.minimum(left[:, 1:], left[:, :-1] + costs[:, 1:])
        left, costs = np.rot90(left, 1, (1, 2)), np.rot90(costs, 1, (1, 2))
    return 1 + left[:, [7, 8, 8, 8, 7, 6, 6, 6], [8, 8, 7, 6, 6, 6, 7, 8]].argmin(1)


def chase(seen: Seen, going: np.ndarray, rng: np.random.Generator) -> tuple:
    """Chases whoever it sees, else a candle, and steps round walls."""
    others, lights = seen.others, seen.lights
    prey, candle = _nearest(others, others.health), _nearest(lights, 1 - lights.lantern)
    onward = np.angle(going) + rng.normal(0, 0.2, len(going))
    way = np.where(prey, np.angle(prey), np.where(candle, np.angle(candle), onward))
    solid = seen.ground.solid[:, [7, 8, 8, 8, 7, 6, 6, 6], [8, 8, 7, 6, 6, 6, 7, 8]]
    move = (np.cos(np.arange(8) * np.pi / 4 - way[:, None]) - 3 * solid).argmax(1)
    aim = np.where(prey, np.angle(prey) * 16 / np.pi, 11 * 325 * seen.body.time).round() % 32
    strike = (prey != 0) & (abs(prey) < 0.8) & (seen.body.recovery == 0)
    return 1 + move, 2 + aim, prey != 0, strike, 1j ** (move / 2)


def hunt(seen: Seen, goal: np.ndarray, rng: np.random.Generator) -> tuple:
    """Runs through the most wounded one that it sees. Else to a candle, or to some plinth."""
    body, others, lights, ground = seen.body, seen.others, seen.lights, seen.ground
    here, prey = 27 * body.x + 17.5j * body.y, _nearest(others, others.health / 99**others.health)
    news = np.where(prey, prey + 4 * np.sign(prey), _nearest(lights, 1 - lights.lantern))
    plinths = seen.places[:, 0]
    anew = _nearest(plinths, rng.random(plinths.east.shape) / plinths.nearness)
    ends = (abs(goal - here) < 2) | (rng.random(len(here)) < 0.01)
    way = np.where(news, news, np.where(ends, anew, goal - here))
    wall = ground.opaque[:, [7, 8, 7, 6], [8, 7, 6, 7]] @ [1, 1j, -1, -1j]
    look = np.where(prey, prey, wall + 0.9 * np.sign(way) + np.exp(700j * body.time))
    move = _move(way, 2 + 99 * ground.solid - ground.cover)
    hurt = (others.health % 1).any(1)
    sprint = np.where(prey, abs(prey) < 7, body.stamina > np.where(hurt, 0.06, 0.8))
    strike = (prey != 0) & (abs(prey) < 0.6) & (body.recovery == 0)
    return move, 2 + (np.angle(look) * 16 / np.pi).round() % 32, sprint, strike, here + way


def work(seen: Seen, goal: np.ndarray, rng: np.random.Generator) -> tuple:
    """Goes from flag to flag, takes a candle and a crowbar on its way, and runs from the doctor."""
    body, props, slots, skulls = seen.body, seen.props, seen.slots.values, seen.skulls
    here, has = 27 * body.x + 17.5j * body.y, slots[:, :, :2].max(1)
    item, foe = _nearest(seen.items[:, :2, 0], 1 - has), _nearest(seen.others, seen.others.doctor)
    prop = _nearest(props, props.own * (props.values[:, :, 3:5] * has[:, None]).sum(2))
    skull, flag = _nearest(skulls, 1 - skulls.lit), _nearest(seen.flags, rng.random(12) ** 9)
    roam = np.where(has.all(1), flag, _nearest(seen.places[:, 0], rng.random(8) ** 9))
    way = np.select([item != 0, prop != 0, abs(goal - here) < 3], [item, prop, roam], goal - here)
    flees, lights = (foe != 0) & (abs(foe) < 6), (skull != 0) & (abs(skull - way) < 0.6)
    close, tool = (abs(way) < 1.3) & ~flees, slots[range(len(has)), :, 1 - lights].argmax(1)
    act = np.where(slots[:, :, 5].argmax(1) != tool, Act.SLOT_1 + tool, lights & (body.flame == 0))
    act = np.where(item, Act.PICK_UP * body.can_pick_up, np.where(body.can_use, Act.USE, act))
    aim = 2 + (np.angle(np.where(lights, skull, way)) * 16 / np.pi).round() % 32
    move = _move(np.where(flees, -9 * foe, way), 1 + 99 * seen.ground.solid) * ~close
    return move, aim, flees | (body.stamina > 0.6), np.where(close, act, body.flame), here + way


_LAYOUT = layout_of(make_setup("plague-doctor", "expert"))
POLICIES = {
    "survivor": {"fetch tools, work and flee": AllAtOnce(work, _LAYOUT)},
    "doctor": {
        "chase, else a candle, and step round walls": AllAtOnce(chase, _LAYOUT),
        "find routes, peer and follow the wounded": AllAtOnce(hunt, _LAYOUT),
    },
}
