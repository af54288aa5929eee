"""`murmel demo`, and the page that shows the board before anything has flown."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import HOSTILE, MURMEL, murmel
from playwright.sync_api import expect

import murmel_sim as ms
from murmel_sim.cli import demo

pytestmark = pytest.mark.usefixtures("empty_folder")


def run_in_this_process(board):
    demo.run_demo(board, None, seed=1, flights=4, jobs=1, folder=Path("demo"), as_json=False)


def test_it_fills_a_new_folder():
    Path("murmel-demo").mkdir()
    murmel("demo single-ramp -n 50 --seed 1 --json")
    assert sorted(p.name for p in Path("murmel-demo-2").iterdir()) == [
        "flight.gif",
        "flight.html",
        "stops.png",
    ]
    assert "already holds flight.html" in murmel("demo -o murmel-demo-2", status=2).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT and a Unix command")
@pytest.mark.slow
def test_the_board_is_shown_before_the_compile_and_goes_on_ctrl_c(tmp_path):
    page = tmp_path / "murmel-demo/flight.html"
    environment = os.environ | {"NUMBA_CACHE_DIR": "cache", "BROWSER": "echo opened %s"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*MURMEL, "demo", "single-ramp"], env=environment, **pipes) as process:
        try:
            assert any(line.startswith("Compiling") for line in process.stderr)
            assert "data:image/svg+xml" in page.read_text(encoding="utf-8")
            assert process.stdout.readline() == f"opened {page.as_uri()}\n"
        finally:
            process.send_signal(signal.SIGINT)
            process.communicate()
    assert process.returncode == 130
    assert list(page.parent.iterdir()) == []


def test_the_open_page_turns_into_the_player_by_itself(page, hostile_board, monkeypatch):
    def look_and_fly(board, seed):
        page.goto(Path("demo/flight.html").resolve().as_uri())
        expect(page.get_by_role("heading")).to_have_text(HOSTILE)
        page.wait_for_function("document.images[0].naturalWidth > 0")
        return ms.fly(board, seed=seed, duration=0.2)

    monkeypatch.setattr(demo, "eventful_journey", look_and_fly)
    run_in_this_process("board.yaml")
    expect(page.get_by_role("button", name="Play")).to_be_visible(timeout=30_000)


def test_no_page_is_left_waiting_for_a_journey_that_failed(monkeypatch):
    def fail(board, seed):
        assert Path("demo/flight.html").exists()
        raise ms.InputError("no journey")

    monkeypatch.setattr(demo, "eventful_journey", fail)
    with pytest.raises(ms.InputError, match="no journey"):
        run_in_this_process("single-ramp")
    assert list(Path("demo").iterdir()) == []
