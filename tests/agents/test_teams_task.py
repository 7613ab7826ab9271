"""Survival in teams as a task: its ids, its tracks, and who takes which seats."""

import gymnasium
import numpy as np
import pytest
from trained import started, trainer_for

import playfield
from playfield.agents.comparing.groups import compare
from playfield.agents.comparing.published import published
from playfield.agents.lookup import lineup_for
from playfield.agents.setups import make_setup
from playfield.agents.submissions.verify import verify_submission
from playfield.agents.tournaments.games import Entrant, arrangements
from playfield.agents.train.learning.league import League
from playfield.core.engine.engine import Engine
from playfield.envs.seating.opponents import held_out
from playfield.envs.survival import GAME

ID, EXPERT_ID = "playfield/SurvivalTeams-v0", "playfield/SurvivalTeamsExpert-v0"
STYLES = ["hunter", "sentinel", "dodger", "glutton"]


@pytest.mark.parametrize(("track", "env_id"), [("standard", ID), ("expert", EXPERT_ID)])
def test_the_preset_and_the_id_name_the_task_on_both_tracks(track, env_id, tmp_path):
    file = tmp_path / "teams.json"
    result = playfield.evaluate("survival", "scripted", preset="teams", track=track, episodes=8)
    assert result == playfield.evaluate(env_id, "scripted", episodes=8, submit=file)
    assert (result["preset"], result["track"]) == ("teams", track)
    assert result["opponents"] == (STYLES if track == "expert" else ["scripted"])
    assert verify_submission(file, seed=1)["claimed"] == result["score"]


def test_an_id_refuses_another_preset():
    with pytest.raises(playfield.InputError, match="names the preset teams"):
        playfield.evaluate(ID, "random", preset="arena")


def test_an_agent_takes_one_whole_team_and_each_other_team_draws_one_opponent():
    lineup = lineup_for("random", make_setup(ID), opponents=STYLES)
    names = np.array([lineup.names_at(seed, "mine") for seed in range(30)]).reshape(30, 4, 4)
    assert (names == names[:, :, :1]).all() and (names[:, 0] == "mine").all()
    assert {*names[:, 1:].ravel()} == {*STYLES} and (names[:, 1] != names[:, 2]).any()


@pytest.mark.parametrize(
    ("opponents", "teammate", "rival"),
    [("dodger", "scripted", "dodger"), ({"teammate": "random"}, "random", "scripted")],
)
def test_teammates_are_bots_unless_named(opponents, teammate, rival):
    env = gymnasium.make(ID, seat="hero_5", opponents=opponents).unwrapped
    expected = [rival] * 4 + [teammate, "me", teammate, teammate] + [rival] * 8
    assert env._lineup.names_at(0, "me") == expected


def test_other_rules_with_teams_hold_out_the_same_styles():
    assert list(held_out(make_setup("survival", config={"teams": 2}), "hero")) == STYLES


def test_in_a_tournament_each_entrant_has_each_team_once():
    entrants = [Entrant(name, "hero", name) for name in STYLES]
    seated = arrangements(make_setup(ID), entrants, range(4), 0).reshape(4, 4, 4)
    assert (seated == seated[:, :, :1]).all()
    assert (np.sort(seated[:, :, 0], 0) == np.arange(4)[:, None]).all()
    ratings = playfield.tournament(ID, ["random"], games=8)["ratings"]
    assert [it["agent"] for it in ratings] == ["scripted", "random"]


def test_a_league_draws_whole_teams():
    engine = Engine(make_setup(ID), 20)
    engine.reset(range(20))
    seating = League(engine.setup, "hero", {"hero": [[None], ["random"]]}).seat(engine)
    seating.draw(engine)
    seated = seating.seated.reshape(20, 4, 4)
    assert (seated == seated[:, :, :1]).all() and not seated[:, 0].any() and seated.any()


def test_a_run_without_hints_is_named_after_the_task_and_goes_to_its_expert_track(tmp_path):
    recipe = {"ppo.envs": 4, "ppo.batch": 64, "validation_episodes": 2}
    playfield.train(EXPERT_ID, steps=200, seeds=1, out=tmp_path / "{task}-{seed}", recipe=recipe)
    result = playfield.evaluate("survival", tmp_path / "teams-0", episodes=4, submit=tmp_path / "s")
    assert (result["preset"], result["track"], result["opponents"]) == ("teams", "expert", STYLES)


def test_a_network_for_lone_heroes_is_refused():
    with pytest.raises(playfield.InputError, match="other spaces"):
        playfield.evaluate(ID, "pretrained-expert", episodes=1)


def test_the_pretrained_team_is_far_above_random():
    assert playfield.evaluate(ID, "pretrained", split="validation", episodes=128)["score"] > 0.2


def test_a_league_trains_a_team_and_compare_sets_it_beside_the_tasks_baselines(tmp_path):
    recipe = {"ppo.envs": 4, "ppo.batch": 64, "validation_episodes": 4}
    playfield.train(EXPERT_ID, steps=400, league=True, out=tmp_path / "run", recipe=recipe)
    assert "rating" in (tmp_path / "run" / "curve.csv").read_text()
    (panel,) = compare([str(tmp_path / "run")], 4, lambda *_: None)
    assert "teams" in panel.title and panel.published == published(GAME, "expert", "teams")


def test_search_takes_a_kill_that_its_guide_misses():
    heroes = [
        {"power": 9, "x": 1, "y": 1},
        {"x": 9, "y": 9},
        {"power": 1, "x": 2, "y": 1},
        {"x": 9, "y": 0},
    ]
    config = {"teams": 2, "heroes": heroes, "consumables": 0, "shuffle_turns": False}
    options = {"preset": "none", "config": config | {"step_limit": 1}, "episodes": 8}
    guide, search = playfield.evaluate("survival", ["random", "search::random"], **options)
    assert guide["milestones"]["kills"] < search["milestones"]["kills"] == 1 / 2  # of two heroes


def test_the_trainer_takes_no_sample_from_a_dead_hero_but_counts_its_teams_score(tmp_path):
    recipe = "opponents.training = ['self']\nppo.envs = 2\nppo.horizon = 150"
    trainer = trainer_for("survival", tmp_path, recipe=recipe, preset="teams")
    rollout, endings = started(trainer).gather()
    layout = trainer.run.kind.layout(trainer.run.setup)
    assert rollout.features.inputs.shape[1] == layout.size
    heroes = layout.take(rollout.features.inputs.numpy(), "hero")
    assert not heroes[:, layout["hero"].names.index("dead")].any()
    assert len(rollout) < 150 * 2 * 16
    assert len(endings) > 16 and len(endings) % 4 == 0
