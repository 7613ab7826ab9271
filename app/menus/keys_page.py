"""The page on which keys are changed."""

from functools import partial

import pygame
from pygame import FRect

from ...core.registry import find_entry
from ...render.canvas import WIDTH, Canvas
from ...render.keys import STAGE_KEYS, KeyMap, key_name, key_of
from ...render.stage.overlays import Choice
from ...render.stage.stage import scene_class
from ...render.widgets import panel
from ..shell.page import Page
from ..shell.shell import App
from ..viewer.keys import VIEWER_KEYS
from ..widgets.pager import Pager
from .catalogue import playable_games, title_of

_AREA = FRect(90, 168, 1100, 448)
_COLUMNS, _ROWS = 3, 9


KeyMaps = dict[str, tuple[KeyMap, bool]]  # by heading; and whether letters go by their place


def find_key_maps() -> KeyMaps:
    """It imports every game's scene, so call it through `App.work`."""
    maps = {it.title: (it, False) for it in (STAGE_KEYS, VIEWER_KEYS)}
    for game in playable_games():
        scene = scene_class(find_entry(game).render_package)
        if scene.keys.actions:
            maps[title_of(game)] = scene.keys, scene.keys_by_place
    return maps


class KeysPage(Page):
    title = "Keys"
    subtitle = "Click an action, then press its new key. Esc, Enter and F11 cannot be changed."

    def __init__(self, app: App, maps: KeyMaps) -> None:
        super().__init__(app)
        self._maps = maps
        self._heading = STAGE_KEYS.title
        self._waiting: str | None = None  # the action that the next key goes to
        self._pager = Pager(_COLUMNS * _ROWS)

    @property
    def _map(self) -> KeyMap:
        return self._maps[self._heading][0]

    def handle(self, event: pygame.event.Event) -> None:
        if self._waiting and event.type == pygame.KEYDOWN:
            action, self._waiting = self._waiting, None
            if event.key != pygame.K_ESCAPE:
                self._bind(action, key_of(event, self._maps[self._heading][1]))
            return
        if event.type == pygame.MOUSEBUTTONDOWN:
            self._waiting = None
        self._pager.handle(event)
        super().handle(event)

    def draw(self, canvas: Canvas) -> None:
        headings = [(heading, heading) for heading in self._maps]
        box, choose = (WIDTH / 2 - 200, 112, 400, 44), partial(setattr, self, "_heading")
        self.ui.picker(canvas, "Keys of", box, headings, self._heading, choose)
        actions = self._pager.shown(self._map.actions)
        columns = -(-len(actions) // _ROWS)
        width = min(520, (_AREA.width - 16) / columns)
        area = FRect(0, 0, width * columns + 16, _AREA.height).move_to(center=_AREA.center)
        panel(canvas, area)
        for index, action in enumerate(actions):
            column, row = divmod(index, _ROWS)
            line = FRect(area.left + 24 + column * width, area.top + 16 + row * 47, width - 32, 40)
            canvas.text(action.label, (line.left + 122, line.centery), room=line.width - 112)
            waiting = action.name == self._waiting
            label = "Press a key" if waiting else self._map.cap(action.name)
            wait = partial(setattr, self, "_waiting", action.name)
            cap = line.left, line.top, 110, line.height
            self.ui.button(canvas, f"{action.label} key", cap, wait, primary=waiting, label=label)
        self.footer(canvas, Choice("Done", self.back), Choice("Reset these keys", self._reset))
        self._pager.draw(canvas, self.ui, (WIDTH - 280, 30, 240, 44))

    def _reset(self) -> None:
        detail = f"The keys that you chose under “{self._heading}” will be forgotten."
        self.app.ask("Reset these keys?", detail, Choice("Reset", self._map.reset))

    def _bind(self, action: str, key: int) -> None:
        keys, labels = self._map, {it.name: it.label for it in self._map.actions}
        other = keys.action(key)
        keys.bind(action, key)
        if other and other != action:
            self.app.notify(f"“{labels[other]}” had that key. It now has {keys.cap(other)}.")
        for heading, (rival, _) in self._maps.items():
            if (keys is STAGE_KEYS) != (rival is STAGE_KEYS) and rival.action(key):
                where = heading if keys is STAGE_KEYS else self._heading
                self.app.notify(
                    f"{key_name(key)} has two uses in {where}. Its own use comes first."
                )
