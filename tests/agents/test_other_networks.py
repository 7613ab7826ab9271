"""Stable-Baselines3's algorithms and users' own networks, in ordinary run folders."""

import sys

import cloudpickle
import gymnasium
import numpy as np
import pytest
import torch
from pretend_device import DEVICE, PretendDevice
from torch import nn
from trained import started, trainer_for

import playfield
from playfield import InputError
from playfield.agents.networks.layers import Past
from playfield.agents.train.options import RunOptions, plan_run
from playfield.agents.train.trainer import Trainer

SMALL = (
    "validation_episodes = 0\nnetwork.hidden = [8]\nppo = { envs = 4, horizon = 32, batch = 64 }"
)
RECIPE = {"validation_episodes": 0, "ppo": {"envs": 4, "horizon": 16}}


@pytest.mark.parametrize(
    ("algo", "observation"),
    [
        ("sb3-maskable-ppo", "vector"),
        ("sb3-maskable-ppo", "pixels"),
        ("sb3-ppo", "pixels"),
        ("sb3-dqn", "vector"),
        ("sb3-recurrent-ppo", "vector"),
    ],
)
def test_a_stock_algorithm_trains_resumes_and_plays_as_sb3_would(tmp_path, algo, observation):
    recipe = SMALL + {"sb3-recurrent-ppo": "\nnetwork.memory = 4"}.get(algo, "")
    recipe = recipe if algo == "sb3-dqn" else recipe.replace("batch", "epochs = 1, batch")
    trainer = trainer_for("coin-run", tmp_path, 256, recipe, algo=algo, observation=observation)
    before = trainer.learners.policies["player"].weights
    list(trainer.train(tmp_path / "run"))
    agent, theirs = (
        playfield.load_agent(tmp_path / "run"),
        trainer.learners.by_name["player"].algorithm,
    )
    assert any(not np.array_equal(before[name], it) for name, it in agent.weights.items())
    seen, memory = theirs.get_env().reset(), None
    if observation == "pixels":
        seen = np.ascontiguousarray(seen.transpose(0, 2, 3, 1))  # SB3 puts the channels first
    past = Past(np.zeros((4, 8), "f")) if agent.network.memory_size else None
    masks = np.ones((4, sum(agent.network.choices)), "i1")
    features = agent.network.read(seen.reshape(4, -1), masks)
    for _ in range(2):
        output = agent.network(agent.weights, features, past)
        chosen, memory = theirs.predict(seen, memory, deterministic=True)
        assert chosen.tolist() == output.logits.argmax(1).tolist()
        if past:
            assert np.allclose(output.state, np.concatenate(memory, 2)[0], atol=1e-5)
            past = Past(output.state)
    if algo in ("sb3-ppo", "sb3-maskable-ppo"):
        values = theirs.policy.predict_values(theirs.policy.obs_to_tensor(seen)[0])
        assert np.allclose(output.values, values.detach()[:, 0], atol=1e-4)
    assert playfield.train(resume=tmp_path / "run", steps=384)["steps"] == 384
    assert playfield.evaluate("coin-run", tmp_path / "run", episodes=1)["steps"] > 0


@pytest.mark.parametrize(
    ("game", "options", "words"),
    [
        ("coin-run", {"algo": "sb3-pp"}, "Did you mean 'sb3-ppo'"),
        (
            "coin-run",
            {"algo": "sb3-ppo", "memory": True},
            "network.memory has no effect with --algo sb3-ppo",
        ),
        ("coin-run", {"algo": "sb3-ppo", "imitate": 5}, "imitation.steps has no effect"),
        (
            "coin-run",
            {"algo": "sb3-dqn", "recipe": {"ppo": {"clip": 0.1}}},
            "ppo.clip has no effect",
        ),
        ("coin-run", {"algo": "sb3-ppo", "workers": 2}, "runs in one process"),
        ("survival", {"algo": "sb3-ppo", "opponents": ["self"]}, "against fixed opponents"),
        ("plague-doctor", {"algo": "sb3-dqn"}, "an action of one head"),
        ("coin-run", {"network": nn.Linear(3, 4)}, "must take float32 observations of shape"),
        ("coin-run", {"network": nn.Flatten(0)}, "must return features"),
        ("coin-run", {"network": nn.Linear}, "must be a torch.nn.Module"),
        ("coin-run", {"teacher": "scripted"}, "no effect without --imitate"),
        ("coin-run", {"league": True}, "has no league"),
        ("coin-run", {"curriculum": "reply"}, "Did you mean 'replay'"),
        ("coin-run", {"recipe": {"ppo": {"critic": "state"}}}, "needs a state()"),
        ("coin-run", {"device": "gpu"}, "Unknown device"),
        ("coin-run", {"address": "127.0.0.1:1"}, "goes with --backend ray"),
        ("survival", {"opponents": "random"}, "must be a list"),
        ("survival", {"workers": 3, "recipe": {"ppo": {"envs": 2}}}, "need ppo.envs"),
    ],
)
def test_options_that_do_not_fit_are_refused(tmp_path, game, options, words):
    with pytest.raises(InputError, match=words):
        playfield.train(game, out=tmp_path / "run", **options)
    assert not (tmp_path / "run").exists()


