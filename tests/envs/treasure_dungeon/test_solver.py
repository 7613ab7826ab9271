"""The solver against brute force, and the agents against the solver."""

import random

import gymnasium
import numpy as np
import pytest
from dungeons import SAMPLE, begin, dungeon
from games import finish, play

from playfield import InputError
from playfield.envs.treasure_dungeon import GAME, solve


def brute_force(env):
    """Tries every legal action in every state, through the env. (points, turns) of the best end."""
    layer, endings, turns = [env.get_state()], [(0, 0)], 0
    while layer:
        following, turns = {}, turns + 1
        for state in layer:
            env.set_state(state)
            for action in np.flatnonzero(env.action_masks()).tolist():
                env.set_state(state)
                *_, terminated, _, info = env.step(action)
                if not terminated:
                    following[env.state_hash()] = env.get_state()
                elif info["escaped"]:
                    endings.append((int(info["points"]), turns))
        layer = list(following.values())
    return max(endings[1:] or endings, key=lambda ending: (ending[0], -ending[1]))


def small_dungeon(chance):
    rooms = range(chance.randint(3, 6))
    doors = {(room, chance.randrange(room)) for room in rooms[1:]}
    doors |= {tuple(sorted(chance.sample(rooms, 2), reverse=True)) for _ in range(2)}
    chests = {room: chance.choice(["COMMON", "RARE"]) for room in rooms if chance.random() < 0.4}
    kinds = ["COMMON", "CHAMPION", "BOSS"]
    monsters = {r: chance.choice(kinds) for r in rooms if r not in chests and chance.random() < 0.6}
    return dungeon(sorted(doors), chance.sample(rooms[1:], chance.randint(1, 2)), chests, monsters)


def follow(env, solution):
    for index, action in enumerate(solution.actions, 1):
        *_, terminated, _, info = env.step(action)
        assert not info["illegal_action"]
        assert terminated == (index == len(solution.actions))
    assert (info["score"], info["points"]) == (solution.score, solution.points)


def test_it_equals_brute_force_from_the_start_and_from_midway():
    chance, kinds = random.Random(0), set()
    for seed in range(80):
        env = begin(small_dungeon(chance), seed, torch=chance.randint(3, 15))
        if seed % 2:
            list(play(env, "random", 2))
        if not env.match.ended:
            solution = solve(env)
            assert (solution.points, len(solution.actions)) == brute_force(env), seed
            kinds.add("lost" if not solution.actions else "all" if solution.score == 1 else "some")
    assert kinds == {"lost", "some", "all"}


def test_its_moves_earn_the_ceiling_and_no_agent_earns_more():
    env, scores = begin(preset="torch", split="test"), []
    for seed in range(150):
        env.reset(seed=seed)
        solution = solve(env)
        follow(env, solution)
        scores.append([solution.score])
        for agent in ("scripted", "mixed", "random"):
            env.reset(seed=seed)
            scores[-1].append(finish(env, agent)["score"])
    assert (np.argmax(scores, axis=1) == 0).all()
    ceiling, scripted, _, aimless = np.mean(scores, axis=0)
    assert aimless + 0.35 < scripted < ceiling - 0.2


def test_twenty_rooms_of_eight_doors_are_solved():
    doors = [(room, (room + step) % 20) for room in range(20) for step in (1, 2, 5, 8)]
    env = begin(dungeon(doors, [19], chests=dict.fromkeys(range(20), "RARE")), torch=9)
    solution = solve(env)
    assert len(solution.actions) == 9
    follow(env, solution)


def test_with_no_clock_the_solver_and_the_bot_take_everything():
    for level in (SAMPLE, None):
        env = begin(level)
        assert solve(env).score == finish(env, "scripted")["score"] == 1
    assert finish(begin(rooms=1000), "scripted")["score"] == 1


def test_a_larger_dungeon_is_refused_and_has_no_figures():
    env = begin(rooms=21)
    with pytest.raises(InputError, match="up to 20 rooms, and this dungeon has 21"):
        solve(env)
    assert GAME.figures(env.match.setup, 0, {"score": 1}) == {}
    with pytest.raises(InputError, match="not Survival"):
        solve(gymnasium.make("playfield/Survival-v0"))


def test_figures_give_the_share_of_the_ceiling():
    env = begin(preset="torch", seed=5, torch=30)
    ceiling = solve(env).score
    assert 0 < ceiling < 1
    figures = GAME.figures(env.match.setup, 5, {"score": ceiling / 2})
    assert figures == {"ceiling": ceiling, "of_ceiling": 0.5}
    assert GAME.figures(begin(torch=1).match.setup, 0, {"score": 0}) == {"ceiling": 0}
