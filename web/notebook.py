"""A window in the output of a notebook's cell."""

import html
import time
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from ..net.messages import RefusedError
from ..render.stage.screen import png_of
from .pages import Page, PageWindow, advice_for

LOADING_SECONDS = 4.0  # for which a game with no player waits for its page

_FRAME = """\
<iframe src="{url}" title="{title}" allow="autoplay; fullscreen; clipboard-read; clipboard-write"
 style="width: 100%; max-width: 960px; aspect-ratio: 16 / 9; border: 0"></iframe>
<div style="font-size: small">
<a href="{url}" target="_blank" rel="noreferrer">Open in a new tab</a>.
 {advice}</div>"""


class CellWindow(PageWindow):
    """Shows itself in whichever cell is running, and leaves a still picture in the one before.

    Only a person's game waits for the page, so a notebook also runs with no browser.
    """

    def __init__(self, title: str, page: Page) -> None:
        super().__init__(title, page)
        self._cell: int | None = None
        self._output: Any = None

    def wait(self) -> float:
        self.pauses = self.has_player
        if (cell := getattr(get_ipython(), "execution_count", 0)) != self._cell:
            self._cell = cell
            self._move_here()
        return super().wait()

    def close(self) -> None:
        super().close()
        self._leave_still()
        self.page.server.remove(self.page.find)
        if tab := self.page.tab:
            self.page.server.call_soon(tab.expel, RefusedError("closed", "The game has ended."))

    def _move_here(self) -> None:
        self._leave_still()
        url, moved_at, before = self.page.url, time.monotonic(), self.page.tab
        fields = {"url": url, "title": self.title, "advice": advice_for(self.page.server)}
        frame = _FRAME.format_map({key: html.escape(text) for key, text in fields.items()})
        shown = {"text/html": frame, "text/plain": f"Open {url} in a browser."}
        self._output = display(shown, raw=True, display_id=True)
        while self.page.tab in (None, before) and time.monotonic() < moved_at + LOADING_SECONDS:
            time.sleep(0.05)

    def _leave_still(self) -> None:
        """A saved notebook then keeps a picture, and not a dead link."""
        if self._output is not None:
            still = {"image/png": png_of(self.surface), "text/plain": self.title}
            self._output.update(still, raw=True, metadata={"image/png": {"width": 960}})
            self._output = None
