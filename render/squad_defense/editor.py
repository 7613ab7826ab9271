"""Squad Defense in the level editor."""

from collections.abc import Mapping, Sequence
from functools import partial

from ...envs.squad_defense.state import HEIGHT, WIDTH
from ..defense import landmarks
from ..defense.editor import DefenseEditor
from ..level_editor import Button, Data, Number, Row, Tool, put
from .art.terrain import LANE, WOODS, platform, thicket

_NEW_MAP = """\
##########
##^#^#####
S.....^###
###^#....B
######^#^#
##########
"""
_MOST_CURRENCY = 10_000


class SquadEditor(DefenseEditor):
    legend = {
        ".": Tool("Ground", "Enemies walk here. Fighters stand here.", LANE),
        "^": Tool("High ground", "Snipers, mages and medics stand here.", WOODS, (platform,)),
        "#": Tool("Wall", "Nobody walks or stands here.", WOODS, (thicket, 0.38)),
        "S": Tool("Gate", "Enemies enter here.", LANE, (landmarks.gate,)),
        "B": Tool("Base", "Enemies make for the nearest base.", LANE, (landmarks.base,)),
    }
    largest = WIDTH, HEIGHT
    walkable = ".SB"

    @property
    def enemies(self) -> list[str]:
        return list(self.config.enemies)

    def new(self) -> Data:
        return {"version": 1, "name": "My level", "map": _NEW_MAP, "waves": self.first_waves()}

    def level_rows(self, data: Data) -> list[Row]:
        def number(label: str, key: str, low: int, high: int) -> Number:
            return Number(label, data.get(key), put(data, key), low, high, blank="Usual")

        return [
            [
                number("Most on the board", "standing", 1, len(self.config.characters)),
                number("Currency", "currency", 0, _MOST_CURRENCY),
            ]
        ]

    def tabs(self, data: Data) -> Mapping[str, Sequence[Row]]:
        everyone = list(self.config.characters)
        squad = list(data.get("squad", everyone))

        def toggle(name: str) -> None:
            chosen = [it for it in everyone if (it in squad) != (it == name)]
            put(data, "squad", everyone)(chosen)

        buttons = [Button(it.title(), partial(toggle, it), chosen=it in squad) for it in everyone]
        rows = [buttons[first : first + 3] for first in range(0, len(buttons), 3)]
        return {**super().tabs(data), "Squad": rows}


EDITOR = SquadEditor
