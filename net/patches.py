"""A view as its difference from the last, so that what does not change is sent once.

A patch has a key for each item that changed. `[value]` replaces the item, and an object patches it
in turn. The keys of a list's patch are indexes.
"""

from typing import Any

from pydantic_core import to_json

from .messages import MAX_NEWS, RefusedError

View = dict[str, Any]

_LONGEST_STRING = 256
_LARGEST_NUMBER = 1 << 31
_DEEPEST = 16


def difference(old: Any, new: Any) -> Any:
    """A patch from `old` to `new`, or `[new]` where their shapes differ."""
    if isinstance(new, dict) and isinstance(old, dict) and old.keys() == new.keys():
        return {key: difference(old[key], it) for key, it in new.items() if it != old[key]}
    if isinstance(new, list) and isinstance(old, list) and len(old) == len(new):
        return {str(at): difference(old[at], it) for at, it in enumerate(new) if it != old[at]}
    return [new]


def patched(old: Any, patch: Any) -> Any:
    """A new value that shares what did not change. `old` stays as it was."""
    if isinstance(patch, list):
        (new,) = patch
        return new
    new = old.copy()
    for key, change in patch.items():
        place = int(key) if isinstance(old, list) else key
        new[place] = patched(old[place], change)
    return new


class Mirror:
    """A client's copy of its view. Whatever the server sends, it stays bounded."""

    def __init__(self) -> None:
        self._view: View | None = None
        self._added = 0  # bytes of patches since the view was last measured

    def update(self, whole: View | None, patch: View | None, size: int) -> View:
        _check_bounds(patch if whole is None else whole)
        try:
            view = patched(self._view, patch) if whole is None else whole
        except (AttributeError, LookupError, TypeError, ValueError):
            raise RefusedError("malformed", "A patch does not fit the view.") from None
        self._view, self._added = view, self._added + size
        if self._added > MAX_NEWS:
            self._added = 0
            if len(to_json(view)) > MAX_NEWS:
                raise RefusedError("oversized", "The view has grown past any game's.")
        return view


def _check_bounds(data: Any) -> None:
    layer = [data]
    for _ in range(_DEEPEST):
        below = []
        for item in layer:
            if isinstance(item, dict | list):
                below += item.values() if isinstance(item, dict) else item
            elif isinstance(item, str):
                if len(item) > _LONGEST_STRING:
                    raise RefusedError("oversized", "A view holds too long a text.")
            elif item is not None and not abs(item) < _LARGEST_NUMBER:
                raise RefusedError("oversized", "A view holds too large a number.")
        if not (layer := below):
            return
    raise RefusedError("oversized", "A view is nested too deep.")
