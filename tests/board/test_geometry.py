import math

import pytest
from helpers import SMALL

import murmel_sim as ms
from murmel_sim.board.geometry import geometry_of
from murmel_sim.board.layout import primitives
from murmel_sim.board.primitives import Route

CORNER = """
earth: {start: {at: [0, 0]}}
milky_way: {end: {at: [100, 100], points: 1}}
lanes: [{through: [start, [0, 100], end], bend_radius: 40}]
"""


def test_the_floor_of_a_straight_lane(load):
    board = load(SMALL).with_values({"defaults.ramp_diameter": 20})
    geometry = geometry_of(board)
    assert geometry.floor.area == pytest.approx(250 * 22 + math.pi * 11**2, rel=1e-4)
    # Two half circles of 48 pieces, joined by walls without a seam.
    assert [len(ring) for ring in geometry.outlines] == [2 * 49]


def test_a_bend_is_an_arc_of_its_radius(load):
    points = primitives(load(CORNER), Route)[0].points
    assert (points[0], points[-1]) == ((0, 0), (100, 100))
    assert [math.dist(point, (40, 60)) for point in points[1:-1]] == pytest.approx([40] * 25)


def test_a_lane_passes_exactly_through_a_place_and_moves_with_it(load):
    board = load(CORNER.replace("[0, 100]", "j") + "junctions: {j: {at: [0, 100]}}")
    moved = board.with_values({"junctions.j.at.x": -30})
    assert primitives(moved, Route)[0].points == ((0, 0), (-30, 100), (100, 100))


def test_lanes_leave_a_ramp_at_its_fork_angle(starter):
    board = starter.with_values({"defaults.fork_length": 20, "ramps.a1.fork_angle": 30})
    lines = {line.points[:4] for line in primitives(board, Route)}
    (line,) = (points for points in lines if points[0] == (-120, 85))
    assert line[1] == pytest.approx((-120 + 10, 85 + 300**0.5))
    assert line[2] == (-90, 170)


def test_a_lane_straight_down_has_no_fork():
    board = ms.load_board("single-ramp").with_values({"defaults.fork_length": 20})
    assert primitives(board, Route)[0].points == ((0, 0), (0, 60), (0, 140))
