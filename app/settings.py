"""The Settings page."""

from ..render import sound
from ..render.canvas import Canvas
from ..render.overlays import Choice
from ..render.sound import MAX_VOLUME, speaker
from .form import Form
from .page import Page
from .store import LONGEST_NAME, plain_name
from .textfield import TextField


def turn_volume(volume: int) -> None:
    speaker.volume = volume
    speaker.play(sound.COIN)


class SettingsPage(Page):
    title = "Settings"

    def begin(self) -> None:
        self._nickname = TextField(self.app.settings.nickname, LONGEST_NAME, "Player")

    def draw(self, canvas: Canvas) -> None:
        form = Form(canvas, self.ui, (290, 190, 700, 290))
        form.slider("Volume", speaker.volume, MAX_VOLUME, turn_volume)
        form.text("Nickname", self._nickname)
        form.switch("Full screen", self.app.window.fullscreen, self._set_fullscreen)
        form.note(f"Settings, progress and replays are kept in\n{self.app.folder}")
        self.footer(canvas, Choice("Done", self.back))

    def leave(self) -> None:
        if (nickname := plain_name(self._nickname.text)) != self.app.settings.nickname:
            self.app.change_settings(nickname=nickname)

    def _set_fullscreen(self, wanted: bool) -> None:
        self.app.window.fullscreen = wanted
