import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import murmel_sim as ms

PACKAGE = Path(ms.__file__).parent
LAYERS = ["common", "board", "physics", "game", "study", "render", "cli"]
DISPLAY_METHODS = {"plot", "_repr_png_", "_repr_html_"}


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


def test_every_folder_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_from_those_before_it(layer):
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    against_the_flow = [
        (path.name, module)
        for path in (PACKAGE / layer).rglob("*.py")
        for module, function in imports(ast.parse(path.read_text(encoding="utf-8")))
        if module.startswith("murmel_sim.")
        and module.split(".")[1] not in allowed
        and not (function in DISPLAY_METHODS and module.startswith("murmel_sim.render."))
    ]
    assert against_the_flow == []


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", {"numpy", "pydantic", "pymunk", "numba"}),
        ("check", {"pymunk", "numba", "matplotlib"}),
    ],
)
def test_light_commands_stay_light(command, unwanted):
    run = [sys.executable, "-X", "importtime", "-m", "murmel_sim", command]
    log = subprocess.run(run, capture_output=True, text=True, check=True).stderr
    imported = set(re.findall(r"\| +(\w+)$", log, re.MULTILINE))
    assert "typer" in imported
    assert not imported & unwanted


def test_every_exported_name_loads():
    assert [getattr(ms, name).__name__ for name in ms.__all__] == ms.__all__
    with pytest.raises(AttributeError):
        ms.no_such_name  # noqa: B018
