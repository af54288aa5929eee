"""What a user does to a World's Space counts, as theory says it should."""

import gc
import math

import numpy as np
import pymunk
import pytest
from helpers import G, fly_plainly, kinds, open_lane, rig

import murmel_sim as ms
from benchmarks.world_and_fly import ends_alike

ACROSS = [[[-30, 60], [30, 60]]]
MASS = 5.4


def ice(**values):
    """A level lane on which marbles slide, so that hits follow the plane's theory."""
    return ms.World(open_lane(tilt=0, floor__friction=0, **values), seed=1)


def listen(world, *types):
    impulses = []

    def post_solve(arbiter, space, data):
        if arbiter.is_first_contact:
            impulses.append(arbiter.total_impulse.length)

    world.space.on_collision(*types, post_solve=post_solve)
    return impulses


def reject(arbiter, space, data):
    arbiter.process_collision = False


def free_disc(world, mass, at):
    body = pymunk.Body(mass, 100)
    body.position = at
    disc = pymunk.Circle(body, 5)
    disc.elasticity = 0.8
    world.space.add(body, disc)
    return body


@pytest.mark.parametrize("resting", [[], ["a1", "a2", "a3", "a4", "a5"], ["a2", "a2", "a3"]])
@pytest.mark.slow
def test_it_flies_as_the_compiled_loop_does(game_board, resting):
    assert sum(ends_alike(game_board, seed, resting) for seed in range(12)) >= 10


def test_the_first_marble_launched_is_marble_0(flicked):
    world = ms.World(flicked, seed=7)
    world.place("a2")
    world.launch("earth2")
    world.run(0.5)
    ours, flown = (
        world.flight(),
        ms.fly(flicked, start="earth2", resting=["a2"], seed=7, duration=0.5),
    )
    plain = fly_plainly(flicked, "earth2", ["a2"], seed=7, duration=0.5)
    assert ours.positions == pytest.approx(plain.frames[..., :3], abs=1e-3)
    assert (kinds(ours), ours.before[1].place) == (kinds(flown), "a2")


def test_launching_at_a_ramp_opens_it(flicked):
    world = ms.World(flicked, seed=3)
    seated = world.place("a2")
    assert world.launch("a2") is seated
    world.run()
    flown = ms.fly(flicked, start="a2", seed=3)
    assert world.flight().marbles[0].place == flown.marbles[0].place != "a2"


def test_without_walls_the_marble_leaves_the_lanes():
    world = ms.World(open_lane(), seed=1)
    world.space.remove(*world.shapes["floor"])
    marble = world.launch(speed=200, heading=90)
    world.run(1)
    assert marble.body.position.x == pytest.approx(200, rel=0.01)
    world.run()
    flight = world.flight()
    assert (flight.marbles[0].state, kinds(flight)) == ("escaped", ["Launched", "Escaped"])
    assert str(flight.events[1]) == "Marble 0 has left the board"


def test_a_sleeping_marble_rolls_on_when_its_wall_is_removed():
    world = ms.World(open_lane(walls=ACROSS), seed=1)
    marble = world.place((0, 51))
    world.run()
    assert marble.body.position.y == pytest.approx(51, abs=0.05)
    world.space.remove(*world.shapes["walls.1"])
    world.run(0.5)
    assert marble.body.velocity.y == pytest.approx(5 / 14 * G * math.sin(math.radians(3)), rel=0.01)


@pytest.mark.parametrize("e", [0, 0.3, 0.9])
def test_elasticity_sets_the_rebound(e):
    world = ice(walls=ACROSS)
    for shape in world.shapes["walls.1"]:
        shape.elasticity = e
    marble = world.launch()
    world.run(0.35)
    assert marble.body.velocity.y == pytest.approx(-e * 200, abs=1e-3)


