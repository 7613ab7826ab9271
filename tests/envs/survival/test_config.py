"""Scenes, names, levels, and what is refused."""

import gymnasium
import pytest
from survival_scenes import ID, deal, hero, item, of

import playfield
from playfield import InputError

SCENE = """
width = 5
height = 4
shuffle_turns = false
heroes = [
  { name = "Ada", health = 50, power = 10, x = 0, y = 0 },
  { name = "Борис", health = 40, power = 12, x = 4, y = 3 },
]
consumables = [{ kind = "mushroom", level = 3, x = 1, y = 0 },
  { kind = "Broccoli", level = 3, x = 2, y = 0 },
  { kind = "beer", level = 3, x = 3, y = 0 }]
"""


def views(count, **options):
    batch = playfield.make_batch("survival", count, preset="none", **options)
    batch.reset(seed=0)
    return [batch.describe(env) for env in range(count)]


def cells(view):
    return of(view["heroes"] + view["consumables"], "x", "y")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_scene_from_a_file(tmp_path, encoding):
    (tmp_path / "scene.toml").write_text(SCENE, encoding=encoding, newline="\r\n")
    env = gymnasium.make(ID, config=tmp_path / "scene.toml", render_mode="ansi").unwrapped
    env.reset(seed=0)
    view = env.describe()
    assert of(view["heroes"], "name", "initial", "health", "power", "x", "y", "alive") == [
        ("Ada", "Ad", 50, 10, 0, 0, True),
        ("Борис", "Бо", 40, 12, 4, 3, True),
    ]
    assert of(view["consumables"], "kind", "level", "x", "y")[0] == ("mushroom", 3, 1, 0)
    assert view["winner"] is None
    assert [line.split() for line in env.render().splitlines()[1:5:3]] == [
        ["Ad", "M3!", "B3", "B3!", "."],
        [".", ".", ".", ".", "Бо"],
    ]


@pytest.mark.parametrize(
    ("name", "initial"),
    [
        ("李小龙", "李小"),
        ("E\u0301va", "Év"),
        ("किरण", "किर"),
        ("O'Neil", "ON"),
        ("Q", "Q"),
        ("🙂", "🙂"),
    ],
)
def test_initials_in_any_script(name, initial):
    assert deal([hero(0, name=name), hero(1)]).describe()["heroes"][0]["initial"] == initial


def test_unnamed_heroes_get_names_and_initials_of_their_own():
    (view,) = views(1, config={"heroes": [{"name": "Adam"}, *[{}] * 20]})
    assert len(set(of(view["heroes"], "initial"))) == 21


def test_the_default_is_the_plain_game_and_starts_at_random():
    dealt = views(200)
    for view in dealt:
        assert (view["width"], view["height"], len(view["heroes"]), view["zone"]) == (
            16,
            16,
            8,
            None,
        )
        assert len(set(cells(view))) == len(cells(view)) > 8
        assert all(one["health"] > 0 and one["power"] > 0 for one in view["heroes"])
    food = [one for view in dealt for one in view["consumables"]]
    assert len(set(of(food, "kind", "level"))) == 6 * 5
    assert len({cell for view in dealt for cell in of(view["heroes"], "x", "y")}) > 250


def test_what_an_entry_leaves_out_is_drawn_and_a_full_field_fits():
    config = {
        "width": 3,
        "height": 2,
        "heroes": [{}, {"x": 0, "power": 7}, {"y": 1}],
        "consumables": [{"kind": "rice"}, {"level": 2, "x": 2, "y": 0}, {}],
    }
    dealt = views(100, config=config)
    assert all(len(set(cells(view))) == 6 for view in dealt)
    assert {of(view["heroes"], "x", "y", "power")[1] for view in dealt} == {(0, 0, 7), (0, 1, 7)}
    assert {of(view["heroes"], "x", "y")[2] for view in dealt} == {(0, 1), (1, 1), (2, 1)}
    fixed = [
        one for view in dealt for one in view["consumables"] if of([one], "x", "y") == [(2, 0)]
    ]
    assert set(of(fixed, "level")) == {2} and len(set(of(fixed, "kind"))) > 3


def test_splits_share_no_layout():
    config = {"width": 4, "height": 3, "heroes": 2, "consumables": 0}
    train, validation, test = (
        {tuple(cells(view)) for view in views(300, config=config, split=split)}
        for split in ("train", "validation", "test")
    )
    assert not (train & validation or train & test or validation & test)


