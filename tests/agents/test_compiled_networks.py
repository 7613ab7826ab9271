"""A recorded network gives what its layers give in NumPy."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest

import playfield
from playfield.agents.lookup import find_player
from playfield.agents.networks.compiled import program
from playfield.agents.networks.layers import Past
from playfield.agents.networks.network import VectorNetwork
from playfield.agents.networks.ops import Weights
from playfield.agents.networks.policy import TrainedPolicy
from playfield.agents.networks.recipe import NetworkRecipe
from playfield.core.errors import InputError
from playfield.core.observe.layout import Layout
from playfield.envs.seating.policy import Request


def drawn(seed, rows=9):
    """A network of odd sizes with any mix of layers, its weights, and what it is given."""
    rng = np.random.default_rng(seed)

    def size(most):
        return int(rng.integers(1, most + 1))

    planes = ["gate", "base", "road", "chosen", *(f"plane_{it}" for it in range(size(12)))]
    height, width = size(7), size(9)
    layout = Layout(
        purse=(size(40),),
        board=(planes, height, width),
        doors=(3, ["x", "y", "dx", "dy", *(f"column_{it}" for it in range(size(16)))]),
        bats=(size(6), size(20)),
        next_wave=(2, ["gate_1", "gate_2"]),
    )
    layers = [[size(20), size(3)]] * (size(3) - 1)
    options = {
        "rows": {"doors": 1},
        "entities": ["bats", "next_wave"],
        "placed": ["doors"],
        "memory": size(70),
        "board_convolutions": layers,
        "routes": {"walked": ["road"], "guards": {"chosen": 1}},
    }
    recipe = NetworkRecipe(
        kind="mlp" if seed % 4 == 3 else "cells",
        hidden=[size(140) for _ in range(size(3))],
        cell_reach=size(3) - 1,
        traits=size(40),
        scorer_layers=size(3),
        **{key: value for key, value in options.items() if rng.random() < 0.6},
    )
    network = VectorNetwork(layout, (4 + height * width,), recipe)
    weights = network.slots.initial(rng)
    for name in (it for it in weights if network.slots[it].learned):
        weights[name] += rng.normal(0, 0.05, weights[name].shape).astype("f")
    observations = rng.normal(0, 0.3, (rows, layout.size)) * (rng.random((rows, layout.size)) < 0.2)
    masks = rng.random((rows, 4 + height * width)) < rng.choice([0, 0.5], (rows, 1))
    state = rng.normal(size=(rows, recipe.memory)).astype("f") if recipe.memory else None
    return network, Weights(weights), observations.astype("f"), masks.astype("i1"), state


@pytest.mark.parametrize("seed", range(40))
def test_any_mix_of_layers_gives_what_numpy_gives(seed):
    network, weights, observations, masks, state = drawn(seed)
    features, compiled = network.act(weights, observations, masks, state, None)
    assert network.is_compiled
    expected = network(weights, features, None if state is None else Past(state))
    for ours, theirs in zip(compiled, expected, strict=True):
        assert ours is theirs is None or np.allclose(ours, theirs, atol=1e-3, rtol=1e-3)


def test_the_summary_has_each_planes_total_and_its_overlaps():
    rng, layout = np.random.default_rng(0), Layout(board=(5, 9, 15))
    boards = (rng.normal(size=(3, 5, 135)) * (rng.random((3, 5, 135)) < 0.3)).astype("f")
    network = VectorNetwork(layout, (136,), NetworkRecipe(kind="cells"))
    inputs = network.read(boards.reshape(3, -1), np.zeros((3, 136), "i1")).inputs
    for board, row in zip(boards, inputs, strict=True):
        parts = [[plane.sum(), *board[: at + 1] @ plane] for at, plane in enumerate(board)]
        assert np.allclose(row, np.concatenate(parts), atol=1e-4)


def test_rows_do_not_depend_on_how_many_run_at_once(monkeypatch):
    network, weights, *given = drawn(1, 30)
    features, output = network.act(weights, *given, None)
    monkeypatch.setattr(program, "_MOST_RESULTS", 1)
    again, singly = network.act(weights, *given, None)
    assert all(map(np.array_equal, [*features.tensors, *output], [*again.tensors, *singly]))


def test_plain_python_gives_the_same_bits_and_finds_no_index_out_of_range(run_python):
    code = f"""
import hashlib, runpy
drawn = runpy.run_path({__file__!r})["drawn"]
for seed in range(6):
    network, *given = drawn(seed, 2)
    print(hashlib.sha256(network.act(*given, None)[1].logits).hexdigest())
"""
    assert run_python(code, NUMBA_DISABLE_JIT="1").stdout == run_python(code).stdout


def started(name, count):
    envs = gymnasium.make_vec(f"playfield/{name}-v0", count).unwrapped
    envs.reset(seed=5)
    envs.rollout("random", 12)
    return envs.engine


@pytest.mark.parametrize(("name", "role"), [("GemDefenseExpert", "player"), ("Survival", "hero")])
def test_in_the_kernel_it_plays_its_own_seats_as_it_does_from_python(name, role):
    engine = started(name, 70)
    policy = find_player("pretrained", engine.setup, role)
    seated = np.random.default_rng(0).random(engine.playing.shape) < 0.7
    engine.actions[:] = -1
    assert policy.act_in_kernel(engine, seated)
    acting = seated & engine.playing & ~engine.ended[:, None]
    envs, seats = acting.nonzero()
    expected = policy.act_on(Request(engine, envs, seats, envs, envs > -1, engine.kind))
    assert engine.actions[acting].ravel().tolist() == expected.tolist()
    assert len(set(expected.tolist())) > 1 and (engine.actions[~acting] == -1).all()


def test_a_copy_of_a_policy_that_has_played_plays_alike():
    policy = find_player("pretrained", started("TreasureDungeon", 1).setup, "player")
    scores = playfield.evaluate("treasure-dungeon", policy, episodes=30)["scores"]
    for other in (copy.deepcopy(policy), pickle.loads(pickle.dumps(policy))):
        assert playfield.evaluate("treasure-dungeon", other, episodes=30)["scores"] == scores


def test_weights_that_overflow_are_an_error_in_the_kernel_too():
    engine = started("TreasureDungeon", 4)
    shipped = find_player("pretrained", engine.setup, "player")
    huge = Weights({name: np.abs(it) * 1e30 for name, it in shipped.weights.items()})
    huge["trunk.variance"][:] = huge["trunk.mean"][:] = 0
    with pytest.raises(InputError, match="not finite"):
        TrainedPolicy(shipped.network, huge).act_in_kernel(engine, np.ones((4, 1), bool))


@pytest.mark.parametrize(
    ("name", "role"), [("Survival", "hero"), ("TreasureDungeonExpert", "player")]
)
def test_warming_up_changes_neither_the_game_nor_the_memory(name, role):
    engine = started(name, 1)
    policy, before = find_player("pretrained", engine.setup, role), engine.states.copy()
    policy.warm_up(engine, 0)
    assert np.array_equal(engine.states, before) and not policy._memories
