"""Follows docs/tutorial.md as a reader would. Run as a script, it redraws that page's pictures."""

import contextlib
import re
import shlex
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from PIL import Image
from typer.testing import CliRunner

import murmel_sim as ms
from murmel_sim.cli.main import app

DOCS = Path(__file__).resolve().parent.parent / "docs"
PAGE = (DOCS / "tutorial.md").read_text(encoding="utf-8")
# What the page shows as images/tutorial-NAME.png, its commands write as NAME.png.
PICTURES = re.findall(r'src="images/tutorial-([^"]+)" width="(\d+)"', PAGE)
FILES = re.findall(r"Save this as `([^`]+)`:\n\n```yaml\n(.*?)```", PAGE, re.DOTALL)
COMMANDS = [
    shlex.split(line)
    for block in re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
    for line in block.replace("\\\n", "").splitlines()
]
ONE_FLIGHT, MANY_FLIGHTS = ["--seed", "7"], ["--seed", "7", "--jobs", "1"]
ADDED = {"check": [], "draw": [], "fly": ONE_FLIGHT, "watch": ONE_FLIGHT}


def follow(folder):
    """Saves the page's files and runs its commands. Returns what each last printed, by name."""
    printed = {}
    with contextlib.chdir(folder), mock.patch("webbrowser.open"):
        for name, text in FILES:
            Path(name).write_text(text, encoding="utf-8")
        for program, command, *arguments in COMMANDS:
            assert program == "murmel"
            line = [command, *arguments, *ADDED.get(command, MANY_FLIGHTS)]
            result = CliRunner().invoke(app, line, catch_exceptions=False)
            assert result.exit_code == 0, result.output
            printed[command] = result.output
    return printed


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tutorial")


@pytest.fixture(scope="module")
def printed(folder):
    return follow(folder)


@pytest.mark.slow
def test_the_commands_print_what_the_page_promises(printed):
    assert len(FILES) == PAGE.count("```yaml")
    assert "no errors, 0 warnings" in printed["check"]
    assert "is released at start" in printed["fly"]
    assert "warning" not in printed["export"]


@pytest.mark.usefixtures("printed")
def test_the_first_board_works_and_tuning_makes_it_quicker(folder):
    def measured(name, measure):
        return ms.measure(ms.load_board(folder / name), measure, 300, seed=1, jobs=1).value

    assert measured("first.yaml", "caught_first") == pytest.approx(2 / 3, abs=0.12)
    assert measured("first.yaml", "pushed_out") > 0.6
    assert 0.05 < measured("tuned.yaml", "caught_first") < 0.55
    assert "# the slope, in degrees" in (folder / "tuned.yaml").read_text(encoding="utf-8")
    assert (folder / "template.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.usefixtures("printed")
def test_the_page_shows_each_picture_that_its_commands_draw(folder):
    shown = {name for name, _ in PICTURES}
    assert shown == {path.name for path in folder.glob("*.png")}
    assert {f"tutorial-{name}" for name in shown} == {p.name for p in DOCS.glob("*/tutorial-*")}


def redraw():
    """Stores each picture in 256 colours, and half again as wide as the page shows it."""
    with tempfile.TemporaryDirectory() as scratch:
        print(*follow(scratch).values(), sep="\n")
        for name, width in PICTURES:
            with Image.open(Path(scratch, name)) as drawn:
                picture = drawn.convert("RGB")
            picture.thumbnail((int(width) * 3 // 2, picture.height), Image.Resampling.LANCZOS)
            small = picture.quantize(256, Image.Quantize.FASTOCTREE)
            small.save(DOCS / "images" / f"tutorial-{name}", optimize=True)


if __name__ == "__main__":
    redraw()
