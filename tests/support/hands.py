"""A person at an env's window, acted by posted events on a clock that never sleeps."""

import contextlib
from unittest import mock

import pygame

import playfield
from playfield.render.canvas import Canvas
from playfield.render.stage.screen import WindowClosed
from playfield.render.stage.window import Window

FRAME = 0.05  # seconds


def post(kind, **fields):
    pygame.event.post(pygame.event.Event(kind, **fields))


@contextlib.contextmanager
def each_frame(script):
    """Runs the generator `script` up to its next `yield` before each frame, then closes."""

    def wait(window):
        if next(script, script) is script:
            post(pygame.QUIT)
        return FRAME

    with mock.patch.object(Window, "wait", wait), mock.patch.object(Window, "frame_due", True):
        yield


class Hands:
    """Use each method with `yield from`. A target is a hotspot's name, or a spot on the canvas."""

    def __init__(self, env):
        self.env = env.unwrapped

    @property
    def stage(self):
        return self.env.display.screen.stage

    @property
    def scene(self):
        return self.stage.scene

    def play(self, script, seed=0):
        """The loop that a user writes. Returns the last info, or None if the script ended first."""
        try:
            with each_frame(script):
                player = playfield.make_agent("human", self.env)
                observation, _ = self.env.reset(seed=seed)
                while True:
                    observation, _, terminated, truncated, info = self.env.step(player(observation))
                    assert not info["illegal_action"]
                    if terminated or truncated:
                        return info
        except WindowClosed:
            return None
        finally:
            self.env.close()

    def wait(self, seconds=3 * FRAME):
        for _ in range(round(seconds / FRAME)):
            yield

    def until(self, condition, seconds=60):
        for _ in range(round(seconds / FRAME)):
            if condition():
                return
            yield
        raise AssertionError(f"it did not happen in {seconds} s")

    def resize(self, size):
        self.env.display.screen.window.native.size = size
        yield from self.wait()

    def press(self, key, **fields):
        post(pygame.KEYDOWN, key=key, **fields)
        post(pygame.KEYUP, key=key, **fields)
        yield from self.wait()

    def hover(self, target):
        post(pygame.MOUSEMOTION, pos=self._pixel(target))
        yield from self.wait()

    def look(self):
        """Takes time over the screen, so that the next click is a meant one."""
        self.env.display.screen.guard.time += 2

    def click(self, target, button=pygame.BUTTON_LEFT):
        self.look()
        post(pygame.MOUSEBUTTONDOWN, pos=self._pixel(target), button=button)
        post(pygame.MOUSEBUTTONUP, pos=self._pixel(target), button=button)
        yield from self.wait()

    def grab(self, target):
        self.look()
        post(pygame.MOUSEBUTTONDOWN, pos=self._pixel(target), button=pygame.BUTTON_LEFT)
        yield from self.wait()

    def drop(self, target):
        yield from self.hover(target)
        post(pygame.MOUSEBUTTONUP, pos=self._pixel(target), button=pygame.BUTTON_LEFT)
        yield from self.wait()

    def read(self):
        """Every line of text that is on the screen now."""
        with mock.patch.object(Canvas, "text", autospec=True, side_effect=Canvas.text) as text:
            self.stage.draw(self.env.display.screen.window.surface)
        return "\n".join(str(call.args[1]) for call in text.call_args_list)

    def _pixel(self, target):
        if isinstance(target, str):
            spot = self.stage.ui.find(target) or self.scene.ui.find(target)
            assert spot, f"nothing on the screen is named {target!r}"
            target = spot.box.center
        return Canvas(self.env.display.screen.window.surface).pixel(target)
