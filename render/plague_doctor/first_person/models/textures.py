"""Every texture, made from noise. Each is square and repeats without a seam."""

from collections.abc import Callable, Sequence

import numpy as np

from ..records import MIP_LEVELS, TEXTURE_SIDE, Texture

_V, _U = np.mgrid[:TEXTURE_SIDE, :TEXTURE_SIDE].astype(np.float32) / TEXTURE_SIDE


def noise(seed: int, roughness: float, stretch: float = 1, lowest: float = 2) -> np.ndarray:
    """Noise with a mean of 0 and a deviation of 1.

    Args:
        roughness: From 0 for soft blots to 2 for fine sand.
        stretch: Above 1 it draws the noise out along v, as the grain of wood.
        lowest: The fewest waves across the texture.
    """
    across = np.fft.rfftfreq(TEXTURE_SIDE, 1 / TEXTURE_SIDE)
    down = np.fft.fftfreq(TEXTURE_SIDE, 1 / TEXTURE_SIDE)[:, None] * stretch
    waves = np.hypot(across, down)
    phases = np.random.default_rng(seed).random(waves.shape, np.float32) * 2 * np.pi
    sizes = np.maximum(waves, lowest) ** (roughness - 2) * (waves > 0)
    field = np.fft.irfft2(sizes * np.cos(phases) + 1j * sizes * np.sin(phases))
    return (field / field.std()).astype(np.float32)


