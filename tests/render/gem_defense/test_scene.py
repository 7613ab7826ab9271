"""Gem Defense, played with posted clicks and keys. `Hands.play` fails on any illegal action."""

import itertools
import random

import games
import pygame
import pytest
from games import GAMES, make
from hands import Hands, post

from playfield.core.engine.follower import Follower
from playfield.render import sound
from playfield.render.gem_defense.art.figures import look_of
from playfield.render.stage.screen import Screen

GEM_DEFENSE = GAMES["gem-defense"]
LEVEL = {
    "version": 1,
    "name": "Поляна",
    "map": """
        #oo...o#
        S==...=B
        #oo#.#o#
    """,
    "waves": [
        {"groups": [{"enemy": "grunt", "count": 2}]},
        {"groups": [{"enemy": "wisp", "count": 3}]},
    ],
}
PLOT, OTHER_PLOT, ROAD, ROCK = (2, 0), (2, 2), (1, 1), (0, 0)


class Player(Hands):
    @property
    def view(self):
        return self.env.describe()

    def at(self, cell):
        return self.scene.board.centre(cell)

    def begin(self):
        yield from self.wait()
        yield from self.press(pygame.K_RETURN)

    def build(self, tower, *cells):
        yield from self.click(tower)
        for cell in cells:
            yield from self.click(self.at(cell))


def sit_down(gold=1000):
    config = {"gold": gold, "pacing": {"first_wave": 1}, "spells": {"mana": 100}}
    return Player(make(GEM_DEFENSE, level=LEVEL, config=config, render_mode="human"))


@pytest.fixture
def me():
    return sit_down()


@pytest.mark.parametrize("size", [(1280, 720), (700, 600)])
def test_the_mouse_alone_wins_a_level(me, size, monkeypatch):
    heard, seen = [], []
    monkeypatch.setattr(sound.speaker, "play", heard.append)

    def script():
        yield from me.resize(size)
        yield from me.click((640, 360))
        yield from me.build("Gem tower", PLOT)
        yield from me.click("Red gem")
        yield from me.click("Upgrade")
        yield from me.build("Barracks", OTHER_PLOT)
        yield from me.build("Line tower", (4, 2), ROAD)
        yield from me.build("Mortar", (1, 0), (2, 1))
        towers = [(t["kind"], t["level"], t["aim"], bool(t["gem"])) for t in me.view["towers"]]
        assert towers == [
            ("gem", 1, None, True),
            ("barracks", 0, None, False),
            ("line", 0, [1, 1], False),
            ("mortar", 0, [2, 1], False),
        ]
        assert me.view["tick"] == 0, "the clock waits for Start"
        yield from me.click("Speed")
        yield from me.click("Start")
        yield from me.until(lambda: me.stage.since_end > 1)
        seen.append(me.read())

    assert me.play(script())["won"]
    assert "Victory" in seen[0]
    assert {sound.BUILD, sound.UPGRADE, sound.ALARM, sound.COIN, sound.WIN} <= set(heard)


def test_dragging_red_onto_blue_previews_and_makes_6_and_12_percent(me):
    def script():
        yield from me.begin()
        yield from me.press(pygame.K_5)
        yield from me.press(pygame.K_6)
        before = me.env.state_hash()
        yield from me.grab("Bag 1")
        yield from me.hover("Bag 2")
        assert {"6%", "12%"} <= set(me.read().splitlines())
        assert me.env.state_hash() == before
        yield from me.drop("Bag 2")
        [gem] = filter(None, me.view["bag"])
        assert (gem["critical"], gem["slow"]) == (0.06, 0.12)
        yield from me.build("Gem tower", PLOT)
        yield from me.click("Bag 2")  # two clicks do what a drag does
        yield from me.click(me.at(PLOT))
        assert (me.view["towers"][0]["gem"], any(me.view["bag"])) == (gem, False)

    me.play(script())


def test_hovering_previews_the_route_that_building_then_gives(me):
    def script():
        yield from me.begin()
        straight = me.view["routes"]
        yield from me.press(pygame.K_2)
        yield from me.hover(me.at((4, 1)))
        promised = me.scene.selection.outcome()["routes"]
        assert promised != straight == me.view["routes"]
        yield from me.click(me.at((4, 1)))
        assert me.view["routes"] == promised

    me.play(script())


