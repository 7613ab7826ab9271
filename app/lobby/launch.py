"""Opens the app straight at a lobby, for `playfield join`."""

from ...net.codes import Code
from .. import launch
from .join import enter


def join_in_window(code: Code, name: str | None, role: str | None) -> None:
    launch.main(lambda app: enter(app, code, name or app.settings.nickname, role))
