"""Brings the manual's tables in line with the code and the raw results: `make tables`.

In a game's page it owns the rows and the second column of the tables of spaces, observation parts
and rewards, and keeps the words beside them. Elsewhere it fills each `<!-- drawn: NAME -->` block.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gymnasium
from result_tables import BLOCKS, ROOT

import playfield  # noqa: F401  (registers the ids)
from playfield.core.files.disk import write_atomically
from playfield.core.registry import GAMES, Entry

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


def _names(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def pages() -> list[Path]:
    return [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def redrawn(file: Path) -> str:
    page = re.sub(
        r"(<!-- drawn: (\w+) -->\n).*?(?=<!-- end -->)",
        lambda found: f"{found[1]}\n{BLOCKS[found[2]]()}\n",
        file.read_text(encoding="utf-8"),
        flags=re.S,
    )
    return game_page(page, GAMES[file.stem]) if file.parent.name == "games" else page


if __name__ == "__main__":
    for file in pages():
        write_atomically(file, redrawn(file))
