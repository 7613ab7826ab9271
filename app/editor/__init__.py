"""The level editor. Each game's own part is described in `render/level_editor.py`."""
