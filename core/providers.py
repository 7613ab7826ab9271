"""What a lower folder needs from a higher one.

Imports only run downward, so the root package puts a function under each of these names as it is
imported. They are in `api/providers.py`.
"""

from collections.abc import Callable
from typing import Any

# (agent, setup, role): who plays for an agent's name, such as a run folder.
find_player: Callable[[Any, Any, str], Any]
# (render package, whether it is a window): the `Screen` that draws a game.
open_screen: Callable[[str, bool], Any]
# (replay): a short film for a notebook, or None if the `render` extra is missing.
replay_html: Callable[[Any], str | None]
# (title): a window that is a page in a browser.
open_page: Callable[[str], Any]
