"""`--web` on each command, as real processes."""

import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from browsers import PATIENCE
from lobbies import Guest

from playfield.core.files.replays import Replay
from playfield.net.codes import Code
from playfield.render.palette import GOLD

READY = 560, 640  # a gold corner of the button, for a guest who is not the creator


def last_line(process):
    return json.loads(process.communicate(timeout=PATIENCE)[0].splitlines()[-1])


def join(tab, name):
    tab.until(lambda: tab.meter("state").get("typing"))
    tab.page.keyboard.type(name)
    tab.page.keyboard.press("Enter")
    tab.until_colour(140, 130, (31, 37, 55))  # the roles' panel
    tab.until_colour(*READY, GOLD)


def test_a_game_is_watched_and_then_its_replay(spawn, open_tab):
    watch = spawn("watch", "treasure-dungeon", "--web", "--speed", 8, "--record", "game.json")
    tab = open_tab(watch.first["url"])
    assert tab.picture().std() > 10
    watch.send_signal(signal.SIGTERM)
    watch.wait(PATIENCE)
    replay = spawn("replay", "game.json", "--web")
    assert open_tab(replay.first["url"]).picture().std() > 10


def test_play_serves_the_app_and_says_when_it_has_ended(spawn, open_tab):
    play = spawn("play", "--web")
    tab = open_tab(play.first["url"])
    tab.until_colour(490, 250, GOLD)  # Start
    play.send_signal(signal.SIGINT)
    tab.until(lambda: tab.status == "The program has ended.")


def test_a_script_with_no_display_says_how_and_then_plays_in_the_page(open_tab, monkeypatch):
    script = """
import gymnasium, playfield
env = gymnasium.make("playfield/TreasureDungeon-v0", render_mode="human")
me = playfield.make_agent("human", env)
print(me(env.reset(seed=0)[0]))
"""
    for variable in ("SDL_VIDEODRIVER", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(variable, raising=False)
    line, pipes = [sys.executable, "-c", script], dict.fromkeys(("stdout", "stderr"), -1)
    if sys.platform == "linux":
        assert b"PLAYFIELD_WEB=1" in subprocess.run(line, timeout=PATIENCE, **pipes).stderr
    monkeypatch.setenv("PLAYFIELD_WEB", "1")
    with subprocess.Popen(line, text=True, **pipes) as process:
        try:
            tab = open_tab(next(it for it in process.stderr if "http://" in it).split()[1])
            tab.until(lambda: tab.page.keyboard.press("1") or process.poll() is not None)
        finally:
            process.kill()
        assert process.returncode == 0 and process.stdout.read().strip().isdigit()


def test_three_browsers_and_a_program_play_one_match(spawn, open_tab, folder, tmp_path):
    (tmp_path / "short.toml").write_text("time_limit = 8")
    host = spawn("host", "plague-doctor", "--web", "--players", 4, "--config", "short.toml")
    tabs = [open_tab(host.first["url"]) for _ in range(3)]
    for tab, name in zip(tabs, ("Ada", "<i>Bo</i>", "Cy"), strict=True):
        join(tab, name)
    for _ in range(3):  # Escape leads to the nickname, and no further
        tabs[0].page.keyboard.press("Escape")
    join(tabs[0], "")
    watcher = Guest(Code.parse(host.first["code"]), max_queue=None)
    watcher.enter("Doc", role="doctor", program=True)
    for tab in tabs[1:]:
        tab.page.keyboard.press("Enter")
    with ThreadPoolExecutor(1) as pool:
        # The first tab may still be joining. Enter means Ready, and does nothing a second time.
        begin = pool.submit(watcher.until, "begin")
        tabs[0].until(lambda: begin.done() or tabs[0].page.keyboard.press("Enter", delay=200))
    names = begin.result()["names"]
    assert names == ["<i>Bo</i>", "Cy", "Ada", "", "Doc"]
    tabs[1].page.reload()
    tabs[1].until_shown()
    with ThreadPoolExecutor(1) as pool:
        end = pool.submit(watcher.play_out)
        tabs[1].until(lambda: end.done() or tabs[1].page.keyboard.press("w", delay=500))
    end.result()
    watcher.vanish()
    tabs[1].until(lambda: tabs[1].status == "The host closed the lobby.")
    replay = Replay.load(last_line(host)["replay"])
    moves = [memoryview(actions).cast("q")[0] for _, actions in replay.steps]
    assert sum(map(bool, moves)) > 10
    assert [it.name for it in folder.iterdir()] == ["replays"]  # no guest's settings or tickets


def test_training_is_watched_as_it_goes(spawn, open_tab):
    training = spawn("train", "treasure-dungeon", "--web", "--minutes", 5, "--threads", 1)
    tab = open_tab(training.first["url"])
    tab.until(lambda: (tab.picture()[100:595, 16:896] > 200).sum() > 2000)  # the agent's game
    tab.until(lambda: (tab.picture()[150:640, 960:1240, 2] > 200).sum() > 100)  # a blue curve
    training.send_signal(signal.SIGINT)
    tab.until(lambda: tab.status == "Training has ended.")
    assert json.loads(training.communicate(timeout=PATIENCE)[0])["steps"] > 0
