"""Draws a game's `describe()` view, and turns mouse and keys into actions."""
