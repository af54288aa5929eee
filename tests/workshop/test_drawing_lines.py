"""Imported lanes keep to the lines that were drawn, along their whole length."""

import cmath
import math

import numpy as np
import pytest
import shapely
from drawing_helpers import LANE, arc, bezier, dxf, paths, read, svg

import murmel_sim as ms
from murmel_sim.board.layout import primitives
from murmel_sim.board.primitives import Route, ScoringArea


def stray_of(board, line):
    """The furthest that the lanes and the compartment are from the line, or it from them."""
    middles = [route.points for route in primitives(board, Route)]
    for area, part in zip(primitives(board, ScoringArea), board.milky_way.values(), strict=True):
        if math.dist(part.at.xy, line[-1] - line[0]) > 1:  # Or else it is added beyond the end.
            middles.append([part.at.xy, area.point(part.length)])
    got, drawn = shapely.MultiLineString(middles), shapely.LineString(line - line[0])
    return max(
        shapely.distance(shapely.points(shapely.get_coordinates(a.segmentize(0.4))), b).max()
        for a, b in ((got, drawn), (drawn, got))
    )


def listed(points):
    return " ".join(f"{x:.4f},{y:.4f}" for x, y in points)


def ramp(at):
    return f'<circle cx="{at[0]:.4f}" cy="{at[1]:.4f}" r="12" fill="red"/>'


def corners(random):
    """Whole millimetres, with ramps half-way, so that corners and ramps often lie on a circle."""
    steps = np.c_[random.choice([-80, -40, 0, 0, 40, 80], 4), random.integers(4, 12, 4) * 10]
    line = np.cumsum([(0, 0), *steps], axis=0).astype(float)
    ramps = [(line[k] + line[k + 1]) / 2 for k in range(1, 4) if random.random() < 0.7]
    return f"M{listed(line)}", line, ramps


def curves(random):
    ends = np.cumsum([(0, 0), *random.uniform((-70, 70), (70, 130), (2, 2))], axis=0)
    pulls = random.uniform((-30, 10), (30, 35), (3, 2))
    controls = [
        (ends[k], ends[k] + pulls[k], ends[k + 1] - pulls[k + 1], ends[k + 1]) for k in (0, 1)
    ]
    line = np.vstack([bezier(*each) for each in controls])
    return (
        "M0 0" + "".join(f"C{listed(c[1:])}" for c in controls),
        line,
        [line[random.integers(120, 280)]],
    )


def arcs(random):
    """Straight pieces and arcs of 15 to 1,500 mm, which meet smoothly."""
    d, line, heading = "M0 0", [(0, 0)], 90.0
    for _ in range(3):
        way = cmath.rect(1, math.radians(heading))
        start = complex(*line[-1]) + random.uniform(20, 60) * way
        radius = 15 * 100 ** random.random()
        most = math.degrees(150 / radius)
        turn = np.clip(random.uniform(30, 150) - heading, -most, most)
        centre, spoke = (
            start + 1j * way * math.copysign(radius, turn),
            heading - math.copysign(90, turn),
        )
        line += list(arc((centre.real, centre.imag), radius, spoke, spoke + turn))
        d += f"L{start.real} {start.imag}A{radius} {radius} 0 0 {int(turn > 0)} {listed(line[-1:])}"
        heading += turn
    return d, np.array(line), [line[random.integers(220, 380)]]


def exported(random):
    """A curve as the short straight pieces that CAD programs make of it."""
    line = curves(random)[1][:: random.integers(4, 40)]
    return f"M{listed(line)}", line, []


@pytest.mark.parametrize("draw", [corners, curves, arcs, exported])
@pytest.mark.parametrize("seed", range(10))
def test_a_random_line_is_held_within_a_fifth_of_a_millimetre(draw, seed):
    d, line, ramps = draw(np.random.default_rng(seed))
    board, notes = read(svg(paths(d) + "".join(map(ramp, ramps))))
    assert stray_of(board, line) < 0.2
    assert (len(board.ramps), "smoothed" in notes) == (len(ramps), False)


