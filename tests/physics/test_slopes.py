"""Boards of several panels, against closed forms."""

import math

import numpy as np
import pymunk
import pytest
from helpers import G, frame_at, open_lane, rig

import murmel_sim as ms

RADIUS = 8


def slopes(*rows):
    return [dict(zip(("from", "tilt", "bend_radius"), row, strict=True)) for row in rows]


def tilts_along(ys, first, rows):
    """In radians. Through a bend, the tilt changes evenly."""
    knots, tilts = [], []
    for y, tilt, radius in rows:
        half = radius * math.radians(abs(tilt - first)) / 2
        knots, tilts, first = [*knots, y - half, y + half], [*tilts, first, tilt], tilt
    return np.radians(np.interp(ys, knots, tilts))


def drop_of_centre(y, first, rows):
    ys = np.linspace(0, y, 100_001)
    tilts = tilts_along(ys, first, rows)
    return np.trapezoid(np.sin(tilts), ys) + RADIUS * (math.cos(tilts[0]) - math.cos(tilts[-1]))


@pytest.mark.parametrize(
    ("first", "rows"),
    [
        (20, [(100, 2, 100), (300, 8, 300)]),
        (2, [(60, 15, 100), (200, -3, 50)]),
        (35, [(150, 0, 16), (300, -10, 16)]),  # the tightest hollows, at 1.1 m/s
    ],
)
def test_rolling_down_three_panels(first, rows):
    board = open_lane(tilt=first, slopes=slopes(*rows), hand__speed=0, floor__friction=1)
    flight = ms.fly(board, duration=1.5)
    frame = np.argmax(flight.positions[:, 0, 1] > 400)
    (_, y, z), speed = flight.positions[frame, 0], np.linalg.norm(flight.velocities[frame, 0])
    assert y > 400
    assert z == pytest.approx(RADIUS, abs=1e-6)
    assert speed == pytest.approx(math.sqrt(10 * G * drop_of_centre(y, first, rows) / 7), rel=0.002)


@pytest.mark.parametrize("radius", [0, 50, 200])
@pytest.mark.parametrize(("share", "leaves"), [(0.93, False), (1.04, True)])
def test_a_marble_leaves_a_crest_once_its_weight_cannot_bend_its_path(radius, share, leaves):
    speed = share * math.sqrt(G * (radius + RADIUS))
    board = open_lane(tilt=0, slopes=slopes((100, 15, radius)), hand__speed=speed)
    highest = ms.fly(board, duration=0.6).positions[:, 0, 2].max() - RADIUS
    assert (highest > 0.003) == leaves


@pytest.mark.parametrize("speed", [100, 500])
def test_where_a_sliding_marble_leaves_a_crest(speed):
    path_radius, rows = 100 + RADIUS, [(70, 60, 100)]
    board = open_lane(tilt=0, slopes=slopes(*rows), hand__speed=speed, floor__friction=0)
    flight = ms.fly(board, duration=0.4 + 70 / speed)
    cosine = 2 / 3 + speed**2 / (3 * G * path_radius)
    # In the air, it keeps the level speed that it had when it left.
    frame = flight.positions[:, 0, 2].argmax()
    tilt, (_, vy, vz) = (
        tilts_along(flight.positions[frame, 0, 1], 0, rows),
        flight.velocities[frame, 0],
    )
    level_speed = vy * math.cos(tilt) + vz * math.sin(tilt)
    assert level_speed == pytest.approx(cosine * math.sqrt(G * path_radius * cosine), rel=0.005)


def test_a_marble_that_cannot_climb_a_panel_comes_back_as_fast():
    board = open_lane(tilt=0, slopes=slopes((300, -20, 40)), hand__speed=600)
    assert ms.fly(board, duration=1.2).marbles[0].vy == pytest.approx(-600, rel=0.003)


@pytest.mark.parametrize("speed", [150, 300])
def test_a_pocket_on_a_later_panel_acts_as_on_a_board_of_that_tilt(speed):
    values = {"hand__speed": speed, "floor__rolling_resistance": 0.004}
    plain = ms.fly(rig(**values))
    folded = ms.fly(rig(tilt=25, slopes=slopes((-200, 3, 100)), **values))
    assert folded.marbles[0].place == plain.marbles[0].place
    assert folded.positions[:200] == pytest.approx(plain.positions[:200], abs=1e-6)


def test_levers_and_bodies_fall_along_their_own_panel():
    lever = {"at": [0, 200], "arms": [[0, 15]], "angle": 3}
    world = ms.World(open_lane(tilt=2, slopes=slopes((100, 20, 50)), levers={"bar": lever}))
    body = pymunk.Body(1, 1)
    body.position = 0, 300
    world.space.add(body, pymunk.Circle(body, 2))
    world.place("end")
    along = G * math.sin(math.radians(20))
    half_period = math.pi * math.sqrt(2 / 3 * 15 / along)
    world.run(0.25)
    flight = world.flight()
    assert body.velocity.y == pytest.approx(along * 0.25, rel=0.01)
    assert flight.levers["bar"].argmin() == pytest.approx(frame_at(flight, half_period), abs=1)
