"""Filmed rolls: reading them, fitting materials to them, and carrying those to another board."""

import json
import math
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import murmel

import murmel_sim as ms
from benchmarks.traces import as_tracker_writes
from murmel_sim.study.tuning.task import read_task

pytestmark = pytest.mark.usefixtures("empty_folder")

FILMED = Path(__file__).parent / "traces"
# What MuJoCo was given.
TRUTH = {"wall.bounce": 0.62, "wall.friction": 0.25, "floor.rolling_resistance": 0.0065}
RESISTANCE = "floor.rolling_resistance"

TIMES = np.arange(30) / 50
PATH = 100 * TIMES + 90j * TIMES**2 - 7  # mm


@pytest.fixture(scope="module")
def piece():
    return ms.load_board("test-piece")


def table(heading, row, seconds=1.0, mm=1.0, decimal="."):
    points = zip(TIMES * seconds + seconds, PATH * mm, strict=True)
    lines = (row.format(t=t, x=p.real, y=p.imag).replace(".", decimal) for t, p in points)
    return "\n".join([heading, *lines, ""]).lstrip("\n")


def read(board, text, encoding="utf-8"):
    Path("t.txt").write_bytes(text.encode(encoding))
    task = read_task(board, {"goals": [{"trace": "t.txt"}]})
    return task.traces[0].trace, task.notes


TRACKER = "{t:.6E}\t{x:.6E}\t{y:.6E}"
TRACKER_CSV = TRACKER.replace("\t", ";")
READ = {
    "tracker": table("mass_A\nt\tx\ty", TRACKER, mm=0.001),
    "tracker-german": table("Masse_A\nt;x;y", TRACKER.replace("\t", ";"), mm=0.001, decimal=","),
    "tracker-swedish": table("t\tx\ty", TRACKER, mm=0.001, decimal=",").replace("-", "−"),
    "tracker-commas": table("#multi:\n,mass A,,\nt,x,y,", "{t:.3f},{x:.5f},{y:.5f},", mm=0.001),
    "tracker-more": table("t\tx\ty\tv_{x}\tθ_{r}", TRACKER + "\t\t3", mm=0.1),
    "kinovea-csv": table(
        '"Time";"Trajectory 1/0/X";"Trajectory 1/0/Y"', "{t:.0f};{x:.3f};{y:.3f}", 1000, 0.1, ","
    ),
    "kinovea-text": table(
        "#Kinovea Trajectory data export\n#T X Y", "0:00:0{t:.2f} {x:.2f} {y:.2f}"
    ),
    "units": table("Time (ms),x (in),y (in)", "{t:.0f},{x:.4f},{y:.4f}", 1000, 1 / 25.4),
    "other-order": table("y [cm]\tx [cm]\tt [s]", "{y:.3f}\t{x:.3f}\t{t:.2f}", mm=0.1),
    "with-notes": table("t,x,y,note", "{t:.2f},{x:.2f},{y:.2f},first try"),
    "tracker-powers": re.sub(
        r"E\+?(-?)0", r"×10^\1", table("\tmass A\t\t\nt\tx\ty\t", TRACKER, mm=0.001, decimal=",")
    ).replace("-", "−"),
    "kinovea-marker": table(
        "Positions\nName;Time (s);X (cm);Y (cm)\nMarker 1;0;1.5;2.5\n\n"
        "Angles\nName;Time (s);Value (°)\nAngle 1;0;45\n\nTrajectory 1\n;0\nTime (s);X (cm);Y (cm)",
        "{t:.2f};{x:.4f};{y:.4f}",
        mm=0.1,
    ),
    "long-names": table("Time;X position (cm);Y position (cm)", TRACKER_CSV, mm=0.1),
    "sec": table("Time (sec);X (cm);Y (cm)", TRACKER_CSV, mm=0.1),
    "slashes": table("t/ms;x/m;y/m", TRACKER_CSV, 1000, 0.001),
    "numpy": table("# t_s y_cm x_cm", "{t:.2f} {y:.4f} {x:.4f}", mm=0.1),
    "mixed-units": "t;x (mm);y (cm)\n"
    + "".join(f"{t};{p.real};{p.imag / 10}\n" for t, p in zip(TIMES, PATH, strict=True)),
    "unit-in-title": table("Lengths in inches\nt;x;y", TRACKER_CSV, mm=1 / 25.4),
    "bare": table("", "{t:.2f},{x:.2f},{y:.2f}"),
}
PLAIN = table("t;x;y", "{t:.2f};{x:.2f};{y:.2f}")
REFUSED = {
    "pixels": (PLAIN.replace("x;", "x (px);"), "1:2: .*'px'; calibrate the video"),
    "pixels-named": (PLAIN.replace("x;y", "X position (px);Y position (px)"), "1:2: .*'px'"),
    "pixels-in-title": ("Units: px\n" + PLAIN, "1:1: .*may be pixels"),
    "pixels-whole": (table("t;x;y", "{t};{x:.0f};{y:.0f}"), "may be frames or pixels"),
    "pixels-too-far": (table("t;x;y", "{t};{x};{y}", mm=4), "may be frames or pixels"),
    "metres-as-mm": (table("t;x (mm);y (mm)", TRACKER_CSV, mm=0.001), "does not fit this board"),
    "angle-column": (table("t;x;y;angle", TRACKER_CSV + ";2"), "1:4: if this is the tilt"),
    "tilts-in-titles": ("tilt 2\ntilt 3\n" + PLAIN, "2:1: cannot tell which rows"),
    "tilt-midway": (PLAIN.replace("1.10;", "# tilt 3\n1.10;"), "7:1: cannot tell which rows"),
    "no-x": (PLAIN.replace("t;x;y", "t;y;v"), "1:1: no column is headed x"),
    "other-columns": (PLAIN.replace("t;x;y", "t;v_{x};v_{y}"), "1:1: no column is headed x"),
    "two-tilts": (table("t;x;y;tilt", "{t};{x};{y};{t:.0f}"), "in one roll"),
    "frames": (table("t;x;y", "{t:.0f};{x};{y}", 50), "may be frames"),
    "no-scale": (table("t;x;y", "{t};{x};{y}", mm=20), "cannot tell the unit"),
    "two-tracks": (table("t;x;y;x;y", "{t};{x};{y};{x};{y}"), "1:4: .*second track"),
    "two-rolls": (PLAIN + PLAIN.partition("\n")[2], "32:1: the time does not go on"),
    "word": (PLAIN.replace("1.10;3.00", "1.10;lost"), "7:2: .*'lost'"),
    "commas-twice": (table("t,x,y", "{t:.2f},{x:.2f},{y:.2f}", decimal=","), "decimal commas"),
    "short": (PLAIN[:100], "needs 20 to"),
    "empty": ("", "needs 20 to"),
}


