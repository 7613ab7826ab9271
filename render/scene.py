"""What each game's `render/<game>/scene.py` subclasses, under the name `SCENE`."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from pygame import FRect, Vector2

from .canvas import Canvas, Spot
from .effects import Effects
from .keys import KeyMap
from .sound import Sound
from .stage.heatmap import FAINTEST, draw_heat
from .widgets import Widgets

View = dict[str, Any]
V = TypeVar("V", bound=Mapping[str, Any])  # a game's own type of view
Action = int | Sequence[int]  # a value for each head of a MultiDiscrete
Preview = Callable[[dict[str, Any]], Any]

CORNER = FRect(1088, 8, 184, 40)  # kept free for the pause, speed, sound and help buttons
NOTICE_AREA = FRect(8, 683, 1264, 35)  # under the buttons of a menu


class Result(NamedTuple):
    title: str
    detail: str = ""
    won: bool | None = None  # None for a draw, or for an observer with no side
    stars: int | None = None  # out of three


class Chances(NamedTuple):
    """How likely an agent is to take each action."""

    seat: int
    values: Sequence[float] | np.ndarray  # laid out like the flat mask: the heads end to end


class Scene(Generic[V]):
    """One episode of one game, known only through `describe()` views.

    A scene owns no window, clock or env: a `Stage` feeds it views and input, and collects its
    actions and sounds. Only `draw` must be written. Positions are in canvas units.

    Give every view a `"tick"` that never falls within an episode, because a lower one starts a new
    scene. Leave `CORNER` free. Space, P, F, H, F1, `-` and `+` belong to the stage, unless `on_key`
    or a button takes them.

    A game of turns needs no settings. A steered game sets `real_time` and `tick_rate`. One that is
    played by clicks also sets `instant_orders`, and its `steer` gives the action that waits.
    """

    title = ""
    goal = ""  # a sentence or two, for the help overlay
    controls: Sequence[tuple[str, str]] = ()  # keys, and what they do; "{name}" is one of `keys`
    touch_controls: Sequence[tuple[str, str]] = ()  # the same, for a person with no keyboard
    keys = KeyMap("scene", "")  # the actions whose keys a player can change
    gives_stars = False  # whether its `Result` has them
    notice_area = NOTICE_AREA  # where the app's notices hide nothing that a player needs

    # A real-time game goes on by itself, and its views have a "tick". Any other waits for orders.
    real_time = False
    tick_rate: float = 8  # ticks, or turns, a second at normal speed
    speeds: Sequence[int] = (1, 2)  # what a player may choose from
    # Whether an order is a step of 0 ticks. Orders are then carried out at once,
    # even while paused. Otherwise each waits for the next tick.
    instant_orders = False
    # Whether letters and digits go by their place on a US keyboard, as W A S D must.
    keys_by_place = False

    def __init__(
        self,
        view: V,
        seats: Sequence[int] = (),
        preview: Preview | None = None,
        guided: bool = False,
    ) -> None:
        self.view = view
        self.previous = view  # the view that motion starts from
        self.blend = 1.0  # how far the picture has come from `previous` to `view`
        self.time = 0.0  # seconds on screen, for idle animation
        self.paused = False
        self.seats = tuple(seats)  # those played from this keyboard; none for an observer
        self.held: set[int] = set()  # keys that are down
        self.held_buttons: set[int] = set()  # mouse buttons that are down
        self.guided = guided  # whether this is a practice game, for a scene that has a guide
        self.watching_on = False  # the people here are out, and watch the rest of the game
        self.undo: Callable[[int], object] | None = None  # takes back that many steps
        self.ui = Widgets()
        self.effects = Effects()
        self.sounds: list[Sound] = []
        self.orders: dict[int, deque[Action]] = {seat: deque() for seat in seats}
        self._preview = preview
        self._asked_about, self._answers = view, dict[str, Any]()
        self.begin()

    # What a game writes.

    @classmethod
    def prepare(cls) -> None:
        """Slow set-up that needs no view. The app may call it first, on another thread."""

    def begin(self) -> None:
        """Sets up whatever the scene remembers. `view` is the first view."""

    def inherit(self, earlier: "Scene[V]") -> None:
        """Keeps choices, such as the camera, of the scene that this replaces after a seek."""

    def draw(self, canvas: Canvas) -> None:
        """Draws `view` on a cleared canvas. Call `effects.draw` at the depth where they belong."""
        raise NotImplementedError

    def changed(self, before: V, after: V) -> None:
        """Starts effects and sounds. `view` is already `after`."""

    def result(self) -> Result | None:
        """How the game ended, once it has."""
        return None

    def on_key(self, key: int) -> bool:
        """Returns whether it used the key. Letters are `pygame.K_a`... in a Cyrillic layout too."""
        return False

    def on_text(self, text: str) -> None:
        """What was typed, for a scene with a line to type in."""

    def on_press(self, button: int) -> None:
        """A mouse button went down at `pointer`, other than a left click on a widget."""

    def on_release(self, button: int) -> None:
        """A mouse button came up at `pointer`."""

    def on_look(self, right: float, down: float) -> None:
        """The mouse moved by this many points while `captures_mouse` was true."""

    def on_scroll(self, notches: int) -> None:
        """The wheel turned: up is positive."""

    def steer(self, seat: int) -> Action | None:
        """The action for a tick or turn with no order queued: `wait`, or what `held` keys say.

        A real-time game must give one. In any other, None waits for an order.
        """
        return None

    def duration(self, before: V, after: V) -> float:
        """The seconds that the change takes on screen at normal speed."""
        ticks = after["tick"] - before["tick"] if self.real_time else 1
        return ticks / self.tick_rate

    def continues(self, view: V) -> bool:
        """Whether `view` is later in this episode. If not, a new scene takes over."""
        if self.result() is not None:
            return view.get("tick", -1) >= self.view.get("tick", 0)
        return view.get("tick", 0) >= self.view.get("tick", 0)

    @property
    def captures_mouse(self) -> bool:
        """Whether the pointer should be hidden, and its motion sent to `on_look`."""
        return False

    @property
    def can_watch_on(self) -> bool:
        """Whether `result` is only for the people here, and the game goes on without them."""
        return False

    def action_name(self, index: int, seat: int = 0) -> str:
        """A few words for the action at `index` of the flat mask."""
        return f"Action {index}"

    def action_box(self, index: int, seat: int = 0) -> FRect | None:
        """Where that action is on screen now: its cell or its button. None if nowhere."""
        return None

    def draw_chances(self, canvas: Canvas, chances: Chances) -> None:
        """A heat map, drawn after `draw`."""
        values = np.asarray(chances.values, float).ravel()
        likely = np.flatnonzero(values >= FAINTEST).tolist()
        boxes = ((self.action_box(index, chances.seat), values[index]) for index in likely)
        draw_heat(canvas, ((box, chance) for box, chance in boxes if box))

    # What a game calls.

    @property
    def pointer(self) -> Vector2:
        return self.ui.pointer

    def order(self, *actions: Action, seat: int | None = None) -> None:
        """Queues actions, one for each step, for `seat` or the first. An observer's are dropped."""
        if seat is None and self.seats:
            seat = self.seats[0]
        if seat in self.orders:
            self.orders[seat].extend(actions)

    def play(self, sound: Sound) -> None:
        if sound not in self.sounds:
            self.sounds.append(sound)

    def ask(self, **query: Any) -> Any:
        """The rules' answer to a read-only query, or None if the stage has no `preview`.

        Answers are kept until the next view, so a scene may ask in every frame.

        `clicks=[...]` plays those actions on a copy with the clock stopped. It gives the view after
        them with `legal`, the next mask, or None if a click is not legal. `brief=True` gives the
        mask alone.
        """
        if self._preview is None:
            return None
        if self._asked_about is not self.view:
            self._asked_about, self._answers = self.view, {}
        key = repr(query)
        if key not in self._answers:
            self._answers[key] = self._preview(query)
        return self._answers[key]

    def between(self, before: Spot, after: Spot) -> Vector2:
        """Where something is now, on its way from `previous` to `view`."""
        return Vector2(before[0], before[1]).lerp((after[0], after[1]), self.blend)
