"""Notebooks in a real kernel, with Chromium where a cell shows a page."""

import base64
import contextlib
import html
import io
import re
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import nbformat
import pytest
from jupyter_client import AsyncKernelManager
from lobbies import eventually
from nbclient import NotebookClient
from PIL import Image

NOTEBOOK = Path(__file__).parents[2] / "examples" / "getting_started.ipynb"

PLAYING = """
import gymnasium, playfield
env = gymnasium.make("playfield/TreasureDungeon-v0", render_mode="human")
me = playfield.make_agent("human", env)
observation, _ = env.reset(seed=0)
print("action", me(observation))
env.close()
"""


@pytest.fixture
def execute(tmp_path):
    """Starts to run a notebook, and gives the future of that."""
    with ThreadPoolExecutor(1) as pool, contextlib.ExitStack() as stack:

        def start(notebook):
            manager = AsyncKernelManager(transport="ipc", ip=str(tmp_path / "k"))
            client = NotebookClient(notebook, manager, timeout=240)
            stack.callback(lambda: manager.has_kernel and manager.provisioner.process.kill())
            return pool.submit(client.execute, cleanup_kc=True)

        yield start


def shown(notebook, kind):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    return [it.data[kind] for it in outputs if kind in it.get("data", ())]


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


def page_of(notebook, running):
    """Waits for as long as the notebook runs, since it may first compile and train."""
    while not (pages := [it for it in shown(notebook, "text/html") if "<iframe" in it]):
        assert not wait([running], 0.05).done, running.result()
    return pages[0]


def test_the_example_goes_from_install_to_a_trained_agent_in_the_page(execute, open_tab):
    notebook = nbformat.read(NOTEBOOK, 4)
    training = next(cell for cell in notebook.cells if "steps = 500_000" in cell.source)
    training.source = training.source.replace("500_000", "20_000")
    training.source += "\nfrom playfield.web import notebook\nnotebook.LOADING_SECONDS = 60"
    running = execute(notebook)
    tab = open_tab(html.unescape(re.search('src="(.*?)"', page_of(notebook, running))[1]))
    running.result()
    assert tab.meter("pictures") > 1
    tab.until(lambda: tab.status == "The game has ended.")
    scoring = next(cell for cell in notebook.cells if "evaluate" in cell.source)
    assert re.fullmatch(r"0\.\d\d  random\n0\.\d\d  runs/.*\n0\.\d\d  scripted\n", printed(scoring))
    env, _curve, last = (
        Image.open(io.BytesIO(base64.b64decode(it))) for it in shown(notebook, "image/png")
    )
    assert env.size == (960, 540) and last.width * 9 == last.height * 16
    (film,) = shown(notebook, "text/html")
    assert Image.open(io.BytesIO(base64.b64decode(film.split('"')[1].split(",")[1]))).n_frames > 5


def test_a_person_plays_in_a_cells_output(execute, browser):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(PLAYING)])
    running = execute(notebook)
    with contextlib.closing(browser.new_page()) as page:
        Path("notebook.html").write_text(page_of(notebook, running))
        page.goto(Path("notebook.html").resolve().as_uri())
        game = page.frame_locator("iframe")
        game.locator("#status").wait_for(state="hidden")
        game.locator("canvas").click()  # closes the help, and takes the keyboard
        eventually(lambda: page.keyboard.press("1") or running.done())
    assert re.search(r"action \d", printed(running.result().cells[0]))
