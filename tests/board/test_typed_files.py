"""Files as people type them."""

import codecs
import re

import pytest
from helpers import SMALL
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import murmel_sim as ms


def content(board):
    return {key: value for key, value in vars(board).items() if not key.startswith("_")}


def shouted(text):
    keys = r"\b(name|tilt|earth|ramps|at|color|depth|milky_way|points|lanes|red|blue)\b"
    return re.sub(keys, lambda match: match[0].upper(), text)


SAME_AS_CLEAN = {
    "bom": codecs.BOM_UTF8 + SMALL.encode(),
    "utf-16": SMALL.encode("utf-16"),
    "utf-16-be": codecs.BOM_UTF16_BE + SMALL.encode("utf-16-be"),
    "utf-16 without a mark": SMALL.encode("utf-16-le"),
    "windows-1252": SMALL.encode("cp1252"),
    "crlf": SMALL.replace("\n", "\r\n"),
    "cr": SMALL.replace("\n", "\r"),
    "trailing tabs": SMALL.replace("\n", "\t\t\n") + "\t\n\t# note\n",
    "tab after a colon": SMALL.replace(": ", ":\t"),
    "no-break spaces": SMALL.replace("  ", "\u00a0\u00a0"),
    "letter case": shouted(SMALL),
    "letter case in a reference": SMALL.replace("[start, a1", "[Start, A1"),
    "a point in round brackets": SMALL.replace("[0, 60]", "(0, 60)"),
    "colour": SMALL.replace("color", "Colour"),
    "document markers": f"---\n{SMALL}---\n",
    "empty sections": SMALL + "pegs:\nwalls:\nhand:\nplanets: ~\n",
    "anchor and merge": SMALL.replace("a1:", "a1: &first").replace(
        "a2: {", "a2: {<<: *first, depth: 2.45, "
    ),
}


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_same_as_the_clean_file(load, form):
    board = load(SAME_AS_CLEAN[form])
    assert (board.name, board.ramps["a1"].depth, board.ramps["a2"].color) == ("Café", 2.5, "blue")
    assert repr(content(board)) == repr(content(load(SMALL)))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1e-3", 0.001),
        (".5", 0.5),
        ("010", 10),
        ("−2", -2),
        ('"2.5"', 2.5),
        ("“2.5”", 2.5),
        ("3°", 3),
        ("3 deg", 3),
        ("2,5", 2.5),
        ("+4.", 4),
    ],
)
def test_the_number_meant(load, typed, meant):
    assert load(f"{SMALL}side_tilt: {typed}\n").side_tilt == meant


@pytest.mark.parametrize("typed", ["2.5 mm", "2.5mm", "2,5", "2,5 MM"])
def test_a_length(load, typed):
    assert load(SMALL.replace("2.5", typed)).ramps["a1"].depth == 2.5


@pytest.mark.parametrize("name", ["no", "on", "1", "010", "null", "1.5", "Zürich Süd"])
def test_any_name_is_that_name(load, name):
    board = load(SMALL.replace("a1", name))
    assert list(board.ramps) == [name, "a2"]
    assert board.lanes[0].through[1] == name
    assert board.value(f"ramps.{name}.depth") == 2.5


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("blue", "bleu", "10:29: ramps.a2.color: unknown colour 'bleu'; did you mean 'blue'?"),
        (
            "tilt: 3",
            "tilt: 3\ntilt: 4",
            "3:1: tilt: duplicate key 'tilt'; it is already given on line 2",
        ),
        ("blue", "blue, Colour: red", "10:35: ramps.a2.Colour: duplicate key"),
        ("depth", "dpeth", "9:5: ramps.a1.dpeth: unknown key 'dpeth'; did you mean 'depth'?"),
        (
            "milky_way",
            "milkyway",
            "11:1: milkyway: unknown key 'milkyway'; did you mean 'milky_way'?",
        ),
        (
            "[0, 60]",
            "[0,5, 60]",
            "7:5: ramps.a1.at: expected the two numbers of [x, y], found 3; a decimal comma",
        ),
        (
            "blue",
            "blue, depth: 2,5",
            "10:42: ramps.a2.depth: a decimal comma cannot be used inside [] or {}",
        ),
        ("    color", "\tcolor", "8:1: this line is indented with a tab"),
        ("2.5", ".nan", "9:12: ramps.a1.depth: '.nan' is not a finite number"),
        ("2.5", "NaN", "9:12: ramps.a1.depth: 'NaN' is not a finite number"),
        ("2.5", "1e999", "9:12: ramps.a1.depth: '1e999' is not a finite number"),
        ("2.5", "true", "9:12: ramps.a1.depth: expected a number, found 'true'"),
        ("2.5", "2.5 cm", "9:12: ramps.a1.depth: wrong unit 'cm' in '2.5 cm'; this value is in mm"),
        ("tilt: 3", "tilt: 3 mm", "2:7: tilt: wrong unit 'mm' in '3 mm'; this value is in degrees"),
        ("tilt: 3", "tilt: 1,000", "2:7: tilt: the comma in '1,000' is ambiguous"),
        ("tilt: 3", "tilt:", "2:1: tilt: expected a number, found nothing"),
        ("tilt: 3", "format: 2\nwarp: 9", "2:9: format: format 2 is newer than this program's 1"),
        ("tilt: 3", "game: rotar\nsectors: 4", "2:7: game: this is a Rotar board"),
        (", points: 1", "", "12:3: milky_way.end.points: is required, but missing"),
        ("name", "```yaml\nname", "1:1: found character '`' that cannot start a key or a value"),
        (
            "blue",
            "#0000ff",
            "10:7: this bracket is not closed, or a comma is missing inside it; note",
        ),
        (
            "tilt: 3",
            "walls: [[[0, 9], [9, 9]], [5, 5]]",
            "2:27: walls.2: a wall is a list of points",
        ),
        ("[0, 60]", "[0, 60", "7:9: this bracket is not closed"),
        ("Café", '"a\\e[31m"', "1:7: name: 'a\\x1b[31m' holds a control character"),
    ],
)
def test_an_error_names_its_place_and_cause(errors, old, new, message):
    (only,) = errors(SMALL.replace(old, new))
    assert only.startswith(f"board.yaml:{message}")


