"""The manual: its samples run, its commands parse, its links lead on and its tables are true."""

import io
import re
import shlex
from pathlib import Path

import draw_tables
import games
import pytest
import typer.main

from playfield.scripts.main import app, main

ROOT = Path(__file__).parents[1]
TUTORIALS = ROOT / "docs" / "tutorials"
HEADINGS = ["Rules", "Actions", "Score", "Levels"]
# Samples run as they are written, but for their budgets.
SMALL_BUDGETS = {
    r"\.learn\([\d_]+\)": ".learn(1)",
    r"(\.evaluate\([^()=]*)\)": r"\1, episodes=3)",
    r"--minutes \d+": "--steps 10000",
    r"--(episodes|games) \d+": r"--\1 3",
    r"--gif": "--speed 64 --gif",
}

each_page = pytest.mark.parametrize("page", draw_tables.written_pages(), ids=lambda it: it.stem)


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    return tmp_path


def read(page):
    return page.read_text(encoding="utf-8")


def blocks(text, language):
    """Those that follow a comment `<!-- Not run: why -->` are left out."""
    found = re.findall(rf"(<!-- Not run.*\n)?```{language}\n((?:.*\n)*?)```", text)
    return [code for excuse, code in found if not excuse]


def small(code):
    for budget, less in SMALL_BUDGETS.items():
        code = re.sub(budget, less, code)
    return code


def run_python(page):
    names = {"__name__": "__main__"}
    for code in blocks(read(page), "python"):
        exec(compile(small(code), page.name, "exec"), names)
    return names


def run_commands(page):
    """Where a command would open a window, it uses the terminal, as the page says that it may."""
    for line in "".join(blocks(read(page), "sh")).splitlines():
        _, *words = shlex.split(small(line), comments=True)
        with pytest.raises(SystemExit) as stop:
            main(words + ["--terminal"] * (words[0] in ("play", "replay")))
        assert not stop.value.code, line


@each_page
def test_tables_are_as_make_tables_draws_them(page):
    assert draw_tables.redrawn(page) == read(page)


@pytest.mark.parametrize("name", draw_tables.REFERENCE_PAGES)
def test_the_reference_is_as_make_tables_writes_it(name):
    assert draw_tables.REFERENCE_PAGES[name]() == read(draw_tables.REFERENCE / f"{name}.md")


def test_the_reference_has_no_other_pages():
    assert {it.stem for it in draw_tables.REFERENCE.iterdir()} == set(draw_tables.REFERENCE_PAGES)


@pytest.mark.parametrize(
    "page",
    [it for it in draw_tables.written_pages() if it.parent != TUTORIALS],
    ids=lambda it: it.stem,
)
def test_python_samples_run(page, empty_folder):
    run_python(page)


def test_the_first_tutorial_builds_a_tower_and_trains_and_films_an_agent(empty_folder, capsys):
    env = run_python(TUTORIALS / "place-towers.md")["env"]
    assert [it["kind"] for it in env.unwrapped.describe()["towers"]] == ["barracks"]
    run_commands(TUTORIALS / "place-towers.md")
    assert "scripted" in capsys.readouterr().out
    assert (empty_folder / "runs" / "towers" / "curve.png").exists()
    assert (empty_folder / "towers.gif").read_bytes().startswith(b"GIF")


def test_the_second_tutorials_policy_beats_random_moves():
    names = run_python(TUTORIALS / "run-a-battle.md")
    scores = names["scores"]
    assert names["observations"].shape == (4, 256, 282)
    assert scores.mean() == pytest.approx(0.5, abs=1e-4)  # the mean of all places
    assert scores[:, :128].mean() > scores[:, 128:].mean() + 0.1


def test_the_third_tutorial_lets_a_person_play_their_agent(empty_folder, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("up\nleft\nquit\n"))
    run_commands(TUTORIALS / "play-your-agent.md")
    assert "runs/hero" in read(empty_folder / "duel.json")


@each_page
def test_commands_parse(page):
    verbs = typer.main.get_command(app).commands
    lines = "\n".join([*blocks(read(page), "sh"), *re.findall(r"`(playfield [^`]*)`", read(page))])
    for line in re.findall(r"\bplayfield ([a-z].*)", lines):
        verb, *words = shlex.split(line, comments=True)
        known = {"--help"} | {
            name for it in verbs[verb].params for name in (*it.opts, *it.secondary_opts)
        }
        assert {word for word in words if word.startswith("--")} <= known, line


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]:
        for link in re.findall(r"\]\((?!http)([^)]+)\)", re.sub(r"(?s)```.*?```", "", read(page))):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            assert target.is_file(), (page.name, link)
            titles = re.findall(r"^#+ (.*)", read(target), re.M) if anchor else [""]
            anchors = [re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in titles]
            assert anchor in anchors, (page.name, link)


def test_the_code_names_only_pages_that_exist():
    folders = (
        it for it in ROOT.iterdir() if it.name[0] != "." and it.name not in ("build", "site")
    )
    kinds = ("*.py", "*.toml", "*.ipynb", "README.md")
    for file in (file for folder in folders for kind in kinds for file in folder.rglob(kind)):
        if "released" not in file.parts:
            pages = re.findall(rb"\bdocs/[\w/-]+\.md", file.read_bytes())
            assert [it for it in pages if not (ROOT / it.decode()).exists()] == [], file


@pytest.mark.parametrize("entry", games.SHIPPED, ids=lambda entry: entry.name)
def test_each_games_page_has_the_same_headings_and_files_that_play(entry, tmp_path):
    text = read(ROOT / "docs" / "games" / f"{entry.name}.md")
    assert re.findall(r"^## (.*)", text, re.M)[: len(HEADINGS)] == HEADINGS
    options = {}
    for sample in blocks(text, "(?:toml|json)"):
        key = "config" if sample.startswith("# config") else "level"
        options[key] = tmp_path / key
        options[key].write_text(sample, encoding="utf-8")
    env = games.make(entry, **options)
    env.reset(seed=0)
    assert options
    assert 0 <= games.finish(env, "scripted")["score"] <= 1
