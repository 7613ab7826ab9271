"""The page on which people play."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

import pygame

from ..core.replays import Replay
from ..core.setup import level_names, role_of
from ..envs.table import find_entry
from ..render.overlays import Choice
from ..render.scene import Result
from ..render.stage import Move, Stage
from .layer import Layer
from .library import Card, Saved
from .local_match import LocalMatch, new_seed
from .new_game import NewGame
from .shell import App
from .staged import StagedPage

SAVE_EVERY = 10.0  # seconds
MOST_STEPS_A_FRAME = 16


class Exits(NamedTuple):
    """Where the page's buttons lead."""

    play: Callable[[NewGame, Callable[[Layer], object]], object]  # with what shows the new page
    view: Callable[[Replay, Card], object]


class PlayPage(StagedPage):
    """Saves the game as it goes, and when it is left."""

    def __init__(self, app: App, local_match: LocalMatch, saved: Saved, exits: Exits) -> None:
        self.local_match, self.saved, self._exits = local_match, saved, exits
        match, card = local_match.match, saved.card
        preview = partial(match.preview, seat=local_match.people[0])
        stage = Stage(find_entry(card.game).render_package, local_match.people, preview)
        stage.show(local_match.view())
        super().__init__(app, stage)
        self.menu_note = card.label if card.level else f"{card.label}. Seed {match.seed}"
        card.unfinished, card.outcome, card.stars = True, "", None
        self._moves: dict[int, Move] = {}
        self._saved_steps = len(match.history)
        self._saved_at = 0.0
        self._saving: Future[None] | None = None
        self._hold_the_start()

    def _hold_the_start(self) -> None:
        """Help comes first for a newcomer, and nobody is dropped into a running clock."""
        stage, match, progress = self.stage, self.local_match.match, self.app.progress
        lesson = f"{self.saved.card.game}/{role_of(match.setup.plan.seats[stage.seats[0]])}"
        new = lesson not in progress.value.taught
        if new:
            progress.change(lambda it: it.teach(lesson))
        kind = stage.kind
        stage.helping = new or len(stage.seats) > 1 or (kind.real_time and not kind.instant_orders)
        stage.paused = kind.instant_orders and stage.scene.view["tick"] > 0

    def menu_choices(self) -> list[Choice]:
        return [Choice("Restart", self._restart), Choice("Save and leave", self.app.pop)]

    def back(self) -> None:
        if self.stage.result:
            self.app.pop()
        else:
            super().back()

    def handle(self, event: pygame.event.Event) -> None:
        stage = self.stage
        running = stage.kind.real_time and not (self.menu_open or stage.halted or stage.result)
        if event.type == pygame.WINDOWFOCUSLOST and running and stage.scene.view["tick"]:
            self.back()
        super().handle(event)

    def update(self, seconds: float) -> None:
        if not self.menu_open:
            self.stage.advance(seconds)
            self._play_due_moves()
        if self.saved.card.unfinished and (result := self.stage.scene.result()):
            self._finish(result)
        if self._saving and self._saving.done():
            saving, self._saving = self._saving, None
            saving.result()
        if self.ui.time - self._saved_at > SAVE_EVERY and self._unsaved:
            self._save()

    def leave(self) -> None:
        if self._unsaved:
            self._save()
        if self._saving:
            self._saving.result()

    @property
    def _unsaved(self) -> bool:
        return len(self.local_match.match.history) != self._saved_steps

    def _play_due_moves(self) -> None:
        stage, local_match = self.stage, self.local_match
        for _ in range(MOST_STEPS_A_FRAME):
            if not (seats := local_match.waited_for):
                return
            for seat in (seat for seat in seats if seat not in self._moves):
                if (move := stage.poll(seat)) is None:
                    return
                self._moves[seat] = move
            moves, self._moves = self._moves, {}
            ticks = moves[seats[0]].ticks if stage.kind.real_time else None
            local_match.step({seat: move.action for seat, move in moves.items()}, ticks)
            stage.show(local_match.view())

    def _save(self) -> None:
        match = self.local_match.match
        self._saved_steps, self._saved_at = len(match.history), self.ui.time
        self._saving = self.app.library.save(self.saved, Replay.of(match))

    def _finish(self, result: Result) -> None:
        card, match, progress = self.saved.card, self.local_match.match, self.app.progress
        card.unfinished, card.outcome, card.stars = False, result.title, result.stars
        self._save()
        level, stars = card.level, result.stars
        if level and stars and card.assisted:
            self.app.notify("An agent played part of this game, so its stars are not kept.")
        elif level and stars:
            progress.change(lambda it: it.award(card.game, level, stars))
        again = [Choice("Play again", self._restart)]
        if match.setup.level is None:
            again.insert(0, Choice("New game", lambda: self._restart(new_seed())))
        elif result.won and not card.assisted and (following := self._next_level()):
            following = NewGame.in_campaign(match.setup, following, card.players)
            onward = partial(self._exits.play, following, self.app.replace)
            again.insert(0, Choice("Next level", onward))
        self.stage.choices = [
            again[0]._replace(key=pygame.K_RETURN),
            *again[1:],
            Choice("Watch replay", partial(self._exits.view, Replay.of(match), card)),
            Choice("Leave", self.app.pop),
        ]

    def _next_level(self) -> str | None:
        names, level = level_names(self.local_match.match.setup.game), self.saved.card.level
        return names[names.index(level) + 1] if level in names[:-1] else None

    def _restart(self, seed: int | None = None) -> None:
        match, card = self.local_match.match, self.saved.card

        def show(page: Layer) -> None:
            if card.unfinished and match.history:
                card.unfinished = False
                self._save()
            self.app.replace(page)

        fresh = card.model_copy(update={"assisted": False})
        self._exits.play(NewGame(match.setup, match.seed if seed is None else seed, fresh), show)
