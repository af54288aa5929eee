"""Fit a board's values to filmed rolls, by least squares, with each roll's launch and tilt."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.board import Board
from murmel_sim.board.layout import primitives
from murmel_sim.board.names import name_key
from murmel_sim.board.primitives import Fold
from murmel_sim.common.files.fields import parse_amount
from murmel_sim.common.files.problems import InputError, first_line
from murmel_sim.common.stats.intervals import Z_95, Mean
from murmel_sim.study.calibration.doubts import RANGE_SPREAD, VAGUE, doubts
from murmel_sim.study.calibration.filming import (
    LIMITS,
    MOST_TILT_ERROR,
    NUDGES,
    USUAL_TILT_ERROR,
    Filming,
    Setup,
    allowed_miss,
    cost_of,
    filming_of,
    least_misses,
    opening_of,
)
from murmel_sim.study.calibration.traces import Trace
from murmel_sim.study.value_ranges import ValueRange

_NUDGE, _LONGEST_STRIDE = 0.01, 0.15  # of a value's range
_ROUNDS, _GAIN = 4, 3.0  # A search ends with a round that lowers the cost by less.
_HOPELESS = 12.0  # Where the cost has risen by so much, no second good fit is looked for beyond.
_UNEXPLAINED = (
    "This board does not explain every trace, so its values have no margins. Check the tilt, the "
    "video's scale and frame rate, and that the trace begins after the hand has let go."
)

_Floats = NDArray[np.float64]


class FilmedRoll(NamedTuple):
    """A trace, and the ``values`` that the board had while it was filmed."""

    trace: Trace
    values: Mapping[str, object]
    weight: float


class Overlay(NamedTuple):
    """A trace on its board, and the simulated path that comes nearest to it."""

    filming: Filming
    setup: Setup

    @property
    def figure(self) -> Mean:
        """The mm by which the path misses the trace, or the floor if that is more."""
        filming = self.filming
        if self._is_tilt_wrong:  # Then some unlikely hit may be making up for the rest.
            filming = replace(filming, roll=filming.roll._replace(tilt_error=0))
        return Mean(max(filming.distance(self.setup), self._off_floor), math.nan, math.nan)

    def notes(self) -> Iterator[str]:
        name, error, tilt = self.filming.trace.name, self.filming.roll.tilt_error, self.setup.tilt
        if self._off_floor > allowed_miss(self.filming.trace):
            yield (
                f"The path that fits {name} lies up to {self._off_floor:.0f} mm off the floor. "
                "Check the video's scale, and that it was filmed on this board."
            )
        elif self._is_tilt_wrong:
            yield f"{name} fits no tilt within {MOST_TILT_ERROR:g}° of {tilt:g}°."
        elif abs(error) > USUAL_TILT_ERROR:
            yield f"{name} fits best at a tilt of {tilt + error:.2f}°, not {tilt:g}°."

    @property
    def _is_tilt_wrong(self) -> bool:
        return abs(self.filming.roll.tilt_error) > 0.99 * MOST_TILT_ERROR

    @property
    def _off_floor(self) -> float:
        return self.setup.off_floor(self.filming.paths(self.setup)[0])


@dataclass(frozen=True)
class TraceFit:
    """The fit's ``changes``, and the 95% ``margins`` of the values that the traces pin down."""

    rolls: Sequence[FilmedRoll]
    ranges: Sequence[ValueRange]
    filmings: Mapping[Trace, Filming]
    changes: dict[str, float]
    margins: dict[str, float]
    doubts: list[str]

    def overlays(self, board: Board) -> list[Overlay]:
        """Lay each trace on a board, with the launch and tilt that suit it there."""
        overlays = []
        for roll, setup in zip(self.rolls, _setups(board, self.ranges, self.rolls), strict=True):
            if known := self.filmings.get(roll.trace):
                filming = known.polished(setup)
            else:
                filming = filming_of(roll.trace, setup, filming_of(opening_of(roll.trace), setup))
            overlays.append(Overlay(filming, setup))
        return overlays

    def judged(
        self, overlays: Sequence[Overlay], is_alone: bool
    ) -> tuple[dict[str, float], list[str]]:
        """Return the margins that hold for the board of these overlays, and notes on them.

        Unless the fit ``is_alone``, other goals settle what the traces leave in doubt.
        """
        notes = [note for overlay in overlays for note in overlay.notes()]
        for roll, overlay in zip(self.rolls, overlays, strict=True):
            if roll.weight and overlay.figure.value > allowed_miss(roll.trace):
                return {}, [*notes, _UNEXPLAINED]
        return self.margins, notes + self.doubts * is_alone


