"""A user's own bodies in `fly` and `sample_stops`."""

import math

import joblib
import numpy as np
import pymunk
import pytest

import murmel_sim as ms
from benchmarks.setups import BOARD, BOB, pendulum, world_run
from murmel_sim.render.tables.stops import stops_data


@pytest.fixture(scope="module")
def board():
    return ms.load_board(BOARD)


def places_of(stops):
    return stops.table()["place"].tolist()


def test_a_flight_is_that_of_a_world_with_the_same_setup(board):
    pendulum(world := ms.World(board, seed=3))
    world.launch()
    world.run(1.2)
    theirs, ours = world.flight(), ms.fly(board, seed=3, duration=1.2, setup=pendulum)
    assert any(hit.part == "" for hit in ours.contacts)
    assert ours.positions == pytest.approx(theirs.positions, abs=1e-3)
    for one, other in zip(ours.shapes, theirs.shapes, strict=True):
        assert one.poses == pytest.approx(other.poses, abs=0.05)


def test_each_flight_begins_from_what_the_setup_left(board):
    stops = ms.sample_stops(board, 24, seed=5, jobs=1, setup=pendulum)
    table = stops.table()
    assert stops_data(ms.sample_stops(board, 24, seed=5, jobs=2, setup=pendulum)) == stops_data(
        stops
    )
    for number in (1, 9, 23):
        alone = ms.fly(board, seed=5, flight=number, setup=pendulum)
        assert alone.duration == pytest.approx(table["seconds"][number])
        assert alone.marbles[0].x == pytest.approx(table["x_mm"][number], abs=1e-4)


def test_every_kind_of_joint_forgets_the_last_flight(board):
    def clockwork(world):
        ground, bob = world.space.static_body, pendulum(world)
        wheel = pymunk.Body()
        wheel.position = (300, 0)
        rim = pymunk.Poly.create_box(wheel, (20, 5))
        rim.density = 0.1
        world.space.add(wheel, rim, pymunk.PivotJoint(ground, wheel, (303, 0)))
        world.space.add(
            pymunk.GearJoint(bob, wheel, 0, 1), pymunk.RatchetJoint(ground, wheel, 0, 0.1)
        )
        world.space.add(pymunk.DampedSpring(ground, bob, (40, 60), (0, 0), 40, 50, 1))

    last = ms.sample_stops(board, 4, seed=2, jobs=1, setup=clockwork).table()
    alone = ms.fly(board, seed=2, flight=3, setup=clockwork)
    assert np.float32([alone.marbles[0].x, alone.duration]).tolist() == [
        last["x_mm"][3],
        last["seconds"][3],
    ]


@pytest.mark.slow
def test_a_sample_gives_the_stops_of_worlds(board):
    worlds = sum(world_run(board, seed)[0] == "left" for seed in range(40))
    share = ms.sample_stops(board, 300, seed=1, setup=pendulum).shares["left"].value
    spread = math.sqrt(40 * share * (1 - share))
    assert abs(worlds - 40 * share) < 3 * spread
    assert abs(worlds - 40 * ms.sample_stops(board, 300, seed=1).shares["left"].value) > 3 * spread


@pytest.mark.slow
def test_processes_get_the_setup_too(board):
    with joblib.parallel_config("loky"):
        far = ms.sample_stops(board, 12, seed=5, jobs=2, setup=pendulum)
    assert places_of(far) == places_of(ms.sample_stops(board, 12, seed=5, jobs=1, setup=pendulum))


def gate(world):
    """It closes the way to the left compartment."""
    bar = pymunk.Segment(world.space.static_body, (-22, 90), (0, 142), 1)
    world.space.add(bar)
    return bar


def test_a_wall_of_the_users_turns_pours_away(board):
    stops = ms.sample_stops(board, 2, seed=1, marbles=3, setup=gate)
    assert stops.shares["right"].count == 6
    assert ms.sample_stops(board, 2, seed=1, marbles=3).shares["right"].count < 6


def test_journeys_and_resting_marbles_are_as_in_plain_steps(flicked):
    setting = {"seed": 4, "resting": ["a2", "a3"], "start": "earth2", "journey": True}
    stops = ms.sample_stops(flicked, 6, setup=lambda world: None, **setting)
    assert stops.stops_at("m*").count == 6
    assert stops.pushed_out.count > 0


def test_a_handler_may_change_the_space_and_the_next_flight_does_not_see_it(board):
    touches = {}

    def brittle(world):
        bar = gate(world)
        bar.collision_type = BOB

        def shatter(arbiter, space, data):
            touches[world] = world.time
            space.remove(bar)

        world.space.on_collision(BOB, ms.World.MARBLE, post_solve=shatter)

    ms.sample_stops(board, 2, seed=1, setup=brittle)
    assert len(touches) == 2
    flight = ms.fly(board, seed=1, setup=brittle)
    *_, touch = touches.values()
    (bar,) = flight.shapes
    assert flight.times[np.isnan(bar.poses[:, 0])][0] == pytest.approx(touch, abs=0.005)
    assert flight._scene().props[0].pose_at(touch + 0.01) is None


def test_a_handler_may_take_a_marble_off_or_raise(board):
    def trapdoor(world, act):
        gate(world).collision_type = BOB
        world.space.on_collision(BOB, ms.World.MARBLE, post_solve=act)

    def swallow(arbiter, space, data):
        space.remove(arbiter.shapes[1], arbiter.shapes[1].body)

    assert ms.fly(board, seed=1, setup=lambda w: trapdoor(w, swallow)).marbles[0].state == "escaped"
    with pytest.raises(ZeroDivisionError):
        ms.sample_stops(board, 2, setup=lambda w: trapdoor(w, lambda *_: 1 / 0))


def test_the_bob_stays_on_its_rod_in_the_flight_and_in_its_scene(board):
    flight = ms.fly(board, seed=3, duration=1.5, setup=pendulum)
    rod, bob = flight.shapes
    assert np.hypot(*bob.outline.T) == pytest.approx(6)
    assert np.hypot(*(bob.poses - rod.poses)[:, :2].T) == pytest.approx(50, abs=0.05)
    assert np.ptp(bob.poses[:, 0]) > 10
    assert flight._scene().props[1].pose_at(1.0)[:2] == pytest.approx(bob.poses[500, :2], abs=0.03)


@pytest.mark.parametrize(
    ("setup", "message"), [(3, "a function that takes a World"), (ms.World.launch, "use resting")]
)
def test_a_bad_setup_is_refused(board, setup, message):
    with pytest.raises(ms.InputError, match=message):
        ms.sample_stops(board, 1, setup=setup)
