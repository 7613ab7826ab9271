"""The page on which people pick roles, get ready and start."""

from collections import Counter
from functools import partial
from pathlib import Path

import pygame
from pygame import FRect

from ...core.registry import find_entry
from ...net.client.client import Ended
from ...net.messages import (
    OBSERVER,
    Begin,
    Choose,
    Frame,
    Lobby,
    Presence,
    Ready,
    Remove,
    Start,
    Welcome,
)
from ...net.places import places_of
from ...net.waiting import awaited
from ...render import fonts, icons
from ...render.canvas import WIDTH, Canvas
from ...render.palette import FAINT, GOLD, GREEN, INK, MUTED, ORANGE, RAISED, TEXT
from ...render.stage.overlays import Choice
from ...render.stage.stage import scene_class
from ...render.stage.window import copy_text
from ...render.widgets import panel
from ..menus.catalogue import agent_label, title_of
from ..shell import waiting
from ..shell.page import FOOTER, Page
from ..shell.shell import App
from .leaving import ReasonPage, ask_to_close, send_away
from .match import MatchPage, guarded
from .options import MatchOptions, OptionsPage
from .visit import Visit

_AREA = FRect(120, 110, 1040, 462)  # of the codes, and of the roles below them
_GAP, _LINE = 14, 31
_COLUMNS = 4  # of roles, beside the observers
_NARROW = 200  # a column no wider than this says less
_LINES = 8  # of names in one column


