"""Where launched marbles stop, over many flights."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.board import Board
from murmel_sim.board.names import matching
from murmel_sim.common.drawing.showing import ShownAsPicture
from murmel_sim.common.files.arguments import Progress, expect, seed_or_new, whole_number
from murmel_sim.common.files.columns import ROWS_AT_A_TIME, Columns, Tabular
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.stats.intervals import Mean, Share, mean_in_groups, share_in_groups
from murmel_sim.common.stats.parallel import run_numbered
from murmel_sim.physics.experiment import Experiment, fly_batch, prepare
from murmel_sim.physics.flight import MAX_FLIGHTS, MarbleState, marble_states
from murmel_sim.physics.model import state
from murmel_sim.physics.placing import EVERY, Resting, plan_flights
from murmel_sim.physics.setups import Setup, with_setup
from murmel_sim.study.comparison import Comparison
from murmel_sim.study.ramp_sample import RampSample, ramp_to_explain, sample_ramp

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Marbles in a batch: few, so that no core waits long for the last. Poured ones cost more.
_BATCH_SIZE, _BATCH_SIZE_IN_POURS = 250, 100
_COST_OF_A_SETUP = 25
_MOST_REFLOWN = 1000


@dataclass(frozen=True, eq=False)
class Details:
    """What plots and tables need of a sample. Not public, as it follows the loop's records."""

    outcomes: Any  # Their x, y and seconds are those of `experiment`, which may have hurried.
    experiment: Experiment
    jobs: int | None
    traffic: NDArray[np.float64]  # the share of launched marbles that covered each pixel
    traffic_box: tuple[float, float, float, float]  # left, top, right, bottom
    visits: NDArray[np.uint8]  # a row of packed bits for each launched marble
    visit_names: tuple[str, ...]
    _at_rest: list[Any] = field(default_factory=list)

    def outcomes_at_rest(self, progress: Progress | None = None) -> Any:
        """With true positions and times, for which the flights are flown once more, to the end."""
        if self.experiment.pour > 1 or self.experiment.stages:
            return self.outcomes
        if not self._at_rest:
            whole = replace(self.experiment, hurry=False)
            batches = _fly_batches(whole, len(self.outcomes), self.jobs, progress)
            self._at_rest.append(np.concatenate([batch[0] for batch in batches]))
        return self._at_rest[0]


