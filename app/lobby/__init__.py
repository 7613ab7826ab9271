"""The lobby's screens. They load when first opened, because they need the `net` extra.

`records` loads no pygame, so that `playfield host` can use it.
"""

from typing import TYPE_CHECKING

from ...core.errors import import_part

if TYPE_CHECKING:
    from ..shell.page import Page
    from ..shell.shell import App


def create_page(app: "App") -> "Page":
    return import_part("app.lobby.create").CreatePage(app)


def join_page(app: "App") -> "Page":
    return import_part("app.lobby.join").JoinPage(app)
