"""Level files, and the blank state that a level or the generator starts from."""

from typing import Annotated, Any, Self

from pydantic import Field, ValidationInfo, model_validator

from ...core.config import PlacedError, Settings, check_version, validate
from ..defense.maps import GATE, check_routes, find_marks, read_map
from ..defense.units import ticks
from ..defense.waves import WaveSettings, check_waves, pack_waves
from .config import Config, Limit, Price
from .powers import Name, Text, check_name
from .state import HEIGHT, MAX_BASES, MAX_GATES, WIDTH, Battle, Terrain

MARKS = "#.^SB="  # by `Terrain`
LEGEND = {".": "ground", "^": "high ground", "#": "wall", "S": "gate", "B": "base"}


class Level(Settings):
    name: Name = "Custom level"
    hint: Text = ""
    map: str
    squad: Annotated[list[str], Field(min_length=1)] | None = None  # by default, the config's
    standing: Limit | None = None
    currency: Price | None = None
    waves: Annotated[list[WaveSettings], Field(min_length=1)]

    @property
    def rows(self) -> list[str]:
        return read_map(self.map, LEGEND, WIDTH, HEIGHT)

    @model_validator(mode="after")
    def _check(self, info: ValidationInfo) -> Self:
        config: Any = info.context
        rows = self.rows
        check_routes(rows, ".SB", MAX_GATES, MAX_BASES)
        if not find_marks(rows, ".") + find_marks(rows, "^"):
            raise PlacedError("map", "has no cell for a character to stand on")
        check_waves(self.waves, list(config.enemies), len(find_marks(rows, GATE)))
        for index, key in enumerate(self.squad or ()):
            check_name(f"squad[{index}]", "character", key, config.characters)
        return self


def parse_level(data: dict[str, Any], source: object, config: Config) -> Level:
    return validate(Level, check_version(data, source), source, config)


def blank_battle(config: Config, level: Level | None) -> Battle:
    battle = Battle()
    battle.tally.lives = battle.tally.full_lives = config.lives
    battle.tally.tick_limit = ticks(config.time_limit)
    squad = (level and level.squad) or config.squad or config.characters
    battle.squad = sum(1 << who for who, key in enumerate(config.characters) if key in squad)
    battle.limit = (level and level.standing) or config.standing
    given = level.currency if level else None
    battle.currency = min(config.currency.most, config.currency.start if given is None else given)
    if level:
        rows = level.rows
        battle.width, battle.height = len(rows[0]), len(rows)
        padded = "".join(row.ljust(WIDTH, MARKS[Terrain.WALL]) for row in rows)
        for cell, mark in enumerate(padded):
            battle.terrain[cell] = MARKS.index(mark)
            if mark == GATE:
                battle.gates[battle.gate_count] = cell
                battle.gate_count += 1
        pack_waves(battle.schedule, level.waves, list(config.enemies))
    return battle