class WithHeads(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(80, 8), nn.LayerNorm(8), nn.Dropout())
        self.policy, self.value = nn.Linear(8, 10), nn.Linear(8, 1)

    def forward(self, observations):
        hidden = self.body(observations)
        return self.policy(hidden), self.value(hidden)


@pytest.mark.parametrize(
    ("make", "options"),
    [
        (WithHeads, {}),
        (lambda: nn.Sequential(nn.Linear(80, 8), nn.Tanh()), {"memory": True}),
        (lambda: nn.Sequential(nn.Conv2d(3, 2, 16, 16), nn.Flatten()), {"observation": "pixels"}),
    ],
)
def test_a_users_network_trains_resumes_and_plays(tmp_path, make, options):
    with torch.random.fork_rng():
        torch.manual_seed(0)
        network, other, folder = make(), make(), tmp_path / "run"
    name, before = next((name, it.detach().clone()) for name, it in network.named_parameters())
    playfield.train(
        "treasure-dungeon", out=folder, steps=64, recipe=RECIPE, network=network, **options
    )
    assert playfield.train(resume=folder, steps=128, network=other)["steps"] == 128
    agent = playfield.load_agent(folder, network=other)
    assert 0 < np.abs(agent.weights[f"own.{name}"] - before.numpy()).max() < 0.05
    assert network.get_parameter(name).equal(before)
    assert playfield.evaluate("treasure-dungeon", agent, episodes=2)["steps"] > 0
    with pytest.raises(InputError, match="a torch network of your own"):
        playfield.evaluate("treasure-dungeon", folder)


class WithBuffers(nn.Module):
    """Each buffer is drawn anew for each instance, and changes the output."""

    def __init__(self):
        super().__init__()
        self.register_buffer("order", torch.randperm(80))
        self.register_buffer("kept", torch.rand(80) < 0.5)
        self.register_buffer("large", torch.randint(1 << 60, (80,)), persistent=False)
        self.register_buffer("small", torch.randint(5, (), dtype=torch.uint8))
        self.register_buffer("limit", torch.where(torch.rand(80) < 0.5, torch.inf, 0.5))
        self.register_buffer("turn", torch.randn(80, dtype=torch.complex128))
        self.counts = nn.Parameter(torch.randint(9, (80,)), requires_grad=False)
        self.layer = nn.Linear(80, 8)

    def forward(self, seen):
        seen = seen[:, self.order].minimum(self.limit) * self.kept + self.large % 3 + self.small
        return self.layer((seen * self.turn).real.float() + self.counts).tanh()


@pytest.mark.parametrize("workers", [1, 2])
def test_a_users_network_keeps_buffers_of_every_dtype(tmp_path, workers):
    cloudpickle.register_pickle_by_value(sys.modules[__name__])  # a worker cannot import a test
    network, given = WithBuffers(), {"recipe": RECIPE, "workers": workers, "seed": 0}
    playfield.train("treasure-dungeon", out=tmp_path, steps=64, network=network, **given)
    playfield.train(resume=tmp_path, steps=128, network=WithBuffers())
    seen = np.random.default_rng(0).random((3, 80)), np.ones((3, 10))
    first, other = (playfield.load_agent(tmp_path, network=it) for it in (network, WithBuffers()))
    assert np.array_equal(first.assess(*seen).values, other.assess(*seen).values)
    for name, buffer in [*network.named_buffers(), ("counts", network.counts)]:
        stored = torch.as_tensor(other.weights[f"own.{name}"])
        stored = torch.view_as_complex(stored) if buffer.is_complex() else stored
        assert stored.dtype == buffer.dtype and stored.equal(buffer), name


