"""Fills in `core/providers.py`. Each function imports what it needs when it is first called."""

# In a checkout this file sits beside the subpackages, not above them as it does once installed.
# pyright: reportMissingImports=false

from typing import Any

from .core import providers
from .core.errors import MissingExtraError, import_part


def provide_all() -> None:
    providers.find_player, providers.open_screen = _find_player, _open_screen
    providers.replay_html, providers.open_page = _replay_html, _open_page


def _find_player(agent: Any, setup: Any, role: str) -> Any:
    from .agents.lookup import find_player

    return find_player(agent, setup, role)


def _open_screen(render_package: str, window: bool) -> Any:
    return import_part("render.stage.screen").Screen(render_package, window)


def _replay_html(replay: Any) -> str | None:
    try:
        return import_part("render.stage.films").film_html(replay)
    except MissingExtraError:
        return None


def _open_page(title: str) -> Any:
    return import_part("web.opening").open_page(title)
