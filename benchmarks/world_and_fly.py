"""World against the compiled loop's plain steps, and a full pour against the clock:
python -m benchmarks.world_and_fly"""

import sys
import time
from dataclasses import replace

import murmel_sim as ms
from benchmarks.measuring import report
from benchmarks.random_boards import deepest_overlap
from benchmarks.stop_scene import STOP_BOARDS
from murmel_sim.physics.experiment import record_flight
from murmel_sim.physics.flight import marble_states
from murmel_sim.physics.placing import plan_flights

FLIGHTS = 100


def ends_alike(board, seed, resting):
    """Whether every marble ends at the same place and in the same state, by either way."""
    start = list(board.earth)[seed % len(board.earth)]
    world = ms.World(board, seed=seed)
    for place in resting:
        world.place(place)
    world.launch(start)
    world.run()
    experiment = replace(plan_flights(board, start, resting, seed), is_plain=True)
    # A World settles a queue marble by marble, which may leave it a little elsewhere.
    marbles = experiment.marbles[1:]
    marbles.x, marbles.y, marbles.z = world.flight().positions[0, 1:].T
    flown = marble_states(record_flight(experiment, 0, frames=False).marbles, experiment.arrays)
    one, other = ([(m.place, m.state) for m in ends] for ends in (world.flight().marbles, flown))
    return one == other


def main():
    board, results = ms.load_board(STOP_BOARDS["murmel7"]), []
    for label, resting in [("alone", []), ("first row full", list(board.ramps)[:5])]:
        alike = sum(ends_alike(board, seed, resting) for seed in range(FLIGHTS))
        figure = f"{alike} of {FLIGHTS}"
        results.append(
            report(f"World as plain steps, {label}", figure, "95%", alike >= 0.95 * FLIGHTS)
        )

    started = time.perf_counter()
    pour = ms.fly(ms.load_board("galton"), marbles=500, seed=7)
    pace, overlap = pour.duration / (time.perf_counter() - started), deepest_overlap(pour)
    resting = sum(marble.state in ("scored", "waiting") for marble in pour.marbles)
    results += [
        report("500 down galton, at rest in the bins", resting, "500", resting == 500),
        report("Their deepest overlap", f"{overlap:.3f} mm", "0.1 mm", overlap <= 0.1),
        report(f"Their {pour.duration:.0f} s against the clock", f"{pace:.1f} x", "1 x", pace > 1),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
