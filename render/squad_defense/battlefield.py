"""The board, and everything that stands or moves on it."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from pygame import FRect, Vector2

from ...envs.squad_defense.view import CharacterView, EnemyView, UnitView
from .. import fonts, icons
from ..canvas import Canvas, Spot
from ..defense.board import Cell
from ..palette import BLUE, BONE, CYAN, GOLD, GREEN, INK, ORANGE, RED, WHITE, Colour, darker, faded
from ..sprites import Pen
from .art import character_art, enemy_art, terrain
from .feedback import HOVER, Feedback, sign_of
from .selection import WAYS, Selection, cell_of, standing

MARCH = darker(RED, 0.4)


def arrowhead(pen: Pen, colour: Colour) -> None:
    """Points right."""
    pen.polygon(colour, [(-0.45, -0.62), (0.7, 0), (-0.45, 0.62), (-0.2, 0)], 0.13)


def bolt(pen: Pen) -> None:
    """The sign of an ability that is ready."""
    pen.circle(GREEN, (0, 0), 0.86, 0.12)
    pen.polygon(
        INK, [(0.2, -0.66), (-0.4, 0.12), (-0.04, 0.12), (-0.2, 0.66), (0.4, -0.14), (0.04, -0.14)]
    )


def draw_gauges(canvas: Canvas, one: CharacterView, unit: UnitView, box: FRect) -> None:
    """Health in blue, and under it charge in green, or in gold what is left of a running ability.

    A shield is a white line over the health.
    """
    canvas.bar(box, unit["health"] / one["health"], BLUE)
    if unit["shield"]:
        width = (box.width - 4) * min(1, unit["shield"] / one["health"])
        canvas.box(WHITE, (box.left + 2, box.top, width, 2))
    canvas.bar(box.move(0, box.height - 1), unit["charge"], GOLD if unit["active"] else GREEN)


def _turn(facing: str) -> float:
    return Vector2(1, 0).angle_to(WAYS[facing])


class Battlefield:
    def __init__(self, selection: Selection, feedback: Feedback) -> None:
        self.scene, self.board = selection.scene, selection.scene.board
        self.selection, self.feedback = selection, feedback
        self.pointed_enemy: tuple[EnemyView, Vector2] | None = None
        self._leftward: set[int] = set()

    def draw(self, canvas: Canvas, shown: CharacterView | None) -> None:
        """`shown` is the character whose range is wanted."""
        view, board = self.scene.view, self.board
        terrain.draw_terrain(canvas, board, view["map"])
        for one, unit in standing(view):
            if unit["active"] and len(unit["area"]) < len(board.cells()):
                for cell in self._open(unit["area"]):
                    board.mark(canvas, cell, faded(sign_of(one)[0], 0.2))
        self._draw_routes(canvas)
        self._draw_choices(canvas, shown)
        for barrier in view["barriers"]:
            spot = board.centre(barrier["cell"])
            canvas.sprite(terrain.brambles, spot, board.side)
            canvas.text(math.ceil(barrier["left"]), spot, fonts.BODY, anchor="center", outline=True)
        self._draw_figures(canvas)
        for one, unit in standing(view):
            self._draw_signs(canvas, one, unit)
        self._draw_ghost(canvas)

    def _draw_routes(self, canvas: Canvas) -> None:
        """Bright for the waves in view while the board is quiet, and faint otherwise."""
        scene, view = self.scene, self.scene.view
        cell = scene.hovered if self.selection.placing_barrier else None
        detour = (
            self.selection.routes_around(cell) if cell in self.selection.cells() and cell else None
        )
        quiet = not view["waves"]["entering"]
        for gate, route in enumerate(detour or view["routes"]):
            bright = detour or (quiet and view["incoming"][0][gate])
            colour, opacity = (WHITE, 1) if detour else (MARCH, 1) if bright else (INK, 0.25)
            self.board.draw_route(canvas, route, scene.time, colour, opacity)
        for gate, route in enumerate(view["air_routes"]):
            if view["incoming"][1][gate]:
                raised = [(x, y - HOVER) for x, y in route]
                self.board.draw_route(canvas, raised, 2 * scene.time, CYAN, 0.85 if quiet else 0.4)

    def _draw_choices(self, canvas: Canvas, shown: CharacterView | None) -> None:
        selection, board, cells = self.selection, self.board, self.selection.cells()
        pointed = self.scene.hovered
        if selection.cell:
            self._draw_ranges(canvas, selection.cell)
        elif pointed and pointed in cells and not selection.placing_barrier:
            self._draw_ranges(canvas, pointed)
        elif shown and shown["unit"] and not selection.placing_barrier:
            self._draw_range(canvas, shown["unit"]["range"])
        for cell in cells:
            board.mark(canvas, cell, faded(GREEN, 0.22))
            board.mark(canvas, cell, GOLD if cell == pointed else faded(GREEN, 0.9), rim=2)
        one = selection.character
        if one and one["unit"]:
            board.mark(canvas, cell_of(one["unit"]), GOLD, rim=3)
            for cell in () if selection.placing_barrier else cells:
                turn = Vector2(1, 0).angle_to(Vector2(cell) - cell_of(one["unit"]))
                canvas.sprite(arrowhead, board.centre(cell), board.side * 0.36, GREEN, turn=turn)

    def _draw_ranges(self, canvas: Canvas, cell: Cell) -> None:
        """The range for the way that the pointer leans, over all that some facing would reach."""
        selection = self.selection
        if not selection.cell:
            for near in self._open({at for way in WAYS for at in selection.range_from(cell, way)}):
                self.board.mark(canvas, near, faded(ORANGE, 0.25))
        if facing := selection.facing_from(cell):
            self._draw_range(canvas, selection.range_from(cell, facing))

    def _draw_range(self, canvas: Canvas, cells: Iterable[Sequence[int]]) -> None:
        for cell in self._open(cells):
            self.board.mark(canvas, cell, faded(ORANGE, 0.42))
            self.board.mark(canvas, cell, ORANGE, rim=2)

    def _open(self, cells: Iterable[Sequence[int]]) -> list[Cell]:
        """Nothing is ever in a wall, so a mark there would be only clutter."""
        return [(x, y) for x, y in cells if self.scene.view["map"][y][x] != "#"]

    def _draw_figures(self, canvas: Canvas) -> None:
        """From back to front, with flyers over all."""
        figures: list[tuple[float, Callable[[], None]]] = []
        for one, unit in standing(self.scene.view):
            depth = self.board.centre(cell_of(unit)).y
            figures.append((depth, partial(self._draw_character, canvas, one, unit)))
        self.pointed_enemy = None
        for enemy, spot, way in self.scene.moving(
            self.scene.previous["enemies"], self.scene.view["enemies"]
        ):
            # Enemies in one place fan out, so that each can be seen.
            spot += Vector2(self.board.side * 0.15, 0).rotate(137.5 * enemy["id"])
            depth = spot.y + 1000 * enemy["flying"]
            figures.append((depth, partial(self._draw_enemy, canvas, enemy, spot, way)))
        for _, draw in sorted(figures, key=lambda figure: figure[0]):
            draw()

    def _feet(self, one: CharacterView, cell: Spot) -> Vector2:
        lift = terrain.LIFT if one["stands_on"] != "ground" else 0
        return self.board.centre((cell[0], cell[1] - lift - 0.06))

    def _draw_character(self, canvas: Canvas, one: CharacterView, unit: UnitView) -> None:
        side, time = self.board.side, self.scene.time
        spot = self._feet(one, cell_of(unit))
        if unit["active"]:
            canvas.sprite(
                icons.glow,
                spot,
                side * 1.5,
                sign_of(one)[0],
                opacity=0.8 + 0.2 * math.sin(9 * time),
            )
        canvas.sprite(icons.shadow, spot + Vector2(0, side * 0.36), side * 0.6)
        breath = Vector2(0, math.sin(3 * time + one["action"]))
        canvas.sprite(
            character_art.painter_of(one),
            spot + breath + self.feedback.lunge(one["key"]),
            side * 0.92,
            flip=unit["facing"] == "left",
            flash=0.6 * self.feedback.flash(one["key"]),
        )
        if unit["shield"]:
            canvas.circle(faded(WHITE, 0.7), spot, side * 0.48, rim=2)

    def _draw_signs(self, canvas: Canvas, one: CharacterView, unit: UnitView) -> None:
        side = self.board.side
        tile = self.board.tile(cell_of(unit))
        draw_gauges(canvas, one, unit, FRect(tile.left + 7, tile.bottom - 13, side - 14, 7))
        way = Vector2(WAYS[unit["facing"]])
        tip = tile.center + way * side * (0.58 if unit["facing"] == "down" else 0.5)
        canvas.sprite(arrowhead, tip, side * 0.27, WHITE, turn=_turn(unit["facing"]))
        if unit["can_use"]:
            badge = FRect(0, 0, 28, 28).move_to(
                topleft=(tile.left - 3, max(self.board.area.top, tile.top - 6))
            )
            canvas.sprite(
                icons.glow,
                badge.center,
                54,
                GREEN,
                opacity=0.7 + 0.3 * math.sin(6 * self.scene.time),
            )
            canvas.sprite(bolt, badge.center, 28)
            if self.scene.seats and not self.selection.cell and not self.selection.placing_barrier:
                tip = f"{one['ability']['name']} is ready\n{one['ability']['text']}"
                self.scene.ui.area(
                    f"Ready: {one['key']}", badge, partial(self.selection.use_ability, one), tip=tip
                )

    def _draw_enemy(self, canvas: Canvas, enemy: EnemyView, spot: Vector2, way: Vector2) -> None:
        scene, kind = self.scene, self.scene.view["bestiary"][enemy["kind"]]
        size, serial = self.board.side * enemy_art.size_of(kind), enemy["id"]
        if way.x:
            (self._leftward.add if way.x < 0 else self._leftward.discard)(serial)
        canvas.sprite(icons.shadow, spot + Vector2(0, self.board.side * 0.24), size * 0.7)
        spot = spot - (0, size * 0.4 + self.board.side * (HOVER * enemy["flying"] - 0.24))
        moving = (way or enemy["flying"]) and not scene.paused
        stride = round(math.sin(scene.time * 9 + serial)) if moving else 0
        canvas.sprite(
            enemy_art.painter_of(kind),
            spot + self.feedback.lunge(serial),
            size,
            stride,
            flip=serial in self._leftward,
            flash=self.feedback.flash(serial),
        )
        bar = FRect(spot.x - size * 0.38, spot.y - size / 2 - 5, size * 0.76, 6).clamp(
            self.board.area
        )
        canvas.bar(bar, enemy["health"] / enemy["full_health"], RED)
        if enemy["stunned"]:
            for phase in (0, math.pi):
                swirl = math.sin(7 * scene.time + phase) * size / 4
                canvas.sprite(icons.star, (spot.x + swirl, bar.bottom + 5), 13)
        elif enemy["slowed"]:
            canvas.sprite(icons.drop, (bar.right + 5, bar.centery), 13, CYAN)
        if spot.distance_to(scene.pointer) < size * 0.45:
            self.pointed_enemy = enemy, spot

    def _draw_ghost(self, canvas: Canvas) -> None:
        """The character where it would stand, and around it the four ways that it could face."""
        selection, side = self.selection, self.board.side
        one, cell = selection.character, selection.cell or self.scene.hovered
        if one is None or cell is None or not (selection.cell or cell in selection.cells()):
            return
        if selection.placing_barrier:
            canvas.sprite(terrain.brambles, self.board.centre(cell), side, opacity=0.7)
            return
        painter, leftward = character_art.painter_of(one), selection.facing_from(cell) == "left"
        canvas.sprite(painter, self._feet(one, cell), side * 0.92, flip=leftward, opacity=0.85)
        for facing in WAYS if selection.cell else ():
            spot, picked = self.arrow_spot(cell, facing), facing == selection.facing
            canvas.circle(faded(INK, 0.75), spot, side * 0.27)
            canvas.sprite(
                arrowhead,
                spot,
                side * (0.5 if picked else 0.38),
                GOLD if picked else BONE,
                turn=_turn(facing),
            )

    def arrow_spot(self, cell: Spot, facing: str) -> Vector2:
        """Kept within the field, so that a character at its edge can face outward too."""
        spot = self.board.centre(cell) + Vector2(WAYS[facing]) * self.board.side * 0.78
        inner = self.board.area.inflate(-24, -24)
        return Vector2(
            min(max(spot.x, inner.left), inner.right), min(max(spot.y, inner.top), inner.bottom)
        )
