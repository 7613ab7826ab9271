"""The rule book's section on teams, and what a hero in a team perceives."""

import hashlib

import gymnasium
import numpy as np
import pytest
from perception import (
    VECTOR,
    assert_redraw_is_sound,
    moments,
    observed,
    perceived,
    redraw,
    unassisted,
    undone,
)
from survival_scenes import LEFT, RIGHT, UP, deal, hero, item, of, scene, turns

import playfield
from playfield.core.engine.engine import Engine
from playfield.core.engine.match import Match
from playfield.core.files.state_files import check_state
from playfield.core.setup import Setup
from playfield.envs.survival import GAME

ID = "playfield/SurvivalTeams-v0"
HELD_OUT = ("hunter", "sentinel", "dodger", "glutton")
TWO = {"teams": 2, "support": 5000, "width": 12, "height": 3}
NO_POISON = {"mushroom": 0, "beer": 0}
LARGE = {"teams": 16, "heroes": 128, "width": 40, "height": 40}


def started(heroes, consumables=(), **config):
    match = Match(Setup.create(GAME, "none", scene(heroes, consumables, **TWO | config)))
    match.reset(0)
    return match


def test_a_move_onto_a_teammate_goes_nowhere_and_poisons_only_the_mover():
    heroes = [hero(0), hero(3, power=99), hero(8), hero(9)]
    env = deal(heroes, [item("mushroom", 3, 1), item("mushroom", 3, 2)], **TWO)
    after = turns(env, RIGHT, LEFT, UP, UP, RIGHT)
    assert of(after, "x", "health", "alive")[:2] == [(1, 30, True), (2, 50, True)]


@pytest.mark.parametrize(
    ("mate", "wins"),
    [((2, 1), True), ((1, 0), True), ((1, 2), True), ((0, 0), False), ((2, 2), False)],
    ids=["beyond", "above", "below", "next to the attacker only", "at a corner"],
)
def test_two_weak_heroes_beat_a_strong_one_if_both_are_next_to_its_cell(mate, wins):
    env = deal([hero(0, 1), hero(*mate), hero(1, 1, power=14), hero(9)], **TWO)
    after = turns(env, RIGHT)
    assert of(after, "alive") == [wins, True, not wins, True]
    assert of(after, "health", "power")[1] == (50, 10), "a supporter risks nothing"
    assert env.describe()["log"][-1]["stats"] == ([14, 15] if wins else [10, 14])


@pytest.mark.parametrize(
    ("health", "alive"), [(49, [False, True]), (50, [False, False]), (51, [True, False])]
)
def test_the_defender_has_support_too_and_ties_go_by_health(health, alive):
    env = deal([hero(0, health=health, power=15), hero(9), hero(1), hero(2)], **TWO)
    assert of(turns(env, RIGHT), "alive")[::2] == alive


def test_another_team_gives_no_support():
    heroes = [hero(0, power=11), hero(6), hero(1), hero(8), hero(2, power=99), hero(10)]
    assert of(turns(deal(heroes, **TWO | {"teams": 3}), RIGHT), "alive")[:3] == [True, True, False]


def test_the_dead_share_their_teams_place_and_the_last_team_ends_the_game():
    heroes = [hero(0, power=1), hero(3, power=99), hero(1), hero(5)]
    env = deal(heroes, form="parallel", **TWO, rewards={"win": 2})
    moves = dict(zip(env.agents, (RIGHT, RIGHT, RIGHT, UP), strict=True))
    assert not any(env.step(moves)[2].values()) and not env.describe()["heroes"][0]["alive"]
    for move in (RIGHT, LEFT, LEFT, LEFT):  # it takes the rival on 5, and then the one on 2
        assert env.agents == env.possible_agents
        _, rewards, ended, _, infos = env.step(dict.fromkeys(env.agents, UP) | {"hero_1": move})
    assert all(ended.values()) and env.describe()["winner"] == "Team 1"
    assert [it["score"] for it in infos.values()] == [1, 1, 0, 0]
    assert list(rewards.values()) == [3, 3, 0, 0]


@pytest.mark.parametrize("config", [{"health": [1, 999], "power": [1, 999]}, LARGE])
def test_teams_start_alike_and_together(config):
    match = Match(Setup.create(GAME, "teams", config))
    teams = match.setup.config.teams
    for seed in range(20):
        match.reset(seed)
        check_state(match.state, match.setup)
        heroes = np.array(of(match.describe()["heroes"], "x", "y", "health", "power"))
        by_team = heroes.reshape(teams, -1, 4)
        assert (by_team[:, :, 2:] == by_team[0, :, 2:]).all()
        formation = by_team[:, :, :2] - by_team[:, :1, :2]
        assert (formation == formation[0]).all() and np.abs(formation).sum(2).max() <= 2


@pytest.mark.parametrize(
    "config", [{"teams": 1}, {"teams": 3}, {"teams": 16}, {"fair_starts": True}]
)
def test_teams_that_cannot_be_made_are_refused(config):
    with pytest.raises(playfield.InputError, match="teams"):
        Setup.create(GAME, "teams", config)


def test_sixteen_teams_of_eight_play_to_the_end():
    batch = playfield.make_batch(ID, 2, config=LARGE, hints=False)
    batch.reset(seed=0)
    scores = batch.rollout("scripted").reshape(2, 16, 8)
    assert (scores == scores[:, :, :1]).all() and scores.mean((1, 2)) == pytest.approx(0.5)


