"""What to load into the processor's cache before a village is stepped. It only adds speed."""

from ...core.compile.compiler import rule
from ...core.compile.memory import CACHE_LINE, address_of, prefetch_at
from ...core.compile.records import Array
from ...core.engine.prefetching import PrefetchQueue, enqueue
from ...core.game import Prefetcher
from .config import Rules
from .rules.geometry import cell_at
from .rules.step import step
from .state import WIDTH, Village


@rule
def wanted(village: Village, queue: PrefetchQueue, observed: bool) -> None:
    enqueue(queue, village.players)
    enqueue(queue, village.tasks)
    enqueue(queue, village.items)
    enqueue(queue, village)
    enqueue(queue, village.recalled)


@rule
def prefetching_step(
    village: Village,
    rules: Rules,
    actions: Array[int],
    ticks: int,
    rewards: Array[float],
    illegal: Array[bool],
    queue: PrefetchQueue,
) -> None:
    """Of each seat's route, a step reads only the cells around the player."""
    for seat, player in enumerate(village.players):
        here = address_of(village.notes[seat].route) + cell_at(player.x, player.y)
        for offset in range(-2 * WIDTH, 3 * WIDTH, CACHE_LINE):
            prefetch_at(here + offset)
    step(village, rules, actions, ticks, rewards, illegal)


PREFETCHER = Prefetcher(wanted, prefetching_step)
