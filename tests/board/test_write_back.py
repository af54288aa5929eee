"""A changed board is its file with only those values rewritten."""

import pytest
from helpers import SMALL
from hypothesis import given, settings
from hypothesis import strategies as st

import murmel_sim as ms
from murmel_sim.board.board import board_file
from murmel_sim.common.files.text_files import TextFile

ALIASES = """\
tilt: &three 3  # gentle
earth:
  start: {at: [0, 0], hand: &soft {speed: 100}}
ramps:
  a1: &first {at: [0, 60], color: red, depth: *three, hand: *soft}
  a2:
    <<: *first
    at: "0, 120"
hand:
milky_way: {end: {at: {x: 0, y: 200}, points: 1}}
lanes:
- - start
  - a1
- [a1, [0, 90], a2, end]
"""


@pytest.mark.parametrize(
    ("typed", "values", "old", "new"),
    [
        ("tilt: 3  # steep", {"tilt": 3.5}, "tilt: 3 ", "tilt: 3.5 "),
        ("TILT: 2,5°", {"tilt": 3.25}, "2,5°", "3,25°"),
        ('tilt: "3"', {"tilt": 4}, '"3"', '"4"'),
        ("tilt: 3.00", {"tilt": 3}, "", ""),
        ("slopes: [{From: 30 mm, tilt: 5}]", {"slopes.1.from": 25}, "30 mm", "25 mm"),
        ("slopes: [{from: 30, tilt: 5}]", {"slopes.1.bend_radius": 0}, "5}", "5, bend_radius: 0}"),
        ("tilt: 3", {"ramps.a2.lift.rise": 1}, "blue}", "blue, lift: {rise: 1}}"),
        ("tilt: 3", {"ramps.a1.at.x": -1.5}, "[0, 60]", "[-1.5, 60]"),
        ("tilt: 3", {"ramps.a2.depth": 2}, "blue}", "blue, depth: 2}"),
        ("tilt: 3", {"ramps.a1.heading": 5}, "depth: 2.5\n", "depth: 2.5\n    heading: 5\n"),
        ("tilt: 3", {"hand.speed": 90}, "end]\n", "end]\nhand: {speed: 90}\n"),
        (
            "tilt: 3",
            {"lanes.1.width": 20},
            "[start, a1, a2, end]",
            "{through: [start, a1, a2, end], width: 20}",
        ),
    ],
)
def test_only_the_value_changes(load, typed, values, old, new):
    text = SMALL.replace("tilt: 3", typed) + "# The end.\n"
    assert board_file(load(text).with_values(values)).text == text.replace(old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "[start, a1,  # top\n     a2, end]",
            "{through: [start, a1,  # top\n     a2, end], width: 20}",
        ),
        (
            "- start  # top\n    - a1\n    - a2\n    - end",
            "through:\n    - start  # top\n    - a1\n    - a2\n    - end\n    width: 20",
        ),
    ],
)
def test_a_lane_that_gets_a_width_keeps_its_comments(load, old, new):
    text = SMALL.replace("[start, a1, a2, end]", old)
    assert board_file(load(text).with_values({"lanes.1.width": 20})).text == text.replace(old, new)


def test_a_key_added_under_an_anchor_spares_the_comments_of_those_who_merge_it(load):
    board = load(ALIASES.replace('120"', '120"  # lower')).with_values({"ramps.a1.diameter": 25})
    assert '    at: "0, 120"  # lower' in board_file(board).text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("{at: [0, 0], color: red}  # top", "{at: [0, 0]}  # top"),
        ("{Colour: red, at: [0, 0]}", "{at: [0, 0]}"),
        ("{at: [0, 0],  # top\n    color: red}", "{at: [0, 0],  # top\n    }"),
        ("{\n    color: red,\n    at: [0, 0]}", "{\n    at: [0, 0]}"),
        ("\n    at: [0, 0]  # top\n    color: red", "\n    at: [0, 0]  # top"),
        ("\n    color: red  # mine\n    at: [0, 0]", "\n    # mine\n    at: [0, 0]"),
        ("{<<: {at: [0, 0], color: blue}, color: red}", "{at: [0, 0]}"),
        ("{at: [0, 0]}", "{at: [0, 0]}"),
    ],
)
def test_none_removes_the_key(load, old, new):
    board = load(SMALL.replace("{at: [0, 0]}", old)).with_values({"earth.start.color": None})
    assert board_file(board).text == SMALL.replace("{at: [0, 0]}", new)


def test_none_removes_an_anchor_a_lanes_name_and_a_planets_spot(load):
    rest = "  - name: long\n    through: [start, end]\n"
    rest += "planets: {M: {ramp: a1, color: red, at: [40, 9]}}"
    text = SMALL.replace("red", "*c").replace("[0, 0]", "[0, 0], color: &c red") + rest
    values = dict.fromkeys(["earth.start.color", "lanes.2.name", "planets.M.at"])
    assert board_file(load(text).with_values(values)).text == (
        SMALL + "  - through: [start, end]\nplanets: {M: {ramp: a1, color: red}}"
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_encoding_and_line_ends_stay(load, encoding):
    text = SMALL.replace("\n", "\t\r\n")
    changed = load(text.encode(encoding)).with_values({"tilt": 4})
    assert board_file(changed).to_bytes() == text.replace("tilt: 3", "tilt: 4").encode(encoding)


PATHS = ["tilt", "earth.start.hand.speed", "hand.aim_spread", "stretch.x", "lanes.2.through.2.x"]
PATHS += [f"ramps.{n}.{key}" for n in ("a1", "a2") for key in ("depth", "hand.speed", "at.x")]
PATHS += ["milky_way.end.at.x", "lanes.1.bend_radius", "lanes.2.bend_radius", "wall.friction"]


@settings(max_examples=40)
@given(st.dictionaries(st.sampled_from(PATHS), st.sampled_from([0.5, 1.25, 2]), max_size=5))
def test_nothing_is_written_through_an_alias(values):
    board = ms.Board._from_text(TextFile(ALIASES), "board", "b").with_values(values)
    file = board_file(board)
    assert "# gentle" in file.text
    assert ms.Board._from_text(file, "again", "b")._data() == board._data()


def test_a_board_from_a_saved_game_gets_a_file(flicked, tmp_path):
    ms.save(ms.load_board(flicked._data()), tmp_path / "board.yaml")
    assert ms.load_board(tmp_path / "board.yaml")._data() == flicked._data()


@pytest.mark.parametrize(("usual", "odd"), [("\n", "\r\n"), ("\r\n", "\n"), ("\n", "\r")])
def test_mixed_line_ends_become_the_usual_one(load, tmp_path, usual, odd):
    text = SMALL.replace("earth:\n", "earth:|# pasted||")
    ms.save(load(text.replace("\n", usual).replace("|", odd)).with_values({"tilt": 4}), "new.yaml")
    wanted = text.replace("|", "\n").replace("\n", usual).replace("tilt: 3", "tilt: 4")
    assert (tmp_path / "new.yaml").read_bytes() == wanted.encode()
