"""`--web`, for each command that has it."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from ...core.errors import import_part
from .lobby import print_line
from .output import remark

if TYPE_CHECKING:
    from ...agents.train.trainer import Trainer

Web = Annotated[bool, typer.Option("--web", help="Show it in a browser, and print the link.")]
Port = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=0,
        max=65535,
        help="The port for --web, which it implies.",
        show_default="8642, or a free one",
    ),
]
Bind = Annotated[
    str | None,
    typer.Option(
        metavar="IP",
        help="Where --web listens, which it implies. 0.0.0.0 opens it to the network.",
        show_default="127.0.0.1",
    ),
]


def is_wanted(web: bool, port: int | None, bind: str | None = None) -> bool:
    return web or port is not None or bind is not None


def serve(web: bool, port: int | None, bind: str | None, json: bool = False) -> bool:
    """If the options ask for it, prints a link at which this process's windows will open."""
    if not is_wanted(web, port, bind):
        return False
    pages = import_part("web.pages")
    pages.use_browser(port, bind)
    pages.free_page(partial(_print_link, json=json))
    return True


@contextlib.contextmanager
def training_page(
    trainer: "Trainer", web: bool, port: int | None, bind: str | None, json: bool = False
) -> Iterator[Callable[[], None]]:
    """Gives a function to call after each update. It does nothing unless the options ask."""
    if not is_wanted(web, port, bind):
        yield lambda: None
        return
    place = import_part("web.access").Place.chosen(port, bind)
    with contextlib.closing(import_part("web.training").TrainingPage(trainer, place)) as page:
        _print_link(page.url, json)
        remark(import_part("web.pages").advice_for(page.server))
        yield page.publish


def _print_link(url: str, json: bool) -> None:
    if json:
        print_line({"url": url})
    else:
        print(f"Open {url} in a browser.", flush=True)
