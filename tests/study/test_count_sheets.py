"""Sheets of counts: what is read from each shape, and what is refused."""

import csv
import math
import subprocess
import sys
from collections import Counter
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest
from helpers import murmel
from odf import opendocument, table

import murmel_sim as ms
from murmel_sim.study.tuning.task import read_task

pytestmark = pytest.mark.usefixtures("empty_folder")

TWO = {"a1": 141, "a2": 100}
WIDE = {"earth1": TWO, "earth2": {"a2": 50, "a3": 60}}
WIDE_ROWS = [["place", "earth1", "earth2"], ["a1", 141, 0], ["a2", 100, 50], ["a3", 0, 60]]


@pytest.fixture(scope="module")
def board():
    return ms.load_board("murmel7")


def read(board, name):
    goals = read_task(board, name).goals
    return {goal.measure.launches.start: +Counter(goal.counts) for goal in goals}


def read_csv(board, text, encoding="utf-8"):
    Path("c.csv").write_bytes(text.encode(encoding))
    return read(board, "c.csv")


def write_xlsx(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("c.xlsx")
    return "c.xlsx"


def write_ods(**sheets):
    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=name))
        for row in rows:
            sheet.addElement(line := table.TableRow())
            for x in row:
                kind, key = ("string", "stringvalue") if isinstance(x, str) else ("float", "value")
                line.addElement(table.TableCell(valuetype=kind, **{key: x}))
    book.save("c.ods")
    return "c.ods"


READ = {
    "title-from": ("From earth1\nplace;count\na1;141\na2;100", {"earth1": TWO}),
    "title-sentence": ("Counts at Earth 2, 3 May\na1;141\na2;100", {"earth2": TWO}),
    "title-ramp": ("From a3\na1;141\na2;100", {"a3": TWO}),
    "title-ramp-cell": ("Start;a3\nn;place\n1;b1\n2;b1", {"a3": {"b1": 2}}),
    "title-other-ramp": ("After sanding a3\na1;141\na2;100", {None: TWO}),
    "wide-space": (
        "place;earth1;Earth 2;earth3\na1;141;0;0\na2;100;50;0\na3;0;60;70",
        WIDE | {"earth3": {"a3": 70}},
    ),
    "wide-totals": ("place;earth1;earth2;total\na1;141;;141\na2;100;50;150\na3;;60;60", WIDE),
    "two-level": (";earth1;earth2\nplace;count;count\na1;141;0\na2;100;50\na3;0;60", WIDE),
    "subtotals": (
        "start;place;count\nearth1;a1;141\nearth1;a2;100\nearth1 total;;241\n"
        "earth2;a2;50\nearth2;a3;60\nearth2 total;;110\nTotal;;351",
        WIDE,
    ),
    "x-nohead": ("a1;141 marbles\na2;100 marbles", {None: TWO}),
    "marble-count": ("place;marble\na1;141\na2;100", {None: TWO}),
    "thousands": ("a1;1.000\na2;2,000.00\na3;3,0", {None: {"a1": 1000, "a2": 2000, "a3": 3}}),
    "exponent": ("a1;1.41E+02\na2;1e2", {None: TWO}),
    "flight-last": ("place;flight\na1;0\n;1", {None: {"a1": 1, "": 1}}),
    "title-numbered": ("From;c1\n1;d1\n2;d1", {"c1": {"d1": 2}}),
    "ramp-starts": ("start;place\nc1;d1\nc1;m1", {"c1": {"d1": 1, "m1": 1}}),
    "total-first": ("Total;241\na1;141\na2;100", {None: TWO}),
    "title-date": ("Date;3 May\nearth1;a1\nearth2;a3", {"earth1": {"a1": 1}, "earth2": {"a3": 1}}),
    "start-over-numbers": ("earth2;place\n1;a1\n2;a1", {"earth2": {"a1": 2}}),
    "title-counts": ("Counts\n1;a1;141\n2;a2;100", {None: TWO}),
    "start-over-places": ("earth1;count\na1;141\na2;100", {"earth1": TWO}),
    "two-days": ("day;place;count\n1;a1;100\n1;a2;100\n2;a1;41", {None: TWO}),
    "n-index": ("n;place\n1;a1\n2;a2\n3;a1\n4;a1\n5;b1", {None: {"a1": 3, "a2": 1, "b1": 1}}),
    "unnumbered": ("earth1;a1\nearth1;a1\nearth2;a3", {"earth1": {"a1": 2}, "earth2": {"a3": 1}}),
    "across": ("a1;a2\n141;100", {None: TWO}),
    "across-labelled": ("Monday\n;a1;a2\ncount;141;100", {None: TWO}),
    "across-titled": ("Start;earth1\na1;a2\n141;100", {"earth1": TWO}),
    "across-starts": ("start;a1;a2;a3;total\nearth1;141;100;;241\nearth2;0;50;60;110", WIDE),
    "across-summed": ("a1;a2\n100;60\n41;40\n141;100", {None: TWO}),
    "across-days-summed": ("Datum;a1;a2;Summe\n3.5.;141;100;241\n;141;100;241", {None: TWO}),
    "across-runs-alike": ("a1;a2\n9;1\n9;1", {None: {"a1": 18, "a2": 2}}),
    "across-subtotals": (
        "a1;a2;a3\nFrom earth1\n100;60;0\n41;40;0\n141;100;0\n"
        "From earth2\n0;20;30\n0;30;30\n0;50;60",
        WIDE,
    ),
    "pivot": (
        "Row Labels,a1,a2,a3,Grand Total\nearth1,141,100,,241\nearth2,,50,60,110\n"
        "Grand Total,141,150,60,351",
        WIDE,
    ),
    "titles-like-paths": (
        "Marble;glass\nWall;oak\nHand;left\nplace;count\na1;141\na2;100",
        {None: TWO},
    ),
    "start-sections": ("From earth1\na1;141\na2;100\nFrom earth2\na2;50\na3;60", WIDE),
    "comments": ("a1;141\n# earth2 is wobbly\n#a1;7\n# day 2\na2;100", {None: TWO}),
    "permarble-wide": (
        "throw;earth1;earth2\n1;a1;a2\n2;a2;a3\n3;a1;a3\n4;b1;a2",
        {"earth1": {"a1": 2, "a2": 1, "b1": 1}, "earth2": {"a2": 2, "a3": 2}},
    ),
}

