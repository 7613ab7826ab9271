"""The painting rules against NumPy, and compiled against plain Python."""

import numpy as np
import pytest

from playfield.core.compile.compiler import kernel, rule
from playfield.core.compile.records import Array, u8
from playfield.core.observe import painting
from playfield.core.observe.atlas import CHARACTERS, Atlas, glyph, parse_art
from playfield.core.observe.painting import Canvas

WIDTH, HEIGHT, GREY = 20, 12, 100
ATLAS = Atlas({"r": 0xFF0000, "b": 0x0000C8, "s": (0x000000, 50)})
FLAG = ATLAS.add("rb. rrr \n .sr bbb", {}, {"r": 0x00FF00})
NOISE = np.arange(9 * 15 * 4).reshape(9, 15, 4) * 37 % 256
NOISE[..., 3] = 128
WIDE = ATLAS.add_pictures(NOISE)
TILES = ATLAS.tiles()


def painted(draw, *arguments):
    picture = np.full((HEIGHT, WIDTH, 3), GREY, np.uint8)
    draw(Canvas(picture.reshape(-1), TILES, WIDTH, HEIGHT), *arguments)
    return picture


@pytest.mark.parametrize("draw", [painting.draw_tile, painting.draw_sprite])
def test_a_sprite_is_cut_at_every_edge(draw):
    for x in range(-16, WIDTH + 2):
        for y in (-10, -4, 0, 3, 7, HEIGHT):
            expected = np.full((HEIGHT + 40, WIDTH + 40, 3), GREY)
            expected[20 + y : 29 + y, 20 + x : 35 + x] = NOISE[..., :3]
            assert (painted(draw, WIDE, x, y) == expected[20:-20, 20:-20]).all()


def test_transparency_variants_and_shapes():
    grey, half, red, green = [GREY] * 3, [GREY // 2] * 3, [255, 0, 0], [0, 255, 0]
    flag = painted(painting.draw_sprite, FLAG, 0, 0)
    assert flag[:2, :3].tolist() == [[red, [0, 0, 200], grey], [grey, half, red]]
    assert painted(painting.draw_sprite, FLAG + 3, 0, 0)[0, :4].tolist() == [green] * 3 + [grey]
    shape = painted(painting.draw_shape, FLAG, 0, 0, 0x00FF00)
    assert shape[0, :3].tolist() == [green, green, grey]


def test_rectangles():
    expected = np.full((HEIGHT, WIDTH, 3), GREY)
    expected[2:5, :15] = 1, 2, 3
    assert (painted(painting.fill_rect, -3, 2, 18, 3, 0x010203) == expected).all()
    expected[3, 1:14] = GREY
    assert (painted(painting.outline_rect, 0, 2, 15, 3, 0x010203) == expected).all()
    expected[2:5, :15] = 25
    assert (painted(painting.tint_rect, 0, 2, 15, 3, 0, 75) == expected).all()


def test_a_short_bar_tells_a_hundred_values_apart():
    bars = [painted(painting.draw_bar, 0, 0, 6, 1, it, 100, 0xFFFFFF, 0) for it in range(-1, 102)]
    assert len({bar.tobytes() for bar in bars}) == 101
    assert bars[51][0, :7, 0].tolist() == [255, 255, 255, 0, 0, 0, GREY]


def test_numbers_and_the_font():
    picture = painted(painting.draw_number, -107, 0, 0, 0xFFFFFF)[:5, :16, 0]
    assert ["".join(".#"[int(it == 255)] for it in row) for row in picture] == [
        ".....#..###.###.",
        "....##..#.#...#.",
        "###..#..#.#...#.",
        ".....#..#.#..#..",
        "....###.###..#..",
    ]
    shapes = {painted(painting.draw_shape, glyph(it), 0, 0, 0).tobytes() for it in CHARACTERS}
    assert len(shapes) == len(CHARACTERS) == FLAG


def test_bad_art_is_refused():
    with pytest.raises(ValueError, match="no colour for"):
        parse_art("rx", {"r": 0})
    with pytest.raises(ValueError, match="one length"):
        parse_art("rr\nr", {"r": 0})


@rule
def _scene(out, tiles, x):
    canvas = Canvas(out, tiles, WIDTH, HEIGHT)
    painting.fill_rect(canvas, 0, 0, WIDTH, HEIGHT, 0x305070)
    painting.draw_tile(canvas, WIDE, x, -2)
    painting.draw_sprite(canvas, FLAG, x, 5)
    painting.tint_rect(canvas, x, 1, 15, 20, 0xF01080, 30)
    painting.draw_bar(canvas, x, 10, 9, 3, x, 13, 0x20FF40, 0x101010)
    painting.draw_pixel(canvas, x, 11, 0xABCDEF)
    painting.draw_number(canvas, 17 * x, x, 4, 0xFFFFFF)


@kernel("a test picture")
def _compiled_scene(out: Array[u8], tiles: Array[u8], x: int) -> None:
    _scene(out, tiles, x)


def test_compiled_painting_gives_the_same_bytes():
    for x in range(-16, WIDTH + 2):
        plain, compiled = np.zeros((2, 3 * WIDTH * HEIGHT), np.uint8)
        _scene(plain, TILES, x)
        _compiled_scene(compiled, TILES, x)
        assert (plain == compiled).all()