@pytest.mark.parametrize("text", READ.values(), ids=READ)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_what_trackers_write_is_read(piece, text, encoding):
    trace, _ = read(piece, text.replace("\n", "\r\n"), encoding)
    assert trace.times == pytest.approx(TIMES, abs=1e-6)
    assert trace.points == pytest.approx(PATH, abs=0.01)


@pytest.mark.parametrize("gap", ["1.10;;", "1.10;NaN;NaN", "1.10"])
def test_gaps_are_passed_over_and_told(piece, gap):
    trace, (note,) = read(piece, PLAIN.replace("1.10;3.00;0.90", gap))
    assert trace.times == pytest.approx(np.delete(TIMES, 5))
    assert "gaps" in note


def test_a_title_gives_a_trace_its_tilt(piece):
    Path("t.txt").write_text("Tilt: 2°\n" + PLAIN, encoding="utf-8")
    assert read_task(piece, {"goals": [{"trace": "t.txt"}]}).traces[0].measure.values == {"tilt": 2}


def test_traces_share_one_note_on_their_unit(piece):
    for name in "ab":
        Path(f"{name}.txt").write_text(READ["tracker"])
    task = read_task(piece, {"goals": [{"trace": "a.txt"}, {"trace": "b.txt"}]})
    assert task.notes == ("In a.txt and b.txt, lengths are read as m.",)


@pytest.mark.parametrize(("text", "message"), REFUSED.values(), ids=REFUSED)
def test_an_unclear_trace_is_refused(piece, text, message):
    with pytest.raises(ms.InputError, match=f"^t.txt.*{message}"):
        read(piece, text)


@pytest.mark.slow
def test_mujocos_materials_are_found_and_carried_to_another_board():
    shutil.copytree(FILMED, ".", dirs_exist_ok=True)
    told = json.loads(murmel("tune test-piece goals.yaml -o fit.yaml --plot fit.svg --json").stdout)
    found = {path: told["values"][path]["after"] for path in TRUTH}
    assert found["wall.bounce"] == pytest.approx(0.62, abs=0.03)
    assert found["floor.rolling_resistance"] == pytest.approx(0.0065, rel=0.15)
    for path, truth in TRUTH.items():
        assert abs(found[path] - truth) <= told["values"][path]["margin"] < truth / 4
    assert Path("fit.svg").read_text().count("simulated") == 5

    murmel("new murmel7 --materials fit.yaml -o mine.yaml")
    mine, bundled = ms.load_board("mine.yaml"), ms.load_board("murmel7")
    assert {path: mine.value(path) for path in TRUTH} == found
    for path in ("tilt", "hand.speed", "wall.roughness"):
        assert mine.value(path) == bundled.value(path)


