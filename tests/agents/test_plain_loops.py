"""A plain loop over the default env gives `evaluate`'s scores, however the agent is seated."""

import functools
import zlib

import games
import gymnasium
import numpy as np
import pettingzoo
import pytest

import playfield
from playfield.core.setup import role_of

SEEDS = [3, 4]
TASKS = [(entry, task.role) for entry in games.VARIANTS for task in entry.tasks]

every_task = pytest.mark.parametrize(
    ("entry", "role"), TASKS, ids=[f"{games.label(entry)}-{role}" for entry, role in TASKS]
)


def forms_of_agent(entry):
    """Each plays by all that it has seen, so memories that were mixed would change its score."""
    choices = np.array(games.make(entry).match.setup.plan.choices)

    def action(number):
        return number % choices if len(choices) > 1 else int(number % choices[0])

    class Remembers:
        def __init__(self):
            self.memory = 0

        def __call__(self, observation, validate=False):
            self.memory = zlib.crc32(observation.tobytes(), self.memory)
            return action(self.memory)

    class OfMany(playfield.Policy):
        def __init__(self):
            self.agents = {}

        def act(self, observations, masks, ids, starts):
            self.agents |= {it: Remembers() for it in ids[starts].tolist()}
            return [
                self.agents[it](row) for it, row in zip(ids.tolist(), observations, strict=True)
            ]

    return {
        "class": Remembers,
        "object": Remembers(),
        "partial": functools.partial(Remembers().__call__, validate=True),
        "policy": OfMany(),
        "function": lambda observation: action(zlib.crc32(observation.tobytes())),
        "batch function": games.HashPolicy(choices),
    }


def one_seat(env_id, agent, role):
    """The arguments under which `agent` also plays its teammates, as it does in `evaluate`."""
    if "Teams" in env_id:
        return {"split": "test", "opponents": {"teammate": agent}}
    rivals = {"survivor": agent} if role == "survivor" else None
    return {"split": "test"} | ({"role": role, "opponents": rivals} if role else {})


def in_single_env(env_id, agent, role, **more):
    env = gymnasium.make(env_id, **one_seat(env_id, agent, role) | more)
    player, scores = playfield.make_agent(agent, env), []
    for seed in SEEDS:
        observation, info = env.reset(seed=seed)
        while "score" not in info:
            observation, *_, info = env.step(player(observation))
        scores.append(games.side_score(info))
    return scores


def in_vector_env(env_id, agent, role):
    envs = gymnasium.make_vec(env_id, len(SEEDS), **one_seat(env_id, agent, role))
    player, (observations, _), scores = (
        playfield.make_agent(agent, envs),
        envs.reset(seed=SEEDS),
        {},
    )
    while len(scores) < len(SEEDS):
        observations, *_, info = envs.step(player(observations))
        for env in np.flatnonzero(info.get("_score", [])).tolist():
            scores.setdefault(env, games.side_score(info)[env])
    return [scores[env] for env in range(len(SEEDS))]


def in_sb3(env_id, agent, role):
    envs = playfield.make_sb3(
        env_id, len(SEEDS), seeding="consecutive", **one_seat(env_id, agent, role)
    )
    envs.seed(SEEDS[0])
    player, observations, scores = playfield.make_agent(agent, envs), envs.reset(), {}
    while len(scores) < len(SEEDS):
        observations, _, ended, infos = envs.step(player(observations))
        for env in np.flatnonzero(ended).tolist():
            scores.setdefault(env, games.side_score(infos[env]))
    return [scores[env] for env in range(len(SEEDS))]


def players_for(env, seats, team_size, agent, role):
    """The agent for its side, and the bot for the rest. The first seat returned is the agent's."""
    own = [it for it in seats if role_of(it) == role] if role else seats[:team_size]
    return own[0], {
        seat: playfield.make_agent(agent if seat in own else "scripted", env, seat)
        for seat in seats
    }


def in_parallel_env(env_id, agent, role):
    env, scores = pettingzoo.make("parallel", env_id, split="test"), []
    own, players = players_for(
        env, env.possible_agents, env.match.setup.plan.team_size, agent, role
    )
    for seed in SEEDS:
        observations, infos = env.reset(seed=seed)
        while own in env.agents:
            observations, *_, infos = env.step(
                {it: players[it](observations[it]) for it in env.agents}
            )
        scores.append(infos[own]["score"])
    return scores


def in_batch(env_id, agent, role):
    batch = playfield.make_batch(env_id, len(SEEDS), split="test")
    own, players = players_for(batch, batch.seats, batch.engine.setup.plan.team_size, agent, role)
    (observations, _), scores, at = batch.reset(seed=SEEDS), {}, batch.seats.index(own)
    while len(scores) < len(SEEDS):
        actions = [player(observations[:, seat]) for seat, player in enumerate(players.values())]
        observations, *_, info = batch.step(np.stack(actions, 1))
        for env in np.flatnonzero(info["_score"][:, at] if "score" in info else []).tolist():
            scores.setdefault(env, info["score"][env, at])
    return [scores[env] for env in range(len(SEEDS))]


def evaluated(env_id, agent, role, **options):
    options |= {"episodes": len(SEEDS), "seed": SEEDS[0], "role": role}
    return pytest.approx(playfield.evaluate(env_id, agent, **options)["scores"])


@every_task
def test_every_kind_of_env_gives_the_scores_of_evaluate(entry, role):
    loops = [in_single_env, in_vector_env, in_sb3, in_batch]
    for agent in ("random", "scripted", forms_of_agent(entry)["policy"]):
        expected = evaluated(entry.env_id, agent, role)
        for loop in loops + [in_parallel_env] * entry.multi_agent:
            assert loop(entry.env_id, agent, role) == expected, (loop.__name__, agent)


@every_task
def test_every_form_of_agent_gives_the_scores_of_evaluate(entry, role):
    forms = forms_of_agent(entry) | ({"network": "pretrained"} if not entry.home else {})
    for name, agent in forms.items():
        assert in_single_env(entry.env_id, agent, role) == evaluated(entry.env_id, agent, role), (
            name
        )


@pytest.mark.parametrize("entry", games.MULTI_AGENT, ids=games.label)
def test_every_form_of_opponent_plays_as_in_evaluate(entry):
    role = entry.tasks[-1].role
    for name, rivals in (forms_of_agent(entry) | {"pool": ["random", "scripted"]}).items():
        expected = evaluated(entry.env_id, "scripted", role, opponents=rivals)
        assert in_single_env(entry.env_id, "scripted", role, opponents=rivals) == expected, name


@pytest.mark.parametrize("entry", [it for it in games.VARIANTS if not it.home], ids=games.label)
def test_an_expert_id_is_the_expert_track(entry):
    preset = entry.tasks[-1].preset or "expert"
    role, env = entry.tasks[-1].role, gymnasium.make(entry.expert_id).unwrapped
    batch = playfield.make_batch(entry.expert_id)
    assert (env.preset, env.hints) == (batch.preset, batch.hints) == (preset, False)
    assert env.opponents is None  # the bot, which training may meet
    result = playfield.evaluate(entry.expert_id, "pretrained", episodes=2, seed=3, role=role)
    assert (result["track"], result["preset"]) == ("expert", preset)
    rivals = {"opponents": "held-out"} if entry.multi_agent else {}
    if entry.tasks[-1].preset:
        rivals = {"opponents": {"hero": "held-out", "teammate": "pretrained"}}
    assert in_single_env(entry.expert_id, "pretrained", role, **rivals) == result["scores"]