def test_a_point_without_brackets_is_not_called_a_decimal_comma(errors):
    found = errors(SMALL.replace("[0, 120]", "0, 120"))
    assert "ramps.a2.at: expected [x, y]" in found[0]
    assert "decimal" not in " ".join(found)


def test_all_errors_come_in_one_run(errors):
    text = SMALL.replace("blue", "bleu").replace("tilt", "tlit").replace("2.5", "9")
    found = errors(text.replace("lanes:", "lanes:\n  - [start]").replace("end]", "ned]"))
    assert [tuple(error.split(": ")[:2]) for error in found] == [
        ("board.yaml:2:1", "tlit"),
        ("board.yaml:9:12", "ramps.a1.depth"),
        ("board.yaml:10:29", "ramps.a2.color"),
        ("board.yaml:14:5", "lanes.1.through"),
        ("board.yaml:15:21", "lanes.2.through.4"),
    ]


BOMB = "a0: &a0 [x]\n" + "".join(
    f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]\n" for i in range(1, 12)
)
REFUSED = {
    "limit of 1 MB": SMALL + "#" * 1_000_000,
    "limit of 2,000": SMALL
    + "pegs:\n"
    + "".join(f"  p{i}: {{at: [{i}, 0]}}\n" for i in range(2000)),
    "limit of 5 m": SMALL.replace("[0, 200]", "[0, 5001]"),
    "5 m (5000 mm)": SMALL + "stretch: [1, 30]",
    "limit of 32 levels": "a: " + "[" * 50_000,
    "32 levels": "a: &self [*self]",
    "limit of 100,000 nodes": BOMB,
    "the file is empty": "# nothing\n",
    "not a text file": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)),
    "expected a board": "- 1\n- 2\n",
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_refusal_states_its_reason(errors, reason):
    (only,) = errors(REFUSED[reason])
    assert reason in only


def test_a_missing_file_suggests_a_track():
    with pytest.raises(ms.InputError, match="did you mean 'galton'"):
        ms.load_board("galtn")


PIECES = [*"[]{},:-&*!|>'\"#\n\t ?%\x07", "", "<<: ", "0", "-1", "a1", "[]", "{}", "[[0, 0]]", "~"]


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 200), st.sampled_from(PIECES)), min_size=1, max_size=3))
def test_a_damaged_file_loads_or_is_refused_by_name(load, edits):
    tokens = re.findall(r"\[[^\]]*\]|\w+|\W", SMALL)
    for position, piece in edits:
        tokens[position % len(tokens)] = piece
    try:
        problems = load("".join(tokens)).warnings
    except ms.InputError as error:
        problems = error.problems
    assert all(str(problem).startswith("board.yaml:") for problem in problems)


@pytest.mark.parametrize(
    ("extra", "word", "a_key"),
    [
        ("gates: {}", "gates", "rules"),
        ("bowls: {}", "bowls", "pegs"),
        ("  - {through: [start, end], depth: 3}", "depth", "bend_radius"),
        ("defaults: {lane_depth: 3}", "lane_depth", "fork_length"),
    ],
)
def test_a_word_that_is_no_slip_gets_the_list_of_keys(errors, extra, word, a_key):
    (message,) = errors(SMALL + extra)
    assert a_key in message.partition(f"unknown key '{word}'; choose from ")[2]


@pytest.mark.parametrize(("name", "kind"), [("x.svg", "SVG"), ("x.yaml", "XML or HTML")])
def test_a_drawing_is_not_blamed_for_its_indent(tmp_path, name, kind):
    drawing = '<?xml version="1.0"?>\n<svg>\n <style>a {fill: red}</style>\n\t<g/>\n</svg>'
    (tmp_path / name).write_text(drawing)
    with pytest.raises(ms.InputError, match=f"{name}: this is {kind}, not YAML$"):
        ms.load_board(tmp_path / name)
