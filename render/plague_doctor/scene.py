"""Plague Doctor on screen: in the first person or from above, for one seat or for an observer."""

import math
from functools import partial

import numpy as np
import pygame
from pygame import FRect, Vector2

from ...envs.plague_doctor.state import SLOTS, Act
from ...envs.plague_doctor.view import FigureView, PrivateView, View
from .. import fonts, sound
from ..canvas import HEIGHT, WIDTH, Canvas
from ..palette import GOLD, INK, ORANGE, RED, faded
from ..preferences import preferences
from ..scene import Action, Chances, Result, Scene
from . import actions, feedback, hud, village_map, words
from .controls import ACTS, BUTTONS, DOCTOR_HELP, HELP, KEYS, SURVIVOR_HELP, Controls, Look
from .first_person import markers
from .first_person.camera import RESTING_PITCH
from .first_person.picture import Picture, is_ready, wait_until_ready, why_not_ready
from .guide import Guide, draw_advice
from .overhead import figures
from .overhead.picture import Overhead
from .overhead.scenery import Scenery
from .queries import Pose, doctor_distance, figure_of, is_doctor, name_of, place_of, swing_of

_SCREEN = FRect(0, 0, WIDTH, HEIGHT)
_PROMPTS = Vector2(WIDTH / 2, HEIGHT - 142)  # in the first person
_NOTICE_SECONDS = 2.5
_HURT_SECONDS = 0.5
_CALM_SECONDS = 12  # after which the sight of a doctor is a shock again
_NORTH = -90  # degrees


