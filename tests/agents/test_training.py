import json
import runpy
from pathlib import Path

import numpy as np
import pytest
import torch
from games import EVERY_GAME, SHIPPED
from trained import TINY, WITH_PAST, started, train, trainer_for

import playfield
from playfield.agents.evaluate.playing import mean_score, play_episodes
from playfield.agents.lookup import WEIGHTS, lineup_for, load_policy
from playfield.agents.networks.training import CHECKPOINT
from playfield.agents.networks.weights import training_of
from playfield.agents.train.learning.losses import policy_terms
from playfield.agents.train.learning.rollouts import RewardScale, estimate_advantages
from playfield.agents.train.run import Run
from playfield.agents.train.trainer import Trainer
from playfield.agents.train.workers.workers import Hardware
from playfield.core.errors import InputError
from playfield.core.observe.kinds import ObservationKind
from playfield.core.registry import load_game
from playfield.core.setup import Setup
from playfield.envs.seating.roles import roles_of


def same(one, other):
    return one.keys() == other.keys() and all(np.array_equal(one[it], other[it]) for it in one)


@pytest.mark.parametrize("optimizer", ["adam", "muon"])
def test_it_learns_coin_run(tmp_path, optimizer):
    ppo = f'envs = 128, horizon = 16, batch = 512, optimizer = "{optimizer}"'
    recipe = f"validation_episodes = 0\nppo = {{ {ppo} }}"
    folder = train("coin-run", tmp_path, steps=120_000, recipe=recipe)
    setup = Setup.create(load_game("coin-run"), split="test")
    (trained, margin), (random, other) = (
        mean_score(play_episodes(lineup_for(name, setup, None, None), 200))
        for name in (str(folder), "random")
    )
    assert trained - margin > random + other + 0.1


def test_imitation_copies_the_bot(tmp_path):
    recipe = "validation_episodes = 0\nppo = { envs = 128, horizon = 16 }\nimitation.batch = 128"
    folder = train("coin-run", tmp_path, steps=60_000, recipe=recipe, imitate=60_000)
    setup = Setup.create(load_game("coin-run"), split="test")
    assert mean_score(play_episodes(lineup_for(str(folder), setup, None, None), 200))[0] > 0.85


@pytest.mark.parametrize("entry", EVERY_GAME, ids=lambda entry: entry.name)
def test_each_games_recipe_trains_every_role_and_the_result_plays(entry, tmp_path):
    setup = Setup.create(load_game(entry.name), entry.benchmark)
    roles = roles_of(setup)
    folder = train(entry.name, tmp_path, steps=400)
    for role in roles:
        (outcome,) = play_episodes(lineup_for(str(folder), setup, role, None), 1)
        assert 0 <= outcome.report["score"] <= 1


@pytest.mark.parametrize("options", [{"hints": False}, {"observation": "pixels"}], ids=str)
@pytest.mark.parametrize("entry", SHIPPED, ids=lambda entry: entry.name)
def test_each_game_trains_on_each_kind_of_observation(entry, options, tmp_path):
    kind = ObservationKind(**options)
    trainer = trainer_for(entry.name, tmp_path, **options)
    role, learner = trainer.run.roles[0], started(trainer)
    before = learner.policy.weights["trunk.first.weight"]
    learner.update(1.0)
    assert not np.array_equal(learner.policy.weights["trunk.first.weight"], before)
    trainer.save_weights(tmp_path / WEIGHTS)
    policy = load_policy(tmp_path, trainer.run.setup, role)
    assert policy.observation_kind == kind
    observations, masks = learner.collector.engine.observe_rows([0, 1], [0, 0], kind)
    chances, values = policy.assess(observations, masks)
    assert chances.sum() == pytest.approx(2 * len(policy.network.choices), abs=1e-3)
    assert not chances[masks == 0].any() and values.shape == (2,)
    with pytest.raises(InputError, match="was trained on"):
        policy(np.zeros((2, 3), np.float32), masks)


def test_a_seed_gives_the_same_weights(tmp_path):
    def weights(name, seed):
        return train("coin-run", tmp_path, name, seed=seed) / WEIGHTS

    first, again, other = (
        playfield.load_agent(weights(*it).parent).weights for it in (("a", 1), ("b", 1), ("c", 2))
    )
    assert same(first, again) and not same(first, other)


