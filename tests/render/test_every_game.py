"""The script from docs/playing.md, and an env's window, for each game."""

import itertools
import re
from pathlib import Path

import pygame
import pytest
from games import SHIPPED, choose, make
from hands import each_frame, post

from playfield import InputError
from playfield.render.stage.screen import WindowClosed

PAGE = Path(__file__).parents[2] / "docs" / "playing.md"
SCRIPT = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)[0]
KEYS = (pygame.K_SPACE, pygame.K_UP, pygame.K_LEFT, pygame.K_DOWN, pygame.K_RIGHT)

pytestmark = pytest.mark.parametrize("entry", SHIPPED, ids=lambda entry: entry.name)


def test_the_script_lets_a_person_play_until_they_close_the_window(entry):
    assert len(list(filter(None, SCRIPT.splitlines()))) <= 10
    names = {}

    def person():
        for key in itertools.islice(itertools.cycle(KEYS), 60):
            post(pygame.KEYDOWN, key=key)
            post(pygame.KEYUP, key=key)
            yield
            if names["env"].unwrapped.match.steps > 1:
                return

    with each_frame(person()), pytest.raises(SystemExit) as stop:
        exec(SCRIPT.replace("playfield/GemDefense-v0", entry.env_id), names)
    assert stop.value.code == 0
    assert names["env"].unwrapped.match.steps > 1
    names["env"].close()
    names["env"].close()


def test_two_windows_close_apart_and_reopen(entry):
    first, second = (make(entry, render_mode="human") for _ in range(2))
    with each_frame(itertools.repeat(None)):
        for env in (first, second):
            env.reset(seed=0)
        post(pygame.WINDOWCLOSE, window=first.display.screen.window.native)
        second.step(choose(second, "scripted"))
        with pytest.raises(WindowClosed):
            first.step(choose(first, "scripted"))
        first.close()
        first.close()
        first.reset(seed=0)
        first.step(choose(first, "scripted"))
    assert first.state_hash() == second.state_hash()
    for env in (first, second):
        assert pygame.surfarray.array3d(env.display.screen.window.surface).std() > 0
        env.close()


def test_with_no_display_the_message_names_the_other_modes(entry, monkeypatch):
    pygame.display.init()  # on the unseen driver, which SDL also falls back on with no display
    monkeypatch.delenv("SDL_VIDEODRIVER")
    with pytest.raises(InputError, match=r"rgb_array.*ansi"):
        make(entry, render_mode="human").reset()
