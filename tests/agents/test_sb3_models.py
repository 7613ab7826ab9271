"""`sb3_settings`, self-play, and Stable-Baselines3's models as agents."""

import json

import games  # noqa: F401
import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize

import playfield
from playfield import InputError
from playfield.agents.lookup import find_player
from playfield.scripts.main import main

DUNGEON = "playfield/TreasureDungeon-v0"


def small(envs, kind=MaskablePPO, steps=64):
    settings = playfield.sb3_settings(envs) | {"n_steps": 8, "batch_size": 8}
    return kind(env=envs, seed=0, device="cpu", **settings).learn(steps)


def test_stock_maskable_ppo_learns_the_dungeon_with_them():
    envs = playfield.make_sb3(DUNGEON, 256)
    model = MaskablePPO(env=envs, seed=0, device="cpu", **playfield.sb3_settings(envs))
    options = {"episodes": 200, "split": "validation"}
    before = playfield.evaluate(DUNGEON, model, **options)
    after = playfield.evaluate(DUNGEON, model.learn(250_000), **options)
    assert after["score"] - after["ci95"] > before["score"] + before["ci95"]
    assert after["illegal_actions"] == 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("gem-defense", {}),
        ("gem-defense", {"dtype": "int8", "observation": "masked"}),
        ("squad-defense", {"hints": False}),
        ("plague-doctor", {"role": "survivor", "observation": "dict", "hints": False}),
        ("survival", {"observation": "pixels", "hints": False}),
        ("survival", {"opponents": "self"}),
        ("coin-run", {}),
    ],
)
def test_a_model_trains_saves_loads_and_plays_on_any_env(tmp_path, game, options):
    envs = playfield.make_sb3(game, 2, **options)
    model = small(envs)
    model.save(tmp_path / "model")
    loaded = MaskablePPO.load(tmp_path / "model", envs, device="cpu")
    role = {"role": options["role"]} if "role" in options else {}
    one, other = (playfield.evaluate(game, it, episodes=2, **role) for it in (model, loaded))
    assert one["scores"] == other["scores"]
    assert one["illegal_actions"] == 0
    assert one.get("hints", True) == options.get("hints", True)
    before = [it.clone() for it in loaded.policy.parameters()]
    loaded.learn(64)
    assert not all(map(torch.equal, before, loaded.policy.parameters()))


def test_the_policy_agrees_with_sb3s_own_distribution():
    envs = playfield.make_sb3("plague-doctor", 4, role="doctor")
    policy = small(envs).policy
    seen, masks = torch.as_tensor(envs.reset()), envs.action_masks()
    actions, values, log_probabilities = policy(seen, action_masks=masks)
    theirs = policy.get_distribution(seen, masks)
    again, logs, entropy = policy.evaluate_actions(seen, actions, torch.as_tensor(masks).float())
    assert torch.allclose(theirs.log_prob(actions), log_probabilities, atol=1e-4)
    assert torch.allclose(logs, log_probabilities, atol=1e-4)
    assert torch.allclose(theirs.entropy().mean(), entropy.mean(), atol=1e-4)
    assert torch.equal(values, again)


def test_each_sample_of_the_buffer_keeps_its_own_observation():
    envs = playfield.make_sb3(DUNGEON, 4)
    settings = playfield.sb3_settings(envs) | {"n_steps": 8, "batch_size": 32, "learning_rate": 0}
    model = MaskablePPO(env=envs, seed=0, device="cpu", **settings).learn(96)
    batch = next(model.rollout_buffer.get())
    given = batch.observations, batch.actions.flatten(), batch.action_masks
    values, logs, _ = model.policy.evaluate_actions(*given)
    assert torch.allclose(values[:, 0], batch.old_values, atol=1e-5)
    assert torch.allclose(logs, batch.old_log_prob, atol=1e-5)


@pytest.mark.parametrize(
    "make", [lambda: gymnasium.make(DUNGEON), lambda: make_vec_env(DUNGEON, 2)]
)
def test_it_takes_gymnasiums_envs_and_plain_ppo(make):
    assert small(make(), PPO, 16).num_timesteps == 16


