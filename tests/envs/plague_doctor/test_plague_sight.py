"""Movement, sight and the map, on set scenes."""

import math

import pytest
from villages import DOCTOR, EAST, NORTH, WEST, Scene

from playfield.envs.plague_doctor.state import Act, Move


@pytest.mark.parametrize("seat", [0, DOCTOR])
@pytest.mark.parametrize("move", [Move.EAST, Move.NORTH_WEST])
def test_everyone_walks_and_sprints_at_the_configured_speed(seat, move):
    scene = Scene()
    role = scene.config.doctor if seat == DOCTOR else scene.config.survivor
    for sprint, speed in enumerate((role.walk, role.sprint)):
        scene.put(seat, 20, 15)
        scene.step(seat, move=move, sprint=sprint, ticks=30)
        assert math.dist(scene.place(seat), (20, 15)) == pytest.approx(speed, rel=0.02)


def test_sprinting_spends_stamina_and_rest_restores_it():
    scene = Scene()
    scene.put(0, 2, 15)
    scene.step(move=Move.EAST, sprint=1, ticks=4 * 30)
    assert scene.view()["you"]["stamina"] == 0
    x = scene.place(0)[0]
    scene.step(move=Move.EAST, sprint=1, ticks=30)
    assert scene.place(0)[0] - x == pytest.approx(scene.config.survivor.walk, rel=0.02)
    scene.step(ticks=7 * 30)
    assert scene.view()["you"]["stamina"] == 100


def test_a_wall_stops_a_walker_who_then_slides_along_it():
    scene = Scene()
    scene.put(0, 2.5, 4)
    scene.step(move=Move.EAST, sprint=1, ticks=60)
    assert scene.place(0) == pytest.approx((3.7, 4), abs=0.01)
    scene.step(move=Move.SOUTH_EAST, ticks=15)
    assert scene.place(0) == pytest.approx((3.7, 5), abs=0.06)


@pytest.mark.parametrize("y", [5.05, 5.5, 5.95])
def test_a_door_needs_no_fine_steering(y):
    scene = Scene()
    scene.put(0, 14, y)
    scene.step(move=Move.WEST, ticks=45)
    assert scene.place(0)[0] < 11


def test_sight_is_a_cone():
    scene = Scene()
    scene.put(0, 20, 14)
    for place, seen in (((23, 14), True), ((23, 16), True), ((20, 17), False), ((17, 14), False)):
        scene.put(1, *place)
        assert scene.sees(0, 1) == seen


@pytest.mark.parametrize("holder", [0, 1], ids=["with a light", "toward a light"])
def test_a_light_lengthens_sight(holder):
    scene = Scene()
    scene.give(holder, "lantern")
    scene.put(0, 20, 14)
    scene.put(1, 27, 14)
    assert not scene.sees(0, 1)
    scene.step(holder, Act.PRIMARY)
    assert scene.sees(0, 1)


def test_a_wall_casts_a_shadow():
    scene = Scene()
    scene.put(0, 2.5, 16, NORTH)
    scene.put(1, 3, 6.5)
    scene.lay("lantern", 5.5, 6.5, lit=True)
    assert not scene.sees(0, 1)
    scene.lay("lantern", 3, 4, lit=True)
    assert scene.sees(0, 1)


@pytest.mark.parametrize(
    ("seat", "x", "degrees", "target", "seen"),
    [
        (0, 2.5, EAST, 5.5, False),  # a pace from the wall
        (0, 3.69, EAST, 5.5, True),
        (0, 3.69, EAST, 10.5, False),  # only a little way
        (DOCTOR, 2.5, EAST, 5.5, False),
        (DOCTOR, 3.69, EAST, 10.5, True),
        (DOCTOR, 3.69, EAST, 14, True),  # out the other side
        (DOCTOR, 3.69, WEST, 5.5, False),
    ],
)
def test_sight_through_a_wall(seat, x, degrees, target, seen):
    scene = Scene()
    scene.put(seat, x, 4.5, degrees)
    scene.put(1, target, 4.5)
    assert scene.sees(seat, 1) == seen


@pytest.mark.parametrize("kind", ["candle", "lantern"])
@pytest.mark.parametrize("viewer", [0, DOCTOR])
def test_the_map_shows_a_light_and_never_the_survivor(kind, viewer):
    scene = Scene()
    scene.give(1, kind)
    scene.put(1, 6, 5)
    dark = scene.view(viewer)
    assert dark["map"]["lights"] == []
    scene.step(1, Act.PRIMARY)
    lit = scene.view(viewer)
    assert lit["map"] == dark["map"] | {"lights": [{"kind": kind, "x": 6 * 512, "y": 5 * 512}]}
    assert not scene.sees(viewer, 1)
    layout = scene.match.setup.plan.layout
    assert layout.take(scene.match.observe()[0][viewer], "lights")[:, 0].sum() == 1


@pytest.mark.parametrize(("act", "burns"), [(Act.PRIMARY, 0), (Act.SLOT_2, 0), (Act.DROP, 1)])
def test_a_light_goes_out_when_stowed_and_burns_on_when_dropped(act, burns):
    scene = Scene()
    scene.give(0, "candle")
    scene.step(act=Act.PRIMARY)
    scene.step(act=act)
    assert len(scene.view(DOCTOR)["map"]["lights"]) == burns


@pytest.mark.parametrize(
    ("place", "shown"),
    [((20, 12), True), ((6, 9.2), True), ((6, 8.5), False), ((6, 5), False), ((12.5, 5.5), False)],
    ids=["in the open", "just past the eaves", "along a house", "under a roof", "in a door"],
)
def test_the_map_shows_a_doctor_who_is_not_under_cover(place, shown):
    scene = Scene()
    scene.put(DOCTOR, *place)
    marks = [(one["x"] / 512, one["y"] / 512) for one in scene.view()["map"]["doctors"]]
    assert marks == [pytest.approx(place, abs=0.01)] * shown
    others = scene.match.setup.plan.layout.take(scene.match.observe()[0][0], "others")
    assert others[-1, 2] == shown


def test_flags_are_the_seats_own_and_the_doctor_has_none():
    scene = Scene()
    for seat in range(5):
        own = {(task.x, task.y) for task in scene.state.tasks if task.owner == seat}
        assert {(flag["x"], flag["y"]) for flag in scene.view(seat)["map"]["flags"]} == own
        assert len(own) == (0 if seat == DOCTOR else 3)


def test_nothing_says_which_flag_is_which_until_the_prop_is_seen():
    scene = Scene()
    before = scene.view(), scene.match.observe()[0][0].tolist()
    first, second, _ = (task for task in scene.state.tasks if task.owner == 0)
    first.kind, second.kind = second.kind, first.kind
    first.goal, second.goal = second.goal, first.goal
    scene.step(ticks=0)
    assert (scene.view(), scene.match.observe()[0][0].tolist()) == before
    scene.at_task(0, "coffin")
    assert "coffin" in [flag["kind"] for flag in scene.view()["map"]["flags"]]


def test_an_item_taken_out_of_sight_is_believed_in_until_its_place_is_seen():
    scene = Scene()

    def believed():
        layout = scene.match.setup.plan.layout
        return layout.take(scene.match.observe()[0][0], "items")[0, 2] > 0.4

    scene.put(0, 20, 14)
    scene.lay("candle", 23, 14)
    scene.step(degrees=WEST)
    scene.put(1, 24, 14, WEST)
    assert scene.step(1, Act.PICK_UP)
    assert believed()
    scene.step(degrees=EAST)
    assert not believed()