def test_an_added_segment_is_hit():
    world = ice()
    segment = pymunk.Segment(world.space.static_body, (-20, 40), (20, 40), 1)
    segment.elasticity = 0.7
    world.space.add(segment)
    marble = world.launch()
    world.run(0.3)
    # It meets the segment at y = 31, after 0.155 s.
    assert marble.body.position.y == pytest.approx(31 - 0.7 * 200 * 0.145, abs=0.02)


def test_a_handler_sees_each_hit_on_a_wall():
    world = ice(wall__bounce=0.8)
    impulses = listen(world, ms.World.MARBLE, ms.World.WALL)
    world.place((0, 100), velocity=(400, 0))
    world.run(0.35)  # The hits come at 30, 105, 199 and 316 ms.
    assert impulses == pytest.approx([MASS * 1.8 * 400 * 0.8**k for k in range(4)], rel=1e-4)


def test_a_handler_sees_each_hit_along_a_row():
    world = ice(marble__bounce=1)
    impulses = listen(world, ms.World.MARBLE, ms.World.MARBLE)
    for k in range(3):
        world.place((0, 40 + 16 * k))
    world.launch()
    world.run(0.3)
    assert impulses == pytest.approx(3 * [MASS * 200], rel=1e-4)


def test_a_handler_sees_a_blow_through_a_seated_marble():
    world = ms.World(rig(ramps__pocket__at__y=80, hand__speed=500), seed=1)
    impulses = listen(world, ms.World.MARBLE, ms.World.MARBLE)
    world.place("pocket"), world.place("pocket"), world.launch()
    world.run(0.11)
    hits = [event for event in world.flight().events if isinstance(event, ms.Hit)]
    assert [(hit.marble, hit.other) for hit in hits] == [(0, 2), (2, 1)]
    assert len(impulses) >= 2
    assert min(impulses[:2]) > MASS * 250


@pytest.mark.parametrize("types", [(ms.World.MARBLE, ms.World.PEG), (None, None)])
@pytest.mark.parametrize("moment", ["begin", "pre_solve"])
def test_a_handler_can_reject_a_contact(types, moment):
    world = ice(pegs={"p": {"at": [2, 40]}})
    world.space.on_collision(*types, **{moment: reject})
    marble = world.launch()
    world.run(0.5)
    assert tuple(marble.body.position) == pytest.approx((0, 100), abs=1e-3)


def test_a_handler_can_remove_what_was_hit():
    world = ice(pegs={"p": {"at": [0, 40]}}, wall__bounce=1, walls=[[[-30, -10], [30, -10]]])
    world.space.on_collision(
        ms.World.MARBLE,
        ms.World.PEG,
        post_solve=lambda arbiter, space, data: space.remove(arbiter.shapes[1]),
    )
    marble = world.launch()
    world.run(0.8)  # 29 mm down, 30 back, and then through where the peg stood.
    assert marble.body.position.y == pytest.approx(160 - 29 - 30 - 1, abs=0.05)


@pytest.mark.parametrize("mass", [0.5, MASS, 50])
def test_a_free_body_takes_the_momentum_of_theory(mass):
    world = ice()
    body, marble = free_disc(world, mass, (0, 40)), world.launch()
    world.run(0.2)
    assert body.velocity.y == pytest.approx(1.8 * MASS / (MASS + mass) * 200, rel=1e-4)
    assert MASS * marble.body.velocity.y + mass * body.velocity.y == pytest.approx(MASS * 200)


def test_a_free_body_wakes_a_resting_marble():
    world = ice()
    marble, body = world.place((0, 140)), free_disc(world, MASS, (0, 40))
    body.velocity = 0, 200
    world.run(0.6)
    assert marble.body.velocity.y == pytest.approx(0.9 * 200, rel=1e-4)


def test_a_marble_s_mass_counts():
    world = ice(marble__bounce=1)
    heavy, light = world.launch(), world.place((0, 40))
    heavy.body.mass *= 3
    world.run(0.2)
    assert (heavy.body.velocity.y, light.body.velocity.y) == pytest.approx((100, 300), rel=1e-4)


