"""Times the frames of Plague Doctor's first-person view at 1280 x 720, on one core.

    python benchmarks/first_person.py

Bots play, and the picture follows a survivor and then the doctor. A frame is all that the app does
but hand the picture to the display: half a tick of the game and its view, the picture, the panels.
"""

import os
import statistics
import time
from collections import Counter

import pygame

from playfield.core.engine.match import Match
from playfield.core.setup import Setup
from playfield.envs.plague_doctor import GAME
from playfield.render.stage.stage import Stage

FRAMES, WARM_UP = 1200, 120


def measure(seat: int) -> str:
    match = Match(Setup.create(GAME, "standard"))
    match.reset(1)
    match.ticks = 1
    stage = Stage("playfield.render.plague_doctor", audible=False)
    stage.kind.prepare()
    stage.show(match.describe(seat))
    stage.handle(pygame.event.Event(pygame.KEYDOWN, key=stage.kind.keys.key("camera")))
    surface, times, widths = pygame.Surface((1280, 720), 0, 32), [], Counter[int]()
    for _ in range(WARM_UP + FRAMES):
        start = time.perf_counter()
        stage.advance(1 / 60)
        if stage.due:
            for each in range(len(match.playing)):
                match.engine.actions[0, each] = match.suggest("scripted", each)
            match.step()
            stage.show(match.describe(seat))
        stage.draw(surface)
        times.append(1000 * (time.perf_counter() - start))
        widths[stage.scene.picture.resolution.width] += 1
    times = sorted(times[WARM_UP:])
    return (
        f"{match.setup.plan.seats[seat]}: median {statistics.median(times):.1f} ms, "
        f"95% under {times[int(0.95 * FRAMES)]:.1f} ms, "
        f"{sum(it <= 1000 / 60 for it in times) / FRAMES:.0%} in time for 60 a second. "
        f"Frames by the width drawn: {dict(sorted(widths.items()))}"
    )


if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(measure(0))
    print(measure(4))
