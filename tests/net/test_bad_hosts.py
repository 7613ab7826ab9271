"""A client before a server of the test's own, which sends nonsense."""

import contextlib
import http
import json
import socket
import threading

import pytest
from lobbies import next_event
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from playfield.net.client.client import Client, Ended
from playfield.net.codes import Code
from playfield.net.messages import MAX_NEWS, Lobby

WELCOME = {"type": "welcome", "protocol": 2, "game": "survival", "game_version": 0, "member": 0}
WELCOME |= {"ticket": "a", "seats": ["hero_0"], "choices": [4], "layout": {"a": [1]}, "rules": {}}
WELCOME["name"] = "Ada"
BEGIN = {"type": "begin", "seat": 0, "names": ["Ada"], "lockstep": True}
FRAME = {"type": "frame", "step": 0}


@contextlib.contextmanager
def host_that_says(*lines, **options):
    def talk(connection):
        with contextlib.suppress(ConnectionClosed):
            connection.recv()
            for line in lines:
                connection.send(json.dumps(line) if isinstance(line, dict) else line)
            connection.recv()

    with serve(talk, "127.0.0.1", 0, **options) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield Code("127.0.0.1", server.socket.getsockname()[1])


def ending(code):
    with Client(code, "Ada") as client:
        ended = next_event(client, Ended)
    assert ended.text.isprintable() and len(ended.text) <= 400
    return ended


@pytest.mark.parametrize(
    "lines",
    [
        ["<html>"],
        [b"\xff"],
        [FRAME],
        [WELCOME, WELCOME],
        [WELCOME | {"ticket": "../../x"}],
        [WELCOME, "[" * 100_000],
        [WELCOME, " " * (MAX_NEWS + 1)],
        [WELCOME, FRAME | {"view": {}}],
        [WELCOME, BEGIN | {"seat": 1}],
        [WELCOME, BEGIN, FRAME],
        [WELCOME, BEGIN, FRAME | {"patch": {"a": [1]}}],
        [WELCOME, BEGIN, FRAME | {"view": {"a": [1]}}, FRAME | {"patch": {"a": {"7": [0]}}}],
        [WELCOME, BEGIN, FRAME | {"view": {"width": 10**12}}],
        [WELCOME, BEGIN, FRAME | {"view": {"name": "x" * 5000}}],
        [WELCOME, {"type": "result", "result": {"game": "\x1b[2J"}}],
    ],
)
def test_nonsense_ends_the_visit_with_a_clear_word(lines):
    with host_that_says(*lines) as code:
        assert ending(code).text.startswith("The host sent nonsense")


@pytest.mark.parametrize("change", [{"protocol": 1}, {"game_version": 9}, {"game": "chess"}])
def test_another_version_is_refused(change):
    with host_that_says(WELCOME | change) as code:
        reason, text = ending(code)
    assert reason == "version" and text.endswith("Install the same Playfield on both machines.")


def test_a_hosts_words_cannot_drive_the_terminal():
    member = {"member": 0, "name": "\x1b[31mAda\r\n", "role": "hero"}
    member |= dict.fromkeys(("ready", "program", "connected", "playing"), False)
    lobby = {"type": "lobby", "phase": "waiting", "creator": None, "players": None, "agent": ""}
    refusal = {"type": "refusal", "reason": "x", "text": "\x1b]0;\x07" + "no" * 999, "final": True}
    lines = WELCOME, lobby | {"members": [member]}, refusal
    with host_that_says(*lines) as code, Client(code, "Ada") as client:
        assert next_event(client, Lobby).members[0].name == "[31mAda"
        assert next_event(client, Ended).text == "]0; " + "no" * 197 + "n"


def test_a_redirect_is_not_followed():
    with socket.create_server(("127.0.0.1", 0)) as elsewhere:

        def redirect(connection, request):
            response = connection.respond(http.HTTPStatus.FOUND, "")
            response.headers["Location"] = f"ws://127.0.0.1:{elsewhere.getsockname()[1]}/"
            return response

        with host_that_says(process_request=redirect) as code:
            assert "is not a lobby" in ending(code).text
        elsewhere.setblocking(False)
        with pytest.raises(BlockingIOError):
            elsewhere.accept()


def test_a_closed_port_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        code = Code(*unused.getsockname())
        assert ending(code).text.startswith(f"No lobby answers at {code.place}")
