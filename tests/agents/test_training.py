import numpy as np
import pytest
import torch
from games import EVERY_GAME, SHIPPED
from trained import TINY, train, trainer_for

from playfield.agents.evaluation import mean_score, play_episodes
from playfield.agents.lineups import Cast
from playfield.agents.policies import WEIGHTS, load_policy, roles_of
from playfield.agents.rollouts import Rollout
from playfield.agents.runs import CHECKPOINT, Run
from playfield.agents.training import Trainer
from playfield.core.errors import InputError
from playfield.core.observations import ObservationKind
from playfield.core.setup import Setup
from playfield.envs.table import load_game


def started(trainer):
    learner = next(iter(trainer.learners.values()))
    learner.start(0)
    return learner


def test_it_learns_coin_run(tmp_path):
    recipe = "validation_episodes = 0\nppo = { envs = 128, horizon = 16, batch = 512 }"
    folder = train("coin-run", tmp_path, steps=120_000, recipe=recipe)
    setup = Setup.create(load_game("coin-run"), split="test")
    (trained, margin), (random, other) = (
        mean_score(play_episodes(Cast.named(name, setup, None, None), 200))
        for name in (str(folder), "random")
    )
    assert trained - margin > random + other + 0.1


def test_imitation_copies_the_bot(tmp_path):
    recipe = "validation_episodes = 0\nppo = { envs = 128, horizon = 16 }\nimitation.batch = 128"
    folder = train("coin-run", tmp_path, steps=60_000, recipe=recipe, imitate=60_000)
    setup = Setup.create(load_game("coin-run"), split="test")
    assert mean_score(play_episodes(Cast.named(str(folder), setup, None, None), 200))[0] > 0.85


@pytest.mark.parametrize("entry", EVERY_GAME, ids=lambda entry: entry.name)
def test_each_games_recipe_trains_every_role_and_the_result_plays(entry, tmp_path):
    setup = Setup.create(load_game(entry.name), entry.benchmark)
    roles, lesson = roles_of(setup), TINY.replace("validation_episodes = 0", "")
    by_role = "".join(f"[roles.{role}]{lesson}" for role in roles)
    folder = train(entry.name, tmp_path, recipe=TINY + by_role, steps=400)
    for role in roles:
        (outcome,) = play_episodes(Cast.named(str(folder), setup, role, None), 1)
        assert 0 <= outcome.report["score"] <= 1


@pytest.mark.parametrize("options", [{"hints": False}, {"observation": "pixels"}], ids=str)
@pytest.mark.parametrize("entry", SHIPPED, ids=lambda entry: entry.name)
def test_each_game_trains_on_each_kind_of_observation(entry, options, tmp_path):
    kind = ObservationKind(**options)
    trainer = trainer_for(entry.name, tmp_path, kind=kind)
    role, learner = trainer.run.roles[0], started(trainer)
    before = learner.network.trunk.first.weight.clone()
    learner.update(1.0)
    assert not learner.network.trunk.first.weight.equal(before)
    trainer.save_weights(tmp_path / WEIGHTS)
    policy = load_policy(tmp_path, trainer.run.setup, role)
    assert policy.observation_kind == kind
    observations, masks = learner.engine.observe_rows([0, 1], [0, 0], kind)
    chances, values = policy.assess(observations, masks)
    assert chances.sum() == pytest.approx(2 * len(learner.network.choices), abs=1e-3)
    assert not chances[masks == 0].any() and values.shape == (2,)
    with pytest.raises(InputError, match="was trained on"):
        policy(np.zeros((2, 3), np.float32), masks)


def test_a_seed_gives_the_same_weights(tmp_path):
    def weights(name, seed):
        trainer = trainer_for("coin-run", tmp_path, seed=seed)
        list(trainer.train(tmp_path / name))
        return trainer.learners["player"].network.actor.weight

    first = weights("a", 1)
    assert torch.equal(first, weights("b", 1))
    assert not torch.equal(first, weights("c", 2))