REFUSED = {
    "side": ("earth1;;;earth2;\nramp;count;;ramp;count\na1;141;;a2;50", "2:4: .*below the other"),
    "total-note": ("place;count;note\na1;141;\na 2;100;sum of two days", "3:1: .*'a 2'"),
    "total-wrong": ("place;count\na1;141\na2;100\nTotal;400", "4:2: .*400.*241"),
    "sum-by-another-name": ("day;a1;a2\nMon;9;1\nTue;7;3\nAll;16;4", "4:1: this is the sum"),
    "means": ("day;a1;a2\nMon;9;1\nTue;7;3\nMittelwert;8;2", "4:1: a row of means"),
    "pct-only": ("place;%\na1;58\na2;42", "1:2: these are shares"),
    "tilt-lost": ("tilt;place;count\n3;a1;31\n#REF!;a1;10", "3:1: .*#REF!"),
    "tilt-too-steep": ("tilt;place;count\n3;a1;31\n200;a1;10", "3:1: .*200 is outside"),
    "tilt-in-words": ("tilt;place;count\n3;a1;31\nsteep;a1;10", "3:1: .*steep"),
    "two-woods": ("place;count;wood\na1;31;oak\na1;10;pine", "1:3: .*experiments"),
    "tilts-by-marble": ("flight;my tilt;place\n1;3;a1\n2;4;a2", "1:2: .*experiments"),
    "misspelt-heading": ("place;earth1;erth2\na1;141;5", "1:3: cannot tell"),
    "misspelt-starts": ("start;place;count\nerth1;a1;141", "2:1: .*did you mean 'earth1'"),
    "misspelt-title": ("From erth1\nplace;count\na1;141", "1:1: .*did you mean 'earth1'"),
    "two-titles": ("earth1 and earth2\nplace;count\na1;141", "1:2: .*several starts"),
    "count-twice": ("place;count;count\na1;141;5", "1:2: cannot tell"),
    "count-or-number": ("n;place\n1;a1\n2;a2\n3;b1", "1:1: cannot tell"),
    "count-moved": ("place;count;note\na1;;141\na2;100", "2:3: this number has no heading"),
    "count-in-words": ("a1;about 140\na2;about 100", "1:2: cannot tell"),
    "two-days-by-marble": ("Monday;Tuesday\na1;a2\na2;a3", "1:1: cannot tell"),
    "numbered-title": ("Run;3\na1;141", "1:1: unknown place 'Run'"),
    "misspelt-first": ("a11\na2\na2", "1:1: unknown place"),
    "two-starts-a-column": ("place;earth1+earth2\na1;5", "1:2: .*several starts"),
    "start-french": ("Départ;Lieu;Nombre\nc1;d1;5\nc1;m1;2", "1:2: head starts 'start'"),
    "shares-from": ("From earth1;%\na1;58\na2;42", "1:2: these are shares"),
    "start-twice": ("earth1;earth2\na1;a2\nearth2;a3", "1:2: cannot tell"),
    "colon": ("a1: 14\na2: 10", "semicolon"),
    "space": ("a1 14\na2 10", "semicolon"),
    "one-space": ("a1;14\na2 10", "2:1: .*semicolon"),
    "stuck": ("a1;14\nstuck;1", "2:1: unknown place 'stuck'; did you mean 'stalled'"),
}


