"""Each rule, on a set scene."""

import numpy as np
import pettingzoo
import pytest
from survival_scenes import DOWN, ID, LEFT, RIGHT, UP, deal, hero, item, of, turns

FAR = hero(11)  # a bystander, who keeps the game going


def scores(env):
    return [env.match.report(seat)["score"] for seat in range(len(env.possible_agents))]


@pytest.mark.parametrize(
    ("move", "cell"), [(UP, (1, 0)), (LEFT, (0, 1)), (RIGHT, (2, 1)), (DOWN, (1, 2))]
)
def test_a_move_is_one_cell(move, cell):
    env = deal([hero(1, 1), FAR], height=3)
    assert of(turns(env, move), "x", "y") == [cell, (11, 0)]


@pytest.mark.parametrize("move", [UP, LEFT, RIGHT, DOWN])
def test_a_move_off_the_edge_does_nothing(move):
    corner = (0, 0) if move in (UP, LEFT) else (2, 2)
    env = deal([hero(*corner), hero(1, 1)], width=3, height=3)
    assert of(turns(env, move), "x", "y", "health", "power")[0] == (*corner, 50, 10)
    assert env.infos["hero_0"]["illegal_action"] is False


@pytest.mark.parametrize("level", [1, 2, 3, 4, 5])
def test_food(level):
    gains = {"broccoli": (2 * level, 0), "orange": (level, level), "rice": (0, 2 * level)}
    for kind, (health, power) in (gains | {"pizza": (0, 13)}).items():
        env = deal([hero(0), FAR], [item(kind, level, 1)])
        assert of(turns(env, RIGHT), "health", "power")[0] == (50 + health, 10 + power)
        assert env.describe()["consumables"] == []


@pytest.mark.parametrize("level", [1, 3, 5])
def test_a_mushroom_acts_on_later_turns_for_its_level_also_at_the_edge(level):
    env = deal([hero(0, health=200), FAR], [item("mushroom", level, 1)])
    healths = [turns(env, move, UP)[0]["health"] for move in [RIGHT] + [UP] * 6]
    assert healths == [200 - 20 * min(turn, level) for turn in range(7)]


def test_beer_takes_power_down_to_zero():
    env = deal([hero(0, power=40), FAR], [item("beer", 4, 1)])
    assert [turns(env, RIGHT, UP)[0]["power"] for _ in range(6)] == [40, 25, 10, 0, 0, 0]


def test_doses_stack_and_keep_their_own_counts():
    poisons = [item("mushroom", 4, 1), item("mushroom", 1, 2), item("beer", 2, 3)]
    env = deal([hero(0, health=200, power=100), FAR], poisons)
    stats = [of(turns(env, RIGHT, UP), "health", "power")[0] for _ in range(3)]
    assert stats == [(200, 100), (180, 100), (140, 100)]
    doses = env.describe()["heroes"][0]["doses"]
    assert doses == [{"kind": "mushroom", "turns": 2}, {"kind": "beer", "turns": 2}]
    stats = [of(turns(env, RIGHT, UP), "health", "power")[0] for _ in range(3)]
    assert stats == [(120, 85), (100, 70), (100, 70)]


@pytest.mark.parametrize(("health", "alive"), [(20, True), (19, False)])
def test_a_hero_dies_below_zero_and_lives_at_it(health, alive):
    env = deal([hero(0, health=health), FAR], [item("mushroom", 1, 1)])
    assert of(turns(env, RIGHT, UP, UP), "health", "alive")[0] == (health - 20, alive)


def test_a_hero_killed_by_poison_neither_moves_nor_eats():
    env = deal([hero(0, health=19), hero(5), FAR], [item("mushroom", 1, 1), item("broccoli", 5, 2)])
    assert of(turns(env, RIGHT, UP, UP, RIGHT), "x", "alive")[0] == (1, False)
    assert of(env.describe()["consumables"], "kind") == ["broccoli"]


