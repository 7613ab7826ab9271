import numpy as np
import pytest
import torch

from playfield.agents.networks.layers import MinGru, Past, Slots, Trunk
from playfield.agents.networks.network import VectorNetwork
from playfield.agents.networks.ops import Weights
from playfield.agents.networks.pictures import ConvolutionalNetwork
from playfield.agents.networks.sampling import draw, probabilities
from playfield.agents.train.learning.losses import policy_terms
from playfield.agents.train.learning.optimizer import orthogonalised
from playfield.agents.train.learning.torch_ops import TorchOps
from playfield.agents.train.recipes import NetworkRecipe, PpoRecipe
from playfield.core.errors import InputError
from playfield.core.observe.layout import Layout

LAYOUT = Layout(purse=(3,), board=(2, 4, 5), doors=(2, 3), bats=(4, 2))
TORCH = TorchOps(torch.device("cpu"))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def strong_weights(slots, rng):
    """Unlike a new network's, every one of these matters."""
    arrays = slots.initial(rng)
    for name in (it for it in arrays if slots[it].learned):
        arrays[name] += rng.normal(0, 0.1, arrays[name].shape).astype("f")
    return Weights(arrays)


def run(network, weights, observations, masks=None):
    """The output in NumPy, once torch and the compiled code have been seen to agree."""
    masks = np.ones((len(observations), sum(network.choices)), "i1") if masks is None else masks
    features = network.read(observations, masks)
    output = network(weights, features)
    tensors = Weights({name: TORCH.array(it) for name, it in weights.items()}, TORCH)
    other = network(tensors, features.map(TORCH.array))
    assert np.allclose(output.logits, other.logits, atol=1e-3, rtol=1e-4)
    assert np.allclose(output.values, other.values, atol=1e-3, rtol=1e-4)
    _, compiled = network.act(weights, observations, masks, None, None)
    assert np.allclose(output.logits, compiled.logits, atol=1e-3, rtol=1e-4)
    assert np.allclose(output.values, compiled.values, atol=1e-3, rtol=1e-4)
    return output


def twins(rng, name, change):
    """Two observations, alike but for `change` to one part of the second."""
    observations = rng.random((1, LAYOUT.size), "f").repeat(2, 0)
    observations[1, LAYOUT[name].slice] = change(LAYOUT.take(observations[0], name)).ravel()
    return observations


@pytest.mark.parametrize(("reach", "layers"), [(0, 1), (2, 1), (1, 3)])
def test_a_mirrored_board_gets_mirrored_scores(reach, layers, rng):
    recipe = NetworkRecipe(kind="cells", cell_reach=reach, scorer_layers=layers)
    network = VectorNetwork(LAYOUT, (2 + 20,), recipe)
    observations = twins(rng, "board", lambda board: board[..., ::-1])
    logits = run(network, strong_weights(network.slots, rng), observations).logits
    first, mirrored = logits[:, 2:].reshape(2, 4, 5)
    assert first.std() > 0.01
    assert np.allclose(first[:, ::-1], mirrored, atol=1e-3)


def test_convolutions_tell_which_way_a_thing_lies_and_run_only_where_a_cell_counts(rng):
    layout = Layout(board=(["road", "chosen"], 9, 9))
    recipe = NetworkRecipe(kind="cells", board_convolutions=[[4, 1], [4, 2]], scorer_layers=2)
    network = VectorNetwork(layout, (2 + 81,), recipe)
    weights, boards = strong_weights(network.slots, rng), np.zeros((5, 2, 9, 9), "f")
    boards[0, 0, 4, 5] = boards[1, 0, 4, 3] = boards[2, 0, 4, 5] = boards[4, 1, 0, 0] = -1
    masks = np.ones((5, 83), "i1")
    masks[2:, 2:] = 0
    observations = boards.reshape(5, -1)
    assert network.read(observations, masks).items["planes"].counts.tolist() == [1, 1, 0, 0, 1]
    logits = run(network, weights, observations, masks).logits
    assert abs(logits[0, 2 + 40] - logits[1, 2 + 40]) > 1e-3  # rings alone would give the same
    for row in range(5):  # a row does not depend on the others, or on there being any board
        alone = run(network, weights, observations[row : row + 1], masks[row : row + 1]).logits
        assert np.allclose(alone[0], logits[row], atol=1e-4)


