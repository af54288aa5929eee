"""The time to tune six values to murmel7's flight goals: python -m benchmarks.tuning

The search starts from pockets that are 0.6 mm too deep. Exits with status 1 if a target is missed.
"""

import sys
import time

import yaml

import murmel_sim as ms
from benchmarks.measuring import report
from murmel_sim.common.files.tracks import find_goals

SEEDS = (1, 2, 3)
SECONDS, BUILDS = 300, 32


def flight_goals():
    task = yaml.safe_load(find_goals("murmel7")[0].read_text(encoding="utf-8"))
    return task | {"goals": [goal for goal in task["goals"] if "game_" not in goal["measure"]]}


def main():
    board = ms.load_board("murmel7")
    board = board.with_values({"defaults.ramp_depth": board.defaults.ramp_depth + 0.6})
    ms.sample_stops(board, 500, seed=0, jobs=2)  # compiles
    times, builds = [], []
    for seed in SEEDS:
        start = time.perf_counter()
        tuning = ms.tune(board, flight_goals(), seed=seed, jobs=2)
        times.append(time.perf_counter() - start)
        builds.append(tuning.builds.count if tuning.met else 0)
        print(f"{tuning!r}; {tuning.generations} generations; {times[-1]:.0f} s", end="; ")
        print(f"{tuning.builds_before.count} and then {tuning.builds.count} builds")
    longest, fewest = max(times), min(builds)
    results = [
        report("The longest run", f"{longest:.0f} s", f"{SECONDS} s", longest <= SECONDS),
        report("The fewest builds of 40", str(fewest), str(BUILDS), fewest >= BUILDS),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
