"""`flight.contacts`, against the laws of a hit and against what pymunk's handlers hear."""

import math

import numpy as np
import pymunk
import pytest
from helpers import frame_at, open_lane, rig

import murmel_sim as ms

RADIUS = 8


def rolled_at(board, speed=300):
    world = ms.World(board, seed=1)
    world.place((0, 20), velocity=(0, speed))
    return world


def test_a_head_on_hit_on_a_peg_keeps_the_share_of_speed_that_its_bounce_says():
    peg = {"at": [0, 60], "diameter": 2, "bounce": 0.6, "friction": 0}
    world = rolled_at(open_lane(pegs={"stop": peg}))
    world.run(0.2)
    hit = world.flight().contacts[0]
    assert (hit.marble, hit.on, hit.part) == (0, "peg", "pegs.stop")
    assert (hit.x, hit.y) == pytest.approx((0, 59), abs=0.01)
    assert hit.speed_after == pytest.approx(0.6 * hit.speed_before, rel=0.01)


def test_two_marbles_each_get_their_side_of_a_hit():
    world = rolled_at(open_lane(tilt=0, marble__bounce=0.9, marble__friction=0))
    world.place((0, 60))
    world.run(0.1)
    striker, struck = sorted(world.flight().contacts[:2], key=lambda hit: hit.marble)
    assert (striker.on, striker.part, struck.part) == ("marble", "marbles.1", "marbles.0")
    assert (struck.speed_before, struck.y) == pytest.approx((0, 60 - RADIUS), abs=0.01)
    shares = [hit.speed_after / striker.speed_before for hit in (striker, struck)]
    assert shares == pytest.approx([(1 - 0.9) / 2, (1 + 0.9) / 2], abs=0.005)


def test_a_marble_that_crosses_a_pocket_hits_its_far_rim():
    board = rig(hand__speed=300)
    pocket = board.ramps["pocket"]
    hit = next(hit for hit in ms.fly(board, seed=1).contacts if hit.on == "rim")
    assert hit.part == "ramps.pocket"
    assert (hit.x, hit.y) == pytest.approx((0, pocket.at.y + pocket.diameter / 2), abs=0.01)
    assert hit.speed_after < hit.speed_before


@pytest.mark.parametrize("is_refused", [False, True])
def test_a_users_shape_is_a_wall_without_a_part_unless_its_hit_is_refused(is_refused):
    world = rolled_at(open_lane())
    world.space.add(pymunk.Circle(world.space.static_body, 2, (0, 60)))

    def decide(arbiter, *_):
        arbiter.process_collision = not is_refused

    world.space.on_collision(ms.World.MARBLE, 0, begin=decide)
    world.run(0.14)
    upright = [(hit.on, hit.part) for hit in world.flight().contacts if hit.on != "floor"]
    assert upright[:1] == [("wall", "")] * (not is_refused)


def test_levers_are_named():
    flight = ms.fly(ms.load_board("counter"), seed=1)
    assert next(hit.part for hit in flight.contacts if hit.on == "lever") == "levers.ones"


def test_every_jolt_in_the_path_has_its_contact_and_each_contact_touches(flicked):
    kinds = set()
    for number in range(12):
        flight = ms.fly(flicked, resting=["a2", "a3"], seed=3, flight=number)
        jolts = np.linalg.norm(np.diff(flight.velocities[:, 0], axis=0), axis=1) > 100
        times = np.array([hit.time for hit in flight.contacts if hit.marble == 0])
        assert all(abs(times - time).min() < 0.003 for time in flight.times[1:][jolts])
        for hit in flight.contacts:
            centre = flight.positions[frame_at(flight, hit.time), hit.marble, :2]
            assert math.dist(centre, (hit.x, hit.y)) < RADIUS + 1
            kinds.add(hit.on)
    assert kinds == {"wall", "tip", "rim", "floor", "marble"}
