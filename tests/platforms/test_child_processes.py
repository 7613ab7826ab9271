"""Workers and viewers, as real processes."""

import json
import subprocess
import sys
import time
from pathlib import Path
from subprocess import PIPE

import pytest
from websockets.sync.client import connect

from playfield.scripts.main import main
from playfield.web.messages import Hello, Kind, Viewport

PATIENCE = 300  # seconds. Only a test that is failing waits this long
COMMAND = [sys.executable, "-m", "playfield"]
OWN_CONSOLE = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NO_WINDOW", 0),
}
RECIPE = """
validation_episodes = 0
network.hidden = [16]
ppo = { envs = 4, horizon = 16, batch = 32, epochs = 1 }
"""
VIEWER = """
import os, stat, sys, time, types
from playfield.web import worker

def run(window):
    time.sleep(0.2)  # so that the thread has started to read
    import scipy.linalg
    print("stdin is the pipe:", stat.S_ISFIFO(os.fstat(0).st_mode), file=sys.stderr)

sys.modules["playfield.viewer"] = types.SimpleNamespace(run=run)
worker.main()
"""


def test_a_viewer_loads_scipy_while_it_waits_for_input():
    with subprocess.Popen([sys.executable, "-c", VIEWER], stdin=PIPE, stderr=PIPE) as viewer:
        viewer.stdin.write(b'{"module": "viewer", "settings": {}}\n')
        viewer.stdin.flush()
        try:
            viewer.wait(PATIENCE)
        finally:
            viewer.kill()
        assert b"stdin is the pipe: False" in viewer.stderr.read()


def has_made_an_update():
    return any(b"steps_per_second" in it.read_bytes() for it in Path("run").glob("tensorboard/e*"))


def test_ctrl_c_reaches_no_worker_or_viewer_and_the_run_resumes(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("tiny.toml").write_text(RECIPE)
    line = "train treasure-dungeon --recipe tiny.toml --minutes 30 --workers 2 --out run"
    console = [sys.executable, Path(__file__).with_name("console.py"), *COMMAND, *line.split()]
    pipes = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE}
    with subprocess.Popen([*console, "--web-port=0", "--json"], **pipes, **OWN_CONSOLE) as training:
        try:
            url = json.loads(training.stdout.readline())["url"]
            options = {"origin": "/".join(url.split("/")[:3]), "proxy": None, "max_queue": None}
            with connect(f"ws{url.removeprefix('http')}socket", **options) as tab:
                tab.send(Hello(tab="a").encode())
                tab.send(Viewport(width=320, visible=True).encode())
                while tab.recv(PATIENCE)[0] != Kind.PICTURE:
                    pass
                while not has_made_an_update():
                    assert training.poll() is None
                    time.sleep(0.1)
                training.stdin.close()
                farewell = json.loads(list(tab)[-1][1:])
        finally:
            training.stdin.close()
        out, err = training.stdout.read(), training.stderr.read()
    assert training.returncode == 130 and b"Traceback" not in err, err.decode(errors="replace")
    assert farewell["text"] == "Training has ended."
    steps = json.loads(out)["steps"]
    with pytest.raises(SystemExit, match="0"):
        main(f"train --resume run --steps {steps + 128} --json".split())
    assert steps and json.loads(capsys.readouterr().out)["steps"] == steps + 128