def test_a_pointer_favours_the_heading_of_the_only_thing_in_sight(rng):
    columns = ["lit", "east", "south", "nearness"]
    layout = Layout(purse=(3,), lamps=(2, 3, columns), bats=(4, 2))
    recipe = NetworkRecipe(entities=["lamps", "bats"], compasses=[[1, 8], [9, 32]])
    network = VectorNetwork(layout, (9, 32), recipe)
    weights = Weights(network.slots.initial(rng))
    weights["pointer.gains.bias"][:] = 50  # far above the network's own small pull
    observations, angles = np.zeros((33, layout.size), "f"), np.arange(32) * np.pi / 16
    lamps = np.zeros((33, 2, 3, 4), "f")
    lamps[:32, 1, 2, 1:] = np.column_stack([np.cos(angles), np.sin(angles), np.ones(32)])
    observations[:, layout["lamps"].slice] = lamps.reshape(33, -1)
    logits = run(network, weights, observations).logits
    assert logits[:32, 9:].argmax(1).tolist() == [*range(32)]
    assert logits[:32:4, 1:9].argmax(1).tolist() == [*range(8)]
    assert np.ptp(logits[32, 1:9]) < 0.5 > np.ptp(logits[32, 9:])  # with nothing in sight
    for changes in ({"compasses": [[40, 2]]}, {"entities": ["bats"]}):
        with pytest.raises(InputError, match=r"network\.compasses"):
            VectorNetwork(layout, (9, 32), recipe.model_copy(update=changes))


@pytest.mark.parametrize(("kind", "layers"), [("mlp", 1), ("cells", 1), ("mlp", 2)])
def test_swapped_rows_swap_their_actions_scores(kind, layers, rng):
    recipe = NetworkRecipe(kind=kind, rows={"doors": 1}, scorer_layers=layers)
    network = VectorNetwork(LAYOUT, (3 + 20,), recipe)
    weights = strong_weights(network.slots, rng)
    for name in ("trunk.first.weight", "actor.weight", "actor.bias"):
        weights[name][:] = 0  # so that only the rows tell the actions apart
    logits = run(network, weights, twins(rng, "doors", np.flipud)).logits
    assert abs(logits[0, 1] - logits[0, 2]) > 1e-3
    assert np.allclose(logits[0, :3], logits[1, [0, 2, 1]], atol=1e-5)


def test_entities_count_in_any_order_and_with_gaps(rng):
    network = VectorNetwork(LAYOUT, (3,), NetworkRecipe(entities=["bats"]))
    observations = rng.random((1, LAYOUT.size), "f").repeat(4, 0)
    one, two, none = [0.2, 0.9], [0.0, -0.4], [0, 0]
    tables = [one, two, none, none], [none, two, none, one], [one, none, none, none], [none] * 4
    observations[:, LAYOUT["bats"].slice] = np.reshape(tables, (4, -1))
    values = run(network, strong_weights(network.slots, rng), observations).values
    assert values[0] == pytest.approx(values[1], abs=1e-5)
    assert len({round(it, 4) for it in values[1:].tolist()}) == 3


def test_a_window_keeps_the_cells_around_the_centre():
    layout = Layout(purse=(1,), ground=(2, 5, 5))
    network = VectorNetwork(layout, (3,), NetworkRecipe(windows={"ground": 1}))
    inputs = network.read(np.arange(-1, 50, dtype="f")[None], np.ones((1, 3), "i1")).inputs
    centre = [6, 7, 8, 11, 12, 13, 16, 17, 18]
    assert inputs[0].tolist() == [-1, *centre, *(it + 25 for it in centre)]


def test_an_ignored_part_is_left_out():
    layout = Layout(purse=(1,), ground=(2, 2), clock=(1,))
    network = VectorNetwork(layout, (3,), NetworkRecipe(ignored=["ground"]))
    assert network.read(np.arange(6, dtype="f")[None], np.ones((1, 3), "i1")).inputs.tolist() == [
        [0, 5]
    ]
    with pytest.raises(InputError, match="Did you mean 'ground'"):
        VectorNetwork(layout, (3,), NetworkRecipe(ignored=["grund"]))


