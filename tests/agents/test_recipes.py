"""How the layers of a recipe go over each other, and that none of their keys is lost."""

import re

import games  # noqa: F401
import pytest

from playfield import InputError
from playfield.agents.train.options import RunOptions, plan_run
from playfield.envs.defense.hud import TOP


def planned(game, recipe=None, own_network=False, **options):
    run = plan_run(game, RunOptions(recipe=recipe, **options), own_network=own_network)
    return [run.recipe.for_role(role) for role in run.roles]


def test_a_users_keys_win_over_the_shipped_tables_of_a_role():
    assert [it.ppo.envs for it in planned("plague-doctor", hints=False)] == [128, 256]
    recipe = {"ppo.envs": 16, "network.windows": {}, "roles.doctor.ppo.envs": 8}
    both = planned("plague-doctor", recipe, hints=False)
    assert [(it.ppo.envs, it.network.windows) for it in both] == [(16, {}), (8, {})]
    both = planned("plague-doctor", recipe, hints=False, set=["ppo.envs=4"])
    assert [it.ppo.envs for it in both] == [4, 4]


@pytest.mark.parametrize(
    ("recipe", "expected"),
    [
        ({}, (0.02, 0.003)),
        ({"ppo.entropy": 0}, (0, None)),
        ({"roles.player.ppo.entropy": 0}, (0, None)),
        ({"ppo.final_entropy": 0}, (0.02, 0)),
        ({"ppo.final_entropy": 0.1, "roles.player.ppo.entropy": 0.5}, (0.5, 0.1)),
    ],
)
def test_an_entropy_alone_stays_the_same_all_through(recipe, expected):
    (own,) = planned("gem-defense", recipe)
    assert (own.ppo.entropy, own.ppo.final_entropy) == expected


def test_a_users_convolutions_need_not_fit_the_shipped_board():
    assert planned("gem-defense", observation="pixels")[0].network.picture_board.top == TOP
    (own,) = planned("gem-defense", {"network.convolutions": [[8, 5, 3]]}, observation="pixels")
    assert own.network.picture_board is None


@pytest.mark.parametrize("rows", [{}, {"squad": 8}])
@pytest.mark.parametrize("key", ["network.rows", "roles.player.network.rows"])
def test_rows_are_replaced_whole(key, rows):
    assert planned("squad-defense", {key: rows})[0].network.rows == rows


def test_a_search_as_teacher_leaves_the_keys_that_were_given():
    (own,) = planned("treasure-dungeon", {"imitation.rollouts": 1}, imitate=9, teacher="search")
    assert (own.imitation.rollouts, own.imitation.envs) == (1, 8)


@pytest.mark.parametrize(
    ("game", "key", "value", "options"),
    [
        ("coin-run", "imitation.teacher", "scripted", {}),
        ("coin-run", "imitation.envs", 4, {}),
        ("coin-run", "curriculum.share", 0.1, {}),
        ("coin-run", "opponents.training", ["random"], {}),
        ("coin-run", "network.cell_reach", 1, {}),
        ("coin-run", "network.traits", 4, {}),
        ("coin-run", "network.convolutions", [], {}),
        ("coin-run", "network.ignored", ["pixels"], {"observation": "pixels"}),
        ("coin-run", "network.hidden", [4], {"own_network": True}),
        ("coin-run", "ppo.optimizer", "muon", {"own_network": True}),
        ("coin-run", "ppo.final_entropy", 0, {"algo": "sb3-ppo"}),
        ("survival", "opponents.exploiter_share", 0.5, {}),
    ],
)
def test_a_key_that_would_have_no_effect_is_refused(game, key, value, options):
    with pytest.raises(InputError, match=f"{re.escape(key)} has no effect"):
        planned(game, {key: value}, **options)


def test_a_file_may_serve_several_runs_but_a_teacher_must_teach(tmp_path):
    (file := tmp_path / "a.toml").write_text("imitation.envs = 4")
    with pytest.warns(match="a.toml: imitation.envs has no effect without --imitate"):
        planned("coin-run", file)
    with pytest.raises(InputError, match="batch has no effect"):
        planned("coin-run", file, set=["imitation.batch=4"])
    file.write_text('imitation.teacher = "scripted"')
    with pytest.raises(InputError, match="teacher has no effect"):
        planned("coin-run", file)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"opponents": []}, "empty pool"),
        ({"hints": "false"}, "True or False"),
        ({"role": "doctor", "recipe": {"opponents.training": ["self"]}}, "Leave out --role"),
        ({"recipe": ["ppo.envs=4"]}, "a path or a dict"),
    ],
)
def test_an_option_that_cannot_be_followed_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        planned("plague-doctor", **options)


def test_the_ray_keys_of_an_earlier_recipe_count_only_on_ray():
    recipe = {"ray": {"envs": 4, "samples": 256, "batch": 128}}
    with pytest.warns(match="out of date"):
        (here,), (there,) = (planned("coin-run", recipe, backend=it) for it in ("local", "ray"))
    assert here == planned("coin-run")[0] == planned("coin-run", backend="ray")[0]
    assert (there.ppo.envs, there.ppo.horizon, there.ppo.batch) == (4, 64, 128)
