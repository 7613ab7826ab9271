"""Level files: a village drawn in text. Tasks, items and players are dealt into it by the seed."""

from typing import Any, Self

import numpy as np
from pydantic import ValidationInfo, field_validator, model_validator

from ...core.config import PlacedError, Settings, check_version, validate
from .config import Config
from .rules.routes import FAR, steps_to
from .state import HEIGHT, MAX_PLINTHS, TILE_MARKS, WIDTH, ItemKind, Tile

_OUTDOORS = (Tile.GRASS, Tile.LANE)


class Level(Settings):
    map: tuple[str, ...]

    @field_validator("map", mode="before")
    @classmethod
    def _split_rows(cls, picture: Any) -> Any:
        rows = picture.splitlines() if isinstance(picture, str) else picture
        if not isinstance(rows, list | tuple) or not all(isinstance(row, str) for row in rows):
            raise ValueError("should be a block of text, or a list of rows")
        return [row.strip() for row in rows if row.strip()]

    @model_validator(mode="after")
    def _check(self, info: ValidationInfo) -> Self:
        try:
            _check_marks(self.map)
            if info.context is not None:
                _check_contents(self.tiles(), info.context)
                _check_routes(self.tiles())
        except ValueError as error:
            raise PlacedError("map", str(error)) from None
        return self

    def tiles(self) -> np.ndarray:
        """The whole grid: the map inside a wood, with eaves along its walls."""
        tiles = np.full((HEIGHT, WIDTH), Tile.TREE, np.int8)
        for y, row in enumerate(self.map, 1):
            tiles[y, 1 : len(row) + 1] = [TILE_MARKS.index(mark) for mark in row]
        house = np.pad((tiles == Tile.WALL) | (tiles == Tile.DOOR), 1)
        beside = np.lib.stride_tricks.sliding_window_view(house, (3, 3)).any(axis=(2, 3))
        tiles[beside & np.isin(tiles, _OUTDOORS)] = Tile.EAVES
        return tiles.reshape(-1)


def parse_level(data: dict[str, Any], source: object, config: Config) -> Level:
    return validate(Level, check_version(data, source), source, config)


def _check_marks(rows: tuple[str, ...]) -> None:
    if not 0 < len(rows) <= HEIGHT - 2:
        raise ValueError(f"has {len(rows)} rows, and may have 1 to {HEIGHT - 2}")
    for y, row in enumerate(rows, 1):
        if len(row) > WIDTH - 2:
            raise ValueError(f"row {y} has {len(row)} tiles, and may have {WIDTH - 2}")
        if len(row) != len(rows[0]):
            raise ValueError(f"row {y} has {len(row)} tiles, and row 1 has {len(rows[0])}")
        for x, mark in enumerate(row, 1):
            if mark not in TILE_MARKS:
                marks = " ".join(TILE_MARKS)
                raise ValueError(f"row {y}, column {x}: {mark!r} is not one of the tiles {marks}")


def _check_contents(tiles: np.ndarray, config: Config) -> None:
    counts, items = np.bincount(tiles, minlength=len(Tile)), config.item_counts
    for tile, least, purpose in (
        (Tile.PLINTH, config.task_count, "one for each task"),
        (Tile.SQUARE, 1, "where survivors start"),
        (Tile.GRAVEYARD, 1, "where doctors start"),
        (Tile.SOIL, min(1, items[ItemKind.PUMPKIN]), "for pumpkins"),
        (Tile.LANE, min(1, items[ItemKind.LANTERN]), "for lanterns, away from walls"),
    ):
        if counts[tile] < least:
            name = f"{tile.name.lower()} tiles ({TILE_MARKS[tile]})"
            raise ValueError(f"has {counts[tile]} {name} and needs at least {least}, {purpose}")
    if counts[Tile.PLINTH] > MAX_PLINTHS:
        raise ValueError(f"has {counts[Tile.PLINTH]} plinths, and may have {MAX_PLINTHS}")


def _check_routes(tiles: np.ndarray) -> None:
    """Every open tile and plinth must be joined to the square, by a route that fits in a byte."""
    steps = np.array(steps_to(tiles.tolist(), int(np.argmax(tiles == Tile.SQUARE)), 0, 0))
    for cell in np.flatnonzero(tiles == Tile.PLINTH):
        steps[cell] = steps[[cell - WIDTH, cell - 1, cell + 1, cell + WIDTH]].min()
        if not (tiles[[cell - WIDTH, cell - 1, cell + 1, cell + WIDTH]] < Tile.PLINTH).any():
            steps[cell] = FAR
    for cell in np.flatnonzero((tiles <= Tile.PLINTH) & (steps >= FAR))[:1]:
        place = f"row {cell // WIDTH}, column {cell % WIDTH}"
        raise ValueError(f"{place} cannot be reached from the square in under {FAR} steps")
