"""Runs a game's scene in a window, on an array or into a GIF."""
