"""Survival in the window, by posted events."""

import json

import gymnasium
import pygame
import pytest
from hands import Hands, each_frame, post
from survival_scenes import ID, UP, hero, item, scene

import playfield
from playfield import Replay
from playfield.render.stage.stage import Stage
from playfield.scripts.main import main

DUEL = scene(
    [hero(0, name="Ada"), hero(3, power=12, name="Борис")],
    [item("pizza", 1, 1), item("mushroom", 3, 2), item("rice", 2, 9)],
)


def seated(config=DUEL):
    return Hands(
        gymnasium.make(
            ID, preset="none", config=config, opponents=lambda _: UP, render_mode="human"
        )
    )


def test_a_person_eats_fights_and_reads_why():
    hands, seen = seated(), []

    def script():
        yield from hands.wait()
        assert "Be the last hero alive" in hands.read()
        for key in (pygame.K_RETURN, pygame.K_RIGHT, pygame.K_d):
            yield from hands.press(key)
        yield from hands.wait(1)
        assert "Ada ate pizza: +13 power" in hands.read()
        assert "Ada ate a mushroom: -60 health over 3 turns" in hands.read()
        board = hands.scene.board
        yield from hands.hover(board.origin + board.centre(9, 0))
        assert "Rice, level 2" in hands.read(), "the whole field is shown, and explained"
        yield from hands.click(board.origin + board.centre(3, 0))
        while True:
            seen.append(hands.read())
            yield

    assert hands.play(script())["score"] == 1
    assert "You win" in seen[-1] and "Ada beat Борис: more power, 23 to 12." in seen[-1]


def test_a_person_who_falls_is_told_so_while_others_play_on():
    hands, seen = seated(scene([hero(0), hero(1, power=11), hero(9)])), []

    def script():
        yield from hands.press(pygame.K_RIGHT)
        while True:
            seen.append(hands.read())
            yield

    assert hands.play(script())["score"] == 0
    assert "Ada is out" in seen[-1] and "place 3 of 3" in seen[-1]


def test_a_tap_is_one_step_and_a_held_key_walks_on():
    hands = seated(scene([hero(0), hero(11)]))

    def script():
        post(pygame.KEYDOWN, key=pygame.K_RIGHT)
        yield from hands.wait(0.3)
        assert hands.env.match.steps == 1
        yield from hands.until(lambda: hands.env.match.steps == 4, 2)
        post(pygame.KEYUP, key=pygame.K_RIGHT)
        yield from hands.wait(1)

    hands.play(script())
    assert hands.env.match.steps == 4


@pytest.mark.parametrize(
    ("people", "keys", "cells"),
    [
        (2, [pygame.K_a, pygame.K_RIGHT], [2]),  # each has keys of their own, in any order
        (5, [pygame.K_RIGHT, pygame.K_a, pygame.K_UP, pygame.K_d, pygame.K_d], [2, 5, 8, 10]),
    ],
)
def test_several_people_share_the_keyboard(tmp_path, people, keys, cells):
    heroes = [hero(1 + 2 * seat, power=20 - seat) for seat in range(5)] + [hero(19)]
    (tmp_path / "scene.json").write_text(json.dumps(scene(heroes, width=20)))

    def script():
        for key in (pygame.K_RETURN, *keys):
            post(pygame.KEYDOWN, key=key)
            post(pygame.KEYUP, key=key)
            yield from range(5)

    options = ["--config", tmp_path / "scene.json", "--record", tmp_path / "game.json"]
    with each_frame(script()), pytest.raises(SystemExit) as stop:
        main(["play", "survival", "--players", str(people), *map(str, options)])
    assert stop.value.code == 0
    match = Replay.load(tmp_path / "game.json").verify()
    assert match.steps == 1
    assert [one["x"] for one in match.describe()["heroes"][:people] if one["alive"]] == cells


@pytest.mark.parametrize("seat", [None, 0])
@pytest.mark.parametrize("config", [{}, {"width": 70, "height": 9, "heroes": 30}])
def test_a_whole_game_draws_at_each_moment(config, seat):
    """Whole or through one seat's eyes, on a field that fits and on one that scrolls."""
    batch = playfield.make_batch("survival", preset="arena", config=config | {"zone": {"pace": 1}})
    stage, surface = Stage("playfield.render.survival", audible=False), pygame.Surface((320, 180))
    batch.reset(seed=3)
    stage.show(batch.describe(0, seat))
    while not stage.scene.view["over"]:
        batch.step(batch.engine.suggest("scripted"))
        stage.show(batch.describe(0, seat))
        stage.advance(stage.remaining / 2)
        stage.draw(surface)
    assert stage.result.title == f"{batch.describe(0)['winner']} wins"
