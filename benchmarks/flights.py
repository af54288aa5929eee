"""Speed and memory, in one run: python -m benchmarks.flights [--memory-flights N]

Exits with status 1 if a target is missed. The memory figure needs Linux or macOS.
"""

import argparse
import math
import resource
import statistics
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import murmel_sim as ms
from benchmarks.measuring import report, seconds
from benchmarks.mujoco_peer.world import World
from benchmarks.plain_loop import PlainLoop
from benchmarks.stop_scene import launches
from murmel_sim.physics.board_arrays import STEP
from murmel_sim.physics.engine import fly_batch
from murmel_sim.physics.placing import plan_flights

ROUNDS = 9
PLAIN_FLIGHTS = 16
COMPILED_FLIGHTS = 2000
MURMEL = [sys.executable, "-m", "murmel_sim"]


def flights_per_second(board):
    """For each round: the plain loop, one core and two. They take turns, to share the noise."""
    peer, starts = PlainLoop(board), list(board.earth)
    ms.sample_stops(board, 500, seed=0, jobs=2)  # compiles, and builds both Spaces

    def plain_flights():
        for k in range(PLAIN_FLIGHTS):
            peer.fly(starts[k % len(starts)])

    return [
        (
            PLAIN_FLIGHTS / seconds(plain_flights),
            *(
                COMPILED_FLIGHTS / seconds(ms.sample_stops, board, COMPILED_FLIGHTS, seed=k, jobs=j)
                for j in (1, 2)
            ),
        )
        for k in range(ROUNDS)
    ]


def gains_over_mujoco(board):
    """For each round: MuJoCo's time for a simulated second over ours, both in steps of 0.5 ms.

    So our long steps are switched off. Only MuJoCo's stepping is timed, not the Python around it.
    """
    experiment = plan_flights(board, None, [], seed=0)
    sites = experiment.arrays.sites.copy()
    sites.trap_energy = -math.inf
    experiment = replace(experiment, arrays=replace(experiment.arrays, sites=sites))
    simulated = fly_batch(experiment, range(200))[0].seconds
    world, some = World(board, 1, STEP), launches(board, range(8))

    def mujoco_cost():
        world.stepping_seconds = 0.0
        for launch in some:
            world.launch(launch.place, launch.speed, launch.heading)
            world.run(simulated.mean())
        return world.stepping_seconds / (len(some) * simulated.mean())

    mujoco_cost()  # compiles
    return [
        mujoco_cost() / (seconds(fly_batch, experiment, range(200)) / simulated.sum())
        for _ in range(ROUNDS)
    ]


def crowd_cost(board, resting):
    """What a flight among these resting marbles costs, as a multiple of a lone one."""
    lone, crowded = (plan_flights(board, None, others, seed=0) for others in ([], resting))
    return statistics.median(
        seconds(fly_batch, crowded, range(300)) / seconds(fly_batch, lone, range(300))
        for _ in range(ROUNDS)
    )


def help_seconds():
    command = [*MURMEL, "--help"]
    runs = (seconds(subprocess.run, command, capture_output=True, check=True) for _ in range(7))
    return statistics.median(runs)


def peak_megabytes(flights):
    """Of the whole `murmel stops` process, plot included."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["-n", str(flights), "--seed", "1", "-o", str(Path(folder, "stops.png"))]
        subprocess.run([*MURMEL, "stops", *options], stdout=subprocess.DEVNULL, check=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memory-flights", type=int, default=1_000_000, help="0 skips it")
    flights = parser.parse_args().memory_flights

    board = ms.load_board("murmel7")
    rounds = flights_per_second(board)
    plain, one, two = map(statistics.median, zip(*rounds, strict=True))
    gain = statistics.median(one / plain for plain, one, _ in rounds)
    scaling = statistics.median(two / one for _, one, two in rounds)
    print(f"Flights a second: plain loop {plain:.1f}, one core {one:.0f}, two cores {two:.0f}")
    lead, startup = statistics.median(gains_over_mujoco(board)), help_seconds()
    results = [
        report("One core against the plain loop", f"{gain:.0f} x", "75 x", gain >= 75),
        report("One core against MuJoCo", f"{lead:.0f} x", "25 x", lead >= 25),
        report("Two cores against one", f"{scaling:.2f} x", "1.7 x", scaling >= 1.7),
        report("murmel --help", f"{startup:.2f} s", "0.5 s", startup < 0.5),
    ]
    ramps = list(board.ramps)
    for label, resting in [
        ("Among 20 that it seldom meets", [*ramps[16:], *board.milky_way, *board.milky_way]),
        ("Among 20, the first row empty", [*ramps[5:], "m3", "m4", "m5"]),
        ("Among 20, the first rows full", ramps[:20]),
    ]:
        cost = crowd_cost(board, resting)
        results.append(report(label, f"{cost:.2f} x", "2 x", cost <= 2))
    if flights:
        peak = peak_megabytes(flights)
        label = f"Peak memory for {flights:,} flights"
        results.append(report(label, f"{peak:.0f} MB", "500 MB", peak <= 500))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
