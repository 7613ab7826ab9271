"""Set scenes of Gem Defense, played through the env a tick at a time."""

import gymnasium
from referees.gem_defense import CLICKS

import playfield  # noqa: F401
from playfield.core.config import merged

STRAIGHT = """
    oooooooooooooooo
    S==============B
    oooooooooooooooo
"""
MEADOW = """
    #.....#
    S.....B
    #.....#
"""
# A quarter of a cell a tick, so that positions are exact.
DUMMY = {"health": 1000, "speed": 1.25, "bounty": 7}
STILL = {"speed": 0.05, "health": 100_000}
BASE_CONFIG = {
    "gold": 5000,
    "wave_gold": 0,
    "pacing": {"first_wave": 0},
    "spells": {"mana": 100},
    "monsters": {"dummy": DUMMY, "still": DUMMY | STILL},
}


class Scene:
    def __init__(self, *groups, board=STRAIGHT, waves=None, seed=0, **config):
        groups = [{"enemy": one} if isinstance(one, str) else one for one in groups or ["dummy"]]
        level = {"map": board, "waves": waves or [{"groups": groups}]}
        config = merged(BASE_CONFIG, config)
        self.env = gymnasium.make("playfield/GemDefense-v0", level=level, config=config).unwrapped
        self.env.reset(seed=seed)
        self.earned = 0.0

    @property
    def view(self):
        return self.env.describe()

    @property
    def monster(self):
        """The oldest on the board."""
        return self.monsters[0]

    @property
    def monsters(self):
        return sorted(self.view["monsters"], key=lambda monster: monster["id"])

    @property
    def wounds(self):
        return [monster["full_health"] - monster["health"] for monster in self.monsters]

    def order(self, *clicks):
        """Gives legal clicks with the clock stopped."""
        for click in clicks:
            self.click(click, ticks=0)
            assert not self.info["illegal_action"], click
        return self

    def click(self, click, ticks):
        self.env.match.ticks = ticks
        self.observation, reward, *self.flags, self.info = self.env.step(CLICKS.index(click))
        self.earned += reward
        return self

    def run(self, ticks):
        return self.click("wait", ticks)

    def gem_tower(self, cell, colour="red"):
        return self.order("build_gem", cell, f"buy_{colour}", "bag_0", cell)

    def allows(self, *clicks):
        return self.env.match.preview({"clicks": list(map(CLICKS.index, clicks))}, 0) is not None


def monsters(**kinds):
    """Config for more kinds of monster, each the dummy with some changes."""
    return {name: DUMMY | changes for name, changes in kinds.items()}
