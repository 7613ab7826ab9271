"""The page on which people play."""

import contextlib
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

import pygame

from ...agents.make_agent import HUMAN
from ...core.errors import InputError
from ...core.files.replays import Replay
from ...core.registry import find_entry
from ...core.setup import level_names, role_of
from ...render.canvas import Canvas
from ...render.scene import Result
from ...render.stage.overlays import Choice
from ...render.stage.stage import Move, Stage
from ..menus.catalogue import agent_label, menu_of
from ..shell.layer import Layer
from ..shell.shell import LOADING, App
from ..shell.staged import StagedPage
from .advice import Advice
from .comparison import Comparison, Rival, score_text
from .library import Card, Saved
from .local_match import LocalMatch, new_seed
from .new_game import NewGame

SAVE_EVERY = 10.0  # seconds
MOST_STEPS_A_FRAME = 16
LONG_ADVICE_AT = 486, 66  # a real-time game's actions have several parts


class Exits(NamedTuple):
    """Where the page's buttons lead."""

    play: Callable[[NewGame, Callable[[Layer], object]], object]  # with what shows the new page
    view: Callable[[Replay, Card], object]


class PlayPage(StagedPage):
    """Saves the game as it goes, and when it is left. A `guided` game is practice, and is not."""

    def __init__(
        self, app: App, local_match: LocalMatch, saved: Saved, exits: Exits, guided: bool = False
    ) -> None:
        self.local_match, self.saved, self._exits = local_match, saved, exits
        match, card = local_match.match, saved.card
        preview = partial(match.preview, seat=local_match.people[0])
        stage = Stage(find_entry(card.game).render_package, local_match.people, preview)
        stage.guided, stage.assisted = guided, card.assisted
        stage.on_advice, stage.undo = self._toggle_advice, self._undo
        stage.show(local_match.view())
        super().__init__(app, stage)
        self.menu_note = card.label if card.level or guided else f"{card.label}. Seed {match.seed}"
        card.unfinished, card.outcome, card.stars = True, "", None
        self.advice: Advice | None = None  # while it is shown
        self._loaded_advice: Advice | None = None
        self._comparison: Comparison | None = None
        self._moves: dict[int, Move] = {}
        self._changed = saved.written is None and bool(match.history)  # as after taking over
        self._saved_at = 0.0
        self._saving: Future[None] | None = None
        self._hold_the_start()
        if warning := menu_of(card.game).warning(match.setup.config, card.players):
            app.notify(warning)

    def _hold_the_start(self) -> None:
        """Help comes first for a newcomer, and nobody is dropped into a running clock."""
        stage, match, progress = self.stage, self.local_match.match, self.app.progress
        role = f"{self.saved.card.game}/{role_of(match.setup.plan.seats[stage.seats[0]])}"
        new = role not in progress.value.taught
        if new:
            progress.change(lambda it: it.teach(role))
        kind = stage.kind
        stage.helping = new or len(stage.seats) > 1 or (kind.real_time and not kind.instant_orders)
        stage.paused = kind.instant_orders and stage.scene.view["tick"] > 0

    def menu_choices(self) -> list[Choice]:
        leave = "Save and leave" if self._worth_saving else "Leave"
        return [Choice("Restart", self._ask_to_restart), Choice(leave, self._leave)]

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
        stage = self.stage
        if not self.menu_open:
            stage.advance(seconds)
            self._play_due_moves()
        if stage.scene.result() and (result := stage.result):
            if self.saved.card.unfinished:
                self._finish(result)
            stage.choices, stage.result_rows = self._result_choices(result), self._result_rows()
        if self.advice and self.advice.advisor.seat in self.local_match.waited_for:
            self.advice.update(stage, self.ui.time)
        else:
            self.advice = stage.chances = None
        if self._saving and self._saving.done():
            self._await_save()
        if self.ui.time - self._saved_at > SAVE_EVERY:
            self._save()

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        if self.advice and not (self.stage.helping or self.stage.result):
            who = agent_label(self.saved.card.game, self.advice.advisor.name)
            at = LONG_ADVICE_AT if self.stage.kind.real_time else self.notice_area.center
            self.advice.draw(canvas, who, at)

    def keep(self) -> None:
        with contextlib.suppress(InputError):  # what counts is whether this save works
            self._await_save()
        self._save()
        self._await_save()

    def leave(self) -> None:
        if self._comparison:
            self._comparison.cancel()
        self.app.on_game_left(self.local_match, self._worth_saving and not self._changed)

    def _leave(self) -> None:
        try:
            self.keep()
        except InputError as error:
            again, anyway = Choice("Try again", self._leave), Choice("Leave anyway", self.app.pop)
            self.app.ask("The game was not saved", str(error), again, anyway)
            return
        self.app.pop()
        if not (self._worth_saving or self.stage.guided):
            self.app.notify("No move was made, so there was nothing to save.")

    def _play_due_moves(self) -> None:
        stage, local_match = self.stage, self.local_match
        for _ in range(MOST_STEPS_A_FRAME):
            if seats := local_match.waited_for:
                for seat in (seat for seat in seats if seat not in self._moves):
                    if (move := stage.poll(seat)) is None:
                        return
                    self._moves[seat] = move
                moves, self._moves = self._moves, {}
                ticks = moves[seats[0]].ticks if stage.kind.real_time else None
                local_match.step({seat: move.action for seat, move in moves.items()}, ticks)
            elif stage.due and not (local_match.match.ended or stage.scene.result()):
                local_match.step({}, 1 if stage.kind.real_time else None)
            else:
                return
            self._changed = True
            stage.show(local_match.view())

    def _undo(self, steps: int) -> None:
        self.local_match.take_back(steps)
        self._changed = True
        self.stage.show(self.local_match.view())

    def _toggle_advice(self) -> None:
        match, seats = self.local_match.match, self.local_match.waited_for
        if self.advice:
            self.advice = None
        elif self._loaded_advice and self._loaded_advice.advisor.seat in seats:
            self.advice = self._loaded_advice
        elif seats:
            self.let_go()
            # Loading may take a while, and nobody should come back to a running clock.
            self.stage.paused |= self.stage.kind.real_time and self.stage.scene.view["tick"] > 0
            job = partial(Advice, match, match.get_state(), seats[0])
            load = partial(self.app.work, "Asking the agent", job, self._take_advice, LOADING)
            if self.stage.kind.gives_stars and not self.saved.card.assisted:
                detail = "This game then earns no stars."
                detail += " A win still opens the next level." * bool(self.saved.card.level)
                self.app.ask("Ask an agent for advice?", detail, Choice("Show advice", load))
            else:
                load()

    def _take_advice(self, advice: Advice) -> None:
        if advice.advisor.wins is False and len(self.local_match.match.playing) == 1:
            self.app.notify("No agent found a win from here. This is the one that came closest.")
        self.advice = self._loaded_advice = advice
        self.saved.card.assisted = self.stage.assisted = self._changed = True

    @property
    def _worth_saving(self) -> bool:
        moved = self.local_match.match.history or self.saved.written
        return bool(moved) and not self.stage.guided

    def _save(self) -> None:
        self._saved_at = self.ui.time
        if self._changed and self._worth_saving:
            self._changed = False
            self._saving = self.app.library.save(self.saved, Replay.of(self.local_match.match))

    def _await_save(self) -> None:
        saving, self._saving = self._saving, None
        if saving and saving.exception():
            self._changed = True  # so that the next save is not skipped
            saving.result()

    def _finish(self, result: Result) -> None:
        card, level, stars = self.saved.card, self.saved.card.level, result.stars
        card.unfinished, card.outcome, card.stars = False, result.title, stars
        self._changed = True
        self._save()
        if level and (stars or result.won):
            self.app.progress.change(lambda it: it.award(card.game, level, stars or 0))
        if not self.stage.guided:
            replay = Replay.of(self.local_match.match)
            self._comparison = Comparison(replay, self.app.agents_for(card.players))

    def _result_rows(self) -> list[tuple[str, str]]:
        if self._comparison is None:
            return []
        match, people = self.local_match.match, self.local_match.people
        rows = [("Seed", str(match.seed))]
        for number, seat in enumerate(people, 1):
            report = None if match.playing[seat] else match.report(seat)
            rows.append((f"Player {number}" if people[1:] else "Your score", score_text(report)))
        rows += [(rival.label, rival.score(people[0])) for rival in self._comparison.rivals]
        if self.saved.card.assisted and self.saved.card.stars is not None:
            rows.append(("Stars", "none, as an agent helped"))
        return rows

    def _result_choices(self, result: Result) -> list[Choice]:
        stage, match, card = self.stage, self.local_match.match, self.saved.card
        choices = [Choice("Play again", self._restart)]
        if stage.guided:
            return [Choice("Leave", self.app.pop, pygame.K_RETURN), *choices]
        if match.setup.level is None:
            choices.insert(0, Choice("New game", lambda: self._restart(new_seed())))
        elif result.won and (following := self._next_level()):
            choices.insert(0, Choice("Next level", partial(self._play_level, following)))
        if stage.can_watch_on:
            choices.append(Choice("Watch to the end", stage.watch_on))
        choices.append(Choice("Watch replay", lambda: self._exits.view(Replay.of(match), card)))
        for rival in self._comparison.rivals if self._comparison else ():
            if rival.replay or not rival.game.done():
                label = f"Watch {rival.label.lower().removesuffix(' agent')}"
                choices.append(Choice(label, partial(self._watch_rival, rival)))
        return [
            choices[0]._replace(key=pygame.K_RETURN),
            *choices[1:],
            Choice("Leave", self.app.pop),
        ]

    def _watch_rival(self, rival: Rival) -> None:
        card = self.saved.card
        players = [rival.name if it == HUMAN else it for it in card.players]

        def show(_: object) -> None:
            if rival.replay:
                theirs = card.model_copy(update={"players": players, "assisted": False})
                self._exits.view(rival.replay, theirs)

        self.app.work(f"{rival.label} is playing", rival.game.result, show, LOADING)

    def _next_level(self) -> str | None:
        names, level = level_names(self.local_match.match.setup.game), self.saved.card.level
        return names[names.index(level) + 1] if level in names[:-1] else None

    def _play_level(self, level: str) -> None:
        game = NewGame.in_campaign(self.local_match.match.setup, level, self.saved.card.players)
        self._start(game, self.app.replace)

    def _ask_to_restart(self) -> None:
        if self.local_match.match.history and self.saved.card.unfinished:
            detail = "This game ends, and you cannot continue it."
            self.app.ask("Start again?", detail, Choice("Start again", self._restart))
        else:
            self._restart()

    def _restart(self, seed: int | None = None) -> None:
        match, card = self.local_match.match, self.saved.card

        def show(page: Layer) -> None:
            self._changed |= card.unfinished
            card.unfinished = False
            self.app.replace(page)

        fresh = card.model_copy(update={"assisted": False})
        seed = match.seed if seed is None else seed
        self._start(NewGame(match.setup, seed, fresh, self.stage.guided), show)

    def _start(self, game: NewGame, show: Callable[[Layer], object]) -> None:
        if self._comparison:  # or the new game would wait for the rivals to finish
            self._comparison.cancel()
        self._exits.play(game, show)
