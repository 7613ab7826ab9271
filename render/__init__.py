"""Draws `describe()` views, turns mouse and keys into actions, and makes sound."""

import os

# Every module that imports pygame is below this one, so these come first.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")  # or SDL would swallow a script's SIGTERM
