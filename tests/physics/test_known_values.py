"""The engine against closed forms."""

import math

import numpy as np
import pymunk
import pytest
from helpers import G, frame_at, open_lane, rig

import murmel_sim as ms

RADIUS = 8


def slowest_speed(succeeds, low=50, high=600):
    assert succeeds(high)
    assert not succeeds(low)
    while high - low > 0.5:
        middle = (low + high) / 2
        low, high = (low, middle) if succeeds(middle) else (middle, high)
    return high


@pytest.mark.parametrize("tilt", [1, 3, 20])
def test_rolling_downhill(tilt):
    flight = ms.fly(open_lane(tilt=tilt, hand__speed=0), duration=1)
    acceleration = 5 / 7 * G * math.sin(math.radians(tilt))
    assert flight.marbles[0].vy == pytest.approx(acceleration, rel=0.01)
    assert flight.marbles[0].y == pytest.approx(acceleration / 2, rel=0.01)


def test_side_tilt_leans_towards_plus_x():
    flight = ms.fly(open_lane(tilt=0, side_tilt=2, hand__speed=0), duration=0.2)
    expected = 5 / 7 * G * math.sin(math.radians(2)) * 0.2
    assert flight.marbles[0].vx == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("resistance", [0.004, 0.02])
def test_rolling_on_the_level(resistance):
    flight = ms.fly(open_lane(tilt=0, floor__rolling_resistance=resistance), duration=1)
    assert 200 - flight.marbles[0].vy == pytest.approx(5 / 7 * resistance * G, rel=0.01)


def test_a_sliding_start_rolls_on_at_five_sevenths():
    # A tap is a kick without spin; on the level, a marble that is not sent off gets one.
    flight = ms.fly(open_lane(tilt=0, hand__speed=0), seed=1, duration=0.25)
    tap = flight.events[1]
    assert not flight.spins[frame_at(flight, tap.time)].any()
    speed = np.linalg.norm(flight.velocities[-1, 0])
    assert speed == pytest.approx(5 / 7 * tap.speed, rel=0.01)
    assert np.linalg.norm(flight.spins[-1, 0]) * RADIUS == pytest.approx(speed, rel=0.01)


@pytest.mark.parametrize("e", [0, 0.5, 0.97])
def test_a_rolling_marble_hits_a_resting_one(e):
    flight = ms.fly(open_lane(tilt=0, marble__bounce=e), resting=[(0, 50)], duration=0.4)
    striker, struck = flight.marbles
    if e > 0.4:
        assert struck.vy == pytest.approx(5 / 7 * (1 + e) / 2 * 200, rel=0.01)
        assert striker.vy == pytest.approx((5 / 7 * (1 - e) / 2 + 2 / 7) * 200, rel=0.01)
    else:  # The striker catches up and they go on together, sharing its momentum.
        assert (striker.vy, struck.vy) == pytest.approx((100, 100), rel=0.01)


@pytest.mark.parametrize("e", [0.5, 0.7, 0.9])
def test_rolling_into_a_frictionless_wall(e):
    board = open_lane(tilt=0, wall__bounce=e, floor__friction=0.02, walls=[[[-30, 60], [30, 60]]])
    speeds = ms.fly(board.with_values({"hand.speed": 400}), duration=0.2).velocities[:, 0, 1]
    assert speeds.min() == pytest.approx(-e * 400, rel=0.01)
    rolled_back = ms.fly(board.with_values({"floor.friction": 0.3}), duration=0.38).marbles[0]
    assert rolled_back.vy == pytest.approx(-(5 / 7 * e - 2 / 7) * 200, rel=0.01)


@pytest.mark.parametrize("marble_friction", [0, 0.1])
def test_a_glancing_hit_on_a_rough_wall(marble_friction):
    # The contact grips, so 2/7 of the speed along the wall goes into spin about the vertical.
    board = open_lane(
        tilt=0,
        earth__start__heading=45,
        floor__friction=0,
        wall__friction=0.5,
        marble__friction=marble_friction,
    )
    marble, each = ms.fly(board, duration=0.15).marbles[0], 200 / math.sqrt(2)
    assert (marble.vx, marble.vy) == pytest.approx((-0.5 * each, 5 / 7 * each), rel=0.01)


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_climbing_out_of_a_pocket(depth):
    board = rig(tilt=0, floor__friction=2, ramps__pocket__depth=depth)

    def climbs_out(speed):
        world = ms.World(board, seed=1)
        marble = world.place((0, 14), velocity=(0, speed))
        while marble.body.velocity.y > 0 and marble.body.position.y < 26:
            world.step()
        return marble.body.position.y >= 26

    expected = math.sqrt(10 * G * depth / 7) * 7 * RADIUS / (7 * RADIUS - 5 * depth)
    assert slowest_speed(climbs_out) == pytest.approx(expected, rel=0.06)


def shares_after_hitting_two(first, gap):
    board = open_lane(tilt=0, floor__friction=0)
    flight = ms.fly(board, resting=[(0, first), (0, first + 16 + gap)], duration=0.2)
    return [marble.vy / 200 for marble in flight.marbles]


