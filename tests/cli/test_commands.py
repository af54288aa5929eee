"""The commands, each in a process of its own."""

import csv
import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import HOSTILE, MURMEL, PLAYTHROUGHS, SMALL, murmel

pytestmark = pytest.mark.usefixtures("empty_folder")


def test_new_check_draw():
    murmel("new galton -o mine.yaml")
    assert "8 compartments): no errors, 0 warnings" in murmel("check mine.yaml").stdout
    murmel("draw mine.yaml")
    assert Path("mine.png").read_bytes().startswith(b"\x89PNG")


def test_new_keeps_an_existing_file_unless_forced():
    Path("mine.yaml").write_text("my work")
    assert "already exists" in murmel("new -o mine.yaml", status=2).stderr
    assert Path("mine.yaml").read_text() == "my work"
    murmel("new -o mine.yaml --force")
    assert "reconstruction" in Path("mine.yaml").read_text()


def test_check_reports_errors_and_warnings():
    Path("b.yaml").write_text(SMALL.replace("blue", "bleu"), encoding="utf-8")
    message = "b.yaml:10:29: ramps.a2.color: unknown colour 'bleu'; did you mean 'blue'?"
    assert murmel("check b.yaml", status=2).stderr == message + "\n"
    assert json.loads(murmel("check b.yaml --json", status=2).stdout)["errors"] == [message]
    report = json.loads(murmel("check --json --set tilt=0 --set stretch=[1,1.1]").stdout)
    assert report["errors"] == []
    assert ["level" in warning for warning in report["warnings"]] == [True]


def test_fly_prints_a_seed_that_repeats_it():
    told = murmel("fly --resting a1 --resting -48,92").stdout
    assert "Marble 0 is released at earth1" in told
    seed = re.search(r"seed (\d+)", told)[1]
    assert murmel(f"fly --resting a1 --resting -48,92 --seed {seed}").stdout == told


@pytest.mark.slow
def test_stops_are_the_same_bytes_on_any_number_of_cores_and_fly_repeats_one():
    results = []
    for jobs in (1, 3):
        line = f"stops -n 600 --seed 5 --resting a2 --resting a2 --json -o s.csv --jobs {jobs}"
        results.append((murmel(line).stdout, Path("s.csv").read_bytes()))
    assert results[0] == results[1]
    data = json.loads(results[0][0])
    assert data["flights"] == sum(data["carried_over"].values()) == 600
    assert sum(data["stops"].values()) + data["stalled"] + data["escaped"] == 600
    assert 0 < data["pushed_out"] <= data["hit_seated"]

    row = list(csv.DictReader(results[0][1].decode().splitlines()))[513]
    flight = json.loads(murmel("fly --seed 5 --resting a2 --resting a2 --flight 513 --json").stdout)
    marble = flight["marbles"][0]
    assert (flight["events"][0]["type"], flight["events"][0]["place"]) == ("Launched", row["start"])
    assert (marble["place"], marble["state"]) == (row["place"], row["state"])
    assert marble["x"] == pytest.approx(float(row["x_mm"]), abs=0.001)


@pytest.mark.slow
def test_names_stay_text_in_any_terminal(hostile_board):
    printed = murmel(
        "stops board.yaml -n 9 --journey --seed 1", PYTHONIOENCODING="ascii", COLUMNS="200"
    )
    assert f"{HOSTILE}! (1 point)" in printed.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
def test_watch_without_a_screen_says_where_the_page_is(tmp_path):
    Path("murmel-flight.html").write_text("an earlier one")
    printed = murmel("watch single-ramp").stdout
    assert str(tmp_path / "murmel-flight-2.html") in printed
    assert "No browser" in printed
    assert Path("murmel-flight.html").read_text() == "an earlier one"


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in browser is a Unix command")
@pytest.mark.slow
def test_watch_opens_the_browser(tmp_path):
    printed = murmel("watch single-ramp", BROWSER="echo opened %s").stdout
    assert f"opened {(tmp_path / 'murmel-flight.html').as_uri()}" in printed


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fly nowhere.yaml", "nowhere.yaml: no such file or bundled track"),
        ("check --set tilt", "--set takes PATH=VALUE"),
        ("stops -n 100000000 -o x.gif", "x.gif: cannot write the ending '.gif'; use .png"),
        ("stops -n 100000000 -o no/x.png", "the folder no does not exist"),
        ("demo -n 0", "the number of flights must be a whole number from 1"),
        ("demo --jobs 0", "jobs must be a whole number from 1"),
        ("draw b.svg -o b.svg", "this is the board itself"),
    ],
)
def test_bad_input_is_refused_before_any_work(line, message):
    Path("b.svg").write_text(SMALL, encoding="utf-8")
    assert message in murmel(line, status=2).stderr
    assert [path.read_text(encoding="utf-8") for path in Path().iterdir()] == [SMALL]


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
@pytest.mark.parametrize(
    ("line", "sign"),
    [
        (["stops", "-n", "1000000", "--jobs", "2", "-o", "s.csv"], "Flying: "),
        (["replay", str(PLAYTHROUGHS / "four-greedy.json"), "-o", "f.gif"], "Drawing frames: "),
    ],
)
@pytest.mark.slow
def test_a_long_run_shows_progress_and_ends_cleanly_on_ctrl_c(line, sign):
    with subprocess.Popen([*MURMEL, *line], stderr=subprocess.PIPE, text=True) as process:
        assert any(message.startswith(sign) for message in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().strip() == "Interrupted."
    assert process.returncode == 130
    assert list(Path().iterdir()) == []


@pytest.mark.slow
def test_the_compile_is_announced_once_and_cached(tmp_path):
    first, second = (murmel("fly --seed 1", NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2))
    assert first.stderr.count("Compiling") == 1
    assert second.stderr == ""
    assert first.stdout == second.stdout


def test_headings_are_text_and_not_markup():
    Path("b.yaml").write_text(SMALL.replace("a2", '"[/red]"'), encoding="utf-8")
    line = "sweep b.yaml -n 2 --seed 1 --vary ramps.[/red].depth=2:3:2 --measure stops_at:[ab]*"
    assert murmel(line).stdout.splitlines()[2].split() == ["ramps.[/red].depth", "stops_at:[ab]*"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("line", ["check single-ramp", "check --json", "--help"])
def test_a_full_disk_under_standard_output_is_told(line):
    with Path("/dev/full").open("w") as full:
        result = subprocess.run([*MURMEL, *line.split()], stdout=full, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (2, b"standard output: No space left on device\n")