@pytest.mark.parametrize(
    ("mover", "target", "alive", "cause"),
    [
        ((1, 11), (99, 10), [True, False], "power"),
        ((99, 10), (1, 11), [False, True], "power"),
        ((51, 10), (50, 10), [True, False], "health"),
        ((50, 10), (51, 10), [False, True], "health"),
        ((50, 10), (50, 10), [False, False], "tie"),
    ],
)
def test_fights(mover, target, alive, cause):
    env = deal([hero(0, 0, *mover), hero(1, 0, *target), FAR])
    heroes = turns(env, RIGHT)[:2]
    assert of(heroes, "alive") == alive
    assert of(heroes, "health", "power") == [mover, target], "winning changes no stats"
    assert all(one["x"] == 1 for one in heroes if one["alive"])
    assert env.describe()["log"][-1]["cause"] == cause


def test_poison_in_the_mover_turns_a_fight():
    env = deal([hero(0, power=20), hero(2, power=10)], [item("beer", 1, 1)])
    assert of(turns(env, RIGHT, UP, RIGHT), "power", "alive") == [(5, False), (10, True)]


def test_poison_in_the_target_turns_a_fight():
    env = deal([hero(2, power=20), hero(0, power=10)], [item("beer", 1, 1)])
    assert of(turns(env, LEFT, RIGHT), "power", "alive") == [(5, False), (10, True)]


def test_being_attacked_uses_up_a_turn_of_each_dose():
    env = deal([hero(2, power=20), hero(0, power=10), FAR], [item("mushroom", 2, 1)])
    assert turns(env, LEFT, RIGHT)[0]["health"] == 30
    assert turns(env, UP, UP, UP, UP)[0]["health"] == 10


def test_a_target_that_dies_of_poison_is_not_fought():
    env = deal([hero(2, health=19, power=99), hero(0)], [item("mushroom", 1, 1)])
    assert of(turns(env, LEFT, RIGHT), "x", "alive", "kills") == [(1, False, 0), (1, True, 0)]


def test_the_target_takes_its_dose_even_if_the_mover_dies_first():
    poisons = [item("mushroom", 1, 1), item("mushroom", 1, 2)]
    env = deal([hero(0, health=19, power=99), hero(3), FAR], poisons)
    heroes = turns(env, RIGHT, LEFT, UP, RIGHT)
    assert of(heroes, "health", "alive")[:2] == [(-1, False), (30, True)]


def test_the_dead_leave_the_field():
    env = deal([hero(0, health=19, power=99), hero(2), FAR], [item("mushroom", 1, 1)])
    assert of(turns(env, RIGHT, UP, UP, UP, LEFT), "x", "alive")[1] == (1, True)


def test_the_last_hero_wins_at_once():
    heroes = [hero(0, health=19, power=20, name="Борис"), hero(2)]
    env = deal(heroes, [item("mushroom", 1, 1)], form="parallel")
    _, rewards, terminated, truncated, infos = env.step({"hero_0": RIGHT, "hero_1": UP})
    assert env.describe()["winner"] is None
    _, rewards, terminated, truncated, infos = env.step({"hero_0": UP, "hero_1": RIGHT})
    assert env.describe()["winner"] == env.describe()["heroes"][1]["name"]
    assert env.describe()["heroes"][1]["x"] == 2, "its own turn never came"
    assert (
        list(rewards.values()) == of(infos.values(), "score") == of(infos.values(), "won") == [0, 1]
    )
    assert all(terminated.values()) and not any(truncated.values())


@pytest.mark.parametrize("by", ["a tie", "poison"])
def test_if_the_last_die_together_nobody_wins(by):
    poisons = [item("mushroom", 1, 1), item("mushroom", 1, 2)] if by == "poison" else []
    env = deal([hero(0, health=5), hero(3, health=5)], poisons, form="parallel")
    env.step({"hero_0": RIGHT, "hero_1": LEFT})
    _, rewards, terminated, _, infos = env.step({"hero_0": RIGHT, "hero_1": LEFT})
    assert env.describe()["winner"] is None and env.agents == []
    assert terminated == {"hero_0": True, "hero_1": True}
    assert list(rewards.values()) == of(infos.values(), "score") == [0.5, 0.5]
    assert of(infos.values(), "won") == [0, 0]


