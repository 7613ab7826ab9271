"""`fair_starts` and `rotate_turns`, which the preset `expert` turns on."""

import numpy as np
import pytest
from survival_scenes import LEFT, RIGHT, UP, deal, hero, item, turns

from playfield.core.engine.match import Match
from playfield.core.files.state_files import check_state
from playfield.core.setup import Setup
from playfield.envs.survival import GAME


def board_of(view):
    board = np.full((view["height"], view["width"]), "", object)
    for it in view["consumables"]:
        board[it["y"], it["x"]] = f"{it['kind']} {it['level']}"
    for it in view["heroes"]:
        board[it["y"], it["x"]] = f"hero {it['health']} {it['power']}"
    return board


@pytest.mark.parametrize(
    ("heroes", "side", "consumables"), [(8, 12, 16), (8, 5, 0), (8, 4, 0), (4, 5, 20), (2, 3, 6)]
)
def test_a_fair_start_looks_the_same_from_every_hero(heroes, side, consumables):
    config = {"heroes": heroes, "width": side, "height": side, "consumables": consumables}
    match = Match(
        Setup.create(GAME, "none", config=config | {"fair_starts": True, "zone": {"drain": 1}})
    )
    for seed in range(10):
        match.reset(seed)
        view, board = match.describe(), board_of(match.describe())
        check_state(match.state, match.setup)
        assert np.count_nonzero(board) == heroes + consumables
        assert (board == np.rot90(board, 2 if heroes == 2 else 1)).all()
        assert heroes < 8 or (board == board.T).all()
        assert {view["zone"]["x"], view["zone"]["y"]} <= {(side - 1) // 2, side // 2}


def test_the_living_take_turns_at_moving_first():
    heroes = [hero(0), hero(1, power=5), hero(5), hero(9)]
    env, orders = deal(heroes, rotate_turns=True), []
    for moves in ([RIGHT, UP, UP], [UP] * 3, [UP] * 3):  # the first kills the second
        living = [it for it in turns(env, *moves) if it["alive"]]
        orders.append([it["seat"][-1] for it in sorted(living, key=lambda it: it["turn"])])
        assert env.describe()["mover"] == int(orders[-1][0])
    assert orders == [["2", "3", "0"], ["3", "0", "2"], ["0", "2", "3"]]


@pytest.mark.parametrize(
    ("far", "rival", "move"),
    [([7, 8, 9], 11, RIGHT), ([8], 11, LEFT), ([7, 8], 8, LEFT)],
    ids=["more food further on", "the nearer of two", "a rival gets there first"],
)
def test_with_rotating_turns_the_bot_plans_its_route(far, rival, move):
    food = [item("pizza", 1, x) for x in (3, *far) if x != rival]
    env = deal([hero(5), hero(rival, power=9)], food, rotate_turns=True, sight=4 - (rival == 8))
    assert env.match.suggest("forager", 0).item() == move
