"""The first-person view: its controls, its picture, and that it keeps the game's secrets."""

import copy
import math

import numpy as np
import pygame
import pytest
from plague_player import PACKAGE, Player, read
from villages import DOCTOR, NORTH, WEST, Scene, started

from playfield.envs.plague_doctor import GAME
from playfield.render.canvas import Canvas
from playfield.render.plague_doctor.first_person.resolution import BUDGET, WIDTHS, Resolution
from playfield.render.plague_doctor.queries import Pose, place_of
from playfield.render.preferences import preferences
from playfield.render.scene import Chances
from playfield.render.stage.stage import Stage, scene_class

MIDDLE = np.s_[200:440, 60:300]  # of a 640 x 360 picture, clear of the panels
GROUND = np.s_[200:440, 260:310, 0]  # the red of what lies just ahead


@pytest.fixture(scope="module", autouse=True)
def compiled():
    scene_class(PACKAGE).prepare()


def through_eyes(scene, seat=0):
    return Player(scene, seat, first_person=True)


def test_a_person_starts_in_the_first_person_and_a_key_switches():
    stage, surface = Stage(PACKAGE, [0], audible=False), pygame.Surface((320, 180), 0, 32)
    stage.show(Scene().view(0))
    stage.draw(surface)
    assert stage.captures_mouse
    stage.paused = True
    assert not stage.captures_mouse
    stage.paused = False
    stage.handle(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_c))
    stage.draw(surface)
    assert not stage.captures_mouse
    assert not preferences.first_person


@pytest.mark.parametrize("degrees", [0, 10, 22, 131, 290])
def test_forward_is_the_way_that_one_looks(degrees):
    scene = Scene()
    scene.put(0, 20, 14)
    player = through_eyes(scene)
    player.look(degrees / 0.12)
    player.key("w")
    player.run(40)
    x, y = scene.place(0)
    assert math.hypot(x - 20, y - 14) > 3.4
    assert math.degrees(math.atan2(y - 14, x - 20)) % 360 == pytest.approx(degrees, abs=1)
    assert scene.state.players[0].facing == round(degrees / 11.25)


def test_the_settings_change_the_mouse_and_the_light():
    scene = Scene()
    scene.put(0, 20, 14)
    turns, lights = [], []
    for setting in (0, 5, 10):
        preferences.mouse_speed = preferences.brightness = setting
        player = through_eyes(scene)
        lights.append(player.picture()[MIDDLE].mean())
        player.look(100)
        turns.append(player.stage.scene.look.yaw)
    assert 0 < 2 * turns[0] < turns[1] < turns[2] / 2
    assert 0 < 1.5 * lights[0] < lights[1] < lights[2] / 1.5


def test_the_thing_aimed_at_is_named_taken_and_then_seen_in_the_hand():
    scene = Scene()
    scene.put(0, 20, 14)
    scene.lay("candle", 20, 15.2)
    player = through_eyes(scene)
    assert "Pick up" not in player.read()
    player.look(90 / 0.12)
    player.run(2)
    assert "Pick up the candle" in player.read()
    player.tap("e")
    dark = player.picture()[GROUND].mean()
    player.tap(pygame.BUTTON_LEFT)
    assert scene.view()["you"]["slots"][0] == {"kind": "candle", "lit": True}
    assert player.picture()[GROUND].mean() > 1.5 * dark


def test_a_prop_of_another_survivor_says_so():
    scene = Scene()
    scene.at_task(0, "coffin", owner=1)
    assert "belongs to another survivor" in through_eyes(scene).read()
    scene.at_task(0, "coffin")
    assert "belongs to another survivor" not in through_eyes(scene).read()


@pytest.mark.parametrize(("x", "seen"), [(3.6, True), (2.5, False)])
def test_the_doctor_sees_through_a_wall_only_when_he_stands_against_it(x, seen):
    scene = Scene()
    scene.put(DOCTOR, x, 5.5)
    empty = through_eyes(scene, DOCTOR).picture()
    scene.put(0, 6.5, 5.5)
    changed = (through_eyes(scene, DOCTOR).picture() != empty).any(2)[MIDDLE].sum()
    assert changed > 1000 if seen else changed == 0


@pytest.mark.parametrize("place", [(26.5, 14), (17, 14)], ids=["in the dark", "behind"])
def test_moving_what_the_seat_cannot_see_changes_no_pixel(place):
    scene = Scene()
    scene.put(0, 20, 14)
    before = through_eyes(scene).picture()
    scene.put(1, *place, WEST)
    scene.lay("crowbar", place[0], place[1] + 0.5)
    assert (through_eyes(scene).picture() == before).all()
    scene.put(1, 23, 14, WEST)
    assert (through_eyes(scene).picture() != before).any()


