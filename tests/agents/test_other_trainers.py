"""What docs/other-trainers.md promises, against the real libraries."""

import gymnasium
import minari
import numpy as np
import pettingzoo
import pytest
import torch
from gymnasium.wrappers import NumpyToTorch, TransformObservation, vector
from pettingzoo.test import api_test
from pettingzoo.utils import TerminateIllegalWrapper
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback

import playfield
from playfield.agents.integrations.datasets import export_minari
from playfield.core.engine.level_pools import Scenario
from playfield.core.observe.kinds import ObservationKind

DUNGEON = "playfield/TreasureDungeon-v0"
SURVIVAL, PLAGUE = "playfield/Survival-v0", "playfield/PlagueDoctor-v0"
TINY = {"n_steps": 16, "batch_size": 32, "n_epochs": 1, "seed": 0}


@pytest.mark.filterwarnings("ignore:PettingZoo in TorchRL")
@pytest.mark.parametrize(("env_id", "observation"), [(SURVIVAL, "masked"), (PLAGUE, "vector")])
def test_torchrl_plays_whole_games_with_legal_moves(env_id, observation):
    torchrl = pytest.importorskip("torchrl.envs")
    options = {"fixed_info": True, "max_cycles": 6, "observation": observation}
    env = torchrl.PettingZooWrapper(
        pettingzoo.make("parallel", env_id, **options),
        use_mask=True,
        done_on_any=False,
        return_state=True,
    )
    env.set_seed(2**64 - 1)
    after = env.rollout(14, break_when_any_done=False)["next"]
    assert after["done"].sum() == 2
    assert not any(after[group, "info", "illegal_action"].any() for group in env.group_map)


def for_tianshou(env_id, shaped=lambda mask: mask):
    env = gymnasium.make(env_id, observation="masked", fixed_info=True, max_episode_steps=20)
    return TransformObservation(
        env, lambda it: {"obs": it["observation"], "mask": shaped(it["action_mask"] > 0)}, None
    )


def illegal_moves(policy, env):
    from tianshou.data import Collector, VectorReplayBuffer
    from tianshou.env import DummyVectorEnv

    buffer = VectorReplayBuffer(100, 1)
    collector = Collector(policy, DummyVectorEnv([lambda: env]), buffer, exploration_noise=True)
    collector.collect(n_step=60, reset_before_collect=True)
    return buffer.info.illegal_action[:60].sum()


def test_tianshou_sees_the_masks():
    dqn = pytest.importorskip("tianshou.algorithm.modelfree.dqn")
    from tianshou.utils.net.common import Net

    env = for_tianshou(DUNGEON)
    net = Net(state_shape=env.observation_space["observation"].shape, action_shape=10)
    policy = dqn.DiscreteQLearningPolicy(
        model=net, action_space=env.action_space, eps_inference=0.5
    )
    assert illegal_moves(policy, env) == 0


def test_tianshou_sees_a_mask_for_each_head():
    bdqn = pytest.importorskip("tianshou.algorithm.modelfree.bdqn")
    from tianshou.utils.net.common import BranchingNet

    real = np.arange(34) < np.array([[9], [34], [2], [8]])

    def padded(mask):
        rows = real.copy()
        rows[real] = mask
        return rows

    env = for_tianshou(PLAGUE, padded)
    net = BranchingNet(
        state_shape=env.observation_space["observation"].shape,
        num_branches=4,
        action_per_branch=34,
        common_hidden_sizes=[8],
    )
    policy = bdqn.BDQNPolicy(model=net, action_space=env.action_space, eps_inference=0.5)
    assert illegal_moves(policy, env) == 0


def test_tianshou_sees_the_masks_of_a_pettingzoo_env():
    tianshou = pytest.importorskip("tianshou.env")
    env = pettingzoo.make("aec", SURVIVAL, observation="masked")
    seen = tianshou.PettingZooEnv(env).reset(seed=0)[0]
    expected = env.observe(seen["agent_id"])
    assert np.array_equal(seen["obs"], expected["observation"])
    assert np.array_equal(seen["mask"], expected["action_mask"])


@pytest.mark.parametrize("mode", ["next_step", "same_step"])
def test_numpy_to_torch_converts_all_of_a_fixed_info(mode):
    pytest.importorskip("array_api_compat")
    options = {"fixed_info": True, "max_episode_steps": 1}
    envs = vector.NumpyToTorch(gymnasium.make_vec(PLAGUE, 2, autoreset_mode=mode, **options))
    env = NumpyToTorch(gymnasium.make(PLAGUE, **options))
    envs.reset(seed=2**64 - 2), env.reset(seed=2**64 - 1)
    actions = torch.zeros(2, 4, dtype=torch.int64)
    many, one = envs.step(actions)[4], env.step(actions[0])[4]
    assert (many["action_mask"].shape, one["action_mask"].shape) == ((2, 53), (53,))
    assert one["episode_seed"].item() == 2**64 - 1


def test_terminate_illegal_wrapper_reads_a_mask_of_several_heads():
    env = TerminateIllegalWrapper(pettingzoo.make("aec", PLAGUE), illegal_reward=-1)
    env.reset(seed=0)
    for _ in range(12):
        agent, mask = env.agent_selection, env.last()[4]["action_mask"]
        env.step(env.action_space(agent).sample(mask))
    assert not any(env.terminations.values())
    agent, mask = env.agent_selection, env.last()[4]["action_mask"]
    env.step(np.array([0, 0, 0, mask[3].argmin()]))
    assert all(env.terminations.values())
    assert env.rewards[agent] == -1


