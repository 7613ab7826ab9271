"""Which folder may import which, and what stays unloaded until it is needed."""

import ast
import importlib.util
from graphlib import TopologicalSorter
from pathlib import Path

import networkx
import pytest

from playfield.core.errors import EXTRA_OF, install_command

ROOT = Path(__file__).parent.parent
GAMES = {folder.name for folder in (ROOT / "configs").iterdir() if (folder / "game.toml").exists()}
MAY_IMPORT = {
    "core": (),
    "envs": ("core",),
    "agents": ("core", "envs", "render"),
    # Errors, files, directions and the names of a game's things: never a rule.
    "render": (
        *("core.errors", "core.files.disk", "core.grids"),
        *("core.providers", "core.registry", "core.files.replays"),
        *(f"core.compile.{it}" for it in ("compiler", "records", "memory")),  # for the first person
        *("envs.defense.orders", "envs.defense.units", "envs.defense.view"),
        *(f"envs.{game}.{module}" for game in GAMES for module in ("state", "view")),
    ),
    "net": ("core", "envs", "agents"),
    "web": ("core", "envs", "agents", "render", "net"),
    "app": ("core", "envs", "agents", "render", "net", "web"),
    "scripts": ("core", "envs", "agents", "render", "net", "web", "app"),
}
KEPT_OUT = {
    "torch": ("core", "envs", "render", "agents/networks"),
    "pygame": ("core", "envs", "agents", "net"),
    "jax": ("core", "agents", "render", *(f"envs/{game}" for game in GAMES)),
    "websockets": ("core", "envs", "agents", "render"),
    "gymnasium": ("core", "render", *(f"envs/{game}" for game in GAMES)),
    "pettingzoo": ("core", "render", *(f"envs/{game}" for game in GAMES)),
}


def running_nodes(node, typing):
    """Every node of a tree. Without `typing`, not those under `if TYPE_CHECKING`."""
    if typing or not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from running_nodes(child, typing)


def imports_in(folder, typing=True):
    """Each file, with the full dotted name of each thing that it imports anywhere."""
    for file in sorted((ROOT / folder).rglob("*.py")):
        package = ".".join(("playfield", *file.relative_to(ROOT).parts[:-1]))
        for node in running_nodes(ast.parse(file.read_text(encoding="utf-8")), typing):
            if isinstance(node, ast.Import):
                yield from ((file, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                yield from ((file, f"{base}.{alias.name}") for alias in node.names)
            elif name := optional_import(node):
                yield file, f"playfield.{name}"


def optional_import(node):
    """The module in `import_part("a.b")`."""
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "import_part":
        return ast.literal_eval(node.args[0]) if isinstance(node.args[0], ast.Constant) else None
    return None


def import_graph():
    """Each module, with the modules and the libraries that it imports when it runs."""
    files = [file for folder in MAY_IMPORT for file in (ROOT / folder).rglob("*.py")]
    names = {it: ".".join(it.relative_to(ROOT).with_suffix("").parts) for it in files}
    graph = {name.removesuffix(".__init__"): set() for name in names.values()}
    for folder in MAY_IMPORT:
        for file, name in imports_in(folder, typing=False):
            ours = name.removeprefix("playfield.")
            module = next((it for it in (ours, ours.rpartition(".")[0]) if it in graph), None)
            graph[names[file].removesuffix(".__init__")].add(module or name.partition(".")[0])
    return graph


def within(name, packages):
    return any(f"{name}.".startswith(f"playfield.{package}.") for package in packages)


@pytest.mark.parametrize("folder", [name for name in MAY_IMPORT if (ROOT / name).exists()])
def test_imports_run_downward(folder):
    ours = [(file, name) for file, name in imports_in(folder) if name.startswith("playfield")]
    assert ours
    assert [it for it in ours if not within(it[1], (folder, *MAY_IMPORT[folder]))] == []


def test_modules_import_each_other_in_no_circle():
    graph = import_graph()
    assert "core.setup" in graph["core.engine.engine"]
    TopologicalSorter(graph).prepare()  # raises at a circle


def test_import_part_is_only_for_what_needs_an_extra():
    graph = networkx.DiGraph(import_graph())
    sources = [it.read_text("utf-8") for top in MAY_IMPORT for it in (ROOT / top).rglob("*.py")]
    named = {optional_import(node) for it in sources for node in ast.walk(ast.parse(it))} - {None}
    assert "agents.plots" in named
    assert [it for it in named if networkx.descendants(graph, it).isdisjoint(EXTRA_OF)] == []


@pytest.mark.parametrize("game", sorted(GAMES))
def test_a_game_knows_no_other_and_no_adapter(game):
    others = ["envs.adapters"]
    others += [f"{side}.{other}" for side in ("envs", "render") for other in GAMES - {game}]
    found = [*imports_in(f"envs/{game}"), *imports_in(f"render/{game}")]
    assert found
    assert [it for it in found if within(it[1], others)] == []


@pytest.mark.parametrize("library", KEPT_OUT)
def test_libraries_stay_where_they_belong(library):
    found = [it for folder in KEPT_OUT[library] for it in imports_in(folder)]
    assert [it for it in found if it[1].partition(".")[0] == library] == []


def test_the_package_and_its_help_load_nothing_heavy(run_python):
    code = """
import contextlib, runpy, sys
for verb in ([], ["train"], ["bench"]):
    sys.argv[1:] = [*verb, "--help"]
    with contextlib.suppress(SystemExit):
        runpy.run_module("playfield", run_name="__main__")
assert not {"numba", "torch", "pygame"} & set(sys.modules)
"""
    assert run_python(code).stdout.count("Usage: playfield") == 3


def test_with_no_extras_bots_play_and_the_rest_says_what_to_install(run_python):
    code = """
import contextlib, sys
class Absent:
    def find_spec(self, name, *_):
        if name in ("torch", "stable_baselines3", "sb3_contrib", "tensorboard",
                    "matplotlib", "pygame", "PIL", "imageio"):
            raise ModuleNotFoundError(name=name)
sys.meta_path.insert(0, Absent())
import games, playfield
from playfield.scripts.main import main
for line in ("eval coin-run", "watch coin-run", "train coin-run", "watch coin-run --gif a.gif"):
    try:
        main(line.split())
    except SystemExit as stop:
        print("status", stop.code, file=sys.stderr)
try:
    playfield.make_sb3
except playfield.MissingExtraError as error:
    print(error)
"""
    done = run_python(code)
    evaluated, watched, trained, filmed = done.stderr.split("status ")[1:]
    assert [part[0] for part in (evaluated, watched, trained, filmed)] == ["0", "0", "1", "1"]
    for before_status, extra in ((evaluated, "render"), (watched, "train"), (trained, "render")):
        assert install_command(extra) in before_status
    assert "score 1.000" in done.stdout  # the watched game, in the terminal
    assert done.stdout.endswith(install_command("train") + "\n")
