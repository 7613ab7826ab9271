"""The network for pixels."""

import math

from ...core.errors import InputError
from ...core.observe.layout import Layout
from .features import Features
from .layers import Convolution, Linear, Past, Trunk
from .network import PIXELS, Network, Output
from .ops import Tensor, Weights
from .recipe import NetworkRecipe, PictureBoard


class ConvolutionalNetwork(Network):
    """Convolutions, and then the trunk.

    With a `picture_board`, the convolutions end with an encoding of each cell. A cell's logit is
    the dot product of that and a query from the trunk, so all cells share their weights.
    """

    is_quick_in_numpy = False

    def __init__(self, layout: Layout, choices: tuple[int, ...], recipe: NetworkRecipe) -> None:
        super().__init__(layout, choices, recipe)
        shape, self._layers, board = layout[PIXELS].shape, [], recipe.picture_board
        padding, cells = None, 0
        if board:
            tile, cells = self._tile_size(board), board.columns * board.rows
            padding = -board.top % tile, -board.left % tile  # so that each cell is one window
            row, column = math.ceil(board.top / tile), math.ceil(board.left / tile)
            self._cells = slice(row, row + board.rows), slice(column, column + board.columns)
        for index, sizes in enumerate(recipe.convolutions):
            name, own = f"convolutions.{index}", None if index else padding
            self._layers.append(Convolution(self.slots, name, shape, *sizes, padding=own))
            shape = self._layers[-1].shape
        self._trunk = Trunk(self.slots, "trunk", math.prod(shape), recipe.hidden)
        self._add_heads(self.context_size, sum(choices) - cells)
        self._query = board and Linear(self.slots, "query", self.context_size, shape[2], gain=0.01)

    def _tile_size(self, board: PictureBoard) -> int:
        """Of a cell, in pixels."""
        layers, (height, width, _) = self.recipe.convolutions, self.layout[PIXELS].shape
        keep_size = all(size % 2 and stride == 1 for _, size, stride in layers[1:])
        if not (layers and layers[0][1] == layers[0][2] and keep_size):
            raise InputError(
                "With network.picture_board, the first of network.convolutions must have the size "
                "and stride of a cell. The others must have an odd size, and a stride of 1."
            )
        tile = layers[0][1]
        if board.left + board.columns * tile > width or board.top + board.rows * tile > height:
            raise InputError(
                f"network.picture_board: with cells of {tile} pixels, it does not fit in a picture "
                f"that is {width} wide and {height} high."
            )
        if len(self.choices) > 1 or board.columns * board.rows >= sum(self.choices):
            raise InputError("network.picture_board needs actions that are commands, then cells.")
        return tile

    def adapt(self, weights: Weights, features: Features, share: float) -> None:
        """Most of a picture never changes, and standardising takes that part out."""
        self._trunk.adapt(weights, _flat(self._convolve(weights, features)), share)

    def _convolve(self, weights: Weights, features: Features) -> Tensor:
        hidden = weights.ops.floats(features.inputs).reshape(-1, *self.layout[PIXELS].shape)
        hidden *= 1 / 255
        for index, layer in enumerate(self._layers):
            keeps_shape = index > 0 and layer.shape == tuple(hidden.shape[1:])
            hidden = layer(weights, hidden, residual=keeps_shape and bool(self._query))
        return hidden

    def __call__(self, weights: Weights, features: Features, past: Past | None = None) -> Output:
        ops, grid = weights.ops, self._convolve(weights, features)
        output = self._heads(weights, self._trunk(weights, _flat(grid)), past)
        if not self._query:
            return output
        scores = ops.dot(grid, self._query(weights, output.context)[:, None, None])
        cells = _flat(scores[:, self._cells[0], self._cells[1]])
        return output._replace(logits=ops.concat([output.logits, cells], 1))


def _flat(tensor: Tensor) -> Tensor:
    return tensor.reshape(len(tensor), math.prod(tensor.shape[1:]))
