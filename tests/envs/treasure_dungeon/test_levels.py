"""Dungeon files: as people save them, and broken."""

import json
import re

import pytest
from dungeons import SAMPLE, begin, dungeon, sample, walk
from games import future
from hypothesis import given
from hypothesis import strategies as st

from playfield import InputError

TEXT = SAMPLE.read_text()


def edited(change):
    data = sample()
    change(data["rooms"])
    return json.dumps(data)


def test_the_sample_is_written_back_byte_for_byte():
    assert json.dumps(begin(SAMPLE).describe()["dungeon"], indent=2) + "\n" == TEXT


def test_a_generated_dungeon_plays_the_same_from_its_file():
    for seed in range(5):
        generated = begin(seed=seed)
        loaded = begin(generated.describe()["dungeon"], seed)
        assert loaded.describe()["dungeon"] == generated.describe()["dungeon"]
        assert [step[:3] for step in future(loaded)] == [step[:3] for step in future(generated)]


SAVED = {
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.encode("utf-16"),
    "UTF-16 with no mark": TEXT.encode("utf-16-be"),
    "CRLF": TEXT.replace("\n", "\r\n"),
    "lower case": TEXT.lower(),
    "upper case": re.sub(r'"\w+"', lambda word: word[0].upper(), TEXT),
    "snake case": TEXT.replace("roomIds", "room_ids"),
    "ids as strings": re.sub(r"(?<= )(\d)(?=,?\n)", r'"\1"', TEXT),
    "ids as floats": re.sub(r"(?<= )(\d)(?=,?\n)", r"\1.0", TEXT),
    "flags as strings": TEXT.replace("true", '"True"').replace("false", '"false"'),
    "extra keys": TEXT.replace('"exit"', '"note": {"by": "me"}, "exit"').replace(
        "{", '{"version": "2.1",', 1
    ),
    "nulls": TEXT.replace('"type": "empty"', '"type": "empty", "chest": null'),
    "exit as a type": edited(lambda rooms: rooms["3"].update(type="exit", exit=False)),
    "rooms in reverse": json.dumps({"rooms": dict(reversed(sample()["rooms"].items()))}),
    "rooms as a list": json.dumps({"rooms": list(sample()["rooms"].values())}),
}


@pytest.mark.parametrize("how", SAVED)
def test_files_as_people_save_them_give_the_same_game(how, tmp_path):
    content, file = SAVED[how], tmp_path / "my.json"
    assert content != TEXT
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    env = begin(file)
    assert env.describe()["dungeon"] == sample()
    assert future(env) == future(begin(SAMPLE))


BROKEN = {
    "room 8 has a door to room 99, which is missing": edited(
        lambda r: r["8"]["roomIds"].append(99)
    ),
    "room 8 has a one-way door to room 1": edited(lambda r: r["8"]["roomIds"].append(1)),
    "room 4 has the unknown type 'monstr'. Did you mean 'monster'": edited(
        lambda r: r["4"].update(type="monstr")
    ),
    "room 5 has the unknown chest rarity 'RAER'. Did you mean 'RARE'": TEXT.replace("RARE", "RAER"),
    "room 6 has the unknown monster type 'ELF'": TEXT.replace("CHAMPION", "ELF"),
    "room 2 has the type 'treasure', so it needs a chest": edited(lambda r: r["2"].pop("chest")),
    "room 2 has the type 'empty', but holds a chest": edited(lambda r: r["2"].update(type="empty")),
    "room 7 needs a list": edited(lambda r: r["7"].pop("roomIds")),
    "room 7 has 9 doors": edited(lambda r: r["7"].update(roomIds=[6] * 9)),
    "room 7 has the id 8": edited(lambda r: r["7"].update(id=8)),
    "room 7 appears twice": edited(lambda r: r.update({"07": r["7"]})),
    "room 7: exit should be true or false": edited(lambda r: r["7"].update(exit="maybe")),
    "room 7, roomIds: an id is": edited(lambda r: r["7"].update(roomIds=[6.5])),
    "no exit can be reached from the start, room 1. Give": TEXT.replace("true", "false"),
    "No doors lead on to room 4": json.dumps(dungeon([(1, 2), (3, 4)], [4])),
    "start names room 12, which is missing": json.dumps(sample() | {"start": 12}),
    "start names room 3, which is an exit": json.dumps(sample() | {"start": 3}),
    "nowhere to start": json.dumps(dungeon([(1, 2)], [1, 2])),
    "there are no rooms": "{}",
    "line 6, column 7": TEXT.replace('"empty",', '"empty"', 1),
    "1,001 rooms, and the limit is 1,000": json.dumps(
        dungeon([(n, n + 1) for n in range(1000)], [5])
    ),
    "larger than the limit of 4 MiB": TEXT + " " * (4 << 20),
    "nested deeper than the limit of 32": '{"rooms": ' + "[" * 100_000,
}


@pytest.mark.parametrize("message", BROKEN)
def test_a_broken_file_is_refused_with_its_place(message, tmp_path):
    (file := tmp_path / "my.json").write_text(BROKEN[message])
    with pytest.raises(InputError, match=rf"my\.json.*{re.escape(message)}"):
        begin(file)


def test_the_start_is_named_or_else_the_lowest_id_that_is_not_an_exit():
    level = dungeon([(-5, 10), (10, 9), (9, 10**30), (9, "hall")], [-5])
    assert begin(level).describe()["room"] == 9
    env = begin(level | {"start": "hall"})
    assert env.describe()["dungeon"] == level | {"start": "hall"}
    assert walk(env, 9, 10**30, 9, 10, -5)[2]


def test_every_room_of_any_shape_gets_its_own_place_on_the_map():
    clique = [(a, b) for a in range(9) for b in range(a)]
    tree = [(n, (n - 1) // 7) for n in range(1, 1000)]
    for doors in (clique, tree, [(0, 1), (2, 3), (4, 5)]):
        spots = begin(dungeon(doors, [1])).describe()["map"].values()
        assert len({(spot["x"], spot["y"]) for spot in spots}) == len(spots)


def test_a_file_that_fits_a_grid_is_drawn_on_one():
    for seed in range(30):
        view = begin(begin(seed=seed, preset="torch").describe()["dungeon"]).describe()
        for name, room in view["dungeon"]["rooms"].items():
            for near in room["roomIds"]:
                here, there = view["map"][name], view["map"][str(near)]
                assert abs(here["x"] - there["x"]) + abs(here["y"] - there["y"]) == 1


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 9) | st.floats() | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["type", "rarity"]), inner)
    ),
    max_leaves=5,
)


@pytest.mark.parametrize("key", ["id", "type", "exit", "chest", "monster", "roomIds"])
@given(room=st.sampled_from("12345678"), value=ANY_JSON)
def test_any_value_is_read_or_refused(key, room, value):
    data = sample()
    data["rooms"][room][key] = value
    try:
        written = begin(data).describe()["dungeon"]
    except InputError as error:
        assert "room" in str(error)
    else:
        assert begin(written).describe()["dungeon"] == written