def test_a_board_without_materials_has_none_to_carry():
    result = murmel("new murmel7 --materials test-piece -o mine.yaml", status=2)
    assert "gives no materials" in result.stderr
    assert not Path("mine.yaml").exists()


def up_and_back(tilt, resistance, seconds=1.5, turning=0.7):
    """A sphere rolls with 5/7 of the pull, and the resistance opposes it both ways."""
    pull, drag = (5 / 7 * 9810 * share for share in (math.sin(tilt), resistance * math.cos(tilt)))
    times = np.arange(0, seconds, 1 / 60) - turning
    path = 1j * (np.where(times < 0, pull + drag, pull - drag) * times**2 / 2)
    Path("t.txt").write_text(as_tracker_writes(times, path, np.random.default_rng(1), turn=180))


@pytest.mark.slow
def test_a_roll_from_theory_gives_its_resistance_and_says_nothing_of_walls(piece):
    up_and_back(math.radians(2), 0.008)
    vary = {"floor.rolling_resistance": (0, 0.02), "wall.bounce": (0.2, 0.9)}
    vary["marble.bounce"] = (0.5, 1.5)  # Beyond 1, the board is invalid.
    fit = ms.tune(piece, {"vary": vary, "goals": [{"trace": "t.txt", "set": {"tilt": 2}}]})
    assert fit.board.floor.rolling_resistance == pytest.approx(0.008, abs=0.0005)
    assert list(fit.margins) == ["floor.rolling_resistance"]
    assert (fit.board.tilt, fit.board.wall.bounce) == (piece.tilt, piece.wall.bounce)
    assert fit.board.marble == piece.marble


@pytest.mark.slow
def test_a_tilt_that_is_a_little_off_is_not_taken_for_resistance(piece):
    """Most of the roll runs downhill, where less tilt and more resistance look alike."""
    up_and_back(math.radians(2), 0.0065, seconds=1.3, turning=0.3)
    goals = [{"trace": "t.txt", "set": {"tilt": 2.1}}]
    fit = ms.tune(piece, {"vary": {RESISTANCE: (0, 0.02)}, "goals": goals})
    assert fit.met
    assert abs(fit.board.value(RESISTANCE) - 0.0065) <= fit.margins[RESISTANCE] < 0.005


@pytest.mark.slow
def test_a_tilt_that_may_vary_is_fitted_as_the_boards_own(piece):
    up_and_back(math.radians(2), piece.floor.rolling_resistance)
    fit = ms.tune(piece, {"vary": {"tilt": (1, 4)}, "goals": [{"trace": "t.txt"}]})
    assert (fit.board.tilt, fit.margins["tilt"]) == (2, pytest.approx(0.1, abs=0.02))


@pytest.mark.slow
def test_a_path_that_needs_more_floor_than_there_is_gets_a_message(piece):
    """It rolls 200 mm across a field that is 120 mm wide."""
    times = np.arange(0, 0.5, 1 / 60)
    path = 400 * times + 0.5j * 5 / 7 * 9810 * math.sin(math.radians(piece.tilt)) * times**2
    Path("t.txt").write_text(as_tracker_writes(times, path, np.random.default_rng(1)))
    fit = ms.tune(piece, {"goals": [{"trace": "t.txt"}]}, generations=0)
    assert not fit.met
    assert any("off the floor" in note for note in fit.notes)


@pytest.mark.slow
def test_a_trace_at_the_wrong_tilt_is_unmet(piece):
    up_and_back(math.radians(2), 0.004)
    goals = [{"trace": "t.txt", "set": {"tilt": tilt}} for tilt in (2, 1)]
    verdicts = ms.tune(piece, {"goals": goals}, generations=0).verdicts
    assert [verdict.met for verdict in verdicts] == [True, False]


def test_any_goal_can_set_values_of_its_own(piece):
    """From 66 mm above, a marble comes at 0.1 or at 0.7 m/s."""
    goals = [
        {"measure": "stops_at:pocket", "start": "low", "at_least": 0.5, "set": {"tilt": tilt}}
        for tilt in (1, 30)
    ]
    verdicts = ms.tune(piece, {"goals": goals}, 50, generations=0, seed=1, jobs=1).verdicts
    assert [verdict.after.value for verdict in verdicts] == [1, 0]


def test_the_test_piece_fits_on_a4_and_has_a_plunger(piece):
    told = json.loads(murmel("export test-piece --kit cnc -o kit -n 0 --json").stdout)
    assert told["size"][0] <= 210
    assert told["size"][1] <= 297
    assert told["warnings"] == []
    assert "For pocket" in Path("kit/parts.csv").read_text(encoding="utf-8-sig")