def _step(field: np.ndarray, low: float, high: float) -> np.ndarray:
    share = np.clip((field - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


def _paint(colour: Sequence[int], shade: np.ndarray) -> np.ndarray:
    return shade[..., None] * np.array(colour, np.float32)


def _cover(under: np.ndarray, over: np.ndarray, share: np.ndarray) -> np.ndarray:
    return under + (over - under) * share[..., None]


def _relief(height: np.ndarray, depth: float) -> np.ndarray:
    """The shade of a bumpy surface that is lit from high v, which on a wall is above."""
    slope = np.roll(height, 1, 0) - np.roll(height, -1, 0) + np.roll(height, 1, 1) - height
    return np.clip(1 + depth * slope, 0.35, 1.6)


def _cells(seed: int, columns: int, rows: int, jitter: float) -> tuple[np.ndarray, np.ndarray]:
    """Splits the square into stones. Returns the distance to a joint, and each stone's shade."""
    points = np.random.default_rng(seed).random((3, rows, columns), np.float32)
    x, y = _U * columns + 0.03 * noise(seed, 0.4), _V * rows + 0.03 * noise(seed + 1, 0.4)
    nearest, second, shade = np.full_like(x, 9), np.full_like(x, 9), np.zeros_like(x)
    for down, across in np.ndindex(3, 3):
        row = np.floor(y).astype(int) + down - 1
        column = np.floor(x - row % 2 / 2).astype(int) + across - 1
        dx, dy, own = points[:, row % rows, column % columns]
        dx = column + row % 2 / 2 + 0.5 + jitter * (dx - 0.5) - x
        dy = row + 0.5 + jitter * (dy - 0.5) - y
        distance = np.sqrt(np.sqrt((dx * dx) ** 2 + (dy * dy) ** 2))  # makes the stones squarish
        shade = np.where(distance < nearest, own, shade)
        second = np.minimum(second, np.maximum(nearest, distance))
        nearest = np.minimum(nearest, distance)
    return second - nearest, shade


def _stones(seed: int, columns: int, rows: int, colour: Sequence[int], joint: float) -> np.ndarray:
    gap, own = _cells(seed, columns, rows, 0.55)
    rough = noise(seed + 2, 0.8)
    height = _step(gap, 0, 2.4 * joint) + 0.05 * rough
    stone = _paint(colour, (0.68 + 0.4 * own + 0.07 * rough) * _relief(height, 1.5))
    stone[..., 0] *= 0.94 + 0.14 * (own * 7 % 1)
    moss = _paint((62, 78, 44), 0.9 + 0.2 * noise(seed + 3, 1.5))
    stone = _cover(stone, moss, 0.7 * _step(noise(seed + 4, 0.6) - 3 * gap, 0.1, 1.2))
    return stone * (0.25 + 0.75 * _step(gap, 0.1 * joint, joint))[..., None]


def _plaster() -> np.ndarray:
    fallen = _step(noise(11, 0.55), 1.5, 1.62)
    cracks = (1 - _step(_cells(12, 3, 4, 0.9)[0], 0, 0.02)) * _step(noise(13, 0), -0.1, 0.8)
    height = 0.035 * noise(14, 1) - 0.6 * fallen - 0.4 * cracks
    wall = _paint((196, 186, 164), 0.92 + 0.06 * noise(15, 0.5) - 0.45 * cracks)
    wall = _cover(wall, np.array((92, 88, 66)), 0.5 * _step(noise(16, 0.6, 7), 0, 2.2))
    wall = _cover(wall, _paint((126, 98, 72), 0.9 + 0.14 * noise(17, 1.3)), fallen)
    return wall * _relief(height, 1)[..., None]


def _grain(seed: int) -> np.ndarray:
    rings = np.sin(2 * np.pi * (14 * _U + 0.55 * noise(seed, 0, 3)))
    splits = _step(noise(seed + 1, 1.1, 22), 1.5, 2.3)
    return (0.8 + 0.06 * rings + 0.09 * noise(seed + 2, 1.3, 12)) * (1 - 0.6 * splits)


def _planks() -> np.ndarray:
    board, across = np.divmod(_U * 8, 1)
    own = np.random.default_rng(21).random(8, np.float32)[board.astype(int)]
    along = (_V + own * 5) % 1
    seam = _step(np.minimum(across, 1 - across), 0, 0.09) * _step(abs(along - 0.5), 0, 0.007)
    nails = _step(np.hypot((abs(across - 0.5) - 0.25) / 8, abs(along - 0.5) - 0.022), 0.003, 0.008)
    shade = _grain(22) * (0.8 + 0.35 * own) * (0.2 + 0.8 * seam) * (0.4 + 0.6 * nails)
    return _paint((170, 132, 96), shade * (1 + 0.08 * noise(25, 0.3)))


def _shingles() -> np.ndarray:
    row, up = np.divmod(_V * 8, 1)
    column, across = np.divmod(_U * 8 + row % 2 / 2, 1)
    own = np.random.default_rng(31).random((8, 8))[row.astype(int), column.astype(int) % 8]
    edge = _step(up - 0.9 * (across - 0.5) ** 2, -0.05, 0.1) * _step(
        0.5 - abs(across - 0.5), 0, 0.08
    )
    shade = (0.7 + 0.4 * own) * (1.1 - 0.55 * up) * (0.3 + 0.7 * edge) * _grain(32)
    return _cover(
        _paint((190, 184, 190), shade), np.array((64, 84, 52)), _step(noise(35, 0.6), 0.9, 2)
    )


def _turf(seed: int, green: Sequence[int], dry: Sequence[int]) -> np.ndarray:
    blades = np.maximum(noise(seed, 1.7, 4), noise(seed + 1, 1.7, 4).T)
    shade = (0.72 + 0.2 * blades) * _relief(blades, 0.12) * (1 + 0.12 * noise(seed + 2, 0.6))
    return _cover(_paint(green, shade), _paint(dry, shade), _step(noise(seed + 3, 0.7), -0.2, 1.6))


def _dirt(colour: Sequence[int], furrows: float) -> np.ndarray:
    gap, own = _cells(41, 18, 18, 0.9)
    pebbles = _step(gap, 0.25, 0.55) * (own > 0.8)
    ridges = furrows * np.sin(2 * np.pi * (4 * _V + 0.05 * noise(42, 0.3)))
    height = 0.16 * noise(43, 0.8) + 0.6 * pebbles + 3 * ridges
    shade = (0.88 + 0.1 * noise(44, 0.6) + 0.35 * ridges) * _relief(height, 1.1)
    return _cover(_paint(colour, shade), _paint((160, 156, 148), shade), 0.7 * pebbles)


def _rock() -> np.ndarray:
    rough = noise(51, 0.75)
    stone = _paint((172, 172, 168), (0.88 + 0.07 * rough) * _relief(rough, 0.25))
    return _cover(stone, np.array((84, 98, 60)), 0.7 * _step(noise(52, 0.9), 0.7, 1.7))


def _cloth() -> np.ndarray:
    weave = np.sin(2 * np.pi * 64 * _U) * np.sin(2 * np.pi * 64 * _V)
    return _paint((235, 235, 235), 0.82 + 0.05 * weave + 0.1 * noise(61, 0.6, 5))


_PAINTERS: dict[Texture, Callable[[], np.ndarray]] = {
    Texture.CLOUDS: lambda: _paint((255, 255, 255), 0.12 + 0.8 * _step(noise(1, 0.25), -1.2, 2)),
    Texture.PLAIN: lambda: _paint((240, 240, 240), 0.92 + 0.05 * noise(2, 0.8)),
    Texture.PLASTER: _plaster,
    Texture.MASONRY: lambda: _stones(100, 4, 6, (168, 164, 158), 0.1),
    Texture.ROCK: _rock,
    Texture.WOOD: lambda: _paint((236, 222, 206), _grain(5)),
    Texture.PLANKS: _planks,
    Texture.SHINGLES: _shingles,
    Texture.CLOTH: _cloth,
    Texture.NEEDLES: lambda: _paint((58, 82, 66), 0.8 + 0.4 * noise(9, 1.2, 6, 8)),
    Texture.GRASS: lambda: _turf(70, (84, 118, 66), (126, 120, 72)),
    Texture.DIRT: lambda: _dirt((146, 124, 98), 0),
    Texture.COBBLES: lambda: _stones(110, 10, 12, (166, 164, 168), 0.16),
    Texture.SOIL: lambda: _dirt((112, 86, 64), 0.4),
    Texture.MOSS: lambda: _turf(80, (84, 102, 86), (104, 92, 80)),
    Texture.FLAGSTONES: lambda: _stones(120, 4, 4, (142, 136, 130), 0.06),
}


def make_texels() -> np.ndarray:
    """All textures end to end as 0xRRGGBB, each followed by its smaller copies (mipmaps)."""
    levels = []
    for texture in Texture:
        picture = _PAINTERS[texture]()
        for _ in range(MIP_LEVELS):
            red, green, blue = np.moveaxis(np.clip(picture, 0, 255).astype(np.int32), 2, 0)
            levels.append((red << 16 | green << 8 | blue).ravel())
            picture = picture[::2] + picture[1::2]
            picture = (picture[:, ::2] + picture[:, 1::2]) / 4
    return np.concatenate(levels)
