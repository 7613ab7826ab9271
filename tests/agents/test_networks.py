from types import SimpleNamespace

import pytest
import torch

from playfield.agents.networks import build_network, draw, entropy, log_probability
from playfield.agents.recipes import NetworkRecipe
from playfield.core.errors import InputError
from playfield.core.layout import Layout

LAYOUT = Layout(purse=(3,), board=(2, 4, 5), doors=(2, 3))


@pytest.fixture(autouse=True)
def _seed():
    torch.manual_seed(0)


@pytest.mark.parametrize("reach", [0, 2])
def test_a_mirrored_board_gets_mirrored_scores(reach):
    plan = SimpleNamespace(layout=LAYOUT, choices=(2 + 20,))
    network = build_network(plan, NetworkRecipe(kind="cells", cell_reach=reach))
    torch.nn.init.normal_(network.cells.query.weight, std=0.1)
    observations = torch.rand(1, LAYOUT.size).repeat(3, 1)
    observations[1, LAYOUT["board"].slice] = LAYOUT.take(observations[0], "board").flip(2).flatten()
    legal = torch.ones(3, 22, dtype=torch.bool)
    legal[2, 2:] = False
    (head,), _ = network(network.extract_features(observations, legal), legal)
    first, mirrored = head[:2, 2:].unflatten(1, (4, 5))
    assert first.std() > 0.01
    assert torch.allclose(first.flip(1), mirrored, atol=1e-4)
    assert head[2, :2].exp().sum().item() == pytest.approx(1)


@pytest.mark.parametrize("kind", ["mlp", "cells"])
def test_swapped_rows_swap_their_actions_scores(kind):
    plan = SimpleNamespace(layout=LAYOUT, choices=(3 + 20,))
    network = build_network(plan, NetworkRecipe(kind=kind, rows={"doors": 1}))
    for weights in (*network.trunk.first.parameters(), *network.actor.parameters()):
        torch.nn.init.zeros_(weights)  # so that only the rows tell the actions apart
    torch.nn.init.normal_(network.rows[0].query.bias)
    observations, legal = torch.rand(1, LAYOUT.size).repeat(2, 1), torch.ones(2, 23).bool()
    observations[1, LAYOUT["doors"].slice] = LAYOUT.take(observations[0], "doors").flip(0).flatten()
    (head,), _ = network(network.extract_features(observations, legal), legal)
    assert not torch.allclose(head[0, 1], head[0, 2], atol=1e-3)
    assert torch.allclose(head[0, :3], head[1, [0, 2, 1]], atol=1e-5)


@pytest.mark.parametrize("rows", [{"dors": 0}, {"purse": 0}, {"doors": 2}])
def test_rows_that_do_not_fit_are_refused(rows):
    with pytest.raises(InputError, match="a row for each action"):
        build_network(SimpleNamespace(layout=LAYOUT, choices=(3,)), NetworkRecipe(rows=rows))


def test_draws_follow_the_probabilities_and_never_break_a_mask():
    chances = torch.tensor([0, 1 - 2**-24, *torch.linspace(0.0005, 0.9995, 1000)])
    heads = [
        torch.tensor(odds).log().clamp(min=-1e8).expand(len(chances), -1)
        for odds in ([0, 0.25, 0, 0.75, 0], [0.5, 0.5])
    ]
    actions = draw(heads, torch.stack([chances, chances.flip(0)], 1))
    assert actions[:, 0].bincount().tolist() == [0, 251, 0, 751]
    assert log_probability(heads, actions)[1].exp().item() == pytest.approx(0.75 * 0.5)
    assert entropy(heads)[0].item() == pytest.approx(0.5623 + 0.6931, abs=1e-3)


def test_standardising_undoes_a_shift_and_a_scale():
    plan, inputs = SimpleNamespace(layout=LAYOUT, choices=(3,)), torch.randn(64, LAYOUT.size) * 5
    trunk = build_network(plan, NetworkRecipe()).trunk
    trunk.adapt(inputs, 1.0)
    before = trunk(inputs)
    trunk.adapt(inputs[:32] * 3 + 7, 1.0)
    trunk.adapt(inputs[32:] * 3 + 7, 0.5)
    assert torch.allclose(trunk(inputs * 3 + 7), before, atol=1e-3)


@pytest.mark.parametrize("size", [(64, 64), (65, 70), (71, 160)])
def test_the_convolutional_network_sees_every_corner_of_any_picture(size):
    plan = SimpleNamespace(layout=Layout(pixels=(*size, 3)), choices=(3,))
    network = build_network(plan, NetworkRecipe(kind="cnn"))
    pictures, legal = torch.zeros(3, *size, 3, dtype=torch.uint8), torch.ones(3, 3).bool()
    pictures[1, 0, 0] = pictures[2, -1, -1] = 255
    _, values = network(network.extract_features(pictures.flatten(1), legal), legal)
    assert len(set(values.tolist())) == 3
