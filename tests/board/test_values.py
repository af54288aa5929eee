import pickle

import numpy as np
import pytest
from helpers import SMALL

import murmel_sim as ms


def test_a_change_makes_a_new_board(starter):
    changed = starter.with_values({"tilt": np.float32(3.5), "ramps.a1.at.x": "-118 mm"})
    assert (changed.tilt, changed.ramps["a1"].at.xy) == (3.5, (-118, 85))
    assert (starter.tilt, starter.ramps["a1"].at.xy) == (3, (-120, 85))


def test_a_default_reaches_only_those_that_inherit_it(starter):
    board = starter.with_values({"ramps.a2.depth": 2}).with_values({"defaults.ramp_depth": 3})
    assert [board.ramps[name].depth for name in ("a1", "a2", "b3")] == [3, 2, 4]


def test_a_hand_is_inherited_key_by_key(starter):
    board = starter.with_values({"ramps.a1.hand.speed": 300, "hand.aim_spread": 2})
    assert board.value("ramps.a1.hand") == {"speed": 300, "speed_spread": 40, "aim_spread": 2}


@pytest.mark.parametrize("point", [[-118, 85], "-118,85", np.array([-118, 85])])
def test_a_whole_point(flicked, point):
    assert flicked.with_values({"ramps.a1.at": point}).ramps["a1"].at.xy == (-118, 85)


def test_patterns(flicked):
    board = flicked.with_values({"ramps.b[12].depth": 3, "Ramps.d*.Colour": "red"})
    assert [name for name, ramp in board.ramps.items() if ramp.depth == 3] == ["b1", "b2"]
    assert board.value("ramps.d*.color") == "red"


def test_the_later_change_wins(flicked):
    board = flicked.with_values({"ramps.a*.depth": 3, "ramps.a1.depth": 2})
    assert [board.ramps[name].depth for name in ("a1", "a2")] == [2, 3]


def test_lanes_by_name_and_by_number():
    board = ms.load_board("serpentine").with_values(
        {"lanes.serpent.width": 24, "lanes.3.width": 20}
    )
    assert [lane.width for lane in board.lanes] == [24, 22, 20]


def test_stretch_multiplies_every_point_and_no_size(load):
    text = SMALL.replace("a1, a2", "a1, [10, 90], a2") + "pegs: {p: {at: [50, 50]}}\n"
    board = load(text + "walls: [[[70, 0], [70, 10]]]").with_values({"stretch": [2, 1.5]})
    assert board.ramps["a1"].at.xy == (0, 90)
    assert board.lanes[0].through[2].xy == (20, 135)
    assert board.pegs["p"].at.xy == (100, 75)
    assert board.walls[0].through[1].xy == (140, 15)
    assert (board.ramps["a1"].diameter, board.value("ramps.a1.at.y")) == (24, 60)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"tlit": 3}, "unknown value path 'tlit'; did you mean 'tilt'"),
        ({"ramps.z*.depth": 3}, "unknown value path"),
        ({"tilt": True}, "expected a number"),
        ({"tilt": float("nan")}, "not a finite number"),
        ({"defaults.ramp_depth": 8}, r"\(value as set\): defaults.ramp_depth: .*ramp a1, ramp a2"),
        ({"ramps.a1.at": 3, "ramps.a1.at.x": 1}, "cannot be set together"),
    ],
)
def test_a_bad_change_is_refused(flicked, values, message):
    with pytest.raises(ms.InputError, match=message):
        flicked.with_values(values)


def test_a_board_is_plain_picklable_data(flicked):
    assert pickle.loads(pickle.dumps(flicked)).with_values({"tilt": 4}).ramps == flicked.ramps


def test_a_wildcard_matches_a_name_with_a_dot(load):
    board = load(SMALL.replace("a2", "St. Mars")).with_values({"ramps.*.depth": 3})
    assert [ramp.depth for ramp in board.ramps.values()] == [3, 3]


@pytest.mark.parametrize(
    ("path", "keys"),
    [("lanes.1.depth", "name, through, width, bend_radius"), ("wall.height", "bounce, friction")],
)
def test_a_path_that_is_no_slip_gets_the_keys_where_it_strays(flicked, path, keys):
    with pytest.raises(ms.InputError, match=f"unknown value path '{path}'; choose from {keys}"):
        flicked.with_values({path: 3})
