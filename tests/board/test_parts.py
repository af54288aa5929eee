"""Tapering lanes, turned compartments, walls in both forms, and boards from mappings."""

import math

import pytest
import shapely
import yaml
from helpers import RIG, SMALL

import murmel_sim as ms
import rotar
from murmel_sim.board.geometry import geometry_of

FUNNEL = {
    "earth": {"top": {"at": [0, 0]}},
    "junctions": {"half": {"at": [0, 100]}},
    "milky_way": {"neck": {"at": [0, 200], "points": 1}},
    "lanes": [{"through": ["top", "half", "neck"], "width": [80, 22]}],
}


def width_across(board, y):
    return geometry_of(board).floor.intersection(shapely.LineString([(-99, y), (99, y)])).length


def test_a_lane_tapers_evenly():
    # The sides touch discs of radius 40 and 11, which are 200 apart.
    board, slant = ms.load_board(FUNNEL), math.cos(math.asin((40 - 11) / 200))
    for y in (20, 100, 150):
        assert width_across(board, y) == pytest.approx((80 - 58 * y / 200) / slant, abs=0.05)
    assert width_across(board, 230) == pytest.approx(22)  # The compartment is as wide as the neck.


def test_a_taper_leads_every_marble_to_its_neck():
    board = ms.load_board(FUNNEL).with_values({"hand.aim_spread": 40})
    stops = ms.sample_stops(board, 100, seed=1)
    assert (stops.stops_at("neck").value, stops.passes("half").value) == (1, 1)
    widest = max(abs(ms.fly(board, seed=1, flight=k).positions[:, 0, 0]).max() for k in range(10))
    assert 20 < widest < 40 - 8


def test_each_end_of_a_taper_has_a_value_path(load, tmp_path):
    board = load(
        SMALL.replace("- [start, a1, a2, end]", "- {through: [start, end], width: [80, 22]}")
    )
    ms.save(board.with_values({"lanes.1.width.2": 30}), "new.yaml")
    assert "width: [80, 30]" in (tmp_path / "new.yaml").read_text(encoding="utf-8")
    ms.save(load(SMALL).with_values({"lanes.1.width": [50, 25]}), "new.yaml")
    assert ms.load_board("new.yaml").lanes[0].width == (50, 25)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"lanes.1.width": [80, 15]}, "15 mm is narrower than the 16 mm marble"),
        ({"lanes.1.width": [80, 22, 5]}, "the two numbers of a taper"),
        ({"defaults.lane_width": [80, 22]}, "expected a number"),
    ],
)
def test_a_bad_taper(values, message):
    with pytest.raises(ms.InputError, match=message):
        ms.load_board(FUNNEL).with_values(values)


@pytest.mark.parametrize("heading", [30, -60])
def test_a_marble_rolls_to_the_lowest_spot_of_a_turned_compartment(heading):
    board = ms.load_board(FUNNEL).with_values({"milky_way.neck.heading": heading})
    # The round end's centre is 50 along the heading, and a marble has 11 - 8 of play in it.
    x, y = 50 * math.sin(math.radians(heading)), 200 + 50 * math.cos(math.radians(heading))
    flight = ms.fly(board, seed=1)
    for marble in (flight.marbles[0], ms.fly(board, resting=["neck"], seed=1).before[1]):
        assert (marble.state, marble.place) == ("scored", "neck")
        assert (marble.x, marble.y) == pytest.approx((x, y + 3), abs=1)


def test_a_turned_compartment_is_checked_where_it_lies():
    pocket = {"ramps": {"hole": {"at": [45, 205], "color": "red"}}}
    board = ms.load_board(FUNNEL | pocket)
    with pytest.raises(ms.InputError, match="compartment neck overlaps the pocket of hole"):
        board.with_values({"milky_way.neck.heading": 80})
    warnings = board.with_values({"milky_way.neck.heading": -120}).warnings
    assert "neck runs uphill, so marbles roll out of it" in [w.message for w in warnings]


def test_a_wall_reads_as_its_points_in_either_form():
    points = [[-5, 50], [5, 60]]
    for wall in (points, {"through": points}):
        board = ms.load_board(FUNNEL | {"walls": [wall]}).with_values({"walls.1.2.x": 6})
        assert [(point.x, point.y) for point in board.walls[0].through] == [(-5, 50), (6, 60)]
        assert board.value("walls") == (({"x": -5, "y": 50}, {"x": 6, "y": 60}),)


def test_a_wall_may_have_its_own_thickness():
    board = ms.load_board(FUNNEL | {"walls": [[[0, 50], [0, 70]]]})
    thick = board.with_values({"walls.1.thickness": 7})
    assert width_across(board, 60) - width_across(thick, 60) == pytest.approx(7 - 2)


def test_a_mapping_is_the_same_board_as_its_file():
    from_data, from_file = ms.load_board(yaml.safe_load(RIG.read_text())), ms.load_board(RIG)
    assert ms.fly(from_data, seed=1).marbles == ms.fly(from_file, seed=1).marbles
    assert rotar.load_board({"pieces": 2}).pieces == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"tilt": 99}, "^tilt: 99 is outside the limits"),
        ({"tilt": 3, "Tilt": 4}, "^duplicate key 'tilt'"),
        ({3: 4}, "^3: unknown key '3'"),
        ({"pegs": {"p": {"at": [0, 50]}, "P": {"at": [9, 90]}}}, "^pegs.P: duplicate name 'P'"),
        ({"game": "rotar"}, "this is a Rotar board"),
    ],
)
def test_a_fault_in_a_mapping_has_a_path_and_no_line(change, message):
    with pytest.raises(ms.InputError, match=message):
        ms.load_board(FUNNEL | change)
