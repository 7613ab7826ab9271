"""Healing, tracking and wary bots, which the preset `expert` turns on."""

import pytest
from villages import DOCTOR, Scene

import playfield
from playfield.envs.plague_doctor.state import TILE, Act, LeadKind, Move

SECOND = 30
DARK = {"tracking": True, "doctor": {"dark_sight": 3}, "items": {"lanterns": 0}}


def test_healing_gives_back_the_health_and_takes_back_the_rewards():
    scene = Scene(healing=5, rewards={"approach": 0})
    scene.put(0, 21, 12)
    scene.put(DOCTOR, 20, 12)
    scene.match.state.players[1].health = 0
    health, earned = [], [0.0, 0.0]
    for second in range(8):
        scene.step(DOCTOR, Act.NOTHING if second else Act.PRIMARY, ticks=SECOND)
        health.append(scene.view()["health"][0])
        earned = [earned[0] + scene.match.rewards[0], earned[1] + scene.match.rewards[DOCTOR]]
    assert health == [71, 76, 81, 86, 91, 96, 100, 100]
    assert earned == pytest.approx([0, 0], abs=1e-6)
    assert scene.view()["health"][1] == 0


def test_a_doctor_leads_to_the_wounded_before_the_nearest():
    scene = Scene(**DARK)
    scene.match.state.players[1].health = 66
    scene.put(0, 21, 12)
    scene.put(1, 22.5, 12)
    scene.put(DOCTOR, 20, 12)
    scene.step()
    lead = scene.match.state.players[DOCTOR].lead
    assert (lead.kind, lead.index) == (LeadKind.PREY, 1)


def test_its_guess_follows_the_way_last_seen_and_not_the_truth():
    guesses = []
    for move in (Move.EAST, Move.STAND):
        scene = Scene(**DARK)
        scene.put(0, 21, 12)
        scene.put(DOCTOR, 20, 12)
        for step in range(12):
            scene.step(move=Move.EAST if step < 5 else move, ticks=6)
        lead = scene.match.state.players[DOCTOR].lead
        guesses.append((lead.kind, lead.x / TILE, lead.y / TILE))
    assert guesses[0] == guesses[1]
    assert guesses[0][0] == LeadKind.PREY and guesses[0][1] > 25 and abs(guesses[0][2] - 12) < 2


@pytest.mark.parametrize(
    ("wary", "health", "flees"), [(True, 66, True), (True, 100, False), (False, 66, False)]
)
def test_a_wary_bot_flees_once_it_is_wounded(wary, health, flees):
    scene = Scene(wary_bots=wary)
    scene.match.state.players[0].health = health
    scene.put(0, 21, 12)
    scene.put(DOCTOR, 19.5, 12)
    scene.step()
    reckless, timid = (scene.match.suggest(it, 0).tolist() for it in ("reckless", "timid"))
    assert (reckless == timid) == flees


def test_the_expert_doctor_has_much_to_win_and_owes_it_to_tracking():
    options = {"preset": "expert", "role": "doctor", "split": "validation", "episodes": 150}
    tracking, plain = (
        playfield.evaluate("plague-doctor", "scripted", opponents="held-out", config=it, **options)
        for it in ({}, {"tracking": False})
    )
    assert 0.35 < tracking["score"] < 0.6 and plain["score"] < tracking["score"] / 2
