"""The `network` table of a recipe. A weights file keeps it, to rebuild the network."""

from typing import Annotated, Literal

from pydantic import Field

from ...core.config import Settings

OWN = "own"  # the kind of a user's torch network
OWN_PREFIX = "own."  # of the names of its tensors
MASKABLE_PPO, DQN, RECURRENT_PPO = "sb3-maskable-ppo", "sb3-dqn", "sb3-recurrent-ppo"

SB3Algo = Literal["sb3-maskable-ppo", "sb3-ppo", "sb3-dqn", "sb3-recurrent-ppo"]

_Size = Annotated[int, Field(ge=1, le=256)]
_Convolution = Annotated[list[_Size], Field(min_length=3, max_length=3)]
_BoardConvolution = Annotated[list[_Size], Field(min_length=2, max_length=2)]
_Planes = Annotated[list[str], Field(max_length=16)]
_Compass = Annotated[list[Annotated[int, Field(ge=0)]], Field(min_length=2, max_length=2)]


class Navigation(Settings):
    # The field's width and height in tiles. The player's `x` and `y` go from -1 to 1 across it.
    field: Annotated[list[_Size], Field(min_length=2, max_length=2)]
    half_nearness: _Size  # the tiles to a thing whose `nearness` is a half
    # A table of things that stay where they are. Other things on their tiles get their columns.
    marked: str | None = None
    # Tables whose things stay where they were last seen. If one has kinds, the first of each does.
    followed: Annotated[list[str], Field(max_length=16)] = []


class Routes(Settings):
    walked: _Planes = []  # the planes that walkers cross. With none, no routes are found
    blocking: _Planes = []  # ... unless one of these is there too
    flown: _Planes = []  # those that flyers cross. With none, they fly straight
    # Planes of defenders, each with its reach in cells. Each shows which routes have least of it.
    guards: Annotated[dict[str, Annotated[int, Field(ge=0, le=16)]], Field(max_length=8)] = {}


class PictureBoard(Settings):
    left: Annotated[int, Field(ge=0)]  # the pixels to the left of the board
    top: Annotated[int, Field(ge=0)]  # the pixels above it
    columns: _Size  # its width in cells
    rows: _Size  # its height in cells


class NetworkRecipe(Settings):
    # `mlp`, `cells`, `window` or `cnn`. The trainer sets the others itself.
    kind: Literal["mlp", "cells", "window", "cnn", "own", SB3Algo] = "mlp"
    # The widths of the trunk's layers.
    hidden: Annotated[
        list[Annotated[int, Field(ge=1, le=4096)]], Field(min_length=1, max_length=8)
    ] = [128, 64]
    cell_reach: Annotated[int, Field(ge=0, le=8)] = 2  # how many cells away `cells` looks
    # Parts with a row for each of a run of actions, each with the first action of its run, as in
    # `{ doors = 0 }`. Each action is scored from its own row.
    rows: Annotated[dict[str, Annotated[int, Field(ge=0)]], Field(max_length=8)] = {}
    # For `cells`: tables of units that stand on the board, and face some way. Each row gets what is
    # on its cell, ahead of it and around it. The trunk reads them as it does `entities`.
    placed: Annotated[list[str], Field(max_length=8)] = []
    # The width of the encoder of a cell, a row or an entity.
    traits: Annotated[int, Field(ge=1, le=256)] = 16
    # The layers of the encoder of a cell or a row. With more than one, the first also takes the
    # trunk's output.
    scorer_layers: Annotated[int, Field(ge=1, le=4)] = 1
    # Divides the logits in play, never in training. At 0 it takes the likeliest action.
    temperature: Annotated[float, Field(ge=0, le=10)] = 1.0
    # The width of the GRU. `--memory` makes it 64, if it is 0.
    memory: Annotated[int, Field(ge=0, le=4096)] = 0
    # Tables with a row for each entity. The trunk gets the sum of the encoded rows over the root of
    # their count, so their order and number do not matter.
    entities: Annotated[list[str], Field(max_length=16)] = []
    # Parts that are not read. Such a table may have any length.
    ignored: Annotated[list[str], Field(max_length=16)] = []
    # Planes that are centred on the player, with how many cells to keep on each side, as in
    # `{ ground = 3 }`. Far cells cost much and tell little.
    windows: Annotated[dict[str, Annotated[int, Field(ge=0)]], Field(max_length=8)] = {}
    # For `cells` and `window`: the filters and dilation of each 3 x 3 convolution. In `cells`, they
    # run only in the steps of an order that involve a cell.
    board_convolutions: Annotated[list[_BoardConvolution], Field(max_length=16)] = []
    # For `cells`: adds planes with the shortest routes from the plane `gate` to the plane `base`.
    routes: Routes = Routes()
    # Runs of actions that are headings, clockwise from east: the first action, and their count.
    # The network points at one of `entities`, and favours the headings toward it or away from it.
    compasses: Annotated[list[_Compass], Field(max_length=8)] = []
    # Adds the way to each of `entities`, and whether the player has been there. It is a memory.
    navigation: Navigation | None = None
    # Adds what lies behind each of the dungeon's doors, from a map of the rooms. It is a memory.
    room_map: bool = False
    # For `cnn`: the filters, size and stride of each.
    convolutions: Annotated[list[_Convolution], Field(max_length=8)] = [[16, 4, 4], [32, 4, 4]]
    # For `cnn`: scores the last actions from their own cells. The first convolution must have the
    # size and stride of a cell. `convolutions` that come without it clear it.
    picture_board: PictureBoard | None = None

    @property
    def has_memory(self) -> bool:
        return bool(self.memory or self.navigation or self.room_map)

    @property
    def is_plain(self) -> bool:
        """Whether it is an MLP, with at most some entities beside it."""
        return self.kind == "mlp" and not (self.has_memory or self.rows or self.compasses)