def test_a_velocity_that_is_set_turns_into_rolling():
    world = ms.World(open_lane(tilt=0), seed=1)
    marble = world.place((0, 100))
    world.run()
    marble.body.velocity = 0, 140
    world.run(0.2)
    assert marble.body.velocity.y == pytest.approx(100, rel=0.01)
    assert (marble.z, marble.spin) == (pytest.approx(8), pytest.approx((-12.5, 0, 0), abs=0.1))


def test_a_marble_that_is_moved_drops_into_the_pocket():
    world = ms.World(rig(ramps__pocket__at__y=200, tilt=0), seed=1)
    marble = world.place((0, 50))
    marble.body.position = 0, 200
    world.run()
    assert (marble.z, world.flight().marbles[0].place) == (pytest.approx(5), "pocket")


def test_a_joint_holds_a_marble():
    world = ms.World(open_lane(), seed=1)
    marble = world.place((0, 100))
    world.space.add(pymunk.SlideJoint(world.space.static_body, marble.body, (0, 90), (0, 0), 0, 30))
    world.run(1.5)
    assert marble.body.position.y == pytest.approx(120, abs=0.2)


def test_the_space_s_gravity_counts():
    world = ms.World(open_lane(tilt=0), seed=1)
    marble = world.place((0, 100))
    world.space.gravity = 0, 700
    world.run(0.5)
    assert marble.body.velocity.y == pytest.approx(250, rel=0.01)


def test_a_removed_marble_is_in_no_one_s_way():
    world = ice()
    gone, marble = world.place((0, 40)), world.launch()
    world.space.remove(gone.body, gone.shape)
    world.run(0.4)
    assert marble.body.position.y == pytest.approx(80)
    assert world.flight().marbles[1].state == "escaped"


@pytest.mark.parametrize("seconds_away", [0, 0.01])
def test_a_marble_that_is_put_back_is_a_marble_again(seconds_away):
    world = ice(marble__bounce=1)
    struck, _ = world.place((0, 40)), world.launch()
    world.space.remove(struck.body, struck.shape)
    world.space.step(seconds_away)
    world.space.add(struck.body, struck.shape)
    world.run(0.2)
    assert struck.body.velocity.y == pytest.approx(200)
    assert "Hit" in kinds(world.flight())


def test_a_space_steps_its_world_and_keeps_it_alive():
    world = ms.World(open_lane(hand__speed=0), seed=1)
    space, body = world.space, world.launch().body
    del world
    gc.collect()
    for _ in range(30):
        space.step(1 / 60)
    assert body.velocity.y == pytest.approx(5 / 14 * G * math.sin(math.radians(3)), rel=0.002)


@pytest.mark.parametrize("release", ["joint", "trapdoor"])
def test_a_sleeping_marble_rolls_when_it_is_let_go(release):
    world = ms.World(open_lane(walls=ACROSS if release == "trapdoor" else []), seed=1)
    marble = world.place((0, 51))
    joint = pymunk.PinJoint(world.space.static_body, marble.body, (0, 20))
    if release == "joint":
        world.space.add(joint)
    world.run()
    if release == "joint":
        world.space.remove(joint)
    else:
        world.space.on_collision(ms.World.MARBLE, ms.World.WALL, pre_solve=reject)
    world.run(0.5)
    assert marble.body.velocity.y == pytest.approx(5 / 14 * G * math.sin(math.radians(3)), rel=0.01)
    assert "Tapped" not in kinds(world.flight())


def test_a_handler_places_marbles_only_after_the_step():
    world, refusals = ice(walls=ACROSS), []

    def on_hit(arbiter, space, data):
        if not arbiter.is_first_contact:
            return
        with pytest.raises(ms.InputError, match="add_post_step_callback") as refusal:
            world.place("end")
        refusals.append(refusal)
        space.add_post_step_callback(lambda space, key: world.place("end"), "one more")

    world.space.on_collision(ms.World.MARBLE, ms.World.WALL, post_solve=on_hit)
    world.launch()
    world.run(0.3)
    assert (len(refusals), [m.place for m in world.flight().marbles]) == (1, [None, "end"])


