"""What Python hands to the compiled renderer."""

from enum import IntEnum
from typing import Annotated

from ....core.compile.records import Array, Record, f32, i32, i64, u8
from ....envs.plague_doctor.state import CELLS, HEIGHT, WIDTH

TEXTURE_BITS = 8
TEXTURE_SIDE = 1 << TEXTURE_BITS
MIP_LEVELS = 6
# Where each level starts within a texture, and last the length of a whole texture.
MIP_STARTS = tuple(sum((TEXTURE_SIDE >> n) ** 2 for n in range(level)) for level in range(7))
TEXTURE_LENGTH = MIP_STARTS[MIP_LEVELS]

GROUND_BITS = 5  # `Frame.ground` has 32 cells along a tile
GROUND_WIDTH, GROUND_HEIGHT = WIDTH << GROUND_BITS, HEIGHT << GROUND_BITS
LIGHT_CELLS = 4  # along a tile, in the light map
LIGHT_WIDTH, LIGHT_HEIGHT = WIDTH * LIGHT_CELLS, HEIGHT * LIGHT_CELLS

WIDEST = 1280  # pixels
BAND = 16  # rows that are drawn together, so that their depths stay in the CPU's cache
NOISE_LENGTH = 4096
MOST_TRIANGLES, MOST_LIGHTS, MOST_HALOS = 24_000, 64, 96

# A pixel's key is its nearness (1 / depth) above the index of its triangle. So the largest key
# is the nearest triangle.
INDEX_BITS = 16
NEARNESS_SCALE = 1 << 36
SKY, GROUND = 0, 1  # the first two triangles, which have no edges


class Texture(IntEnum):
    CLOUDS = 0
    PLAIN = 1
    PLASTER = 2
    MASONRY = 3
    ROCK = 4
    WOOD = 5
    PLANKS = 6
    SHINGLES = 7
    CLOTH = 8
    NEEDLES = 9
    GRASS = 10
    DIRT = 11
    COBBLES = 12
    SOIL = 13
    MOSS = 14
    FLAGSTONES = 15


class Kind(IntEnum):
    """How an instance is hidden."""

    TALL = 0  # may show over walls
    LOW = 1  # is skipped when walls hide its tile
    WALL = 2  # as `LOW`, and a player who stands against a wall sees through it
    SMALL = 3  # as `LOW`, and is drawn only when near
    DISTANT = 4  # the moon, which no fog covers


class Vector(Record):
    x: f32
    y: f32
    z: f32


class Colour(Record):
    red: f32
    green: f32
    blue: f32


class Vertex(Record):
    place: Vector
    normal: Vector
    u: f32  # in widths of the texture
    v: f32


class Face(Record):
    """A triangle of a model. It is all floats, so that a mesh is one NumPy array."""

    vertices: Annotated[Array[Vertex], 3]
    colour: Colour
    glow: f32  # its own light
    texture: f32
    repeats: f32  # of the texture, in a tile


class Model(Record):
    first: i32  # face
    count: i32
    middle: f32  # the height of the centre of a sphere that holds it
    radius: f32


class Instance(Record):
    """A model placed in the world. It is all floats too."""

    ahead: Vector  # where the model's x, y and z point; their length is its scale
    right: Vector
    up: Vector
    place: Vector
    model: f32
    tint: Colour
    glow: f32
    opacity: f32
    kind: f32


class Light(Record):
    place: Vector
    radius: f32
    strength: f32


class Halo(Record):
    """The glow in the air around something bright."""

    place: Vector
    radius: f32
    colour: Colour


class LightCell(Record):
    moon: f32
    fire: f32
    source: Vector  # the sum of the places of the lights that reach here, each times its `fire`


class Border(Record):
    """Limits a row's columns to those from `slope * y + left` to `slope * y + right`."""

    slope: f32
    left: f32
    right: f32


class Triangle(Record):
    """A face on screen. Each vector (a, b, c) stands for a * x + b * y + c at the pixel (x, y).

    Pixels are counted from the middle of the picture.
    """

    edges: Annotated[Array[Vector], 3]  # each vertex's weight times nearness; all >= 0 inside
    nearness: Vector
    borders: Annotated[Array[Border], 3]  # the edges again, as they are quickest to fill between
    top: i32  # rows, from the top of the picture
    bottom: i32
    face: i32
    instance: i32
    opens: bool  # it is left out inside the peephole


class Shade(Record):
    """A pixel's colour is its texel times `light`, plus `haze`."""

    light: Colour
    haze: Colour
    blur: f32  # texels that the pixel covers
    tag: i32  # the triangle and the rows that this was worked out for


class Camera(Record):
    place: Vector
    ahead: Vector
    right: Vector
    up: Vector
    focal: f32  # pixels
    width: i32
    height: i32


class Mood(Record):
    time: f32
    exposure: f32
    sight: f32  # how far the eye reaches with no light
    sight_colour: Colour
    moon: Vector  # the direction to it
    dread: f32  # from 0 to 1: how red and dark the picture's edge is
    wall_sight: f32  # walls nearer than this have the peephole in them
    peephole: f32  # its size: at 1 it touches the sides of the picture


class Frame(Record):
    """One village, one camera, and the renderer's working memory."""

    camera: Camera
    mood: Mood
    light_count: i32
    halo_count: i32
    triangle_count: i32
    lights: Annotated[Array[Light], MOST_LIGHTS]
    halos: Annotated[Array[Halo], MOST_HALOS]
    tiles: Annotated[Array[u8], CELLS]
    visible: Annotated[Array[u8], CELLS]  # whether no wall hides the tile from the camera
    ground: Annotated[Array[u8], GROUND_WIDTH * GROUND_HEIGHT]  # a `Texture` for each cell
    light_map: Annotated[Array[LightCell], LIGHT_WIDTH * LIGHT_HEIGHT]
    noise: Annotated[Array[i32], NOISE_LENGTH + WIDEST]  # 30 random bits each
    keys: Annotated[Array[i64], BAND * WIDEST]
    row_light: Annotated[Array[i64], WIDEST]  # for each pixel of the row in hand; see `frame`
    row_haze: Annotated[Array[i64], WIDEST]
    shades: Annotated[Array[Shade], WIDEST + 4]  # of the last few rows; see `shading.sample`
    triangles: Annotated[Array[Triangle], MOST_TRIANGLES]
