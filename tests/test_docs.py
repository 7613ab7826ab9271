"""The manual: its samples run, its commands parse, its links lead on and its tables are true."""

import re
import runpy
import shlex
from pathlib import Path

import games
import pytest
import typer.main

from playfield.scripts.main import app

ROOT = Path(__file__).parents[1]
TABLES = runpy.run_path(str(ROOT / "docs" / "draw_tables.py"))
HEADINGS = ["Usage", "Rules", "Observation", "Actions", "Rewards", "Endings", "Config", "Levels"]


@pytest.fixture(params=TABLES["pages"](), ids=lambda page: page.stem)
def page(request):
    return request.param


def blocks(text, language):
    """Those that follow a comment `<!-- Not run: why -->` are left out."""
    found = re.findall(rf"(<!-- Not run.*\n)?```{language}\n((?:.*\n)*?)```", text)
    return [code for excuse, code in found if not excuse]


def read(page):
    return page.read_text(encoding="utf-8")


def test_tables_are_as_make_tables_draws_them(page):
    assert TABLES["redrawn"](page) == read(page)
    assert TABLES["UNEXPLAINED"] not in read(page)


def test_python_samples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    names = {"__name__": "__main__"}
    for code in blocks(read(page), "python"):
        exec(compile(code, page.name, "exec"), names)


def test_commands_parse(page):
    verbs = typer.main.get_command(app).commands
    lines = "\n".join([*blocks(read(page), "sh"), *re.findall(r"`(playfield [^`]*)`", read(page))])
    for line in re.findall(r"\bplayfield ([a-z].*)", lines):
        verb, *words = shlex.split(line, comments=True)
        known = {"--help"} | {
            name for it in verbs[verb].params for name in (*it.opts, *it.secondary_opts)
        }
        assert {word for word in words if word.startswith("--")} <= known, line


def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!http)([^)]+)\)", re.sub(r"(?s)```.*?```", "", read(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        if anchor:
            titles = re.findall(r"^#+ (.*)", read(target), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in titles]


@pytest.mark.parametrize("entry", games.SHIPPED, ids=lambda entry: entry.name)
def test_each_games_page_has_the_same_headings_and_samples_that_play(entry, tmp_path):
    text = read(ROOT / "docs" / "games" / f"{entry.name}.md")
    assert re.findall(r"^## (.*)", text, re.M)[: len(HEADINGS)] == HEADINGS
    env = games.make(entry)
    board = env.layout.get("board") or env.layout.get("window")
    assert [name for name in (board.names if board else ()) if f"`{name}`" not in text] == []
    options = {}
    for key, section in zip(("config", "level"), text.split("\n## ")[7:9], strict=True):
        for sample in blocks(section, "(?:toml|json)"):
            options[key] = tmp_path / key
            options[key].write_text(sample, encoding="utf-8")
    env = games.make(entry, **options)
    env.reset(seed=0)
    assert options
    assert 0 <= games.finish(env, "scripted")["score"] <= 1
