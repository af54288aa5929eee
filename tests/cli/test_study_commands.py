"""`sweep`, `tune` and `tolerance`, as users run them."""

import csv
import json
import shlex
import subprocess
import time
from pathlib import Path

import pytest
from helpers import ELBOW, HOSTILE, MURMEL, REBOUND, murmel
from typer.testing import CliRunner

import murmel_sim as ms
from murmel_sim.cli.main import app
from murmel_sim.render.tables.studies import tolerance_data

pytestmark = pytest.mark.usefixtures("empty_folder")

GOALS = "vary: {defaults.ramp_depth: [2, 4]}\ngoals: [{measure: 'stops_at:first', between: %s}]\n"


@pytest.fixture
def board(empty_folder):
    Path("board.yaml").write_text(ELBOW.read_text())
    Path("board.goals.yaml").write_text(GOALS % "[60%, 80%]")


def test_sweep_writes_what_it_prints(board):
    line = "sweep board.yaml --vary tilt=2:3:3 --measure points -n 20 --seed 1 -o s.csv --json"
    points = json.loads(murmel(line).stdout)["points"]
    rows = list(csv.DictReader(Path("s.csv").read_text().splitlines()))
    assert [float(row["tilt"]) for row in rows] == [2, 2.5, 3]
    assert [float(row["points"]) for row in rows] == [
        p["measures"]["points"]["value"] for p in points
    ]


@pytest.mark.slow
def test_tune_changes_only_the_number_and_goes_on_after_a_kill(board):
    Path("board.goals.yaml").write_text(GOALS % "[60%, 80%], builds: false")
    line, checkpoint = "tune board.yaml -n 1000 --seed 1", Path("board-tuned.yaml.checkpoint")
    with subprocess.Popen([*MURMEL, *line.split()]) as process:
        while not (checkpoint.exists() and '"shares"' in checkpoint.read_text()):
            assert process.poll() is None
            time.sleep(0.02)
        process.kill()
    result = murmel("tune board.yaml -n 1000")
    assert "Going on from" in result.stderr
    assert "seed 1;" in result.stdout
    depth = ms.load_board("board-tuned.yaml").defaults.ramp_depth
    assert depth > 2.5
    expected = ELBOW.read_text().replace("ramp_depth: 2.5", f"ramp_depth: {depth:g}")
    assert Path("board-tuned.yaml").read_text() == expected
    assert not checkpoint.exists()


def test_an_unmet_goal_is_exit_status_1(board):
    result = murmel("tune board.yaml --generations 0 -n 200 --seed 1 --plot goals.svg", status=1)
    assert "UNMET" in result.stdout
    assert "0 of 40 builds meet" in result.stdout
    assert "UNMET" in Path("goals.svg").read_text()
    assert not list(Path().glob("*tuned*"))


def test_tolerance_tells_the_share_of_built_boards(board):
    """No flight here can score more than 2 points."""
    Path("two.yaml").write_text(
        "goals: [{measure: points, at_most: 2}, {measure: points, at_least: 3}]"
    )
    line = "tolerance board.yaml two.yaml -n 60 --boards 3 --error tilt=1° --no-materials"
    data = json.loads(murmel(f"{line} --seed 1 --json").stdout)
    assert data["materials"] == {}
    assert (data["boards"], data["meeting_goals"]["value"], data["errors"]["tilt"]) == (3, 0, 1)
    assert [share["value"] for share in data["meeting"].values()] == [1, 0]


@pytest.mark.slow
def test_stops_names_the_command_that_shows_what_its_intervals_leave_out():
    Path("my board.yaml").write_text(REBOUND.read_text())

    def run(line):
        return CliRunner().invoke(app, shlex.split(f"{line} -n 20 --seed 1")).stdout

    *_, last = run("stops 'my board.yaml' --start gate").splitlines()
    caveat, command = last.split("run: murmel ")
    assert "chance only" in caveat
    text = run(command)
    assert "With wall.bounce at 0.75, stops_at:near (from gate) goes from 100% to 0%." in text


def test_every_format_shows_the_place_that_moves():
    result = ms.tolerance(ms.load_board(REBOUND), None, 20, measures=[], start="gate", seed=1)
    far = "stops_at:far (from gate)"
    move = next(move for move in tolerance_data(result)["moves"] if move["measure"] == far)
    assert (move["path"], move["error"], move["changed"]["value"]) == ("wall.bounce", 0.15, 1)
    ms.save(result, "t.csv")
    rows = [row for row in csv.reader(Path("t.csv").read_text().splitlines()) if row[0] == far]
    assert [(*row[1:4], row[6]) for row in rows] == [
        ("", "0", "0.0", "as_drawn"),
        ("wall.bounce", "0.15", "1.0", "material"),
        ("wall.friction", "0.1", "1.0", "material"),
    ]
    ms.save(result, "t.svg")
    assert "wall.bounce at 0.75: 0% to 100%" in Path("t.svg").read_text()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sweep board.yaml", "give --vary PATH=LOW:HIGH:STEPS"),
        ("sweep board.yaml --vary tilt=2:3:1.5", "steps must be a whole number"),
        ("tune board.yaml -o board.yaml", "this is the board itself"),
        ("tune board.yaml -o board.goals.yaml", "this is the goals file itself"),
        ("tolerance board.yaml counted.yaml -o c.csv", "a file of counts itself"),
        ("tune board.goals.yaml board.yaml", "the board comes first"),
        ("tune board.yaml --plot goals.yaml", "png"),
        ("tune galton", "name a goals file"),
    ],
)
def test_bad_commands(board, line, message):
    Path("counted.yaml").write_text("goals: [{counts: c.csv}]")
    Path("c.csv").write_text("first;5")
    assert message in murmel(line, status=2).stderr


@pytest.mark.slow
def test_names_stay_text_in_plots_and_tables(hostile_board):
    name = f"stops_at:{HOSTILE}"
    goals = {"goals": [{"measure": name, "at_most": 0.5}]}
    results = [
        ms.sweep(hostile_board, {f"ramps.{HOSTILE}.depth": [2, 3, 9]}, name, 5),
        ms.sweep(hostile_board, {"tilt": [2, 3], "hand.speed": [100]}, [name, "seconds"], 5),
        ms.tune(hostile_board, goals, 5, generations=0),
        ms.tolerance(hostile_board, goals, 5, boards=2),
    ]
    for result in results:
        ms.save(result, "plot.svg")
        ms.save(result, "table.csv")
        assert "&lt;/script&gt;&lt;b&gt;$\\x$" in Path("plot.svg").read_text()
        cells = [
            cell for row in csv.reader(Path("table.csv").read_text().splitlines()) for cell in row
        ]
        assert name in cells
        assert not any(cell.startswith("=") for cell in cells)
