"""Measures play in headless Chromium on loopback, for docs/results.md. It prints JSON.

The server and every browser share this machine's cores.
"""

import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from playfield.net.client.client import Client, Ended
from playfield.net.codes import Code
from playfield.net.messages import Frame, Lobby, Ready
from playfield.render import clicks
from playfield.render.palette import GOLD

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from browsers import Tab, chromium

SECONDS = 6
CLICKS = 15
HELP_BUTTON = 1204, 28

SOLO = """
import sys, gymnasium, playfield
playfield.use_browser(port=0)
env = gymnasium.make(sys.argv[1], render_mode="human")
agent, (observation, _) = playfield.make_agent(sys.argv[2], env), env.reset(seed=0)
while True:
    observation, _, terminated, truncated, _ = env.step(agent(observation))
    if terminated or truncated:
        observation, _ = env.reset()
"""

# From a press until the picture in which the help card has darkened the screen, or gone.
TIMER = """() => {
  const canvas = document.querySelector("canvas"), scale = () => canvas.width / 1280;
  const read = () => canvas.getContext("2d").getImageData(1265 * scale(), 450 * scale(), 1, 1).data;
  meter.delays = [];
  addEventListener("pointerdown", ({ timeStamp }) => {
    const before = read()[2];
    meter.onPicture = () => {
      if (Math.abs(read()[2] - before) < 10) return;
      meter.delays.push(performance.now() - timeStamp);
      meter.onPicture = null;
    };
  }, true);
}"""


@contextlib.contextmanager
def running(*arguments: str) -> Iterator[Any]:
    pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *arguments], **pipes) as process:
        try:
            yield process
        finally:
            process.terminate()


def rates(tabs: list[Tab]) -> list[dict[str, float]]:
    """What each page draws and receives in a second."""
    width = "document.querySelector('canvas').width"
    script = f"[meter.pictures, meter.bytes, performance.now(), {width}]"
    before = [tab.page.evaluate(script) for tab in tabs]
    time.sleep(SECONDS)
    measured = []
    for tab, (pictures, size, began, _) in zip(tabs, before, strict=True):
        now = tab.page.evaluate(script)
        seconds = (now[2] - began) / 1000
        frames, kilobytes = (now[0] - pictures) / seconds, (now[1] - size) / seconds / 1000
        measured.append({"frames": round(frames, 1), "kB": round(kilobytes), "width": now[3]})
    return measured


def walk_in_circles(tab: Tab) -> None:
    """The whole picture then changes in every frame."""
    for key in ("w", "ArrowRight"):
        tab.page.keyboard.down(key)


def solo(browser: Any, env_id: str, agent: str) -> dict[str, Any]:
    with running("-c", SOLO, env_id, agent) as process:
        tab = Tab(browser, next(it for it in process.stderr if "http://" in it).split()[1])
        tab.until_shown()
        if agent == "human":
            walk_in_circles(tab)
        time.sleep(1)
        (measured,) = rates([tab])
        if agent != "human":
            tab.page.evaluate(TIMER)
            for click in range(CLICKS):
                tab.page.mouse.click(*HELP_BUTTON)
                tab.until(lambda click=click: len(tab.meter("delays")) > click)
                time.sleep(
                    clicks.REPEAT + 0.2 + 0.003 * click
                )  # so that the clicks fall all over a frame
            delays = tab.meter("delays")
            measured["click_ms"] = {"median": statistics.median(delays), "most": max(delays)}
        tab.context.close()
    return measured


def three_guests(browser: Any) -> dict[str, Any]:
    line = "-m playfield host plague-doctor --web-port 0 --players 3 --agent random --json"
    with running(*line.split()) as host:
        first = json.loads(host.stdout.readline())
        tabs = [Tab(browser, first["url"]) for _ in range(3)]
        with Client(Code.parse(first["code"]), "Clock", "observer") as clock:
            next(it for _ in range(99) for it in clock.events(1) if isinstance(it, Lobby))
            clock.send(Ready(ready=True))
            for tab in tabs:
                tab.until_shown()
                tab.page.keyboard.press("Enter")
                tab.until_colour(140, 130, (31, 37, 55))
                tab.until_colour(560, 640, GOLD)
                tab.page.keyboard.press("Enter")
            ticks: list[tuple[int, float]] = []
            with ThreadPoolExecutor(1) as pool:
                following = pool.submit(follow, clock, ticks)
                tabs[0].until(lambda: ticks)
                for tab in tabs:
                    walk_in_circles(tab)
                time.sleep(5)  # for the pictures' sizes to settle
                start, guests = ticks[-1], rates(tabs)
                pace = (ticks[-1][0] - start[0]) / (ticks[-1][1] - start[1])
                host.terminate()
                following.result()
                host.wait()
    return {"ticks": round(pace, 1), "guests": guests}


def follow(clock: Client, ticks: list[tuple[int, float]]) -> None:
    while True:
        for event in clock.events(1):
            if isinstance(event, Ended):
                return
            if isinstance(event, Frame) and event.step:
                ticks.append((event.step, time.monotonic()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data, chromium() as browser:
        os.environ["PLAYFIELD_DATA"] = data
        results = {
            "gem-defense": solo(browser, "playfield/GemDefense-v0", "scripted"),
            "plague-doctor": solo(browser, "playfield/PlagueDoctor-v0", "human"),
            "three guests": three_guests(browser),
        }
    print(json.dumps(results, indent=2))
