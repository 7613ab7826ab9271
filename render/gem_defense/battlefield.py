"""Everything on the board: routes, towers, soldiers, monsters, shots and previews."""

import math

from pygame import Vector2

from ...envs.gem_defense.state import COMMANDS
from ...envs.gem_defense.view import MonsterView, StatsView, TowerView
from .. import icons
from ..canvas import Canvas, Spot
from ..defense.board import Cell
from ..palette import BLUE, CYAN, GOLD, GREEN, ORANGE, PURPLE, RED, WHITE, faded, lighter
from .art import figures, monster_art, tower_art
from .art.terrain import draw_terrain
from .controls import cell_of, click_on
from .feedback import Feedback
from .selection import Selection, Tool, tower_at

_BADGES = {
    "slowed": (icons.clock, CYAN),
    "poisoned": (icons.drop, GREEN),
    "shattered": (icons.cross, GOLD),
    "hastened": (icons.chevron, ORANGE),
}


class Battlefield:
    def __init__(self, selection: Selection, feedback: Feedback) -> None:
        self.selection, self.feedback = selection, feedback
        self.scene, self.board = selection.scene, selection.scene.board
        self._leftward: set[int] = set()  # the monsters that face left

    def draw(self, canvas: Canvas) -> None:
        view, tool = self.scene.view, self.selection.tool
        draw_terrain(canvas, self.board, view["map"])
        self._draw_routes(canvas)
        if tool:
            self._draw_choices(canvas, tool)
        elif shown := self.selection.tower or tower_at(view, self.scene.hovered):
            cell = shown["x"], shown["y"]
            self._draw_range(canvas, shown["kind"], cell, shown["stats"], shown["aim"])
        if self.selection.tower and self.selection.cell:
            self.board.mark(canvas, self.selection.cell, GOLD, rim=3)
        for tower in sorted(view["towers"], key=lambda tower: tower["y"]):
            self._draw_tower(canvas, tower)
        self._draw_soldiers(canvas)
        self._draw_monsters(canvas)
        self._draw_shots(canvas)
        if tool:
            self._draw_preview(canvas, tool)

    @property
    def _clock(self) -> float:
        """Ticks, with the part of one that has been shown. Walking stops when it does."""
        start = self.scene.previous["tick"]
        return start + (self.scene.view["tick"] - start) * self.scene.blend

    def _draw_routes(self, canvas: Canvas) -> None:
        view, board, time = self.scene.view, self.board, self.scene.time
        planned = (self.selection.outcome() or view)["routes"]
        for route, instead in zip(view["routes"], planned, strict=True):
            board.draw_route(canvas, route, time, WHITE, 0.45 if route == instead else 0.15)
            if route != instead:
                canvas.line(faded(GOLD, 0.45), [board.centre(cell) for cell in instead], 5)
                board.draw_route(canvas, instead, time, GOLD, 1)
        for gate in {g["gate"] for g in view["waves"]["next"] if self._flies(g["enemy"])}:
            board.draw_route(canvas, [view["gates"][gate], view["base"]], time, PURPLE, 0.9)

    def _flies(self, kind: str) -> bool:
        return self.scene.view["bestiary"][kind]["flying"]

    def _draw_choices(self, canvas: Canvas, tool: Tool) -> None:
        """Frames the cells that would take the tower or the gem in hand."""
        if tool.site is None and (tool.builds or tool.slot is not None):
            colour, rim = (faded(WHITE, 0.6), 2) if tool.builds else (GOLD, 3)
            for click in self.scene.legal_after(tool.command):
                if click >= COMMANDS:
                    self.board.mark(canvas, cell_of(click), colour, rim)

    def _draw_range(
        self, canvas: Canvas, kind: str, cell: Cell, stats: StatsView, aim: Spot | None
    ) -> None:
        board, centre = self.board, self.board.centre(cell)
        if aim is None:
            board.draw_reach(canvas, centre, stats["range"], WHITE)
            return
        canvas.circle(lighter(BLUE, 0.5), centre, stats["range"] * board.side, rim=1)
        if kind == "mortar":
            board.draw_reach(canvas, board.centre(aim), stats.get("blast", 0), ORANGE)
            canvas.sprite(tower_art.crosshair, board.centre(aim), board.side * 0.6, WHITE)
        else:
            end = centre + (board.centre(aim) - centre).normalize() * stats["range"] * board.side
            canvas.line(faded(WHITE, 0.25), [centre, end], board.side * 0.4)
            canvas.line(WHITE, [centre, end], 2)

    def _draw_preview(self, canvas: Canvas, tool: Tool) -> None:
        """What the next click would do."""
        view, board, cell = self.scene.view, self.board, self.scene.hovered
        legal = cell is not None and self.selection.allows(*tool.clicks, click_on(cell))
        site = tool.site or (cell if legal else None)
        if tool.kind in view["spells"] and cell:
            colour = ORANGE if tool.kind == "fireball" else CYAN
            board.draw_reach(
                canvas, board.centre(cell), view["spells"][tool.kind]["radius"], colour
            )
            canvas.sprite(figures.SPELL_ICONS[tool.kind], board.centre(cell), board.side * 0.7)
        elif tool.kind in view["shop"]["towers"] and site:
            standing = tower_at(view, site)
            stats = standing["stats"] if standing else view["shop"]["towers"][tool.kind]
            aim = cell if legal and tool.site else None
            self._draw_range(canvas, tool.kind, site, stats, aim)
            if not standing:
                way = Vector2(aim) - site if aim else (1, -0.6)
                spot = board.centre(site)
                figures.draw_tower(canvas, tool.kind, spot, board.side, toward=way, opacity=0.8)
        if cell and not legal and tool.slot is None and not tower_at(view, cell) and cell != site:
            canvas.sprite(icons.cross, board.centre(cell), board.side * 0.5)

    def _draw_tower(self, canvas: Canvas, tower: TowerView) -> None:
        side, cell = self.board.side, (tower["x"], tower["y"])
        centre = self.board.centre(cell)
        if self.scene.view["boost_left"]:
            canvas.sprite(icons.glow, centre, side * 1.3, GOLD)
        kick = max(0.0, 1 - abs(self._clock - tower["fired_at"] + 1)) if tower["fired_at"] else 0
        way = Vector2(tower["aim"]) - cell if tower["aim"] else (1, 0)
        level, gem = tower["level"], tower["gem"]
        figures.draw_tower(canvas, tower["kind"], centre, side, level, gem, way, kick)
        for n in range(level):
            spot = centre + Vector2((n - (level - 1) / 2) * 0.24, 0.38) * side
            canvas.sprite(icons.star, spot, side * 0.28)
        if tower["kind"] == "gem" and not gem:
            spot = centre - (0, side * 0.28 + 2 * math.sin(5 * self.scene.time))
            canvas.text("?", spot, 22, GOLD, "center", outline=True)
        waits = [s["returns_in"] for s in tower["soldiers"] if not s["health"] and s["returns_in"]]
        if waits:
            corner = centre + Vector2(0.34, -0.3) * side
            canvas.text(f"{math.ceil(min(waits))} s", corner, 13, anchor="center", outline=True)

    def _draw_soldiers(self, canvas: Canvas) -> None:
        scene, board = self.scene, self.board
        foes: dict[int | None, float] = {
            monster["id"]: monster["x"] for monster in scene.view["monsters"]
        }
        for tower in scene.view["towers"]:
            was = tower_at(scene.previous, (tower["x"], tower["y"])) if tower["soldiers"] else None
            earlier = dict(enumerate(was["soldiers"] if was else []))
            for n, soldier in enumerate(tower["soldiers"]):
                if not soldier["health"]:
                    continue
                old = earlier[n] if n in earlier and earlier[n]["health"] else soldier
                spot = board.point(scene.between(*((at["x"], at["y"]) for at in (old, soldier))))
                swing = round(math.sin(2.5 * self._clock + 2 * n)) if soldier["foe"] else -1
                left = foes.get(soldier["foe"], 2 * soldier["x"] - old["x"]) < soldier["x"]
                canvas.sprite(monster_art.soldier, spot, board.side * 0.54, swing, flip=left)
                if soldier["health"] < soldier["full_health"]:
                    bar = spot.x - 11, spot.y - board.side * 0.36, 22, 5
                    canvas.bar(bar, soldier["health"] / soldier["full_health"], BLUE)

    def _draw_monsters(self, canvas: Canvas) -> None:
        earlier = {monster["id"]: monster for monster in self.scene.previous["monsters"]}
        shown = [(m, self.board.point((m["x"], m["y"])), Vector2()) for m in self.feedback.falling]
        shown += self.scene.moving(self.scene.previous["monsters"], self.scene.view["monsters"])
        for monster, spot, way in sorted(shown, key=lambda item: item[0]["flying"]):
            if way.x:
                (self._leftward.add if way.x < 0 else self._leftward.discard)(monster["id"])
            # A wound shows when the shot arrives, at the end of the tick.
            landed = self.scene.blend >= 1 or not self.feedback.flights
            health = (monster if landed else earlier.get(monster["id"], monster))["health"]
            self._draw_monster(canvas, monster, spot, health)

    def _draw_monster(
        self, canvas: Canvas, monster: MonsterView, spot: Vector2, health: int
    ) -> None:
        kind, serial = self.scene.view["bestiary"][monster["kind"]], monster["id"]
        art, cells = figures.look_of(kind)
        size, frozen = cells * self.board.side, "frozen" in monster["effects"]
        step = 0 if frozen else math.sin(self._clock * (1.2 + kind["speed"]) + serial)
        spot = spot + Vector2(serial * 7 % 5 - 2, serial * 3 % 5 - 2) * 2  # so that a crowd shows
        canvas.sprite(icons.shadow, spot + Vector2(0, size * 0.32), size * 0.8)
        spot.y -= size * (0.45 if monster["flying"] else 0.08) + 2 * abs(step)
        flip, flash = serial in self._leftward, self.feedback.flash(serial)
        canvas.sprite(art, spot, size, round(step), flip=flip, flash=flash * 0.7)
        if frozen:
            canvas.sprite(monster_art.ice, spot, size * 1.1)
        top, width = spot.y - size * 0.5 - 5, max(22, size * 0.7)
        if health < monster["full_health"]:
            canvas.bar((spot.x - width / 2, top, width, 6), health / monster["full_health"], RED)
        badges = [_BADGES[effect] for effect in monster["effects"] if effect in _BADGES]
        for n, (icon, colour) in enumerate(badges):
            canvas.sprite(icon, (spot.x + 14 * n - 7 * (len(badges) - 1), top - 8), 14, colour)

    def _draw_shots(self, canvas: Canvas) -> None:
        scene, board = self.scene, self.board
        for start, end, colour in self.feedback.flights:
            spot = start.lerp(end, scene.blend)
            if colour is None:
                turn = Vector2(1, 0).angle_to(end - start)
                canvas.sprite(tower_art.bolt, spot, board.side * 0.8, turn=turn)
            else:
                canvas.line(colour, [start.lerp(end, max(0, scene.blend - 0.25)), spot], 4)
                canvas.circle(lighter(colour, 0.6), spot, 4.5)
        old, new = (
            {shot["id"]: shot for shot in view["shots"] if shot["kind"] == "shell"}
            for view in (scene.previous, scene.view)
        )
        for serial, shell in (new if scene.blend >= 1 else old | new).items():
            start = old[serial]["progress"] if serial in old else 0
            share = start + ((shell["progress"] if serial in new else 1) - start) * scene.blend
            ground = board.point(Vector2(shell["x"], shell["y"]).lerp(shell["to"], share))
            height = board.side * (0.3 * (1 - share) + 5 * share * (1 - share))
            canvas.sprite(icons.shadow, ground, board.side * 0.3)
            canvas.sprite(tower_art.shell, ground - (0, height), board.side * 0.3)
