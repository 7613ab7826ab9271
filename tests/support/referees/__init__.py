"""Independent statements of what is legal: a module for each game, written from its rules.

Each has `legal(view, config)`, which gives the flat mask for a seat's `describe()` view without
calling any of the game's own rules.
"""