@pytest.mark.parametrize(
    "recipe",
    [
        {"ignored": ["doors"], "entities": ["doors"]},
        *({"rows": it} for it in ({"dors": 0}, {"purse": 0}, {"doors": 2})),
        {"entities": ["board"]},
        {"windows": {"doors": 1}},
    ],
    ids=str,
)
def test_parts_that_do_not_fit_are_refused(recipe):
    with pytest.raises(InputError, match=f"network.{next(iter(recipe))}: "):
        VectorNetwork(LAYOUT, (3,), NetworkRecipe(**recipe))


def test_draws_follow_the_probabilities_and_never_break_a_mask():
    chances = np.array([0, 1 - 2**-24, *np.linspace(0.0005, 0.9995, 1000)], "f")
    logits = np.tile(np.log([9, 1, 9, 3, 9, 2, 2], dtype="f"), (len(chances), 1))
    masks = np.tile(np.array([0, 1, 0, 1, 0, 1, 1], "i1"), (len(chances), 1))
    actions, logs = draw(logits, masks, (5, 2), np.stack([chances, chances[::-1]], 1))
    assert np.bincount(actions[:, 0]).tolist() == [0, 251, 0, 751]
    assert np.exp(logs[1]) == pytest.approx(0.75 * 0.5)
    assert probabilities(logits, masks, (5, 2))[0] == pytest.approx([0, 0.25, 0, 0.75, 0, 0.5, 0.5])
    again, entropy = policy_terms(TORCH, TORCH.array(logits), masks, actions, (5, 2))
    assert np.allclose(again, logs, atol=1e-5)
    assert entropy.item() == pytest.approx(0.5623 + 0.6931, abs=1e-3)


def test_under_a_prior_the_entropy_is_highest_at_the_prior():
    logits = torch.tensor([[2.0, -1, 0, 7], [0, 0, 0, 7]], requires_grad=True)
    masks, actions = np.array([[1, 1, 1, 0]] * 2, "i1"), np.zeros((2, 1), int)
    policy_terms(TORCH, logits, masks, actions, (4,), [2, -1])[1].backward()
    assert logits.grad[0].abs().max() < 1e-6
    assert logits.grad[1].sign().tolist() == [1, -1, -1, 0]


def test_a_prior_may_have_a_list_for_each_head():
    assert PpoRecipe(prior=[[], [0, 3], [1]]).prior_logits((2, 3, 2)) == [0, 0, 0, 3, 0, 1]
    assert PpoRecipe(prior=[1, 2, 3]).prior_logits((2, 3)) == [1, 2, 3]
    for prior in ([[1, 2, 3]], [[], [], []]):
        with pytest.raises(InputError, match=r"the heads are \[2, 3\]"):
            PpoRecipe(prior=prior).prior_logits((2, 3))


def test_standardising_undoes_a_shift_and_a_scale(rng):
    slots, inputs = Slots(), rng.normal(0, 5, (64, 7)).astype("f")
    trunk = Trunk(slots, "trunk", 7, [8, 8])
    weights = strong_weights(slots, rng)
    trunk.adapt(weights, inputs, 1.0)
    before = trunk(Weights(weights), inputs)
    trunk.adapt(weights, inputs[:32] * 3 + 7, 1.0)
    trunk.adapt(weights, inputs[32:] * 3 + 7, 0.5)
    assert np.allclose(trunk(Weights(weights), inputs * 3 + 7), before, atol=1e-3)


@pytest.mark.parametrize("size", [(64, 64), (65, 70), (71, 160)])
def test_the_convolutional_network_sees_every_corner_of_any_picture(size, rng):
    network = ConvolutionalNetwork(Layout(pixels=(*size, 3)), (3,), NetworkRecipe(kind="cnn"))
    pictures = np.zeros((3, *size, 3), np.uint8)
    pictures[1, 0, 0] = pictures[2, -1, -1] = 255
    values = run(network, strong_weights(network.slots, rng), pictures.reshape(3, -1)).values
    assert len(set(values.tolist())) == 3


