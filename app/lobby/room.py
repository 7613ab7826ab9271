"""The page on which people pick roles, get ready and start."""

from collections import Counter
from functools import partial

import pygame
from pygame import FRect

from ...core.setup import role_of
from ...net.client import Ended
from ...net.messages import OBSERVER, Begin, Choose, Frame, Lobby, Presence, Ready, Start, Welcome
from ...render import fonts, icons
from ...render.canvas import WIDTH, Canvas
from ...render.palette import FAINT, GOLD, GREEN, INK, MUTED, ORANGE, RAISED, TEXT
from ...render.widgets import panel
from ..catalogue import title_of
from ..page import FOOTER, Page
from ..shell import App
from ..textfield import copy_text
from .match import MatchPage, trusting
from .visit import Visit

_CODE = FRect(120, 110, 1040, 76)
_ROLES = FRect(120, 200, 1040, 372)
_GAP, _LINE = 14, 31
_LINES = 8  # of names in one column


class RoomPage(Page):
    title = "Lobby"

    def __init__(self, app: App, visit: Visit) -> None:
        self.visit = visit
        self._begin: Begin | None = None
        self._copied_at = -9.0
        super().__init__(app)

    def leave(self) -> None:
        self.visit.close()

    def update(self, seconds: float) -> None:
        visit = self.visit
        for event in visit.events():
            if isinstance(event, Welcome):
                self.title = f"{title_of(event.game)} lobby"
            elif isinstance(event, Begin):
                self._begin = event
            elif isinstance(event, Frame) and self._begin:
                begin, self._begin = self._begin, None
                with trusting(self.app):
                    self.app.push(MatchPage(self.app, visit, begin, event))
                return
            elif isinstance(event, Ended):  # a code that was refused can still be put right
                self.app.home() if visit.welcome else self.app.pop()

    def draw(self, canvas: Canvas) -> None:
        welcome, lobby, me = self.visit.welcome, self.visit.lobby, self.visit.me
        if not (welcome and lobby and me) or self.visit.interrupted:
            words = f"Connecting to {self.visit.client.code.place}"
            canvas.text(words, (WIDTH / 2, 330), fonts.HEADING + 6, anchor="center", room=1100)
            return
        self._draw_code(canvas)
        places = [*Counter(map(role_of, welcome.seats)).items()][:3]
        width = (_ROLES.width + _GAP) / (len(places) + 1)
        for column, (role, count) in enumerate([*places, (OBSERVER, None)]):
            box = FRect(_ROLES.left + column * width, _ROLES.top, width - _GAP, _ROLES.height)
            self._draw_role(canvas, box, role, count, lobby, me)
        canvas.text(_outlook(lobby, me), (WIDTH / 2, 600), 18, TEXT, "center", room=1040)
        self._draw_buttons(canvas, lobby, me)

    def _draw_code(self, canvas: Canvas) -> None:
        code, box = self.visit.code, _CODE
        panel(canvas, box)
        canvas.text("Code", (box.left + 24, box.centery), 18, MUTED)
        size = max(11, min(30, int(770 / fonts.width(str(code), 1))))
        canvas.text(code, (box.left + 476, box.centery), size, GOLD, "center", room=780)
        copied = self.ui.time - self._copied_at < 2
        face = {"label": "Copied" if copied else "Copy", "key": pygame.K_c, "size": 18}
        self.ui.button(canvas, "Copy", (box.right - 146, box.top + 16, 130, 44), self._copy, **face)
        if host := self.visit.host:
            where = f"Open to the network at {code.place}" if host.is_open else ""
            self.subtitle = where or "Only this computer can join"

    def _draw_role(
        self, canvas: Canvas, box: FRect, role: str, places: int | None, lobby: Lobby, me: Presence
    ) -> None:
        members = [it for it in lobby.members if it.role == role]
        mine, free = me.role == role, places is None or len(members) < places
        panel(canvas, box, rim=GOLD if mine else RAISED)
        canvas.text(
            role.title(), (box.left + 20, box.top + 30), fonts.HEADING, room=box.width - 120
        )
        tally = "sees everything" if places is None else f"{len(members)} of {places}"
        canvas.text(tally, (box.right - 20, box.top + 31), fonts.BODY, MUTED, "midright")
        rows: list[Presence | None] = sorted(members, key=lambda it: it is not me)  # pyright: ignore[reportAssignmentType]
        rows += [None] * min(2 * _LINES, (places or 0) - len(members))
        columns = 2 if len(rows) > _LINES and box.width > 400 else 1
        for index, member in enumerate(rows[: columns * _LINES]):
            width = (box.width - 24) / columns
            left, top = box.left + 12 + width * (index // _LINES), box.top + 56
            line = FRect(left, top + _LINE * (index % _LINES), width - 4, _LINE - 3)
            _draw_member(canvas, line, member, lobby, member is me)
        verb = "Watch" if role == OBSERVER else f"Play as {role}"
        self.ui.button(
            canvas,
            role.title(),
            (box.left + 16, box.bottom - 58, box.width - 32, 42),
            partial(self.visit.client.send, Choose(role=role)),
            label="Your role" if mine else verb if free else "Full",
            enabled=free and not mine,
            size=18,
        )

    def _draw_buttons(self, canvas: Canvas, lobby: Lobby, me: Presence) -> None:
        send, creator = self.visit.client.send, lobby.creator == me.member
        box = FRect(WIDTH / 2 - (228 if creator else 110), FOOTER, 220, 52)
        face = {"label": "Not ready" if me.ready else "Ready", "primary": not me.ready, "size": 20}
        key = None if me.ready else pygame.K_RETURN
        self.ui.button(
            canvas, "Ready", box, partial(send, Ready(ready=not me.ready)), key=key, **face
        )
        if creator:
            face = {"enabled": all(it.ready for it in lobby.members), "primary": True, "size": 20}
            key = pygame.K_RETURN if me.ready else None
            self.ui.button(
                canvas, "Start", box.move(236, 0), partial(send, Start()), key=key, **face
            )

    def _copy(self) -> None:
        copy_text(str(self.visit.code))
        self._copied_at = self.ui.time


def _draw_member(
    canvas: Canvas, box: FRect, member: Presence | None, lobby: Lobby, own: bool
) -> None:
    spot = box.left + 36, box.centery
    if member is None:
        canvas.circle(FAINT, (box.left + 17, box.centery), 7, rim=1)
        canvas.text(f"Agent: {lobby.agent}", spot, fonts.BODY, FAINT, room=box.width - 44)
        return
    canvas.box(RAISED if own else INK, box, 8)
    mark = (icons.tick, GREEN) if member.ready else (icons.clock, ORANGE)
    canvas.sprite(mark[0], (box.left + 17, box.centery), 17, mark[1])
    tags = {"you": own, "creator": member.member == lobby.creator, "program": member.program}
    words = ", ".join(tag for tag, holds in tags.items() if holds)
    tagged = canvas.text(words, (box.right - 10, box.centery), 12, MUTED, "midright")
    canvas.text(member.name, spot, colour=GOLD if own else TEXT, room=tagged.left - spot[0] - 6)


def _outlook(lobby: Lobby, me: Presence) -> str:
    """What the lobby is waiting for."""
    if not me.ready:
        return "Pick a role, then press Ready."
    if unready := [it.name for it in lobby.members if not it.ready]:
        return f"Waiting for {', '.join(unready[:5])}{' and others' * (len(unready) > 5)}."
    if lobby.players is not None:
        return f"The match starts by itself when {lobby.players} players are ready."
    if lobby.creator == me.member:
        return "Everyone is ready. Agents take the empty seats."
    creator = next((it.name for it in lobby.members if it.member == lobby.creator), "the creator")
    return f"Everyone is ready. Waiting for {creator} to start."
