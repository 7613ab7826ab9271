"""The scene from above, driven by posted events over set scenes."""

import pygame
import pytest
from plague_player import PACKAGE, Player
from villages import DOCTOR, Scene, started

from playfield.envs.plague_doctor import GAME
from playfield.render.stage.stage import Stage


@pytest.mark.parametrize("layout", ["wasd", "zqsd", "цфыв"])
def test_movement_keys_go_by_place(layout):
    scene = Scene()
    scene.put(0, 20, 14)
    player = Player(scene)
    for place, typed, way in zip("wasd", layout, ((0, -1), (-1, 0), (0, 1), (1, 0)), strict=True):
        x, y = scene.place(0)
        player.key(place, typed=typed)
        player.run(10)
        player.key(place, False, typed)
        player.run(2)
        assert scene.place(0) == pytest.approx((x + way[0], y + way[1]), abs=0.06)


def test_shift_sprints_and_the_pointer_aims_within_a_tick():
    scene = Scene()
    scene.put(0, 20, 14)
    player = Player(scene)
    player.point(300, 0)
    player.key("LSHIFT")
    player.key("d")
    player.run(1)
    assert (scene.state.players[0].sprinting, scene.state.players[0].facing) == (True, 24)


def test_items_by_keys_and_clicks():
    scene = Scene()
    scene.put(0, 20, 14)
    scene.lay("candle", 21, 14)
    player = Player(scene)
    player.tap("e")
    player.tap(pygame.BUTTON_LEFT)
    assert scene.view()["you"]["slots"][0] == {"kind": "candle", "lit": True}
    player.key("2", typed="é")
    player.run(1)
    assert scene.view()["you"]["hand"] == 1
    for control in ("g", "1", "g"):
        player.tap(control)
    assert scene.carried() == [None] * 3


def test_holding_the_right_button_opens_a_coffin():
    scene = Scene(tasks={"coffin_seconds": [1, 1]})
    scene.give(0, "crowbar")
    task, player = scene.at_task(0, "coffin"), Player(scene)
    player.tap(pygame.BUTTON_RIGHT)
    assert task.progress == 0
    player.button(pygame.BUTTON_RIGHT)
    player.run(32)
    assert task.done


def test_the_doctor_strikes_with_the_left_button_and_wins():
    scene = Scene(survivors=1)
    scene.put(0, 21, 14)
    scene.put(1, 20, 14)
    player = Player(scene, 1)
    player.button(pygame.BUTTON_LEFT)
    player.run(61)
    assert player.stage.result.won is True


@pytest.mark.parametrize("key", ["TAB", "m"])
def test_the_map_opens_and_closes(key):
    player = Player(Scene())
    closed = player.picture()
    player.key(key)
    assert abs(player.picture() - closed).mean() > 10
    player.key(key)
    assert (player.picture() == closed).all()


def test_a_light_makes_a_pool_that_a_wall_cuts_off():
    scene = Scene()
    scene.put(DOCTOR, 2.5, 5, 180)
    dark = Player(scene, DOCTOR).picture()
    scene.lay("lantern", 3.4, 5, lit=True)
    player = Player(scene, DOCTOR)
    gain, camera = (player.picture() - dark).sum(2), player.stage.scene.overhead.camera

    def brightened(x, y):
        return gain[tuple(map(int, camera.spot((x, y)) / 2))]

    assert brightened(2.6, 6.4) > 60
    assert brightened(5.2, 2.5) == 0


@pytest.mark.parametrize("seat", [None, 0, 9])
def test_a_whole_crowded_match_is_drawn(seat):
    engine, surface = started(1, "scripted", "scripted", "crowd"), pygame.Surface((640, 360))
    stage = Stage(PACKAGE, audible=False)
    while not engine.episodes["ended"][0]:
        engine.step_unseen()
        stage.show(GAME.describe(engine.state(), engine.setup, seat))
        stage.advance(0.2)
        if engine.episodes["steps"][0] % 12 == 0:
            stage.draw(surface)
            stage.scene.on_key(pygame.K_0 + engine.episodes["steps"][0] // 12 % 4)
            stage.scene.map_open = engine.episodes["steps"][0] % 60 == 0
    assert stage.result.title in ("The survivors win", "The plague wins")