def test_each_launch_tells_its_own_story(flicked):
    world = ms.World(flicked, seed=1)
    for start in ("earth1", "earth4"):
        world.launch(start)
        world.run()
    assert [kinds(world.flight(), marble)[0] for marble in (0, 1)] == ["Launched", "Launched"]
    assert "Stalled" not in kinds(world.flight())


def test_no_marble_is_blamed_for_a_user_s_push():
    world = ms.World(rig(), seed=1)
    world.place("end")
    world.place("pocket").body.velocity = 0, 900
    world.run(0.1)
    assert str(world.flight().events[0]) == "Marble 1 is pushed out of pocket"


def test_a_marble_must_stay_dynamic():
    world = ice()
    world.launch().body.body_type = pymunk.Body.KINEMATIC
    with pytest.raises(ms.InputError, match="must stay dynamic"):
        world.step()


@pytest.mark.parametrize(("change", "value"), [("radius", 5), ("offset", (1, 0))])
def test_a_marble_must_keep_its_shape(change, value):
    world = ice()
    getattr(world.launch().shape, f"unsafe_set_{change}")(value)
    with pytest.raises(ms.InputError, match="keep its radius and offset"):
        world.step()


def fail(*_):
    raise KeyError("a user's slip")


@pytest.mark.parametrize("moment", ["begin", "pre_solve", "post_solve", "separate"])
def test_a_handler_s_exception_stops_the_run(moment, capfd):
    world = ice(walls=ACROSS)
    world.space.on_collision(ms.World.MARBLE, ms.World.WALL, **{moment: fail})
    marble = world.launch(speed=200, heading=0)
    with pytest.raises(KeyError, match="a user's slip") as caught:
        world.run(2)
    assert caught.traceback[-1].name == "fail"
    assert world.time == pytest.approx((60 - 1 - 8) / 200, abs=0.005)
    assert "slip" not in capfd.readouterr().err

    world.space.on_collision(ms.World.MARBLE, ms.World.WALL, **{moment: pymunk.empty_callback})
    world.run(0.05)
    assert marble.body.velocity.y < 0


@pytest.mark.parametrize("step", [ms.World.step, lambda world: world.space.step(0.01)])
def test_an_exception_in_a_body_s_or_a_joint_s_function_is_raised_too(step):
    world = ice()
    body = free_disc(world, 5, (0, 100))
    world.space.add(joint := pymunk.PinJoint(world.space.static_body, body))
    joint.pre_solve = fail
    with pytest.raises(KeyError):
        step(world)
    joint.pre_solve, body.velocity_func = None, fail
    with pytest.raises(KeyError):
        step(world)


def test_a_launch_waits_for_its_start():
    world = ice()
    world.launch(), world.launch()
    assert world.time == pytest.approx(16 / 200, abs=0.001)
    assert np.isfinite(world.flight().positions).all()


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda world: world.flight(), "needs a marble"),
        (lambda world: world.place((100, 0)), "off the lanes"),
        (lambda world: world.place((15, 100)), "inside a wall"),
        (lambda world: world.place("poket"), "did you mean 'pocket'"),
        (lambda world: world.place((0, 99), velocity=5), r"must be \(vx, vy\)"),
        (lambda world: world.place((0, 99), velocity=(0, math.nan)), "velocity must be a number"),
        (lambda world: [world.place((0, y)) for y in (90, 99)], "overlap another marble"),
        (lambda world: world.launch(speed=-1), "speed must be a number from 0"),
        (lambda world: [world.place((0, 5)), world.launch()], "in the way of the launch"),
        (lambda world: world.run(-1), "positive number of seconds"),
    ],
)
def test_bad_input(action, message):
    with pytest.raises(ms.InputError, match=message):
        action(ice())
