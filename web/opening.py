"""Opens a window in a browser: in a tab, or in the output of a notebook's cell."""

import os

from ..core.errors import InputError
from ..render.stage.window import WEB_VARIABLE, in_notebook
from .pages import Page, PageWindow, free_page, running_server
from .window import BrowserWindow


def open_page(title: str) -> BrowserWindow:
    if os.environ.get(WEB_VARIABLE, "").strip() not in ("", "0", "1"):
        raise InputError(f"{WEB_VARIABLE} must be 1 or 0. A port goes in {WEB_VARIABLE}_PORT.")
    if in_notebook():
        from .notebook import CellWindow  # it needs IPython

        return CellWindow(title, Page(running_server()))
    return PageWindow(title, free_page())
