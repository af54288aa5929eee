"""No two parts get the same label, however alike their names are."""

import csv
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
import shapely
from kit_helpers import kit_of
from shapely import affinity

import murmel_sim as ms

pytestmark = pytest.mark.filterwarnings("ignore:Glyph")

LONG = ["the upper left pocket", "the upper right pocket", "the upper middle pocket"]


def lifted(names, width=22):
    return ms.load_board(
        {
            "marble": {"diameter": 0.7 * width},
            "defaults": {"release": "lift", "ramp_diameter": width, "ramp_depth": 2},
            "stock": {"thickness": 24},
            "earth": {"top": {"at": [0, 0]}},
            "ramps": {n: {"at": [0, 40 * k], "color": "red"} for k, n in enumerate(names, 1)},
            "milky_way": {"goal": {"at": [0, 40 * len(names) + 30], "points": 1, "length": 20}},
            "lanes": [["top", *names, "goal"]],
        }
    )


def centred(shape):
    middle = shape.envelope.centroid
    return affinity.translate(shape, -middle.x, -middle.y)


@pytest.mark.parametrize(
    ("names", "width"),
    [
        (["pocket1", "pocket2"], 22),
        ([*LONG, "the u#2"], 22),
        (["WWWW1", "WWWW2"], 10),
        (["火星", "水星"], 22),
        (["a1", "\N{CYRILLIC SMALL LETTER A}1"], 22),
    ],
    ids=["end", "middle", "small", "no letters", "two alphabets"],
)
def test_the_names_under_the_plungers_are_distinct(names, width):
    engraving = kit_of(lifted(names, width), "cnc").design.base_piece().engraving
    rows = (shapely.box(-99, 40 * k, 99, 40 * k + 40) for k in range(len(names)))
    for one, other in combinations((centred(engraving & row) for row in rows), 2):
        assert (one ^ other).area > 0.03 * one.area > 0


def test_printed_plungers_that_differ_have_distinct_marks():
    board = lifted(LONG, 10).with_values({f"ramps.{LONG[1]}.depth": 1})
    plungers = [p for p in kit_of(board, "print").pieces if p.group == "plungers"]
    marks = [plunger.outline - plunger.section(0.1) for plunger in plungers]
    first, odd, last = map(centred, marks)
    assert (first ^ last).area < 1e-6 < 0.3 * first.area < (first ^ odd).area
    for plunger, mark in zip(plungers, marks, strict=True):
        assert mark.distance(plunger.outline.boundary) > 0.3


def test_the_parts_list_tells_whose_a_plunger_is(empty_folder):
    ms.export(lifted(LONG), "kit", kit="print", flights=0)
    with Path("kit/parts.csv").open(encoding="utf-8") as file:
        notes = {row["part"]: row["note"] for row in csv.DictReader(file)}
    assert notes["plunger A"].endswith("For {}, {} and {}".format(*LONG))


def test_names_engraved_on_the_board_are_distinct():
    engraving = kit_of(lifted(LONG), "cnc").design.engraving
    beside = [centred(engraving & shapely.box(-99, y - 20, 99, y + 20)) for y in (40, 80, 120)]
    assert all(abs(one.area - other.area) > 0.01 for one, other in combinations(beside, 2))


def test_a_template_tells_long_names_apart(empty_folder):
    ms.export(lifted(LONG), "x.svg", flights=0)
    texts = [text.text for text in ElementTree.parse("x.svg").iterfind(".//{*}text")]
    assert len({text for text in texts if text.startswith("the ")}) == 3
