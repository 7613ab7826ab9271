import re
import shutil

import gymnasium
import numpy as np
import pytest
from games import SHIPPED, make
from soak import holder, places

from playfield import InputError
from playfield.core.config import preset_names
from playfield.core.files.disk import read_table
from playfield.core.setup import Setup


def config_of(**options):
    return gymnasium.make("playfield/GemDefense-v0", **options).unwrapped.match.setup.config


def test_overrides_merge_over_the_preset_over_the_defaults():
    default, easy = config_of(), config_of(preset="easy")
    mine = config_of(preset="easy", config={"generator": {"plots": 0.9}, "lives": np.int64(3)})
    assert (mine.generator.plots, mine.lives) == (0.9, 3)
    assert mine.generator.waves == easy.generator.waves != default.generator.waves
    assert mine.towers == default.towers


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("mine.toml", "version = 1\r\nlives = 3 # жизни\r\n[gems]\r\nk = 1"),
        ("mine.JSON", '{"lives": "3",\r"gems": {"k": 1}}'),
        ("mine.txt", ' {"version": 1.0, "lives": 3.0, "gems": {"k": 1}}\n\n'),
    ],
)
def test_a_file_works_however_it_was_saved(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert config_of(config=tmp_path / name) == config_of(config={"lives": 3, "gems": {"k": 1}})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"config": {"livs": 3}}, "config: livs: unknown key. Did you mean 'lives'?"),
        ({"config": {"gems": {"red": {"critcal": 1}}}}, "gems.red.critcal: unknown key. Did you"),
        ({"config": {"lives": 0}}, "lives: should be greater than or equal to 1, not 0."),
        ({"config": {"lives": True}}, "lives: should be a number, not true"),
        ({"config": {"gems": {"k": float("nan")}}}, "gems.k: should be a finite number"),
        ({"config": {"monsters": {"imp": {"health": 5}}}}, "monsters.imp.speed: is missing"),
        ({"config": {"generator": {"boss": "ogr"}}}, "generator.boss: unknown monster 'ogr'. Did"),
        ({"config": {"version": 2}}, "format version 2"),
        ({"config": {"version": True}}, "format. It should be 1, not True."),
        ({"config": {"version": 0}}, "format. It should be 1, not 0."),
        ({"config": {"version": 1.5}}, "format. It should be 1, not 1.5."),
        ({"config": {"presets": {"easy": 1}}}, "presets should hold a table for each preset"),
        ({"config": "nowhere.toml"}, "Cannot read nowhere.toml"),
        ({"config": 7}, "a path or a dict"),
        ({"preset": "hrad"}, "Unknown preset 'hrad'. Did you mean 'hard'?"),
        ({"split": "valid"}, "Did you mean 'validation'?"),
        ({"level": "first-lihgt"}, "Did you mean '01-first-light'?"),
    ],
)
def test_a_mistake_is_named_with_its_place(options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        config_of(**options)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"lives = 3\ngold = = 4", "line 2"),
        (b'{"lives": 3,\n}', "line"),
        (b'{"lives": 3, "lives": 4}', "'lives' appears twice"),
        (b"lives = 3\n# \xe9", "line 2: this is not UTF-8"),
        (b'{"a":' * 100_000, "nested deeper"),
        (b" " * (5 << 20), "larger than the limit of 4 MiB"),
    ],
    ids=["toml", "json", "twice", "encoding", "deep", "large"],
)
def test_a_broken_file_is_named(tmp_path, content, message):
    (tmp_path / "mine.toml").write_bytes(content)
    with pytest.raises(InputError, match=f"mine.toml.*{message}"):
        config_of(config=tmp_path / "mine.toml")


@pytest.mark.parametrize(
    "text", ["```toml\ncoins = 7\n```\n", "coins =\xa07", '```\n{"coins":\xa07}\n```']
)
def test_a_config_pasted_from_a_web_page_opens(tmp_path, text):
    (tmp_path / "pasted").write_text(text, encoding="utf-8")
    assert read_table(tmp_path / "pasted") == {"coins": 7}


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_a_no_break_space_in_a_string_stays(tmp_path, quote):
    text = f"# Bo's\nname =\xa0{quote}a\xa0#b{quote}\n\xa0coins = 7"
    (tmp_path / "pasted").write_text(text, encoding="utf-8")
    assert read_table(tmp_path / "pasted") == {"name": "a\xa0#b", "coins": 7}


@pytest.mark.parametrize(
    ("text", "cause"), [('{"a": [1,]}', "comma"), ("// mine\n{}", "comments"), (" ", "is empty")]
)
def test_the_usual_slips_in_json_are_named(tmp_path, text, cause):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "a.json")


@pytest.mark.parametrize(
    "text",
    [
        "a = 1\nname = “Keep”",
        "a = 1\nname = ‘Keep’",
        'a = 1\nname = "Keep”\nb = 2',
        "a = 1\n“name” = 1",
        '{"a": 1,\n“name”: 1}',
        '{"a": 1,\n"name": "Keep”\n}',
    ],
)
def test_curly_quotes_are_named(tmp_path, text):
    (tmp_path / "mine").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=r"(?i)line 2\b.*curly quotes"):
        read_table(tmp_path / "mine")


@pytest.mark.parametrize("entry", SHIPPED, ids=lambda entry: entry.name)
def test_an_unchanged_copy_of_game_toml_changes_nothing(entry, tmp_path):
    game = make(entry).match.setup.game
    copy = shutil.copy(game.folder / "game.toml", tmp_path)
    for preset in (None, *preset_names(game.folder)):
        assert Setup.create(game, preset, copy).config == Setup.create(game, preset).config


def test_edits_to_a_copy_of_game_toml_count_under_any_preset():
    game = gymnasium.make("playfield/GemDefense-v0").unwrapped.match.setup.game
    copy = read_table(game.folder / "game.toml")
    copy["generator"]["plots"] = 0.91
    copy["presets"]["hard"]["lives"] = 2
    copy["presets"]["mine"] = {"lives": 77}
    for preset, lives in (("hard", 2), ("mine", 77)):
        config = config_of(preset=preset, config=copy)
        assert (config.generator.plots, config.lives) == (0.91, lives)
    assert config_of(preset="easy", config=copy).generator.waves == (
        config_of(preset="easy").generator.waves
    )


@pytest.mark.parametrize("entry", SHIPPED, ids=lambda entry: entry.name)
def test_every_number_refuses_true_and_every_whole_number_takes_a_point(entry):
    setup = make(entry).match.setup
    game, config = setup.game, setup.to_plain()["config"]
    readers = [(config, game.config.model_validate)]
    for file in (game.folder / "levels").glob("*.*"):
        for data in (read_table(file), setup.with_level(file).to_plain()["level"]):
            readers.append((data, lambda data: game.parse_level(data, "level", setup.config)))
    tried = set()
    for data, read in readers:
        expected = read(data)
        for path, value in list(places(data)):
            field = data is config, path[0], [step for step in path if not str(step).isdigit()][-1]
            if type(value) in (int, float) and field not in tried:
                tried.add(field)
                holder(data, path)[path[-1]] = True
                with pytest.raises(ValueError):
                    read(data)
                    pytest.fail(f"{path} took true")
                holder(data, path)[path[-1]] = float(value)
                assert read(data) == expected, path
                holder(data, path)[path[-1]] = value
    assert len(tried) > 10