def test_a_corner_between_two_ramps_stays_sharp():
    board, _ = read(svg(paths("M60 20V50L140 130V310") + ramp((100, 90)) + ramp((140, 185))))
    (lane,) = board.lanes
    steps = [getattr(step, "xy", step) for step in lane.through]
    assert (steps, lane.bend_radius) == (["start1", (0, 30), "r1", (80, 110), "r2", "m1"], 0)


def test_a_point_that_is_there_twice_is_no_corner():
    board, _ = read(svg(paths("M0 0V130V130V260")))
    assert [list(lane.through) for lane in board.lanes] == [["start1", "m1"]]


def test_a_long_lane_of_like_bends_is_one_lane():
    bends = "".join(f"h{60 - k % 2 * 120}a15 15 0 0 {1 - k % 2} 0 30" for k in range(21))
    (lane,) = read(svg(paths(f"M0 0{bends}h-60")))[0].lanes
    assert (len(lane.through), lane.bend_radius) == (2 + 2 * 21, 15)


def test_a_line_of_too_many_corners_is_refused_before_it_becomes_a_board():
    zigzag = [(k % 2 * 25, k * 0.9) for k in range(5000)]
    with pytest.raises(ms.InputError, match="the drawing has more than the limit of 2,000 parts"):
        read(svg(paths(f"M{listed(zigzag)}")))


def test_an_arc_too_wide_for_a_bend_becomes_plain_points():
    """A bend is straight pieces of 3.75°, which on a radius of 900 mm stray by 0.48 mm."""
    line = arc((900, 0), 900, 180, 150)
    board, _ = read(svg(paths(f"M0 0A900 900 0 0 0 {listed(line[-1:])}")))
    assert [lane.bend_radius for lane in board.lanes] == [0]
    assert stray_of(board, line) < 0.2


def test_a_spline_keeps_its_corner():
    controls = [(0, 0), (0, 30), (20, 200), (150, 300), (100, 310), (0, 320), (0, 400)]
    knots = [0, 0, 0, 0, 0.013, 0.013, 0.013, 1, 1, 1, 1]
    file = dxf(lambda space: space.add_open_spline(np.array(controls) * (1, -1), 3, knots))
    assert stray_of(read(file)[0], np.vstack([bezier(*controls[:4]), bezier(*controls[3:])])) < 0.2


@pytest.mark.parametrize("seed", range(12))
def test_lines_traced_by_hand_give_starts_that_fork_alike(seed):
    random = np.random.default_rng(seed)
    lines = [
        [(x, 0), (x + side, 70), (x, 140), (x + side, 230)] for x in (0, 80) for side in (-40, 40)
    ]
    traced = (line + random.uniform(-1.4, 1.4, (4, 2)) for line in lines)
    body = "".join(f'<polyline points="{listed(line)}" {LANE}/>' for line in traced)
    ramps = [(-40, 70), (40, 70), (120, 70), (0, 140), (80, 140)]
    board, notes = read(svg(body + "".join(map(ramp, ramps))))
    assert [start.heading for start in board.earth.values()] == [0, 0]
    assert (len(board.junctions), len(board.milky_way), len(board.lanes)) == (0, 3, 4)
    assert "Lines are moved by up to" in notes


def test_a_compartment_keeps_clear_of_a_ramp_just_above_it():
    board, _ = read(svg(paths("M0 0V121") + ramp((0, 100))))
    assert board.milky_way["m1"].at.xy == (0, 121)


def test_a_branch_that_stops_short_is_moved_and_the_lane_that_it_meets_is_not():
    board, notes = read(svg(paths("M0 0V300", "M1.5 100L80 200V300")))
    assert [junction.at.xy for junction in board.junctions.values()] == [(0, 100)]
    assert "moved by up to 1.5 mm" in notes