class PlagueDoctorScene(Scene[View]):
    title = "Plague Doctor"
    real_time = True
    tick_rate = 30
    speeds = (1,)
    keys = KEYS
    notice_area = FRect(196, 644, 324, 68)  # between the players and the slots
    touch_controls = (("No touch", "This game needs a keyboard"),)
    keys_by_place = True

    @classmethod
    def prepare(cls) -> None:
        wait_until_ready()

    def begin(self) -> None:
        view, seat = self.view, self.view["seat"]
        self.tick_rate, self.goal = view["village"]["tick_rate"], words.goal(view)
        doctor = seat is not None and is_doctor(view, seat)
        self.controls = HELP + (DOCTOR_HELP if doctor else SURVIVOR_HELP)
        self.scenery = Scenery(view["village"]["rows"])
        self.overhead = Overhead(self.scenery, whole=seat is None)
        self.first_person = seat in self.seats and preferences.first_person
        self.input = Controls()
        self.look: Look | None = None  # while a person plays in the first person
        self.guide = Guide(view, view["you"]) if self.guided and view["you"] else None
        self.map_open = False
        self.followed: int | None = None  # by an observer
        self._picture: Picture | None = None
        self._drawn_at = self._dread = 0.0
        self._notice = "", -math.inf
        self._hurt_at = self._doctor_seen_at = -math.inf

    def inherit(self, earlier: Scene[View]) -> None:
        if isinstance(earlier, PlagueDoctorScene) and not self.seats:
            self.first_person = earlier.first_person
            if earlier.followed in range(len(self.view["health"])):
                self.followed = earlier.followed

    def continues(self, view: View) -> bool:
        same = view["village"] == self.view["village"] and view["seat"] == self.view["seat"]
        return same and super().continues(view)

    @property
    def _you(self) -> PrivateView | None:
        """The seat that the camera is on."""
        if self.view["you"] or self.followed is None:
            return self.view["you"]
        return self.view.get("everyone", [])[self.followed]

    @property
    def _controlled(self) -> PrivateView | None:
        """The seat that is played here, while it lives."""
        seat = self.view["seat"]
        return self.view["you"] if seat in self.seats and self.view["health"][seat] else None

    @property
    def picture(self) -> Picture | None:
        """The first-person picture, if it is wanted, has a player to follow, and is ready."""
        if not (self.first_person and self._you and is_ready()):
            return None
        self._picture = self._picture or Picture(self.scenery)
        return self._picture

    # Input.

    @property
    def captures_mouse(self) -> bool:
        return self.look is not None

    def on_look(self, right: float, down: float) -> None:
        if self.look:
            self.look.move_mouse(right, down)

    def on_key(self, key: int) -> bool:
        action, number = KEYS.action(key), key - pygame.K_0
        if action == "map" or (key == pygame.K_ESCAPE and self.map_open):
            self.map_open = not self.map_open
        elif action == "camera":
            self._switch_camera()
        elif self._controlled and action:
            if action in ACTS:
                self._press(ACTS[action])
        elif self.view["seat"] is None and 0 <= number <= min(9, len(self.view["health"])):
            self._follow(number - 1 if number else None)
        else:
            return False
        return True

    def on_press(self, button: int) -> None:
        if button in BUTTONS:
            self._press(BUTTONS[button])

    def on_scroll(self, notches: int) -> None:
        if you := self._controlled:
            self._press(Act(Act.SLOT_1 + (you["hand"] - notches) % SLOTS))

    def steer(self, seat: int) -> Action:
        you, view = self._controlled, self.view
        if you is None or seat != you["seat"]:
            return 0, 0, 0, 0
        held = self.held, self.held_buttons
        action = self.input.action(view, you, *held, self._aim(), self.look is not None)
        if self.input.refused and (reason := words.refusal(view, you, self.input.refused)):
            self._notice = reason, self.time
            self.play(sound.REFUSE)
        self.input.refused = None
        return action

    def _press(self, act: Act) -> None:
        if self._controlled and not self.paused:
            self.input.press(self.view, act)

    def _aim(self) -> float | None:
        """The degrees at which the person aims. From above, None if the pointer is outside."""
        if self.look:
            return self.look.yaw
        if not _SCREEN.inflate(WIDTH, HEIGHT).collidepoint(self.pointer):
            return None
        return (self.pointer - self.overhead.player_spot).as_polar()[1]

    def _switch_camera(self) -> None:
        self.first_person = not (self.first_person and self._you)
        self.overhead.cut()
        if self.seats:
            preferences.first_person = self.first_person
        if self._you is None:
            self.followed = next((seat for seat, it in enumerate(self.view["health"]) if it), 0)

    def _follow(self, seat: int | None) -> None:
        self.followed = None if seat == self.followed else seat
        self.overhead.cut()

    # What happened.

    def changed(self, before: View, after: View) -> None:
        size, seat = self.overhead.camera.size, after["seat"]
        feedback.react(self, before, after, lambda place: place * size, size)
        if feedback.doctor_in_sight(after):
            if self.time - self._doctor_seen_at > _CALM_SECONDS:
                self.play(feedback.STING)
            self._doctor_seen_at = self.time
        if self.guide and after["you"]:
            self.guide.note(before, after, after["you"])
        for other, (had, has) in enumerate(zip(before["health"], after["health"], strict=True)):
            if had and not has and other != seat:
                self._notice = words.death(before, after, other), self.time
            if has < had and other == seat:
                self._hurt_at = self.time

    def result(self) -> Result | None:
        return words.result(self.view, self.guided)

    def action_name(self, index: int, seat: int = 0) -> str:
        return actions.action_name(index, is_doctor(self.view, seat))

    # The picture.

    def draw(self, canvas: Canvas) -> None:
        view, you, eyes = self.view, self._you, self.picture
        seconds, self._drawn_at = self.time - self._drawn_at, self.time
        self._update_look(eyes is not None, seconds)
        poses = [self._pose(figure) for figure in view["figures"]]
        own = next((pose for pose in poses if you and pose.figure["seat"] == you["seat"]), None)
        hurt = max(0, 1 - (self.time - self._hurt_at) / _HURT_SECONDS)
        if eyes and you and own:
            look = self.look and (self.look.yaw, self.look.pitch)
            shake = 7 * hurt * math.cos(30 * (1 - hurt) * _HURT_SECONDS)
            eyes.camera.follow(own, is_doctor(view, you["seat"]), look, seconds, shake)
            eyes.draw(canvas, view, you, poses, self.time, seconds, self._fear(you, seconds, hurt))
            markers.draw_markers(canvas, eyes.camera, view, you, poses)
        else:
            self.overhead.draw(canvas, view, you, poses, self.time, seconds)
            if own and you and self._controlled:
                figures.draw_aim(canvas, self.overhead.camera, view, you, own)
            self.effects.draw(canvas, self.overhead.camera.origin)
        if hurt:
            canvas.box(faded(RED, 0.4 * hurt * hurt), _SCREEN)
        if self.map_open:
            canvas.box(faded(INK, 0.55), _SCREEN)
            village_map.draw_map(canvas, view, self.scenery, you, own)
        elif you and self._controlled:
            below = _PROMPTS if eyes else self.overhead.player_spot + Vector2(0, 96)
            hud.draw_prompts(canvas, words.prompts(view, you), below)
        self._draw_hud(canvas, you)
        if self.guide and you and own:
            advice = self.guide.advice(view, you, self.map_open)
            draw_advice(canvas, view, advice, own.place, self._up)

    def draw_chances(self, canvas: Canvas, chances: Chances) -> None:
        values = np.asarray(chances.values, float).ravel()
        actions.draw_dial(canvas, values, is_doctor(self.view, chances.seat), self._up)

    @property
    def _up(self) -> float:
        """The heading that is at the top of the screen, or straight ahead."""
        return self.picture.camera.yaw if self.picture else _NORTH

    def _update_look(self, first_person: bool, seconds: float) -> None:
        you = self._controlled
        figure = you and figure_of(self.view, you["seat"])
        if not (first_person and figure):
            self.look = None
            return
        self.look = self.look or Look(self._degrees(figure), RESTING_PITCH)
        self.look.turn_by_keys(self.held, 0 if self.paused else seconds)

    def _fear(self, you: PrivateView, seconds: float, hurt: float) -> float:
        """From 0 to 1. It rises as a known doctor comes near, and beats with the heart."""
        wanted = max(0, 1 - doctor_distance(self.view, you) / feedback.DREAD_DISTANCE)
        self._dread += (wanted - self._dread) * min(1, 3 * seconds)
        beat = (self.view["tick"] + self.blend) / feedback.HEARTBEAT_TICKS % 1
        return min(1, self._dread * (0.75 + 0.45 * (1 - beat) ** 2) + hurt)

    def _degrees(self, figure: FigureView) -> float:
        return 360 * figure["facing"] / self.view["village"]["headings"]

    def _pose(self, figure: FigureView) -> Pose:
        view, seat = self.view, figure["seat"]
        earlier = figure_of(self.previous, seat) or figure
        start, end = place_of(view, earlier), place_of(view, figure)
        before, after = self._degrees(earlier), self._degrees(figure)
        degrees = before + ((after - before + 180) % 360 - 180) * self.blend
        free = seat == view["seat"] and self._controlled and not (figure["working"] or self.paused)
        if free and (aim := self._aim()) is not None and not view["outcome"]:
            degrees = aim  # the rules round it to a heading, which would look stiff
        swing = swing_of(view, figure, self.blend)
        return Pose(figure, self.between(start, end), degrees, start != end, swing)

    def _draw_hud(self, canvas: Canvas, you: PrivateView | None) -> None:
        view = self.view
        hud.draw_progress(canvas, view, self.ui)
        rows = hud.draw_players(canvas, view, you["seat"] if you else None)
        for seat, row in enumerate(rows if view["seat"] is None else ()):
            self.ui.area(f"Follow {seat}", row, partial(self._follow, seat))
        if you:
            hud.draw_tasks(canvas, view, you)
            hud.draw_belt(canvas, view, you)
        hud.draw_key_hints(canvas, self.ui, self.first_person and bool(you), self.on_key)
        (text, since), spot = self._notice, (WIDTH / 2, 54)
        if (age := self.time - since) < _NOTICE_SECONDS:
            opacity = 2 * (_NOTICE_SECONDS - age)
            canvas.text(text, spot, 18, ORANGE, "center", outline=True, opacity=opacity)
        elif self.first_person and you and not self.picture:
            canvas.text(why_not_ready(), spot, 18, GOLD, "center", outline=True)
        elif you and view["seat"] not in (None, you["seat"]):
            text = f"You are dead, and watch {name_of(view, you['seat'])}"
            canvas.text(text, spot, fonts.HEADING, GOLD, "center", outline=True)


SCENE = PlagueDoctorScene
