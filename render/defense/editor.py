"""What the two tower defences' level editors share: routes, and the waves."""

import copy
import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from ..canvas import Canvas
from ..level_editor import Button, Data, Number, Pick, Row, Text, put
from ..map_editor import MapEditor, Rows, find_routes
from ..palette import GOLD, INK, RED
from ..widgets import keycap
from .board import Cell

_MOST_SECONDS = 600
_HEALTH_GROWTH = 1.2  # of a new wave, over the last


class DefenseEditor(MapEditor):
    walkable = ""  # the characters that enemies walk on

    def __init__(self, config: Any) -> None:
        super().__init__(config)
        self._wave = 0

    @property
    def enemies(self) -> list[str]:
        raise NotImplementedError

    def level_rows(self, data: Data) -> list[Row]:
        """The game's own numbers."""
        return []

    def first_waves(self) -> list[Data]:
        return [{"groups": [{"enemy": self.enemies[0], "count": count}]} for count in (4, 6)]

    def adopt(self, data: Data, level: Any) -> Data:
        for wave in data.setdefault("waves", []):
            wave["groups"] = [{**group} for group in wave.get("groups", [])]
        return data

    def write(self, data: Data, rows: Sequence[Sequence[str]]) -> None:
        """Gates are numbered in reading order. A group keeps its gate, or takes the nearest."""
        before, after = _gates(self.rows(data)), _gates(rows)
        super().write(data, rows)
        for group in (group for wave in data["waves"] for group in wave["groups"]):
            number = group.get("gate", 1)
            if after and before != after and number in range(1, len(before) + 1):
                gate = min(after, key=partial(math.dist, before[int(number) - 1]))
                put(group, "gate", 1)(after.index(gate) + 1)
            elif before and not after:
                put(group, "gate", 1)(1)

    def draw_routes(self, canvas: Canvas, rows: Rows, time: float) -> None:
        board = self.board
        for number, route in enumerate(find_routes(rows, "S", "B", self.walkable), 1):
            if len(route) == 1:
                board.mark(canvas, route[0], RED, rim=3)
            else:
                canvas.line(INK, [board.centre(cell) for cell in route], 5)
                canvas.line(GOLD, [board.centre(cell) for cell in route], 2)
                board.draw_route(canvas, route, time, GOLD, 1)
            keycap(canvas, str(number), board.tile(route[0]).move(2, 2).topleft, "topleft")

    def tabs(self, data: Data) -> Mapping[str, Sequence[Row]]:
        level = [
            [Text("Name", data.get("name", ""), put(data, "name", ""), 40)],
            [Text("Hint for the player", data.get("hint", ""), put(data, "hint", ""), 200)],
            self.size_row(data),
        ]
        return {"Level": [*level, *self.level_rows(data)], "Waves": self._wave_rows(data)}

    def _wave_rows(self, data: Data) -> list[Row]:
        waves = data["waves"]
        add = Button("Add wave", partial(self._add_wave, waves))
        if not waves:
            return [[add]]
        self._wave = min(self._wave, len(waves) - 1)
        wave, groups = waves[self._wave], waves[self._wave]["groups"]
        numbers = [(n, f"{n + 1} of {len(waves)}") for n in range(len(waves))]
        new_group = {"enemy": self.enemies[0], "count": 3}
        rows: list[Row] = [
            [
                Pick("Wave", self._wave, partial(setattr, self, "_wave"), numbers),
                Number("Health ×", wave.get("health", 1), put(wave, "health", 1), 0.01, 300, 0.1),
            ],
            [
                add,
                Button("Delete wave", partial(waves.pop, self._wave), len(waves) > 1),
                Button("Add group", partial(groups.append, new_group)),
            ],
        ]
        gates = max(1, len(_gates(self.rows(data))))
        for index in range(len(groups)):
            rows += self._group_rows(groups, index, gates)
        return rows

    def _group_rows(self, groups: list[Data], index: int, gates: int) -> list[Row]:
        group, enemy = groups[index], groups[index].get("enemy")
        kinds = [(kind, str(kind).title()) for kind in dict.fromkeys([*self.enemies, enemy])]

        def number(label: str, key: str, default: float, *limits: Any) -> Number:
            return Number(label, group.get(key, default), put(group, key, default), *limits)

        return [
            [
                Pick(f"Group {index + 1}", enemy, put(group, "enemy"), kinds),
                Button("Delete group", partial(groups.pop, index), len(groups) > 1),
            ],
            [
                number("Count", "count", 1, 1, 250),
                number("Gap, s", "gap", 1, 0, _MOST_SECONDS, 0.1),
                number("Delay, s", "delay", 0, 0, _MOST_SECONDS, 0.5),
                number("Gate", "gate", 1, 1, gates),
            ],
        ]

    def _add_wave(self, waves: list[Data]) -> None:
        """The new wave is a stronger copy of the last."""
        wave = copy.deepcopy(waves[-1]) if waves else self.first_waves()[0]
        health = wave.pop("health", 1)
        health = round(health * _HEALTH_GROWTH, 2) if isinstance(health, int | float) else 1
        waves.append({"health": health, **wave})
        self._wave = len(waves) - 1


def _gates(rows: Sequence[Sequence[str]]) -> list[Cell]:
    return [(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "S"]
