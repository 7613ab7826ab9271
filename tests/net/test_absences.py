"""Players who drop, stall or fall silent, and hosts who go."""

import contextlib
import socket

import pytest
from lobbies import SlowLine, eventually, next_event, setup_of

from playfield.core.errors import InputError
from playfield.core.files.replays import Replay
from playfield.net.client.client import Client, Ended, Interrupted
from playfield.net.codes import Code
from playfield.net.folders import Tickets
from playfield.net.messages import Act, Begin, Frame, Lobby, Ready, Result
from playfield.net.server import links
from playfield.net.server.host import Played
from playfield.net.server.match import LobbyMatch
from playfield.net.server.room import Member

SHORT = {"time_limit": 8}  # 40 steps


def played(host):
    return next(notice for notice in host.notices() if isinstance(notice, Played))


def test_the_bot_stands_in_until_a_player_comes_back(lobby, guest):
    host = lobby(config=SHORT, players=2, fast=True, matches=1)
    steady = guest(host).enter("Ada", program=True)
    doctor = guest(host).enter("Bo", role="doctor", program=True)
    doctor.vanish()
    steady.play_out(steps=10)
    back = guest(host).hello(
        "Bo", role="observer", program=True, tickets=[doctor.welcome["ticket"]]
    )
    assert back.until("begin")["seat"] == 4
    frame = back.until("frame")
    assert (frame["step"], frame["view"]["seat"]) == (10, 4)
    for step in range(10, 40):
        steady.say("act", step=step, agent="scripted")
        back.say("act", step=step, action=[0, 7, 0, 0])
        for player in (steady, back):
            player.until("frame")
    assert back.until("result")["result"]["seats"]["doctor_0"]["stood_in"] == 10
    replay = Replay.load(played(host).replay)
    for match in replay.play():
        if match.steps < 40:
            taken = memoryview(replay.steps[match.steps][1]).cast("q").tolist()[-4:]
            assert taken == (
                [0, 7, 0, 0] if match.steps >= 10 else list(match.suggest("scripted", 4))
            )


def test_a_client_mends_a_broken_connection_by_itself(lobby):
    host = lobby(players=1)
    with SlowLine(host.code) as line, Client(line.code, "Ada", "doctor") as client:
        next_event(client, Lobby)
        client.send(Ready(ready=True))
        before = next_event(client, Frame, lambda it: it.step > 2)
        line.cut()
        next_event(client, Interrupted)
        assert next_event(client, Begin).seat == 4
        after = next_event(client, Frame)
        assert after.step > before.step and after.view["village"] == before.view["village"]


def test_a_restarted_program_finds_its_ticket(lobby):
    host = lobby(players=1)
    with Client(host.code, "Ada", "doctor") as client:
        next_event(client, Lobby)
        client.send(Ready(ready=True))
        next_event(client, Begin)
        with Client(host.code, "Ada") as twin:  # the seat is in use, so it is not the twin's
            assert next_event(twin, Ended).reason == "in-match"
    eventually(lambda: not host.server.links)
    with Client(host.code, "Eve") as other:
        assert next_event(other, Ended).reason == "in-match"
    with Client(host.code, "Ada", "observer") as client:
        assert next_event(client, Begin).seat == 4


def test_a_ticket_replaces_a_connection_that_only_seems_alive(lobby, guest):
    host = lobby("survival", players=1)
    old = guest(host).enter()
    new = guest(host).hello(tickets=[old.welcome["ticket"]], takeover=True)
    assert old.until("refusal")["reason"] == "replaced"
    assert new.until("begin")["seat"] == 0
    new.say("act", step=0, action=[1])
    new.until("frame", lambda it: it["step"] == 1)


def test_a_stalled_client_holds_nobody_up_and_its_queue_is_bounded(lobby, guest, monkeypatch):
    monkeypatch.setattr(links, "_SOCKET_BUFFER", 1024)
    config = {
        "width": 40,
        "height": 40,
        "heroes": 40,
        "step_limit": 150,
        "power": 1,
        "health": 1000,
    }
    host = lobby("survival", config, players=2, fast=True, turn_seconds=0.3, agent="random")
    with socket.socket() as narrow:
        narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        narrow.connect((host.code.host, host.code.port))
        stalled = guest(host, sock=narrow, max_queue=1).enter("Olga", role="observer")
        guest(host, max_queue=1).enter("Mute", program=True)
        link = next(iter(host.server.links.values()))
        result = guest(host).enter("Ada", program=True).play_out()
        assert result["seats"]["hero_0"]["stood_in"] > 0
        assert 0 < len(link.waiting) <= 4 and link.transport.get_write_buffer_size() < 100_000
        assert stalled.until("result")["result"] == result
        assert len(stalled.heard) < result["steps"] / 2


def test_a_client_that_never_reads_its_refusals_is_dropped(lobby, guest):
    host = lobby("survival")
    deaf = guest(host).enter()
    link = next(iter(host.server.links.values()))
    error = links.RefusedError("malformed", "No.")
    link.loop.call_soon_threadsafe(lambda: [link.refuse(error) for _ in range(100)])
    assert deaf.until("refusal")["reason"] == "stalled"
    eventually(lambda: not host.server.room.members)


def test_when_the_host_closes_clients_hear_it_and_the_replay_is_kept(lobby):
    host = lobby(players=1)
    with Client(host.code, "Ada") as client:
        next_event(client, Lobby)
        client.send(Ready(ready=True))
        next_event(client, Frame, lambda it: it.step > 2)
        host.close()
        assert next_event(client, Ended) == ("closed", "The host closed the lobby.")
    outcome, path, _ = played(host)
    assert outcome is None and Replay.load(path).verify().steps > 2


