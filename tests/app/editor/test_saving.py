"""Save changes what was edited, and keeps the rest of a file as its author wrote it."""

import json
import random
import re
import shutil
import tomllib
from pathlib import Path

import pygame
import pytest
from editing import edit_at_random, open_file, opener, paint
from visitor import SHIPPED

from playfield.app.editor import level_text
from playfield.app.editor.level_text import parsed, rewritten
from playfield.app.menus.levels import shipped_levels
from playfield.core.registry import load_game
from playfield.core.setup import Setup

SAMPLES = Path(__file__).with_name("levels")
DUNGEON = "treasure-dungeon"


def comments_in(text):
    return sorted(re.findall(r"(?:^| )(# .*)", text, re.MULTILINE))


def open_sample(me, name, sample):
    file = Path(shutil.copy(SAMPLES / sample, "."))
    open_file(me, name, file)
    return file, file.read_text()


def cell_of(me, room_id):
    rooms = me.page.document.data["rooms"]
    rooms = rooms.values() if isinstance(rooms, dict) else rooms
    return next(tuple(room["xy"]) for room in rooms if room["id"] == room_id)


def dig_above(me, room_id):
    x, y = cell_of(me, room_id)
    paint(me, "Room", (x, y), (x, y - 1))


def test_a_list_of_rooms_stays_a_list_with_its_comments_and_its_start(me):
    file, _ = open_sample(me, DUNGEON, "dungeon-list.toml")
    dig_above(me, "porch")
    paint(me, "Erase", cell_of(me, "vault"))
    me.click("Save")
    assert re.sub(r"xy = .*\n", "", file.read_text()) == (
        '# My crypt as a list\nstart = "porch"\n# the porch\n[[rooms]]\nid = "porch"\n'
        'type = "empty"  # nothing here\nroom_ids = ["way out", 1]\n\n'
        "# the vault\n# the prize\n\n"
        '# the way out\n[[rooms]]\nid = "way out"\ntype = "exit"  # daylight\n'
        'room_ids = ["porch"]\n\n'
        '[[rooms]]\nid = 1\ntype = "empty"\nexit = false\nroom_ids = ["porch"]\n'
    )
    assert Setup.create(load_game(DUNGEON), level=file).level.first_room == "porch"


def test_a_comment_stays_with_its_room(me):
    file, before = open_sample(me, DUNGEON, "dungeon-commented.toml")
    dig_above(me, 1)
    me.click("Save")
    new_room = '\n[rooms.4]\nid = 4\ntype = "empty"\nexit = false\nroomIds = [1]\n'
    wanted = before.replace("[2, 3]", "[2, 3, 4]") + new_room
    assert re.sub(r"xy = .*\n", "", file.read_text()) == wanted


def test_the_keys_inside_a_chest_and_a_monster_stay(me):
    file, _ = open_sample(me, DUNGEON, "dungeon-noted.json")
    dig_above(me, 1)
    paint(me, "Legendary chest", cell_of(me, 2))
    me.click("Save")
    saved = json.loads(file.read_text())
    assert (saved["comment"], saved["rooms"]["1"]["note"]) == ("My crypt", "porch")
    assert saved["rooms"]["2"]["chest"] == {"rarity": "LEGENDARY", "note": "the prize"}
    assert saved["rooms"]["3"]["monster"] == {"type": "BOSS", "name": "Old Ember"}


def test_the_closing_comment_and_that_of_a_default_value_stay(me):
    file, before = open_sample(me, "gem-defense", "gem-commented.toml")
    me.click("Waves tab", "Wave <", "Delete wave", "Health ×")
    me.press(pygame.K_a, mod=pygame.KMOD_LCTRL)
    me.type("1")
    me.click("Save")
    last_wave = '[[waves]]\nhealth = 2  # double\ngroups = [{ enemy = "grunt", count = 12 }]\n'
    assert file.read_text() == before.replace("1.5", "1").replace(last_wave, "# double\n")


def test_a_hash_in_a_string_is_no_comment():
    lines = "b = '''\n# z\n'''\n"
    text = f'a = "x # y"\t# one\n{lines}c = [ # two\n  # three\n] # four\nd = "\\""'
    data = tomllib.loads(text)
    assert rewritten(text, data, ".toml") == text + "\n"
    assert rewritten(text, {"b": data["b"]}, "") == f"# one\n{lines}# two\n  # three\n# four\n"


def test_a_new_file_has_a_table_for_each_room():
    rooms = {"1": {"roomIds": [2, 3]}, "2": {"chest": {"rarity": "RARE"}}}
    assert rewritten("", {"rooms": rooms}, ".toml") == (
        '[rooms.1]\nroomIds = [2, 3]\n\n[rooms.2]\nchest = { rarity = "RARE" }\n'
    )


def test_a_file_that_is_not_quite_toml_keeps_its_comments_on_top():
    assert rewritten("```toml\na = 1 # one\n# two\n```\n", {"a": 2}, "") == "# one\n# two\na = 2\n"


HEADINGS = {  # of the samples' rooms
    "[rooms.2]": "# the vault\n",
    "[rooms.3]": "# the lair\n",
    '[[rooms]]\nid = "vault"': "# the vault\n",
    '[[rooms]]\nid = "way out"': "# the way out\n",
}
FILES = [(DUNGEON if "dungeon" in it.name else "gem-defense", it) for it in SAMPLES.iterdir()]
FILES = sorted(FILES) + [(it, None) for it in SHIPPED]


@pytest.mark.parametrize(("name", "file"), FILES, ids=lambda it: getattr(it, "name", it))
def test_random_edits_are_saved_as_they_are_and_lose_no_comment(me, name, file, monkeypatch):
    opened = opener(me, name)
    file = file or next(reversed(shipped_levels(load_game(name))), None)
    if file:  # writing it anew would also keep the comments, but not in their places
        monkeypatch.setattr(level_text.tomlkit, "document", None)
    for seed in range(4):
        dice = random.Random(seed)
        data = (opened.file(file) if file else opened.new()).data
        text = first = file.read_text() if file else ""
        rooms = list(HEADINGS)
        for _ in range(12):
            edit_at_random(opened.editor, data, dice)
            text = rewritten(text, data, file.suffix if file else opened.editor.suffix)
            assert parsed(text) == data
            rooms = [room for room in rooms if room in text]
            assert all(HEADINGS[room] + room in text for room in rooms)
        assert comments_in(text) == comments_in(first)
        assert ("My crypt" in text) == ("My crypt" in first)
