"""Whether real walls are high enough. The simulation's have no top."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.layout import Layout
from murmel_sim.board.panels import folds_between
from murmel_sim.common.files.arguments import Progress
from murmel_sim.common.files.fields import Fault
from murmel_sim.common.stats.intervals import Share
from murmel_sim.common.stats.parallel import run_numbered
from murmel_sim.physics.experiment import Experiment, prepare, record_flight
from murmel_sim.physics.placing import plan_flights
from murmel_sim.physics.solver.buffers import Recording
from murmel_sim.workshop.pieces.wood import lifted_pockets, spot_text

_PATH = ("stock", "lane_depth")
_BATCH_SIZE = 50
_GRACE = 0.01  # mm; rolling in a lane as deep as the marble's radius is no hop


@dataclass(frozen=True, eq=False)
class Hops:
    """``peaks`` holds x, y and z of the centre's highest point in each journey of the seed.

    ``cause`` says so if the highest of all is due to a plunger or a crest.
    """

    seed: int
    peaks: NDArray[np.float64]
    cause: str

    @property
    def highest(self) -> float:
        """Above the lanes' floor."""
        return float(self.peaks[:, 2].max())


def sample_hops(
    layout: Layout, flights: int, seed: int, jobs: int | None, progress: Progress | None
) -> Hops:
    experiment = plan_flights(layout, None, None, seed, journey=True)
    prepare(experiment)
    batches = run_numbered(partial(_peaks, experiment), range(flights), _BATCH_SIZE, jobs, progress)
    peaks = np.concatenate(list(batches))
    return Hops(seed, peaks, _cause(layout, record_flight(experiment, int(peaks[:, 2].argmax()))))


def hop_warnings(layout: Layout, hops: Hops) -> Iterator[Fault]:
    depth = layout.stock.lane_depth
    # In a lane that is shallower still, a marble that merely rolls must not count as hopping.
    edge = max(depth, layout.marble.diameter / 2) + _GRACE
    over = Share(int(np.count_nonzero(hops.peaks[:, 2] > edge)), len(hops.peaks))
    if over.count:
        flight = int(hops.peaks[:, 2].argmax())
        x, y, z = hops.peaks[flight]
        yield Fault(
            _PATH,
            f"marbles hop higher than the lanes are deep, and may jump out: in {over} of "
            f"{over.total:,} journeys the centre rises above the lane's {depth:g} mm edge; the "
            f"highest is {z:.2f} mm, at {spot_text(layout, (x, y))}{hops.cause} "
            f"(--journey --seed {hops.seed} --flight {flight})",
        )


def _cause(layout: Layout, journey: Recording) -> str:
    path, radius = journey.frames[:, 0, :3], layout.marble.diameter / 2
    peak = int(path[:, 2].argmax())
    take_off = max(np.flatnonzero(path[:peak, 2] <= radius + _GRACE), default=0)
    x, y, _ = path[take_off]
    for pocket in lifted_pockets(layout):
        is_up = pocket.name in journey.plungers and journey.plungers[pocket.name][take_off] > 0
        if is_up and math.dist(pocket.at, (x, y)) < pocket.mouth:
            return f", where the plunger of {pocket.name} lifts it"
    for fold in folds_between(layout, y - radius, y + radius):
        if fold.turn > 0:
            return f", after it takes off at the crest of {fold.title}"
    return ""


def _peaks(experiment: Experiment, flights: range) -> list[NDArray[np.float64]]:
    paths = (record_flight(experiment, flight).frames[:, 0, :3] for flight in flights)
    # Copied, or each would keep its whole flight in memory.
    return [path[path[:, 2].argmax()].copy() for path in paths]
