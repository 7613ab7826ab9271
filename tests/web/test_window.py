"""A browser's window, with the page's side played by the test."""

import io
import json
import queue
import weakref

import numpy as np
import pygame
import pytest
from lobbies import PATIENCE, eventually
from PIL import Image

from playfield.render import sound
from playfield.render.stage.window import copy_text, pasted_text
from playfield.web import pictures
from playfield.web.messages import Gone, Hello, Key, Kind, Piece, Pointer, Seen, Text, Viewport
from playfield.web.pictures import Resolution, TileEncoder
from playfield.web.uploads import Upload
from playfield.web.window import MOST_IN_FLIGHT, BrowserWindow


def paint(screen, message):
    """Does what page/media.js does. Returns the indexes of the tiles."""
    side, at, painted = message[1], 2, []
    while at < len(message):
        indexes = message[at + 1 : at + 1 + message[at]]
        start = at + 5 + len(indexes)
        at = start + int.from_bytes(message[start - 4 : start])
        tiles = np.asarray(Image.open(io.BytesIO(message[start:at]))).reshape(-1, side, side, 3)
        for index, tile in zip(indexes, tiles, strict=True):
            y, x = (side * it for it in divmod(index, 16))
            screen[y : y + side, x : x + side] = tile
        painted += indexes
    return painted


@pytest.mark.parametrize("width", pictures.WIDTHS)
def test_only_changed_tiles_go_and_each_again_once_it_is_still(width):
    encoder, height, side = TileEncoder(), width * 9 // 16, width // 16
    screen, first = np.zeros((height, width, 3), int), np.full((height, width), 0x2060C0, np.uint32)
    assert paint(screen, encoder.encode(first, 0)) == list(range(144))
    second = first.copy()
    second[side : 2 * side, 2 * side : 3 * side] = 0xFF8000
    assert paint(screen, encoder.encode(second, 0.1)) == [18]
    assert encoder.encode(second, 0.2) is None
    assert paint(screen, encoder.encode(second, 1)) == list(range(144)) and encoder.settled
    assert np.abs(screen - np.stack([second >> it & 255 for it in (16, 8, 0)], -1)).max() <= 2