@pytest.mark.filterwarnings("ignore")
def test_pettingzoo_samples_with_a_flat_mask():
    api_test(pettingzoo.make("aec", PLAGUE, observation="masked", max_cycles=4), 30)


def test_supersuit_s_copies_differ_when_they_are_seeded_after_copying():
    supersuit = pytest.importorskip("supersuit")
    env = pettingzoo.make("parallel", SURVIVAL, max_cycles=2)
    env.reset(seed=0)
    copies = supersuit.pettingzoo_env_to_vec_env_v1(supersuit.black_death_v3(env))
    envs = supersuit.concat_vec_envs_v1(copies, 3, base_class="stable_baselines3")

    def different_games():
        return len(np.unique(envs.reset().reshape(3, -1), axis=0))

    assert different_games() == 1
    envs.venv.reset(seed=0)
    assert different_games() == different_games() == 3


def test_subprocess_envs_find_the_id_with_no_main_file(run_python):
    code = f"""
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv
envs = make_vec_env("playfield:{DUNGEON}", 1, vec_env_cls=SubprocVecEnv)
print(envs.reset().shape)
envs.close()
"""
    assert "(1, 80)" in run_python(code).stdout


@pytest.mark.parametrize(
    ("policy", "env_id", "options"),
    [
        ("CnnPolicy", DUNGEON, {"observation": "pixels"}),
        ("MultiInputPolicy", PLAGUE, {"observation": "dict", "config": {"time_limit": 1}}),
        ("MlpPolicy", DUNGEON, {"dtype": "int8", "fixed_info": True}),
    ],
)
def test_stock_policies_train_unchanged(policy, env_id, options):
    model = PPO(policy, playfield.make_sb3(env_id, 2, **options), **TINY)
    before = model.policy.parameters_to_vector()
    after = model.learn(32).policy.parameters_to_vector()
    assert np.isfinite(after).all()
    assert not np.array_equal(before, after)


def test_sb3_stores_the_right_observations_without_copy():
    models = [
        PPO("MlpPolicy", playfield.make_sb3(DUNGEON, 2, copy=copy), **TINY).learn(32)
        for copy in (True, False)
    ]
    assert np.array_equal(*(model.rollout_buffer.observations for model in models))


def test_an_sb3_callback_changes_the_levels():
    class Curriculum(BaseCallback):
        seeds = []

        def _on_rollout_start(self):
            if self.num_timesteps:
                self.training_env.env_method("set_levels", [Scenario(seed=77)], weights=[2])

        def _on_step(self):
            self.seeds += [int(it["episode_seed"]) for it in self.locals["infos"] if "score" in it]
            return True

    envs = playfield.make_sb3(DUNGEON, 2, config={"torch": 4}, num_levels=5)
    PPO("MlpPolicy", envs, **TINY).learn(96, Curriculum())
    assert Curriculum.seeds[0] < 5
    assert Curriculum.seeds[-1] == 77
    with pytest.raises(playfield.InputError, match="set it for all"):
        envs.env_method("set_levels", [None], indices=[0])


def test_sb3_s_set_attr_changes_the_level_of_the_next_episodes():
    envs, expected = (playfield.make_sb3(SURVIVAL, 2, level=level) for level in (None, 1))
    envs.reset()
    before = envs.describe(0)
    envs.set_attr("level", 1)
    assert (envs.describe(0), envs.get_attr("level")) == (before, [1, 1])
    envs.seed(3), expected.seed(3)
    assert np.array_equal(envs.reset(), expected.reset())


@pytest.mark.parametrize(("seeding", "shared"), [("consecutive", 63), ("independent", 0)])
def test_sb3_runs_with_neighbouring_seeds(seeding, shared):
    envs, games = playfield.make_sb3(DUNGEON, 64, seeding=seeding), []
    for seed in (0, 1):
        envs.seed(seed)
        envs.reset()
        games.append(set(envs.episode_seeds.tolist()))
    assert len(games[0] & games[1]) == shared


@pytest.mark.parametrize("observation", ["dict", "pixels"])
def test_a_dataset_recovers_its_seat_and_its_observations(observation, tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    env = gymnasium.make(SURVIVAL, seat="hero_3", observation=observation).unwrapped
    env.reset(seed=2)
    for action in range(4):
        env.step(action)
    env.save_replay(tmp_path / "game.json")
    replay = playfield.Replay.load(tmp_path / "game.json")
    export_minari({tmp_path: replay}, "mine-v0", ["hero_3"])
    dataset = minari.load_dataset("mine-v0")
    recovered, (episode,) = dataset.recover_environment().unwrapped, dataset
    assert (recovered.seat, recovered.kind) == (3, ObservationKind(observation))
    seen = [recovered.reset(seed=2)[0], *(recovered.step(it)[0] for it in episode.actions)]
    as_array, layout = env.kind.array_of, env.layout
    assert np.array_equal(
        [as_array(layout, it) for it in seen], as_array(layout, episode.observations)
    )
    other = playfield.Replay.of(env.match, ObservationKind())
    with pytest.raises(playfield.InputError, match="was played with observation='vector'"):
        export_minari({tmp_path: replay, tmp_path / "other": other}, "mixed-v0")
