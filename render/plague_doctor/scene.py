"""Plague Doctor on screen: through one seat's eyes, or whole for an observer."""

import math
from functools import partial

import pygame
from pygame import FRect, Vector2

from ...envs.plague_doctor.state import SLOTS, Act
from .. import fonts, sound
from ..canvas import HEIGHT, WIDTH, Canvas
from ..palette import GOLD, MUTED, ORANGE, RED, faded
from ..scene import Action, Result, Scene, View
from . import cast, chart, controls, feedback, hud
from .cast import Pose
from .lighting import Gaze, Lighting, Pool
from .reading import figure_of, is_doctor, name_of, place_of, role_of
from .scenery import Camera, House, Scenery

_CLOSE, _WHOLE = 48, 19.6  # the size of a tile, following someone and over the whole village
_SCREEN = FRect(0, 0, WIDTH, HEIGHT)
_LOOK_AHEAD = 1.8  # tiles that the camera leans the way one faces
_DIMMED = (130, 130, 130)
_NOTICE_SECONDS = 2.5
_DOOR_VIEW = 1.9  # tiles from a door at which its roof lifts
_SURVIVOR_GOAL = (
    "Do your tasks before the plague doctor finds you. Red flags on the map show where they are. "
    "Candles and crowbars lie beside the stone plinths, and pumpkins grow in the fields. A light "
    "lets you see farther, but it shows on the doctor's map."
)
_DOCTOR_GOAL = (
    "Kill every survivor before their tasks are done. The map shows you their lights, and shows "
    "them you unless you keep along the houses or indoors. Stand against a wall and face it to "
    "see right through the house."
)
_OBSERVER_GOAL = (
    "Survivors light skulls, open coffins and brew potions while the plague doctor hunts them. "
    "Click a name, or press 1 to 9, to follow a player; 0 shows the whole village, and Tab the map."
)


