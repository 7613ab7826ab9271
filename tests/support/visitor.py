"""A person at the app, acted by posted events on a clock that never sleeps."""

import contextlib
import itertools
from unittest import mock

import games
import pygame
from hands import FRAME, post

from playfield.app.launch import open_app
from playfield.app.shell.waiting import Waiting
from playfield.render.canvas import HEIGHT, WIDTH, Canvas

SHIPPED = [entry.name for entry in games.SHIPPED]


def _raise(fault):
    raise fault


class Visitor:
    """A target is the name of a widget, or a spot on the canvas."""

    def __init__(self, size=(640, 360)):
        self.app = open_app()
        self.app.on_fault = _raise
        self.frame_seconds = FRAME
        self.app.window.wait = lambda: self.frame_seconds
        self.app.window.native.size = size
        self.wait()

    @property
    def page(self):
        return self.app.page

    @property
    def scene(self):
        return self.page.stage.scene

    @property
    def match(self):
        return self.page.local_match.match

    def close(self):
        post(pygame.QUIT)
        return self.app.run()

    def wait(self, frames=1):
        """Also sits out any page that says to wait."""
        for _ in range(frames):
            self.app.frame()
        while self.app.pages and isinstance(self.page, Waiting):
            self.app.frame()

    def until(self, condition, frames=2000):
        for _ in range(frames):
            if condition():
                return
            self.wait()
        raise AssertionError(f"it did not happen in {frames} frames")

    @contextlib.contextmanager
    def hurrying(self):
        """Long frames, with nothing drawn in them."""
        self.frame_seconds = 1
        with mock.patch.object(self.app, "_paint"):
            yield
        self.frame_seconds = FRAME
        self.wait()

    def press(self, *keys, mod=0):
        for key in keys:
            post(pygame.KEYDOWN, key=key, mod=mod)
            post(pygame.KEYUP, key=key, mod=mod)
            self.wait()

    def type(self, text):
        post(pygame.TEXTINPUT, text=text)
        self.wait()

    def look(self):
        """Takes time over the screen, so that the next click is a meant one."""
        self.app._paint(stale_only=True)
        self.app.guard.time += 2

    def click(self, *targets, button=pygame.BUTTON_LEFT):
        for target in targets:
            self.look()
            self.click_blindly(target, button)

    def click_blindly(self, target, button=pygame.BUTTON_LEFT):
        pixel = self.pixel(target)
        post(pygame.MOUSEBUTTONDOWN, pos=pixel, button=button)
        post(pygame.MOUSEBUTTONUP, pos=pixel, button=button)
        self.wait()

    def double_click(self, name):
        spot = self.find(name).box.center
        self.click(spot)
        self.wait(2)
        self.click_blindly(spot)

    def touch(self, target, seconds=FRAME):
        """Holds a finger there. Returns what was on the screen just before it lifted."""
        self.look()
        pixel = self.pixel(target)
        post(pygame.MOUSEBUTTONDOWN, pos=pixel, button=pygame.BUTTON_LEFT, touch=True)
        self.wait(round(seconds / FRAME))
        seen = self.read()
        post(pygame.MOUSEBUTTONUP, pos=pixel, button=pygame.BUTTON_LEFT, touch=True)
        self.wait()
        return seen

    def drag(self, *targets, button=pygame.BUTTON_LEFT):
        self.look()
        first, *rest = map(self.pixel, targets)
        post(pygame.MOUSEBUTTONDOWN, pos=first, button=button)
        for pixel in rest:
            post(pygame.MOUSEMOTION, pos=pixel)
            self.wait()
        post(pygame.MOUSEBUTTONUP, pos=(rest or [first])[-1], button=button)
        self.wait()

    def find(self, name):
        stage = getattr(self.app.front, "stage", None)
        layers = [self.app.front.ui, *([stage.ui, stage.scene.ui] if stage else [])]
        return next(filter(None, (ui.find(name) for ui in layers)), None)

    def pixel(self, target):
        if isinstance(target, str):
            spot = self.find(target)
            assert spot, f"nothing on the screen is named {target!r}"
            target = spot.box.center
        return Canvas(self.app.window.surface).pixel(target)

    def lines(self):
        """Each line of text on the screen, as it was asked for, and its box."""
        found, write = [], Canvas.text

        def noted(canvas, text, *args, **options):
            found.append((str(text), write(canvas, text, *args, **options)))
            return found[-1][1]

        with mock.patch.object(Canvas, "text", noted):
            self.app.frame()
        return [(text, box) for text, box in found if text.strip()]

    def read(self):
        return " ".join(text for text, _ in self.lines())

    def check_layout(self):
        """No text of a menu is cut short, off the canvas or over other text."""
        with mock.patch("playfield.render.fonts.shortened", lambda text, *_: text):
            whole = self.lines()
        lines = self.lines()
        assert [text for (text, box), cut in zip(whole, lines, strict=True) if box != cut[1]] == []
        assert [x for x, box in lines if not pygame.FRect(0, 0, WIDTH, HEIGHT).contains(box)] == []
        pairs = itertools.combinations(lines, 2)
        assert [(a, b) for (a, one), (b, two) in pairs if one.inflate(-8, 0).colliderect(two)] == []
