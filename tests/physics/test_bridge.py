"""The compiled loop against pymunk's public API."""

from collections import Counter

import pytest
from helpers import open_lane

import murmel_sim as ms
from benchmarks.plain_loop import PlainLoop
from murmel_sim.physics import bridge
from murmel_sim.physics.course import STEP, course_of
from murmel_sim.physics.space import make_marble, make_space


def test_contacts_are_those_of_space_step():
    # Without floor friction, the plane is all pymunk's: a glancing hit, then the walls.
    board = open_lane(tilt=0, floor__friction=0, wall__friction=0.2, marble__friction=0.1)
    flight = ms.fly(board, resting=[(7, 50)], duration=0.6)
    plane = course_of(board).plane
    space, marbles = make_space(plane), [make_marble(plane), make_marble(plane)]
    marbles[0][0].velocity, marbles[1][0].position = (0, 200), (7, 50)
    space.add(*marbles[0], *marbles[1])
    for _ in range(round(0.6 / STEP)):
        space.step(STEP)
    for (body, _), ours, spin in zip(marbles, flight.marbles, flight.spins[-1], strict=True):
        assert body.angular_velocity != 0
        assert (ours.x, ours.y) == pytest.approx(tuple(body.position), abs=0.01)
        assert (ours.vx, ours.vy) == pytest.approx(tuple(body.velocity), abs=0.01)
        assert spin[2] == pytest.approx(body.angular_velocity, abs=0.001)


def test_the_shortcuts_change_no_stops(murmel7):
    peer, ours, theirs = PlainLoop(murmel7), Counter(), Counter()
    for number in range(40):
        flight = ms.fly(murmel7, seed=2, flight=number)
        launch = flight.events[0]
        if not any(isinstance(event, ms.Tapped) for event in flight.events):
            ours[flight.marbles[0].place] += 1
            theirs[peer.fly(launch.place, launch.speed, launch.heading)[0]] += 1
    assert len(ours) >= 8
    assert (ours - theirs).total() <= 2  # Rounding differs, and a fork can magnify that.


def test_another_buffer_layout_is_refused(murmel7, monkeypatch):
    monkeypatch.setattr(bridge, "_OFFSETS", {})
    with pytest.raises(RuntimeError, match="packs its buffers differently"):
        bridge.Bridge(course_of(murmel7).plane)
