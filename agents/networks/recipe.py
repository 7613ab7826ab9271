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
_Compass = Annotated[list[Annotated[int, Field(ge=0)]], Field(min_length=2, max_length=2)]


class NetworkRecipe(Settings):
    kind: Literal["mlp", "cells", "cnn", "own", SB3Algo] = "mlp"
    hidden: Annotated[
        list[Annotated[int, Field(ge=1, le=4096)]], Field(min_length=1, max_length=8)
    ] = [128, 64]
    cell_reach: Annotated[int, Field(ge=0, le=8)] = 2
    # Parts of the observation with a row for each of a run of actions, and the first of the run.
    rows: Annotated[dict[str, Annotated[int, Field(ge=0)]], Field(max_length=8)] = {}
    traits: Annotated[int, Field(ge=1, le=256)] = 16
    scorer_layers: Annotated[int, Field(ge=1, le=4)] = 1  # of the encoder of a cell or a row
    temperature: Annotated[float, Field(ge=0, le=10)] = 1.0  # of play, never of training
    memory: Annotated[int, Field(ge=0, le=4096)] = 0  # the width of its GRU
    entities: Annotated[list[str], Field(max_length=16)] = []  # tables whose rows are pooled
    ignored: Annotated[list[str], Field(max_length=16)] = []  # parts that are not read
    # Planes that are centred on the player, and how many cells to keep on each side.
    windows: Annotated[dict[str, Annotated[int, Field(ge=0)]], Field(max_length=8)] = {}
    # With "cells": the filters and dilation of each 3 x 3 convolution over the board.
    board_convolutions: Annotated[list[_BoardConvolution], Field(max_length=16)] = []
    # Runs of actions that are headings, clockwise from east: the first action, and their count.
    compasses: Annotated[list[_Compass], Field(max_length=8)] = []
    # Filters, size and stride of each.
    convolutions: Annotated[list[_Convolution], Field(max_length=8)] = [[16, 4, 4], [32, 4, 4]]
