"""What to load into the processor's cache before a battle is stepped. It only adds speed."""

from ...core.compile.compiler import rule
from ...core.compile.memory import as_bytes, part
from ...core.engine.prefetching import PrefetchQueue, enqueue, prefetch_some
from ...core.game import Prefetcher
from ..defense.orders import step_of
from .rules.orders import click, mask
from .rules.step import tick
from .state import MAX_CHARACTERS, MAX_ENEMIES, Battle

_USUAL_SCHEDULE = 640  # bytes


@rule
def wanted(battle: Battle, queue: PrefetchQueue, observed: bool) -> None:
    enqueue(queue, part(battle.enemies, 0, min(MAX_ENEMIES, battle.enemy_count + 2)))
    enqueue(queue, battle.occupant)
    enqueue(queue, battle.watchers)
    enqueue(queue, battle.routes)
    half = MAX_CHARACTERS // 2  # the usual squad
    enqueue(queue, part(battle.units, 0, MAX_CHARACTERS if battle.squad >> half else half))
    enqueue(queue, part(as_bytes(battle.schedule), 0, _USUAL_SCHEDULE))
    enqueue(queue, battle.terrain)
    if observed:
        enqueue(queue, battle.planes)


PREFETCHER = Prefetcher(wanted, step_of(mask, click, tick, prefetch_some))
