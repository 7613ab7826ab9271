import games
import numpy as np
import pygame
import pytest
from games import COIN_RUN, make, make_vec
from hands import post

from playfield.render.stage.screen import Screen, WindowClosed
from playfield.render.stage.window import Window


def test_with_no_display_frames_work_and_a_window_says_what_to_use(run_python):
    code = """
import os
for name in ("SDL_VIDEODRIVER", "DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"):
    os.environ.pop(name, None)
import games, playfield
env = games.make(games.COIN_RUN, render_mode="rgb_array")
env.reset()
print(env.render().shape)
try:
    games.make(games.COIN_RUN, render_mode="human").reset()
except playfield.InputError as error:
    print(error)
"""
    shape, message = run_python(code).stdout.splitlines()  # and no greeting from pygame
    assert shape == "(540, 960, 3)"
    assert "rgb_array" in message
    assert "ansi" in message


def test_two_windows_close_apart_and_reopen():
    first, second = (make(COIN_RUN, render_mode="human") for _ in range(2))
    first.reset(seed=0)
    second.reset(seed=1)
    post(pygame.WINDOWCLOSE, window=first.display.screen.window.native)
    second.step(2)
    with pytest.raises(WindowClosed):
        first.step(2)
    first.close()
    first.close()
    first.reset(seed=0)
    second.step(2)
    assert pygame.surfarray.array3d(first.display.screen.window.surface).std() > 0
    first.close()
    second.close()


def test_each_window_gets_its_own_keys():
    first, second = Window("first"), Window("second")
    post(pygame.KEYDOWN, key=pygame.K_a, window=second.native)
    keys = [[e.key for e in w.events() if e.type == pygame.KEYDOWN] for w in (first, second)]
    first.close()
    second.close()
    assert keys == [[], [pygame.K_a]]


def test_drawing_survives_another_library_quitting_pygame():
    pygame.quit()
    pygame.font.init()
    env = make(COIN_RUN, render_mode="rgb_array", config={"step_limit": 777})
    env.reset(seed=0)
    env.render()
    pygame.quit()
    env.step(2)
    assert env.render().std() > 0


def test_a_frame_shows_only_its_own_game():
    batch = make_vec(COIN_RUN, 3, render_mode="rgb_array")
    batch.reset(seed=5)
    env = make(COIN_RUN, render_mode="rgb_array")
    for n, frame in enumerate(batch.render()):
        env.reset(seed=5 + n)
        assert np.array_equal(frame, env.render())


def test_a_film_moves_between_views_and_ends_on_the_result():
    env = make(COIN_RUN, level={"cells": [2]})
    env.reset(seed=0)
    screen = Screen("coin_run", window=False, size=(320, 180))
    reels = [list(screen.film(env.describe(), 32))]
    reels += [list(screen.film(env.describe(), 32)) for _ in games.play(env, "scripted")]
    assert [len(reel) for reel in reels[:2]] == [1, 4]  # a turn is an eighth of a second
    assert len({frame.tobytes() for frame in reels[1]}) == 4
    assert reels[2][-1][:8].mean() < reels[2][0][:8].mean(), "the card dims the game"