class PlagueDoctorScene(Scene):
    title = "Plague Doctor"
    real_time = True
    tick_rate = 30
    speeds = (1,)
    keys_by_place = True

    def begin(self) -> None:
        view, seat = self.view, self.view["seat"]
        self.tick_rate = view["village"]["tick_rate"]
        doctor = seat is not None and is_doctor(view, seat)
        self.goal = _OBSERVER_GOAL if seat is None else _DOCTOR_GOAL if doctor else _SURVIVOR_GOAL
        self.controls = controls.HELP + (controls.DOCTOR_HELP if doctor else controls.SURVIVOR_HELP)
        self.scenery = Scenery(view["village"]["rows"])
        self.lighting = Lighting(self.scenery)
        self.input = controls.Controls()
        self.map_open = False
        self.followed: int | None = None  # by an observer
        self.camera = Camera(Vector2(), _WHOLE if seat is None else _CLOSE)
        self._player_spot = Vector2(_SCREEN.center)
        self._lean: Vector2 | None = None
        self._roofs: dict[House, float] = {}
        self._drawn_at = 0.0
        self._notice = "", -math.inf
        self._hurt_at = -math.inf

    def continues(self, view: View) -> bool:
        same = view["village"] == self.view["village"] and view["seat"] == self.view["seat"]
        return same and super().continues(view)

    @property
    def _in_control(self) -> bool:
        seat = self.view["seat"]
        return seat in self.seats and self.view["health"][seat] > 0

    @property
    def _you(self) -> View | None:
        """The seat that the camera is on."""
        if self.view["you"] or self.followed is None:
            return self.view["you"]
        return self.view["everyone"][self.followed]

    # Input.

    def on_key(self, key: int) -> bool:
        if key in (pygame.K_TAB, pygame.K_m) or (key == pygame.K_ESCAPE and self.map_open):
            self.map_open = not self.map_open
        elif self._in_control and key in controls.KEYS:
            self._press(controls.KEYS[key])
        elif self.view["seat"] is None and 0 <= key - pygame.K_0 <= min(
            9, len(self.view["health"])
        ):
            self._follow(None if key == pygame.K_0 else key - pygame.K_1)
        else:
            return False
        return True

    def on_press(self, button: int) -> None:
        if button in controls.BUTTONS:
            self._press(controls.BUTTONS[button])

    def on_scroll(self, notches: int) -> None:
        if self._in_control:
            self._press(Act(Act.SLOT_1 + (self.view["you"]["hand"] - notches) % SLOTS))

    def steer(self, seat: int) -> Action:
        if seat != self.view["seat"] or not self._in_control:
            return 0, 0, 0, 0
        action = self.input.action(self.view, self.held, self.held_buttons, self._pointing())
        if self.input.refused and (reason := hud.refusal(self.view, self.input.refused)):
            self._notice = reason, self.time
            self.play(sound.REFUSE)
        self.input.refused = None
        return action

    def _press(self, act: Act) -> None:
        if self._in_control and not self.paused:
            self.input.press(self.view, act)

    def _pointing(self) -> float | None:
        """The degrees from the player to the pointer, while that is in the window."""
        if not _SCREEN.inflate(WIDTH, HEIGHT).collidepoint(self.pointer):
            return None
        return (self.pointer - self._player_spot).as_polar()[1]

    def _follow(self, seat: int | None) -> None:
        self.followed, self._lean = None if seat == self.followed else seat, None

    # What happened.

    def changed(self, before: View, after: View) -> None:
        size, seat = self.camera.size, after["seat"]
        feedback.react(self, before, after, lambda place: place * size, size)
        for other, (had, has) in enumerate(zip(before["health"], after["health"], strict=True)):
            if had and not has and other != seat:
                heir = after["you"] and len(after["you"]["tasks"]) > len(before["you"]["tasks"])
                news = f"{name_of(after, other)} is dead"
                self._notice = news + (". You take on more tasks" if heir else ""), self.time
            if has < had and other == seat:
                self._hurt_at = self.time

    def result(self) -> Result | None:
        view, outcome = self.view, self.view["outcome"]
        if outcome is None:
            return None
        village = view["village"]
        living = sum(map(bool, view["health"][: village["survivors"]]))
        detail = (
            f"Tasks done: {view['tasks_done']} of the {village['tasks_needed']} needed. "
            f"Survivors alive: {living} of {village['survivors']}."
        )
        if outcome == "nobody":
            return Result("Dawn: nobody wins", detail)
        side = None if view["seat"] is None else is_doctor(view, view["seat"])
        title = "The survivors win" if outcome == "survivors" else "The plague wins"
        return Result(title, detail, None if side is None else side == (outcome == "doctors"))

    # The picture.

    def draw(self, canvas: Canvas) -> None:
        view, you = self.view, self._you
        poses = [self._pose(figure) for figure in view["figures"]]
        own = next((pose for pose in poses if you and pose.figure["seat"] == you["seat"]), None)
        ease = 1 - math.exp(-8 * (self.time - self._drawn_at)) if self._lean is not None else 1
        self._drawn_at = self.time
        camera = self.camera = self._frame(canvas, own, ease)
        self.scenery.draw_ground(canvas, camera)
        gazes = self._gazes(poses)
        self.lighting.apply(canvas, camera, self._pools(poses), gazes, god=view["seat"] is None)
        for house in self.scenery.houses:
            if house not in self._roofs:  # painted only as it came into view, it would drop a frame
                self.scenery.roof_of(house, canvas, camera)
            wanted = self._roof_opacity(house, poses, gazes)
            self._roofs[house] = opacity = pygame.math.lerp(self._roofs.get(house, 1), wanted, ease)
            self.scenery.draw_roof(canvas, camera, house, opacity)
        cast.draw_things(canvas, camera, view)
        cast.draw_people(canvas, camera, view, poses)
        cast.draw_marks(canvas, camera, view, poses, self.time)
        if own and self._in_control:
            cast.draw_aim(canvas, camera, view, own)
            hud.draw_prompts(canvas, view, self._player_spot + Vector2(0, 104))
        self.effects.draw(canvas, camera.origin)
        if self.time - self._hurt_at < 0.4:
            canvas.box(faded(RED, 0.4 - (self.time - self._hurt_at)), _SCREEN)
        if self.map_open:
            canvas.surface.fill(_DIMMED, special_flags=pygame.BLEND_RGB_MULT)
            chart.draw_map(canvas, view, self.scenery)
        self._draw_hud(canvas, you)

    def _pose(self, figure: View) -> Pose:
        view, seat = self.view, figure["seat"]
        earlier = figure_of(self.previous, seat) or figure
        start, end = place_of(view, earlier), place_of(view, figure)
        before, after = (
            360 * one["facing"] / view["village"]["headings"] for one in (earlier, figure)
        )
        degrees = before + ((after - before + 180) % 360 - 180) * self.blend
        free = seat == view["seat"] and self._in_control and not (figure["working"] or self.paused)
        if free and (pointing := self._pointing()) is not None and not view["outcome"]:
            degrees = pointing  # the rules round it to a heading, which would look stiff
        beat = view["tick"] // (3 if figure["sprinting"] else 4) % 4
        return Pose(figure, self.between(start, end), degrees, (0, 1, 0, -1)[beat] * (start != end))

    def _frame(self, canvas: Canvas, own: Pose | None, ease: float) -> Camera:
        size = max(1, int((_CLOSE if own else _WHOLE) * canvas.scale)) / canvas.scale
        if own is None:
            self._lean = Vector2()
            middle = Vector2((WIDTH + hud.SIDE + 12) / 2, HEIGHT / 2 + 8)
            origin = middle - Vector2(self.scenery.width, self.scenery.height) * size / 2
        else:
            ahead = Vector2(_LOOK_AHEAD, 0).rotate(own.degrees).elementwise() * Vector2(0.4, 1)
            self._lean = ahead if self._lean is None else self._lean.lerp(ahead, ease / 3)
            origin = _SCREEN.center - (own.place + self._lean) * size
            self._player_spot = origin + own.place * size
        return Camera(round(origin * canvas.scale) / canvas.scale, size)

    def _pools(self, poses: list[Pose]) -> list[Pool]:
        view, village = self.view, self.view["village"]
        carried = {(pose.figure["x"], pose.figure["y"]): pose.place for pose in poses}
        pools = []
        for index, light in enumerate(view["map"]["lights"]):
            place = carried.get((light["x"], light["y"])) or place_of(view, light)
            flicker = math.sin(7 * self.time + index) * math.sin(3.1 * self.time + 2 * index)
            radius = village["pools"][light["kind"]] / village["tile"]
            pools.append(Pool(place, radius, 0.93 + 0.07 * flicker))
        return pools

    def _gazes(self, poses: list[Pose]) -> list[Gaze]:
        view, village = self.view, self.view["village"]
        by_seat, gazes = {pose.figure["seat"]: pose for pose in poses}, []
        for one in [view["you"]] if view["you"] else view["everyone"]:
            if view["you"] or view["health"][one["seat"]]:
                pose, role = by_seat[one["seat"]], role_of(view, one["seat"])
                through = role["wall_sight"] * one["peering"]
                lengths = village["all_round"], one["sight"], village["toward_light"], through
                tiles = (length / village["tile"] for length in lengths)
                gazes.append(Gaze(pose.place, pose.degrees, role["cone"], *tiles))
        return gazes

    def _roof_opacity(self, house: House, poses: list[Pose], gazes: list[Gaze]) -> float:
        """A roof lifts whenever the viewer could see anything under it."""
        view, box = self.view, FRect(house.box)
        if any(box.collidepoint(pose.place) for pose in poses):
            return 0
        if view["seat"] is None:
            return 0.5
        gaze = gazes[0]
        if any(
            gaze.place.distance_to((x + 0.5, y + 0.5)) < _DOOR_VIEW for (x, y), _ in house.doors
        ):
            return 0
        sight = Vector2(gaze.through_walls, 0)
        rays = (sight.rotate(gaze.degrees + gaze.cone * n / 4) for n in range(-2, 3))
        if gaze.through_walls and any(box.clipline(gaze.place, gaze.place + ray) for ray in rays):
            return 0
        things = [*view["items"], *view["props"]]
        return 0.25 if any(box.collidepoint(place_of(view, thing)) for thing in things) else 1

    def _draw_hud(self, canvas: Canvas, you: View | None) -> None:
        view = self.view
        hud.draw_progress(canvas, view)
        rows = hud.draw_players(canvas, view, you["seat"] if you else None)
        for seat, row in enumerate(rows if view["seat"] is None else ()):
            self.ui.area(f"Follow {seat}", row, partial(self._follow, seat))
        if you:
            hud.draw_tasks(canvas, you)
            hud.draw_belt(canvas, view, you)
        words, since = self._notice
        if (age := self.time - since) < _NOTICE_SECONDS:
            opacity = 2 * (_NOTICE_SECONDS - age)
            canvas.text(words, (WIDTH / 2, 32), 18, ORANGE, "center", outline=True, opacity=opacity)
        elif you and view["seat"] not in (None, you["seat"]):
            words = f"You are dead, and watch {name_of(view, you['seat'])}"
            canvas.text(words, (WIDTH / 2, 32), fonts.HEADING, GOLD, "center", outline=True)
        if self._in_control and not self.map_open:
            corner = WIDTH - 12, HEIGHT - 20
            canvas.text("Tab: map", corner, fonts.SMALL, MUTED, "midright", outline=True)


SCENE = PlagueDoctorScene
