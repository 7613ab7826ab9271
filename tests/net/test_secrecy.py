"""What a seat is sent, set against the game as its replay gives it."""

import base64
import json
import secrets
from unittest import mock

import numpy as np
import pytest
from lobbies import setup_of

from playfield.core.files.replays import Replay
from playfield.net.messages import Act
from playfield.net.patches import patched
from playfield.net.server.host import Played
from playfield.net.server.match import LobbyMatch
from playfield.net.server.room import Member

GAMES = {"plague-doctor": {"time_limit": 24}, "survival": {"step_limit": 60}}
FRAME_KEYS = {"type", "step", "view", "patch", "observation", "mask", "acted", "wait", "over"}


def replay_of(host):
    return Replay.load(next(it for it in host.notices() if isinstance(it, Played)).replay)


def frames_of(guest):
    """By step, each with its whole view."""
    frames, view = {}, None
    for message in map(json.loads, guest.heard):
        if message["type"] == "frame":
            assert message.keys() <= FRAME_KEYS
            view = patched(view, message["patch"]) if "patch" in message else message.get("view")
            frames[message["step"]] = message | {"view": view}
    return frames


@pytest.mark.parametrize("game", GAMES)
def test_a_seat_gets_its_own_view_and_an_observer_everything(lobby, guest, game):
    host = lobby(game, GAMES[game], players=1, fast=True, matches=1)
    observer = guest(host, max_queue=None).enter(role="observer")
    player = guest(host).enter(program=True)
    result = player.play_out()
    observer.until("result")
    own, whole, differed = frames_of(player), frames_of(observer), 0
    for match in replay_of(host).play():
        if match.steps in own:
            assert own[match.steps]["view"] == match.describe(0)
        if match.steps in whole:
            assert whole[match.steps]["view"] == match.describe()
        differed += match.describe(0) != match.describe()
    assert differed and len(own) > 1 and len(whole) > 1 and result["steps"] in own
    assert sum('"view"' in text for text in player.heard) == 1
    static = {"plague-doctor": '"rows"', "survival": '"effects"'}[game]
    assert sum(static in text for text in player.heard) == 1
    for heard in (player.heard, observer.heard):
        seed = result["seed"]
        spellings = (str(seed), str(seed - (1 << 64)), f"{seed:x}", "seed")
        assert not any(word in text for text in heard[:-1] for word in spellings)
        assert str(seed) in heard[-1]


def test_a_trained_program_gets_its_own_observation_and_no_view(lobby, guest):
    host = lobby(config={"time_limit": 4}, players=1, fast=True, matches=1)
    player = guest(host).enter(role="doctor", program=True, observations=True)
    player.play_out()
    frames = frames_of(player)
    for match in replay_of(host).play():
        frame, (observations, masks) = frames[match.steps], match.observe()
        sent = np.frombuffer(base64.b64decode(frame["observation"]), "<f4")
        assert (sent == observations[4]).all() and frame["mask"] == masks[4].tolist()
        assert frame["view"] is None


@pytest.mark.parametrize("observations", [False, True])
def test_moving_an_unseen_player_changes_nothing_that_a_seat_is_sent(observations):
    member = Member(0, "Doc", "doctor", observations=observations, seat=4)
    observer = Member(1, "Olga", "observer")
    sent = []
    for shift in (0, 40):
        with mock.patch("secrets.randbits", return_value=5):
            table = LobbyMatch(setup_of(), [member], {"survivor": "idle"}, fast=False)
        assert [it["seat"] for it in table.match.describe(4)["figures"]] == [4]
        table.match.state.players[1].x += shift
        table.step()
        sent.append((table.frame_for(member), table.frame_for(observer)))
    assert sent[0][0] == sent[1][0]
    assert sent[0][1] != sent[1][1]


def test_a_set_scene_does_not_tell_where_the_others_start(lobby, guest):
    heroes = [{"x": 0, "y": 0}, {"x": 15, "y": 15, "power": 777_123}]
    host = lobby("survival", {"heroes": heroes, "step_limit": 2}, players=1, fast=True)
    player = guest(host).enter(program=True)
    player.play_out()
    assert not any("777123" in text for text in player.heard)


def test_each_match_draws_its_seed_from_the_system(lobby, guest):
    host = lobby("survival", {"step_limit": 2}, players=1, fast=True)
    player, drawn = guest(host).enter(program=True, ready=False), []

    def draw(bits):
        drawn.append(secrets.SystemRandom().getrandbits(bits))
        assert bits == 64
        return drawn[-1]

    with mock.patch("secrets.randbits", draw):
        seeds = [player.say("ready", ready=True) or player.play_out()["seed"] for _ in range(3)]
    assert seeds == drawn


def test_a_dead_hero_holds_nobody_up_and_sees_no_more_while_its_team_plays():
    row = [{"x": x, "y": 0, "power": power} for x, power in ((0, 1), (9, 5), (1, 5), (15, 5))]
    setup = setup_of("survival", heroes=row, teams=2, shuffle_turns=False)
    member = Member(0, "Ada", "team-1", seat=0)
    match = LobbyMatch(setup, [member], {"hero": "wanderer"}, fast=False)
    match.receive(member, Act(step=0, action=[2]))
    match.step()
    frame = match.frame_for(member)
    assert frame["over"] and not match.awaited() and match.match.playing[0]
    assert [it["x"] for it in frame["view"]["heroes"][1:]] == [None] * 3
