"""The WebSocket settings that both ends share."""

import logging
from typing import Any

PING_SECONDS = 5.0
TIMEOUT_SECONDS = 10.0  # for a pong, after which the other end counts as gone

# The library's log quotes what strangers send, and each failure reaches the user as a refusal.
_silent_logger = logging.Logger("playfield.net.wire", logging.CRITICAL + 1)

WIRE: dict[str, Any] = {
    "compression": None,  # patches are small already, and nothing can then be inflated
    "ping_interval": PING_SECONDS,
    "ping_timeout": TIMEOUT_SECONDS,
    "close_timeout": 1.0,
    "logger": _silent_logger,
}
