"""The compiled loop against pymunk's public API."""

from collections import Counter

import pytest
from helpers import open_lane

import murmel_sim as ms
from benchmarks.plain_loop import PlainLoop
from murmel_sim.board.layout import gravity
from murmel_sim.physics import bridge
from murmel_sim.physics.board_arrays import STEP, course_of
from murmel_sim.physics.space import make_marble, make_space


def test_lasting_contacts_are_those_of_space_step():
    # Without floor friction, a slide along a rough wall is all pymunk's.
    board = open_lane(
        side_tilt=2,
        floor__friction=0,
        wall__friction=0.2,
        marble__friction=0.1,
        walls=[[[9, -10], [9, 500]]],
    )
    flight = ms.fly(board, duration=0.6)
    plane = course_of(board).plane
    space, (body, shape, _) = make_space(plane), make_marble(plane)
    space.gravity, body.position, body.velocity = gravity(board)[:2], (0, 0), (0, 200)
    space.add(body, shape)
    for _ in range(round(0.6 / STEP)):
        space.step(STEP)
    ours = flight.marbles[0]
    assert abs(body.angular_velocity) > 10
    assert (ours.x, ours.y) == pytest.approx(tuple(body.position), abs=0.01)
    assert (ours.vx, ours.vy) == pytest.approx(tuple(body.velocity), abs=0.01)
    assert flight.spins[-1, 0, 2] == pytest.approx(body.angular_velocity, abs=0.001)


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
