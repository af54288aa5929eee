"""Speed and memory, in one run: python -m benchmarks.flights [--memory-flights N]

Exits with status 1 if a target is missed. The memory figure needs Linux or macOS.
"""

import argparse
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import murmel_sim as ms
from benchmarks.measuring import report, seconds
from benchmarks.plain_loop import PlainLoop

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

    rounds = flights_per_second(ms.load_board("murmel7"))
    plain, one, two = map(statistics.median, zip(*rounds, strict=True))
    gain = statistics.median(one / plain for plain, one, _ in rounds)
    scaling = statistics.median(two / one for _, one, two in rounds)
    print(f"Flights a second: plain loop {plain:.1f}, one core {one:.0f}, two cores {two:.0f}")
    startup = help_seconds()
    results = [
        report("One core against the plain loop", f"{gain:.0f} x", "30 x", gain >= 30),
        report("Two cores against one", f"{scaling:.2f} x", "1.7 x", scaling >= 1.7),
        report("murmel --help", f"{startup:.2f} s", "0.5 s", startup < 0.5),
    ]
    if flights:
        peak = peak_megabytes(flights)
        label = f"Peak memory for {flights:,} flights"
        results.append(report(label, f"{peak:.0f} MB", "500 MB", peak <= 500))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