@pytest.mark.parametrize("size", [(2, 1, 2), (512, 512, 1024), (32, 32, 1024)])
def test_the_smallest_and_the_largest_play(size):
    config = dict(zip(("width", "height", "heroes"), size, strict=True))
    batch = playfield.make_batch("survival", 1, preset="arena", config=config | {"sight": 7})
    batch.reset(seed=0)
    for _ in range(5):
        observations, *_ = batch.step(batch.engine.suggest("scripted"))
        assert abs(observations).max() <= 1 and abs(batch.state()).max() <= 1


@pytest.mark.parametrize(
    ("config", "reason"),
    [
        ({"width": 2, "height": 2, "heroes": 5}, "heroes: 5 heroes do not fit.*only 4 cells"),
        ({"consumables": 249}, "consumables: 249 consumables and 8 heroes do not fit"),
        ({"heroes": [hero(1), hero(1)]}, r"heroes\[1\]: is on the same cell as heroes\[0\]"),
        ({"heroes": [hero(1), {}], "consumables": [item("rice", 1, 1)]}, r"\[0\].*same cell"),
        ({"consumables": [item("rice", 1, 1)] * 2}, r"consumables\[1\].*same cell"),
        ({"consumables": [{"level": 6}]}, r"consumables\[0\].level: .* 5, not 6"),
        ({"consumables": [{"level": 0}]}, r"consumables\[0\].level: .* 1, not 0"),
        ({"consumables": [{"kind": "brocoli"}]}, "Did you mean 'broccoli'"),
        ({"heroes": [{}, {"health": 0}]}, r"heroes\[1\].health: .* 1, not 0"),
        ({"heroes": [{"power": -1}, {}]}, r"heroes\[0\].power: .* 1, not -1"),
        ({"heroes": [{"power": True}, {}]}, r"heroes\[0\].power: should be a number, not true"),
        ({"heroes": [{"helth": 1}, {}]}, "Did you mean 'health'"),
        ({"heroes": [{"name": "a\nb"}, {}]}, r"heroes\[0\].name: should be one line"),
        ({"heroes": [hero(16), {}]}, r"heroes\[0\].x: 16 is off the field"),
        ({"height": 2, "heroes": [{"x": 3}] * 3}, "column 3 has no free cell"),
        ({"width": 2, "heroes": [{"y": 3}] * 3}, "row 3 may have no free cell"),
        ({"health": 0}, "health: should be a whole number above 0"),
        ({"health": [9, 3]}, r"health: should be \[low, high\]"),
        ({"heroes": 1}, "heroes: there must be from 2 to 1,024, not 1"),
        ({"heroes": 1025, "width": 512}, "not 1,025"),
        ({"heroes": "many"}, "heroes: should be a count or a list"),
        ({"fair_starts": True, "heroes": 6}, "fair_starts: needs 2, 4 or 8 heroes"),
        ({"fair_starts": True, "height": 9}, "fair_starts: needs a square field"),
        ({"fair_starts": True, "heroes": [{}, {}]}, "fair_starts: needs counts"),
        ({"fair_starts": True, "consumables": 9}, "fair_starts: needs the same number"),
        ({"fair_starts": True, "consumables": 224}, "fair_starts: needs a larger field"),
        ({"health": [True, 9]}, r"health\[0\]: should be a number"),
        ({"heroes": [{"name": "\x1b[2J"}, {}]}, "should be one line of visible text"),
        ({"width": 513}, "width: .* 512"),
    ],
)
def test_an_impossible_config_is_refused_with_the_reason(config, reason):
    with pytest.raises(InputError, match=reason):
        gymnasium.make(ID, config=config)


def test_a_level_sets_the_scene_the_field_and_the_seats():
    (view,) = views(1, level={"heroes": [{"name": "Zed", "x": 3}, *[{}] * 7], "consumables": 2})
    assert (of(view["heroes"], "name", "x")[0], len(view["consumables"])) == (("Zed", 3), 2)
    scene = {"heroes": 3, "width": 9, "height": 5}
    for hints in (True, False):
        by_level, by_config = (
            gymnasium.make(ID, hints=hints, **{key: scene}) for key in ("level", "config")
        )
        assert by_level.reset(seed=0)[0].tolist() == by_config.reset(seed=0)[0].tolist()
    with pytest.raises(InputError, match="off the field"):
        gymnasium.make(ID, level={"consumables": [item("rice", 1, 16)]})


def test_a_replay_keeps_its_level(tmp_path):
    env = gymnasium.make(ID, preset="arena", level="larders").unwrapped
    env.reset(seed=0)
    env.step(0)
    env.save_replay(tmp_path / "game.json")
    assert playfield.Replay.load(tmp_path / "game.json").verify().describe() == env.describe()
