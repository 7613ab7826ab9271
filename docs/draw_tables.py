"""Brings the manual's tables in line with the code and the raw results: `make tables`.

In a game's page it owns the rows and the second column of the tables of spaces, observation parts
and rewards, and keeps the words beside them. It also fills each `<!-- drawn: NAME -->` block.
"""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, get_args, get_origin

import gymnasium
import result_tables
import speed_tables
from pydantic import BaseModel
from result_tables import ROOT

import playfield  # noqa: F401  (registers the ids)
from playfield.core.compile.packing import facts_of
from playfield.core.files.disk import write_atomically
from playfield.core.registry import GAMES, NO_PRESET, Entry, load_game
from playfield.core.setup import Setup

BLOCKS = result_tables.BLOCKS | speed_tables.BLOCKS
UNEXPLAINED = "(to be explained)"


def with_facts(page: str, heading: str, facts: dict[str, object], whole: bool = True) -> str:
    """Sets the second column of the first table under `heading`. With `whole`, its rows too."""
    found = re.search(rf"^## {heading}\n.*?^\|---[^\n]*\n((?:\|[^\n]*\n)+)", page, re.M | re.S)
    assert found, f"There is no table under {heading}."
    cells = (row[2:-2].split(" | ") for row in found[1].splitlines())
    rows = {key: rest for key, *rest in cells}
    for key, fact in facts.items():
        rows[key] = [str(fact), *rows.get(key, ["", *[UNEXPLAINED] * whole])[1:]]
    lines = (f"| {' | '.join([key, *rows[key]])} |\n" for key in (facts if whole else rows))
    return page[: found.start(1)] + "".join(lines) + page[found.end(1) :]


def game_page(page: str, entry: Entry) -> str:
    env: Any = gymnasium.make(entry.env_id).unwrapped
    setup = env.match.setup
    usage = {
        "Id": f"`{entry.env_id}`",
        "Observation": f"`Box(-1, 1, {env.observation_space.shape}, float32)`",
        "Action": f"`{env.action_space}`",
        "Bots": _names(setup.game.styles),
        "Milestones": _names(setup.game.milestones),
    }
    parts = {f"`{name}`": " x ".join(map(str, part.shape)) for name, part in env.layout.items()}
    weights = {f"`{name}`": f"{weight:g}" for name, weight in setup.config.rewards}
    page = with_facts(page, "Usage", usage, whole=False)
    return with_facts(with_facts(page, "Observation", parts), "Rewards", weights)


def settings_table(entry: Entry) -> str:
    """Each setting that declares its meaning. A default that tables do not share is left out."""
    setup = Setup.create(load_game(entry.key), NO_PRESET)
    rows = _setting_rows(type(setup.config), "", [setup.to_plain()["config"]])
    head = ["| Key | Default | Range | Meaning |", "|---|---|---|---|"]
    return "".join(f"{line}\n" for line in [*head, *(f"| {' | '.join(row)} |" for row in rows)])


def _setting_rows(model: Any, prefix: str, tables: list[Any]) -> Iterator[list[str]]:
    """`tables` has the defaults of each table of this `model`. Tables of one model share rows."""
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    for key, field in fields.items():
        kind, given = field.annotation, [table[key] for table in tables]
        if field.description:
            if "<name>" in prefix:  # the user adds these tables, and may leave out a default
                given = [None if field.is_required() else field.default]
            shown = not isinstance(given[0], dict | None) and given.count(given[0]) == len(given)
            default = re.sub(r"\.0\b", "", f"`{json.dumps(given[0])}`") if shown else ""
            bounds = _range(field.rebuild_annotation())
            yield [f"`{prefix}{key}`", default, bounds, field.description]
        elif get_origin(kind) is dict and _is_model(kind := get_args(kind)[1]):
            named = [table for tables in given for table in tables.values()]
            yield from _setting_rows(kind, f"{prefix}{key}.<name>.", named)
        elif _is_model(kind):
            alike = [name for name, other in fields.items() if other.annotation is kind]
            name = key if len(alike) == 1 else f"<{', '.join(alike)}>"
            if key == alike[0]:
                alikes = [table[it] for table in tables for it in alike]
                yield from _setting_rows(kind, f"{prefix}{name}.", alikes)


def _is_model(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, BaseModel)


def _range(annotation: Any) -> str:
    """Of a number, or of the numbers in a list."""
    kind, facts = facts_of(annotation)
    if get_origin(kind) in (list, tuple):
        return _range(get_args(kind)[0])
    if "ge" not in facts or "le" not in facts:
        return ""
    unit = facts["unit"].name if "unit" in facts else ""
    return f"{facts['ge']:,} to {facts['le']:,} {unit}".strip()


def _names(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def pages() -> list[Path]:
    return [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def redrawn(file: Path) -> str:
    entry = GAMES[file.stem] if file.parent == ROOT / "docs" / "games" else None
    blocks = BLOCKS | ({"settings": lambda: settings_table(entry)} if entry else {})
    page = re.sub(
        r"(<!-- drawn: (\w+) -->\n).*?(?=<!-- end -->)",
        lambda found: f"{found[1]}\n{blocks[found[2]]()}\n",
        file.read_text(encoding="utf-8"),
        flags=re.S,
    )
    return game_page(page, entry) if entry else page


if __name__ == "__main__":
    for file in pages():
        write_atomically(file, redrawn(file))
