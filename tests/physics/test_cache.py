"""The compiled loop's cache, tried on a loop of one line, as the real one takes 20 seconds."""

import ast
import builtins
import errno
import io
import sys
from importlib import import_module
from pathlib import Path

import numba
import pytest

import murmel_sim as ms
from murmel_sim.physics.jit import cache

LOOP = """
from typing import NamedTuple
from numba.extending import register_jitable

class {record}(NamedTuple):
    size: int

@register_jitable
def physics():
    return {answer}

@register_jitable
def run_loop(w, initial, starts, first, outcomes, samples):
    return physics()
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a version of the loop. Returns its answer, and whether it had to be compiled."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "SOURCES", tmp_path)
    (folder := tmp_path / "solver").mkdir()
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(folder)

    def run(answer, record=None):
        if (text := LOOP.format(answer=answer, record=record or "Unused")) != run.text:
            run.text = text
            (folder / "small_loop.py").write_text(text)
        sys.modules.pop("small_loop", None)
        module = import_module("small_loop")
        arguments = (getattr(module, record)(1) if record else 0, 0, 0, 0, 0, 0)
        answer = cache.compiled(module.run_loop, *arguments)(*arguments)
        return answer, "Compiling" in capsys.readouterr().err

    run.text = None
    return run


def test_each_version_is_compiled_once(run):
    assert [run(1), run(1), run(2), run(1)] == [(1, True), (1, False), (2, True), (1, False)]


def test_the_key_sees_each_kernel_and_all_of_ours_that_it_names():
    root, needed = Path(ms.__file__).parent.parent, set()
    for path in (root / "murmel_sim").rglob("*.py"):
        body = ast.parse(path.read_bytes()).body
        functions = [node for node in body if isinstance(node, ast.FunctionDef)]
        kernels = [f for f in functions if "kernel" in "".join(map(ast.unparse, f.decorator_list))]
        # Constants are compiled in, and one may be worked out from an imported one.
        constants = [node for node in body if isinstance(node, ast.Assign) and kernels]
        used = {getattr(node, "id", "") for part in kernels + constants for node in ast.walk(part)}
        needed |= {path} if kernels else set()
        for line in (node for node in body if isinstance(node, ast.ImportFrom)):
            if line.module.startswith("murmel_sim") and used & {a.name for a in line.names}:
                needed.add(Path(import_module(line.module).__file__))
    assert {"step.py", "state.py", "callbacks.py", "journal.py"} <= {path.name for path in needed}
    assert [path for path in needed if not path.is_relative_to(cache.SOURCES)] == []


def test_a_class_in_the_signature_may_be_renamed(run):
    assert [run(1, "Scene"), run(2, "Stage")] == [(1, True), (2, True)]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: bytes(len(data)),
        lambda data: data[:200] + bytes([data[200] ^ 1]) + data[201:],
    ],
    ids=["empty", "cut short", "zeros", "one bit"],
)
def test_a_damaged_cache_is_made_anew(run, tmp_path, damage):
    run(1)
    for path in (tmp_path / "cache").rglob("*.nb?"):
        path.write_bytes(damage(path.read_bytes()))
    assert [run(1), run(1)] == [(1, True), (1, False)]


def test_a_failed_write_costs_only_another_compile(run, monkeypatch):
    def full_disk(file, mode="r", *more, real=io.open, **options):
        if ".nbc" in str(file) and "w" in mode:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(file, mode, *more, **options)

    run(1)
    with monkeypatch.context() as patch:
        for module in (io, builtins):
            patch.setattr(module, "open", full_disk)
        assert run(2) == (2, True)
    assert run(2) == (2, True)
