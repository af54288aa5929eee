"""How often a fit to five traces finds the truth: python -m benchmarks.traces [RUNS]

Each run draws materials and errors of the typed tilts, and varies the rolls that MuJoCo filmed.
Our own engine flies them, so this tests the search and its margins, and not the physics.
"""

import cmath
import math
import sys
import tempfile
from pathlib import Path

import joblib
import numpy as np

import murmel_sim as ms
from murmel_sim.physics.model.board_arrays import STEP
from murmel_sim.study.calibration.filming import Circumstances, Setup

FRAMES_A_SECOND, NOISE = 120, 0.5  # mm in each of x and y
TABLE_ERROR, BOOKS_ERROR = 0.1, 0.05  # degrees
FIRST_SEED = 1000
SMOOTH = {"wall.roughness": 0}  # as in the fit, and in MuJoCo
VARY = {
    "wall.bounce": (0.2, 0.9),
    "wall.friction": (0.05, 0.5),
    "floor.rolling_resistance": (0, 0.02),
}
TRUTHS = {
    "wall.bounce": (0.35, 0.8),
    "wall.friction": (0.1, 0.35),
    "floor.rolling_resistance": (0.002, 0.01),
}
# The tilt, the spot, the speed, the heading and the seconds, as docs/test-piece.md asks for them:
# up and back without a hit, twice squarely at a side, and twice glancing.
ROLLS = [
    (1, (-15, 135), 175, 174, 2.6),
    (1, (-30, 80), 230, 100, 1.5),
    (3, (35, 60), 350, -95, 0.8),
    (2, (25, 135), 240, 152, 1.3),
    (2, (-30, 135), 250, -160, 1.5),
]


def as_tracker_writes(times, path, random, turn=0):
    """Return the path as a camera somewhere above it sees it, in metres, with y upwards."""
    camera = cmath.rect(1, math.radians(random.normal(turn, 4)))
    seen = path.conj() * camera + complex(*random.uniform(-200, 200, 2))
    seen = (seen + random.normal(0, NOISE, (len(seen), 2)) @ (1, 1j)) / 1000
    rows = (f"{t:.6E}\t{p.real:.6E}\t{p.imag:.6E}" for t, p in zip(times, seen, strict=True))
    return "\n".join(["mass_A", "t\tx\ty", *rows, ""])


def run(seed):
    """Return each value's truth, fit and margin."""
    random, board, goals = np.random.default_rng(seed), ms.load_board("test-piece"), []
    truth = {path: random.uniform(*span) for path, span in TRUTHS.items()}
    # The table under the books is off for all rolls alike, and the books for each.
    tilt_errors = random.choice([-1, 1]) * TABLE_ERROR + random.normal(0, BOOKS_ERROR, len(ROLLS))
    with tempfile.TemporaryDirectory() as folder:
        for number, (tilt, at, speed, heading, seconds) in enumerate(ROLLS):
            way = cmath.rect(
                speed * random.uniform(0.9, 1.1), math.radians(heading + random.normal(0, 4))
            )
            times = np.arange(0, seconds, 1 / FRAMES_A_SECOND)
            real = board.with_values(truth | SMOOTH | {"tilt": tilt + tilt_errors[number]})
            path = Setup(real, real.tilt, step=STEP).path_of(
                Circumstances(*at, way.imag, way.real), times
            )
            (file := Path(folder) / f"{number}.txt").write_text(
                as_tracker_writes(times, path, random)
            )
            goals.append({"trace": file, "set": {"tilt": tilt}})
        fit = ms.tune(board, {"vary": VARY, "goals": goals}, seed=seed, jobs=1)
    return {
        path: (truth[path], fit.values[path][1], fit.margins.get(path, math.nan)) for path in VARY
    }


def main():
    runs, results = int(sys.argv[1]) if sys.argv[1:] else 20, []
    seeds = range(FIRST_SEED, FIRST_SEED + runs)
    for result in joblib.Parallel(-1, return_as="generator")(map(joblib.delayed(run), seeds)):
        results.append(result)
        print("; ".join("{:.4f} as {:.4f} ± {:.4f}".format(*each) for each in result.values()))
    for path in VARY:
        truth, found, margin = np.transpose([result[path] for result in results])
        errors, given = abs(found - truth), np.isfinite(margin).sum()
        print(
            f"{path:26} median error {np.median(errors):.2g}, worst {errors.max():.2g}; "
            f"{given} margins, median {np.nanmedian(margin):.2g}; "
            f"{(errors <= margin).sum()} of {runs} fits have one that covers the truth"
        )


if __name__ == "__main__":
    main()