def test_the_size_follows_the_page_and_what_the_server_can_keep_up_with():
    resolution = Resolution()

    def width_after(load, periods=1):
        for _ in range(periods * Resolution.PERIOD // max(1, load)):
            resolution.note(load)
        return resolution.size[0]

    resolution.wanted = 4000
    assert [width_after(load) for load in (0.7, 0.2, 0.2, 0.2)] == [1280, 1536, 1920, 1920]
    assert [width_after(load) for load in (2, 0.2, 0.2)] == [1536, 1536, 1920]
    assert width_after(4, periods=9) == 768


class Page:
    def __init__(self):
        self.sent = {kind: queue.SimpleQueue() for kind in Kind}
        self.window = BrowserWindow("Test", lambda data: self.sent[Kind(data[0])].put(data))
        self.connect()

    def connect(self):
        self.window.receive(Hello(tab="a"))
        self.window.receive(Viewport(width=1280, visible=True))

    def show(self, grey):
        self.window.events()
        self.window.surface.fill((grey,) * 3)
        self.window.flip()

    def next_grey(self):
        screen = np.zeros((720, 1280, 3), int)
        assert len(paint(screen, self.sent[Kind.PICTURE].get(timeout=PATIENCE))) == 144
        return screen.mean()

    def commands(self):
        waiting = self.sent[Kind.COMMAND]
        return [json.loads(waiting.get()[1:]) for _ in range(waiting.qsize())]

    def events(self, *inputs):
        for message in inputs:
            self.window.receive(message)
        return self.window.events()


@pytest.fixture
def page(monkeypatch):
    monkeypatch.setattr(pictures, "SETTLE_SECONDS", 1e6)
    made = Page()
    yield made
    made.window.close()


def test_a_slow_viewer_skips_to_the_newest_picture(page):
    for grey in range(0, 16 * MOST_IN_FLIGHT, 16):
        page.show(grey)
        assert page.next_grey() == pytest.approx(grey, abs=2)
    for grey in range(100, 120):
        page.show(grey)
    page.window.receive(Seen())
    assert page.next_grey() == pytest.approx(119, abs=2)


def test_a_reloaded_page_gets_the_last_picture_with_no_new_frame(page):
    page.show(80)
    page.next_grey()
    assert [it.type for it in page.events(Gone())] == [pygame.WINDOWFOCUSLOST, pygame.WINDOWHIDDEN]
    assert not page.window.attended
    page.connect()
    assert page.next_grey() == pytest.approx(80, abs=2)


@pytest.mark.parametrize(
    ("code", "sign", "held", "key", "place"),
    [
        ("KeyW", "w", [], pygame.K_w, pygame.KSCAN_W),
        ("KeyW", "Z", ["Shift"], pygame.K_z, pygame.KSCAN_W),  # French
        ("KeyW", "ц", [], ord("ц"), pygame.KSCAN_W),
        ("Digit1", "&", [], pygame.K_1, pygame.KSCAN_1),
        ("Equal", "+", ["Shift"], pygame.K_EQUALS, pygame.KSCAN_EQUALS),
        ("Numpad4", "4", [], pygame.K_KP_4, pygame.KSCAN_KP_4),
        ("ShiftLeft", "Shift", ["Shift"], pygame.K_LSHIFT, pygame.KSCAN_LSHIFT),
    ],
)
def test_a_key_is_what_sdl_would_give_and_is_released_as_pressed(
    page, code, sign, held, key, place
):
    press = Key(down=True, code=code, key=sign, held=held)
    down, up = page.events(press, Key(down=False, code=code, key="?"))
    assert (down.type, down.key, down.scancode) == (pygame.KEYDOWN, key, place)
    assert (up.type, up.key, bool(down.mod & pygame.KMOD_SHIFT)) == (pygame.KEYUP, key, bool(held))


def test_the_pointer_is_in_pixels_and_text_comes_only_when_wanted(page):
    page.window.takes_text = False
    (press,) = page.events(Pointer(action="down", x=0.5, y=0.25, touch=True), Text(text="a"))
    assert (press.type, press.pos, press.touch) == (pygame.MOUSEBUTTONDOWN, (640, 180), True)
    page.window.takes_text = True
    assert [it.text for it in page.events(Text(text="李"))] == ["李"]


def test_sound_and_the_clipboard_are_the_viewers_and_never_the_servers(page, monkeypatch):
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: "the host's password")
    monkeypatch.setattr(sound, "REPEAT_GAP", 0)
    page.events()
    page.commands()
    for _ in range(2):
        sound.speaker.play(sound.COIN)
    copy_text("code")
    assert pasted_text() == ""
    assert [it["type"] for it in page.commands()] == ["play", "play", "copy", "paste"]
    assert page.sent[Kind.SOUND].qsize() == 1 and page.sent[Kind.SOUND].get()[3:7] == b"RIFF"


def test_a_window_that_is_dropped_unclosed_is_freed():
    dropped = weakref.ref(BrowserWindow("Test", print))
    eventually(lambda: dropped() is None)


def test_a_dropped_file_is_put_together_and_stays_in_its_own_folder():
    upload, name = Upload(), "../../my: game.json"
    first, last = (Piece(name=name, size=6, start=at, data="YWJj") for at in (0, 3))
    assert upload.add(last) is None, "its start was lost"
    assert [upload.add(first), upload.add(first)] == [None, None]
    file = upload.add(last)
    assert file.read_bytes() == b"abcabc" and file.resolve().parent.name.startswith("playfield-")
    assert upload.add(Piece(name="..", size=0, start=0, data="")).read_bytes() == b""
    assert not file.exists()
