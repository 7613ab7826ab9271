"""Tests of this game's own rules. The contract suite checks what all games share."""

import gymnasium

import playfield  # noqa: F401  (registers the game)

RIGHT = 2


def test_the_last_coin_wins():
    env = gymnasium.make("example/CoinRun-v0", level={"cells": [1]})
    env.reset(seed=0)
    _, reward, terminated, _, info = env.step(RIGHT)
    assert (reward, terminated, info["score"]) == (1, True, 1)
