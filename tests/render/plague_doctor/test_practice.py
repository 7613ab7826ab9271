"""The practice game can be finished by doing only what its guide says."""

import math
import re
from types import SimpleNamespace

import pygame
from plague_player import Player

from playfield.core.engine.match import Match
from playfield.core.setup import Setup
from playfield.envs.plague_doctor import GAME
from playfield.envs.plague_doctor.state import Move
from playfield.render.plague_doctor import practice


class Pupil(Player):
    def __init__(self, seat):
        match = Match(Setup.create(GAME, "none", config=practice.CONFIG, level=practice.LEVEL))
        match.reset(practice.SEED)
        super().__init__(SimpleNamespace(match=match, view=match.describe), seat, True, True)
        self.titles = []

    def run(self, ticks, draw=False):
        super().run(ticks, draw)

    @property
    def advice(self):
        scene = self.stage.scene
        advice = scene.guide.advice(scene.view, scene.view["you"], scene.map_open)
        self.titles += [advice.title] * (advice.title not in self.titles)
        return advice

    def face(self, x, y):
        """Returns the distance to a place, in tiles."""
        me = self.scene.match.state.players[self.seat]
        self.stage.scene.look.yaw = math.degrees(math.atan2(y - me.y, x - me.x))
        return math.hypot(x - me.x, y - me.y) / 512

    def walk(self, ticks):
        self.key("w")
        self.run(ticks)
        self.key("w", False)

    def approach(self, lead):
        """Follows the arrow. Returns whether the place is in reach."""
        if self.face(lead["x"], lead["y"]) < 1.2 and lead["kind"] != "search":
            self.run(1)
            return True
        if lead["steps"] > 2:
            self.stage.scene.look.yaw = 45 * (Move[lead["move"].upper()] - Move.EAST)
        self.walk(3)
        return False

    def obey(self):
        title, text, lead = self.advice
        if title == "Walk":
            self.walk(10)
            self.look(200)
        elif title == "The map":
            self.tap("TAB")
        elif title.startswith("Hold"):
            self.tap(re.search(r"slot_(\d)", text)[1])
        elif title == "Light the candle":
            self.tap(pygame.BUTTON_LEFT)
        elif title == "Make room":
            self.tap("g" if "{drop}" in text else re.search(r"slot_(\d)", text)[1])
        elif title.startswith("Leave"):
            self.face(lead["x"], lead["y"])
            self.walk(2)
        elif self.approach(lead):
            self.act(title)

    def act(self, title):
        if title.startswith("Take"):
            self.tap("e")
        elif title == "Hunt":
            self.tap(pygame.BUTTON_LEFT)
        elif title == "Light the skulls":
            for skull in [
                it for prop in self.stage.scene.view["props"] for it in prop.get("skulls", ())
            ]:
                self.face(skull["x"], skull["y"])
                self.run(1)
                self.tap(pygame.BUTTON_RIGHT)
        else:
            self.button(pygame.BUTTON_RIGHT)
            self.run(160 if title == "Open the coffin" else 2)
            self.button(pygame.BUTTON_RIGHT, False)

    def finish(self):
        for _ in range(1500):
            if self.stage.result:
                return
            self.obey()
        raise AssertionError(f"stuck at {self.advice}")


def test_a_survivor_is_led_through_the_map_and_all_three_tasks():
    pupil = Pupil(0)
    assert "Look about with the mouse. Walk with W A S D" in pupil.read()
    pupil.finish()
    assert pupil.stage.result.title == "Practice done"
    taught = {"The map", "Light the candle", "Light the skulls", "Open the coffin"}
    assert taught | {"Find a task", "Fill the cauldron", "Brew the potion"} <= set(pupil.titles)
    assert pupil.stage.scene.view["tick"] < 30 * 120


def test_a_doctor_is_taught_to_hide_to_see_through_walls_and_to_strike():
    pupil = Pupil(1)
    while pupil.advice.title != "Hide":
        pupil.obey()
    me = pupil.scene.match.state.players[1]
    me.x, me.y = int(12.5 * 512), int(5.5 * 512)
    pupil.face(0, me.y)
    pupil.walk(70)
    assert pupil.advice.title == "Hunt"
    pupil.finish()
    assert pupil.stage.result.won


def test_making_room_drops_what_is_not_needed_and_does_not_take_it_back():
    pupil = Pupil(0)
    while pupil.advice.title != "Make room":
        pupil.obey()
    scene, lead = pupil.stage.scene, pupil.advice.lead
    while not pupil.approach(lead):
        pass
    spare = re.search(r"need that (\w+)", pupil.advice.text)[1]
    while pupil.advice.title == "Make room":
        pupil.obey()
    assert scene.view["you"]["aimed_item"]["kind"] == spare != "pumpkin"
    assert pupil.advice.title == f"Leave the {spare}"
    pupil.finish()
