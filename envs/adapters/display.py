"""The render modes. Drawing lives in `render/`, and is imported only when it is first used."""

import importlib
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import gymnasium

from ...core import providers
from ...core.engine.follower import Follower
from ...core.errors import MissingExtraError, check_choice
from ...core.registry import Entry

if TYPE_CHECKING:
    from ...core.engine.match import Match

RENDER_MODES = ["human", "rgb_array", "ansi"]


class Display:
    """Shows `describe()` views of one game in one mode."""

    def __init__(self, entry: Entry, mode: str | None) -> None:
        self.entry = entry
        self.mode = None if mode is None else check_choice("render_mode", mode, RENDER_MODES)
        self._screen: Any = None
        self._follower: Any = None
        _show_wrapped_envs()

    @property
    def screen(self) -> Any:
        """The `Screen` behind the two picture modes."""
        if self._screen is None:
            self._screen = providers.open_screen(self.entry.render_package, self.mode == "human")
        return self._screen

    def view_for(self, describe: Callable[[Any], Any], seat: str | int | None) -> dict[str, Any]:
        """What the picture for `seat` shows. An open board shows all, with the seat as `focus`."""
        return describe(None) | {"focus": seat} if self.entry.open_board else describe(seat)

    def show(self, view: dict[str, Any]) -> Any:
        """A string for `ansi`, a frame for `rgb_array`, and None for `human`."""
        if self.mode == "ansi":
            return importlib.import_module(f"{self.entry.render_package}.text").draw(view)
        return self.screen.show(view)

    def follow(self, match: "Match", seat: str | int | None) -> Any:
        """Shows a match as it stands. A window also plays out each tick of its last step."""
        if self.mode == "human" and self.screen.viewpoint:
            return self.show(self.screen.viewpoint())
        if self.mode != "human" or not self.screen.stage.kind.real_time:
            return self.show(self.view_for(match.describe, seat))
        self._follower = self._follower or Follower()
        for view in self._follower.views(match, seat):
            self.show(view)
        return None

    def png(self, match: "Match") -> bytes | None:
        """A picture of `match` in any mode, or None before a reset or with no way to draw."""
        if not match.engine.started:
            return None
        try:
            screen = providers.open_screen(self.entry.render_package, False)
        except MissingExtraError:
            return None
        return screen.png(self.view_for(match.describe, match.engine.seat))

    def cut(self) -> None:
        """The next view does not follow from the last, so nothing should move between them."""
        if self._screen is not None:
            self._screen.stage.clear()

    def close(self) -> None:
        if self._screen is not None:
            self._screen.close()
            self._screen = None

    def __getstate__(self) -> dict[str, Any]:
        """A copy opens a window of its own."""
        return {**self.__dict__, "_screen": None, "_follower": None}


def _show_wrapped_envs() -> None:
    """`gymnasium.make` wraps an env, and a wrapper hides `_repr_png_` from a notebook."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell and gymnasium.Wrapper not in (pngs := shell.display_formatter.formatters["image/png"]):
        pngs.for_type(gymnasium.Wrapper, _png_of_wrapped)


def _png_of_wrapped(wrapper: gymnasium.Wrapper) -> bytes | None:
    owner = next((it for it in (wrapper, wrapper.unwrapped) if hasattr(it, "_repr_png_")), None)
    return getattr(owner, "_repr_png_", lambda: None)()
