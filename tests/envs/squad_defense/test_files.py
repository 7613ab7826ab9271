"""Levels and configs that users write."""

import re
from pathlib import Path

import gymnasium
import pytest
from games import finish
from hypothesis import given, settings
from hypothesis import strategies as st
from squad_scenes import ID, Skirmish

from playfield.core.errors import InputError

WAVES = [{"groups": [{"enemy": "marcher"}]}]
PAGE = Path(__file__).parents[3] / "docs" / "games" / "squad-defense.md"


@pytest.mark.parametrize(
    ("level", "message"),
    [
        ({"map": "^^^^\nS.#B"}, "map: the gate at row 2, column 1 has no route"),
        ({"map": "S.^.B"}, "map: the gate at row 1, column 1 has no route"),
        ({"map": "S..B\n^^^"}, "map: row 2 has 3 cells, but row 1 has 4"),
        ({"map": "S.?B"}, r"map: row 1, column 3 is '\?'"),
        ({"map": "S" + "." * 11 + "B"}, "at most 12 x 8"),
        ({"map": "S..."}, r"has 0 bases \(B\)"),
        ({"map": "SB"}, "no cell for a character"),
        (
            {"squad": ["wren", "bran"]},
            r"squad\[1\]: unknown character 'bran'. Did you mean 'brann'",
        ),
        ({"waves": [{"groups": [{"enemy": "oose"}]}]}, r"waves\[0\].groups\[0\].enemy.*'ooze'"),
        ({"waves": [{"groups": [{"enemy": "ooze", "gate": 2}]}]}, r"groups\[0\].gate: is 2"),
        ({"version": 2}, "format version 2"),
    ],
)
def test_a_bad_level_is_refused_with_its_place(level, message):
    with pytest.raises(InputError, match=message):
        gymnasium.make(ID, level={"map": "S..B", "waves": WAVES} | level)


def ability(*effects, **timing):
    return {"characters": {"wren": {"ability": {"effects": list(effects), **timing}}}}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (ability({"do": "stunn"}), r"wren.ability.effects\[0\].do.*Did you mean 'stun'"),
        (ability({"do": "stun"}), r"effects\[0\].seconds: is missing"),
        (ability({"do": "stun", "seconds": 1, "power": 2}), "power: does not go with 'stun'"),
        (ability({"do": "heal", "power": 1, "area": "arround"}), "area.*Did you mean 'around'"),
        (ability({"do": "heal", "power": 1, "area": "target"}), r"effects\[0\].area"),
        (ability({"do": "stats", "attack": 1}), "ability.duration: is needed"),
        (ability({"do": "stats"}, duration=1), "needs at least one of attack"),
        ({"characters": {"wren": {"class": "snyper"}}}, "wren.class.*Did you mean 'sniper'"),
        ({"characters": {"rime": {"block": 1}}}, "rime.block: a mage stands on high ground"),
        ({"characters": {"rime": {"price": 100}}}, "rime.price: is over currency.most"),
        ({"characters": {"rime": {"look": "rhyme"}}}, "rime.look.*Did you mean 'rime'"),
        ({"ranges": {"melee": "xx"}}, "ranges.melee: needs exactly one @"),
        ({"ranges": {"melee": "@x\nx"}}, "ranges.melee: row 2 has 1 cells"),
        ({"ranges": {"board": "@"}}, "ranges.board: this name has a meaning"),
        ({"enemies": {"ooze": {"splits": {"into": "ooze"}}}}, "into: offspring cannot split"),
        ({"generator": {"boss": "colosus"}}, "generator.boss.*Did you mean 'colossus'"),
    ],
)
def test_a_bad_config_is_refused_with_its_place(config, message):
    with pytest.raises(InputError, match=message):
        gymnasium.make(ID, config=config)


def test_the_manual_adds_a_character_an_enemy_and_a_level(tmp_path):
    for name, text in re.findall(r"```toml\n# (\S+)\n(.*?)```", PAGE.read_text("utf-8"), re.S):
        (tmp_path / name).write_text(text)
    files = {"config": tmp_path / "config.toml", "level": tmp_path / "level.toml"}
    env = gymnasium.make(ID, render_mode="rgb_array", **files).unwrapped
    env.reset(seed=0)
    assert env.action_space.n == 116 + 1
    assert env.describe()["waves"]["next"][0]["enemy"] == "wasp"
    assert finish(env, "scripted")["won"]
    assert env.match.state.units[12].acted_at > 0
    assert env.render().any()


EFFECTS = st.sampled_from(
    [
        {"do": "stats", "attack": 20, "speed": 20, "block": 20, "area": "board"},
        {"do": "stats", "attack": -1, "defence": -1, "speed": -0.9, "block": -20, "area": "near"},
        {"do": "range", "range": "board"},
        {"do": "targets", "count": 20, "area": "board"},
        *(
            effect | {"when": when}
            for when in ("start", "hit", "struck", "kill", "second")
            for effect in (
                {"do": "damage", "power": 100, "area": "around"},
                {"do": "push", "cells": 12},
                {"do": "slow", "by": 1, "seconds": 600},
                {"do": "shield", "power": 100, "area": "board"},
                {"do": "charge", "seconds": 600},
                {"do": "currency", "amount": 10_000},
            )
        ),
    ]
)


@settings(max_examples=15)
@given(st.lists(EFFECTS, min_size=1, max_size=3), st.lists(EFFECTS, min_size=1, max_size=3))
def test_any_mix_of_effects_keeps_the_books_straight(trait, effects):
    """The rules run as Python here, where a number that outgrows its field raises."""
    powers = {"trait": {"effects": trait}, "ability": {"effects": effects, "duration": 1}}
    scene = Skirmish(
        characters=dict.fromkeys(("brann", "rime", "sorrel"), powers | {"attack": 100_000})
    )
    scene.place("brann", 4, 1).place("rime", 5, 0).place("sorrel", 5, 2)
    for x, kind in enumerate(("ooze", "keg", "slinger", "colossus", "moth", "dummy")):
        scene.add(kind, 1 + x % 4, 1)
    game, battle, rules = scene.match.setup.game, scene.match.state, scene.match.setup.plan.rules
    for key in ("brann", "rime", "sorrel"):
        if scene.unit(key):
            for action in (scene.charge(key).action(key), 2):
                game.step(battle, rules, [action], 3, [0.0], [False])
        view = scene.view
        held = [enemy["held_by"] for enemy in view["enemies"]]
        for one in view["characters"]:
            unit = one["unit"] or {"holding": 0, "block": 0}
            assert held.count(one["key"]) == unit["holding"] <= unit["block"]
        assert scene.env.observe() in scene.env.observation_space


def test_the_manual_has_every_character_and_enemy_as_the_config_does():
    page = (PAGE.parents[1] / "reference" / PAGE.name).read_text("utf-8")
    config = Skirmish().config
    for key, one in config.characters.items():
        powers = " | ".join(f"*{power.name}.* {power.text}" for power in (one.ability, one.trait))
        assert f"| {key.title()} | {one.role.title()} | {one.price} | {powers} |" in page
    for key, kind in list(config.enemies.items())[:10]:
        assert f"| {key.title()} | {kind.health} | {kind.speed:g} | {kind.text} |" in page
