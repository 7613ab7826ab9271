"""Treasure Dungeon in the window, by keys and clicks."""

import gymnasium
import pygame
from dungeons import ENV_ID, SAMPLE, begin, dungeon, walk
from hands import Hands, post

from playfield.render.treasure_dungeon.text import draw

KEYS = {"north": pygame.K_UP, "east": pygame.K_d, "south": pygame.K_s, "west": pygame.K_LEFT}


def hands_on(level, **config):
    return Hands(
        gymnasium.make(ENV_ID, preset="none", render_mode="human", level=level, config=config)
    )


def test_the_sample_is_cleared_by_mouse():
    hands = hands_on(SAMPLE, monsters={"common": {"strength": 10}})

    def settle():
        yield from hands.until(lambda: not hands.scene.orders[0] and not hands.stage.remaining)
        yield

    def script():
        yield from hands.press(pygame.K_RETURN)
        for target in ("Door 1", "Room 4", "Room 5", "Room 6", "Room 1"):
            yield from hands.click(target)
            yield from settle()
            if target == "Room 4":
                assert "Cave slime, strength 10" in hands.read()
                assert "50% to wound it" in hands.read()
            while hands.scene.view["fight"]:
                yield from hands.click(
                    "Strike" if hands.scene.view["fight"]["preparation"] else "Prepare"
                )
                yield from settle()
        assert hands.scene.view["room"] == 1
        yield from hands.click("Walk to the exit")
        yield from hands.wait(5)

    assert hands.play(script())["score"] == 1


def test_keys_pressed_ahead_mean_the_doors_of_the_rooms_they_reach():
    level = dungeon([(3, 4), (2, 3), (1, 2)], [4])
    env, ways = begin(level), []
    for room in (2, 3, 4):
        ways += [door["direction"] for door in env.describe(0)["doors"] if door["to"] == room]
        walk(env, room)
    hands = hands_on(level)

    def script():
        yield from hands.press(pygame.K_RETURN)
        for useless in (pygame.K_SPACE, pygame.K_e, pygame.K_5):
            yield from hands.press(useless)
        for way in ways:
            post(pygame.KEYDOWN, key=KEYS[way])
        yield from hands.wait(5)

    assert hands.play(script())["turns"] == 3


def test_the_text_map_shows_what_is_known():
    env = begin(seed=1, preset="torch")
    view = env.describe(0) | {
        "room": 1,
        "dungeon": {"rooms": {"1": {"roomIds": [2, 3, 4]}, "2": {"roomIds": [1, 5]}}},
        "map": {
            "1": {"x": 0, "y": 0, "visited": True, "hints": []},
            "2": {"x": 1, "y": 0, "visited": True, "hints": []},
            "3": {"x": 0, "y": 1, "visited": False, "hints": ["glint"]},
            "4": {"x": -1, "y": -1, "visited": False, "hints": ["daylight"]},
            "5": {"x": 1, "y": -1, "visited": False, "hints": []},
        },
    }
    assert draw(view).splitlines()[:5] == [
        "  (E)     (?)",
        "     \\     |",
        "      [@]-[ ]",
        "       |",
        "      ($)",
    ]