def fit_traces(board: Board, ranges: Sequence[ValueRange], rolls: Sequence[FilmedRoll]) -> TraceFit:
    if not (ranges and (counting := [roll for roll in rolls if roll.weight])):
        return TraceFit(rolls, ranges, {}, {}, {}, [])
    problem = _Problem(board, ranges, counting)
    best, ends = problem.solved()
    changes, margins, covariance = dict[str, float](), {}, problem.covariance(best)
    spreads, by_slopes = (ends[:, 1] - ends[:, 0]) / (2 * Z_95), np.sqrt(np.diag(covariance))
    are_unseen = (ends == (0, 1)).all(axis=1) & (by_slopes > 0.99 * RANGE_SPREAD)
    for k, (knob, share) in enumerate(zip(ranges, best.shares, strict=True)):
        is_pinned = spreads[k] < VAGUE * RANGE_SPREAD
        is_home = abs(share - knob.share_of(knob.before)) < _NUDGE
        if is_pinned or not (are_unseen[k] or is_home):
            changes |= knob.changes(knob.value_at(share))
        if is_pinned:
            margins[knob.path] = knob.margin(abs(ends[k] - share).max() / Z_95)
    scales = spreads / by_slopes
    unknown = list(doubts(ranges, covariance * np.outer(scales, scales), "traces"))
    return TraceFit(rolls, ranges, {f.trace: f for f in best.filmings}, changes, margins, unknown)


def _setups(
    board: Board,
    ranges: Sequence[ValueRange],
    rolls: Sequence[FilmedRoll],
    changes: Mapping[str, float] | None = None,
) -> list[Setup]:
    """Walls are smooth, as one roll cannot show roughness."""
    is_flat, boards, setups = not primitives(board, Fold), dict[str, Board](), []
    is_varied = any(name_key(knob.path) == "tilt" for knob in ranges)
    for roll in rolls:
        own = {name_key(path): value for path, value in roll.values.items()}
        is_typed = "tilt" in own or not is_varied
        # A flat board is only tipped, so rolls at all tilts share one, which is slow to build.
        tilt = own.pop("tilt", None) if is_flat else None
        if (key := repr(own)) not in boards:
            boards[key] = board.with_values({**(changes or {}), **own, "wall.roughness": 0})
        setups.append(
            Setup(boards[key], boards[key].tilt if tilt is None else parse_amount(tilt), is_typed)
        )
    return setups


class _Solution(NamedTuple):
    """Each value's share of its range, and each roll. ``cost`` is a chi-squared."""

    shares: _Floats
    filmings: list[Filming]
    cost: float


