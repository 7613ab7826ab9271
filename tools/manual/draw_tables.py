"""Brings the manual in line with the code and the raw results: `make tables`.

It writes all of docs/reference/, and fills each `<!-- drawn: NAME -->` block of the other pages.
"""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import reference_api
import result_tables
import speed_tables
from reference_command import command
from reference_games import game_page
from reference_settings import recipes
from result_tables import ROOT

from playfield.core.files.disk import write_atomically
from playfield.core.registry import GAMES

BLOCKS = result_tables.BLOCKS | speed_tables.BLOCKS
REFERENCE = ROOT / "docs" / "reference"

REFERENCE_PAGES: dict[str, Callable[[], str]] = {
    "api": reference_api.api,
    "envs": reference_api.envs,
    "authoring": reference_api.authoring_page,
    "protocol": reference_api.protocol,
    "command": command,
    "recipes": recipes,
    **{it.name: partial(game_page, it) for it in GAMES.values() if it.home is None},
}


def written_pages() -> list[Path]:
    pages = sorted(it for it in (ROOT / "docs").rglob("*.md") if it.parent != REFERENCE)
    return [ROOT / "README.md", *pages]


def redrawn(file: Path) -> str:
    return re.sub(
        r"(<!-- drawn: (\w+) -->\n).*?(?=<!-- end -->)",
        lambda found: f"{found[1]}\n{BLOCKS[found[2]]()}\n",
        file.read_text(encoding="utf-8"),
        flags=re.S,
    )


if __name__ == "__main__":
    for file in written_pages():
        write_atomically(file, redrawn(file))
    for name, write in REFERENCE_PAGES.items():
        write_atomically(REFERENCE / f"{name}.md", write())