@pytest.mark.parametrize(("text", "counts"), READ.values(), ids=READ)
def test_a_sheet_is_read(board, text, counts):
    assert read_csv(board, text) == counts


@pytest.mark.parametrize(("text", "message"), REFUSED.values(), ids=REFUSED)
def test_a_cell_that_is_left_over_is_refused(board, text, message):
    with pytest.raises(ms.InputError, match=f"^c.csv:.*{message}"):
        read_csv(board, text)


@pytest.mark.parametrize(
    ("separator", "encoding"), [(";", "cp1252"), (",", "utf-8-sig"), ("\t", "utf-16")]
)
def test_a_sheet_saved_again_on_windows(board, separator, encoding):
    rows = [["Zählung", "", ""], ["", "", ""], ["Place", "Earth 1", "Earth 2"], *WIDE_ROWS[1:]]
    text = "".join(separator.join(f'"{x}"' for x in ["", *row, ""]) + "\r\n" for row in rows)
    assert read_csv(board, text, encoding) == WIDE


@pytest.mark.parametrize(
    "text",
    [
        "tilt;place;count\n3;a1;2\n3;a2;1\n4,5;a1;1",
        "Place\tTilt (°)\tCount\na1\t3\t2\na1\t4.5\t1\na2\t3.0\t1",
        "flight;tilt;place\n1;3;a1\n2;4.5;a1\n3;3;a2\n4;3;a1",
    ],
)
def test_a_column_that_is_a_value_path_tells_experiments_apart(board, text):
    Path("c.csv").write_text(text, encoding="utf-8")
    goals = read_task(board, "c.csv").goals
    found = {goal.measure.values["tilt"]: +Counter(goal.counts) for goal in goals}
    assert found == {3: {"a1": 2, "a2": 1}, 4.5: {"a1": 1}}


def by_values(text, **goal):
    """Return the counts on the test piece, by the values that the board had."""
    Path("c.csv").write_text(text, encoding="utf-8")
    goals = read_task(ms.load_board("test-piece"), {"goals": [{"counts": "c.csv", **goal}]}).goals
    return [(dict(goal.measure.values), +Counter(goal.counts)) for goal in goals]


TILTS = {
    "wide": "tilt;pocket;end\n1.5;10;0\n2;9;1\n2.5;0;10",
    "wide-titled": "Counts at 3 tilts\nTilt [°];Pocket;End;Total\n"
    "1,5;10;;10\n2;9;1;10\n2,5;;10;10\nTotal;19;11;30",
    "turned": "tilt;1.5;2;2.5\npocket;10;9;0\nend;0;1;10",
    "headings": "place;tilt 1.5;tilt 2°;Tilt = 2.5\npocket;10;9;0\nend;0;1;10",
    "comments": "# tilt 1.5\npocket;10\n# tilt 2\npocket;9\nend;1\n# tilt 2.5\nend;10",
    "tables": "Tilt: 1.5°\nplace;count\npocket;10\n\nTilt: 2°\nplace;count\npocket;9\nend;1\n"
    "Total;10\n\ntilt;2.5\nplace;count\nend;10",
    "books": "books;tilt;place;count\n3;1.5;pocket;10\n4;2;pocket;9\n4;2;end;1\n5;2.5;end;10",
}


