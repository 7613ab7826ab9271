"""What is drawn is what is played, in the editor and with `--level` alone."""

import json
import shutil
from pathlib import Path

import pytest
from editing import new_level, open_file, paint
from visitor import SHIPPED

import playfield
from playfield.core.engine.match import Match
from playfield.core.errors import InputError
from playfield.core.registry import load_game
from playfield.core.setup import Setup
from playfield.scripts.main import main

DUNGEON = "treasure-dungeon"
RELEASED = Path(__file__).parents[2] / "released" / "editor"


def map_of(level):
    match = Match(Setup.create(load_game(DUNGEON), level=level))
    match.reset(0)
    return {key: (it["x"], it["y"]) for key, it in match.describe(None)["map"].items()}


def test_a_dungeon_is_played_as_it_was_drawn(me):
    page = new_level(me, DUNGEON)
    paint(me, "Room", (3, 3), (3, 1), (2, 1))
    me.click("Save", "Play")
    assert {it["direction"] for it in me.scene.view["doors"]} == {"north", "east"}
    row = {str(1 + x): (x, 0) for x in range(4)}
    drawn = row | {"5": (0, -1), "6": (0, -2), "7": (-1, -2)}
    assert map_of(page.document.path) == drawn
    assert map_of(me.match.setup.to_plain()["level"]) == drawn, "as a replay holds it"


def test_a_dungeon_with_no_places_is_shown_as_it_plays(me):
    file = shutil.copy(Path(__file__).with_name("levels") / "dungeon-noted.json", ".")
    played = map_of(file)
    open_file(me, DUNGEON, Path(file))
    me.click("Save")
    assert '"xy"' in Path(file).read_text() and map_of(file) == played


@pytest.mark.parametrize(("xy", "reason"), [([1, 1], "1 and 2 have the same"), ("a", "2 needs a")])
def test_each_room_needs_a_place_of_its_own(xy, reason):
    rooms = {1: {"roomIds": [2], "xy": [1, 1]}, 2: {"roomIds": [1], "exit": True, "xy": xy}}
    with pytest.raises(InputError, match=reason):
        map_of({"rooms": rooms})


def test_a_place_may_be_written_as_text_or_with_a_point(me, tmp_path):
    rooms = {1: {"roomIds": [2], "xy": ["1", 1.0]}, 2: {"roomIds": [1], "exit": 1, "xy": [1, "0"]}}
    (file := tmp_path / "d.json").write_text(json.dumps({"rooms": rooms}))
    assert map_of(file) == {"1": (0, 0), "2": (0, -1)}
    assert open_file(me, DUNGEON, file).document.data["rooms"]["2"]["xy"] == [1, 0]


def test_a_released_dungeon_plays_as_it_did_until_its_draft_is_saved(me, folder):
    played = {
        "1": (0, 0),
        "2": (1, 0),
        "3": (2, 0),
        "4": (3, 0),
        "5": (0, 1),
        "6": (0, 2),
        "7": (1, 2),
    }
    assert map_of(RELEASED / "dungeon.json") == played
    shutil.copytree(RELEASED / "drafts", folder / "drafts")
    me.click("Start", "Treasure Dungeon", "Your levels", "Edit 1", "Save")
    assert map_of(me.page.document.path)["5"] == (0, -1)


def test_a_wave_keeps_its_gate_when_gates_come_and_go(me):
    page = new_level(me, "gem-defense")

    def gates():
        return [wave["groups"][0].get("gate", 1) for wave in page.document.data["waves"]]

    paint(me, "Gate", (6, 1))
    assert gates() == [2, 2]
    me.click("Waves tab", "Gate <")
    paint(me, "Gate", (6, 0))
    assert gates() == [2, 3]
    paint(me, "Road", (6, 1))
    assert gates() == [1, 2] and not page.problem


def test_a_smaller_field_leaves_nothing_outside_it(me):
    page = new_level(me, "survival")
    paint(me, "Pizza", (14, 0), (15, 0))
    paint(me, "Hero", (3, 15))
    me.click("Width <", "Height <")
    assert [it["x"] for it in page.document.data["consumables"]] == [14]
    assert not page.problem and not any(page.document.data["heroes"])


def test_food_that_a_file_has_outside_its_field_can_be_cleared(me, tmp_path):
    (file := tmp_path / "f.json").write_text(json.dumps({"width": 8, "consumables": [{"x": 9}]}))
    assert "off the field" in open_file(me, "survival", file).problem
    me.click("Clear what is outside the field")
    assert not me.page.problem


@pytest.mark.parametrize("name", SHIPPED)
def test_the_editor_plays_the_benchmarks_rules_whatever_the_set_up_page_says(me, name):
    chosen = {"Difficulty": "easy", "Torch": False, "Rules": None, "Match": "duel"}
    me.app.remember_choices(name, chosen)
    page = new_level(me, name)
    me.click("Save", "Play")
    alone = Setup.create(load_game(name), level=page.document.path)
    assert me.match.setup.to_plain() == alone.to_plain()


def test_how_hard_gives_the_score_that_eval_gives(me):
    page = new_level(me, DUNGEON)
    paint(me, "Boss monster", (5, 3))
    me.click("Save", "How hard?")
    bot, chance = playfield.evaluate(DUNGEON, ["scripted", "random"], level=page.document.path)
    assert (page.trial.bot, page.trial.random) == (bot["score"], chance["score"])


def test_edit_takes_web(monkeypatch, capsys):
    opened = []
    monkeypatch.setattr("playfield.web.pages._server", None)
    monkeypatch.setattr("playfield.render.stage.window.BaseWindow.in_browser", False)
    monkeypatch.setattr("playfield.app.shell.shell.App.run", lambda app: opened.append(app) or [])
    with pytest.raises(SystemExit, match="0"):
        main(["edit", "survival", "new.toml", "--web-port", "0"])
    window = opened[0].window
    window.close()
    window.page.server.close()
    assert window.page.url in capsys.readouterr().out
    assert opened[0].page.document.name == "new.toml"
