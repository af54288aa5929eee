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
    "tilt": (5.3, [5, 7]),
    "defaults.ramp_depth": (2.2, [1.4, 2.4]),
    "defaults.ramp_diameter": (24, [22.5, 24.5]),
    "ramps.b*.fork_angle": (39, [33, 40]),
    "ramps.b[34].depth": (5, [4.5, 7]),
    "hand.speed": (280, [260, 380]),
}


def flight_goals():
    goals = yaml.safe_load(find_goals("murmel7")[0].read_text(encoding="utf-8"))["goals"]
    return [goal for goal in goals if goal.get("weight", 1)]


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