def test_a_checkpoint_brings_back_all_that_was_learned(tmp_path):
    recipe = WITH_PAST.replace("epochs = 1", 'epochs = 1, optimizer = "muon", critic = "state"')
    options = {"league": True, "curriculum": "replay", "memory": True, "opponents": ["past"]}
    trainer = trainer_for("survival", tmp_path, 1500, recipe, **options)
    list(trainer.train(tmp_path / "run"))
    again = Trainer(Run.load(tmp_path / "run"))
    again.restore(tmp_path / "run")
    before = trainer.learners.to_tensors()
    assert same(before, again.learners.to_tensors())
    parts = {"muon/0", "adam/1/exp_avg", "past/1/actor.weight", "network/state.value.weight"}
    assert {f"hero/{it}" for it in parts} | {"exploiter of hero/counts"} <= before.keys()
    assert len(before["hero/curriculum/seeds"]) and (before["hero/win_rates"] != 0.5).any()
    assert (again.points, again.steps) == (trainer.points, trainer.steps)
    assert "state.value.weight" not in playfield.load_agent(tmp_path / "run").weights


def test_a_checkpoint_from_another_run_is_refused(tmp_path):
    folder = train("coin-run", tmp_path)
    other = train("coin-run", tmp_path, "other", recipe=TINY.replace("[16]", "[8]"))
    for source, words in (
        (other / CHECKPOINT, "do not fit"),
        (folder / WEIGHTS, "not a Playfield"),
    ):
        (folder / CHECKPOINT).write_bytes(source.read_bytes())
        with pytest.raises(InputError, match=words):
            Trainer(Run.load(folder)).restore(folder)


def test_seats_that_have_ended_give_no_samples(tmp_path):
    recipe = TINY.replace("horizon = 16", "horizon = 200")
    learner = started(trainer_for("survival", tmp_path, recipe=recipe, opponents=["self"]))
    engine, living = learner.collector.engine, []
    step = engine.step_unseen
    engine.step_unseen = lambda: living.append(engine.playing.ravel().copy()) or step()
    rollout, _ = learner.gather()
    assert np.array_equal(np.nonzero(living), (rollout.steps, rollout.slots))
    assert 0.2 < np.mean(living) < 0.9
    batches = rollout.batches(3, np.random.default_rng(0))
    assert sum(len(batch.actions) for batch in batches) == np.sum(living)


def test_only_the_learners_own_seats_are_trained_on(tmp_path):
    rollout, _ = started(trainer_for("survival", tmp_path, opponents=["past", "random"])).gather()
    assert rollout.slots.tolist() == [0, 8, 16, 24] * 16  # a game starts anew once it is out


def test_a_step_limit_is_bootstrapped_and_a_real_ending_is_not(tmp_path):
    def last_returns(config):
        recipe = f"{TINY}config = {{ coin_reward = 0.0, {config} }}"
        learner = started(trainer_for("coin-run", tmp_path, recipe=recipe))
        for _ in range(20):
            rollout, _ = learner.gather()
            if not rollout.continues.all():
                return (rollout.advantages + rollout.values)[~rollout.continues]
        raise AssertionError("no episode ended")

    assert last_returns("step_limit = 3").all()
    assert not last_returns("step_limit = 10000, coins = 1").any()


def test_advantages_by_hand():
    # One seat plays throughout. The other ends after a step, and starts again in the last.
    slots, continues = np.array([0, 1, 0, 0, 1]), np.array([1, 0, 1, 1, 1], bool)
    rewards, values = np.array([0, 4, 0, 4, 0]), np.array([1, 2, 2, 2, 4])
    advantages = estimate_advantages(slots, rewards, values, continues, np.array([8, 4]), 0.5, 0.5)
    assert advantages.tolist() == [0.125, 2, 0.5, 6, -2]


