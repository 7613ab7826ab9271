"""A person at Plague Doctor's stage, acted by events over a set scene."""

from unittest import mock

import pygame

from playfield.render.canvas import Canvas
from playfield.render.stage.stage import Stage

PACKAGE = "playfield.render.plague_doctor"


class Player:
    def __init__(self, scene, seat=0, first_person=False, guided=False):
        self.scene, self.seat = scene, seat
        self.surface = pygame.Surface((640, 360), 0, 32)
        self.stage = Stage(PACKAGE, [seat], audible=False)
        self.stage.guided = guided
        self.stage.show(scene.view(seat))
        self.stage.scene.first_person = first_person
        if first_person:
            self.stage.kind.prepare()
        self.stage.draw(self.surface)
        self.point(600, 180)

    def post(self, kind, **details):
        self.stage.handle(pygame.event.Event(kind, **details))

    def point(self, *pixel):
        self.pixel = pixel
        self.post(pygame.MOUSEMOTION, pos=pixel)

    def look(self, right, down=0):
        self.post(pygame.MOUSEMOTION, pos=self.pixel, rel=(right, down))

    def key(self, letter, down=True, typed=None):
        """The key at the place of `letter` on a US keyboard, which gives `typed`."""
        key = ord(typed) if typed else getattr(pygame, f"K_{letter}")
        scancode = getattr(pygame, f"KSCAN_{letter.upper()}")
        self.post(pygame.KEYDOWN if down else pygame.KEYUP, key=key, scancode=scancode)

    def button(self, button, down=True):
        kind = pygame.MOUSEBUTTONDOWN if down else pygame.MOUSEBUTTONUP
        self.post(kind, button=button, pos=self.pixel)

    def tap(self, control):
        press = self.button if isinstance(control, int) else self.key
        press(control)
        press(control, False)
        self.run(6)

    def run(self, ticks, draw=True):
        match = self.scene.match
        for _ in range(ticks):
            self.stage.advance(1 / 30)
            match.engine.actions[:] = 0
            match.engine.actions[0, self.seat], match.ticks = self.stage.poll(self.seat)
            match.step()
            assert not match.illegal[self.seat]
            self.stage.show(match.describe(self.seat))
        if draw:
            self.stage.draw(self.surface)

    def picture(self):
        self.stage.draw(self.surface)
        return pygame.surfarray.array3d(self.surface).astype(int)

    def read(self):
        return read(self.stage, self.surface)


def read(stage, surface):
    """All the text on the screen, with a space between lines."""
    with mock.patch.object(Canvas, "text", autospec=True, side_effect=Canvas.text) as text:
        stage.draw(surface)
    return " ".join(str(call.args[1]) for call in text.call_args_list)
