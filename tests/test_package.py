import ast
import re
import subprocess
import sys
from collections import Counter, defaultdict
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import murmel_sim as ms
import rotar
from murmel_sim.board.parts.table import KINDS

ROOT = Path(ms.__file__).parent.parent
COMMON = "murmel_sim.common"
LAYERS = {
    "murmel_sim": [
        "common",
        "board",
        "physics",
        "game",
        "study",
        "render",
        "workshop",
        "studio",
        "cli",
    ],
    "rotar": ["board", "game", "study", "render", "cli"],
}
PHYSICS = ["jit", "model", "chipmunk", "record", "solver"]
DISPLAY_METHODS = {"plot", "_header_and_rows", "_page", "_scene"}
COMMON_FOLDERS = ["files", "stats", "tabletop", "drawing", "terminal"]


@cache
def imports_in(path):
    """Each imported name, and the function within which that is done."""
    return list(imports(ast.parse(path.read_bytes())))


def imports(node, function=None):
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.ImportFrom):
            yield from ((f"{child.module}.{alias.name}", function) for alias in child.names)
        elif isinstance(child, ast.Import):
            yield from ((alias.name, function) for alias in child.names)
        else:
            yield from imports(
                child, child.name if isinstance(child, ast.FunctionDef) else function
            )


@pytest.mark.parametrize("package", LAYERS)
def test_every_folder_is_a_layer(package):
    assert {p.parent.name for p in (ROOT / package).glob("*/__init__.py")} == set(LAYERS[package])


@pytest.mark.parametrize(("package", "layer"), [(p, layer) for p in LAYERS for layer in LAYERS[p]])
def test_a_layer_imports_only_from_those_before_it(package, layer):
    earlier = LAYERS[package][: LAYERS[package].index(layer) + 1]
    allowed = (COMMON, *(f"{package}.{name}." for name in earlier))
    if layer == "studio":  # It alone offers both games.
        allowed += ("rotar.",)
    against_the_flow = [
        (path.name, module)
        for path in (ROOT / package / layer).rglob("*.py")
        for module, function in imports_in(path)
        if module.split(".")[0] in LAYERS
        and not module.startswith(allowed)
        and not (function in DISPLAY_METHODS and module.startswith(f"{package}.render."))
    ]
    assert against_the_flow == []


def test_no_modules_import_each_other_in_a_circle():
    paths = (
        path.relative_to(ROOT) for package in LAYERS for path in (ROOT / package).rglob("*.py")
    )
    modules = {".".join(p.with_suffix("").parts): ROOT / p for p in paths}
    graph = {
        name: {
            module if module in modules else module.rpartition(".")[0]
            for module, function in imports_in(path)
            if function not in DISPLAY_METHODS
        }
        for name, path in modules.items()
    }
    assert len(list(TopologicalSorter(graph).static_order())) >= len(modules)  # or a CycleError


def test_the_folders_and_modules_in_a_folder_import_one_way():
    graph = defaultdict(set)
    for path in (path for package in LAYERS for path in (ROOT / package).rglob("*.py")):
        own = path.relative_to(ROOT).with_suffix("").parts
        for module, function in imports_in(path):
            other = tuple(module.split("."))
            if other[0] == own[0] and function not in DISPLAY_METHODS:
                fork = next(k for k in range(1, 9) if own[:k] != other[:k])
                graph[own[:fork]].add(other[:fork])
    TopologicalSorter(graph).prepare()  # or a CycleError
    rooms = [("murmel_sim", "physics", name) for name in PHYSICS]
    assert [graph[room] - set(rooms[:k]) for k, room in enumerate(rooms)] == [set()] * len(rooms)
    assert graph[rooms[-1]] == set(rooms[:-1])


def test_no_folder_is_a_heap():
    files = (path for package in LAYERS for path in (ROOT / package).rglob("[!_]*.[pj][ys]"))
    sizes = Counter(str(path.parent.relative_to(ROOT)) for path in files)
    assert {folder: size for folder, size in sizes.items() if size > 20} == {}


def test_no_two_classes_have_one_name():
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "murmel_sim").rglob("*.py"))
    names = Counter(re.findall(r"^class ([A-Z]\w*)", "\n".join(sources), re.MULTILINE))
    assert [name for name, count in names.items() if count > 1] == []


def test_the_studio_s_scripts_import_one_way():
    web, order = ROOT / "murmel_sim" / "studio" / "web", ["core", "design", "studies", "games"]
    assert sorted(path.name for path in web.iterdir() if path.is_dir()) == sorted(order)
    for k, room in enumerate(order):
        text = "".join(path.read_text(encoding="utf-8") for path in (web / room).iterdir())
        assert set(re.findall(r'"\.\./(\w+)/', text)) <= set(order[:k])


def test_common_has_five_folders_that_name_neither_game():
    common = ROOT / "murmel_sim" / "common"
    assert [path.name for path in common.glob("*.py")] == ["__init__.py"]
    assert {path.parent.name for path in common.glob("*/__init__.py")} == set(COMMON_FOLDERS)
    words = re.compile(r"murmel7|rotar|marble|\bramps?\b|\blanes?\b|joker", re.IGNORECASE)
    files = (path for path in common.rglob("*.*") if "__pycache__" not in path.parts)
    assert [path.name for path in files if words.search(path.read_text(encoding="utf-8"))] == []


@pytest.mark.parametrize("layer", ["physics", "workshop"])
def test_parts_are_read_as_primitives(layer):
    sections = "|".join(kind.section for kind in KINDS)
    asks = re.compile(rf"board\.parts|\b(board|layout)\.({sections})\b")
    paths = (p for p in (ROOT / "murmel_sim" / layer).rglob("*.py") if "drawings" not in p.parts)
    assert [path.name for path in paths if asks.search(path.read_text(encoding="utf-8"))] == []


@pytest.mark.parametrize("package", LAYERS)
@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", {"numpy", "pydantic", "pymunk", "numba", "fastapi", "uvicorn"}),
        ("check", {"pymunk", "numba", "matplotlib", "scipy"}),
    ],
)
def test_light_commands_stay_light(package, command, unwanted):
    imported = imported_by(package, command)
    assert "typer" in imported
    assert not imported & unwanted


@pytest.mark.slow
def test_flights_import_neither_the_compiler_nor_what_they_do_not_use():
    ms.fly(ms.load_board("single-ramp"))  # Compiling does need numba's implementations.
    heavy = {"matplotlib", "scipy.linalg", "scipy.stats", "numba.np.arraymath"}
    imported = imported_by("murmel_sim", "fly", "single-ramp")
    assert "numba" in imported
    assert not imported & {*heavy, "joblib", "rich", "murmel_sim.game", "murmel_sim.study"}
    assert not imported_by("murmel_sim", "stops", "single-ramp", "-n", "10") & heavy


def imported_by(*command):
    run = [sys.executable, "-X", "importtime", "-m", *command]
    log = subprocess.run(run, capture_output=True, text=True, check=True).stderr
    return set(re.findall(r"\| +([\w.]+)$", log, re.MULTILINE))


@pytest.mark.parametrize("package", [ms, rotar])
def test_every_exported_name_loads(package):
    assert [getattr(package, name).__name__ for name in package.__all__] == package.__all__
    with pytest.raises(AttributeError):
        package.no_such_name  # noqa: B018
