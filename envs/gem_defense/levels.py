"""Level files: a text map and its waves."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, model_validator

from ...core.config import Settings, check_version, validate
from ..defense.maps import BASE, GATE, check_routes, find_marks, read_map
from ..defense.units import Amount
from ..defense.waves import WaveSettings, check_waves, pack_waves
from .config import Config, Lives, Rules
from .state import HEIGHT, MAX_GATES, WIDTH, Battle, Terrain

LEGEND = {"#": "rock", "=": "road", "o": "plot", ".": "open ground", GATE: "gate", BASE: "base"}
MARKS = {
    Terrain.ROCK: "#",
    Terrain.PLOT: "o",
    Terrain.OPEN: ".",
    Terrain.RUBBLE: "%",
    Terrain.ROAD: "=",
}


class Level(Settings):
    version: Literal[1] = 1
    name: Annotated[str, Field(max_length=60)] = "Custom level"
    hint: Annotated[str, Field(max_length=300)] = ""
    gold: Amount | None = None  # these three replace the config's
    wave_gold: Amount | None = None
    lives: Lives | None = None
    map: str
    waves: Annotated[list[WaveSettings], Field(min_length=1)]

    @property
    def rows(self) -> list[str]:
        return read_map(self.map, LEGEND, WIDTH, HEIGHT)

    @model_validator(mode="after")
    def _check(self, info: ValidationInfo) -> Self:
        rows, monsters = self.rows, info.context or []
        check_routes(rows, f"=.{GATE}{BASE}", MAX_GATES, 1)
        check_waves(self.waves, monsters, len(find_marks(rows, GATE)))
        return self


def parse_level(data: dict[str, Any], source: object, config: Config) -> Level:
    return validate(Level, check_version(data, source), source, list(config.monsters))


def load_level(level: Level, config: Config, battle: Battle, rules: Rules) -> None:
    """Writes a level into a blank state, and its gold and lives into `rules`."""
    rows, board = level.rows, battle.board
    terrain_of = {mark: terrain for terrain, mark in MARKS.items()}
    board.width, board.height = len(rows[0]), len(rows)
    for y, row in enumerate(rows):
        for x, mark in enumerate(row):
            board.terrain[y * WIDTH + x] = terrain_of.get(mark, Terrain.ROAD)
    for index, (x, y) in enumerate(find_marks(rows, GATE)):
        board.gates[index], board.gate_count = y * WIDTH + x, index + 1
    (x, y), *_ = find_marks(rows, BASE)
    board.base = y * WIDTH + x
    pack_waves(battle.schedule, level.waves, list(config.monsters))
    for name in ("gold", "wave_gold", "lives"):
        if getattr(level, name) is not None:
            setattr(rules, name, getattr(level, name))