def test_a_refused_click_says_why_and_costs_nothing():
    me = sit_down(gold=50)

    def script():
        yield from me.begin()
        before = me.env.state_hash()
        yield from me.build("Gem tower", ROCK)
        assert "Build on a stone slab or the grass" in me.read()
        yield from me.click(me.at((3, 1)))
        assert "would block" in me.read()
        yield from me.build("Line tower", (1, 0), (7, 2))
        assert "Aim within the ring" in me.read()
        yield from me.click(me.at(ROAD), pygame.BUTTON_RIGHT)
        yield from me.build("Mortar", PLOT, ROAD)  # too dear
        assert me.env.state_hash() == before

    me.play(script())


def test_hotkeys_command_a_tower_while_paused(me):
    def script():
        yield from me.begin()
        yield from me.press(pygame.K_SPACE)
        yield from me.until(lambda: me.view["monsters"])
        yield from me.press(pygame.K_SPACE)
        tick = me.view["tick"]
        yield from me.build("Gem tower", PLOT)
        for key in "7ttu":
            yield from me.press(ord(key))
        [tower] = me.view["towers"]
        assert (tower["targeting"], tower["level"]) == ("closest", 1)
        for key in "gs":
            yield from me.press(ord(key))
        assert (me.view["towers"], me.view["bag"][0]) == ([], tower["gem"])
        yield from me.build("Mortar", PLOT, ROAD)
        yield from me.press(pygame.K_a)
        yield from me.click(me.at((4, 1)))
        assert me.view["towers"][0]["aim"] == [4, 1]
        yield from me.press(pygame.K_w)
        yield from me.click(me.at(ROAD))
        assert "frozen" in me.view["monsters"][0]["effects"]
        yield from me.press(pygame.K_e)
        assert me.view["boost_left"] > 0
        assert me.view["tick"] == tick

    me.play(script())


def test_two_orders_within_a_frame_never_overspend():
    price = make(GEM_DEFENSE).match.setup.config.gems.red.price
    me = sit_down(gold=2 * price)

    def script():
        yield from me.begin()
        for _ in range(3):
            post(pygame.KEYDOWN, key=pygame.K_5)
        yield from me.wait()
        assert (me.view["gold"], sum(map(bool, me.view["bag"]))) == (0, 2)

    me.play(script())


def test_a_flurry_of_random_input_makes_only_legal_orders():
    me, dice = sit_down(gold=3000), random.Random(1)
    keys = [*map(ord, "11223456789qweustag"), pygame.K_ESCAPE]

    def script():
        yield from me.resize((640, 360))
        for step in range(500):
            if step == 250:
                post(pygame.KEYDOWN, key=pygame.K_SPACE)
            for _ in range(3):
                spots = [spot.box.center for spot in me.scene.ui.hotspots if spot.name != "Start"]
                x, y = dice.choice([dice.choice(spots), me.at(dice.choice(me.scene.board.cells()))])
                kind = dice.choice([pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.KEYDOWN])
                post(kind, pos=(x / 2, y / 2), button=1, key=dice.choice(keys))
            yield

    me.play(script())
    assert sum(ticks == 0 for ticks, _ in me.env.match.history) > 80


@pytest.mark.parametrize("preset", ["easy", "normal", "hard", "expert"])
def test_each_monster_has_a_silhouette_of_its_own(preset):
    env = make(GEM_DEFENSE, preset=preset)
    env.reset(seed=0)
    bestiary = env.describe()["bestiary"]
    assert len({look_of(kind)[0] for kind in bestiary.values()}) == len(bestiary) >= 7


def test_an_onlooker_sees_every_tick_of_a_whole_game():
    env, follower = make(GEM_DEFENSE), Follower()
    env.reset(seed=2)
    screen = Screen(GEM_DEFENSE.render_package, window=False, size=(320, 180))
    ticks, frames = set(), 0
    for _ in itertools.chain([None], games.play(env, "mixed")):
        for view in follower.views(env.match, 0):
            ticks.add(view["tick"])
            frames += len(list(screen.film(view, frame_rate=1)))
    assert ticks == set(range(env.describe()["tick"] + 1))
    assert frames == pytest.approx(max(ticks) / 5, abs=3)
