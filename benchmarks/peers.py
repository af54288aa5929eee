"""Workloads for the rows of `speed` that compare with the plain pymunk loop and with MuJoCo."""

import time
from dataclasses import replace

import murmel_sim as ms
from benchmarks.measuring import seconds
from benchmarks.plain_loop import PlainLoop
from benchmarks.stop_scene import launches
from murmel_sim.physics.experiment import fly_batch
from murmel_sim.physics.model.board_arrays import STEP
from murmel_sim.physics.placing import plan_flights

MUJOCO_SECONDS = 4  # about as long as a flight lasts


def plain_flights(seed, board, count):
    """Flights a second."""
    peer = PlainLoop(ms.load_board(board), seed)
    starts, began = list(peer.board.earth), time.process_time()
    for k in range(count):
        peer.fly(starts[k % len(starts)])
    return count / (time.process_time() - began)


def our_short_steps(seed, board, count):
    """Simulated seconds a second, with the shortcuts switched off, as MuJoCo has none."""
    experiment = plan_flights(ms.load_board(board), None, [], seed)
    experiment = replace(experiment, is_plain=True)
    simulated = fly_batch(experiment, range(count))[0]["seconds"].sum()
    return float(simulated) / seconds(fly_batch, experiment, range(count))


def mujoco_steps(seed, board, count):
    """Simulated seconds a second. Only its stepping is timed, not the Python around it."""
    from benchmarks.mujoco_peer.world import World  # The other peer runs without MuJoCo.

    world, stepping = World(ms.load_board(board), 1, STEP), 0.0
    for launch in launches(world.board, range(seed * count, (seed + 1) * count)):
        if world.board.earth[launch.place].release == "lift":
            world.lift(launch.place, launch.lean)
        else:
            world.launch(launch.place, launch.speed, launch.heading)
        world.run(MUJOCO_SECONDS)
        stepping += world.stepping_seconds
    return count * MUJOCO_SECONDS / stepping