def picture_network(choices=(2 + 6,), convolutions=((4, 4, 4),), **changes):
    board = {"left": 1, "top": 6, "columns": 3, "rows": 2} | changes
    layers = [list(it) for it in convolutions]
    recipe = NetworkRecipe(kind="cnn", hidden=[8], convolutions=layers, picture_board=board)
    return ConvolutionalNetwork(Layout(pixels=(17, 14, 3)), choices, recipe)


@pytest.mark.parametrize(
    ("y", "x", "cell"), [(6, 1, 0), (9, 4, 0), (9, 5, 1), (10, 4, 3), (13, 12, 5)]
)
def test_a_cell_of_a_picture_is_scored_from_its_own_pixels(y, x, cell, rng):
    network, pictures = picture_network(), np.zeros((2, 17, 14, 3), np.uint8)
    weights, pictures[1, y, x] = strong_weights(network.slots, rng), 255
    weights["trunk.first.weight"][:], weights["convolutions.0.bias"][:] = 0, 5
    logits = run(network, weights, pictures.reshape(2, -1)).logits
    assert np.flatnonzero(abs(logits[0] - logits[1]) > 1e-5).tolist() == [2 + cell]


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"convolutions": ()}, "size and stride of a cell"),
        ({"convolutions": [(4, 4, 2)]}, "size and stride of a cell"),
        ({"convolutions": [(4, 4, 4), (4, 3, 2)]}, "a stride of 1"),
        ({"left": 3}, "does not fit in a picture that is 14 wide and 17 high"),
        ({"rows": 3}, "does not fit"),
        ({"choices": (6,)}, "commands, then cells"),
    ],
)
def test_a_board_must_fit_its_picture_its_layers_and_the_actions(changes, problem):
    with pytest.raises(InputError, match=problem):
        picture_network(**changes)


def test_memory_fades_by_its_gate_and_ends_with_its_episode():
    slots = Slots()
    memory, weights = MinGru(slots, "it", 1, 1), Weights(slots.initial(np.random.default_rng(0)))
    weights["it.gate.weight"][:], weights["it.gate.bias"][:] = 0, -1  # with its offset, a half
    weights["it.new.weight"][:] = 1
    # The second seat misses the second step, and starts a new episode in the third.
    inputs, places = np.array([[4], [8], [0], [2], [6]], "f"), np.array([0, 1, 2, 4, 5])
    past = Past(
        np.array([[8], [0]], "f"), places, np.array([1, 1, 1, 0, 1, 0], "f").reshape(3, 2, 1)
    )
    assert memory(weights, inputs, past)[:, 0].tolist() == [6, 4, 3, 2.5, 3]


@pytest.mark.parametrize("shape", [(8, 30), (30, 8)])
def test_muon_evens_out_the_singular_values(shape, rng):
    matrix = TORCH.array(rng.normal(size=shape).astype("f") * 100)
    values = torch.linalg.svdvals(orthogonalised(matrix))
    assert values.min() > 0.6 and values.max() < 1.3


def test_playing_a_network_loads_nothing_of_the_trainer(run_python):
    code = """
import sys, playfield.agents.networks.weights
print([it for it in sys.modules if it.startswith("playfield.agents.train")])
"""
    assert run_python(code).stdout.strip() == "[]"


@pytest.mark.parametrize("rows", [1023, 1501])
def test_a_large_layer_gives_torchs_own_results_and_gradients(rows):
    torch.manual_seed(0)
    given = [torch.randn(it, requires_grad=True) for it in [(rows, 401), (170, 401), (170,)]]
    ours, theirs = TORCH.relu(TORCH.linear(*given)), torch.nn.functional.linear(*given).relu()
    assert torch.allclose(ours, theirs, atol=1e-3)
    gradients = (torch.autograd.grad(it.square().mean(), given) for it in (ours, theirs))
    assert all(torch.allclose(*pair, atol=1e-5) for pair in zip(*gradients, strict=True))
