"""Whether real walls are high enough. The simulation's have no top."""

import math
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.layout import Layout, ramp_pockets
from murmel_sim.board.panels import folds_between
from murmel_sim.common.files.arguments import Progress
from murmel_sim.common.files.fields import Fault
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.stats.intervals import Share
from murmel_sim.common.stats.parallel import run_numbered
from murmel_sim.physics.experiment import Experiment, prepare, record_flight
from murmel_sim.physics.placing import plan_flights
from murmel_sim.physics.solver.buffers import Recording
from murmel_sim.workshop.pieces.wood import lifted_pockets, spot_text

_PATH = ("stock", "lane_depth")
_BATCH_SIZE = 50
_GRACE = 0.01  # mm; rolling in a lane as deep as the marble's radius is no hop
_POUR, _SEATED = 20, 6  # marbles
_OTHERS = 4  # journeys on the empty board for each marble that is poured, or sent at seated ones


@dataclass(frozen=True, eq=False)
class _Search:
    """``peaks`` holds x, y and z of the highest centre in each flight, and ``options`` show one."""

    noun: str
    options: str
    experiment: Experiment
    peaks: NDArray[np.float64]

    @property
    def highest(self) -> float:
        return float(self.peaks[:, 2].max())


@dataclass(frozen=True, eq=False)
class Hops:
    seed: int
    searches: tuple[_Search, ...]

    @property
    def highest(self) -> float:
        """Of any marble's centre, above the lanes' floor."""
        return max(search.highest for search in self.searches)

    @property
    def lane_depth(self) -> int:
        """That which holds them all, in whole mm."""
        return math.ceil(self.highest - _GRACE)

    def warnings(self, layout: Layout) -> Iterator[Fault]:
        depth, worst = layout.stock.lane_depth, max(self.searches, key=lambda each: each.highest)
        # In a lane that is shallower still, a marble that merely rolls must not count as hopping.
        edge = max(depth, layout.marble.diameter / 2) + _GRACE
        over = Share(int(np.count_nonzero(worst.peaks[:, 2] > edge)), len(worst.peaks))
        if over.count:
            flight = int(worst.peaks[:, 2].argmax())
            (x, y, z), cause = (
                worst.peaks[flight],
                _cause(layout, record_flight(worst.experiment, flight)),
            )
            yield Fault(
                _PATH,
                f"marbles hop higher than the lanes are deep, and may jump out: in {over} of "
                f"{over.total:,} {worst.noun} a centre rises above the lane's {depth:g} mm edge; "
                f"the highest is {z:.2f} mm, at {spot_text(layout, (x, y))}{cause} "
                f"({worst.options} --seed {self.seed} --flight {flight})",
            )


def sample_hops(
    layout: Layout, flights: int, seed: int, jobs: int | None, progress: Progress | None
) -> Hops:
    """Fly lone journeys, pours, and journeys that push marbles out of some ramps at a time."""

    def search(noun: str, options: str, count: int, experiment: Experiment) -> _Search:
        prepare(experiment)
        runs = run_numbered(partial(_peaks, experiment), range(count), _BATCH_SIZE, jobs, progress)
        return _Search(noun, options, experiment, np.concatenate(list(runs)))

    plan = partial(plan_flights, layout, None, seed=seed)
    ramps = [pocket.name for pocket in ramp_pockets(layout)]
    searches = [search("journeys", "--journey", flights, plan(None, journey=True))]
    if pours := flights // (_OTHERS * _POUR):
        searches += [search("pours", f"--marbles {_POUR}", pours, plan(None, marbles=_POUR))]
    rows = [ramps[k : k + _SEATED] for k in range(0, len(ramps), _SEATED)]
    for row in rows if flights >= _OTHERS else ():
        options = shlex.join(["--journey", *(word for r in row for word in ("--resting", r))])
        with suppress(InputError):  # A marble there may block a start.
            count, pushing = math.ceil(flights / _OTHERS / len(rows)), plan(row, journey=True)
            searches += [search("journeys among seated marbles", options, count, pushing)]
    return Hops(seed, tuple(searches))


def _cause(layout: Layout, journey: Recording) -> str:
    """Return words that say so if its highest hop is due to a plunger or a crest."""
    peak, marble = _peak_of(journey)
    path, radius = journey.frames[:, marble, :3], layout.marble.diameter / 2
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


def _peak_of(flight: Recording) -> tuple[int, int]:
    """Return the frame and the marble with the highest centre."""
    return divmod(int(np.nanargmax(flight.frames[:, :, 2])), len(flight.frames[0]))


def _peaks(experiment: Experiment, flights: range) -> list[NDArray[np.float64]]:
    recordings = (record_flight(experiment, flight) for flight in flights)
    # Copied, or each would keep its whole flight in memory.
    return [each.frames[_peak_of(each)][:3].copy() for each in recordings]