def both_pictures(view):
    """The first person and the view from above, with no panels."""
    scene = scene_class(PACKAGE)(view)
    scene.first_person, you = True, view["you"]
    poses = [
        Pose(it, place_of(view, it), 360 * it["facing"] / 32, False, 0) for it in view["figures"]
    ]
    own = next(pose for pose in poses if pose.figure["seat"] == you["seat"])
    eyes, above = (Canvas(pygame.Surface((320, 180), 0, 32)) for _ in range(2))
    scene.picture.camera.follow(own, you["seat"] == DOCTOR, None, 0, 0)
    scene.picture.draw(eyes, view, you, poses, 0, 0, 0)
    scene.overhead.draw(above, view, you, poses, 0, 0)
    return [pygame.image.tobytes(canvas.surface, "RGB") for canvas in (eyes, above)]


def assert_both_show(view):
    """Takes each thing out of the view in turn. Returns how many the first person showed."""
    (eyes, above), shown = both_pictures(view), 0
    for key in ("figures", "props", "items"):
        for index, thing in enumerate(view[key]):
            if thing.get("seat") != view["you"]["seat"]:
                without = both_pictures(view | {key: view[key][:index] + view[key][index + 1 :]})
                assert without[0] == eyes or without[1] != above, thing
                shown += without[0] != eyes
    return shown


def test_all_that_the_first_person_shows_is_shown_from_above():
    engine, shown = started(1, "scripted", "scripted"), 0
    for step in range(121):
        engine.step_unseen()
        for seat in (0, DOCTOR) if step % 30 == 0 else ():
            shown += assert_both_show(GAME.describe(engine.state(), engine.setup, seat))
    assert shown >= 5


def test_the_farthest_thing_in_sight_is_on_screen_from_above_too():
    scene = Scene()
    scene.put(0, 15.5, 19.5, NORTH)
    scene.lay("lantern", 15.5, 9.5, lit=True)
    scene.put(1, 15, 8.7)
    assert assert_both_show(scene.view(0)) == 2


def test_the_hints_in_a_view_are_drawn_in_neither_picture():
    scene = Scene()
    scene.at_task(0, "potion")
    view = scene.view(0)
    bare = copy.deepcopy(view)
    bare["you"]["lead"] = None
    for flag in bare["map"]["flags"]:
        flag["kind"] = None
    assert bare != view
    assert both_pictures(bare) == both_pictures(view)


def test_a_replay_keeps_the_camera_through_a_seek_and_an_observer_can_use_it():
    scene, surface = Scene(), pygame.Surface((320, 180), 0, 32)
    stage = Stage(PACKAGE, audible=False)
    stage.show(scene.view(None))
    assert stage.scene.picture is None
    stage.handle(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_c))
    stage.show(scene.view(None), cut=True)
    stage.chances = Chances(0, np.full(53, 0.1))
    assert "Chances" in read(stage, surface)
    assert stage.scene.picture.camera.place[:2] == pytest.approx(scene.place(0))
    assert not stage.captures_mouse


def test_an_observer_sees_only_the_flags_of_the_survivor_followed():
    stage, surface = Stage(PACKAGE, audible=False), pygame.Surface((1280, 720), 0, 32)
    stage.show(Scene().view(None))
    stage.scene.map_open = True

    def red_pixels():
        assert "Your" not in read(stage, surface)
        sheet = pygame.surfarray.array3d(surface)[262:1126, 64:624]
        return (sheet == (240, 84, 92)).all(2).sum()

    everyones = red_pixels()
    stage.scene.on_key(pygame.K_2)
    assert red_pixels() / everyones == pytest.approx(3 / 12, abs=0.03)
    assert "Their task" in read(stage, surface)


@pytest.mark.parametrize("size", [(1, 1), (333, 777), (2560, 1440)])
def test_any_window_size_and_any_pitch_can_be_drawn(size):
    player = through_eyes(Scene())
    player.surface = pygame.Surface(size, 0, 32)
    for down in (-5000, 5000):
        player.look(700, down)
        player.run(1)
        assert player.surface.get_at((size[0] // 2, size[1] // 2))[:3] != (0, 0, 0)


@pytest.mark.parametrize(("cost", "width"), [(0.1, 1280), (0.9, 640), (1.2, 512), (9, 400)])
def test_the_resolution_settles_at_the_most_that_the_cpu_can_draw_in_time(cost, width):
    resolution = Resolution()
    for _ in range(400):
        resolution.note(cost * BUDGET * (resolution.width / WIDTHS[2]) ** 1.7)
    assert resolution.width == width
