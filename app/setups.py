"""The page on which a game is set up."""

import string
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pygame import FRect

from ..agents.players import HUMAN
from ..core.engine import SEED_LIMIT
from ..core.errors import InputError
from ..core.game import Game
from ..core.setup import Setup, role_of
from ..render import fonts
from ..render.canvas import Canvas
from ..render.overlays import Choice
from ..render.palette import GOLD, MUTED
from ..render.survival import art as heroes
from ..render.widgets import panel
from . import starts
from .catalogue import (
    MENU_ENTRIES,
    MOST_HEROES,
    NAMES,
    OPPONENTS,
    TEAMMATES,
    WATCHED,
    Choices,
    Option,
)
from .form import GAP, PADDING, ROW, Form
from .library import Card
from .local_match import new_seed
from .page import Page
from .posters import draw_poster
from .store import LONGEST_NAME
from .textfield import TextField
from .trained import TrainedAgents

if TYPE_CHECKING:
    from .shell import App

_WATCHED = Option(WATCHED, [("scripted", "Scripted"), ("random", "Random")], "scripted")
_OTHER_SIDE = {"survivor": "doctor", "doctor": "survivor"}


class SetupPage(Page):
    def __init__(self, app: "App", game: Game) -> None:
        self._game, self._offer = game, MENU_ENTRIES[game.name]
        self.title, self.subtitle = self._offer.title, self._offer.summary
        self._trained = TrainedAgents(game, Path.cwd(), app.folder)
        self._chosen: Choices = dict(app.settings.choices.get(game.name, {}))
        self._seed = TextField("", len(str(SEED_LIMIT)), "Random", string.digits)
        names = self._chosen.get(NAMES)
        names = [*(names if isinstance(names, list) else ()), *[""] * MOST_HEROES][:MOST_HEROES]
        self._names = [TextField(str(name)[:LONGEST_NAME], LONGEST_NAME) for name in names]
        super().__init__(app)

    def enter(self) -> None:
        self._unfinished = self.app.library.unfinished().get(self._game.name)

    def leave(self) -> None:
        self._remember()

    def draw(self, canvas: Canvas) -> None:
        options, choices = self._options(), self._choices()
        height = max(344, 2 * PADDING + (len(options) + 1) * (ROW + GAP) - GAP)
        left = FRect(88, 0, 620, height).move_to(centery=360)
        form = Form(canvas, self.ui, left)
        form.y += (height - 2 * PADDING - (len(options) + 1) * (ROW + GAP) + GAP) / 2
        for label, values, _ in options:
            form.pick(label, values, choices[label], partial(self._chosen.__setitem__, label))
        form.text("Seed", self._seed, self._play)
        right = FRect(left.right + 16, left.top, 468, height)
        panel(canvas, right)
        if "Heroes" in choices:
            self._draw_names(canvas, right.inflate(-40, -40), choices)
        else:
            draw_poster(canvas, self._game.name, right.inflate(-24, -24))
        buttons = [Choice("Play", self._play), Choice("Watch an agent", self._watch)]
        if self._unfinished:
            buttons.append(Choice("Continue", partial(starts.resume, self.app, self._unfinished)))
        self.footer(canvas, *buttons)

    def _draw_names(self, canvas: Canvas, area: FRect, choices: Choices) -> None:
        count, people = choices["Heroes"], choices["People"]
        canvas.text("Hero names", (area.left, area.top + 14), 18)
        hint = "People play the first " + (str(min(count, people)) if people > 1 else "one")
        canvas.text(hint, (area.right, area.top + 14), fonts.SMALL, MUTED, "midright")
        width = area.width / (1 if count <= 8 else 2)
        for seat, field in enumerate(self._names[:count]):
            x, y = area.left + width * (seat // 8), area.top + 42 + 51 * (seat % 8)
            canvas.sprite(heroes.hero, (x + 20, y + 20), 38, *heroes.look_of(seat))
            box = FRect(x + 42, y, width - 46, 40)
            field.placeholder = self.app.settings.nickname if seat == 0 else "Any name"
            self.ui.text_field(canvas, f"Name {seat + 1}", box, field)
            if seat < people:
                canvas.box(GOLD, (x - 6, y + 6, 4, 28), 2)

    def _options(self) -> list[Option]:
        """The game's options, with the trained agents that fit the chosen role."""
        offer = self._offer
        role = offer.wish(self._settled(offer.options)).role
        roles = {OPPONENTS: _OTHER_SIDE.get(role or ""), TEAMMATES: role, WATCHED: role}
        return [
            option._replace(values=[*option.values, *self._trained.options(roles[option.label])])
            if option.label in roles
            else option
            for option in (*offer.options, _WATCHED)
        ]

    def _settled(self, options: Any) -> Choices:
        """What was chosen, where that is still on offer."""
        choices: Choices = {NAMES: [field.text.strip() for field in self._names]}
        choices[NAMES][0] = choices[NAMES][0] or self.app.settings.nickname
        for label, values, default in options:
            wanted = self._chosen.get(label, default)
            choices[label] = next((value for value, _ in values if value == wanted), default)
        return choices

    def _choices(self) -> Choices:
        return self._settled(self._options())

    def _remember(self) -> None:
        names = [field.text for field in self._names]
        chosen = self._chosen | ({NAMES: names} if any(names) or NAMES in self._chosen else {})
        if chosen != self.app.settings.choices.get(self._game.name, {}):
            self.app.remember_choices(self._game.name, chosen)

    def _play(self) -> None:
        starts.play(self.app, *self._deal(HUMAN))

    def _watch(self) -> None:
        starts.watch(self.app, *self._deal(self._choices()[WATCHED]))

    def _deal(self, own: str) -> tuple[Setup, int, Card]:
        """`own` takes the people's seats."""
        seed = int(self._seed.text) if self._seed.text else new_seed()
        if seed >= SEED_LIMIT:
            raise InputError(f"The largest seed is {SEED_LIMIT - 1}.")
        self._remember()
        choices = self._choices()
        wish = self._offer.wish(choices)
        setup = Setup.create(self._game, wish.preset, wish.config)
        roles = [role_of(seat) for seat in setup.plan.seats]
        sides = (TEAMMATES if role == wish.role else OPPONENTS for role in roles)
        players = [choices.get(side, own) for side in sides]
        first = roles.index(wish.role) if wish.role else 0
        players[first : first + wish.people] = [own] * wish.people
        card = Card(game=self._game.name, label=wish.label, players=players, seat=first)
        return setup, seed, card
