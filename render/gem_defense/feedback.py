"""Turns the difference between two views into motion, effects and sound."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pygame import Vector2

from ...envs.gem_defense.view import BoltView, GemView, HitView, MonsterView, View
from .. import fonts, sound
from ..canvas import Canvas
from ..defense.scene import DefenseScene
from ..palette import BONE, CYAN, GOLD, GREEN, ORANGE, RED, TEXT, WHITE, Colour
from ..sound import Tone
from .art import figures

GEM_SHOT = (Tone("sine", 1500, 900, 0.1, 0.08),)
THUMP = (Tone("sine", 150, 60, 0.14, 0.3),)
CLASH = (Tone("square", 1900, 1500, 0.04, 0.04),)
FROST = sound.melody(2093, 1760, 2349, 1976, beat=0.045, gain=0.12)

FLASH_SECONDS = 0.16
MOST_NUMBERS = 4  # damage figures for one tick; more could not be read


class Flight(NamedTuple):
    """A gem's spark or a bolt, over one tick."""

    start: Vector2
    end: Vector2
    colour: Colour | None  # None for a bolt


class Feedback:
    def __init__(self, scene: DefenseScene[View]) -> None:
        self.scene = scene
        self.flights: list[Flight] = []
        self.falling: list[
            MonsterView
        ] = []  # monsters that are gone from the view, until the tick ends
        self._struck_at: dict[int, float] = {}  # by monster, in the scene's time
        self._on_landing: list[Callable[[], None]] = []

    def flash(self, monster: int) -> float:
        return max(0.0, 1 - (self.scene.time - self._struck_at.get(monster, -1)) / FLASH_SECONDS)

    def land(self) -> None:
        """The picture has caught up with the view: shots in flight now hit."""
        for arrive in self._on_landing:
            arrive()
        self.flights, self.falling, self._on_landing = [], [], []

    def note(self, before: View, after: View) -> None:
        ticks = after["tick"] - before["tick"]
        if ticks:
            self.land()
        self._note_building(before, after)
        self._note_spells(before, after)
        now = {monster["id"]: monster for monster in after["monsters"]}
        gone = [monster for monster in before["monsters"] if monster["id"] not in now]
        changes = [
            (now[old["id"]], now[old["id"]]["health"] - old["health"])
            for old in before["monsters"]
            if old["id"] in now and now[old["id"]]["health"] != old["health"]
        ]
        show_damage = partial(self._show_damage, changes, gone, after["killed"] - before["killed"])
        if ticks:
            self._note_fire(before, after, [*gone, *(hit for hit, by in changes if by < 0)])
        if ticks == 1:
            self.falling = gone
            self._on_landing.append(show_damage)
        else:
            show_damage()
        if lost := before["lives"] - after["lives"]:
            self.scene.effects.number(f"-{lost}", self.scene.board.centre(after["base"]), RED, 30)

    def _spot(self, thing: MonsterView | HitView | BoltView) -> Vector2:
        return self.scene.board.point((thing["x"], thing["y"]))

    def _show_damage(
        self, changes: list[tuple[MonsterView, int]], gone: list[MonsterView], killed: int
    ) -> None:
        scene = self.scene
        self._struck_at = {monster["id"]: scene.time for monster, by in changes if by < 0}
        for monster, by in sorted(changes, key=lambda change: -abs(change[1]))[:MOST_NUMBERS]:
            above = self._spot(monster) - (0, scene.board.side * 0.6)
            if by > 0:
                scene.effects.number("+", above, GREEN, fonts.HEADING)
            elif "poisoned" in monster["effects"] and -by * 25 < monster["full_health"]:
                del self._struck_at[monster["id"]]  # poison does not make it flash
            else:
                scene.effects.number(-by, above, TEXT, fonts.SMALL)
                scene.play(sound.HIT)
        # The rest of those who are gone reached the base.
        for monster in sorted(gone, key=lambda monster: -monster["way_left"])[:killed]:
            self._die(monster)

    def _die(self, monster: MonsterView) -> None:
        scene, spot = self.scene, self._spot(monster)
        kind = scene.view["bestiary"][monster["kind"]]
        art, size = figures.look_of(kind)

        def fade(canvas: Canvas, life: float) -> None:
            canvas.sprite(art, spot, size * scene.board.side, 0, flash=1, opacity=1 - life)

        scene.effects.add(fade, 0.25)
        scene.effects.sparks(spot, BONE, 6, size * scene.board.side * 0.7)
        scene.effects.number(f"+{kind['bounty']}", spot, GOLD, 18)
        scene.play(sound.COIN)

    def _note_fire(self, before: View, after: View, hurt: list[MonsterView]) -> None:
        scene, board = self.scene, self.scene.board
        flying = {shot["id"] for shot in after["shots"]}
        for shot in before["shots"]:
            if shot["kind"] == "shell" and shot["id"] not in flying:
                self._on_landing.append(partial(self._blast, shot["to"], shot["blast"]))
            elif shot["kind"] == "bolt" and shot["id"] not in flying:
                self._end_bolt(self._spot(shot), Vector2(shot["dx"], shot["dy"]), hurt)
        starts = []
        for shot in (shot for shot in after["shots"] if shot["kind"] == "bolt"):
            starts.append(board.point((shot["x"] - shot["dx"], shot["y"] - shot["dy"])))
            self.flights.append(Flight(starts[-1], self._spot(shot), None))
        for tower in after["towers"]:
            centre = board.centre((tower["x"], tower["y"]))
            if any(soldier["foe"] for soldier in tower["soldiers"]) and after["tick"] % 3 == 0:
                scene.play(CLASH)
            if (tower["fired_at"] or 0) <= before["tick"]:
                continue
            scene.play({"gem": GEM_SHOT, "line": sound.SHOOT}.get(tower["kind"], THUMP))
            if tower["struck"] and tower["gem"]:
                self._gem_shot(centre, tower["gem"], tower["struck"])
            elif (
                tower["kind"] == "line"
                and tower["aim"]
                and all(centre.distance_to(at) > 1 for at in starts)
            ):
                self._end_bolt(centre, (board.centre(tower["aim"]) - centre) / board.side, hurt)

    def _gem_shot(self, centre: Vector2, gem: GemView, hit: HitView) -> None:
        effects, side = self.scene.effects, self.scene.board.side
        target, colour = self._spot(hit), figures.gem_colour(gem)
        self.flights.append(Flight(centre - (0, side * figures.GEM_HEIGHT), target, colour))
        if "critical" in hit["powers"]:
            self._on_landing.append(partial(effects.number, "Critical!", target, ORANGE))
        if "splash" in hit["powers"]:
            self._on_landing.append(partial(effects.ripple, target, WHITE, side))

    def _end_bolt(self, start: Vector2, way: Vector2, hurt: list[MonsterView]) -> None:
        """A bolt's last tick, which no view shows: as far as the first wound on its line."""
        side, ahead = self.scene.board.side, way.normalize() if way else Vector2(1, 0)
        offsets = [self._spot(monster) - start for monster in hurt]
        reaches = [o.dot(ahead) for o in offsets if abs(o.cross(ahead)) < side * 0.8]
        reach = min((r for r in reaches if 0 <= r < 4 * side), default=side / 2)
        self.flights.append(Flight(start, start + ahead * max(1, reach), None))

    def _blast(self, place: list[float], radius: float) -> None:
        scene = self.scene
        spot, reach = scene.board.point(place), radius * scene.board.side
        scene.effects.ripple(spot, ORANGE, reach, filled=True)
        scene.effects.sparks(spot, GOLD, 7, reach)
        scene.play(sound.BLAST)

    def _note_spells(self, before: View, after: View) -> None:
        scene = self.scene
        for name, spell in after["spells"].items():
            if spell["cast_at"] == before["spells"][name]["cast_at"]:
                continue
            x, y = spell["cell"] or (0, 0)
            if name == "fireball":
                self._blast([x + 0.5, y + 0.5], spell["radius"])
            elif name == "freeze":
                spot, reach = scene.board.centre((x, y)), spell["radius"] * scene.board.side
                scene.effects.ripple(spot, CYAN, reach, filled=True)
                scene.effects.sparks(spot, WHITE, 16, reach)
                scene.play(FROST)
            else:
                scene.announce("Towers boosted")
                scene.play(sound.MAGIC)

    def _note_building(self, before: View, after: View) -> None:
        scene, effects = self.scene, self.scene.effects
        old, new = ({(t["x"], t["y"]): t for t in view["towers"]} for view in (before, after))
        for cell in sorted(old.keys() | new.keys()):
            was, tower, centre = old.get(cell), new.get(cell), scene.board.centre(cell)
            if tower is None:
                effects.sparks(centre, BONE, 10, scene.board.side * 0.7)
                effects.number(f"+{old[cell]['sale']}", centre, GOLD, 18)
                scene.play(sound.COIN)
            elif was is None:
                effects.sparks(centre, BONE, 10, scene.board.side * 0.7)
                scene.play(sound.BUILD)
            elif tower["level"] > was["level"]:
                effects.ripple(centre, GOLD, scene.board.side)
                effects.number(f"Level {tower['level'] + 1}", centre, GOLD)
                scene.play(sound.UPGRADE)
            elif tower["gem"] and tower["gem"] != was["gem"]:
                effects.sparks(centre, figures.gem_colour(tower["gem"]), 12, scene.board.side)
                scene.play(sound.HEAL)
        for was, gem in zip(before["bag"], after["bag"], strict=True):
            if gem and gem != was:
                scene.play(sound.HEAL if was else sound.COIN)
