"""A million flights on random boards:
python -m benchmarks.random_flights [--boards N] [--flights N] [--shaped | --defaults]

Every third board is crowded. Many of these boards lose next to no energy, so a flight is cut off
after a second, or after three at the defaults. One flight of each board is also recorded, and
checked for energy.
"""

import argparse
import sys
import time
from functools import partial

import joblib
import numpy as np

import murmel_sim as ms
from benchmarks.measuring import report
from benchmarks.random_boards import (
    energy_gain,
    launch_for,
    random_board,
    random_default_board,
    random_shaped_board,
)
from murmel_sim.physics.experiment import record_flight
from murmel_sim.physics.model.state import ESCAPED
from murmel_sim.physics.placing import plan_flights

FLIGHTS_A_BOARD = 500
HANG = 10  # seconds of computing for one flight


def fly_board(make_board, seconds, flights, seed):
    """Count the flights with an escape or a NaN; add the longest time, energy gain and levers."""
    board = make_board(seed)
    launch = launch_for(board, seed)
    gain = energy_gain(ms.fly(board, seed=seed, duration=seconds, **launch))
    start, resting = launch.pop("start", None), launch.pop("resting", [])
    experiment = plan_flights(board, start, resting, seed, duration=seconds, **launch)
    escapes = nans = slowest = 0
    for flight in range(flights):
        started = time.process_time()
        marbles = record_flight(experiment, flight, frames=False).marbles
        slowest = max(slowest, time.process_time() - started)
        escapes += (marbles["state"] == ESCAPED).any()
        nans += not all(
            np.isfinite(marbles[axis]).all() for axis in ("x", "y", "z", "vx", "vy", "vz")
        )
    if escapes or nans or slowest > HANG or not gain <= 0.3:
        print(
            f"Board {seed}: {escapes} escapes, {nans} NaN, {slowest:.1f} s, {gain:.2f} mm",
            flush=True,
        )
    return escapes, nans, slowest, gain, len(board.levers)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=1_000_000 // FLIGHTS_A_BOARD)
    parser.add_argument("--flights", type=int, default=FLIGHTS_A_BOARD, help="on each board")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument(
        "--shaped", action="store_true", help="add folds, plungers, rounded edges and rough walls"
    )
    kind.add_argument(
        "--defaults", action="store_true", help="keep the default materials, release and play"
    )
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    make_board = random_shaped_board if options.shaped else random_board
    make_board, seconds = (random_default_board, 3) if options.defaults else (make_board, 1)
    fly = partial(fly_board, make_board, seconds, options.flights)
    work = map(joblib.delayed(fly), range(options.boards))
    escapes, nans, slowest, gains, levers = np.array(
        joblib.Parallel(options.jobs, verbose=1)(work)
    ).T
    print(f"{options.boards * options.flights:,} flights on {options.boards:,} boards")
    results = [
        report("Flights with an escape", int(escapes.sum()), "0", not escapes.any()),
        report("Flights with a NaN", int(nans.sum()), "0", not nans.any()),
        report("The slowest flight", f"{slowest.max():.1f} s", f"{HANG} s", slowest.max() <= HANG),
    ]
    for label, some in [("without", gains[levers == 0]), ("with", gains[levers > 0])]:
        most, over = some.max(initial=0), f"{(some > 0.3).sum()} of {len(some)} over"
        results.append(
            report(
                f"Energy gained {label} a lever", f"{most:.2f} mm, {over}", "0.3 mm", most <= 0.3
            )
        )
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
