"""`host` and `join`, as real processes on loopback."""

import json
import signal
import subprocess
import sys

import pytest
import trained
from lobbies import PATIENCE, eventually

from playfield.core.errors import install_command
from playfield.core.files.replays import Replay
from playfield.net.codes import Code
from playfield.scripts.main import main

COMPILING = 600  # seconds


@pytest.fixture
def spawn(tmp_path):
    started = []

    def start(*words):
        line = [sys.executable, "-m", "playfield", *map(str, words)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        started.append(subprocess.Popen(line, cwd=tmp_path, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def command(capsys):
    """Runs a line in this process."""

    def run(*words, status=0):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, words)))
        out, err = capsys.readouterr()
        assert stop.value.code == status, err
        return out, err

    return run


def last_line(process):
    out, err = process.communicate(timeout=COMPILING)
    assert process.returncode == 0, err
    return json.loads(out.splitlines()[-1])


def wait_for(process, words):
    assert any(words in line for line in process.stderr)


def test_five_players_and_an_observer_play_a_whole_match(spawn):
    terms = ("--agent", "scripted", "--players", 5, "--fast", "--turn-seconds", PATIENCE)
    host = spawn("host", "plague-doctor", *terms, "--json")
    code = json.loads(host.stdout.readline())["code"]
    assert Code.parse(code).host == "127.0.0.1"
    observer = spawn("join", *code.lower().split("-"), "--role", "observer", "--json")
    wait_for(host, "observer is ready")
    players = [spawn("join", code, "--agent", "scripted", "--json") for _ in range(5)]
    ending = last_line(host)
    result, guests = ending["result"], [last_line(it) for it in (observer, *players)]
    assert [it["result"] for it in guests] == [result] * 6
    assert {it["seat"] for it in guests} == {None, *result["seats"]}
    assert [(it["joined"], it["stood_in"]) for it in result["seats"].values()] == [(True, 0)] * 5
    replay = Replay.load(ending["replay"])
    match = replay.verify()
    assert match.ended and (match.state_hash(), match.seed) == (
        result["final_hash"],
        result["seed"],
    )
    for match in replay.play():  # each of them really was the bot
        if not match.ended:
            assert replay.steps[match.steps][1] == match.engine.suggest("scripted").tobytes()


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signal")
@pytest.mark.parametrize("stop", ["SIGTERM", "SIGHUP"])
def test_a_host_that_is_stopped_tells_its_guests_and_saves_the_match(spawn, guest, tmp_path, stop):
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # under `nohup`, it would be ignored
    host = spawn("host", "plague-doctor", "--players", 1, "--record", "cut.json", "--json")
    signal.signal(signal.SIGHUP, before)
    host.code = Code.parse(json.loads(host.stdout.readline())["code"])
    player = guest(host).enter("[red]Ada[/red]", program=True)
    player.play_out(steps=6)
    host.send_signal(getattr(signal, stop))
    assert player.until("refusal")["text"] == "The host closed the lobby."
    _, err = host.communicate(timeout=PATIENCE)
    assert host.returncode == 130 and "[red]Ada[/red] is playing." in err
    assert "Waiting for 1 ready player." in err
    assert Replay.load(tmp_path / "cut.json").verify().steps >= 6


def test_a_trained_agent_joins_and_takes_the_empty_seats(lobby, command, tmp_path):
    run = trained.train("survival", tmp_path)
    host = lobby("survival", {"step_limit": 9}, players=1, fast=True, agent=str(run))
    out, _ = command("join", host.code, "--agent", run, "--name", "[bold]Net", "--matches", 2)
    assert out.count("hero_0   [bold]Net") == 2 and out.count("hero_7   run") == 2
    assert str(tmp_path) not in out
    eventually(lambda: not host.server.links)
    wider = lobby("survival", {"sight": 4}, players=1, fast=True)
    assert "trained on other spaces" in command("join", wider.code, "--agent", run, status=2)[1]


COUNTER = """
import playfield

class Counter(playfield.Policy):
    calls = []

    def act(self, observations, masks, ids, starts):
        self.calls.append((*ids.tolist(), *starts.tolist()))
        return masks.argmax(1)

    def end(self, ids):
        self.calls.append((*ids.tolist(), "end"))
"""


def test_a_users_policy_joins_with_a_new_id_for_each_match(lobby, command, tmp_path, monkeypatch):
    (tmp_path / "lobby_counter.py").write_text(COUNTER)
    monkeypatch.syspath_prepend(tmp_path)
    config = {"step_limit": 2, "consumables": 0, "width": 60, "height": 60}
    config["heroes"] = [{"x": 0, "y": 0}, {"x": 59, "y": 59}]
    host = lobby("survival", config, players=1, fast=True)
    command("join", host.code, "--agent", "lobby_counter:Counter", "--matches", 2)
    calls = sys.modules["lobby_counter"].Counter.calls
    assert calls == [(episode, it) for episode in (0, 1) for it in (True, False, "end")]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("host gem-defense", "is for one player. Choose from: survival, plague-doctor"),
        ("host plague-doctor --players 6", "players must be a whole number from 1 to 5"),
        ("host survival --agent scriptd", "Did you mean 'scripted'?"),
        ("host survival --bind lan", "Cannot listen on 'lan'"),
        ("host survival --address 0.0.0.0", "cannot connect to '0.0.0.0'"),
        ("host survival --turn-seconds nan", "--turn-seconds must be"),
        ("host survival --port {port}", "Cannot listen on 127.0.0.1, port {port}"),
        ("host plague-doctor --turn-seconds 3", "--turn-seconds needs --fast"),
        ("host survival --record .", "is a folder"),
        ("join {code} --matches 2", "--matches is for a program"),
        ("join ABCD-EFGH --agent scripted", "wrong or incomplete"),
        ("join {wrong} --agent scripted", "This is not the lobby's code"),
        ("join {code} --agent scriptd", "Did you mean 'scripted'?"),
        ("join {code} --agent scripted --role doctor", "Unknown role 'doctor'"),
        ("join {code} --agent camper", "neither an agent of Survival"),
        ("join {code} --json", "Give --agent, or --role observer"),
    ],
)
def test_mistakes_are_named(lobby, command, line, words):
    code = lobby("survival").code
    facts = {"code": code, "wrong": Code(code.host, code.port), "port": code.port}
    assert words.format(**facts) in command(*line.format(**facts).split(), status=2)[1]


def test_without_the_extra_the_commands_say_what_to_install(run_python):
    code = """
import sys
class Absent:
    def find_spec(self, name, *_):
        if name == "websockets":
            raise ModuleNotFoundError(name=name)
sys.meta_path.insert(0, Absent())
from playfield.scripts.main import main
for line in ("host survival", "join ABCD --agent random"):
    try:
        main(line.split())
    except SystemExit as stop:
        assert stop.code == 1
"""
    assert run_python(code).stderr.count(install_command("net")) == 2


def test_the_bench_weighs_each_client(command, tmp_path):
    (tmp_path / "short.toml").write_text("time_limit = 0.5")
    line = "bench", "plague-doctor", "--lobby", "--config", tmp_path / "short.toml", "--json"
    measured = json.loads(command(*line)[0])["lobbies"]["plague-doctor"]
    assert measured["ticks"] == 15 and measured["server_ms_a_tick"] > 0
    assert len(measured["clients"]) == 6 and measured["clients"]["doctor_0"]["down"] > 0