@pytest.mark.parametrize("text", TILTS.values(), ids=TILTS)
def test_each_tilt_is_an_experiment(text):
    assert by_values(text) == [
        ({"tilt": 1.5}, {"pocket": 10}),
        ({"tilt": 2}, {"pocket": 9, "end": 1}),
        ({"tilt": 2.5}, {"end": 10}),
    ]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("tilt;2\nstart;place;count\nlow;end;9", {"tilt": 2}),
        ("Tilt (°);2,5\nend;9", {"tilt": 2.5}),
        ("Oak at a tilt of 2 deg, from low\nend;9", {"tilt": 2}),
        ("side tilt 1\nHand speed: 20 cm/s\nend;9", {"side_tilt": 1, "hand.speed": 200}),
        ("Side-tilt: 1 Grad\nend;9", {"side_tilt": 1}),
        ("tilt 2, hand speed 0.2 m/s\nend;9", {"tilt": 2, "hand.speed": 200}),
        ("tilt;place;count;by\n2;end;9;M", {"tilt": 2}),
        ("tilt (%);place;count\n3.5;end;9", {"tilt": math.degrees(math.atan(0.035))}),
        ("tilt;place;count\n100 %;end;9", {"tilt": 45}),
        ("tilt in rad;place;count\n0.1;end;9", {"tilt": 18 / math.pi}),
        ("hand.speed (m/s);place;count\n0.2;end;9", {"hand.speed": 200}),
        ("ramps.pocket.depth/cm;place;count\n0.25;end;9", {"ramps.pocket.depth": 2.5}),
    ],
)
def test_a_value_is_read_in_its_unit(text, values):
    assert by_values(text) == [(pytest.approx(values), {"end": 9})]


APART = {
    "angle": ("angle;place;count\n1.5;pocket;10\n2.5;end;10", "1:1: .*experiments"),
    "one-angle": ("Neigung;place;count\n2;pocket;9\n2;end;1", "1:1: .*experiments"),
    "height": ("place;count;height\npocket;10;7\nend;10;12", "1:3: .*experiments"),
    "like-row-numbers": ("books;place;count\n1;pocket;10\n2;end;10", "1:1: .*experiments"),
    "like-shares": ("rise (%);pocket;end\n2;10;0\n4;0;10", "1:1: .*experiments"),
    "by-marble": ("flight;height;place\n1;7;pocket\n2;12;end", "1:2: .*experiments"),
    "in-notes": ("place;count;note\npocket;10;at 1.5°\nend;10;at 2°", "1:3: .*experiments"),
    "section": ("# 3 books\npocket;10\n# 4 books\nend;10", "3:1: .*experiments"),
    "late-section": ("pocket;10\n# tilt 2\nend;10", "3:2: only some of the counts have a tilt"),
    "below": ("pocket;9\nend;1\ntilt;2", "3:1: cannot tell which rows"),
    "two-titles": ("tilt 2\ntilt 3\nend;1", "2:1: cannot tell which rows"),
    "title-angle": ("angle;2\nplace;count\nend;1", "1:1: cannot tell what 'angle 2' sets"),
    "title-fraction": ("Tilt 2½°\nend;1", "1:1: cannot tell what"),
    "title-sideways": ("sideways tilt 1\nend;1", "1:1: cannot tell what"),
    "title-german": ("Steigung 3 Grad\nend;1", "1:1: cannot tell what"),
    "title-in-two-rows": ("tilt;hand.speed\n2;200\nplace;count\nend;1", "1:1: cannot tell what"),
    "speed-beside-tilt": ("speed (m/s);tilt;pocket;end\n0.2;2;9;1", "1:1: .*experiments"),
    "unit-in-a-row": ("tilt;place;count\n[%];;\n3,5;end;9", "2:1: put this unit"),
    "unit-in-a-column": ("hand.speed;unit;place;count\n20;cm/s;end;9", "2:2: put this unit"),
    "unit-in-a-title": ("Tilts in percent\ntilt;place;count\n3,5;end;9", "1:1: put this unit"),
    "title-range": ("tilt 2 to 3\nend;1", "1:1: cannot tell what"),
    "headed-by-numbers": ("place;1.5;2;total\npocket;10;9;19\nend;0;1;1", "1:2: .*experiments"),
    "misspelt-across": ("tilt;pocket;end;staled\n2;8;1;1", "1:4: cannot tell"),
    "wrong-unit": ("tilt (mm);place;count\n9;end;1", "2:1: wrong unit 'mm'"),
    "wrong-unit-in-cell": ("tilt;place;count\n9 mm;end;1", "2:1: wrong unit 'mm'"),
    "unknown-unit": ("hand.speed (mph);place;count\n1;end;1", "2:1: wrong unit 'mph'"),
    "percent-format": ("tilt;place;count\n0.035;end;1", "2:1: .*too flat"),
    "many": ("tilt;place\n" + "".join(f"{k};end\n" for k in range(1, 53)), "52:1: .*limit of 50"),
}


@pytest.mark.parametrize(("text", "message"), APART.values(), ids=APART)
def test_a_number_that_is_not_understood_is_refused(text, message):
    with pytest.raises(ms.InputError, match=f"^c.csv:{message}"):
        by_values(text)


def test_a_title_may_repeat_what_the_goal_sets():
    for title in ("tilt 2", "At 2°"):
        assert by_values(f"{title}\nend;9", set={"tilt": 2}) == [({"tilt": 2}, {"end": 9})]


