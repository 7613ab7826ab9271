"""What the person has picked up or selected, and the orders that their clicks make."""

from dataclasses import dataclass

from ...envs.gem_defense.state import COMMANDS, Command
from ...envs.gem_defense.view import GemView, TowerView, View
from .. import sound
from ..defense.board import Cell
from ..defense.scene import DefenseScene
from .controls import KEYS, click_on, slot_name

AIMED = ("line", "mortar")


def tower_at(view: View, cell: Cell | None) -> TowerView | None:
    return next((tower for tower in view["towers"] if (tower["x"], tower["y"]) == cell), None)


def building_ground(view: View) -> str:
    """What this level has to build on, in words."""
    marks = set("".join(view["map"]))
    kinds = [name for name, its in (("a stone slab", "o"), ("the grass", ".%")) if marks & set(its)]
    return " or ".join(kinds) or "a stone slab"


@dataclass
class Tool:
    """An order that still needs a click."""

    command: int
    kind: str = ""  # the tower to build or aim, or the spell
    site: Cell | None = None  # of the tower, once only its aim is missing

    @property
    def clicks(self) -> tuple[int, ...]:
        return (self.command,) if self.site is None else (self.command, click_on(self.site))

    @property
    def builds(self) -> bool:
        return Command.BUILD_GEM <= self.command <= Command.BUILD_MORTAR

    @property
    def slot(self) -> int | None:
        """Where in the bag the gem in hand came from."""
        in_bag = Command.BAG_0 <= self.command <= Command.BAG_5
        return self.command - Command.BAG_0 if in_bag else None


class Selection:
    def __init__(self, scene: DefenseScene[View]) -> None:
        self.scene = scene
        self.tool: Tool | None = None
        self.cell: Cell | None = None

    @property
    def tower(self) -> TowerView | None:
        return tower_at(self.scene.view, self.cell)

    @property
    def gem_in_hand(self) -> GemView | None:
        slot = self.tool.slot if self.tool else None
        return None if slot is None else self.scene.view["bag"][slot]

    @property
    def hovered_slot(self) -> int | None:
        spot, slots = self.scene.ui.under_pointer(), range(len(self.scene.view["bag"]))
        return next((slot for slot in slots if spot and spot.name == slot_name(slot)), None)

    def allows(self, *clicks: int) -> bool:
        """Whether the rules would take these clicks. True for an observer, who has no preview."""
        return not self.scene.seats or clicks[-1] in self.scene.legal_after(*clicks[:-1])

    def give(self, *clicks: int) -> bool:
        """Queues the clicks of a whole order, if they are legal."""
        if not self.allows(*clicks):
            return False
        self.scene.order(*clicks)
        return True

    def choose_tool(self, tool: Tool) -> None:
        """Choosing the tool that is in hand puts it down."""
        same = self.tool is not None and self.tool.command == tool.command
        self.tool = None if same or not self.scene.seats else tool
        if tool.builds:
            self.cell = None

    def cancel(self) -> bool:
        busy = self.tool is not None or self.tower is not None
        if self.tool is None:
            self.cell = None
        self.tool = None
        return busy

    def command_tower(self, command: int) -> None:
        if self.cell is not None:
            self.give(command, click_on(self.cell))

    def buy(self, command: int) -> None:
        """The gem goes straight into a selected tower that has none."""
        before, after = self.scene.view_after(), self.scene.view_after(command)
        if not before or not after:
            return
        clicks, tower, bag = [command], tower_at(before, self.cell), before["bag"]
        if self.cell and tower and tower["kind"] == "gem" and not tower["gem"]:
            slot = next(n for n, gem in enumerate(after["bag"]) if gem != bag[n])
            clicks += Command.BAG_0 + slot, click_on(self.cell)
        self.scene.order(*clicks)

    def touch_slot(self, slot: int) -> None:
        """Picks a gem up, puts it back, or drops the one in hand on it."""
        tool = self.tool
        if tool and tool.slot is not None:
            if tool.slot != slot:
                self.give(tool.command, Command.BAG_0 + slot)
            self.tool = None
        elif self.scene.view["bag"][slot]:
            self.choose_tool(Tool(Command.BAG_0 + slot))

    def release(self) -> None:
        """Ends a drag. A gem let go where it was picked up stays in hand, for a second click."""
        if self.tool is None or self.tool.slot is None or self.hovered_slot == self.tool.slot:
            return
        if self.hovered_slot is not None:
            self.touch_slot(self.hovered_slot)
        elif cell := self.scene.hovered:
            self.touch_cell(cell)
        self.tool = None

    def touch_cell(self, cell: Cell) -> None:
        tool, tower = self.tool, tower_at(self.scene.view, cell)
        if tool is None or (tower and tool.builds and tool.site is None):
            self.tool, self.cell = None, cell if tower else None
            if tower:
                self.scene.play(sound.CLICK)
        elif not self.allows(*tool.clicks, click_on(cell)):
            self.scene.refuse(self._why_not(tool, cell))
            if tool.slot is not None:
                self.tool = None
        elif tool.builds and tool.kind in AIMED and tool.site is None:
            tool.site = cell
            self.scene.play(sound.CLICK)
        elif self.give(*tool.clicks, click_on(cell)):
            if tool.builds or tool.slot is not None:
                self.cell = tool.site or cell
            again = tool.builds and KEYS.is_held("repeat", self.scene.held)
            self.tool = Tool(tool.command, tool.kind) if again else None

    def outcome(self) -> View | None:
        """The game as it would be, were the tool used where the pointer is."""
        tool, cell, slot = self.tool, self.scene.hovered, self.hovered_slot
        if tool is None:
            return None
        if tool.slot is not None and slot is not None:
            return self.scene.view_after(tool.command, Command.BAG_0 + slot)
        if tool.builds and (site := tool.site or cell):
            clicks = tool.command, click_on(site)
            if tool.kind in AIMED:  # any aim leaves the same routes
                aims = [click for click in self.scene.legal_after(*clicks) if click >= COMMANDS]
                return self.scene.view_after(*clicks, min(aims)) if aims else None
            return self.scene.view_after(*clicks)
        if tool.slot is not None and cell:
            return self.scene.view_after(tool.command, click_on(cell))
        return None

    def _why_not(self, tool: Tool, cell: Cell) -> str:
        """Explains a click that the rules have refused."""
        if tool.slot is not None:
            return "A gem goes in a gem tower"
        if not self.allows(tool.command):
            short = tool.builds and self.scene.view["gold"] < self._price(tool)
            return "Not enough gold" if short else "Not possible now"
        if tool.site is not None and self.allows(*tool.clicks):
            return "Aim within the ring"
        x, y = tool.site or cell
        if self.scene.view["map"][y][x] in ".%":
            return "That would block the monsters"
        return f"Build on {building_ground(self.scene.view)}"

    def _price(self, tool: Tool) -> int:
        return self.scene.view["shop"]["towers"][tool.kind]["price"]
