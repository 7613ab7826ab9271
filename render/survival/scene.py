"""Survival in the window, for one person or several at one keyboard."""

import pygame
from pygame import FRect, Vector2

from ...core.grids import Direction, step_x, step_y
from ...envs.survival.view import EventView, HeroView, View
from .. import fonts, icons, sound
from ..canvas import Canvas
from ..effects import ease_out
from ..palette import GOLD, GREEN, PURPLE, RED, WHITE, lighter
from ..scene import Result, Scene
from . import art
from .board import Board
from .panel import LEGEND, draw_panel
from .party import KEYS, Party
from .words import are_teammates, count, meal_of, outcome_of, team_number, tell

_TINTS = {"health": (GREEN, lighter(RED)), "power": (GOLD, lighter(PURPLE))}  # gained, and lost


class SurvivalScene(Scene[View]):
    title = "Survival"
    goal = (
        "Be the last hero alive. Eat to grow, and keep off the poison. Step on a hero to fight: "
        "the one with less power dies. Its tag shows its power, and is red and points up if it "
        "would beat you. Moves are carried out in the order of the list."
    )
    tick_rate = 7
    keys = KEYS
    notice_area = LEGEND
    touch_controls = (("Tap the field", "Step that way from the hero in the gold frame"),)

    def begin(self) -> None:
        view = self.view
        self.party = Party(self)
        self.deaths = {event["hero"]: event for event in view["log"] if event["cause"] != "meal"}
        self.board = Board(self.party)
        if "support" in view:
            self.goal = (
                "Be the last team alive. A team has one hat and one number. Eat to grow, and keep "
                "off the poison. Step on a rival to fight: the one with less power dies. Each "
                f"teammate next to that cell adds {view['support']:.0%} of its own. A red tag that "
                "points up marks a rival who would beat you one against one."
            )
        if view["zone"]:
            self.goal += f" A turn begun outside the zone costs {view['zone']['drain']} health."
        self.controls = self.party.help_rows()

    def draw(self, canvas: Canvas) -> None:
        self.board.draw(canvas)
        draw_panel(canvas, self.party, self.deaths)

    def action_name(self, index: int, seat: int = 0) -> str:
        return Direction(index).name.title()

    def action_box(self, index: int, seat: int = 0) -> FRect | None:
        hero, board = self.view["heroes"][seat], self.board
        if hero["x"] is None or not hero["alive"]:
            return None
        centre = board.spot_of(seat) + Vector2(step_x(index), step_y(index)) * board.cell
        box = FRect(0, 0, board.cell - 2, board.cell - 2).move_to(center=centre + board.origin)
        return box.clip(board.box.inflate(30, 30))  # a step into the edge shows just outside it

    def on_key(self, key: int) -> bool:
        return self.party.press(key)

    def on_press(self, button: int) -> None:
        seat = self.party.in_turn
        if button != pygame.BUTTON_LEFT or seat is None:
            return
        way = self.pointer - self.board.origin - self.board.spot_of(seat)
        far_enough = max(abs(way.x), abs(way.y)) > self.board.cell / 2
        if far_enough and self.board.box.collidepoint(self.pointer):
            self.party.move(seat, max(Direction, key=lambda d: way.dot((step_x(d), step_y(d)))))

    def steer(self, seat: int) -> int | None:
        return self.party.held_move(seat)

    def duration(self, before: View, after: View) -> float:
        if any(
            b["alive"] != a["alive"] for b, a in zip(before["heroes"], after["heroes"], strict=True)
        ):
            return 2.5 / self.tick_rate
        turns = after["tick"] - before["tick"]
        return min(1, max(0.4, turns / len(after["heroes"]))) / self.tick_rate

    def changed(self, before: View, after: View) -> None:
        self.board.update()
        self.party.next_turn()
        for event in after["log"]:
            if event not in before["log"]:
                self._show_meal(event) if event["cause"] == "meal" else self._show_death(event)
        for seat, (was, hero) in enumerate(zip(before["heroes"], after["heroes"], strict=True)):
            if hero["alive"] and None not in (was["x"], hero["x"]):
                self._show_losses(seat, was, hero)
        if before["zone"] and after["zone"] and after["zone"]["radius"] != before["zone"]["radius"]:
            self.play(sound.ALARM if after["zone"]["radius"] < 0 else sound.SWING)
        if self.seats and not self.watching_on and self.party.followed() in self.seats:
            self.play(sound.STEP)

    def _place_of(self, seat: int) -> Vector2 | None:
        """Where a hero is or was last seen, if that is on screen."""
        for hero in (self.view["heroes"][seat], self.previous["heroes"][seat]):
            if at := self.board.place_of(hero):
                return at if self.board.box.collidepoint(at + self.board.origin) else None
        return None

    def _show_meal(self, event: EventView) -> None:
        seat, meal = event["hero"], meal_of(event)
        if not (at := self._place_of(seat)):
            return
        if meal["poison"]:
            self.effects.ripple(at, PURPLE, self.board.cell, filled=True)
        else:
            self.effects.sparks(at, GOLD if meal["power"] else GREEN, 5, self.board.cell * 0.6)
        if seat in self.party.own:
            self.play(
                sound.REFUSE if meal["poison"] else sound.COIN if meal["power"] else sound.HEAL
            )
            self._show_changes(at, {} if meal["poison"] else {stat: meal[stat] for stat in _TINTS})

    def _show_losses(self, seat: int, was: HeroView, hero: HeroView) -> None:
        losses = {stat: hero[stat] - was[stat] for stat in _TINTS if hero[stat] < was[stat]}
        if losses and (at := self._place_of(seat)):
            self._show_changes(at, losses)
            if seat in self.party.own:
                self.play(sound.HURT)

    def _show_changes(self, at: Vector2, changes: dict[str, int]) -> None:
        top = max(at.y - self.board.cell * 0.6, 44 - self.board.origin.y)  # stays in the window
        for line, stat in enumerate(stat for stat in _TINTS if changes.get(stat)):
            colour = _TINTS[stat][changes[stat] < 0]
            spot = max(at.x, 50 - self.board.origin.x), top + 16 * line
            self.effects.number(f"{changes[stat]:+} {stat}", spot, colour, fonts.SMALL)

    def _show_death(self, event: EventView) -> None:
        seat, cell = event["hero"], self.board.cell
        self.deaths[seat] = event
        if not (at := self._place_of(seat)):
            return

        def rise(canvas: Canvas, life: float) -> None:
            spot = at - (0, cell * ease_out(life))
            canvas.sprite(icons.skull, spot, cell * 0.7, opacity=2 * (1 - life))

        colour = art.colour_of(self.view["heroes"][seat].get("team", seat))
        self.effects.ripple(at, WHITE if "rival" in event else PURPLE, cell * 1.5, filled=True)
        self.effects.sparks(at, colour, 14, cell * 1.3)
        self.effects.add(rise, 1.0)
        self.play(sound.BLAST if "rival" in event else sound.DEATH)

    @property
    def can_watch_on(self) -> bool:
        return not self.view["over"] and self.result() is not None

    def result(self) -> Result | None:
        view = self.view
        own = [view["heroes"][seat] for seat in self.party.own]
        playing = any(hero["rank"] is None for hero in own)  # itself, or its team
        if not view["over"] and (self.watching_on or not own or playing):
            return None
        won = view["winner"] is not None and any(hero["rank"] == 1 for hero in own)
        teams = view.get("teams")
        lines = [f"{tell(last, view)}."] if (last := self._deciding_death()) else []
        lines += [
            f"{hero['name']}{f' (team {team_number(hero)})' * bool(teams)}: "
            f"place {hero['rank']:g} of {len(teams or view['heroes'])}, "
            f"{count(hero['kills'], 'fight')} won."
            for hero in sorted(own, key=lambda hero: hero["rank"] or 0)[:8]
        ]
        if won and len(self.seats) == 1:
            title = "Your team wins" if teams else "You win"
        elif view["over"]:
            title = outcome_of(view)
        elif len(own) == 1:
            title = f"Team {team_number(own[0])} is out" if teams else f"{own[0]['name']} is out"
        else:
            title = "You are all out"
        living = [hero for hero in view["heroes"] if hero["alive"]]
        lasted = any(it is hero or are_teammates(it, hero) for it in living for hero in own)
        undecided = not own or (not won and lasted)
        return Result(title, "\n".join(lines), None if undecided else won)

    def _deciding_death(self) -> EventView | None:
        own = self.party.own
        if len(own) == 1 and own[0] in self.deaths and "teams" not in self.view:
            return self.deaths[own[0]]
        out_of_time = self.view["round"] >= self.view["step_limit"]
        return None if out_of_time else next(reversed(self.deaths.values()), None)


SCENE = SurvivalScene
