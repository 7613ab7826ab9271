"""What the person has picked so far. An order goes to the game only once it is whole."""

from ...envs.defense.view import Route
from ...envs.squad_defense.state import WIDTH, Command
from ...envs.squad_defense.view import CharacterView, UnitView, View
from ..defense.board import Cell
from ..defense.scene import DefenseScene

WAYS = {"up": (0, -1), "left": (-1, 0), "right": (1, 0), "down": (0, 1)}


def cell_of(unit: UnitView) -> Cell:
    return unit["x"], unit["y"]


def standing(view: View) -> list[tuple[CharacterView, UnitView]]:
    """The characters on the board, each with its unit."""
    return [(one, one["unit"]) for one in view["characters"] if one["unit"]]


def character_at(view: View, cell: Cell | None) -> CharacterView | None:
    return next((one for one, unit in standing(view) if cell_of(unit) == cell), None)


class Selection:
    def __init__(self, scene: DefenseScene[View]) -> None:
        self.scene = scene
        self.key: str | None = None  # the character in hand, or the one selected on the board
        self.cell: Cell | None = None  # where it is to go, while its facing is being chosen
        self.placing_barrier = False  # choosing a cell for its barrier
        self._dragging = False
        self._answers: dict[tuple[int, ...], View | None] = {}

    @property
    def character(self) -> CharacterView | None:
        return next((one for one in self.scene.view["characters"] if one["key"] == self.key), None)

    @property
    def facing(self) -> str | None:
        return self.cell and self.facing_from(self.cell)

    def facing_from(self, cell: Cell) -> str | None:
        """The way from `cell` to the pointer, once that has left the cell's middle."""
        board = self.scene.board
        way = self.scene.pointer - board.centre(cell)
        if way.length() < board.side / 5 or not board.area.collidepoint(self.scene.pointer):
            return None
        return max(WAYS, key=lambda name: way.dot(WAYS[name]))

    def cells(self) -> list[Cell]:
        """Where the next click on the board may go."""
        one = self.character
        if one is None or self.cell is not None:
            return []
        if one["unit"]:
            return [(x, y) for x, y in one["unit"]["sites" if self.placing_barrier else "moves"]]
        cells = (
            click - self.scene.view["first_cell"] for click in self.scene.legal_after(one["action"])
        )
        return [(cell % WIDTH, cell // WIDTH) for cell in cells if cell >= 0]

    def range_from(self, cell: Cell, facing: str) -> list[Cell]:
        """The range that the character would have there."""
        after = self.character and self._after(*self._placing_clicks(cell, facing))
        for one, unit in standing(after) if after else ():
            if one["key"] == self.key:
                return [(x, y) for x, y in unit["range"]]
        return []

    def routes_around(self, cell: Cell) -> list[Route] | None:
        """The routes as they would be with its barrier there."""
        one = self.character
        after = one and self._after(one["action"], Command.ABILITY, self._click(cell))
        return after["routes"] if after else None

    def note(self, before: View, after: View) -> None:
        """Drops a choice that is no longer possible, as the battle goes on meanwhile."""
        if _answers_key(before) != _answers_key(after):
            self.forget_answers()
        one = self.character
        if one is None:
            return
        was = next(other for other in before["characters"] if other["key"] == self.key)
        if (was["unit"] and not one["unit"]) or not (one["unit"] or one["can_place"]):
            self.drop()
        elif self.placing_barrier and not (one["unit"] and one["unit"]["can_use"]):
            self.placing_barrier = False

    def forget_answers(self) -> None:
        self._answers.clear()

    def drop(self) -> None:
        self.key, self.cell, self.placing_barrier, self._dragging = None, None, False, False

    def cancel(self) -> bool:
        """Takes one choice back. False if there was none."""
        if self.cell is None and not self.placing_barrier:
            picked = self.key is not None
            self.drop()
            return picked
        self.cell, self.placing_barrier = None, False
        return True

    def pick(self, one: CharacterView) -> None:
        again = self.key == one["key"]
        self.drop()
        if not (one["unit"] or one["can_place"]):
            self.scene.refuse(why_not(one, self.scene.view))
        elif not again:
            self.key, self._dragging = one["key"], not one["unit"]

    def touch(self, cell: Cell | None) -> None:
        """A left click on the board, or beside it."""
        one, there = self.character, character_at(self.scene.view, cell)
        if self.cell is not None:
            if facing := self.facing:
                self.face(facing)
        elif one and cell and cell in self.cells():
            if self.placing_barrier:
                self._send(one["action"], Command.ABILITY, self._click(cell))
            else:
                self.cell = cell
        elif self.placing_barrier:
            self.scene.refuse("A barrier cannot go there")
        elif there:
            self.pick(there)
        elif one and not one["unit"] and cell:
            self.scene.refuse(f"{one['name']} stands on {one['stands_on']}")
        else:
            self.drop()

    def release(self) -> None:
        """A card that was dragged from the pool lands where the button comes up."""
        dragging, self._dragging = self._dragging, False
        if dragging and (cell := self.scene.hovered):
            self.touch(cell)

    def face(self, facing: str) -> None:
        if self.cell is not None:
            self._send(*self._placing_clicks(self.cell, facing))

    def use_ability(self, one: CharacterView) -> None:
        if "barrier" in one["ability"]["does"]:
            self.drop()
            self.key, self.placing_barrier = one["key"], True
        else:
            self._send(one["action"], Command.ABILITY, keep=one["key"] != self.key)

    def withdraw(self, one: CharacterView) -> None:
        self._send(one["action"], Command.WITHDRAW)

    def _click(self, cell: Cell) -> int:
        return self.scene.view["first_cell"] + cell[1] * WIDTH + cell[0]

    def _placing_clicks(self, cell: Cell, facing: str) -> tuple[int, int, int]:
        one = self.character
        assert one is not None
        return one["action"], self._click(cell), Command[f"FACE_{facing.upper()}"]

    def _after(self, *clicks: int) -> View | None:
        if clicks not in self._answers:
            self._answers[clicks] = self.scene.view_after(*clicks)
        return self._answers[clicks]

    def _send(self, *clicks: int, keep: bool = False) -> None:
        if not self.scene.legal_after(*clicks):
            self.scene.refuse("Not now")
            return
        self.scene.order(*clicks)
        if not keep:
            self.drop()


def why_not(one: CharacterView, view: View) -> str:
    """Why a character in the pool cannot be placed."""
    if one["returns_in"]:
        return f"{one['name']} is still resting"
    if view["standing"] >= view["limit"]:
        return f"Only {view['limit']} may stand at once"
    return (
        "Not enough currency" if one["price"] > view["currency"] else f"No free {one['stands_on']}"
    )


def _answers_key(view: View) -> object:
    """What the answers about cells, ranges and routes depend on."""
    posts = [
        one["can_place"]
        if not (unit := one["unit"])
        else (unit["range"], unit["moves"], unit["sites"])
        for one in view["characters"]
    ]
    return view["map"], view["order"], posts
