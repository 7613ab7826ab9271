"""The observation, the player's view and the bot hold what the player knows, and no more."""

import numpy as np
from dungeons import SAMPLE, begin, dungeon, walk
from games import play


def named(env, part):
    values = env.layout.take(env.observe(), part).tolist()
    return dict(zip(env.layout[part].names, values, strict=True))


def test_doors_give_hints_and_remember_visits():
    env = begin(SAMPLE)
    assert env.describe(0)["map"]["2"]["hints"] == ["glint"]
    walk(env, 2)
    view = env.describe(0)
    assert list(view["dungeon"]["rooms"]) == ["1", "2"]
    hints = {name: spot["hints"] for name, spot in view["map"].items()}
    assert hints == {"1": [], "2": [], "3": ["daylight"], "4": ["growl"]}
    assert (view["map"]["4"]["points"], view["total_points"]) == (None, None)
    assert env.layout.take(env.observe(), "doors")[:4].tolist() == [
        [0, 0, 0, 1, 1, 1, 0, 0],  # visited, and the way back
        [1, 0, 0, 0, 1, 0, 1, 0],  # daylight, so towards the exit
        [0, 0, 1, 0, 1, 0, 0, 1],  # a growl, in a room still to explore
        [0] * 8,
    ]


def test_remembered_distances_match_a_search_of_the_view():
    for seed in range(6):
        env = begin(seed=seed, rooms=30, generator={"loops": 60})
        for *_, terminated, _, _ in play(env, "mixed", 150):
            if terminated:
                break
            view, journey = env.describe(0), named(env, "journey")
            ahead = [spot for spot in view["map"].values() if not spot["visited"]]
            exits = [len(spot["route"]) for spot in ahead if "daylight" in spot["hints"]]
            others = [len(spot["route"]) for spot in ahead if "daylight" not in spot["hints"]]
            assert view["exit_distance"] == min(exits, default=None)
            for name, steps, half in (
                ("exit_distance", min(exits, default=0), 5),
                ("unexplored_distance", min(others, default=0), 3),
                ("unexplored_rooms", len(others), 3),
            ):
                assert journey[name] == np.float32(steps / (steps + half))


def test_a_policy_with_no_memory_can_clear_a_dungeon():
    env = begin(rooms=120)
    while not env.match.ended:
        doors = env.layout.take(env.observe(), "doors")
        way = doors[:, 7] if named(env, "journey")["any_unexplored"] else doors[:, 6]
        *_, info = env.step(8 if named(env, "fight")["fighting"] else int(way.argmax()))
    assert info["score"] == 1


def test_what_lies_unseen_changes_nothing_that_the_player_or_the_bot_gets():
    near = [(1, 2), (1, 3), (1, 4), (4, 5)]
    levels = (
        dungeon([*near, (2, 6), (3, 7)], [5], {2: "COMMON", 6: "RARE"}, {3: "COMMON"}),
        dungeon([*near, (2, 6), (6, 7), (7, 8)], [5, 8], {2: "LEGENDARY"}, {3: "BOSS", 6: "BOSS"}),
    )

    def knowledge(level, seed, torch):
        env = begin(level, seed, torch=torch)
        walk(env, 4, 1)
        view = env.describe(0)
        del view["doors"]
        for spot in view["map"].values():
            del spot["x"], spot["y"]  # a file's rooms are placed to suit the whole of it
        return env.observe().tolist(), view, env.match.suggest("scripted", 0).tolist()

    for torch in (0, 5, 7, 12, 30):
        assert knowledge(levels[0], 1, torch) == knowledge(levels[1], 2, torch)


def test_the_bot_gains_nothing_from_rolls_to_come():
    env, spare = begin(preset="torch", seed=1), begin(preset="torch")
    for step, _ in enumerate(play(env, "scripted")):
        spare.set_state(env.get_state(), reseed=step)
        assert spare.match.suggest("scripted", 0) == env.match.suggest("scripted", 0)
