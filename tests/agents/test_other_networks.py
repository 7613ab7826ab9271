"""Stable-Baselines3's algorithms and users' own networks, in ordinary run folders."""

import numpy as np
import pytest
import torch
from pretend_device import DEVICE, PretendDevice
from torch import nn
from trained import started, trainer_for

import playfield
from playfield import InputError
from playfield.agents.networks.layers import Past

SMALL = (
    "validation_episodes = 0\nnetwork.hidden = [8]\nppo = { envs = 4, horizon = 32, batch = 64 }"
)
RECIPE = {"validation_episodes": 0, "ppo": {"envs": 4, "horizon": 16}}


@pytest.mark.parametrize(
    ("algo", "observation"),
    [
        ("sb3-maskable-ppo", "vector"),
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
    for _ in range(2):
        output = agent.network(agent.weights, agent.network.read(seen.reshape(4, -1), None), past)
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
        ("coin-run", {"algo": "sb3-ppo", "memory": True}, "takes no network.memory"),
        ("coin-run", {"algo": "sb3-ppo", "imitate": 5}, "takes no imitation.steps"),
        ("coin-run", {"algo": "sb3-dqn", "recipe": {"ppo": {"clip": 0.1}}}, "takes no ppo.clip"),
        ("coin-run", {"algo": "sb3-ppo", "workers": 2}, "runs in one process"),
        ("survival", {"algo": "sb3-ppo", "opponents": ["self"]}, "against fixed opponents"),
        ("plague-doctor", {"algo": "sb3-dqn"}, "an action of one head"),
        ("coin-run", {"network": nn.Linear(3, 4)}, "must take float32 observations of shape"),
        ("coin-run", {"network": nn.Flatten(0)}, "must return features"),
        ("coin-run", {"network": nn.Linear}, "must be a torch.nn.Module"),
        ("coin-run", {"teacher": "scripted"}, "needs --imitate"),
        ("coin-run", {"league": True}, "has no league"),
        ("coin-run", {"curriculum": "reply"}, "Did you mean 'replay'"),
        ("coin-run", {"recipe": {"ppo": {"critic": "state"}}}, "needs a state()"),
        ("coin-run", {"device": "gpu"}, "Unknown device"),
        ("coin-run", {"address": "127.0.0.1:1"}, "goes with --backend ray"),
        ("survival", {"opponents": "random"}, "must be a list"),
        ("survival", {"workers": 3, "recipe": {"ppo": {"envs": 2}}}, "need a ppo.envs"),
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
    inputs = [it for it in device.sent if it.shape[1:] == (size,)]
    assert {it.dtype for it in inputs} == {torch.uint8 if game == "survival" else torch.float16}
    assert learner.steps <= sum(map(len, inputs)) < 1.25 * learner.steps  # some give only a value
