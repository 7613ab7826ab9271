"""Opens the app."""

from .shell import App
from .title import Title


def open_app() -> App:
    app = App()
    app.push(Title(app))
    return app
