import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from two_nodes import ADDRESS, two_nodes

import playfield
from playfield.agents.networks.tensor_files import read_tensors
from playfield.agents.networks.weights import training_of

RELEASED = Path(__file__).parents[1] / "released/ray-0.1"
ON_RAY = "--backend ray --workers 2"
DYING = """
import os, signal
from pathlib import Path

calls = 0

def policy(observations, masks):
    global calls
    calls += 1
    if calls == 20 and Path("armed").exists():
        try:
            Path("armed").rename("killed")
        except FileNotFoundError:
            pass  # the other worker was first
        else:
            os.kill(os.getpid(), signal.SIGKILL)
    return (observations.sum(1) * 100).astype(int) % 4
"""


@pytest.fixture(scope="module")
def other_node():
    with two_nodes() as node:
        yield node


def test_two_nodes_learn_and_go_on_when_a_worker_is_killed(other_node, tmp_path):
    shares, killed = [], []

    def kill_halfway(share, _):
        shares.append(share)
        if share >= 0.5 and not killed:
            children = other_node.children(recursive=True)
            killed.extend(it for it in children if "RayTrainWorker" in " ".join(it.cmdline()))
            killed[0].kill()

    ppo = {"envs": 64, "horizon": 16, "batch": 512, "critic": "state"}
    result = playfield.train(
        "survival",
        out=tmp_path / "run",
        steps=60_000,
        recipe={"validation_episodes": 0, "ppo": ppo},
        imitate=40_000,
        seed=0,
        memory=True,
        league=True,
        curriculum="replay",
        opponents=["scripted"],
        backend="ray",
        address=ADDRESS,
        progress=kill_halfway,
    )
    assert result["finished"] and len(killed) == 1
    # The two workers share each update's 64 games, and none was lost or counted twice.
    assert [round(it * 60_000) for it in shares[:-1]] == list(range(1024, 60_000, 1024))
    trained, random = playfield.evaluate("survival", [result["run"], "random"], episodes=200)
    assert trained["score"] - trained["ci95"] > random["score"] + random["ci95"]


def test_more_workers_than_the_cluster_has_are_refused(other_node, tmp_path):
    with pytest.raises(playfield.InputError, match="Ray has 2 CPUs"):
        playfield.train("survival", out=tmp_path / "a", backend="ray", address=ADDRESS, workers=3)


def test_sigterm_to_every_process_saves_the_work(tmp_path):
    script = """
import contextlib, os, playfield, psutil, signal, threading

def terminate(figures):
    if figures["steps"] == 128:
        threading.Timer(0.01, everyone).start()  # during the next update

def everyone():
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            child.terminate()
    os.kill(os.getpid(), signal.SIGTERM)

recipe = {"validation_episodes": 0, "ppo.envs": 4, "ppo.horizon": 16}
options = {"backend": "ray", "workers": 1, "callback": terminate}
playfield.train("treasure-dungeon", out="run", recipe=recipe, **options)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, timeout=600
    )
    assert (tmp_path / "run/weights.safetensors").exists(), done.stderr
    assert training_of(tmp_path / "run").steps >= 128


def test_a_run_of_rllib_goes_on_with_its_own_keys(command, tmp_path):
    folder = shutil.copytree(RELEASED, tmp_path / "run")
    before = int(read_tensors(folder / "checkpoint.safetensors", "checkpoint")[0]["player/steps"])
    result = command(f"train --resume run --workers 1 --steps {before + 1}")
    assert result["steps"] == before + 256  # its recipe had ray.samples
    assert command("eval treasure-dungeon --agent run --episodes 2")["steps"] > 0


def test_evaluation_is_exact_even_if_a_worker_is_killed(command, tmp_path):
    (tmp_path / "dying.py").write_text(DYING)
    line = "eval survival --agent dying:policy --agent pretrained --episodes 600"
    alone = command(line)
    (tmp_path / "armed").touch()
    assert command(f"{line} {ON_RAY}") == alone
    assert (tmp_path / "killed").exists()
