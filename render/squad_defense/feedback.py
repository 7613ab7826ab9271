"""Turns what differs between two views into sparks, numbers, flashes and sounds."""

from pygame import Vector2

from ...envs.squad_defense.view import CharacterView, EnemyView, UnitView, View
from .. import fonts, sound
from ..canvas import Canvas
from ..defense.scene import DefenseScene
from ..palette import BLUE, BONE, CYAN, GOLD, GREEN, ORANGE, PINK, RED, STONE, WHITE, Colour, faded
from ..sound import Tone, melody
from .art.character_art import CLASS_COLOURS
from .selection import cell_of

FLASH = 0.16  # seconds
LUNGE = 0.22
FLIGHT = 0.16
HOVER = 0.3  # of a cell: how far above its place a flyer is drawn

READY = melody(880, 1319, beat=0.07, ring=0.3, gain=0.14)
BOLT = (Tone("sine", 700, 260, 0.14, 0.1),)
MEND = (Tone("sine", 880, 1180, 0.12, 0.06),)
TOLL = (
    Tone("sine", 196, 194, 1.2, 0.4),
    Tone("sine", 470, 466, 0.9, 0.2),
    Tone("sine", 790, 785, 0.5, 0.1),
)
# An ability looks and sounds like its first effect.
SIGNS = {
    "damage": (ORANGE, sound.BLAST),
    "stun": (GOLD, TOLL),
    "slow": (CYAN, sound.MAGIC),
    "push": (BONE, sound.BLAST),
    "heal": (GREEN, sound.HEAL),
    "shield": (WHITE, sound.MAGIC),
    "currency": (GOLD, sound.COIN),
    "barrier": (GREEN, sound.BUILD),
}


def sign_of(one: CharacterView) -> tuple[Colour, sound.Sound]:
    return SIGNS.get(one["ability"]["does"][0], (CLASS_COLOURS[one["class"]], sound.UPGRADE))


