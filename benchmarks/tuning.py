"""The time to tune six values to murmel7's flight goals: python -m benchmarks.tuning

The search starts from a board that misses them. Exits with status 1 if a target is missed.
"""

import statistics
import sys
import time

import yaml

import murmel_sim as ms
from benchmarks.measuring import report
from murmel_sim.common.files.tracks import find_goals

SEEDS = (1, 2, 3)
TARGET = 120  # s

# For each value: where it starts, and its range.
VALUES = {
    "tilt": (6.3, [6, 7.5]),
    "defaults.lane_width": (25, [24.5, 27]),
    "defaults.ramp_depth": (1.9, [1.4, 2.1]),
    "defaults.fork_angle": (41, [36, 42]),
    "ramps.a*.depth": (2.2, [1.6, 2.3]),
    "ramps.a*.fork_angle": (41, [36, 42]),
}


def flight_goals():
    goals = yaml.safe_load(find_goals("murmel7")[0].read_text(encoding="utf-8"))["goals"]
    return [goal for goal in goals if goal.get("weight", 1) and "game_" not in goal["measure"]]


def main():
    board = ms.load_board("murmel7").with_values({k: start for k, (start, _) in VALUES.items()})
    goals = {"vary": {k: span for k, (_, span) in VALUES.items()}, "goals": flight_goals()}
    ms.sample_stops(board, 500, seed=0, jobs=2)  # compiles
    times, met = [], 0
    for seed in SEEDS:
        start = time.perf_counter()
        tuning = ms.tune(board, goals, seed=seed, jobs=2)
        times.append(time.perf_counter() - start)
        met += tuning.met
        missed = sum(not v.low <= v.before.value <= v.high for v in tuning.verdicts)
        print(f"{tuning!r}; {missed} unmet before; {tuning.generations} generations", end="; ")
        print(f"{times[-1]:.0f} s", *(v.goal for v in tuning.verdicts if not v.met), sep="; ")
    middle = statistics.median(times)
    results = [
        report("Six values, with the verdict", f"{middle:.0f} s", f"{TARGET} s", middle <= TARGET),
        report("Runs that meet all goals", f"{met} of {len(SEEDS)}", "all", met == len(SEEDS)),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
