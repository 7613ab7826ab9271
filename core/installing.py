"""The command that adds an extra to this installation.

Playfield is not on PyPI, so the command names the folder, wheel or git URL that it came from.
"""

import json
import re
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from .terminal import command_line

_NAME = "playfield"


def install_command(extra: str) -> str:
    """A pip command that installs `extra`, such as `pip install '/home/me/playfield[train]'`."""
    try:
        installed = metadata.distribution(_NAME)
    except metadata.PackageNotFoundError:
        return f'pip install ".[{extra}]"'
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    words = _from_origin(origin, extra) or _libraries(installed.requires or [], extra)
    uv = ["uv"] if (installed.read_text("INSTALLER") or "").strip() == "uv" else []
    return command_line([*uv, "pip", "install", *(words or [f".[{extra}]"])])


def _from_origin(origin: dict[str, Any], extra: str) -> list[str]:
    """pip's arguments, or none if the place that Playfield came from is unknown or gone."""
    url, within = origin.get("url"), origin.get("subdirectory")
    if not url:
        return []
    if vcs := origin.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    elif url.startswith("file:"):
        from urllib.request import url2pathname  # slow to import

        path = Path(url2pathname(urlsplit(url).path), within or "")
        editable = ["-e"] if origin.get("dir_info", {}).get("editable") else []
        return [*editable, f"{path}[{extra}]"] if path.exists() else []
    return [f"{_NAME}[{extra}] @ {url}" + (f"#subdirectory={within}" if within else "")]


def _libraries(requirements: list[str], extra: str) -> list[str]:
    """What `extra` needs, with our own other extras written out."""
    found = []
    for line in requirements:
        library, _, marker = line.partition(";")
        if re.search(rf"""extra == ["']{re.escape(extra)}["']""", marker):
            if ours := re.match(rf"{_NAME}\[(.*)\]", library):
                for other in ours[1].split(","):
                    found += _libraries(requirements, other.strip())
            else:
                found.append(library.strip())
    return list(dict.fromkeys(found))
