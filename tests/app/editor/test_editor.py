import json
import tomllib

import pygame
import pytest
from editing import new_level, open_file, opener, paint
from hands import post
from visitor import SHIPPED

from playfield.app.editor.trial import Trial
from playfield.app.menus.catalogue import menu_of
from playfield.app.menus.levels import shipped_levels
from playfield.core.errors import InputError
from playfield.core.registry import load_game
from playfield.core.setup import Setup

CTRL = pygame.KMOD_LCTRL
LEVEL = """\
# Made for Tuesday's class.
name = "Straight"  # as on the board

# The road:
map = '''
#oo##
S===B
#####
'''

# An easy start.
[[waves]]
groups = [{ enemy = "grunt", count = 2 }]

# A quick one.
[[waves]]
groups = [{ enemy = "runner", count = 3 }]

# The boss wave.
[[waves]]
health = 2.0  # twice the usual
groups = [
  { enemy = "knight", count = 1 },  # slow
]
"""


def rows(me):
    return me.page.document.data["map"].split()


@pytest.fixture
def file(tmp_path):
    (file := tmp_path / "мой уровень.toml").write_text(LEVEL, "utf-8")
    return file


@pytest.mark.parametrize("name", SHIPPED)
def test_a_new_level_plays_at_once_is_saved_and_appears_in_the_menus(me, folder, name):
    page = new_level(me, name)
    assert page.problem == ""
    me.check_layout()
    me.click("Play")
    played = me.match.setup.level
    me.app.pop()
    me.wait()
    me.click("Save")
    (saved,) = (folder / "levels" / name).iterdir()
    assert Setup.create(load_game(name), level=saved).level == played is not None
    me.click("Back", "Back")
    if menu_of(name).campaign:
        me.click("Random map")
    me.click("Level <")
    assert "Yours: my-level" in me.read()
    me.click("Play")
    assert me.match.setup.level == played


def test_a_stroke_has_no_gaps_and_is_one_step_to_undo(me, file):
    open_file(me, "gem-defense", file)
    paint(me, "Plot", (0, 2), (4, 2))
    assert rows(me) == ["#oo##", "S===B", "ooooo"]
    me.press(pygame.K_z, mod=CTRL)
    assert rows(me) == ["#oo##", "S===B", "#####"] and not me.find("Undo").enabled
    me.click("Redo")
    paint(me, "Base", (3, 1))
    assert rows(me) == ["#oo##", "S==B=", "ooooo"], "there is one base, so it moves"
    post(pygame.KEYDOWN, key=pygame.K_LSHIFT)
    paint(me, "Open ground", (1, 0), (2, 2))
    assert rows(me) == ["#..##", "S..B=", "o..oo"]


def test_a_blocked_road_is_reported_as_it_is_drawn(me, file):
    open_file(me, "gem-defense", file)
    paint(me, "Road", (2, 1), button=pygame.BUTTON_RIGHT)
    assert "the gate at row 2, column 1 has no route" in me.read()
    assert not me.find("Play").enabled
    me.click("Undo")
    assert me.find("Play").enabled


def test_saving_changes_only_what_was_edited_and_keeps_every_comment(me, file):
    open_file(me, "gem-defense", file)
    me.click("Waves tab", "Count")
    me.press(pygame.K_a, mod=CTRL)
    me.type("12")
    me.press(pygame.K_s, mod=CTRL)
    assert file.read_text("utf-8") == LEVEL.replace("count = 2", "count = 12")
    me.click("Wave >", "Delete wave", "Add group", "Add wave")
    paint(me, "Plot", (1, 2))
    me.click("Save")
    text = file.read_text("utf-8")
    comments = [line[line.index("# ") :] for line in LEVEL.splitlines() if "# " in line]
    assert [comment for comment in comments if comment not in text] == []
    assert "# The boss wave.\n[[waves]]\nhealth = 2.0" in text
    waves = tomllib.loads(text)["waves"]
    assert [[group["enemy"] for group in wave["groups"]] for wave in waves] == [
        ["grunt"],
        ["knight", "grunt"],
        ["knight", "grunt"],
    ]
    assert str(file) in me.app.settings.level_files["gem-defense"]


def test_a_number_that_is_out_of_range_is_refused_with_the_range(me, file):
    open_file(me, "gem-defense", file)
    me.click("Width")
    me.type("00")
    me.press(pygame.K_RETURN)
    assert "Width: give a whole number from 2 to 16" in me.read() and len(rows(me)[0]) == 5


def test_unsaved_work_outlives_a_closed_window_and_a_killed_one(visit, file):
    me = visit()
    open_file(me, "gem-defense", file)
    paint(me, "Plot", (1, 2))
    me.wait(30)  # and then the process is killed
    other = visit()
    open_file(other, "gem-defense", file)
    assert rows(other)[2] == "#o###"
    paint(other, "Plot", (2, 2))
    other.close()
    assert file.read_text("utf-8") == LEVEL

    me = visit()
    me.click("Start", "Gem Defense", "Your levels", "Edit 1")
    assert rows(me)[2] == "#oo##"
    me.click("Save", "Back")
    assert "# The road:" in file.read_text("utf-8") and "not saved" not in me.read()