@pytest.mark.parametrize("first", [50.005, 50.03, 50.09])  # across one step's travel
def test_a_marble_hits_two_in_a_row(first):
    # Two hits, one after the other: about 0.015, 0.015 and 0.97.
    kept, passed = (1 - 0.97) / 2, (1 + 0.97) / 2
    expected = [kept, passed * kept, passed * passed]
    assert shares_after_hitting_two(first, 0.05) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("count", [2, 4])
@pytest.mark.parametrize("gap", [0, -0.01])
@pytest.mark.parametrize("first", [50.005, 50.09])
def test_a_marble_hits_a_row_that_touches(count, gap, first):
    # Pair by pair, as in Newton's cradle. Hertz's law gives the last of four 0.99.
    board = open_lane(tilt=0, floor__friction=0, marble__bounce=1)
    flight = ms.fly(
        board, resting=[(0, first + k * (16 + gap)) for k in range(count)], duration=0.2
    )
    assert [m.vy / 200 for m in flight.marbles] == pytest.approx([*count * [0], 1], abs=0.005)


@pytest.mark.parametrize(("cut", "degrees"), [(1 / 4, 27.3), (1 / 2, 33.7), (3 / 4, 27.6)])
def test_the_thirty_degree_rule(cut, degrees):
    # Alciatore's figures for a rolling ball, by the share of the other ball that it covers.
    board = open_lane(tilt=0, marble__bounce=1, lanes__1__width=400)
    striker = ms.fly(board, resting=[(16 * (1 - cut), 50)], duration=0.5).marbles[0]
    assert math.degrees(math.atan2(-striker.vx, striker.vy)) == pytest.approx(degrees, abs=0.2)


@pytest.mark.parametrize("speed", [400, 1000])
@pytest.mark.parametrize("radius", [20, 60, 300])
def test_half_a_circle_along_a_frictionless_wall(radius, speed):
    corners = [[0, 50 + radius], [2 * radius, 50 + radius]]
    lanes = [
        {"through": [[0, -20], *corners, "end"], "bend_radius": radius, "width": 22},
        {"through": ["start", [-3, 10]], "width": 16.001},
    ]
    board = rig(
        tilt=0,
        floor__friction=0,
        hand__speed=speed,
        earth__start__at=[-2.999, 0],
        milky_way__end={"at": [2 * radius, -1000], "heading": 180, "points": 1},
        ramps={},
        lanes=lanes,
    )
    marble = ms.fly(board, duration=(90 + math.pi * (radius + 3)) / speed).marbles[0]
    assert marble.vy == pytest.approx(-speed, rel=0.005)


@pytest.mark.parametrize("radius", [20, 300])
@pytest.mark.parametrize("width", [[22, 22.01], [22, 20], [22, 40], [40, 22]], ids=str)
def test_half_a_circle_along_a_wall_that_tapers(width, radius):
    through = ["start", [0, 70 + radius], [2 * radius, 70 + radius], "end"]
    slant = math.asin((width[1] - width[0]) / 2 / (240 + math.pi * radius))
    world = ms.World(
        rig(
            tilt=0,
            floor__friction=0,
            milky_way__end={"at": [2 * radius, -100], "heading": 180, "points": 1},
            ramps={},
            lanes=[{"through": through, "bend_radius": radius, "width": width}],
        )
    )
    along_wall = pymunk.Vec2d(0, 1).rotated(slant)
    at = (width[0] / 2 - RADIUS - 0.002) * along_wall.perpendicular() + 20 * along_wall
    marble = world.place(tuple(at), velocity=1000 * along_wall)
    world.run((90 + math.pi * (radius + 12)) / 1000)
    assert marble.body.velocity.y == pytest.approx(-1000, rel=0.005)


@pytest.mark.parametrize("width", [[22, 22.01], [22.01, 22]], ids=str)
def test_a_taper_of_a_hair_moves_no_stops_on_a_winding_lane(width):
    # On dull, smooth wood, marbles run along the walls, and so over every seam.
    dull = {"wall.roughness": 0, "wall.bounce": 0.5, "floor.bounce": 0.3}
    loop = {"at": [0, 150], "color": "blue", "depth": 2.1}
    even = ms.load_board("serpentine").with_values(dull | {"ramps.loop": loop})
    boards = (even, even.with_values({"lanes.serpent.width": width}))
    before, after = (ms.sample_stops(board, 300, seed=1).stops_at("loop") for board in boards)
    assert 0.05 < after.value == pytest.approx(before.value, abs=0.03)
    assert before.value < 0.95


def test_topspin_lifts_a_marble_up_a_wall():
    # It slips throughout, so the friction impulse is the normal one times μ.
    board = open_lane(tilt=0, wall__friction=0.1, walls=[[[-30, 29], [30, 29]]])
    hop = ms.fly(board.with_values({"hand.speed": 1000}), duration=0.06).positions[:, 0, 2].max()
    assert hop - RADIUS == pytest.approx((0.1 * 1.5 * 1000) ** 2 / (2 * G), rel=0.04)