class _Problem:
    def __init__(
        self, board: Board, ranges: Sequence[ValueRange], rolls: Sequence[FilmedRoll]
    ) -> None:
        self._board, self._ranges, self._rolls = board, ranges, rolls
        self._home = np.array([knob.share_of(knob.before) for knob in ranges])
        self._setups: Callable[[tuple[float, ...]], list[Setup]] = lru_cache(4)(self._setups_at)

    def solved(self) -> tuple[_Solution, _Floats]:
        """Return the best solution, and the least and the most share of each value that fit.

        The traces' openings come first, as each further hit makes more of a wrong value.
        """
        traces = [roll.trace for roll in self._rolls]
        openings = list(map(opening_of, traces))
        best = self._relaunched(self._home, openings, [None] * len(traces))
        best = self._relaunched(best.shares, openings, best.filmings)
        for _ in range(_ROUNDS):  # With better values, a trace may find a better launch.
            found = self._relaunched(best.shares, traces, best.filmings)
            setups = self._setups(tuple(found.shares))
            found = self._improved(found.shares, list(map(Filming.weighed, found.filmings, setups)))
            spreads = np.sqrt(np.diag(self.covariance(found)))
            walks = [
                [found, *self._walk(found, k, -spread), *self._walk(found, k, spread)]
                for k, spread in enumerate(spreads)
            ]
            best = min((each for walk in walks for each in walk), key=lambda each: each.cost)
            if best.cost > found.cost - _GAIN:
                break
        return best, np.array([_ends(walk, k, best) for k, walk in enumerate(walks)])

    def covariance(self, solution: _Solution) -> _Floats:
        """Return that of the shares, from the misses' slopes and the ranges as a prior."""
        size, slopes = len(self._home), self._slopes(solution.shares, solution.filmings)
        slopes[-size:] /= RANGE_SPREAD
        return np.asarray(np.linalg.inv(slopes.T @ slopes)[:size, :size])

    def _walk(self, solution: _Solution, k: int, spread: float) -> Iterator[_Solution]:
        """Hold one value further and further from the solution, and fit all else again.

        Slopes alone would give too narrow margins: a marble slips on a wall only below some
        friction, and its twist can make up for much.
        """
        hopeless, stride = solution.cost + _HOPELESS, 1.2 * Z_95 * spread
        while solution.cost < hopeless and solution.shares[k] != (spread > 0):
            shares = solution.shares.copy()
            stride = np.clip(stride, -_LONGEST_STRIDE, _LONGEST_STRIDE)
            shares[k] = np.clip(shares[k] + stride, 0, 1)
            try:
                yield (solution := self._improved(shares, solution.filmings, held=k))
            except InputError:  # The board is invalid there, and the traces have set no limit.
                shares[k] = spread > 0
                yield solution._replace(shares=shares)
                return
            stride *= 2

    def _relaunched(
        self, shares: _Floats, traces: Sequence[Trace], known: Sequence[Filming | None]
    ) -> _Solution:
        setups = self._setups(tuple(shares))
        return self._improved(shares, list(map(filming_of, traces, setups, known)))

    def _improved(
        self, shares: _Floats, filmings: list[Filming], held: int | None = None
    ) -> _Solution:
        """Improve all unknowns together, but for the value that is ``held``."""
        free = [k for k in range(len(shares)) if k != held]

        def split(unknowns: _Floats) -> tuple[_Floats, list[Filming]]:
            (own := shares.copy())[free] = unknowns[: len(free)]
            rolls = unknowns[len(free) :].reshape(len(filmings), -1)
            return own, list(map(Filming.with_roll, filmings, rolls))

        zeros, limits = np.zeros(len(free)), np.tile(LIMITS, len(filmings))
        found = least_misses(
            lambda unknowns: self._misses(*split(unknowns)),
            lambda unknowns: self._slopes(*split(unknowns), held),
            first=np.concatenate([shares[free], *(filming.roll for filming in filmings)]),
            nudges=np.append(zeros + _NUDGE, np.tile(NUDGES, len(filmings))),
            bounds=(np.append(zeros, -limits), np.append(zeros + 1, limits)),
        )
        return _Solution(*split(found), cost_of(self._misses(*split(found))))

    def _setups_at(self, shares: tuple[float, ...]) -> list[Setup]:
        changes: dict[str, float] = {}
        for knob, share in zip(self._ranges, shares, strict=True):
            changes |= knob.changes(knob.low + share * (knob.high - knob.low))
        try:
            return _setups(self._board, self._ranges, self._rolls, changes)
        except InputError as error:
            message = f"the fit to traces needs narrower ranges: {first_line(error)}"
            raise InputError(message) from None

    def _misses(self, shares: _Floats, filmings: list[Filming]) -> _Floats:
        """The last ones hold a value that no trace shows where the designer had it."""
        each = zip(self._rolls, filmings, self._setups(tuple(shares)), strict=True)
        misses = (math.sqrt(roll.weight) * filming.misses(setup) for roll, filming, setup in each)
        return np.concatenate([*misses, shares - self._home])

    def _slopes(self, shares: _Floats, filmings: list[Filming], held: int | None = None) -> _Floats:
        from scipy.linalg import block_diag

        here = self._misses(shares, filmings)
        each = zip(self._rolls, filmings, self._setups(tuple(shares)), strict=True)
        blocks = [math.sqrt(roll.weight) * filming.slopes(setup) for roll, filming, setup in each]
        of_rolls = np.pad(block_diag(*blocks), ((0, len(shares)), (0, 0)))
        nudges = [n for k, n in enumerate(np.diag(np.where(shares > 0.5, -1, 1))) if k != held]
        of_values = [
            (self._misses(shares + _NUDGE * n, filmings) - here) / (_NUDGE * n.sum())
            for n in nudges
        ]
        return np.column_stack([*of_values, of_rolls])


def _ends(walk: Sequence[_Solution], k: int, best: _Solution) -> tuple[float, float]:
    """Return the outermost shares of value ``k`` at which the cost has risen as 5% of fits' do."""
    walk = sorted([*walk, best], key=lambda each: each.shares[k])
    shares = [each.shares[k] for each in walk]
    rises = np.sqrt([each.cost - best.cost for each in walk])

    def end(inner: int, outer: int) -> float:
        if not 0 <= outer < len(walk):
            return float(shares[inner])
        return float(np.interp(Z_95, rises[[inner, outer]], [shares[inner], shares[outer]]))

    first, last = np.flatnonzero(rises <= Z_95)[[0, -1]]
    return end(first, first - 1), end(last, last + 1)
