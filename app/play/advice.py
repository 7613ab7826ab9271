"""What an agent would do in the person's place, shown while they play."""

import numpy as np
from pygame import FRect

from ...core.engine.match import Match
from ...core.files.snapshots import Snapshot
from ...envs.defense.orders import WAIT
from ...render import fonts
from ...render.canvas import Canvas, Spot
from ...render.palette import INK, PINK
from ...render.scene import Chances
from ...render.stage.stage import Stage
from ...render.widgets import panel
from .advisor import Advisor

_REFRESH = 0.25  # seconds, while a clock runs
_MOST_CLICKS = 6  # of one order


class Advice:
    """Making one may load a network, so do it through `App.work`."""

    def __init__(self, match: Match, now: Snapshot, seat: int) -> None:
        """It asks about `now`, because `match` may go on meanwhile in another thread."""
        self.advisor = Advisor.best(now, seat)
        self.words = ""
        self._match, self._spare = match, Match(now.setup)
        self._given_for, self._given_at = "", -_REFRESH
        self._spare.set_state(now)
        self.advisor.assess(self._spare)  # compiles whatever it needs

    def update(self, stage: Stage, time: float) -> None:
        """Puts the chances on the stage, as a heat map."""
        state = self._match.state_hash()
        running = stage.kind.real_time and not stage.halted
        if stage.chances and (
            state == self._given_for or (running and time < self._given_at + _REFRESH)
        ):
            return
        self._given_for, self._given_at = state, time
        seat, clicks = self.advisor.seat, self._clicks(stage.kind.instant_orders)
        names = [
            [stage.scene.action_name(index, seat) for index in self._likeliest(chances)]
            for chances in clicks
        ]
        self.words = "  >  ".join(", ".join(heads) for heads in names)
        stage.chances = Chances(seat, np.max(clicks, axis=0))

    def draw(self, canvas: Canvas, who: str, centre: Spot) -> None:
        words = fonts.shortened(f"{who}: {self.words}", fonts.BODY, 760)
        box = FRect(0, 0, fonts.width(words) + 32, 28).move_to(center=centre)
        panel(canvas, box, INK, PINK)
        canvas.text(words, box.center, anchor="center")

    def _clicks(self, in_orders: bool) -> list[np.ndarray]:
        """The chances for the next action. An order of several clicks is played out on a copy."""
        spare, seat, clicks = self._spare, self.advisor.seat, []
        spare.set_state(self._match.get_state())
        spare.ticks = 0 if in_orders else spare.ticks
        while len(clicks) < _MOST_CLICKS and (assessment := self.advisor.assess(spare)):
            clicks.append(assessment.chances[0])
            if not in_orders:
                break
            spare.engine.actions[0, seat] = clicks[-1].argmax()
            if spare.step()[1][seat, WAIT]:
                break
        return clicks or [np.zeros(sum(spare.setup.plan.choices))]

    def _likeliest(self, chances: np.ndarray) -> list[int]:
        """For each head, an index into the mask."""
        places = self.advisor.heads(np.arange(len(chances)))
        return [int(head[chances[head].argmax()]) for head in places]