def test_teammates_are_marked_in_every_observation():
    mate, rival = (
        started([hero(0), *others, hero(10)]) for others in ((hero(1), hero(9)), (hero(9), hero(1)))
    )
    assert all(a != b for a, b in zip(perceived(mate, 0), perceived(rival, 0), strict=True))
    for match, name, other in ((mate, "teammate", "rival"), (rival, "rival", "teammate")):
        window = unassisted(match, 0, "window")
        assert (window[name][3][4], window[other][3][4]) == (1, 0)
        assert unassisted(match, 0, f"{name}s")[0]["dx"] == pytest.approx(1 / 3)
        assert not unassisted(match, 0, f"{other}s")[0]["present"]


def test_a_rivals_team_shows():
    heroes = [hero(0), hero(11), hero(1), hero(10), hero(9), hero(8)]
    match = started(heroes, teams=3)
    other = started([*heroes[:2], heroes[4], heroes[3], heroes[2], heroes[5]], teams=3)
    teams = [unassisted(it, 0, "window")["rival_team"][3][4] for it in (match, other)]
    assert teams == [0.5, 1]


@pytest.mark.parametrize(("x", "wins"), [(2, False), (3, True)])
def test_the_hinted_odds_count_the_support_that_is_in_sight(x, wins):
    match = started([hero(0, power=12), hero(11), hero(x), hero(x + 1)])
    odds = match.setup.plan.layout.take(observed(match, 0, VECTOR), "window")[0, 3, 3 + x]
    assert (odds > 0) == wins


@pytest.mark.parametrize("sight", [1, 3, 5])
def test_the_hinted_odds_agree_with_what_the_hero_sees(sight):
    for match in moments(GAME, "teams", range(2), 10, config={"sight": sight, "odds": NO_POISON}):
        seen = [it for it in match.describe(0)["heroes"] if it["alive"] and it["x"] is not None]
        odds = match.setup.plan.layout.take(observed(match, 0, VECTOR), "window")[0]
        for rival in (it for it in seen if it["team"]):
            own, cell = seen[0], np.array((rival["x"], rival["y"]))
            beside = [it for it in seen[1:] if abs(cell - (it["x"], it["y"])).sum() == 1]
            mine, theirs = (
                (
                    h["power"]
                    + 9 * sum(it["power"] for it in beside if it["team"] == h["team"]) // 10,
                    h["health"],
                )
                for h in (own, rival)
            )
            assert (odds[rival["y"] - own["y"] + sight, rival["x"] - own["x"] + sight] > 0) == (
                mine > theirs
            )


def test_a_hero_and_its_bot_know_only_its_own_window():
    for match in moments(GAME, "teams", range(2), 9):
        for seat in (0, 6, 15):
            assert assert_redraw_is_sound(match, seat)
            moves = [match.suggest(style, seat).item() for style in GAME.styles]
            with undone(match):
                seed = match.engine.episodes["seed"].copy()
                redraw(match, seat, 5)
                match.engine.episodes["seed"] = seed  # from which the bot draws its noise
                assert moves == [match.suggest(style, seat).item() for style in GAME.styles]


def test_one_seat_is_scored_for_itself_beside_its_team():
    env = gymnasium.make(ID, opponents="random")
    info = env.reset(seed=0)[1]
    while "score" not in info:
        *_, info = env.step(UP)  # it walks to the edge, and stays there
    assert info["team_score"] == 1 and 0 < info["score"] < 0.5 and not info["won"]
    assert "team_score" not in gymnasium.make("playfield/Survival-v0", fixed_info=True).reset()[1]


@pytest.mark.parametrize("compact", [False, True])
def test_in_words_a_dead_hero_waits_for_its_team(compact):
    config = scene([hero(0, power=1), hero(2), hero(1), hero(9)], **TWO, step_limit=3)
    others = dict.fromkeys(("hero", "teammate"), lambda _: UP)
    env = gymnasium.make(ID, preset="none", config=config, opponents=others)
    text = playfield.TextEnv(env, compact=compact)
    view = text.reset(seed=0)[0]
    assert "50% of the power" in text.rules and "team 1 of 2" in text.rules
    assert "Bruno (teammate" in view and "Cleo (team 2" in view
    view, _, _, _, info = text.step("right")
    assert "your team plays on" in view and info["commands"] == ("wait",)
    text.step("wait")
    view, *_, info = text.step("wait")
    assert "place 1.5 with your team" in view and info["team_score"] == 0.5


@pytest.mark.parametrize("hints", [True, False])
def test_no_reward_tells_a_team_that_another_is_out(hints):
    batch = playfield.make_batch(ID, 30, hints=hints)
    batch.reset(seed=0)
    rng, earned, over = np.random.default_rng(0), np.zeros((30, 16)), np.zeros(30, bool)
    while not over.all():
        _, rewards, terminated, _, info = batch.step(rng.integers(4, size=earned.shape))
        assert not rewards[~terminated].any()
        earned += rewards
        ends = info["ended"] & ~over
        if ends.any():
            assert earned[ends] == pytest.approx(info["score"][ends])
        over |= ends


def test_the_held_out_styles_keep_their_moves():
    engine, digest = Engine(Setup.create(GAME, "teams"), 20), hashlib.sha256()
    engine.drive([engine.driver_of(it) for it in HELD_OUT for _ in range(4)])
    engine.reset(range(20))
    while not engine.ended.all():
        engine.step_unseen()
        digest.update(engine.actions.astype(np.int8).tobytes())
    assert digest.hexdigest()[:16] == "6e53d5f99817612f"