def test_rewards_are_scaled_by_the_deviation_of_all_returns():
    returns, scale = np.random.default_rng(0).normal(3, 5, 300), RewardScale()
    for part in np.split(returns, [20, 200]):
        scale.add(part.mean(), part.var(), len(part))
    assert scale(np.array([1, 1e6])) == pytest.approx([1 / returns.std(), 10], rel=1e-4)


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("gem-defense", {}),
        ("squad-defense", {"hints": False, "memory": True}),
        ("survival", {"memory": True, "opponents": ["self"], "config": {"step_limit": 12}}),
        ("plague-doctor", {"role": "survivor", "memory": True}),
    ],
    ids=str,
)
def test_torch_gives_stored_samples_the_chances_that_numpy_drew_them_with(tmp_path, game, options):
    learner = started(trainer_for(game, tmp_path, **options))
    model, rng = learner.model, np.random.default_rng(0)
    for name, array in model.arrays().items():  # so that every weight matters
        model.load(
            {name: array + rng.normal(0, 0.03, array.shape).astype("f") * model.slots[name].learned}
        )
    for _ in range(2):
        rollout, _ = learner.gather()
    for batch in rollout.batches(3, rng):
        output, values = model(model.for_learning(), batch.features, batch.past)
        again, _ = policy_terms(
            model.ops, output.logits, batch.masks, batch.actions, model.network.choices
        )
        assert torch.allclose(again, batch.log_probabilities, atol=1e-3)
        assert torch.allclose(values, batch.returns - batch.advantages, atol=1e-3)


def test_staggered_games_leave_their_lockstep_and_no_cut_episode_has_a_score(tmp_path):
    recipe = "ppo = { envs = 5, horizon = 9, stagger = 8 }"
    learner = started(trainer_for("gem-defense", tmp_path, recipe=recipe))
    rollout, endings = learner.gather()
    assert learner.collector.engine.episodes["steps"].tolist() == [9, 7, 5, 3, 1]
    assert rollout.steps[~rollout.continues].tolist() == [1, 3, 5, 7] and not len(endings)
    assert learner.gather()[0].continues.all()


def test_a_played_agent_remembers_as_it_did_in_training(tmp_path):
    trainer = trainer_for("treasure-dungeon", tmp_path, hints=False, memory=True)
    learner = started(trainer)
    rollout, _ = learner.gather()
    policy, ids, inputs = learner.policy, np.arange(4), rollout.features.inputs.numpy()
    starts = np.ones(4, bool)
    for step in range(16):
        rows = rollout.steps == step
        policy.act(inputs[rows][::-1], rollout.masks[rows][::-1], ids[::-1], starts[::-1])
        starts = ~rollout.continues[rows]
    after = learner.gather()[0].memories
    assert np.abs(after[~starts]).max() > 0.01
    assert np.allclose([policy._memories[it] for it in ids[~starts]], after[~starts], atol=1e-4)
    policy.end(ids)
    assert not policy._memories
    with pytest.raises(InputError, match="has a memory"):
        policy(inputs[:4], rollout.masks[:4])


@pytest.mark.parametrize("teacher", ["search:4", "search:4:self", "pretrained"])
def test_a_teacher_labels_legal_moves_and_then_ppo_takes_over(tmp_path, teacher):
    recipe = f"{TINY}imitation = {{ envs = 2, horizon = 5 }}"
    options = {"imitate": 10, "teacher": teacher, "memory": teacher == "pretrained"}
    learner = started(trainer_for("treasure-dungeon", tmp_path, recipe=recipe, **options))
    rollout, _ = learner.gather()
    assert len(rollout) == 2 * 5
    assert np.take_along_axis(rollout.masks, rollout.actions, 1).all()
    assert "imitation_loss" in learner.update(1.0).figures
    assert "approx_kl" in learner.update(0.5).figures and learner.steps == 2 * 5 + 4 * 16


def test_a_search_named_in_a_recipe_plays_as_few_games_as_one_named_as_an_option(tmp_path):
    recipe = f'{TINY}imitation = {{ steps = 10, teacher = "search:1", horizon = 2 }}'
    rollout, _ = started(trainer_for("treasure-dungeon", tmp_path, recipe=recipe)).gather()
    assert len(rollout) == 8 * 2


def test_two_workers_share_the_games_and_repeat_their_result(tmp_path):
    def weights(name, workers):
        folder = train("treasure-dungeon", tmp_path, name, hardware=Hardware(workers), steps=192)
        return playfield.load_agent(folder).weights

    assert same(weights("a", 2), weights("b", 2))
    assert not same(weights("c", 1), playfield.load_agent(tmp_path / "a").weights)
    steps = (tmp_path / "a/curve.csv").read_text().splitlines()[-1].split(",")[2]
    assert int(steps) == 192  # 4 games of 16 steps in each update, as with one worker


