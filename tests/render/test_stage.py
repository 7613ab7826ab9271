import sys
from types import SimpleNamespace

import pygame
import pytest

from playfield.render.scene import Scene
from playfield.render.stage.stage import Move, Stage


class Steered(Scene):
    real_time = True
    tick_rate = 10

    def draw(self, canvas):
        pass

    def steer(self, seat):
        return [pygame.K_w in self.held, seat]


class Clicked(Steered):
    instant_orders = True


@pytest.fixture
def staged(monkeypatch):
    def staged(kind, **options):
        monkeypatch.setitem(sys.modules, "toy.scene", SimpleNamespace(SCENE=kind))
        stage = Stage("toy", seats=[0, 1], audible=False, **options)
        stage.show({"tick": 0})
        stage.draw(pygame.Surface((320, 180)))
        return stage

    return staged


def press(stage, key, **fields):
    return stage.handle(pygame.event.Event(pygame.KEYDOWN, key=key, **fields))


def ticks_in(stage, seconds, frame_rate=60):
    start = stage.scene.view["tick"]
    for _ in range(seconds * frame_rate):
        stage.advance(1 / frame_rate)
        while move := stage.poll(0):
            stage.show({"tick": stage.scene.view["tick"] + move.ticks})
    return stage.scene.view["tick"] - start


@pytest.mark.parametrize("frame_rate", [13, 60, 144])
def test_the_pace_does_not_depend_on_the_frame_rate(staged, frame_rate):
    stage = staged(Steered)
    assert ticks_in(stage, 10, frame_rate) == pytest.approx(100, abs=1)
    press(stage, pygame.K_f)
    assert ticks_in(stage, 10, frame_rate) == pytest.approx(200, abs=1)
    press(stage, pygame.K_SPACE)
    assert ticks_in(stage, 10, frame_rate) == 0


def test_a_shared_clock_never_stops(staged):
    stage = staged(Steered, shared_clock=True)
    assert not press(stage, pygame.K_SPACE)
    assert not press(stage, pygame.K_f)
    press(stage, pygame.K_F1)
    assert stage.helping
    assert ticks_in(stage, 2) == pytest.approx(20, abs=1)


def test_an_order_goes_while_paused_and_leaves_the_motion_alone(staged):
    stage = staged(Clicked)
    stage.show({"tick": 1})
    stage.advance(0.05)
    stage.paused = True
    stage.scene.order(3, 40)
    assert [stage.poll(0), stage.poll(0), stage.poll(0)] == [Move(3, 0), Move(40, 0), None]
    stage.show({"tick": 1, "built": True})
    stage.advance(1)
    assert (stage.scene.previous, stage.scene.blend) == ({"tick": 0}, 0.5)


def test_each_seat_has_its_own_orders(staged):
    stage = staged(Steered)
    stage.scene.order([9, 9], seat=1)
    assert [stage.poll(seat).action for seat in (0, 1, 1)] == [[False, 0], [9, 9], [False, 1]]


def test_held_keys_work_in_a_cyrillic_layout_and_end_with_the_focus(staged):
    stage = staged(Steered)
    press(stage, ord("ц"), scancode=pygame.KSCAN_W)
    assert stage.poll(0).action[0]
    stage.handle(pygame.event.Event(pygame.WINDOWFOCUSLOST))
    assert not stage.poll(0).action[0]


def test_an_earlier_tick_starts_a_new_scene(staged):
    stage = staged(Steered)
    first = stage.scene
    stage.show({"tick": 5})
    assert stage.scene is first
    stage.show({"tick": 2})
    assert stage.scene is not first
    assert stage.scene.previous == {"tick": 2}
