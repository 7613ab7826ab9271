"""Gem Defense in the level editor."""

from ...envs.gem_defense.state import HEIGHT, WIDTH
from ..defense import landmarks
from ..defense.editor import DefenseEditor
from ..level_editor import Data, Number, Row, Tool, put
from ..palette import EARTH
from .art import terrain

_NEW_MAP = """\
############
##o##o######
S======#o###
###o##=#####
####o#=====B
#######o#o##
############
"""
_MOST_GOLD, _MOST_LIVES = 100_000, 10_000


class GemEditor(DefenseEditor):
    legend = {
        "=": Tool("Road", "Monsters walk here. Nothing can be built.", EARTH),
        "o": Tool("Plot", "A tower can be built here.", terrain.ROCK, (terrain.slab,)),
        ".": Tool("Open ground", "Monsters walk here, and towers can block them.", terrain.LAWN),
        "#": Tool("Rock", "Nobody walks or builds here.", terrain.ROCK),
        "S": Tool("Gate", "Monsters enter here.", EARTH, (landmarks.gate,)),
        "B": Tool("Base", "Monsters make for this.", EARTH, (landmarks.base,)),
    }
    largest = WIDTH, HEIGHT
    single = "B"
    walkable = "=.SB"

    @property
    def enemies(self) -> list[str]:
        return list(self.config.monsters)

    def new(self) -> Data:
        return {"version": 1, "name": "My level", "map": _NEW_MAP, "waves": self.first_waves()}

    def under(self, mark: str) -> str:
        return "="

    def level_rows(self, data: Data) -> list[Row]:
        def number(label: str, key: str, low: int, high: int, step: int) -> Number:
            return Number(label, data.get(key), put(data, key), low, high, step, "Usual")

        return [
            [
                number("Gold", "gold", 0, _MOST_GOLD, 10),
                number("Gold a wave", "wave_gold", 0, _MOST_GOLD, 5),
                number("Lives", "lives", 1, _MOST_LIVES, 1),
            ]
        ]


EDITOR = GemEditor