def test_when_the_host_vanishes_clients_say_so(lobby):
    with contextlib.ExitStack() as stack:
        with SlowLine(lobby().code) as line:
            client = stack.enter_context(Client(line.code, "Ada"))
            next_event(client, Lobby)
        assert next_event(client, Ended) == ("gone", "The host has gone.")


def test_a_replay_that_cannot_go_where_it_was_asked_is_not_lost(lobby, guest, tmp_path):
    host = lobby("survival", {"step_limit": 2}, players=1, fast=True, record=tmp_path / "r")
    (tmp_path / "r").mkdir()
    guest(host).enter(program=True).play_out()
    _, path, problem = played(host)
    assert f"Cannot write {tmp_path}" in problem and Replay.load(path).verify()


@pytest.mark.parametrize("earlier", ["r[1].json", "r[1]-2.json"])
def test_a_recording_neither_replaces_nor_mixes_with_another(lobby, guest, tmp_path, earlier):
    terms = {"players": 1, "fast": True, "record": tmp_path / "r[1].json"}
    host = lobby("survival", {"step_limit": 2}, **terms)
    (tmp_path / earlier).write_text("earlier")
    with pytest.raises(InputError, match="is already there"):
        lobby("survival", **terms)
    player = guest(host).enter(program=True, ready=False)
    for _ in range(2):
        player.say("ready", ready=True)
        assert player.play_out()["seed"] == Replay.load(played(host).replay).origin
    assert (tmp_path / earlier).read_text() == "earlier"


@pytest.mark.parametrize("path", [".", "file/r.json"])
def test_a_path_that_cannot_take_a_replay_is_refused_before_any_match(lobby, tmp_path, path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=r"is a folder|Cannot write"):
        lobby("survival", record=tmp_path / path)


def test_a_replay_names_the_seats_that_one_agent_played(lobby, guest):
    config = {"heroes": 3, "step_limit": 1}
    host = lobby("survival", config, players=2, fast=True, agent="hunter")
    bot, person = guest(host).enter("Bot", program=True), guest(host).enter("Ada")
    person.until("frame")
    person.say("act", step=0, action=[0])
    bot.play_out()
    assert Replay.load(played(host).replay).players == [("scripted",), None, ("hunter",)]


def test_a_ticket_that_the_last_release_stored_is_found(data_folder):
    code = Code("127.0.0.1", 1, bytes(11))
    (data_folder / "tickets-1").mkdir(parents=True)
    (data_folder / "tickets-1" / f"62d45fa6dae177d3148ca2f1.{'a' * 32}").touch()
    assert Tickets(code).recall("Ada") == ["a" * 32]


def test_a_rematch_needs_everyone_to_be_ready_again(lobby):
    host = lobby("survival", {"step_limit": 1}, players=1)
    with Client(host.code, "Ada") as client:
        for _ in range(2):
            assert not next_event(client, Lobby, lambda it: it.phase == "waiting").members[0].ready
            client.send(Ready(ready=True))
            assert next_event(client, Frame).view["round"] == 0
            client.send(Act(step=0, action=[0]))
            assert next_event(client, Result).result.steps == 1


@pytest.fixture
def pair():
    return [Member(seat, "Ada", "", seat=seat) for seat in range(2)]


def test_in_turns_nobody_waits_twice_for_the_same_silence(pair):
    table = LobbyMatch(
        setup_of("survival", width=60, height=60, heroes=2, consumables=0), pair, {}, False
    )
    table.receive(pair[0], Act(step=0, action=[0]))
    assert table.awaited()
    table.step()  # the time ran out
    table.receive(pair[0], Act(step=1, action=[0]))
    assert not table.awaited()
    table.receive(pair[1], Act(step=0, action=[0]))  # too late to count, but a sign of life
    assert table.awaited()
    table.step()
    table.step()
    assert not any(map(table.is_playing, pair)) and table.awaited()


def test_a_hidden_tab_is_waited_for_only_while_nobody_else_looks(pair):
    observer = Member(2, "Olga", "observer")
    pair[0].away = pair[1].away = True
    table = LobbyMatch(setup_of("survival", heroes=2), [*pair, observer], {}, False)
    assert not table.awaited()
    observer.away = True
    assert table.awaited()


def test_a_match_that_everyone_has_left_waits_six_turns_for_them(pair):
    table = LobbyMatch(setup_of("survival", width=60, heroes=2, health=1000), pair, {}, False)
    for member in pair:
        member.connected = False
        table.set_away(member, True)
    assert [(table.awaited(), table.step())[0] for _ in range(7)] == [True] * 6 + [False]


def test_in_real_time_a_late_act_lingers_and_a_long_silence_calls_the_bot(pair):
    table = LobbyMatch(setup_of(), pair[:1], dict.fromkeys(("survivor", "doctor"), "idle"), False)
    table.receive(pair[0], Act(step=0, action=[3, 9, 1, 6]))
    taken = []
    for _ in range(31):
        table.step()
        taken.append(table.match.engine.actions[0, 0].tolist())
    assert taken == [[3, 9, 1, 6]] + [[3, 9, 1, 0]] * 30 and table.is_playing(pair[0])
    table.step()
    assert not table.is_playing(pair[0])


def test_a_burst_of_acts_loses_no_press_and_gains_no_speed(pair):
    table = LobbyMatch(setup_of(), pair[:1], dict.fromkeys(("survivor", "doctor"), "idle"), False)
    for number in range(1, 21):
        table.receive(pair[0], Act(step=0, action=[1, 0, 0, 6 * (number == 2)], number=number))
    acted = [table.step() or table.frame_for(pair[0])["acted"] for _ in range(5)]
    assert acted == [2, 17, 18, 19, 20] and table.match.describe(0)["tick"] == 5
