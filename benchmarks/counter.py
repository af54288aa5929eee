"""How reliably the track `counter` counts: python -m benchmarks.counter [--pours N]

Exits with status 1 if a target is missed.
"""

import argparse
import sys

import numpy as np

import murmel_sim as ms
from benchmarks.measuring import report

SEED = 7
BITS = ("ones", "twos", "fours")


def shown_counts(flight):
    """The number that the levers show after each marble, or NaN where one is not clearly set.

    Several marbles may be under way, so each lever is read just before a later one reaches it.
    """
    counts, last = np.zeros(len(flight.marbles)), len(flight.times) - 1
    for bit, name in enumerate(BITS):
        lever = flight.board.levers[name]
        longest = max(np.hypot(arm.x, arm.y) for arm in lever.arms)
        reach = longest + (flight.board.marble.diameter + flight.board.defaults.wall_thickness) / 2
        is_near = np.linalg.norm(flight.positions[..., :2] - lever.at.xy, axis=2) < reach
        arrivals = np.where(is_near.any(axis=0), is_near.argmax(axis=0) - 1, last)
        frames = [arrivals[marble + 1 :].min(initial=last) for marble in range(len(counts))]
        leaning = flight.levers[name][frames] / lever.swing[1]
        counts += np.where(abs(leaning) > 0.8, 2**bit * (leaning > 0), np.nan)
    return counts


def right_pours(board, pours, every, marbles=8):
    """In how many pours the levers show the count, modulo 8, after every marble."""
    flights = (
        ms.fly(board, marbles=marbles, every=every, seed=SEED, flight=k) for k in range(pours)
    )
    counts = np.arange(1, marbles + 1) % 8
    return sum(np.array_equal(shown_counts(flight), counts) for flight in flights)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pours", type=int, default=100)
    pours, board = parser.parse_args().pours, ms.load_board("counter")

    results = []
    for tilt in (board.tilt, 0.9 * board.tilt, 1.1 * board.tilt):
        for every in (0.25, 1, 2):
            right = right_pours(board.with_values({"tilt": tilt}), pours, every)
            label = f"Right at {tilt:g}°, every {every:g} s"
            results.append(report(label, f"{right} of {pours}", "95%", right >= 0.95 * pours))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
