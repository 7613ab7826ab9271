import re

import gymnasium
import numpy as np
import pytest

from playfield import InputError
from playfield.core.files import read_table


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
        ("mine.txt", ' {"lives": 3.0, "gems": {"k": 1}}\n\n'),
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


@pytest.mark.parametrize(
    ("text", "cause"), [('{"a": [1,]}', "comma"), ("// mine\n{}", "comments"), (" ", "is empty")]
)
def test_the_usual_slips_in_json_are_named(tmp_path, text, cause):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "a.json")
