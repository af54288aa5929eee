"""How often counts reject murmel7, rightly and wrongly: python -m benchmarks.calibration

Each run draws counted marbles and a verdict's flights from the shares of one long sample.
Exits with status 1 if false alarms are clearly more frequent than promised.
"""

import sys

import numpy as np

import murmel_sim as ms
from benchmarks.measuring import report
from benchmarks.stop_scene import STOP_BOARDS
from murmel_sim.study.calibration.count_fit import misfit, stop_counts

FLIGHTS, VERDICT = 100_000, 6000
RUNS, RUNS_FOR_POWER = 50_000, 2000
PROMISED = 0.002


def shares(board, start, bounce_off):
    built = board.with_values({"wall.bounce": board.value("wall.bounce") + bounce_off})
    counts = stop_counts(ms.sample_stops(built, FLIGHTS, start=start, seed=1))
    return np.array(list(counts.values())) / FLIGHTS


def rejected(real, drawn, marbles, runs):
    rng = np.random.default_rng([1, marbles])
    counted, flown = rng.multinomial(marbles, real, runs), rng.multinomial(VERDICT, drawn, runs)
    return ms.Share(sum(figure > 1 for figure in map(misfit, counted, flown)), runs)


def main():
    board, results = ms.load_board(STOP_BOARDS["murmel7"]), []
    for start in (None, "earth1"):
        right, lower, higher = (shares(board, start, off) for off in (0, -0.15, 0.15))
        for marbles in (20, 100, 200, 2000):
            alarms = rejected(right, right, marbles, RUNS)
            label = f"False alarms, {marbles} from {start or 'Earth'}"
            figure = f"{alarms:.2%} ({alarms.low:.2%}–{alarms.high:.2%})"
            results.append(report(label, figure, f"{PROMISED:.1%}", alarms.low <= PROMISED))
            for name, real in (("lower", lower), ("higher", higher)):
                print(f"  bounce 0.15 {name}: {rejected(real, right, marbles, RUNS_FOR_POWER)}")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