@pytest.mark.parametrize("num_envs", [1, 7, 100, 256, 1000])
def test_the_batches_divide_the_rollout(num_envs):
    settings = playfield.sb3_settings(playfield.make_sb3(DUNGEON, num_envs))
    assert settings["n_steps"] * num_envs % settings["batch_size"] == 0
    assert 1024 <= settings["batch_size"] <= 4096
    json.dumps(settings["policy_kwargs"])  # so a saved model holds no object of ours


def test_what_cannot_work_is_refused():
    envs = playfield.make_sb3(DUNGEON, 2)
    with pytest.raises(InputError, match="A wrapper has changed"):
        playfield.sb3_settings(VecFrameStack(envs, 2))
    with pytest.raises(InputError, match="needs a Playfield env"):
        playfield.sb3_settings(gymnasium.make("CartPole-v1"))
    settings = playfield.sb3_settings(envs)
    settings["policy_kwargs"]["net_arch"] = [8]
    with pytest.raises(InputError, match="takes no net_arch"):
        MaskablePPO(env=envs, **settings)
    with pytest.raises(InputError, match="other spaces"):
        playfield.evaluate("survival", small(envs), episodes=1)
    with pytest.raises(InputError, match="hints"):
        playfield.evaluate("treasure-dungeon", small(envs), track="expert", episodes=1)
    with pytest.raises(InputError, match="for one player"):
        playfield.make_sb3(DUNGEON, 2, opponents="self")
    with pytest.raises(InputError, match="give no seat"):
        playfield.make_sb3("survival", 2, opponents="self", seat=1)


def sure_of_itself(model):
    """So that a draw is the likeliest action, and two ways to play it can be compared."""
    for layer in [*model.policy.children()]:
        for weight in layer.parameters():
            torch.nn.init.normal_(weight, std=0.5)
    if hasattr(model.policy, "action_net"):
        model.policy.action_net.weight.data *= 1e6
    return model


@pytest.mark.parametrize("kind", [PPO, MaskablePPO, RecurrentPPO, DQN])
def test_a_stock_model_scores_as_in_a_plain_loop(kind):
    envs = VecNormalize(playfield.make_sb3(DUNGEON, 2))
    envs.reset()
    policy = "MlpLstmPolicy" if kind is RecurrentPPO else "MlpPolicy"
    own = {"buffer_size": 9} if kind is DQN else {}
    model = sure_of_itself(kind(policy, envs, seed=0, device="cpu", **own))
    result = playfield.evaluate(DUNGEON, model, episodes=6, seed=0)
    env, scores, steps = gymnasium.make(DUNGEON, split="test"), [], 0
    for seed in range(6):
        (observation, info), state = env.reset(seed=seed), None
        while "score" not in info:
            masks = {"action_masks": info["action_mask"]} if kind is MaskablePPO else {}
            seen = envs.normalize_obs(observation)
            action, state = model.predict(seen, state, deterministic=True, **masks)
            (observation, *_, info), steps = env.step(int(action)), steps + 1
        scores.append(info["score"])
    assert result["scores"] == pytest.approx(scores)
    assert result["steps"] == pytest.approx(steps / 6)


def test_a_model_is_an_opponent_a_player_of_tournaments_and_a_file_to_watch(tmp_path):
    model = small(playfield.make_sb3("survival", 2))
    env = gymnasium.make("playfield/Survival-v0", opponents=model)
    observation, _ = env.reset(seed=0)
    assert env.step(playfield.make_agent(model, env)(observation))[0].shape == observation.shape
    standings = playfield.tournament("survival", [model, "random"], games=4)
    assert "MaskablePPO" in json.dumps(standings)
    model.save(file := tmp_path / "hero.zip")
    assert playfield.evaluate("survival", file, episodes=1)["agent"] == str(file)
    gif = tmp_path / "game.gif"
    with pytest.raises(SystemExit, match="0"):
        main(["watch", "survival", "--agent", str(file), "--seed", "0", "--gif", str(gif)])
    assert gif.stat().st_size > 1000


def test_a_name_from_a_file_never_unpickles_a_model(tmp_path):
    envs = playfield.make_sb3(DUNGEON, 2)
    small(envs).save(file := tmp_path / "model.zip")
    with pytest.raises(InputError, match="can run code"):
        find_player(str(file), envs.engine.setup, "player")
    (tmp_path / "other.zip").write_text("text")
    with pytest.raises(InputError, match="not a model that Stable-Baselines3 saved"):
        playfield.evaluate(DUNGEON, tmp_path / "other.zip", episodes=1)


