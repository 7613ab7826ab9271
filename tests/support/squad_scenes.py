"""Set scenes for Squad Defense: a small map, round numbers, and time passing only on request."""

import gymnasium

import playfield  # noqa: F401
from playfield.core.config import merged
from playfield.envs.squad_defense.rules.enemies import spawn

ID = "playfield/SquadDefense-v0"
WAIT, CANCEL, ABILITY, WITHDRAW = range(4)
FACE = {"up": 4, "left": 5, "right": 6, "down": 7}

LANE = """
^^^^^^^^^^
S........B
^^^^^^^^^^
"""
PLAZA = """
^^^^^^^^^^
..........
S........B
..........
^^^^^^^^^^
"""
FORK = """
S.....B
#.###.#
#.....#
"""

# It hardly moves, and it neither hurts nor dies.
DUMMY = {"health": 100_000, "attack": 0, "speed": 0.05}
QUIET = {
    "standing": 12,
    "currency": {"start": 500, "most": 1000, "interval": 600},
    "pacing": {"first_wave": 600},
    "enemies": {"dummy": DUMMY, "kite": DUMMY | {"flying": True}},
}
NO_TRAIT = {"trait": {"effects": [{"do": "stats", "attack": 0}]}}


class Skirmish:
    """Orders take no time, and `wait` counts ticks: there are five to a second."""

    def __init__(self, map=LANE, waves=None, level=(), **config):
        waves = waves or [{"groups": [{"enemy": "marcher"}]}]
        level = {"map": map, "waves": waves, **dict(level)}
        self.env = gymnasium.make(ID, level=level, config=merged(QUIET, config)).unwrapped
        self.env.reset(seed=0)
        self.match, self.config = self.env.match, self.env.match.setup.config
        self.info, self.reward = {}, 0.0

    @property
    def view(self):
        return self.env.describe()

    def action(self, click):
        """A click is a character's key, an (x, y), a facing or a number."""
        if isinstance(click, tuple):
            return 8 + len(self.config.characters) + click[1] * 12 + click[0]
        if isinstance(click, str):
            return FACE[click] if click in FACE else 8 + list(self.config.characters).index(click)
        return click

    def _step(self, action, ticks):
        self.match.ticks = ticks
        _, reward, _, _, self.info = self.env.step(action)
        self.reward += reward

    def order(self, *clicks, ticks=0):
        for click in clicks:
            self._step(self.action(click), ticks)
            assert not self.info["illegal_action"], click
        return self

    def allows(self, *clicks):
        return (
            self.match.preview({"clicks": list(map(self.action, clicks)), "brief": True}, 0)
            is not None
        )

    def wait(self, ticks):
        self._step(WAIT, ticks)
        return self

    def place(self, key, x, y, facing="left"):
        return self.order(key, (x, y), facing)

    def charge(self, key):
        self.record(key).charged_at = 0
        return self

    def use(self, key, *cell):
        return self.charge(key).order(key, ABILITY, *cell)

    def add(self, kind, x, y, health=None):
        """Puts an enemy in the middle of a cell, and returns its id."""
        index, rules = list(self.config.enemies).index(kind), self.match.setup.plan.rules
        enemy = spawn(self.match.state, rules, index, y * 12 + x, self.config.enemies[kind].health)
        enemy.health = health or enemy.health
        return enemy.serial

    def record(self, key):
        return self.match.state.units[list(self.config.characters).index(key)]

    def character(self, key):
        return next(one for one in self.view["characters"] if one["key"] == key)

    def unit(self, key):
        return self.character(key)["unit"]

    def enemy(self, serial):
        return next((enemy for enemy in self.view["enemies"] if enemy["id"] == serial), None)

    def lost(self, *serials):
        """The health that each of these enemies has lost."""
        enemies = [self.enemy(serial) for serial in serials]
        return [enemy["full_health"] - enemy["health"] for enemy in enemies]

    def wounds(self, key):
        one = self.character(key)
        return one["health"] - one["unit"]["health"]

    def wound(self, key, amount):
        self.record(key).health -= amount
        return self


def cells(places):
    return {tuple(place) for place in places}
