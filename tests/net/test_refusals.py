"""Each thing that a client may get wrong, and that the match outlives it."""

import contextlib
import secrets
import socket
from unittest import mock

import pytest
from lobbies import PATIENCE, eventually
from websockets.exceptions import ConnectionClosed, InvalidStatus

from playfield.net import guards
from playfield.net.server import room, server

SHORT = {"time_limit": 4}  # 20 steps


def refusal(guest):
    message = guest.until("refusal")
    assert message["text"].isprintable() and message["text"].endswith((".", "?"))
    return message["reason"]


def close_code(guest):
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            guest.read()
    return closed.value.rcvd.code


@pytest.fixture
def match(lobby, guest):
    """A match with two players and an observer. One player sits tight, and finishes it after."""
    host = lobby(config=SHORT, players=2, fast=True)
    host.observer = guest(host).enter("Olga", role="observer")
    steady, host.player = (guest(host).enter(name, program=True) for name in ("Ada", "Mal"))
    yield host
    host.player.vanish()
    result = steady.play_out()
    assert result["steps"] == 20 and result["seats"]["survivor_0"]["stood_in"] == 0
    assert host.observer.until("result")["result"] == result


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"secret": "00" * 11}, "code"),
        ({"secret": "ü"}, "malformed"),
        ({"protocol": 1, "replays": True}, "version"),
        ({"name": "\x1b]0;owned\x07"}, "nickname"),
        ({"name": "n" * 500}, "nickname"),
        ({}, "in-match"),
        ({"role": "observer"}, "in-match"),
        ({"tickets": ["f" * 32], "takeover": True}, "in-match"),
    ],
)
def test_a_bad_hello_is_refused_and_learns_nothing(match, guest, fields, reason):
    stranger = guest(match).hello(**fields)
    assert refusal(stranger) == reason
    assert close_code(stranger) == 1000 and len(stranger.heard) == 1


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("{", "malformed"),
        ("[" * 2000, "malformed"),
        (b"\0\1", "malformed"),
        ('{"type":"act","step":0,"action":[0,0,0,0],"seat":4}', "malformed"),
        ('{"type":"act","step":0,"action":[99,0,0,0]}', "action"),
        ('{"type":"act","step":0,"action":[]}', "action"),
        ('{"type":"act","step":0,"agent":"/etc/passwd"}', "malformed"),
        ('{"type":"act","step":0,"agent":"pretrained"}', "action"),
        ('{"type":"role","role":"observer"}', "in-match"),
        ('{"type":"start"}', "in-match"),
    ],
    ids=lambda it: ascii(it[:48]),
)
def test_a_bad_message_is_refused_and_its_sender_keeps_the_seat(match, text, reason):
    match.player.connection.send(text)
    assert refusal(match.player) == reason
    assert [it.connected for it in match.server.room.members] == [True] * 3


def test_an_observer_cannot_act(match):
    match.observer.say("act", step=0, action=[1, 0, 0, 0])
    assert refusal(match.observer) == "observer"


@pytest.mark.parametrize("size", [2049, 1 << 20])
def test_an_oversized_message_ends_its_connection(match, size):
    with contextlib.suppress(ConnectionClosed):
        match.player.connection.send("x" * size)
    assert close_code(match.player) == 1009


def test_a_flood_of_messages_ends_its_connection(match):
    with contextlib.suppress(ConnectionClosed):
        for _ in range(1500):
            match.player.say("act", step=0, agent="idle")
    assert refusal(match.player) == "too-frequent"


@pytest.mark.parametrize(
    ("frames", "reason"),
    [
        (b"\x8a\x80\0\0\0\0" * 30_000, "too-frequent"),
        (b"\x01\x80\0\0\0\0" + b"\x00\x80\0\0\0\0" * 9, "malformed"),
    ],
    ids=["pongs", "empty fragments"],
)
def test_a_flood_below_the_level_of_messages_does_too(match, frames, reason):
    match.player.connection.socket.sendall(frames)
    assert refusal(match.player) == reason