def test_places_and_the_rewards_that_follow_them():
    heroes = [hero(0, power=1), hero(1), hero(3), hero(4), hero(7), hero(9)]
    env = deal(heroes, form="parallel", step_limit=2)
    earned = np.zeros(6)
    for moves in ([RIGHT, UP, RIGHT, UP, UP, UP], [UP] * 6):
        _, rewards, _, truncated, _ = env.step(dict(zip(env.possible_agents, moves, strict=True)))
        earned += [rewards.get(agent, 0) for agent in env.possible_agents]
    # First out; two who share places 1 and 2; and three who share 3, 4 and 5 at the limit.
    assert scores(env) == pytest.approx([0, 4 / 5, 1.5 / 5, 1.5 / 5, 4 / 5, 4 / 5])
    assert earned == pytest.approx(scores(env))
    assert truncated == {"hero_1": True, "hero_4": True, "hero_5": True}


def test_a_death_in_the_step_of_the_limit_is_flagged_with_the_rest():
    env = deal([hero(0, power=1), hero(1), FAR], form="parallel", step_limit=1)
    _, _, terminated, truncated, _ = env.step(dict.fromkeys(env.agents, RIGHT) | {"hero_1": UP})
    assert list(terminated.values()) == [True, False, False]
    assert all(truncated.values())


def test_reward_terms_are_config_and_leave_the_score_alone():
    weights = {"place": 0, "win": 100, "kill": 10, "health": 0.5, "power": 0.25}
    env = deal([hero(0), hero(2)], [item("orange", 4, 1)], form="parallel", rewards=weights)
    assert env.step({"hero_0": RIGHT, "hero_1": UP})[1] == {"hero_0": 3, "hero_1": 0}
    assert env.step({"hero_0": RIGHT, "hero_1": UP})[1] == {"hero_0": 110, "hero_1": 0}
    assert scores(env) == [1, 0]


def test_a_round_is_carried_out_in_the_order_of_turns():
    """Whoever moves first takes the pizza, and is then too strong for the other."""
    env = deal([hero(0), hero(2)], [item("pizza", 1, 1)], form="parallel", shuffle_turns=True)
    firsts = set()
    for seed in range(12):
        env.reset(seed=seed)
        first = env.describe()["mover"]
        firsts.add(first)
        assert env.step({"hero_0": RIGHT, "hero_1": LEFT})[1][f"hero_{first}"] == 1
    assert firsts == {0, 1}


def test_turn_by_turn_and_all_at_once_are_one_game():
    aec, parallel = (pettingzoo.make(form, ID, preset="arena") for form in ("aec", "parallel"))
    rng = np.random.default_rng(0)
    for seed in range(5):
        aec.reset(seed=seed)
        parallel.reset(seed=seed)
        while parallel.agents:
            moves = {agent: int(rng.integers(4)) for agent in parallel.agents}
            parallel.step(moves)
            while aec.agents and aec.state_hash() != parallel.state_hash():
                aec.step(None if aec.last()[2] else moves[aec.agent_selection])
            assert aec.describe() == parallel.describe()


def test_the_zone_closes_drains_and_vanishes():
    zone = {"drain": 7, "delay": 2, "pace": 1, "last_radius": 4, "last_stand": 3}
    env = deal([hero(0), hero(6)], zone=zone, width=13)
    while env.describe()["zone"]["x"] != 6:
        env.reset()
    seen = []
    for _ in range(7):
        heroes = turns(env, UP, UP)
        seen.append((env.describe()["zone"]["radius"], *of(heroes, "health")))
    assert seen == [
        *[(6, 50, 50), (5, 50, 50), (4, 43, 50), (4, 36, 50), (4, 29, 50)],
        *[(-1, 22, 50), (-1, 15, 43)],
    ]


@pytest.mark.parametrize(("regrowth", "grown"), [(0, 0), (5000, 1)])
def test_consumables_grow_back_only_where_asked_and_never_past_the_start(regrowth, grown):
    env = deal([hero(0), FAR], [item("rice", 1, 1)], regrowth=regrowth)
    turns(env, RIGHT, *[UP] * 41)
    assert len(env.describe()["consumables"]) == grown