def test_a_file_that_changed_meanwhile_is_kept_beside_the_save(me, file):
    open_file(me, "gem-defense", file)
    paint(me, "Plot", (1, 2))
    file.write_text(theirs := LEVEL + "# A late note.\n", "utf-8")
    me.click("Save")
    assert file.with_name(f"{file.name}.backup").read_text("utf-8") == theirs


def test_a_shipped_level_is_saved_as_a_copy(me, folder):
    shipped = shipped_levels(load_game("squad-defense"))[0]
    before = shipped.read_bytes()
    open_file(me, "squad-defense", shipped)
    me.click("Squad tab", "Wren", "Save")
    copied = folder / "levels" / "squad-defense" / "my-the-gatehouse.toml"
    assert tomllib.loads(copied.read_text())["squad"] == ["brann", "juniper"]
    assert shipped.read_bytes() == before


def test_a_level_with_a_fault_opens_unless_it_cannot_be_drawn(me, file):
    file.write_text(LEVEL.replace('"knight"', '"night"'))
    assert "Wave 3, group 1, enemy: unknown enemy" in open_file(me, "gem-defense", file).problem
    file.write_text("map = 3\nwaves = 4")
    with pytest.raises(InputError, match="map: should be a valid string"):
        opener(me, "gem-defense").file(file)


def test_rooms_are_dug_and_a_dungeon_keeps_keys_that_are_not_ours(me, tmp_path):
    rooms = [
        {"ID": 1, "id": 1, "room_ids": [2], "note": "hall", "x": 2, "y": 2},
        {"id": 2, "type": "Exit", "room_ids": [1], "x": 3, "y": 2},
    ]
    (file := tmp_path / "d.json").write_text(json.dumps({"_comment": "Hi", "rooms": rooms}))
    open_file(me, "treasure-dungeon", file)
    paint(me, "Room", (2, 2), (2, 4))
    paint(me, "Boss monster", (2, 4))
    paint(me, "Door", (2, 2), (3, 2))
    assert "No exit can be reached" in me.read()
    paint(me, "Door", (2, 4), (3, 2))
    me.click("Save")
    saved = json.loads(file.read_text())
    assert (saved["_comment"], saved["rooms"][0]["note"]) == ("Hi", "hall")
    level = Setup.create(load_game("treasure-dungeon"), level=file).level
    assert [room.doors for room in level.rooms] == [(3,), (4,), (1, 4), (3, 2)]
    assert level.rooms[3].content.name == "BOSS_MONSTER"


def test_heroes_and_food_start_where_they_were_painted(me):
    new_level(me, "survival")
    paint(me, "Hero", (1, 1))
    paint(me, "Hero", (1, 1), (2, 3))
    paint(me, "Pizza", (5, 5), (6, 5))
    me.click("Heroes <", "Width <", "Save")
    saved = Setup.create(load_game("survival"), level=me.page.document.path)
    me.click("Play")
    view = me.scene.view
    assert me.match.setup.to_plain() == saved.to_plain()
    assert (view["width"], len(view["heroes"])) == (15, 7)
    assert (view["heroes"][0]["x"], view["heroes"][0]["y"]) == (2, 3)
    assert [(it.kind, it.x) for it in me.match.setup.level.consumables] == [
        ("pizza", 5),
        ("pizza", 6),
    ]


def test_a_game_with_no_editor_of_its_own_is_edited_key_by_key(me):
    page = new_level(me, "coin-run")
    assert "Cells: is missing" in page.problem
    me.click("Add a key")
    me.type("cells = [1, 2]")
    me.press(pygame.K_RETURN)
    me.click("Play")
    assert me.scene.view["coins"] == [1, 2]


def test_the_bot_finds_a_level_with_nowhere_to_build_very_hard(me, file):
    file.write_text(LEVEL.replace("#oo##", "#####").replace("count = 2", "count = 60"))
    open_file(me, "gem-defense", file)
    me.click("How hard?")
    assert "Very hard. In 500 games the bot scores" in me.read()
    assert Trial(1, 1, 0.8, "").verdict == "Very easy" != Trial(1, 0.2, 0.8, "").verdict


def test_a_draft_is_written_when_the_tab_hides_and_when_drawing_fails(me, file):
    page = open_file(me, "gem-defense", file)
    paint(me, "Plot", (1, 2))
    post(pygame.WINDOWHIDDEN)
    me.wait()
    assert "#o###" in opener(me, "gem-defense").drafts()[0].text
    paint(me, "Plot", (2, 2))
    me.app.on_fault, page.editor.draw = lambda fault: None, None
    me.wait()
    assert '#oo##\n"' in opener(me, "gem-defense").drafts()[0].text


def test_deleting_a_level_asks_first(me, folder):
    new_level(me, "gem-defense")
    me.click("Save", "Back")
    me.double_click("Remove 1")
    (saved,) = (folder / "levels" / "gem-defense").iterdir()
    me.click("Delete")
    assert not saved.exists()


def test_a_shipped_level_has_a_title_and_a_notice_never_hides_a_new_fault(me):
    me.click("Start", "Survival", "Level >")
    assert "Banquet" in me.read()
    me.click("Your levels")
    assert "Larders" in me.read()
    me.app.home()
    me.wait()
    new_level(me, "gem-defense")
    me.click("Save")
    paint(me, "Rock", (1, 2))
    assert me.page.problem and not me.app.notices
