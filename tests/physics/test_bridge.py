"""The compiled loop against pymunk's public API."""

from collections import Counter

import pytest
from helpers import fly_plainly, open_lane

import murmel_sim as ms
from benchmarks.plain_loop import PlainLoop
from murmel_sim.physics import experiment
from murmel_sim.physics.chipmunk import rig
from murmel_sim.physics.chipmunk.space import make_marble, make_space
from murmel_sim.physics.model.board_arrays import STEP, arrays_of
from murmel_sim.physics.record.journal import TAPPED
from murmel_sim.physics.solver import buffers


def test_lasting_contacts_are_those_of_space_step():
    # Without floor friction, a slide along a rough wall is flat, and pymunk alone can follow it.
    board = open_lane(
        side_tilt=2,
        floor__friction=0,
        wall__friction=0.2,
        marble__friction=0.1,
        walls=[[[9, -10], [9, 500]]],
    )
    flight = ms.fly(board, duration=0.6)
    plane = arrays_of(board).plane
    (space, _), (body, shape) = make_space(plane), make_marble(plane)
    body.position, body.velocity, shape.elasticity = (0, 0), (0, 200), 0
    body.velocity += space.gravity * STEP / 2  # Its velocity is that of the middle of a step.
    space.add(body, shape)
    for _ in range(round(0.6 / STEP)):
        space.step(STEP)
    ours = flight.marbles[0]
    assert abs(body.angular_velocity) > 10
    assert (ours.x, ours.y) == pytest.approx(tuple(body.position), abs=0.02)
    assert (ours.vx, ours.vy) == pytest.approx(tuple(body.velocity), abs=0.2)
    assert flight.spins[-1, 0, 2] == pytest.approx(body.angular_velocity, rel=0.001)


@pytest.mark.slow
def test_the_shortcuts_change_no_stops(flicked):
    peer, ours, theirs = PlainLoop(flicked), Counter(), Counter()
    for number in range(40):
        flight = ms.fly(flicked, seed=2, flight=number)
        launch = flight.events[0]
        if not any(isinstance(event, ms.Tapped) for event in flight.events):
            ours[flight.marbles[0].place] += 1
            theirs[peer.fly(launch.place, launch.speed, launch.heading)[0]] += 1
    assert len(ours) >= 8
    assert (ours - theirs).total() <= 2  # Rounding differs, and a fork can magnify that.


def test_the_plain_loop_lifts_a_start_as_the_compiled_one_does():
    lifting = {"earth__start__release": "lift", "earth__start__heading": 70, "tilt": 2}
    lift = {"slope": 8, "rise": 1, "play": 0, "seconds_spread": 0}
    # It rolls to a stop on a wide floor, at a spot that tells how it left the plunger.
    felt = {"floor__rolling_resistance": 0.045, "lanes__1__width": 400}
    board = open_lane(lift=lift, **lifting, **felt)
    flown, peer = fly_plainly(board, seed=1), PlainLoop(board)
    first_tap = flown.journal["time"][flown.journal["kind"] == TAPPED][0]
    stalled_at = flown.frames[flown.times < first_tap][-1, 0, :2]
    assert peer.fly("start", taps=0) == (None, pytest.approx(stalled_at, abs=0.5))


def test_another_buffer_layout_is_refused(flicked, monkeypatch):
    monkeypatch.setattr(rig, "_OFFSETS", {})
    with pytest.raises(RuntimeError, match="packs its buffers differently"):
        ms.World(flicked)


def test_contacts_that_do_not_fit_are_not_dropped(flicked, monkeypatch):
    def path():
        return ms.fly(flicked, resting=7 * ["m4"], seed=1).positions

    roomy = path()
    monkeypatch.setattr(buffers, "_CONTACTS_PER_MARBLE", 0)
    monkeypatch.setattr(buffers, "_SPARE_CONTACTS", 8)
    assert (path() == roomy).all()
    monkeypatch.setattr(experiment, "_ROOMS", (1,))
    with pytest.raises(ms.InputError, match="more shapes at once"):
        path()
