"""The field: its ground, the zone, and all that stands on it."""

import math
from collections.abc import Iterator

from pygame import FRect, Vector2

from ...envs.survival.view import ConsumableView, HeroView, ItemView, ZoneView
from .. import icons
from ..canvas import Canvas
from ..palette import (
    GOLD,
    GRASS,
    GREEN,
    INK,
    ORANGE,
    PURPLE,
    RED,
    TEXT,
    darker,
    faded,
    lighter,
    mix,
)
from . import art
from .party import Party
from .words import are_teammates, gains_of, team_number

FRAME = FRect(16, 16, 688, 688)
WARNING = 2  # rounds of notice before the zone closes

_SMALLEST, _LARGEST = 28, 104  # a cell; a field that needs smaller ones scrolls instead
_STORM = mix(INK, PURPLE, 0.22)
_MAP_SIDE = 120


class Board:
    """Places on the field are in canvas units from its corner. `origin` is where that is drawn."""

    def __init__(self, party: Party) -> None:
        self.party = party
        self.scene = scene = party.scene
        self.columns, self.rows = scene.view["width"], scene.view["height"]
        fitting = FRAME.width // max(self.columns, self.rows)
        self.cell = max(_SMALLEST, min(_LARGEST, fitting))
        self.field = FRect(0, 0, self.columns * self.cell, self.rows * self.cell)
        self.box = self.field.move_to(center=FRAME.center).clip(FRAME)
        self.scrolls = self.box.size != self.field.size
        self.origin = Vector2(self.box.topleft)
        self._food: dict[tuple[int, int], ConsumableView] = {}
        self._eaten: dict[tuple[int, int], ConsumableView] = {}
        self.update()

    def update(self) -> None:
        """Takes in the scene's new view."""
        self._eaten = self._food
        self._food = {(item["x"], item["y"]): item for item in self.scene.view["consumables"]}

    def centre(self, x: float, y: float) -> Vector2:
        return Vector2(x + 0.5, y + 0.5) * self.cell

    def spot_of(self, seat: int) -> Vector2:
        """Where a hero is on its way."""
        scene = self.scene
        now, before = (self.place_of(view["heroes"][seat]) for view in (scene.view, scene.previous))
        now = now or before or Vector2()
        return scene.between(before or now, now)

    def place_of(self, hero: HeroView) -> Vector2 | None:
        """None for a hero that is out of sight."""
        x, y = hero["x"], hero["y"]
        return None if x is None or y is None else self.centre(x, y)

    def draw(self, canvas: Canvas) -> None:
        self._follow()
        canvas.box(INK, self.box.inflate(12, 12), 10)
        with canvas.clipped(self.box):
            field = canvas.moved(self.origin)
            self._draw_ground(field)
            self._draw_zone(field)
            self._draw_food(field)
            self._draw_fog(field)
        with canvas.clipped(self.box if self.scrolls else FRAME.inflate(32, 32)):
            self._draw_heroes(field)
        with canvas.clipped(FRAME.inflate(32, 32)):
            self.scene.effects.draw(canvas, self.origin)
        if self.scrolls:
            self._draw_map(canvas)

    def _follow(self) -> None:
        if self.scrolls and (seat := self.party.followed()) is not None:
            window = self.box.move_to(center=self.spot_of(seat)).clamp(self.field)
            self.origin = Vector2(self.box.topleft) - window.topleft

    def _cells(self) -> Iterator[tuple[int, int]]:
        """Those on screen."""
        shown = self.box.move(-self.origin)
        left, top = int(shown.left // self.cell), int(shown.top // self.cell)
        for y in range(top, math.ceil(shown.bottom / self.cell)):
            for x in range(left, math.ceil(shown.right / self.cell)):
                yield x, y

    def _square(self, around: ZoneView | ConsumableView, radius: int) -> FRect:
        side = max(0, 2 * radius + 1) * self.cell
        return FRect(0, 0, side, side).move_to(center=self.centre(around["x"], around["y"]))

    def _draw_ground(self, canvas: Canvas) -> None:
        """One patch of meadow, repeated."""
        cell, side = self.cell, 8

        def paint(on: Canvas) -> None:
            for y in range(side):
                for x in range(side):
                    shade = darker(GRASS, 0.2 if (x + y) % 2 else 0.11)
                    on.box(shade, (x * cell - 1, y * cell - 1, cell + 3, cell + 3))
                    if (x * 7 + y * y * 3) % 11 < 2:
                        at = self.centre(x + 0.22 - x % 2 * 0.45, y + 0.25)
                        on.sprite(art.tuft, at, cell / 4, lighter(GRASS, 0.06))

        for x, y in {(x // side, y // side) for x, y in self._cells()}:
            patch = canvas.moved((x * side * cell, y * side * cell))
            patch.layer(("meadow", cell), (0, 0, side * cell + 2, side * cell + 2), paint)

    def _shade_outside(
        self, canvas: Canvas, colour: tuple[int, ...], inner: FRect, outer: FRect
    ) -> None:
        outer = outer.clip(self.box.move(-self.origin))
        inner = inner.clip(outer) or FRect(outer.topleft, (0, 0))
        canvas.box(colour, (outer.left, outer.top, outer.width, inner.top - outer.top))
        canvas.box(colour, (outer.left, inner.bottom, outer.width, outer.bottom - inner.bottom))
        canvas.box(colour, (outer.left, inner.top, inner.left - outer.left, inner.height))
        canvas.box(colour, (inner.right, inner.top, outer.right - inner.right, inner.height))

    def _outline(self, canvas: Canvas, colour: tuple[int, ...], box: FRect, width: float) -> None:
        if box:
            self._shade_outside(
                canvas, colour, box.inflate(-width, -width), box.inflate(width, width)
            )

    def _draw_zone(self, canvas: Canvas) -> None:
        zone, time = self.scene.view["zone"], self.scene.time
        if zone is None:
            return
        safe = self._square(zone, zone["radius"])
        self._shade_outside(canvas, faded(_STORM, 0.82), safe, self.field)
        for x, y in self._cells():
            if (x + y) % 2 and not safe.collidepoint(at := self.centre(x, y)):
                canvas.sprite(
                    art.gust, at + Vector2(3 * math.sin(1.5 * time + y), 0), self.cell * 0.6
                )
        self._outline(canvas, PURPLE, safe.clip(self.field), 4)
        if zone["closes_in"] is not None and zone["closes_in"] <= WARNING:
            coming = self._square(zone, zone["next_radius"])
            strength = (0.42 if zone["closes_in"] == 1 else 0.2) + 0.06 * math.sin(6 * time)
            self._shade_outside(canvas, faded(ORANGE, strength), coming, safe)
            self._outline(canvas, ORANGE, coming, 2)

    def _draw_fog(self, canvas: Canvas) -> None:
        """Where a view is one seat's own."""
        view = self.scene.view
        if view["seat"] is not None:
            side = (2 * view["sight"] + 1) * self.cell
            sight = FRect(0, 0, side, side).move_to(center=self.spot_of(view["seat"]))
            self._shade_outside(canvas, faded(INK, 0.6), sight, self.field)

    def _draw_food(self, canvas: Canvas) -> None:
        blend, cell = self.scene.blend, self.cell
        for x, y in self._cells():
            item, earlier = self._food.get((x, y)), self._eaten.get((x, y))
            if item:
                fresh = not earlier and self.scene.previous is not self.scene.view
                draw_consumable(canvas, item, self.centre(x, y), cell, blend if fresh else 1)
                box = self._square(item, 0).move(self.origin)
                if box.collidepoint(self.scene.pointer):
                    self.scene.ui.area("consumable", box, tip=_explain(item))
            elif earlier and blend < 1:
                draw_consumable(canvas, earlier, self.centre(x, y), cell, 1 - blend**2)

    def _draw_heroes(self, canvas: Canvas) -> None:
        scene, near = self.scene, self.box.move(-self.origin).inflate(self.cell, self.cell)
        standing = []
        for seat, hero in enumerate(scene.view["heroes"]):
            falling = scene.previous["heroes"][seat]["alive"] and scene.blend < 1
            if not (at := self.place_of(hero)) or not near.collidepoint(at):
                continue
            if hero["alive"] or falling:
                standing.append((at.y, seat))
            elif (hero["x"], hero["y"]) not in self._food:
                canvas.sprite(icons.skull, self.spot_of(seat), self.cell * 0.45, opacity=0.3)
        for _, seat in sorted(standing):
            self._draw_hero(canvas, seat)
        for _, seat in standing:  # on top of all, so that no hat hides a number
            if scene.view["heroes"][seat]["alive"]:
                self._draw_power(canvas, seat)
                self._draw_team(canvas, seat)

    def _draw_hero(self, canvas: Canvas, seat: int) -> None:
        scene, cell, at = self.scene, self.cell, self.spot_of(seat)
        hero = scene.view["heroes"][seat]
        opacity = 1 if hero["alive"] else 1 - scene.blend
        if seat in self.party.own:
            tile = FRect(0, 0, cell + 2, cell + 2).move_to(center=at)
            if self.party.is_awaited(seat):
                canvas.box(faded(GOLD, 0.35), tile, 8)
                canvas.box(GOLD, tile, 8, rim=3)
            else:
                canvas.box(faded(TEXT, 0.6), tile, 8, rim=1)
        canvas.sprite(icons.shadow, at + Vector2(0, cell * 0.38), cell * 0.8, opacity=opacity)
        if (hero["x"], hero["y"]) != tuple(scene.previous["heroes"][seat][k] for k in "xy"):
            at.y -= cell * 0.14 * math.sin(math.pi * scene.blend)
        draw_hero(canvas, hero, seat, at - (0, cell * 0.04), cell * 1.1, opacity)
        for n in range(3 if hero["doses"] else 0):
            rise = (scene.time * 0.8 + n / 3) % 1
            bubble = at + Vector2(-0.42 + 0.06 * math.sin(9 * rise + n), 0.2 - 0.7 * rise) * cell
            canvas.circle(lighter(PURPLE), bubble, cell * 0.11 * (1 - rise / 2), rim=2)

    def _draw_power(self, canvas: Canvas, seat: int) -> None:
        """Against the hero that the viewer follows: a red tag points up, and a green one down."""
        scene, size = self.scene, max(11, min(18, round(self.cell * 0.28)))
        hero, mine = scene.view["heroes"][seat], self.party.reference_hero()
        at = self.spot_of(seat) + Vector2(0.44, -0.36) * self.cell
        tag = FRect(0, 0, size * (0.5 + 0.58 * len(str(hero["power"]))), size + 3).move_to(
            center=at
        )
        tag.clamp_ip(self.field.inflate(12, 12))
        colour = TEXT
        canvas.box(INK, tag.inflate(3, 3), 5)
        if mine and mine is not hero and not are_teammates(hero, mine):
            weaker = (hero["power"], hero["health"]) < (mine["power"], mine["health"])
            colour = GREEN if weaker else lighter(RED, 0.15)
            (x, y), tip = (tag.midbottom, 6) if weaker else (tag.midtop, -6)
            canvas.polygon(colour, [(x - 5, y - tip / 5), (x + 5, y - tip / 5), (x, y + tip)])
        canvas.box(colour, tag, 4)
        canvas.text(hero["power"], tag.center, size, INK, "center")

    def _draw_team(self, canvas: Canvas, seat: int) -> None:
        hero, size = self.scene.view["heroes"][seat], max(10, min(15, round(self.cell * 0.24)))
        if "team" in hero:
            at = self.spot_of(seat) + Vector2(-0.36, 0.36) * self.cell
            canvas.circle(INK, at, size * 0.72)
            canvas.text(team_number(hero), at, size, lighter(art.colour_of(hero["team"])), "center")

    def _draw_map(self, canvas: Canvas) -> None:
        """Where the part on screen lies, with the zone and the heroes."""
        scale, view = _MAP_SIDE / max(self.field.size), self.scene.view
        box = FRect((0, 0), Vector2(self.field.size) * scale)
        box.bottomright = FRAME.right - 10, FRAME.bottom - 10
        canvas.box(faded(INK, 0.85), box.inflate(8, 8), 4)

        def small(area: FRect) -> FRect:
            corner = Vector2(area.topleft) * scale + box.topleft
            return FRect(corner, Vector2(area.size) * scale).clip(box)

        zone = view["zone"]
        canvas.box(darker(GRASS), small(self._square(zone, zone["radius"])) if zone else box)
        for seat, hero in enumerate(view["heroes"]):
            if hero["alive"] and (at := self.place_of(hero)):
                x, y = at * scale + box.topleft
                canvas.box(art.colour_of(hero.get("team", seat)), (x - 1, y - 1, 2, 2))
        canvas.box(TEXT, small(self.box.move(-self.origin)).inflate(2, 2), rim=1)


def draw_hero(
    canvas: Canvas,
    hero: HeroView,
    seat: int,
    at: Vector2,
    size: float,
    opacity: float = 1,
    turned: bool = True,
) -> None:
    facing = (hero["facing"] if turned else None) or "down"
    look = art.look_of(hero.get("team", seat))  # a team has one colour and one hat
    canvas.sprite(art.hero, at, size, *look, facing, opacity=opacity)
    tunic = at + Vector2(0, size * 0.255)
    canvas.text(hero["initial"], tunic, round(size * 0.29), INK, "center", opacity=opacity)


def draw_consumable(
    canvas: Canvas, item: ItemView, at: Vector2, size: float, opacity: float = 1
) -> None:
    if item["poison"]:
        canvas.sprite(art.venom, at, size * 0.96, opacity=opacity)
    canvas.sprite(art.PICTURES[item["kind"]], at - (0, size * 0.03), size * 0.66, opacity=opacity)
    if item["level"] and item["kind"] != "pizza":  # whose level makes no difference
        canvas.sprite(
            art.pips, at + Vector2(0, size * 0.37), size * 0.9, item["level"], opacity=opacity
        )


def _explain(item: ItemView) -> str:
    how = " in all, a part each turn" if item["poison"] else ""
    return f"{item['kind'].title()}, level {item['level']}\n{gains_of(item) or 'No effect'}{how}"
