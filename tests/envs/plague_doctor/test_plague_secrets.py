"""A seat is told nothing that it could not know."""

import json
import math
import random

import numpy as np
import pytest

from playfield.core.engine.match import Match
from playfield.core.setup import Setup
from playfield.envs.plague_doctor import GAME
from playfield.envs.plague_doctor.state import NONE, Tile


def moments(preset, seeds, every):
    match = Match(Setup.create(GAME, preset))
    for seed in seeds:
        match.engine.drive(match.engine.driver_of("scripted"))
        match.reset(seed)
        snapshots = []
        while not match.ended:
            if match.steps % every == 0:
                snapshots.append(match.get_state())
            match.step()
        yield from ((match, snapshot) for snapshot in snapshots)


def told(match, seat):
    """Everything that reaches the seat, and what each bot would do with it."""
    match.ticks = 0
    observations, masks, _ = match.step()
    match.ticks = match.setup.plan.ticks
    bots = [match.suggest(style, seat).tolist() for style in GAME.styles]
    return observations[seat].tolist(), masks[seat].tolist(), match.describe(seat), bots


def shown(view):
    return {one["seat"] for one in [*view["figures"], *view["map"]["doctors"]]}


def wander(state, player, chance):
    """Puts a player on any open tile, facing any way."""
    cell = chance.choice([cell for cell, tile in enumerate(state.tiles) if tile < Tile.PLINTH])
    player.x = cell % 54 * 512 + chance.randint(160, 350)
    player.y = cell // 54 * 512 + chance.randint(160, 350)
    player.facing = chance.randrange(32)


@pytest.mark.parametrize(("preset", "seeds"), [("standard", range(8)), ("crowd", range(2))])
def test_moving_an_unseen_player_changes_nothing(preset, seeds):
    chance, hidden, revealed = random.Random(0), 0, 0
    for match, snapshot in moments(preset, seeds, 25):
        for seat in range(len(match.state.players)):
            match.set_state(snapshot)
            before = told(match, seat)
            match.set_state(snapshot)
            unseen = [
                (index, player)
                for index, player in enumerate(match.state.players)
                if index not in {seat, *shown(before[2])}
                and not any(item != NONE and match.state.items[item].lit for item in player.slots)
            ]
            if not unseen:
                continue
            index, player = chance.choice(unseen)
            wander(match.state, player, chance)
            after = told(match, seat)
            if index in shown(after[2]):
                revealed += 1
                assert after[0] != before[0] or not match.state.players[seat].health
            else:
                hidden += 1
                assert after == before
    assert hidden > 200 and revealed > 10


def test_whoever_is_seen_is_in_range_and_whoever_is_near_and_ahead_is_seen():
    checked = 0
    for match, snapshot in moments("standard", range(6), 3):
        match.set_state(snapshot)
        whole = match.describe()
        rows, figures = whole["village"]["rows"], whole["figures"]
        for me in (figure for figure in figures if whole["health"][figure["seat"]]):
            sees, mine = match.state.players[me["seat"]].sees, whole["everyone"][me["seat"]]
            for other in figures:
                dx, dy = (other["x"] - me["x"]) / 512, (other["y"] - me["y"]) / 512
                apart = math.hypot(dx, dy)
                off = abs(
                    (math.degrees(math.atan2(dy, dx)) - me["facing"] * 11.25 + 180) % 360 - 180
                )
                if sees >> other["seat"] & 1:
                    assert apart <= 2 or (off < 55.2 and apart <= 11.5)
                    assert mine["peering"] or not _walled(rows, me, dx, dy, 0)
                elif apart < 4.4 and off < 54.8:
                    assert _walled(rows, me, dx, dy, 0.02)
                    checked += 1
    assert checked > 20


def _walled(rows, me, dx, dy, blur):
    shares = np.linspace(0, 1, 200)
    xs, ys = me["x"] / 512 + dx * shares + 1e-4, me["y"] / 512 + dy * shares + 1e-4
    hits = [
        any(rows[int(y + b)][int(x + a)] in "#T" for x, y in zip(xs, ys, strict=True))
        for a, b in ((-1, -1), (-1, 1), (1, -1), (1, 1)) * np.array(blur or 0.004)
    ]
    return any(hits) if blur else all(hits)


def test_the_village_never_changes_and_no_view_has_the_seed():
    seed, villages = 7_346_211_905_113, set()
    for match, snapshot in moments("standard", [seed], 50):
        match.set_state(snapshot)
        for seat in (None, 0, 4):
            view = match.describe(seat)
            villages.add(json.dumps(view["village"]))
            assert str(seed) not in json.dumps(view)
            assert ("everyone" in view) == (seat is None)
    assert len(villages) == 1


def test_the_observer_and_the_state_see_everything():
    match = Match(Setup.create(GAME))
    match.reset(0)
    view, before = match.describe(), match.engine.overview().copy()
    counts = [len(view[key]) for key in ("figures", "props", "items")]
    assert counts == [5, 12, sum(match.setup.config.item_counts)]
    wander(match.state, match.state.players[2], random.Random(0))
    assert (match.engine.overview() != before).any()