def test_nothing_is_ever_inflated(match):
    assert (
        "permessage-deflate" in match.player.connection.request.headers["Sec-WebSocket-Extensions"]
    )
    assert match.player.connection.protocol.extensions == []
    match.player.connection.socket.sendall(b"\xc1\x82\0\0\0\0\x03\x00")  # marked as compressed
    assert close_code(match.player) == 1002


def test_a_web_page_cannot_connect(match, guest):
    with pytest.raises(InvalidStatus, match="403"):
        guest(match, origin="https://example.org")


def test_idle_connections_bar_nobody_and_do_not_add_up(lobby, guest, monkeypatch):
    monkeypatch.setattr(guards, "MOST_STRANGERS", 8)
    monkeypatch.setattr(server, "GREETING_SECONDS", PATIENCE)
    host = lobby()
    first = guest(host).enter("Ada")
    with contextlib.ExitStack() as stack:
        place = host.code.host, host.code.port
        idle = [stack.enter_context(socket.create_connection(place, PATIENCE)) for _ in range(40)]
        guest(host).enter("Bo")
        assert idle[0].recv(1) == b""
        eventually(lambda: len(host.server._connections._all) <= 8 + 2)
    first.until("lobby", lambda it: len(it["members"]) == 2)


def test_a_connection_that_says_nothing_is_sent_away(lobby, guest, monkeypatch):
    host = lobby()
    guest(host).enter()  # so that the server has read its time for handshakes
    monkeypatch.setattr(server, "GREETING_SECONDS", 0.05)
    assert refusal(guest(host)) == "idle"


def test_the_secret_is_compared_in_constant_time(lobby, guest):
    host = lobby()
    with mock.patch("secrets.compare_digest", wraps=secrets.compare_digest) as compare:
        assert refusal(guest(host).hello(secret="ab")) == "code"
    compare.assert_called_once_with("ab", host.code.secret.hex())


def test_a_full_lobby(lobby, guest, monkeypatch):
    monkeypatch.setattr(room, "MAX_OBSERVERS", 1)
    host = lobby(config={"survivors": 1})
    guest(host).enter(role="doctor")
    assert refusal(guest(host).hello(role="doctor")) == "full"
    survivor = guest(host).enter()
    assert refusal(guest(host).hello(program=True)) == "full"
    survivor.say("role", role="doctor")
    assert refusal(survivor) == "full"
    survivor.say("role", role="docter")
    assert "Did you mean 'doctor'?" in survivor.until("refusal")["text"]
    members = guest(host).enter(ready=False).until("lobby")["members"]
    seated = [(it["name"], it["role"]) for it in members]
    assert seated == [("Guest", "doctor"), ("Guest 2", "survivor"), ("Guest 3", "observer")]
    assert refusal(guest(host).hello()) == "full"


def test_only_the_creator_starts_and_only_when_all_are_ready(lobby, guest):
    host = lobby("survival", with_creator=True)
    early = guest(host).enter("Bo")
    creator = guest(host).enter("Ada", tickets=[host.creator_ticket])
    early.say("start")
    assert refusal(early) == "not-creator"
    early.say("role", role="observer")  # a change of role takes back the ready
    creator.until("lobby", lambda it: not it["members"][0]["ready"])
    creator.say("start")
    assert creator.until("refusal")["text"] == "Not everyone is ready: Bo."
    early.say("ready", ready=True)
    creator.until("lobby", lambda it: it["members"][0]["ready"])
    creator.say("start")
    assert (creator.until("begin")["seat"], early.until("begin")["seat"]) == (0, None)


def test_with_no_creator_named_the_first_person_starts(lobby, guest):
    host = lobby("survival")
    program, person = guest(host).enter(program=True), guest(host).enter()
    program.say("start")
    assert refusal(program) == "not-creator"
    person.say("start")
    assert program.until("begin")["names"][:3] == ["Guest", "Guest 2", ""]
