"""What to load into the processor's cache before a battle is stepped. It only adds speed."""

from ...core.compile.compiler import rule
from ...core.compile.memory import as_bytes, part
from ...core.engine.prefetching import PrefetchQueue, enqueue, prefetch_some
from ...core.game import Prefetcher
from ..defense.orders import step_of
from .rules.orders import click, mask
from .rules.stats import towers_of
from .rules.step import tick
from .state import MAX_MONSTERS, Battle, Board

_USUAL_SCHEDULE = 640  # bytes
_TO_TERRAIN = Board._offsets_["tower_at"]  # the bytes of the gates and the terrain


@rule
def wanted(battle: Battle, queue: PrefetchQueue, observed: bool) -> None:
    """Most of a state is room for towers, monsters and shots that are not there."""
    enqueue(queue, towers_of(battle))
    enqueue(queue, part(battle.monsters, 0, min(MAX_MONSTERS, battle.monster_count + 1)))
    enqueue(queue, part(battle.shots, 0, battle.shot_count))
    enqueue(queue, battle.board.onward)
    enqueue(queue, part(as_bytes(battle.schedule), 0, _USUAL_SCHEDULE))
    enqueue(queue, part(as_bytes(battle.board), 0, _TO_TERRAIN))
    enqueue(queue, battle.bag)
    if observed:
        enqueue(queue, battle.planes)


PREFETCHER = Prefetcher(wanted, step_of(mask, click, tick, prefetch_some))
