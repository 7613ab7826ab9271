"""The Settings page."""

from collections.abc import Callable
from functools import partial

from ...render import sound
from ...render.canvas import Canvas
from ...render.preferences import preferences
from ...render.sound import MAX_VOLUME, speaker
from ...render.stage.overlays import Choice
from ..shell.page import Page
from ..shell.store import LONGEST_NAME, plain_name
from ..widgets.form import Form
from ..widgets.textfield import TextField
from .keys_page import KeysPage, find_key_maps


def turn_volume(volume: int) -> None:
    speaker.volume = volume
    speaker.play(sound.COIN)


def preference_sliders() -> list[tuple[str, int, int, Callable[[int], None]]]:
    """Each has a label, a value, the most that it can be, and what changes it."""
    return [
        (label, getattr(preferences, name), preferences.MOST, partial(setattr, preferences, name))
        for label, name in (("Mouse speed", "mouse_speed"), ("Brightness", "brightness"))
    ]


class SettingsPage(Page):
    title = "Settings"

    def begin(self) -> None:
        self._nickname = TextField(self.app.settings.nickname, LONGEST_NAME, "Player")

    def draw(self, canvas: Canvas) -> None:
        form = Form(canvas, self.ui, (290, 140, 700, 440))
        form.slider("Volume", speaker.volume, MAX_VOLUME, turn_volume)
        form.text("Nickname", self._nickname)
        form.switch("Full screen", self.app.window.fullscreen, self._set_fullscreen)
        for slider in preference_sliders():
            form.slider(*slider)
        form.note(
            "Mouse speed is for looking about in the first person. Brightness is for the dark."
        )
        form.note(f"Settings, progress and replays are kept in\n{self.app.folder}")
        self.footer(canvas, Choice("Done", self.back), Choice("Change keys", self._open_keys))

    def keep(self) -> None:
        if (nickname := plain_name(self._nickname.text)) != self.app.settings.nickname:
            self.app.change_settings(nickname=nickname)

    def _open_keys(self) -> None:
        app = self.app
        app.work("Loading the games", find_key_maps, lambda maps: app.push(KeysPage(app, maps)), "")

    def _set_fullscreen(self, wanted: bool) -> None:
        self.app.window.fullscreen = wanted