class Feedback:
    def __init__(self, scene: DefenseScene[View]) -> None:
        self.scene = scene
        self._struck: dict[str | int, float] = {}  # when, by a character's key or an enemy's id
        self._swung: dict[str | int, tuple[float, Vector2]] = {}

    def flash(self, who: str | int) -> float:
        return max(0.0, 1 - (self.scene.time - self._struck.get(who, -1)) / FLASH)

    def lunge(self, who: str | int) -> Vector2:
        """How far an attack has carried it from its place."""
        when, way = self._swung.get(who, (-1, Vector2()))
        life = min(1.0, (self.scene.time - when) / LUNGE)
        return way * 4 * life * (1 - life)

    def note(self, before: View, after: View) -> None:
        for was, one in zip(before["characters"], after["characters"], strict=True):
            if one["unit"] and was["unit"]:
                self._note_stay(one, was["unit"], one["unit"])
            elif one["unit"]:
                self.scene.effects.ripple(
                    self._spot(one["unit"]), BLUE, self.scene.board.side * 0.7
                )
                self.scene.play(sound.BUILD)
            elif was["unit"]:
                self._note_leaving(was, was["unit"], fell=after["tick"] > before["tick"])
        now = {enemy["id"]: enemy for enemy in after["enemies"]}
        for was in before["enemies"]:
            if enemy := now.get(was["id"]):
                self._note_enemy(was, enemy, after["tick"] > before["tick"])
            else:
                self._note_death(was)

    def _spot(self, unit: UnitView) -> Vector2:
        return self.scene.board.centre(cell_of(unit))

    def _place(self, enemy: EnemyView) -> Vector2:
        return self.scene.board.point((enemy["x"], enemy["y"] - HOVER * enemy["flying"]))

    def _note_stay(self, one: CharacterView, was: UnitView, unit: UnitView) -> None:
        scene = self.scene
        if unit["health"] + unit["shield"] < was["health"] + was["shield"]:
            self._struck[one["key"]] = scene.time
        elif unit["health"] - was["health"] >= one["health"] / 20:
            scene.effects.number(
                f"+{unit['health'] - was['health']}", self._spot(unit), GREEN, fonts.SMALL
            )
        if cell_of(unit) != cell_of(was):
            scene.effects.sparks(self._spot(was), BONE, 6)
            scene.play(sound.STEP)
        if unit["acted_at"] != was["acted_at"]:
            self._note_attack(one, unit)
        if unit["uses"] > was["uses"]:
            self._note_ability(one, unit)
        elif unit["ready_in"] == 0 < was["ready_in"]:
            scene.effects.ripple(self._spot(unit), GREEN, scene.board.side * 0.6)
            scene.play(READY)

    def _note_attack(self, one: CharacterView, unit: UnitView) -> None:
        scene, start = self.scene, self._spot(unit)
        struck = [self._place(e) for e in scene.view["enemies"] if one["key"] in e["hit_by"]]
        aim = scene.board.point(unit["aim"])
        nearest = min(struck, key=aim.distance_to, default=aim)
        aim = nearest if nearest.distance_to(aim) < scene.board.side / 2 else aim
        if one["class"] == "medic":
            scene.effects.beam(start, aim, PINK, 5)
            scene.play(MEND)
        elif one["stands_on"] == "ground":
            self._swing(one["key"], aim - start)
            for spot in struck or [aim]:
                scene.effects.beam(spot + Vector2(12, -14), spot + Vector2(-12, 14), WHITE, 5)
            scene.play(sound.SWING)
        else:
            mage = one["class"] == "mage"
            self._shoot(start, aim, sign_of(one)[0] if mage else BONE, 6 if mage else 0)
            scene.play(BOLT if mage else sound.SHOOT)

    def _swing(self, who: str | int, way: Vector2) -> None:
        if way:
            self._swung[who] = self.scene.time, way.normalize() * self.scene.board.side * 0.14

    def _shoot(self, start: Vector2, end: Vector2, colour: Colour, ball: float) -> None:
        def draw(canvas: Canvas, life: float) -> None:
            head = start.lerp(end, life)
            canvas.line(colour, [head.move_towards(start, 22), head], 3)
            if ball:
                canvas.circle(colour, head, ball)

        self.scene.effects.add(draw, FLIGHT)

    def _note_ability(self, one: CharacterView, unit: UnitView) -> None:
        scene = self.scene
        colour, noise = sign_of(one)
        cells = [] if "barrier" in one["ability"]["does"] else unit["area"]

        def draw(canvas: Canvas, life: float) -> None:
            for cell in cells:
                scene.board.mark(canvas, cell, faded(colour, round(5 * (1 - life)) / 10))

        scene.effects.add(draw, 0.5)
        scene.effects.ripple(self._spot(unit), colour, scene.board.side * 1.2, filled=True)
        scene.effects.number(one["ability"]["name"], self._spot(unit) - (0, 30), GOLD, 18)
        scene.play(noise)

    def _note_leaving(self, one: CharacterView, unit: UnitView, fell: bool) -> None:
        scene, spot = self.scene, self._spot(unit)
        scene.effects.sparks(spot, RED if fell else BLUE, 12, 36)
        scene.effects.number(
            f"{one['name']} fell" if fell else f"+{one['refund']}", spot, RED if fell else GOLD
        )
        scene.play(sound.HURT if fell else sound.COIN)

    def _note_enemy(self, was: EnemyView, enemy: EnemyView, time_passed: bool) -> None:
        scene, spot = self.scene, self._place(enemy)
        if (lost := was["health"] - enemy["health"]) > 0:
            self._struck[enemy["id"]] = scene.time
            scene.effects.number(lost, spot - (0, 14), BONE, 12)
        for one in scene.view["characters"] if time_passed else ():
            if one["key"] == enemy["attacking"] and one["unit"]:
                if enemy["held_by"]:
                    self._swing(enemy["id"], self._spot(one["unit"]) - spot)
                    scene.play(sound.HIT)
                else:
                    self._shoot(spot, self._spot(one["unit"]), STONE, 5)

    def _note_death(self, enemy: EnemyView) -> None:
        scene, spot = self.scene, self._place(enemy)
        self._struck.pop(enemy["id"], None)
        self._swung.pop(enemy["id"], None)
        scene.effects.sparks(spot, RED)
        got_through = scene.view["map"][int(enemy["y"])][int(enemy["x"])] == "B"
        if (blast := scene.view["bestiary"][enemy["kind"]]["blast"]) and not got_through:
            scene.effects.ripple(spot, ORANGE, blast * scene.board.side, filled=True)
            scene.play(sound.BLAST)
        else:
            scene.play(sound.DEATH)
