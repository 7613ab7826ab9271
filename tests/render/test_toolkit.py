import os

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence

from playfield import InputError
from playfield.render import fonts, sound, sprites
from playfield.render.canvas import Canvas
from playfield.render.palette import WHITE
from playfield.render.stage.gif import write_gif


def test_the_picture_is_centred_and_clicks_map_back():
    canvas = Canvas(pygame.Surface((640, 600)))
    assert canvas.pixel((1280, 720)) == (640, 480)
    assert canvas.units((320, 120)) == (640, 0)


@given(st.text(max_size=120), st.sampled_from([0.5, 1, 1.37]))
def test_any_text_wraps_and_draws_within_its_room(text, scale):
    for line in fonts.wrap(text, 16, 200):
        assert fonts.picture(line, 16, scale, WHITE, False).width <= 200 * scale + 1


def test_cyrillic_letters_have_shapes_of_their_own():
    letters = "БГДЖЗИЙЛПФЦЧШЩЪЫЬЭЮЯЁЇЄ"
    shapes = {pygame.image.tobytes(fonts.picture(x, 16, 1, WHITE, False), "RGBA") for x in letters}
    assert len(shapes) == len(letters)


def test_a_sprite_has_soft_edges_of_its_own_colour():
    disc = sprites.paint(lambda pen: pen.circle(WHITE, (0, 0), 0.8), (), 40, 0)
    alpha = pygame.surfarray.array_alpha(disc)
    edge = (alpha > 40) & (alpha < 215)
    assert edge.sum() > 30
    assert pygame.surfarray.array3d(disc)[edge].min() > 240


def test_the_cache_drops_what_was_used_longest_ago(monkeypatch):
    monkeypatch.setattr(sprites, "CACHE_PIXELS", 25_000)
    cache, made = type(sprites.cached)(), []
    for key in "abacab":
        cache(key, lambda key=key: made.append(key) or pygame.Surface((100, 100)))
    assert made == list("abcb")


def test_a_tone_has_the_pitch_and_length_asked_for():
    samples = sound.synthesise((sound.Tone("sine", 440, 440, 1),), rate=8000)
    assert len(samples) == pytest.approx(8000, abs=2)
    assert np.abs(np.fft.rfft(samples[:8000])).argmax() == 440


def test_volume_reaches_a_sound_that_is_playing(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    speaker = sound.Speaker()
    speaker.play(sound.WIN)
    playing = pygame.mixer.Channel(0).get_sound()
    for volume, gain in ((10, 1), (0, 0)):
        speaker.volume = volume
        assert playing.get_volume() == gain
    with pytest.raises(InputError, match="0 to 10"):
        speaker.volume = 11


@pytest.mark.parametrize("driver", ["absent", "dsp"])
def test_no_audio_device_means_silence(driver, monkeypatch, capfd):
    pygame.mixer.quit()
    monkeypatch.setenv("SDL_AUDIODRIVER", driver)
    sound.Speaker().play(sound.CLICK)
    pygame.mixer.quit()
    assert capfd.readouterr() == ("", "")
    assert os.environ.get("SDL_AUDIODRIVER") != "dsp"


@pytest.mark.parametrize("count", [1, 7, 8, 9, 200])
def test_a_gif_is_bounded_and_keeps_its_first_and_last_frames(count, tmp_path):
    frames = (np.full((90, 160, 3), n, np.uint8) for n in range(count))
    kept = write_gif(tmp_path / "new" / "film.gif", frames, width=80, most_frames=8)
    with Image.open(tmp_path / "new" / "film.gif") as film:
        shades = [frame.convert("L").getpixel((0, 0)) for frame in ImageSequence.Iterator(film)]
        assert film.size == (80, 45)
    assert min(count, 4) <= kept <= 8
    assert (shades[0], shades[-1]) == pytest.approx((0, count - 1), abs=4)


def test_a_failed_film_leaves_the_old_gif(tmp_path):
    (tmp_path / "film.gif").write_text("old")
    with pytest.raises(InputError, match="no frames"):
        write_gif(tmp_path / "film.gif", [])
    assert (tmp_path / "film.gif").read_text() == "old"


def test_a_long_word_is_broken_and_not_cut():
    path = "/home/" + "folder/" * 30 + "progress.json"
    assert "".join(fonts.wrap(f"See {path}", 16, 200)).replace(" ", "") == f"See{path}"


@pytest.mark.parametrize("number", [np.float32, np.float64])
@pytest.mark.parametrize("width", [640, 1280, 1917])
def test_numpys_numbers_draw_at_any_size_down_to_less_than_a_pixel(number, width):
    canvas = Canvas(pygame.Surface((width, width * 9 // 16)))
    for size in map(number, (0, 0.01, 0.4, 0.5, 1, 1.4, 3)):
        box, spot = (number(10.3), number(20.7), size, size), (size, size)
        assert (canvas.pixels(box).width > 0) == (size > 0)
        for colour in ((200, 0, 0), (200, 0, 0, 100)):
            canvas.box(colour, box)
            canvas.box(colour, box, size, size)
            canvas.circle(colour, spot, size, size)
            canvas.line(colour, [spot, box[:2]], size)
            canvas.bar(box, size, colour)
