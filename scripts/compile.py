"""`playfield compile`"""

import contextlib
import io
import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..agents.networks.threads import usable_cores
from ..core.registry import GAMES, find_entry, load_game
from .common import options
from .common.output import print_json, progress_bar

if TYPE_CHECKING:
    from ..core.game import Game

_PARTS = ("rules", "bots", "pixels", "no hints", "others")  # the slowest first, to end together


def compile_games(
    games: Annotated[
        list[str] | None, typer.Argument(metavar="[GAME]...", help="By default, every game.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Processes. By default, one a core.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Compile the games ahead of their first use, as for a container image or a cluster.

    The cache fits only the same kind of processor, and the same Python and Numba.
    """
    keys = list(dict.fromkeys(find_entry(game).key for game in games or GAMES))
    work = [(key, part) for part in _PARTS for key in keys]
    workers, began = min(jobs or usable_cores(), len(work)), time.perf_counter()
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"))
    try:
        with progress_bar() as show:
            names = {pool.submit(_compile, *job): "{}: {}".format(*job) for job in work}
            for done, future in enumerate(as_completed(names), 1):
                future.result()
                show(done / len(work), names[future])
    finally:
        pool.shutdown(cancel_futures=True)
    seconds = round(time.perf_counter() - began, 1)
    if json:
        print_json({"games": keys, "jobs": workers, "seconds": seconds})
    else:
        print(f"Compiled and cached {', '.join(keys)} in {seconds} s.")


def _compile(key: str, part: str) -> None:
    """Runs in a worker. Its notices would break into the progress bar."""
    with contextlib.redirect_stderr(io.StringIO()):
        for build in _builders(load_game(key))[part]:
            build()


def _builders(game: "Game") -> dict[str, list[Callable[[], Any]]]:
    from ..agents.networks import weights  # noqa: F401  (it adds kernels to `KERNELS`)
    from ..core.compile import compiler
    from ..core.engine import copies, kernels
    from ..core.observe import writers
    from ..envs.adapters import state_kernels  # noqa: F401  (likewise)

    no_hints = (False, True) if game.unassisted else ()
    return {
        "rules": [partial(kernels.advance_kernel, game, int8, True) for int8 in (False, True)],
        "bots": [lambda: kernels.decide_kernel(game)],
        "pixels": [lambda: game.pixels and writers.paint_kernel(game)],
        "no hints": [partial(kernels.advance_kernel, game, int8, False) for int8 in no_hints],
        "others": [
            lambda: game.overview and kernels.overview_kernel(game),
            lambda: game.is_idle and kernels.idle_kernel(game),
            lambda: game.redraw_hidden and copies.redraw_kernel(game),
            *compiler.KERNELS,
        ],
    }
