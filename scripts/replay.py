"""`playfield replay`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.errors import InputError, import_part
from .common import options, showing
from .common import web as browser
from .common.output import print_json, say

if TYPE_CHECKING:
    from ..core.files.replays import Replay
    from ..core.observe.kinds import ObservationKind


def replay(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Replays, or folders of them.", show_default=False),
    ],
    check: Annotated[bool, typer.Option("--check", help="Only check them.")] = False,
    minari: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Export them as a Minari dataset, such as me/games-v0."),
    ] = None,
    terminal: showing.Terminal = False,
    gif: showing.Gif = None,
    speed: showing.Speed = None,
    seat: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Show or export this seat. Repeat it to export several."),
    ] = None,
    observation: options.Observation = None,
    no_hints: options.NoHints = False,
    json: options.Json = False,
    web: browser.Web = False,
    web_port: browser.Port = None,
    web_bind: browser.Bind = None,
) -> None:
    """Check that replays reach their recorded ends, and show or export them."""
    files, seats = [file for path in paths for file in _files_in(path)], seat or []
    if gif and files[1:]:
        raise InputError(f"--gif takes one replay, not {len(files)}.")
    if (observation or no_hints) and (check or json) and not (minari or gif or web):
        raise InputError("--observation and --no-hints need a window, --gif or --minari.")
    if seats[1:] and not minari:
        raise InputError("Only --minari takes more than one --seat.")
    datasets = import_part("agents.integrations.datasets") if minari else None
    in_browser = browser.is_wanted(web, web_port, web_bind)
    quiet = (json and not in_browser) or check or bool(minari)
    way = showing.Showing(terminal, gif, speed, seats[0] if seats else None, quiet, in_browser)
    replays = {file: _verified(file) for file in files}
    kind = _asked_kind(observation, no_hints, list(replays.values()))
    browser.serve(web, web_port, web_bind, json)
    outcomes = []
    for file, loaded in replays.items():
        outcomes.append({"verified": True, **showing.outcome_of(loaded)})
        if not json and not minari:
            say(f"{file} reaches its recorded end.")
            print(showing.in_words(outcomes[-1]), flush=True)
        way.show(loaded, file, None, kind)
    if datasets:
        result = datasets.export_minari(replays, minari, seats, kind) | {"replays": len(replays)}
        print_json(result) if json else print(f"Wrote the dataset {minari} to {result['folder']}.")
    elif json:
        print_json(outcomes[0] if files == paths[:1] else outcomes)


def _asked_kind(
    observation: str | None, no_hints: bool, replays: "list[Replay]"
) -> "ObservationKind | None":
    """None keeps the kind that each replay was played with."""
    from ..core.observe.kinds import ObservationKind

    if observation is None and not no_hints:
        return None
    kind = ObservationKind(observation or "vector", hints=not no_hints)
    for loaded in replays:
        kind.shape(loaded.setup)  # refuses a kind that the game does not have
    return kind


def _files_in(path: Path) -> list[Path]:
    files = sorted(path.glob("*.json")) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path} holds no replays: no file in it ends in .json.")
    return files


def _verified(file: Path) -> "Replay":
    from ..core.files.replays import Replay

    loaded = Replay.load(file)
    try:
        loaded.verify()
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    return loaded
