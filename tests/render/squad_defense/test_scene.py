"""A person plays Squad Defense with the mouse, acted by posted events."""

import gymnasium
import numpy as np
import pygame
import pytest
from games import play
from hands import Hands
from squad_scenes import FORK, ID, QUIET

from playfield.render import palette
from playfield.render.squad_defense.art import character_art, enemy_art
from playfield.render.stage.stage import Stage


class Selection(Hands):
    def __init__(self, **options):
        super().__init__(gymnasium.make(ID, render_mode="human", **options))

    def run(self, script):
        """Fails if the game ends before the script does."""
        assert self.play(script) is None

    def unit(self, key):
        return next(one["unit"] for one in self.scene.view["characters"] if one["key"] == key)

    def at(self, x, y):
        return self.scene.board.centre((x, y))

    def sit_down(self):
        yield from self.wait()
        yield from self.click((640, 700))  # closes the help

    def face(self, x, y, facing):
        yield from self.click(self.scene.battlefield.arrow_spot((x, y), facing))

    def place(self, key, x, y, facing):
        yield from self.click(key)
        yield from self.click(self.at(x, y))
        yield from self.face(x, y, facing)


def on_fork(**config):
    level = {"map": FORK.replace("#.###", "^.###"), "waves": [{"groups": [{"enemy": "marcher"}]}]}
    return Selection(level=level, config=QUIET | config)


def test_the_first_level_is_won_with_the_mouse_alone():
    hands, seen = Selection(level="1"), []

    def script():
        yield from hands.sit_down()
        yield from hands.place("brann", 4, 2, "left")
        yield from hands.place("juniper", 5, 1, "left")
        assert (hands.unit("brann")["facing"], hands.scene.view["tick"]) == ("left", 0)
        yield from hands.click("Start")
        yield from hands.click("Speed")
        yield from hands.until(lambda: hands.unit("brann")["can_use"])

        yield from hands.click("Pause")
        tick = hands.scene.view["tick"]
        yield from hands.click("Ready: brann")
        yield from hands.click(hands.at(4, 2))
        yield from hands.click(hands.at(3, 2))
        yield from hands.face(3, 2, "left")
        brann = hands.unit("brann")
        assert (brann["x"], brann["active"], hands.scene.view["tick"]) == (3, True, tick)
        yield from hands.click("Pause")

        hands.stage.speed = 16  # the rest is only waiting
        while hands.scene.view["result"] is None:
            for key in ("brann", "juniper"):
                if hands.scene.ui.find(f"Use: {key}"):
                    yield from hands.click(f"Use: {key}")
            yield
        yield from hands.wait(0.8)
        seen.append(hands.read())

    info = hands.play(script())
    assert (info["stars"], info["moves"], info["placings"]) == (3, 1, 2)
    assert "Victory" in seen[0]


def test_a_card_can_be_dragged_and_the_character_withdrawn():
    hands = on_fork()

    def script():
        yield from hands.sit_down()
        yield from hands.grab("knell")
        yield from hands.drop(hands.at(3, 0))
        yield from hands.face(3, 0, "up")
        assert hands.unit("knell")["facing"] == "up"
        yield from hands.click(hands.at(3, 0))
        yield from hands.click("Withdraw")
        assert (hands.unit("knell"), hands.scene.view["currency"]) == (None, 491)
        yield from hands.click("knell")
        assert "Knell is still resting" in hands.read()

    hands.run(script())


def test_hovering_explains_and_previews():
    hands = on_fork()

    def script():
        yield from hands.sit_down()
        yield from hands.hover("brann")
        assert all(words in hands.read() for words in ("Reckless Storm", "Second Wind"))
        yield from hands.click("juniper")
        selection = hands.scene.selection
        assert selection.cells() == [(0, 1)]
        assert set(selection.range_from((0, 1), "up")) == {(0, 0), (0, 1), (1, 0), (1, 1)}
        yield from hands.click(hands.at(3, 0))
        assert "Juniper stands on high ground" in hands.read()
        yield from hands.click(hands.at(3, 0), pygame.BUTTON_RIGHT)
        assert (selection.key, hands.scene.view["standing"]) == (None, 0)

    hands.run(script())


def test_a_barrier_is_aimed_with_the_new_route_in_view():
    hands = on_fork(characters={"moss": {"ability": {"first_charge": 0}}})

    def script():
        yield from hands.sit_down()
        yield from hands.place("moss", 4, 0, "left")
        yield from hands.click("Use: moss")
        yield from hands.click(hands.at(5, 0))
        assert "A barrier cannot go there" in hands.read()
        preview = hands.scene.selection.routes_around((3, 0))
        assert preview != hands.scene.view["routes"]
        yield from hands.click(hands.at(3, 0))
        assert hands.scene.view["routes"] == preview

    hands.run(script())


def test_everyone_has_a_silhouette_of_their_own():
    env = gymnasium.make(ID).unwrapped
    env.reset(seed=0)
    view = env.describe()
    assert len({character_art.painter_of(one) for one in view["characters"]}) == 12
    assert len(set(map(enemy_art.painter_of, view["bestiary"].values()))) == len(view["bestiary"])


@pytest.mark.parametrize("level", ["10", "generated"])
def test_a_whole_battle_is_drawn_and_heard(level):
    env = gymnasium.make(ID, level=level).unwrapped
    env.reset(seed=1)
    stage, surface = (
        Stage("playfield.render.squad_defense", audible=False),
        pygame.Surface((1280, 720)),
    )
    heard, colours = set(), set()
    for step, _ in enumerate(play(env, "scripted")):
        stage.show(env.describe())
        heard.update(stage.scene.sounds)
        stage.advance(0.1)
        if step % 40 == 0:
            stage.draw(surface)
            field = pygame.surfarray.array3d(surface)[8:944, 56:608]
            colours |= {
                c for c in (palette.BLUE, palette.GREEN, palette.RED) if np.all(field == c, 2).any()
            }
    assert len(heard) >= 10
    assert len(colours) == 3
