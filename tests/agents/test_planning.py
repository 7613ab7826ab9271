"""Planners, their simulator, and the agent `search`."""

import games
import numpy as np
import pytest
from trained import train

import playfield
from playfield.agents.search.search import HoldingSearch, make_search, search_settings
from playfield.agents.setups import make_setup
from playfield.core.engine.copies import copy_games, reseed_games
from playfield.core.engine.engine import Engine
from playfield.core.engine.rollouts import roll_out
from playfield.core.registry import load_game

SHORT = {"coins": 12, "step_limit": 16}  # too few steps for every coin, so that the order matters


class OnePly(playfield.Planner):
    def plan(self, simulator):
        legal = np.flatnonzero(simulator.mask)
        worlds = simulator.sample(1).branch([0] * len(legal))
        worlds.step(legal)
        return legal[worlds.rollout().argmax()]


def test_a_users_planner_is_scored_and_its_simulations_are_counted():
    bot, planner = playfield.evaluate("coin-run", ["scripted", OnePly], episodes=30, config=SHORT)
    # With nothing hidden, one step of lookahead is never worse than the policy that it rolls out.
    assert all(np.array(planner["scores"]) >= bot["scores"]) and planner["score"] > bot["score"]
    assert 2 * planner["steps"] <= planner["simulations"] <= 4 * planner["steps"]
    assert planner["simulated_steps"] > planner["simulations"] and "simulations" not in bot


def test_search_beats_its_guide_and_keeps_to_its_budget():
    agents = ["scripted", "search", "random", "search:16:random"]
    bot, search, random, guided = playfield.evaluate("coin-run", agents, episodes=30, config=SHORT)
    assert search["score"] > bot["score"] and guided["score"] > random["score"] + 0.15
    assert 0 < guided["simulations"] <= 16 * guided["steps"]


def test_a_trained_network_can_guide_it(tmp_path):
    run = train("coin-run", tmp_path)
    alone, guided = playfield.evaluate(
        "coin-run", [run, f"search::{run}"], episodes=6, config=SHORT
    )
    assert guided["score"] > alone["score"]


@pytest.mark.parametrize("entry", games.SHIPPED, ids=lambda entry: entry.name)
def test_search_gives_legal_orders_that_depend_on_nothing_hidden(entry):
    env, twin = games.midgame(entry), games.make(entry)
    twin.reset(seed=0)
    before = env.get_state()
    twin.set_state(before)
    reseed_games(twin.match.engine, [0], [7], twin.seat)
    twin.match.engine.episodes["seed"] = env.match.engine.episodes["seed"]
    assert twin.state_hash() != env.state_hash()
    orders = []
    for each in (env, twin):
        action = playfield.make_agent("search:16", each)(each.observe())
        starts = np.cumsum([0, *each.match.setup.plan.choices[:-1]])
        assert each.action_masks()[starts + action].all()
        orders.append(np.ravel(action).tolist())
    assert orders[0] == orders[1] and env.get_state() == before


def test_a_search_that_holds_a_head_is_its_guide_until_it_gains_the_margin():
    options = {"role": "doctor", "config": {"time_limit": 30}, "episodes": 2}
    settings = search_settings(load_game("plague-doctor"))
    sure, eager = (
        HoldingSearch(settings.model_copy(update={"margin": it}), "scripted") for it in (99, 0)
    )
    bot, same, other = playfield.evaluate("plague-doctor", ["scripted", sure, eager], **options)
    assert bot["reward"] == same["reward"] != other["reward"]
    assert other["illegal_actions"] == 0 < other["simulations"]


def test_a_game_with_no_search_file_has_no_search(monkeypatch):
    monkeypatch.setattr("playfield.agents.lookup.SEARCH_FILE", "missing.toml")
    with pytest.raises(playfield.InputError, match="has no agent `search`"):
        playfield.evaluate("coin-run", "search", episodes=1)


def test_a_search_that_peeks_says_so_and_cannot_be_submitted(tmp_path):
    cheat = make_search(make_setup("coin-run"), None, "scripted", see_hidden=True)
    assert playfield.evaluate("coin-run", cheat, episodes=1)["peeks"] > 0
    with pytest.raises(playfield.InputError, match="hidden things"):
        playfield.evaluate("coin-run", cheat, episodes=1, submit=tmp_path / "a.json")


@pytest.mark.parametrize(
    ("game", "agent", "words"),
    [
        ("coin-run", "search:0", "from 1 to"),
        ("coin-run", "search:8:scriptd", "Did you mean 'scripted'"),
    ],
)
def test_a_mistake_is_named(game, agent, words):
    with pytest.raises(playfield.InputError, match=words):
        playfield.evaluate(game, agent, episodes=1)


@pytest.mark.parametrize("entry", games.EVERY_GAME, ids=lambda entry: entry.name)
def test_a_reseeded_copy_rolls_out_as_a_single_env_plays(entry):
    env = games.midgame(entry)
    copies, moment = Engine(env.match.setup, 3, seat=env.seat), env.get_state()
    copy_games(env.match.engine, 0, copies, np.arange(3))
    reseed_games(copies, [0, 1, 2], np.array([5, 6, 2**64 - 1], np.uint64))
    roll_out(copies, copies.driver_of("scripted"))
    for copy, seed in enumerate((5, 6, 2**64 - 1)):
        env.set_state(moment, reseed=seed, redraw_hidden=False)
        assert (
            games.side_score(games.finish(env, "scripted"))
            == copies.report(copy, env.seat)["score"]
        )
        assert env.match.steps == copies.episodes["steps"][copy]


def test_worlds_that_are_kept_stay_as_they_are_and_those_that_are_dropped_leave_no_trace():
    class Checker(playfield.Planner):
        def plan(self, simulator):
            kept = simulator.peek(2)
            seen, scores = kept.observe()[0], simulator.peek(2).rollout("random")
            again = simulator.peek(2)  # in the engine that the last ones left
            assert (again.observe()[0] == seen).all() and (again.rollout("random") == scores).all()
            assert (kept.observe()[0] == seen).all() and not kept.ended.any()
            return simulator.suggest()[0]

    bot, same = playfield.evaluate("coin-run", ["scripted", Checker], episodes=2, config=SHORT)
    assert same["scores"] == bot["scores"] and same["bot_moves"] == same["steps"]


def test_in_teams_a_short_simulation_is_worth_its_own_teams_gain_less_the_others():
    weak, strong = {"power": 1, "x": 1, "y": 0}, {"power": 9, "x": 0, "y": 0}
    heroes = [
        strong,
        {"x": 11, "y": 11},
        weak,
        {"x": 0, "y": 11},
        {"x": 6, "y": 6},
        {"x": 9, "y": 0},
    ]
    config = {"teams": 3, "heroes": heroes, "consumables": 0, "shuffle_turns": False}
    found = []

    class Striker(playfield.Planner):
        def plan(self, simulator):
            if not found:
                worlds = simulator.peek(rewards={"kill": 5})
                found.extend(worlds.play_holding("scripted", 1, np.array([[2]]), 1, life=1)[0])
            return 0

    options = {"preset": "none", "config": config | {"step_limit": 2}, "episodes": 1}
    playfield.evaluate("survival", Striker, **options)
    assert found == [5 + 1 / 2]  # its kill, and a death in one of the two other teams