def test_another_network_than_the_one_that_was_trained_is_named(tmp_path):
    playfield.train(
        "treasure-dungeon", out=tmp_path, steps=1, recipe=RECIPE, network=nn.Linear(80, 8)
    )
    with pytest.raises(
        InputError, match=r"weight has the shape \(8, 80\), and yours has \(9, 80\)"
    ):
        playfield.load_agent(tmp_path, network=nn.Linear(80, 9))
    with pytest.raises(InputError, match=r"must take float32 observations of shape \(rows, 80\)"):
        playfield.load_agent(tmp_path, network=nn.Linear(81, 8))


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("squad-defense", {"hints": False, "memory": True}),
        ("survival", {"observation": "pixels", "imitate": 64}),
    ],
    ids=str,
)
def test_every_tensor_is_on_the_device_and_observations_cross_once(tmp_path, game, options):
    ppo = 'envs = 4, horizon = 16, epochs = 3, optimizer = "muon"'
    ppo += ', critic = "state"' * (game == "survival")
    recipe = f"validation_episodes = 0\nppo = {{ {ppo} }}"
    trainer = trainer_for(game, tmp_path, recipe=recipe, **options)
    with PretendDevice() as device:
        learner = started(trainer, DEVICE)
        before, size = learner.policy.weights, learner.model.network.input_size
        device.sent.clear()
        for _ in range(2):
            learner.update(1.0)
        after = learner.to_tensors()
    assert not np.array_equal(before["trunk.first.weight"], after["network/trunk.first.weight"])
    # A step's observations cross once, together. Some steps give only a value.
    sent_as = torch.uint8 if game == "survival" else torch.float16
    uploads = [it for it in device.sent if it.dtype == sent_as]
    assert 2 * 16 <= len(uploads) < 1.25 * 2 * 16
    assert sum(map(len, uploads)) >= learner.steps * size


class Recurrent(nn.Module):
    def __init__(self, size):
        super().__init__()
        self.lstm, self.norm = nn.LSTM(size, 4, 2, dropout=0.5), nn.Dropout(0.5)

    def forward(self, observations):
        assert self.lstm.training  # cuDNN refuses a backward pass otherwise
        return self.norm(self.lstm(observations[None])[0][0])


def test_a_users_lstm_learns_in_training_mode_and_never_drops_out(tmp_path):
    env = gymnasium.make("example/CoinRun-v0")
    network = Recurrent(env.observation_space.shape[0])
    playfield.train("coin-run", out=tmp_path / "run", steps=64, network=network, recipe=RECIPE)
    agent, (seen, info) = playfield.load_agent(tmp_path / "run", network=network), env.reset(seed=0)
    one, other = (agent.assess(seen[None], info["action_mask"][None]).values for _ in range(2))
    assert one == other
    assert network.lstm.dropout == 0.5


def test_a_users_network_stays_on_the_device_in_self_play(tmp_path):
    network = nn.Sequential(nn.LazyLinear(3), nn.ReLU())
    network(torch.zeros(1, *gymnasium.make("playfield/Survival-v0").observation_space.shape))
    recipe = RECIPE | {"opponents": {"training": ["self", "past"]}}
    run = plan_run("survival", RunOptions(recipe=recipe, seed=0), own_network=True)
    with PretendDevice() as device:
        learner = started(Trainer(run, module=network), DEVICE)
        device.sent.clear()
        learner.update(1.0)
    assert learner.steps
    assert not [it for it in device.sent if it.shape == network[0].weight.shape]


def test_a_full_gpu_is_told_in_words(tmp_path, monkeypatch):
    def fail(*_):
        raise torch.OutOfMemoryError("CUDA out of memory.")

    trainer = trainer_for("coin-run", tmp_path)
    monkeypatch.setattr(started(trainer), "update", fail)
    with pytest.raises(InputError, match=r"run out of memory. Lower ppo\.envs"):
        trainer.learners.lead(1.0)
