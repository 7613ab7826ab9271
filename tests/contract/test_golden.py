"""A readable playthrough of each game. If it changes, so did the game: give it a new version.

`pytest -k golden --update-goldens` writes them again.
"""

import hashlib

import numpy as np
from games import label, make, play

SCENES = 5


def transcript(entry, actions):
    env = make(entry, render_mode="ansi")
    seen = hashlib.sha256(env.reset(seed=1)[0])
    lines, earned = [f"{entry.env_id}, preset {entry.benchmark}, seed 1", env.render()], 0.0
    for step, action in enumerate(actions, 1):
        observation, reward, terminated, truncated, _ = env.step(action)
        seen.update(observation.tobytes() + env.action_masks().tobytes())
        earned += reward
        if step % -(-len(actions) // SCENES) == 0 or step == len(actions):
            lines.append(f"\nstep {step}, return {earned:.4f}, observed {seen.hexdigest()[:16]}")
            lines.append(env.render())
    results = {key: round(value, 4) for key, value in env.match.report(env.seat).items()}
    lines.append(f"\n{terminated=} {truncated=} {results}")
    lines.append("actions: " + " ".join(",".join(map(str, np.ravel(a))) for a in actions))
    return "\n".join(lines) + "\n"


def test_golden_playthrough(entry, request):
    file = request.config.rootpath / "tests" / "golden" / f"{label(entry)}.txt"
    if request.config.getoption("--update-goldens"):
        env = make(entry)
        env.reset(seed=1)
        actions = [action for action, *_ in play(env, "scripted")]
        file.write_text(transcript(entry, actions), encoding="utf-8")
    expected = file.read_text(encoding="utf-8")
    # The stored actions are played, not the bot's, so a better bot leaves the golden as it is.
    words = expected.rpartition("actions: ")[2].split()
    actions = [np.array(word.split(","), int).squeeze() for word in words]
    assert transcript(entry, actions) == expected
