"""A person's picture of a real-time match that is 100 ms away."""

import itertools
import math
import random
import time
from collections import deque
from unittest import mock

import pytest
from lobbies import SlowLine, next_event, setup_of

from playfield.envs.plague_doctor.state import Act as Deed
from playfield.net.client.client import Client
from playfield.net.client.playback import Playback
from playfield.net.games import lobby_settings
from playfield.net.messages import Frame, Lobby, Ready
from playfield.net.server.match import LobbyMatch
from playfield.net.server.room import Member

LOBBY = lobby_settings("plague-doctor")
WALK = 2.9 * 512 / 30  # a survivor's stride in a tick


def own(view):
    return next(it for it in view["figures"] if it["seat"] == view["seat"])


def place(view):
    return own(view)["x"], own(view)["y"]


class Line:
    """A table and a playback, with messages that take whole ticks each way and keep their order."""

    def __init__(self, seat, delay, jitter=0, seed=3, others="idle"):
        setup, self.member = setup_of(), Member(0, "Ada", "", seat=seat)
        with mock.patch("secrets.randbits", return_value=seed):
            self.table = LobbyMatch(
                setup, [self.member], {"survivor": others, "doctor": others}, False
            )
        first = Frame(**self.table.frame_for(self.member))
        self.playback = Playback(first, LOBBY.prediction(LOBBY.public_rules(setup), first.view))
        self._now, self._up, self._down = 0, deque(), deque()
        dice = random.Random(seed)
        self._due = lambda: self._now + delay + dice.randint(0, jitter)

    def tick(self, action):
        while self._down and self._down[0][0] <= self._now:
            self.playback.receive(self._down.popleft()[1])
        self._up.append((self._due(), self.playback.act(action)))
        while self._up and self._up[0][0] <= self._now:
            self.table.receive(self.member, self._up.popleft()[1])
        self.table.step()
        self._down.append((self._due(), Frame(**self.table.frame_for(self.member))))
        self._now += 1
        return self.playback.tick()


def twin_of(seat, seed=3):
    """The same match with no delay at all."""
    return Line(seat, 0, seed=seed).table


@pytest.mark.parametrize("seat", [0, 4])
def test_a_players_own_figure_is_where_it_would_be_with_no_delay(seat):
    line, twin, dice = Line(seat, delay=3), twin_of(seat).match, random.Random(1)
    for _ in range(20):
        action = [dice.randrange(9), dice.randrange(2, 34), int(dice.random() < 0.2), 0]
        for _ in range(dice.randrange(3, 20)):
            shown = line.tick(action)
            twin.engine.actions[0, seat] = action
            twin.step()
            wanted = twin.describe(seat)
            assert (place(shown), own(shown)["facing"]) == (place(wanted), own(wanted)["facing"])


def test_aim_and_hands_do_not_wait_for_the_server():
    """The bot plays a survivor's tasks, and its moves go through the slow line too."""
    line, twin, done = Line(0, delay=3), twin_of(0).match, set()
    for _ in range(900):
        action = twin.suggest("reckless", 0).tolist()
        action[2] = 0  # a view rounds the stamina
        twin.engine.actions[0, 0] = action
        twin.step()
        shown, wanted = line.tick(action)["you"], twin.describe(0)["you"]
        for key in ("acts", "aimed_item", "aimed_task", "slots", "hand"):
            assert shown[key] == wanted[key]
        done.add(action[3])
    assert {Deed.PICK_UP, Deed.USE} <= done


def test_with_jitter_the_picture_neither_stutters_nor_jumps():
    line = Line(0, delay=3, jitter=2, others="scripted")
    views = [line.tick([1 + tick // 15 % 8, 0, 0, 0]) for tick in range(240)]
    strides = [math.dist(place(a), place(b)) for a, b in itertools.pairwise(views)]
    ticks = [b["tick"] - a["tick"] for a, b in itertools.pairwise(views[45:])]
    assert max(strides) < 1.5 * WALK
    assert set(ticks) <= {0, 1, 2} and ticks.count(1) >= 0.98 * len(ticks)
    assert line.table.match.steps - views[-1]["tick"] <= 3 + 2 + 2


def test_a_whole_match_can_be_foreseen_through_blows_and_deaths():
    for seat in (0, 4):
        line, healths = Line(seat, delay=2, others="scripted"), set()
        while not line.table.match.ended and len(healths) < 5:
            view = line.tick(line.table.match.suggest("reckless", seat).tolist())
            LOBBY.check(view)
            healths.add(tuple(view["health"]))
        assert any(0 in it for it in healths)


def test_through_a_real_slow_line_moves_show_at_once_and_all_arrive(lobby):
    host = lobby(players=1, agent="idle")
    with SlowLine(host.code, delay=0.1) as line, Client(line.code, "Ada", "doctor") as client:
        next_event(client, Lobby)
        client.send(Ready(ready=True))
        first = next_event(client, Frame, lambda it: it.step > 0)
        rules = LOBBY.public_rules(host.server.match_settings.setup)
        playback = Playback(first, LOBBY.prediction(rules, first.view))
        for tick in itertools.count():
            for event in client.events():
                if isinstance(event, Frame):
                    playback.receive(event)
            heading = min(tick, 20)
            client.send(playback.act([(1 + tick // 5) * (tick < 20), 2 + heading, 0, 0]))
            shown = playback.tick()
            assert own(shown)["facing"] == heading or tick - playback.newest.acted >= 30
            if tick == 2:
                assert place(shown) != place(first.view)
            if playback.newest.acted > 45 and place(shown) == place(playback.newest.view):
                break
            assert tick < 900
            time.sleep(1 / 30)
