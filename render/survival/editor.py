"""Survival in the level editor. What a level leaves out is drawn at random when a game starts."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from pygame import FRect

from ...envs.survival.state import MAX_LEVEL
from ..canvas import Canvas
from ..defense.board import Board, Cell
from ..level_editor import Button, Data, LevelEditor, Number, Pick, Row, Text, Tool, put
from ..map_editor import draw_grid
from ..menus import numbers
from ..palette import GRASS
from ..widgets import keycap
from . import art

_HERO, _ERASE = "Hero", "Erase"
_HERO_TIP = "Click to place the next hero, or drag one. A hero with no place starts anywhere."
_MOST_SIDE, _MOST_HEROES, _MOST_STAT = 64, 64, 1_000_000


class FieldEditor(LevelEditor):
    tools = (
        Tool(_HERO, _HERO_TIP, GRASS, (art.hero, *art.look_of(0))),
        *(Tool(kind.title(), "", GRASS, (painter,)) for kind, painter in art.PICTURES.items()),
        Tool(_ERASE, "Removes food, and lets a hero start anywhere.", GRASS),
    )
    eraser = _ERASE

    def __init__(self, config: Any) -> None:
        super().__init__(config)
        self._food_level = 3

    def new(self) -> Data:
        return {"version": 1, "width": self.config.width, "height": self.config.height}

    def adopt(self, data: Data, level: Any) -> Data:
        for key in ("heroes", "consumables"):
            for entry in self._entries(data, key):
                _ = entry.get("x", 0) + entry.get("y", 0)  # raises unless both are numbers
        return data

    def arrange(self, data: Data, area: FRect) -> None:
        width, height = self._size(data)
        if not (0 < width <= area.width and 0 < height <= area.height):
            raise ValueError("the field is too large to draw")
        self.board = Board(width, height, area)

    def draw(self, canvas: Canvas, data: Data, time: float) -> None:
        board = self.board
        canvas.box(GRASS, board.box)
        draw_grid(canvas, board)
        with canvas.clipped(board.box):
            for cell, food in _placed(self._entries(data, "consumables")).items():
                painter = art.PICTURES.get(str(food.get("kind")).strip().lower())
                if painter:
                    canvas.sprite(painter, board.centre(cell), board.side * 0.85)
                if not painter or board.side >= 24:
                    label = str(food.get("level", "?"))
                    keycap(canvas, label, board.tile(cell).bottomright, "bottomright", 9)
            for seat, hero in enumerate(self._entries(data, "heroes")):
                for cell in _placed([hero]):
                    canvas.sprite(art.hero, board.centre(cell), board.side, *art.look_of(seat))
                    keycap(canvas, str(seat + 1), board.tile(cell).topleft, "topleft", 9)

    def paint(self, data: Data, tool: str, stroke: Sequence[Cell]) -> None:
        heroes, food = self._entries(data, "heroes"), self._entries(data, "consumables")
        standing, before = _placed(heroes), self._entries(data, "consumables")
        if tool == _HERO:
            unplaced = next((hero for hero in heroes if not _placed([hero])), None)
            hero = standing.get(stroke[0], unplaced)
            if hero is None or stroke[-1] in standing:
                return
            hero["x"], hero["y"] = stroke[-1]
            stroke = stroke[-1:]
        cells = dict.fromkeys(stroke)
        food = [entry for entry in food if (entry.get("x"), entry.get("y")) not in cells]
        if tool == _ERASE:
            for hero in (standing[cell] for cell in cells if cell in standing):
                del hero["x"], hero["y"]
        elif tool != _HERO:
            kind = {"kind": tool.lower(), "level": self._food_level}
            food += [{**kind, "x": x, "y": y} for x, y in cells if (x, y) not in standing]
        if food != before:
            data["consumables"] = food
        if any(heroes) or isinstance(data.get("heroes"), list):
            data["heroes"] = heroes

    def tabs(self, data: Data) -> Mapping[str, Sequence[Row]]:
        (width, height), heroes = self._size(data), self._entries(data, "heroes")
        food = self._entries(data, "consumables")
        scattered = len(food) - len(_placed(food)) if "consumables" in data else None
        levels = numbers(range(1, MAX_LEVEL + 1))
        scatter = partial(self._scatter, data)
        field = [
            [
                Number("Width", width, partial(self._resize, data, "width"), 2, _MOST_SIDE),
                Number("Height", height, partial(self._resize, data, "height"), 2, _MOST_SIDE),
                Number("Heroes", len(heroes), partial(self._count_heroes, data), 2, _MOST_HEROES),
            ],
            [Pick("Level of the food that you paint", self._food_level, self._set_level, levels)],
            [Number("Food in random places", scattered, scatter, 0, width * height, blank="Usual")],
        ]
        if any(self._is_outside(data, entry) for entry in (*heroes, *food)):
            field.append([Button("Clear what is outside the field", partial(self._crop, data))])
        return {"Field": field, "Heroes": [self._hero_row(data, n) for n in range(len(heroes))]}

    def _hero_row(self, data: Data, seat: int) -> Row:
        def change(key: str, value: Any) -> None:
            data["heroes"] = self._entries(data, "heroes")
            put(data["heroes"][seat], key)(value or None)

        def stat(key: str) -> Number:
            return Number(key.title(), hero.get(key), partial(change, key), 1, _MOST_STAT, 5, "Any")

        heroes = data.get("heroes")
        hero = heroes[seat] if isinstance(heroes, list) else {}
        name = Text(f"Hero {seat + 1}", hero.get("name", ""), partial(change, "name"), 40, "Any")
        return [name, stat("health"), stat("power")]

    def _resize(self, data: Data, side: str, length: int) -> None:
        data[side] = length
        self._crop(data)

    def _crop(self, data: Data) -> None:
        """Food outside the field goes, and a hero there starts anywhere."""
        for hero in self._entries(data, "heroes"):
            if self._is_outside(data, hero):
                hero.pop("x", None)
                hero.pop("y", None)
        if isinstance(food := data.get("consumables"), list):
            food[:] = [entry for entry in food if not self._is_outside(data, entry)]

    def _is_outside(self, data: Data, entry: Data) -> bool:
        width, height = self._size(data)
        return not (0 <= entry.get("x", 0) < width and 0 <= entry.get("y", 0) < height)

    def _set_level(self, level: int) -> None:
        self._food_level = level

    def _count_heroes(self, data: Data, count: int) -> None:
        heroes = [*self._entries(data, "heroes"), *({} for _ in range(count))][:count]
        data["heroes"] = heroes if any(heroes) else count

    def _scatter(self, data: Data, count: int | None) -> None:
        food = self._entries(data, "consumables")
        placed = [entry for entry in food if _placed([entry])]
        others = [*(it for it in food if not _placed([it])), *({} for _ in range(count or 0))]
        food = placed + others[: count or 0]
        put(data, "consumables")(food if any(food) else count)

    def _size(self, data: Data) -> tuple[int, int]:
        config = self.config
        return int(data.get("width", config.width)), int(data.get("height", config.height))

    def _entries(self, data: Data, key: str) -> list[Data]:
        """The level's list. A count becomes so many empty entries."""
        entries = data.get(key, self.config.heroes if key == "heroes" else 0)
        if isinstance(entries, list):
            return list(entries)
        return [{} for _ in range(min(int(entries), 512 * 512))]


def _placed(entries: Sequence[Data]) -> dict[Cell, Data]:
    return {(it["x"], it["y"]): it for it in entries if "x" in it and "y" in it}


EDITOR = FieldEditor
