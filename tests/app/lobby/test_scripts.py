"""Names in scripts that join their letters, and run from right to left."""

import pygame

from playfield.app.lobby.visit import settle_nickname
from playfield.app.widgets.textfield import TextField
from playfield.render import fonts

ALI = "علی"
DRAWN = (
    "\N{ARABIC LETTER FARSI YEH FINAL FORM}"
    "\N{ARABIC LETTER LAM MEDIAL FORM}"
    "\N{ARABIC LETTER AIN INITIAL FORM}"
)


def test_arabic_letters_are_joined_and_run_from_right_to_left():
    assert fonts._as_drawn(ALI) == DRAWN
    assert fonts._as_drawn(f"{ALI} is back.") == f"{DRAWN} is back."
    assert fonts._as_drawn(f"{ALI} 12") == f"12 {DRAWN}"


def test_a_non_joiner_parts_two_letters_and_is_not_drawn():
    assert fonts._as_drawn(f"{ALI}\u200c{ALI}") == DRAWN * 2 != fonts._as_drawn(ALI * 2)


def test_a_persian_nickname_is_typed_and_kept_whole(me):
    field = TextField()
    field.insert(name := f"{ALI}\u200cرضا")
    assert settle_nickname(me.app, field) == name
    field.on_key(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_RIGHT))
    assert field.caret == len(name) - 1
    field.point_at(1000)
    assert field.caret == 0