def test_python_trains_as_the_command_does(tmp_path):
    recipe = {"validation_episodes": 2, "ppo": {"envs": 4, "horizon": 16}}
    shown = []
    result = playfield.train(
        "coin-run",
        out=tmp_path / "run",
        steps=128,
        recipe=recipe,
        progress=lambda *it: shown.append(it),
    )
    assert (result["steps"], result["finished"], [it[0] for it in shown]) == (128, True, [0.5, 1])
    scored = playfield.evaluate("coin-run", result["run"], episodes=2, split="validation")
    assert scored["score"] == result["validation"]["player"]["score"]
    assert playfield.train(resume=result["run"], steps=192)["steps"] == 192
    assert json.loads((tmp_path / "run/run.json").read_text())["budget"]["steps"] == 192
    with pytest.raises(InputError, match="takes no --memory"):
        playfield.train(resume=result["run"], memory=True)


def test_a_callback_gets_each_updates_figures_and_can_stop_the_run(tmp_path):
    recipe, seen = {"validation_episodes": 2, "ppo.envs": 2, "ppo.horizon": 2}, []

    def until_40(figures):
        seen.append(figures)
        return figures["steps"] < 40

    result = playfield.train("coin-run", out=tmp_path, steps=1000, recipe=recipe, callback=until_40)
    assert (result["steps"], result["finished"]) == (40, False)
    assert [it["steps"] for it in seen if "train/value_loss" in it] == list(range(4, 41, 4))
    # At 0.3%, 1% and 2% of the budget.
    assert [it["steps"] for it in seen if "validation/score" in it] == [4, 12, 20]
    with pytest.raises(ZeroDivisionError):
        playfield.train(resume=tmp_path, callback=lambda _: 1 / 0)
    assert training_of(tmp_path).steps == 44


def test_the_optuna_example_prunes_a_trial_and_scores_the_best(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["optuna_sweep.py", "2", "8192"])
    monkeypatch.setattr("optuna.Trial.should_prune", lambda trial: trial.number == 1)
    study = runpy.run_path(str(Path(__file__).parents[2] / "examples/optuna_sweep.py"))["study"]
    assert [it.state.name for it in study.trials] == ["COMPLETE", "PRUNED"]
    assert [training_of(it).steps for it in sorted(tmp_path.glob("runs/*"))] == [8192, 4096]
    tried = Run.load(tmp_path / study.best_trial.user_attrs["run"]).recipe.for_role("player").ppo
    assert tried.entropy == study.best_params["entropy"] and "test score" in capsys.readouterr().out


@pytest.mark.parametrize(("weight", "is_kept"), [(0.2, True), (0, False)])
def test_the_teacher_stays_in_ppos_loss(tmp_path, weight, is_kept):
    recipe = f"{TINY}imitation.weight = {weight}"
    learner = started(trainer_for("coin-run", tmp_path, recipe=recipe, imitate=1))
    learner.update(1.0)
    assert ("imitation_loss" in learner.update(1.0).figures) == is_kept
    rollout, _ = learner.gather()
    labels = rollout.labels.actions[:, 0]
    assert ((labels >= 0) & (labels != rollout.actions)).any() == is_kept


def test_a_share_of_episodes_is_played_under_the_varied_rules(tmp_path):
    recipe = (
        TINY.replace("envs = 4", "envs = 2000") + "variety.configs = [{ lives = 7 }, { lives = 9 }]"
    )
    engine = started(trainer_for("squad-defense", tmp_path, recipe=recipe)).collector.engine
    lives = np.array([engine.setup_of(env).config.lives for env in range(2000)])
    assert [(lives == it).mean() for it in (3, 7, 9)] == pytest.approx(
        [0.75, 0.125, 0.125], abs=0.03
    )
    with pytest.raises(InputError, match=r"variety\.configs\[0\]: .*livs"):
        trainer_for("squad-defense", tmp_path, recipe=f"{TINY}variety.configs = [{{ livs = 7 }}]")


def test_imitation_labels_every_step_and_keeps_each_rollouts_own_inputs(tmp_path):
    recipe = f"{TINY}imitation = {{ steps = 128, rollouts = 2 }}"
    learner = started(trainer_for("coin-run", tmp_path, steps=1000, recipe=recipe))
    learner.update(1.0)
    (first,) = learner._labelled
    before = first.features.inputs.clone()
    learner.update(0.9)
    assert torch.equal(first.features.inputs, before) and (first.labels.actions >= 0).all()
    later, _ = learner.gather()  # for PPO, of which a bot labels one step in four
    assert np.array_equal(later.labels.actions[:, 0, 0] >= 0, later.steps % 4 == 0)