@dataclass(frozen=True, eq=False, repr=False)
class Stops(ShownAsPicture, Tabular):
    """The result of `sample_stops`. Each figure is a `Share`, with its 95% interval.

    Each of the ``flights`` launches ``marbles`` marbles, and shares count every one. Those of one
    pour are not independent, so the intervals take the pours as the samples.
    """

    board: Board
    seed: int
    starts: tuple[str, ...]
    resting: tuple[MarbleState, ...]
    journey: bool
    marbles: int = 1
    _ends: Any = field(kw_only=True)  # an `Ending` for each marble
    _names: tuple[str, ...] = field(kw_only=True)  # of the places in those
    _sample: NDArray[np.int32] | None = field(kw_only=True, default=None)  # each one's game
    _flown: Details | None = field(kw_only=True, default=None)
    _decimals = MappingProxyType({"x_mm": 3, "y_mm": 3, "seconds": 4})

    @property
    def flights(self) -> int:
        return self._total // self.marbles

    @property
    def shares(self) -> dict[str, Share]:
        """For each ramp and compartment, the marbles that ended in it or in its queue."""
        return {name: self._share(self._ended(name)) for name in self._places}

    def stops_at(self, *places: str) -> Share:
        """The marbles that ended at any of these places. A name may be a pattern, such as "b*"."""
        names = matching(places, self._places, "ramp or compartment")
        numbers = [self._names.index(name) for name in names]
        return self._share(np.isin(self._ends.place, numbers))

    def passes(self, *places: str) -> Share:
        """The marbles that came to any of these ramps, junctions or named lanes, and went on."""
        names = matching(places, self._details.visit_names, "ramp, junction or named lane")
        return self._share(
            np.any([self._came(name) & ~self._ended(name) for name in names], axis=0)
        )

    def holds(self, *ramps: str) -> Share:
        """Of the marbles that entered one of these ramps while it was empty, those that stayed."""
        if self.journey:
            raise InputError("what a ramp holds is measured on single flights, not on journeys")
        if self.marbles > 1:
            raise InputError("what a ramp holds is measured on single flights, not on pours")
        taken = {*self.starts, *(marble.place for marble in self.resting)}
        names = [name for name in matching(ramps, self.board.ramps, "ramp") if name not in taken]
        stayed = sum(int((self._came(name) & self._ended(name)).sum()) for name in names)
        return Share(stayed, sum(int(self._came(name).sum()) for name in names))

    @property
    def points(self) -> Mean:
        """What a launched marble scores; 0 if it ends short of the Milky Way."""
        points = np.zeros(self._total)
        for name, compartment in self.board.milky_way.items():
            points[self._ended(name)] = compartment.points
        return self._mean(points, least=-math.inf)

    @property
    def seconds(self) -> Mean:
        """Until all is at rest. The first look at it flies the flights again, to their very end."""
        return self._mean(self._at_rest["seconds"])

    @property
    def carried_over(self) -> dict[int, Share]:
        """For each number, the marbles that rolled over exactly that many empty ramps."""
        numbers = self._ends.carried_over
        return {ramps: self._share(numbers == ramps) for ramps in range(numbers.max(initial=0) + 1)}

    def carried_over_at_least(self, ramps: int) -> Share:
        return self._share(self._ends.carried_over >= ramps)

    @property
    def caught_first(self) -> Share:
        """The marbles that stopped at the first ramp that they met."""
        return self._share(self._ends.caught_first)

    @property
    def pushed_out(self) -> Share:
        """Of the launched marbles that hit a seated one, those that unseated one."""
        outcomes = self._ends
        return self._share(outcomes.pushed_out, among=outcomes.hit_seated)

    @property
    def tapped(self) -> Share:
        return self._share(self._ends.taps > 0)

    @property
    def stalled(self) -> Share:
        return self._share(self._ends.state == state.STALLED)

    @property
    def escaped(self) -> Share:
        return self._share(self._ends.state == state.ESCAPED)

    @property
    def moving(self) -> Share:
        """The marbles that had not come to rest after a minute."""
        return self._share(self._ends.state == state.MOVING)

    @property
    def unlaunched(self) -> Share:
        """The marbles of pours that were never launched, because their start stayed blocked."""
        return self._share(self._ends.state == state.UNLAUNCHED)

    def why(self, ramp: str, *, progress: Progress | None = None) -> RampSample:
        """Fly the first 1,000 flights that met this ramp again, and see what decided in each."""
        return self._why(ramp, _MOST_REFLOWN, progress)

    def against(self, other: "Stops") -> "Comparison[Stops]":
        """What each place gains here. With the same seed in both, smaller changes show."""
        expect(other, Stops, "the stops to compare with")
        return Comparison(self, other)

    def table(self) -> Columns:
        """The columns of its CSV, with a row for each marble. Like `seconds`, it flies again."""
        return self._rows(0, self._total)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw shares and traffic on the board, with histograms beside it."""
        from murmel_sim.render.plots.stops import plot_stops

        return plot_stops(self, ax)

    def __repr__(self) -> str:
        kind = "journeys" if self.journey else "pours" if self.marbles > 1 else "flights"
        return f"<Stops of {self.flights:,} {kind} on {self.board.name!r}, seed {self.seed}>"

    @property
    def _details(self) -> Details:
        if self._flown is None:
            raise InputError("this is measured on flights from one position, not in games")
        return self._flown

    @property
    def _at_rest(self) -> Any:
        return self._flown.outcomes_at_rest() if self._flown else self._ends

    @property
    def _samples(self) -> int:
        """How many independent ones there are."""
        return self.flights

    @property
    def _games_title(self) -> str:
        """The games that it is of, if any."""
        return ""

    @property
    def _total(self) -> int:
        return len(self._ends)

    @property
    def _places(self) -> list[str]:
        return [*self.board.ramps, *self.board.milky_way]

    def _table_in_parts(self) -> Iterator[Columns]:
        """Whole columns would take several times the memory of the sample."""
        return (self._rows(k, k + ROWS_AT_A_TIME) for k in range(0, self._total, ROWS_AT_A_TIME))

    def _rows(self, first: int, end: int) -> Columns:
        ends = self._at_rest[first:end]
        names = np.array([*self._names, ""], object)  # -1 is no place
        flight, marble = np.divmod(first + np.arange(len(ends)), self.marbles)
        return {
            "flight": flight,
            "start": names[ends["start"]],
            "place": names[ends["place"]],
            "state": np.array(state.STATE_NAMES, object)[ends["state"]],
            **{name: ends[name.removesuffix("_mm")].astype(float) for name in self._decimals},
            **{name: ends[name].astype(int) for name in ("carried_over", "pushed_out", "taps")},
            **({"marble": marble} if self.marbles > 1 else {}),
        }

    def _why(self, ramp: str, most: int, progress: Progress | None = None) -> RampSample:
        name = ramp_to_explain(self.board, ramp, self.marbles)
        numbers = np.flatnonzero(self._came(name) | self._ended(name))[:most].tolist()
        return sample_ramp(self.board, self._details.experiment, name, numbers, progress)

    def _came(self, name: str) -> NDArray[np.bool_]:
        byte, bit = divmod(self._details.visit_names.index(name), 8)
        return self._details.visits[:, byte] & (128 >> bit) != 0  # type: ignore[no-any-return]

    def _ended(self, name: str) -> NDArray[np.bool_]:
        names = self._names
        number = names.index(name) if name in names else len(names)
        return self._ends.place == number  # type: ignore[no-any-return]

    def _share(self, cases: NDArray[np.bool_], among: NDArray[np.bool_] | None = None) -> Share:
        among = np.ones_like(cases) if among is None else among
        if self.marbles == 1 and self._sample is None:
            return Share(int(np.count_nonzero(cases)), int(np.count_nonzero(among)))
        return share_in_groups(self._counted(cases).tolist(), self._counted(among).tolist())

    def _mean(self, values: NDArray[np.float64], least: float = 0.0) -> Mean:
        sums = np.bincount(self._sample_of(), values, self._samples)
        return mean_in_groups(sums.tolist(), self._counted(slice(None)).tolist(), least)

    def _by_sample(self, place: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        return self._counted(self._ended(place)), self._counted(slice(None))

    def _counted(self, cases: NDArray[np.bool_] | slice) -> NDArray[np.int64]:
        return np.bincount(self._sample_of()[cases], minlength=self._samples)

    def _sample_of(self) -> NDArray[np.int32]:
        if self._sample is None:
            return np.arange(self._total, dtype=np.int32) // self.marbles
        return self._sample


def sample_stops(
    board: Board,
    flights: int = 10_000,
    *,
    start: str | None = None,
    resting: Iterable[Resting] | None = None,
    seed: int | None = None,
    journey: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
    marbles: int = 1,
    every: float = EVERY,
    setup: Setup | None = None,
) -> Stops:
    """Fly many times from the same position; the arguments are those of `fly`.

    ``jobs`` is the number of cores, all by default; the result does not depend on it.
    ``progress`` is called with the number of flights done, and in all.

    >>> from murmel_sim import load_board
    >>> stops = sample_stops(load_board("murmel7"), flights=200, journey=True, seed=7)
    >>> stops.stops_at("m1", "m2", "m3", "m4", "m5", "m6", "m7").count
    200
    """
    experiment = plan_flights(
        board, start, resting, seed_or_new(seed), journey, marbles=marbles, every=every
    )
    count = whole_number("the number of flights", flights, 1, MAX_FLIGHTS // experiment.pour)
    return stops_of(board, with_setup(board, experiment, setup), count, jobs, progress)


def stops_of(
    board: Board,
    experiment: Experiment,
    count: int,
    jobs: int | None,
    progress: Progress | None = None,
) -> Stops:
    hurried = replace(experiment, hurry=True)
    return stops_from(board, hurried, _fly_batches(hurried, count, jobs, progress), jobs)


def _fly_batches(
    experiment: Experiment, count: int, jobs: int | None, progress: Progress | None
) -> Iterable[tuple[Any, Any, Any]]:
    prepare(experiment)
    size = _BATCH_SIZE if experiment.pour == 1 else max(_BATCH_SIZE_IN_POURS // experiment.pour, 1)
    if stages := experiment.stages:
        # These flights cost far more. A user's handlers need not be safe for threads.
        size, jobs = max(size // _COST_OF_A_SETUP, 1), 1 if stages.calls_python else jobs
    return run_numbered(partial(fly_batch, experiment), range(count), size, jobs, progress)


def stops_from(
    board: Board, experiment: Experiment, batches: Iterable[tuple[Any, Any, Any]], jobs: int | None
) -> Stops:
    """Put together what `fly_batch` returned for flights 0, 1, 2 and so on."""
    arrays = experiment.arrays
    some_outcomes, visits, traffic = [], [], np.zeros(arrays.raster_shape)
    for outcomes, some_traffic, some_visits in batches:
        some_outcomes.append(outcomes)
        visits.append(some_visits)
        traffic += some_traffic
    outcomes = np.concatenate(some_outcomes).view(np.recarray)
    c, (rows, columns) = arrays.constants[0], traffic.shape
    box = (c.left, c.top, c.left + columns * c.pixel, c.top + rows * c.pixel)
    spots, shares = (*board.ramps, *arrays.checkpoint_names), traffic / len(outcomes)
    details = Details(outcomes, experiment, jobs, shares, box, np.concatenate(visits), spots)
    starts = tuple(arrays.place_names[number] for number in experiment.starts)
    resting = marble_states(experiment.marbles[experiment.pour :], arrays)
    return Stops(
        board,
        experiment.seed,
        starts,
        resting,
        experiment.journey,
        experiment.pour,
        _ends=outcomes,
        _names=arrays.place_names,
        _flown=details,
    )
