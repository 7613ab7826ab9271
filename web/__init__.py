"""Shows any window's pictures in a browser, and brings its mouse, keys and touches back.

| Module | Job |
|---|---|
| `server` | Serves `page/` and the WebSocket, to those who have the link |
| `window` | A window whose pictures go to a page, as `pictures` encodes them |
| `messages`, `events` | What a page sends, and the pygame events that it becomes |
| `pages`, `notebook` | Pages for this process's own windows |
| `workers`, `worker` | A process for each viewer: a lobby's guests, and those who watch training |
"""

from .. import render  # noqa: F401  (sets SDL's options before pygame is imported)
