"""Set scenes of Plague Doctor, in tiles, and matches between its bots."""

import math

from playfield.core.engine.engine import Engine
from playfield.core.engine.match import Match
from playfield.core.setup import Setup
from playfield.envs.plague_doctor import GAME
from playfield.envs.plague_doctor.state import NONE, Act, Aim, ItemKind, Move, TaskKind

# The map starts at tile 1 1. The house is the widest there is: x 4 to 12, y 3 to 7.
MAP = """
........................................
........................................
...#########.....o...o...o...o...o...o..
...#___#___#............................
...#___+___+............................
...#___#___#............................
...#########.....o...o...o...o...o...o..
........................................
........................................
........................................
........................................
........................................
........................................
........................................
........................................
........................................
........................................
........................................
........................................
=,~:....................................
"""
DOCTOR = 4
EAST, SOUTH, WEST, NORTH = 0, 90, 180, 270


class Scene:
    """Everyone starts far off in the dark, and every item lies unlit in a corner."""

    def __init__(self, seed=0, **config):
        self.match = Match(Setup.create(GAME, "none", config=config, level={"map": MAP}))
        self.match.reset(seed)
        self.state, self.config = self.match.state, self.match.setup.config
        self._taken = set()
        for item in self.state.items:
            item.x, item.y, item.lit = 1000, 10_400, False
        for seat, player in enumerate(self.state.players):
            player.known = 0
            self.put(seat, 38.5 - 3 * seat, 20.5, SOUTH)

    def put(self, seat, x, y, degrees=EAST):
        player = self.state.players[seat]
        player.x, player.y, player.facing = round(x * 512), round(y * 512), _heading(degrees)
        held = player.slots[player.hand]
        if held != NONE and self.state.items[held].lit:
            self.state.items[held].x, self.state.items[held].y = player.x, player.y
        self.step(ticks=0)

    def place(self, seat):
        return self.state.players[seat].x / 512, self.state.players[seat].y / 512

    def lay(self, kind, x, y, lit=False):
        index = next(
            index
            for index, item in enumerate(self.state.items)
            if item.kind == ItemKind[kind.upper()] and index not in self._taken
        )
        self._taken.add(index)
        item = self.state.items[index]
        item.x, item.y, item.lit = round(x * 512), round(y * 512), lit
        self.step(ticks=0)
        return index

    def give(self, seat, *kinds):
        player = self.state.players[seat]
        for kind in kinds:
            index = self.lay(kind, 0, 0)
            self.state.items[index].holder = seat
            player.slots[list(player.slots).index(NONE)] = index
        self.step(ticks=0)

    def at_task(self, seat, kind, owner=None):
        """Stands `seat` a tile to the west of a task, facing it."""
        owner = seat if owner is None else owner
        task = next(
            task
            for task in self.state.tasks
            if (task.owner, task.kind, task.done) == (owner, TaskKind[kind.upper()], False)
        )
        self.put(seat, task.x / 512 - 1, task.y / 512)
        return task

    def step(self, seat=0, act=Act.NOTHING, move=Move.STAND, degrees=None, sprint=0, ticks=1):
        """One seat's action, while the others stand. Returns whether it was legal."""
        match = self.match
        aim = Aim.KEEP if degrees is None else Aim.HEADING + _heading(degrees)
        match.engine.actions[:] = 0
        match.engine.actions[0, seat], match.ticks = (move, aim, sprint, act), ticks
        match.step()
        return not match.illegal[seat]

    def aim_at(self, seat, thing):
        player = self.state.players[seat]
        degrees = math.degrees(math.atan2(thing["y"] - player.y, thing["x"] - player.x))
        self.step(seat, degrees=degrees)

    def view(self, seat=0):
        return self.match.describe(seat)

    def sees(self, seat, other):
        return other in [figure["seat"] for figure in self.view(seat)["figures"]]

    def carried(self, seat=0):
        return [slot and slot["kind"] for slot in self.view(seat)["you"]["slots"]]

    def kill(self, seat):
        while self.state.players[seat].health:
            x, y = self.place(seat)
            self.step(ticks=60)
            self.put(DOCTOR, x - 0.5, y)
            self.step(DOCTOR, Act.PRIMARY)


def _heading(degrees):
    return round(degrees * 32 / 360) % 32


def started(count, survivors, doctors, preset="standard", split="test", **config):
    setup = Setup.create(GAME, preset, config, None, split)
    engine = Engine(setup, count)
    sides = [survivors if "survivor" in seat else doctors for seat in setup.plan.seats]
    engine.drive([engine.driver_of(side) for side in sides])
    engine.reset(list(range(count)))
    return engine


def play_out(*arguments, **options):
    """The mean score and milestones of the survivors, and of the doctors."""
    engine = started(*arguments, **options)
    while not engine.episodes["ended"].all():
        engine.step_unseen()
    means = engine.reports.mean(0)
    return [dict(zip(("score", *GAME.milestones), means[at], strict=True)) for at in (0, -1)]
