"""What a lobby does about idle guests, new options and replays."""

import pytest
from lobbies import eventually, next_event, setup_of

from playfield.app.lobby import records
from playfield.app.play.library import Library
from playfield.net.client.client import Client, Interrupted
from playfield.net.games import lobby_settings
from playfield.net.messages import Act, Begin, Choose, Frame, Lobby, Ready, Recording, Welcome
from playfield.net.server import server
from playfield.net.server.match_settings import MatchSettings
from playfield.net.server.room import Member, Room
from playfield.net.waiting import awaited
from playfield.scripts.common.lobby import LobbyLog

BRIEF = {"step_limit": 1}


def test_the_creator_removes_a_guest_and_nobody_else_can(lobby, guest):
    host = lobby("survival")
    creator, idle = guest(host).enter("Ada"), guest(host).enter("Bo", ready=False)
    idle.say("remove", member=creator.welcome["member"])
    assert idle.until("refusal")["reason"] == "not-creator"
    creator.say("remove", member=creator.welcome["member"])
    assert creator.until("refusal")["reason"] == "member"
    creator.say("remove", member=idle.welcome["member"])
    assert idle.until("refusal") | {"text": ""} == {
        "type": "refusal",
        "reason": "removed",
        "text": "",
        "final": True,
    }
    creator.say("start")
    assert creator.until("begin")["names"][:2] == ["Ada", ""]


@pytest.mark.parametrize("role", ["hero", "observer"])
def test_whoever_is_not_ready_sits_out_unseeing_and_plays_the_next(lobby, guest, role):
    host = lobby("survival", BRIEF)
    creator, idle = guest(host).enter("Ada"), guest(host).enter("Bo", ready=False, role=role)
    creator.say("start", force=True)
    assert idle.until("lobby", lambda it: it["phase"] == "playing")["members"][1]["sits_out"]
    assert [it["joined"] for it in creator.play_out()["seats"].values()].count(True) == 1
    idle.until("lobby", lambda it: it["phase"] == "waiting")
    assert not any(f'"type":"{it}"' in text for text in idle.heard for it in ("frame", "result"))
    idle.say("ready", ready=True)
    creator.say("ready", ready=True)
    creator.until("lobby", lambda it: all(member["ready"] for member in it["members"]))
    creator.say("start")
    assert idle.until("begin")["seat"] == (1 if role == "hero" else None)


def test_a_lobby_with_no_creator_starts_without_an_idle_observer(lobby, guest, monkeypatch):
    monkeypatch.setattr(server, "GRACE_SECONDS", 0.01)
    host = lobby("survival", BRIEF, players=1)
    guest(host).enter("Olga", ready=False, role="observer")
    assert guest(host).enter("Ada").play_out()["seats"]["hero_0"]["name"] == "Ada"


def test_a_lobby_says_what_it_waits_for(lobby, capsys):
    host, log = lobby("survival", players=2), LobbyLog()
    with Client(host.code, "Ada") as first, Client(host.code, "Olga", "observer"):
        next_event(first, Lobby)
        first.send(Ready(ready=True))
        log.tell(eventually(lambda: (it := host.server._lobby).members[1:] and it))
        assert "Waiting for 1 more player to join" in capsys.readouterr().err
        with Client(host.code, "Bo") as second:
            next_event(second, Lobby)
            second.send(Ready(ready=True))
            standing = next_event(second, Lobby, lambda it: it.grace)
    assert awaited(standing) == "Waiting up to 30 seconds for Olga to get ready."


def test_options_change_under_the_same_code(lobby):
    host = lobby(label="4 against 1")
    with Client(host.code, "Ada") as client:
        member = next_event(client, Welcome).member
        client.send(Choose(role="doctor"))
        client.send(Ready(ready=True))
        next_event(client, Lobby, lambda it: it.members[0].ready)
        host.change(MatchSettings.prepare(setup_of(survivors=1), "reckless", "1 against 1"))
        welcome = next_event(client, Welcome | Interrupted)
        assert (welcome.member, welcome.seats) == (member, ["survivor_0", "doctor_0"])
        now = next_event(client, Lobby)
    assert (now.label, now.agent) == ("1 against 1", "reckless")
    assert [(it.name, it.role, it.ready) for it in now.members] == [("Ada", "doctor", False)]


def test_with_fewer_seats_the_last_to_come_get_other_roles():
    room = Room(["survivor", "survivor", "survivor", "doctor"], None, None)
    room.members = [Member(number, "Ada", "survivor") for number in range(3)]
    room.reseat(["survivor", "doctor"])
    assert [it.role for it in room.members] == ["survivor", "doctor", "observer"]


def test_a_person_gets_the_replay_and_its_card_has_names(lobby, guest, tmp_path, monkeypatch):
    monkeypatch.setattr("secrets.randbits", lambda bits: 1)
    duel = [{"x": 0, "y": 0, "power": 1000}, {"x": 1, "y": 0, "health": 1}]
    host = lobby("survival", {"heroes": duel, "consumables": 0}, players=1, agent="wanderer")
    program = guest(host).enter("Watcher", role="observer", program=True)
    with Client(host.code, "山田\u3000太郎") as client:
        next_event(client, Lobby)
        client.send(Ready(ready=True))
        begin = next_event(client, Begin)
        while isinstance(event := next_event(client, Frame | Recording), Frame):
            client.send(Act(step=event.step, agent="hunter"))
    library = Library(tmp_path)
    records.keep(library, records.replay_from(event.text), begin.names, "../run", begin.seat)
    card = library.games()[0].card
    assert (card.label, card.outcome) == ("Lobby: 山田 太郎", "山田 太郎 wins")
    assert (card.names, card.players) == (["山田 太郎", ""], ["human", "scripted"])
    program.until("result")
    program.until("lobby")
    assert not any('"type":"replay"' in text for text in program.heard)


def test_no_bot_in_the_village_has_a_players_nickname():
    view = {"village": {"seats": ["survivor_0", "survivor_1", "doctor_0"]}}
    names = lobby_settings("plague-doctor").named(view, ["doctor 1", "", ""])["names"]
    assert names == ["doctor 1", "Survivor 2", "Doctor 1 (bot)"]