class RoomPage(Page):
    title = "Lobby"

    def __init__(self, app: App, visit: Visit, options: MatchOptions | None = None) -> None:
        """Only the host has `options`."""
        self.visit, self._options = visit, options
        self._begin: Begin | None = None
        self._copied = "", 0.0  # what, and when
        super().__init__(app)

    def leave(self) -> None:
        self.visit.close()

    def back(self) -> None:
        if self.visit.host:
            ask_to_close(self.app)
        else:
            self.app.pop()

    def on_drop(self, file: Path, copied: bool) -> None:
        self.app.notify("To open a file, leave the lobby first.")

    def update(self, seconds: float) -> None:
        visit = self.visit
        for event in visit.events():
            if isinstance(event, Welcome):
                self.title = f"{title_of(visit.game)} lobby"
                waiting.start(scene_class(find_entry(visit.game).render_package).prepare)
            elif isinstance(event, Begin):
                self._begin = event
            elif isinstance(event, Frame) and self._begin:
                begin, self._begin = self._begin, None
                with guarded(visit):
                    self.app.push(MatchPage(self.app, visit, begin, event))
                return
            elif isinstance(event, Ended) and visit.welcome:
                send_away(self.app, event.text)
            elif isinstance(event, Ended):  # a code that was refused can still be put right
                self.app.replace(ReasonPage(self.app, event.text))

    def draw(self, canvas: Canvas) -> None:
        visit = self.visit
        welcome, lobby, me = visit.welcome, visit.lobby, visit.me
        if not (welcome and lobby and me) or visit.interrupted:
            words = "Connecting" if visit.by_link else f"Connecting to {visit.client.code.place}"
            canvas.text(words, (WIDTH / 2, 330), fonts.HEADING + 6, anchor="center", room=1100)
            return
        self.subtitle = self._reach()
        top = self._draw_rules(canvas, lobby, self._draw_codes(canvas))
        places = [*Counter(places_of(welcome.seats, welcome.team_size)).items()]
        # Of many teams it shows those around one's own, so each can be reached step by step.
        own = next((at for at, (role, _) in enumerate(places) if role == me.role), 0)
        places = places[max(0, min(own - 1, len(places) - _COLUMNS)) :][:_COLUMNS]
        width = (_AREA.width + _GAP) / (len(places) + 1)
        for column, (role, count) in enumerate([*places, (OBSERVER, None)]):
            box = FRect(_AREA.left + column * width, top, width - _GAP, _AREA.bottom - top)
            self._draw_role(canvas, box, role, count, lobby, me)
        words, colour = _outlook(lobby, me), TEXT
        if visit.rules_changed and lobby.phase == "waiting":
            words, colour = "The host changed the options. Read them, then press Ready.", ORANGE
        canvas.text(words, (WIDTH / 2, 600), 18, colour, "center", room=1040)
        if lobby.phase == "waiting":
            self._draw_buttons(canvas, lobby, me)

    def _reach(self) -> str:
        if (host := self.visit.host) is None:
            return ""
        where = f"Open to the network at {host.code.place}"
        return where if host.is_open else "Only this computer can join"

    def _codes(self) -> dict[str, str]:
        """What there is to give to others, by its label."""
        visit, host = self.visit, self.visit.host
        if host is None:
            return {} if visit.by_link else {"Code": str(visit.client.code)}
        codes = {"On this network": host.short_code, "Code": host.code}
        codes["In a browser"] = visit.link and visit.link.url
        return {label: str(code) for label, code in codes.items() if code}

    def _draw_codes(self, canvas: Canvas) -> float:
        """Returns the y below them."""
        if not (codes := self._codes()):
            return _AREA.top
        pitch, largest = (60, 30) if len(codes) == 1 else (36, 24)
        box = FRect(_AREA.left, _AREA.top, _AREA.width, 16 + pitch * len(codes))
        panel(canvas, box)
        for row, (label, code) in enumerate(codes.items()):
            y = box.top + 8 + pitch * (row + 0.5)
            canvas.text(label, (box.left + 24, y), 18, MUTED)
            size = max(11, min(largest, int(700 / fonts.width(code, 1))))
            canvas.text(code, (box.left + 530, y), size, GOLD, "center", room=710)
            copied = self._copied[0] == code and self.ui.time - self._copied[1] < 2
            button = FRect(0, 0, 120, min(44, pitch - 5)).move_to(midright=(box.right - 16, y))
            face = {"label": "Copied" if copied else "Copy", "key": None if row else pygame.K_c}
            self.ui.button(canvas, f"Copy {label}", button, partial(self._copy, code), **face)
        return box.bottom + _GAP

    def _draw_rules(self, canvas: Canvas, lobby: Lobby, top: float) -> float:
        """Returns the y below them."""
        agent = f"Empty seats: {agent_label(self.visit.game, lobby.agent)}"
        words = ". ".join(filter(None, (lobby.label, agent)))
        colour = ORANGE if self.visit.rules_changed else TEXT
        canvas.text(words, (WIDTH / 2, top + 8), 18, colour, "center", room=_AREA.width)
        return top + 30

    def _draw_role(
        self, canvas: Canvas, box: FRect, role: str, places: int | None, lobby: Lobby, me: Presence
    ) -> None:
        members = [it for it in lobby.members if it.role == role]
        mine, free = me.role == role, places is None or len(members) < places
        panel(canvas, box, rim=GOLD if mine else RAISED)
        heading = box.left + 20, box.top + 30
        name, is_wide = role.replace("-", " "), box.width > _NARROW
        canvas.text(
            name.title(), heading, fonts.HEADING, room=box.width - 90 * bool(places) - 30 * is_wide
        )
        tally = "sees everything" * is_wide if places is None else f"{len(members)} of {places}"
        canvas.text(tally, (box.right - 20, box.top + 31), fonts.BODY, MUTED, "midright")
        rows: list[Presence | None] = [*sorted(members, key=lambda it: it is not me)]
        rows += [None] * min(2 * _LINES, (places or 0) - len(members))
        columns = 2 if len(rows) > _LINES and box.width > 400 else 1
        width, pitch = (box.width - 24) / columns, min(_LINE, (box.height - 122) / _LINES)
        for index, member in enumerate(rows[: columns * _LINES]):
            left, top = box.left + 12 + width * (index // _LINES), box.top + 56
            line = FRect(left, top + pitch * (index % _LINES), width - 4, pitch - 3)
            self._draw_member(canvas, line, member, lobby, me)
        verb = (
            "Watch" if role == OBSERVER else f"Play as {name}" if name == role else f"Join {name}"
        )
        self.ui.button(
            canvas,
            role.title(),
            (box.left + 16, box.bottom - 58, box.width - 32, 42),
            partial(self.visit.client.send, Choose(role=role)),
            label="Your role" if mine else verb if free else "Full",
            enabled=free and not mine and lobby.phase == "waiting",
            size=18,
        )

    def _draw_member(
        self, canvas: Canvas, box: FRect, member: Presence | None, lobby: Lobby, me: Presence
    ) -> None:
        spot, own = (box.left + 36, box.centery), member is me
        if member is None:
            canvas.circle(FAINT, (box.left + 17, box.centery), 7, rim=1)
            agent = agent_label(self.visit.game, lobby.agent)
            words = f"Agent: {agent}" if box.width > _NARROW else "Agent"
            canvas.text(words, spot, fonts.BODY, FAINT, room=box.width - 44)
            return
        canvas.box(RAISED if own else INK, box, 8)
        mark = (icons.tick, GREEN) if member.ready else (icons.clock, ORANGE)
        canvas.sprite(mark[0], (box.left + 17, box.centery), 17, mark[1])
        right = box.right - 10
        if lobby.creator == me.member and not own:
            name, cross = f"Remove {member.name}", FRect(box.right - 30, box.top, 30, box.height)
            remove = partial(self._ask_to_remove, member)
            self.ui.button(canvas, f"{name}.", cross, remove, label="", tip=name)
            canvas.sprite(icons.cross, cross.center, 14)
            right = cross.left - 8
        tags = {"you": own, "creator": member.member == lobby.creator, "program": member.program}
        tags["away"] = member.away
        held = [tag for tag, holds in tags.items() if holds]
        words = ", ".join(held if box.width > _NARROW else held[:1])
        room = canvas.text(words, (right, box.centery), 12, MUTED, "midright").left - spot[0] - 6
        canvas.text(member.name, spot, colour=GOLD if own else TEXT, room=room)

    def _draw_buttons(self, canvas: Canvas, lobby: Lobby, me: Presence) -> None:
        send, creator = self.visit.client.send, lobby.creator == me.member
        box = FRect(WIDTH / 2 - (228 if creator else 110), FOOTER, 220, 52)
        face = {"label": "Not ready" if me.ready else "Ready", "primary": not me.ready, "size": 20}
        face["key"] = None if me.ready else pygame.K_RETURN
        self.ui.button(canvas, "Ready", box, partial(send, Ready(ready=not me.ready)), **face)
        if creator:
            all_ready = all(it.ready for it in lobby.members)
            force = me.ready and not all_ready
            face = {"enabled": all_ready or force, "primary": not force, "size": 20}
            face["label"] = "Start without them" if force else "Start"
            face["key"] = pygame.K_RETURN if all_ready else None
            start = partial(send, Start(force=force))
            self.ui.button(canvas, "Start", box.move(236, 0), start, **face)
        if self._options:
            self.ui.button(canvas, "Options", (1124, 30, 116, 44), self._open_options, size=18)

    def _ask_to_remove(self, member: Presence) -> None:
        remove = Choice("Remove", partial(self.visit.client.send, Remove(member=member.member)))
        self.app.ask(f"Remove {member.name}?", "They are told, and can join again.", remove)

    def _open_options(self) -> None:
        if self.visit.host and self._options:
            self.app.push(OptionsPage(self.app, self.visit.host, self._options))

    def _copy(self, code: str) -> None:
        copy_text(code)
        self._copied = code, self.ui.time


def _outlook(lobby: Lobby, me: Presence) -> str:
    """What the lobby is waiting for."""
    if me.sits_out:
        return "The match started without you. You can play in the next one."
    if not me.ready:
        return "Pick a role, then press Ready." + " The match starts soon." * bool(lobby.grace)
    if lobby.creator == me.member and all(it.ready for it in lobby.members):
        return "Everyone is ready. Agents take the empty seats."
    return awaited(lobby)
