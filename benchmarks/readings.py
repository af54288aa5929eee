"""How often the ruler's steps of the test piece find the truth: python -m benchmarks.readings

Each run draws materials, and drops and rolls marbles on the test piece as docs/test-piece.md asks,
with the errors below. Our own engine flies them, so this tests the margins, and not the physics.
"""

import sys

import joblib
import numpy as np

import murmel_sim as ms
from benchmarks.measuring import report
from murmel_sim.physics.experiment import Experiment, record_flight
from murmel_sim.physics.model.board_arrays import arrays_of
from murmel_sim.physics.model.state import NONE
from murmel_sim.physics.solver.buffers import new_balls

RUNS, WANTED = 20, 0.9
DROPS, DROP, ROLLS, RUN_UP, TILT = 8, 150, 25, 100, 5
VARY = {"floor.bounce": (0.3, 0.9), "wall.roughness": (0, 6)}
TRUTHS = {
    "floor.bounce": (0.45, 0.75),
    "wall.roughness": (0.5, 4),
    "wall.bounce": (0.5, 0.8),
    "wall.friction": (0.1, 0.3),
}
# Standard deviations. The first are the errors that the fit to filmed rolls leaves.
FITTED = {"wall.bounce": 0.012, "wall.friction": 0.02}
RULER, PARALLAX, HAND = 0.7, 0.7, 2.0  # mm: of each reading, of all alike, and of letting go
GRAIN, BOOKS = 0.015, 0.15  # of the floor's bounce from spot to spot, and degrees


def rebound(board, random):
    spot = board.with_values({"floor.bounce": board.floor.bounce + random.normal(0, GRAIN)})
    marble = new_balls(1, x=0, y=60, z=8 + DROP + random.normal(0, HAND))
    flight = record_flight(Experiment(arrays_of(spot), marble, (NONE,), duration=0.4), 0)
    heights = flight.frames[:, 0, 2] - 8
    return heights[np.flatnonzero(np.diff(heights) > 0)[0] :].max()


def shift(board, random):
    """The piece lies across the slope, so that its right side is the lowest."""
    at = [52 - RUN_UP + random.normal(0, HAND), random.uniform(45, 85)]
    spot = board.with_values({"earth.high.at": at, "earth.high.heading": 90})
    flight = ms.fly(spot, start="high", seed=int(random.integers(1e9)))
    first, second = [hit for hit in flight.contacts if hit.on == "wall"][:2]
    return second.y - first.y


def run(seed):
    """Return each value's truth, fit and margin."""
    random, piece = np.random.default_rng(seed), ms.load_board("test-piece")
    truth = {path: random.uniform(*span) for path, span in TRUTHS.items()}
    real, parallax = piece.with_values(truth), random.normal(0, PARALLAX)
    heights = [rebound(real.with_values({"tilt": 0}), random) + parallax for _ in range(DROPS)]
    tilts = {"tilt": abs(random.normal(0, BOOKS)), "side_tilt": random.normal(TILT, BOOKS)}
    shifts = [shift(real.with_values(tilts), random) for _ in range(ROLLS)]
    heights, shifts = (np.round(random.normal(mm, RULER)).tolist() for mm in (heights, shifts))
    goals = [
        {"drop": DROP, "rebounds": heights},
        {"run_up": RUN_UP, "shifts": shifts, "set": {"tilt": TILT}},
    ]
    known = piece.with_values({path: random.normal(truth[path], by) for path, by in FITTED.items()})
    fit = ms.tune(known, {"vary": VARY, "goals": goals}, seed=seed, jobs=1)
    return [(truth[path], fit.values[path][1], fit.margins[path]) for path in VARY]


def main():
    runs = int(sys.argv[1]) if sys.argv[1:] else RUNS
    results, met = np.array(joblib.Parallel(-1)(map(joblib.delayed(run), range(runs)))), []
    for path, (truth, found, margin) in zip(VARY, results.transpose(1, 2, 0), strict=True):
        errors = abs(found - truth)
        covered = int((errors <= margin).sum())
        figures = (
            f"{covered} of {runs} covered; median error {np.median(errors):.2g}, "
            f"worst {errors.max():.2g}; median margin {np.median(margin):.2g}"
        )
        met.append(report(path, figures, f"{WANTED:.0%}", covered >= WANTED * runs))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
