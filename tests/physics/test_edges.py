"""Sanded rims and tips, and rough walls."""

import math

import numpy as np
import pytest
from helpers import G, fly_plainly, open_lane, rig

import murmel_sim as ms

RADIUS = 8


@pytest.mark.parametrize("rim", [0.5, 2])
@pytest.mark.parametrize(("share", "escapes"), [(0.97, False), (1.03, True)])
def test_climbing_over_a_rounded_rim(rim, share, escapes):
    # As for a sharp step, but the centre turns about a point that is further away.
    depth, arm = 2, RADIUS + rim
    speed = share * math.sqrt(10 * G * depth / 7) * 7 * arm / (7 * arm - 5 * depth)
    values = {"ramps__pocket__depth": depth, "ramps__pocket__at__y": 100, "floor__friction": 2}
    world = ms.World(rig(tilt=0, edges__rim=rim, **values))
    marble = world.place((0, 100), velocity=(0, speed))
    world.run(0.3)
    assert (marble.body.position.y > 112 + rim) == escapes


def test_a_seated_marble_touches_the_rounded_rim():
    board = rig(edges__rim=2, ramps__pocket__at__y=100, floor__rolling_resistance=0.004)
    seated = ms.fly(board, resting=["pocket"], duration=0.01).before[1]
    assert math.dist((seated.y, seated.z), (100 + 12 + 2, -2)) == pytest.approx(
        RADIUS + 2, abs=1e-3
    )


def fork(tip):
    """Two lanes part at a right angle, so the sharp tip is at y = 100 + 20 √2."""
    lanes = [
        {"through": ["start", [0, 100], [side, 300], "end"], "width": 40} for side in (-200, 200)
    ]
    return rig(tilt=0, floor__friction=0, edges__tip=tip, lanes=lanes, ramps={})


@pytest.mark.parametrize(("tip", "aside"), [(0.5, 2), (3, 1), (3, -6)])
def test_a_rounded_tip_is_hit_as_a_disc(tip, aside):
    world = ms.World(fork(tip))
    marble = world.place((aside, 100), velocity=(0, 300))
    while marble.body.velocity.x == 0:
        world.step()
    normal = np.array([aside, -math.sqrt((RADIUS + tip) ** 2 - aside**2)]) / (RADIUS + tip)
    assert marble.body.velocity == pytest.approx((0, 300) - 1.5 * 300 * normal[1] * normal, abs=2.5)
    centre = (0, 100 + (20 + tip) * math.sqrt(2))
    assert math.dist(marble.body.position, centre) == pytest.approx(RADIUS + tip, abs=0.1)


def rebounds(roughness, heading, bounce):
    """The velocities of 300 sliding marbles after their first hit on the right wall."""
    board = open_lane(tilt=0, floor__friction=0, earth__start__heading=heading)
    board = board.with_values({"wall.roughness": roughness, "wall.bounce": bounce})
    duration = 12 / (200 * math.sin(math.radians(heading))) + 0.01
    ends = (ms.fly(board, seed=2, flight=k, duration=duration).marbles[0] for k in range(300))
    return np.array([(m.vx, m.vy) for m in ends])


def test_a_rough_wall_scatters_by_twice_its_slant_and_keeps_the_speed():
    vx, vy = rebounds(3, heading=45, bounce=1).T
    headings = np.degrees(np.arctan2(vx, vy))
    assert (headings.mean(), headings.std()) == pytest.approx((-45, 6), abs=0.8)
    assert np.hypot(vx, vy) == pytest.approx(200, rel=1e-6)


@pytest.mark.parametrize("bounce", [0, 1])
def test_a_grazing_hit_on_the_roughest_wall_adds_no_energy(bounce):
    vx, vy = rebounds(15, heading=5, bounce=bounce).T
    assert np.hypot(vx, vy).max() < 200 + 1e-6
    assert vx.max() < 1e-6


def test_roughness_is_seeded_by_the_flight():
    board = open_lane(earth__start__heading=50, wall__roughness=2)
    world = ms.World(board, seed=9)
    world.launch()
    world.run(1)
    first, second = (
        fly_plainly(board, seed=9, flight=k, duration=1).frames[..., :3] for k in (0, 1)
    )
    assert world.flight().positions == pytest.approx(first, abs=1e-6)
    assert abs(first - second).max() > 1