def test_a_value_may_not_be_both_set_and_in_a_column(board):
    Path("c.csv").write_text("tilt;place;count\n3;a1;2")
    with pytest.raises(ms.InputError, match="tilt is given both"):
        read_task(board, {"goals": [{"counts": "c.csv", "set": {"tilt": 5}}]})


@pytest.mark.parametrize("start", [None, "a3"])
def test_the_table_of_stops_is_read_back(board, start):
    stops = ms.sample_stops(board, 40, start=start, seed=1, jobs=1)
    ms.save(stops, "c.csv")
    rows = list(csv.DictReader(Path("c.csv").read_text().splitlines()))
    assert read(board, "c.csv") == {
        name: Counter(row["place"] for row in rows if row["start"] == name) for name in stops.starts
    }


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("write", [write_xlsx, write_ods])
def test_workbooks(board, write):
    assert read(board, write(Notes=[["Oak, waxed"]], May=WIDE_ROWS)) == WIDE
    assert read(board, write(earth2=list(TWO.items()))) == {"earth2": TWO}
    with pytest.raises(ms.InputError, match=r":2:2: expected a whole number"):
        read(board, write(May=[["a1", 141], ["a2", 1.234]]))
    with pytest.raises(ms.InputError, match="several sheets"):
        read(board, write(May=WIDE_ROWS, June=WIDE_ROWS))


def test_workbooks_that_are_broken_or_too_large(board):
    Path("c.xlsx").write_text("a1;141")
    with pytest.raises(ms.InputError, match=r"c\.xlsx: cannot be read"):
        read(board, "c.xlsx")
    with pytest.raises(ms.InputError, match="cells up to AZ99999"):
        read(board, write_ods(May=[["a1", *[1] * 52]]))
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "a1", 1
    book.save("c.xlsx")
    with pytest.raises(ms.InputError, match="cells up to AZ99999"):
        read(board, "c.xlsx")
    with ZipFile(write_xlsx(May=WIDE_ROWS), "a", ZIP_DEFLATED) as archive:
        archive.writestr("padding.xml", b" " * 21_000_000)
    with pytest.raises(ms.InputError, match="unpack to 20 MB"):
        read(board, "c.xlsx")


@pytest.mark.skipif(sys.platform != "linux", reason="caps the memory of a process")
def test_a_far_cell_in_an_ods_file_is_refused_before_memory_runs_out():
    book = opendocument.OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(sheet := table.Table(name="May"))
    for rows, columns, value in [(1, 1, 3), (99_000, 1, None), (1, 1000, 3)]:
        sheet.addElement(row := table.TableRow(numberrowsrepeated=rows))
        row.addElement(table.TableCell(numbercolumnsrepeated=columns))
        row.addElement(table.TableCell(**{"valuetype": "float", "value": value} if value else {}))
    book.save("c.ods")
    capped = 'ulimit -d 2000000; exec "$0" -m murmel_sim tune test-piece c.ods --generations 0'
    result = subprocess.run(["sh", "-c", capped, sys.executable], capture_output=True, text=True)
    assert (result.returncode, "AZ99999" in result.stderr) == (2, True)


def test_tune_prints_what_it_read():
    Path("c.csv").write_text("place;[b]Nombre;Part\npocket;1.200;97%\ngoal;;\nstalled;30;3%")
    lines = murmel("tune single-ramp c.csv --generations 0 -n 50 --seed 1", status=1).stdout
    words = " ".join(lines.split())
    assert "Counted at from Earth in turn pocket 1,200 goal 0 stalled 30 Total 1,230" in words
    assert "'[b]Nombre' is read as the counts" in words
    assert "empty counts are read as 0 (first in row 3) and nothing is read from 'Part'" in words


def test_tolerance_reads_the_goals_once(monkeypatch):
    from murmel_sim.cli.flights import FlightOptions
    from murmel_sim.cli.studies import Effort, run_tolerance
    from murmel_sim.study.tuning import task

    Path("goals.yaml").write_text("goals: [{measure: tapped, at_most: 1}]")
    parsed, parse = [], task.parse_yaml
    monkeypatch.setattr(task, "parse_yaml", lambda *given: parsed.append(given) or parse(*given))
    launch = FlightOptions(
        board="single-ramp", settings=[], start=None, resting=[], journey=False, seed=1
    )
    run_tolerance(launch, "goals.yaml", [], [], False, 1, Effort(5, 1, 1), Path("t.csv"), True)
    assert len(parsed) == 1