def test_a_checkpoint_brings_back_the_optimiser_and_the_pool(tmp_path):
    trainer = trainer_for("survival", tmp_path, steps=600, opponents=["past"])
    list(trainer.train(tmp_path / "run"))
    again = Trainer(Run.load(tmp_path / "run"))
    again.restore(tmp_path / "run")
    before, after = (
        it.learners["hero"].to_tensors() | it.self_play_pools["hero"].to_tensors()
        for it in (trainer, again)
    )
    assert before.keys() == after.keys()
    assert {"adam/0/exp_avg", "past/1/actor.weight"} <= before.keys()
    assert all(torch.equal(before[name], after[name]) for name in before)
    assert (again.points, again.steps) == (trainer.points, trainer.steps)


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
    living, step = [], learner.engine.step
    learner.engine.step = lambda: living.append(learner.engine.playing.ravel().copy()) or step()
    learner.gather()
    assert np.array_equal(learner.rollout.taken, living)
    assert 0.2 < np.mean(living) < 0.9
    assert sum(len(batch.actions) for batch in learner.rollout.get(1)) == np.sum(living)


def test_only_the_learners_own_seats_are_trained_on(tmp_path):
    learner = started(trainer_for("survival", tmp_path, opponents=["past", "random"]))
    learner.gather()
    taken = learner.rollout.taken.reshape(16, 4, 8)
    assert taken[:, :, 0].all()  # a game starts anew once the learner is out of it
    assert not taken[:, :, 1:].any()


def test_the_pool_holds_earlier_selves(tmp_path):
    trainer = trainer_for("survival", tmp_path, steps=192, opponents=["past"])
    self_play = trainer.self_play_pools["hero"]
    selves = [self_play.network.actor.weight.sum().item() for _ in trainer.train(tmp_path / "run")]
    assert len(set(selves)) == 3
    assert {policy.network.actor.weight.sum().item() for policy in self_play.past} == set(
        selves[1:]
    )


def test_two_roles_take_turns_against_each_others_networks(tmp_path):
    lesson = TINY.replace("validation_episodes = 0", "")
    recipe = f"{TINY}[roles.doctor]{lesson}[roles.survivor]{lesson}"
    trainer = trainer_for("plague-doctor", tmp_path, 768, recipe, opponents=["self"])
    survivor, doctor = trainer.learners["survivor"], trainer.learners["doctor"]
    assert [it.network for it in survivor.rows.seating.players if it] == [doctor.network]
    assert [it.network for it in doctor.rows.seating.players if it] == [survivor.network]
    turns = [(survivor.updates, doctor.updates) for _ in trainer.train(tmp_path / "run")]
    assert turns == [(1, 0), (1, 1), (1, 2), (1, 3), (1, 4), (2, 4)]  # four seats against one


def test_a_step_limit_is_bootstrapped_and_a_real_ending_is_not(tmp_path):
    def bootstrap_values(config):
        learner = started(trainer_for("coin-run", tmp_path, recipe=f"{TINY}config = {config}"))
        for _ in range(20):
            learner.gather()
            if not learner.rollout.continues.all():
                return learner.rollout.bootstrap_values[~learner.rollout.continues]
        raise AssertionError("no episode ended")

    assert bootstrap_values("{ step_limit = 3 }").all()
    assert not bootstrap_values("{ step_limit = 10000, coins = 1 }").any()


def test_advantages_by_hand(tmp_path):
    network = trainer_for("coin-run", tmp_path).learners["player"].network
    rollout = Rollout(network, 3, 2, np.random.default_rng(0))
    # One seat plays throughout. The other is cut off after a step, and starts again in the last.
    rollout.taken[:] = [[1, 1], [1, 0], [1, 1]]
    rollout.continues[:] = [[1, 0], [1, 0], [1, 1]]
    rollout.rewards[:] = [[0, 1], [0, 0], [4, 0]]
    rollout.step_values[:] = [[1, 2], [2, 0], [2, 4], [8, 4]]
    rollout.bootstrap_values[0, 1] = 6
    rollout.estimate_advantages(gamma=0.5, gae_lambda=0.5)
    assert rollout.advantages.tolist() == [0.125, 2, 0.5, 6, -2]
    assert rollout.returns.tolist() == [1.125, 4, 2.5, 8, 2]


def test_stored_samples_give_the_probabilities_they_were_drawn_with(tmp_path):
    learner = started(trainer_for("gem-defense", tmp_path))
    torch.nn.init.normal_(learner.network.cells.query.weight, std=0.01)
    for _ in range(2):
        learner.gather()
    cells = np.diff(learner.rollout.cell_ends[: learner.rollout.size + 1])
    assert 0 == cells.min() < cells.max()
    for batch in learner.rollout.get(16):
        assert batch.action_masks.gather(1, batch.actions).all()
        _, again, _ = learner.ppo.policy.evaluate_actions(
            batch.observations, batch.actions, batch.action_masks
        )
        assert torch.allclose(again, batch.old_log_prob, atol=1e-3)
