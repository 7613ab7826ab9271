"""MkDocs hooks. The pages link to files outside docs/, and these bring those files into the site.

The README becomes the home page, and each source file that is linked becomes a page of code.
"""

import os
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"

_LISTED = {"index.md": ROOT / "README.md", "changelog.md": ROOT / "CHANGELOG.md"}
_LINK = re.compile(r"(?<=\]\()(?!https?:)[^)#\s]+")


def _origin(address: str) -> Path:
    return _LISTED.get(address, DOCS / address)


def _address(file: Path) -> str:
    """Where a file of the repository is, among the site's sources."""
    if file.is_relative_to(DOCS):
        return file.relative_to(DOCS).as_posix()
    listed = {it: address for address, it in _LISTED.items()}
    suffix = "" if file.suffix == ".ipynb" else ".md"  # a notebook is there to download
    return listed.get(file, f"source/{file.relative_to(ROOT).as_posix()}{suffix}")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    for address, file in _LISTED.items():
        files.append(File.generated(config, address, abs_src_path=str(file)))
    for page in files.documentation_pages():
        for link in _LINK.findall(page.content_string):
            file = (_origin(page.src_uri).parent / link).resolve()
            if not file.is_file() or files.get_file_from_path(address := _address(file)):
                continue
            text = file.read_text(encoding="utf-8")
            if address.endswith(".md"):
                text = (
                    f"# {file.relative_to(ROOT).as_posix()}\n\n````{file.suffix[1:]}\n{text}````\n"
                )
                text = f"---\nsearch: {{exclude: true}}\n---\n{text}"
            unlisted = InclusionLevel.NOT_IN_NAV
            files.append(File.generated(config, address, content=text, inclusion=unlisted))
    return files


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    own = page.file.src_uri

    def moved(link: re.Match[str]) -> str:
        target = _address((_origin(own).parent / link[0]).resolve())
        return Path(os.path.relpath(target, Path(own).parent)).as_posix()

    return markdown if own.startswith("source/") else _LINK.sub(moved, markdown)