@pytest.mark.parametrize("game", ["survival", "playfield/SurvivalTeams-v0", "plague-doctor"])
def test_self_play_gives_what_a_batch_gives_and_one_episode_for_each_seat(game):
    config = {"time_limit": 5} if game == "plague-doctor" else {}
    envs = playfield.make_sb3(game, 2, opponents="self", config=config)
    batch = playfield.make_batch(game, 2, autoreset_mode="same_step", config=config)
    envs.seed(3)
    assert np.array_equal(envs.reset().ravel(), batch.reset(seed=3)[0].ravel())
    batch.action_space.seed(0)
    returns, episodes, ended = np.zeros(batch.num_seats), {}, False
    while not ended:
        actions = batch.action_space.sample()
        seen, rewards, dones, infos = envs.step(actions.reshape(envs.num_envs, -1))
        expected, earned, *_, info = batch.step(actions)
        assert np.array_equal(seen.ravel(), expected.ravel())
        assert np.array_equal(rewards, earned.ravel())
        waiting = ~info["alive"].ravel()
        assert (envs.action_masks()[waiting].sum(1) == actions[0, 0].size).all()
        returns, ended = returns + earned[0], info["ended"][0]
        for seat in range(batch.num_seats):
            if "episode" in infos[seat]:
                assert seat not in episodes
                episodes[seat] = infos[seat]["episode"]["r"]
    assert dones[: batch.num_seats].all()
    assert [episodes[it] for it in range(batch.num_seats)] == pytest.approx(returns)


def test_with_a_role_one_policy_plays_that_side_against_the_bot():
    envs = playfield.make_sb3("plague-doctor", 2, role="survivor", opponents="self")
    batch = playfield.make_batch("plague-doctor", 2)
    doctor, survivors = batch.seats.index("doctor_0"), [it != "doctor_0" for it in batch.seats]
    bot, _ = playfield.make_agent("scripted", batch, doctor), envs.seed(3)
    seen, expected = envs.reset(), batch.reset(seed=3)[0]
    batch.action_space.seed(0)
    for _ in range(20):
        actions = batch.action_space.sample()
        actions[:, doctor] = bot(None)
        seen, expected = envs.step(actions[:, survivors].reshape(8, 4))[0], batch.step(actions)[0]
    assert np.array_equal(seen, expected[:, survivors].reshape(8, -1))


def test_the_encoders_ignore_order_and_padding_and_keep_the_boards_size():
    torch.manual_seed(0)
    entities, table = playfield.EntityEncoder(3, 8), torch.randn(2, 4, 3)
    padded = torch.cat([torch.zeros(2, 5, 3), table.flip(1)], 1)
    assert torch.allclose(entities(table), entities(padded), atol=1e-6)
    assert not entities(torch.zeros(1, 4, 3)).any()
    encoder, board = playfield.BoardEncoder(2, 4, [1, 2]), torch.zeros(2, 2, 15, 17)
    board[0, :, 7, 7] = board[1, :, 7, 9] = 1
    encoded = encoder(board)
    assert encoded.shape == (2, 4, 15, 17)
    assert torch.allclose(encoded[0, :, 4:11, 4:11], encoded[1, :, 4:11, 6:13], atol=1e-6)


def test_an_actor_critic_reads_bytes_as_it_reads_floats_and_masks_its_logits():
    floats, ints = (
        gymnasium.make_vec("playfield/GemDefense-v0", 3, dtype=it) for it in ("float32", "int8")
    )
    network, (seen, info) = playfield.ActorCritic(floats), floats.reset(seed=0)
    logits, values = network(seen, info["action_mask"])
    assert np.array_equal(logits.softmax(1).detach() > 0, info["action_mask"])
    assert torch.allclose(network(ints.reset(seed=0)[0], info["action_mask"])[1], values, atol=0.05)
    with pytest.raises(InputError, match="rows of 2,335 numbers"):
        network(seen[:, 1:], info["action_mask"])
