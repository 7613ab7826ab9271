"""Times pieces of work in turn, round after round, so that noise falls on all alike."""

import ctypes
import gc
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import median


@dataclass
class Trial:
    """`play` does the same work each time after `rewind`, which is not timed."""

    play: Callable[[], int]  # returns the steps that it took
    rewind: Callable[[], object] = lambda: None
    ticks_per_step: float | None = None
    rates: list[float] = field(default_factory=list)  # steps a second, by round

    @property
    def rate(self) -> float:
        return median(self.rates)

    def ratio_to(self, other: "Trial") -> list[float]:
        """By round, so that a slow spell of the machine cancels out."""
        return [mine / theirs for mine, theirs in zip(self.rates, other.rates, strict=True)]

    def measure(self, seconds: float, clock: Callable[[], float]) -> float:
        steps, spent = 0, 0.0
        while spent < seconds:
            self.rewind()
            began = clock()
            steps += self.play()
            spent += clock() - began
        return steps / spent


def peak_memory() -> int:
    """Of this process, in bytes."""
    if sys.platform == "win32":
        this_process, counters = ctypes.c_void_p(-1), (ctypes.c_size_t * 9)()
        ctypes.windll.psapi.GetProcessMemoryInfo(this_process, counters, ctypes.sizeof(counters))
        return counters[1]  # PeakWorkingSetSize
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024


def run_rounds(
    trials: Sequence[Trial], rounds: int, seconds: float, clock: Callable[[], float]
) -> Iterator[float]:
    """Fills in each trial's `rates`, and yields the share that is done."""
    gc.freeze()  # or one trial would pay for a search for cycles among the objects of all
    try:
        for number in range(rounds):
            for index, trial in enumerate(trials[:: -1 if number % 2 else 1]):
                trial.rates.append(trial.measure(seconds, clock))
                yield (number + (index + 1) / len(trials)) / rounds
    finally:
        gc.unfreeze()
