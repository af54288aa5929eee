"""Whether a board explains counted stops, and how well those pin down its values."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from murmel_sim.board.board import Board, numbers_at
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.stats.intervals import Mean
from murmel_sim.study.calibration.counts import NOWHERE
from murmel_sim.study.calibration.doubts import RANGE_SPREAD, doubts
from murmel_sim.study.measures import Measure
from murmel_sim.study.stops import Stops
from murmel_sim.study.trial import Trial
from murmel_sim.study.value_ranges import ValueRange

# Some 0.2% of right boards may be said not to fit. With few marbles the approximation below
# lets more through than it aims at, so it aims lower.
_FALSE_ALARMS = 0.0015
_MANY = 20  # With so many marbles expected at a place, its part of G follows chi-squared.
_NUDGE = 0.1  # of a value's range

_Floats = NDArray[np.float64]


def stop_counts(stops: Stops) -> dict[str, float]:
    counts = {name: share.count for name, share in stops.shares.items()}
    return counts | {NOWHERE: stops.flights - sum(counts.values())}


def misfit_of(counts: Mapping[str, float], stops: Stops) -> Mean:
    flown = stop_counts(stops)
    figure = misfit([counts.get(place, 0) for place in flown], list(flown.values()))
    return Mean(figure, math.nan, math.nan)


def misfit(counted: ArrayLike, flown: ArrayLike) -> float:
    """Return the G statistic of two samples of marbles by place, over the most that chance gives.

    Most places expect hardly a marble, and there G strays from the textbook's chi-squared. So
    the limit is that of a scaled chi-squared with G's own mean and variance (Satterthwaite).
    """
    from scipy.special import chdtri

    fewer, more = sorted((np.asarray(counted, float), np.asarray(flown, float)), key=np.sum)
    totals = fewer + more
    fewer, totals, share = fewer[totals > 0], totals[totals > 0], fewer.sum() / totals.sum()
    means, variances = _moments(totals, share)
    # That the number of marbles is fixed takes one degree of freedom away.
    mean, variance = max(means.sum() - 1, 1), max(variances.sum() - 2, 2)
    limit = variance / (2 * mean) * chdtri(2 * mean**2 / variance, _FALSE_ALARMS)
    return max(0.0, float(_parts(fewer, totals, share).sum() / limit))  # Rounding can go below 0.


def _parts(some: _Floats, totals: _Floats, share: float) -> _Floats:
    """Return each place's part of G, if a sample with that share of all marbles has ``some``."""
    from scipy.special import rel_entr

    return 2 * (rel_entr(some, totals * share) + rel_entr(totals - some, totals * (1 - share)))


def _moments(totals: _Floats, share: float) -> tuple[_Floats, _Floats]:
    """Return each part's mean and variance, if chance deals a place's marbles to the samples."""
    from scipy.special import bdtr

    totals = np.minimum(totals, _MANY // share)[:, None]
    some = np.minimum(np.arange(3.0 * _MANY), totals)
    chances = np.diff(bdtr(some, totals.astype(int), share), prepend=0)
    parts = _parts(some, totals, share)
    means = (chances * parts).sum(axis=1)
    return means, (chances * parts**2).sum(axis=1) - means**2


def certainty(
    board: Board,
    knobs: Sequence[ValueRange],
    marbles: Iterable[tuple[Measure, float]],
    trial: Trial,
) -> tuple[dict[str, float], list[str]]:
    """Each value's 95% margin with its rounding, and what the counts cannot tell.

    From the Fisher information of the counts near the fitted board, and the ranges as a prior.
    ``marbles`` has each experiment, with the number that were counted in it.
    """
    information = np.zeros((len(knobs), len(knobs)))
    for measure, count in marbles:
        information += count * _information(board, knobs, measure, trial)
    strengths, directions = np.linalg.eigh(information)
    covariance = directions / (strengths.clip(0) + RANGE_SPREAD**-2) @ directions.T
    spreads = np.sqrt(np.diag(covariance))
    margins = {knob.path: knob.margin(spread) for knob, spread in zip(knobs, spreads, strict=True)}
    return margins, list(doubts(knobs, covariance, "counts"))


def _information(
    board: Board, knobs: Sequence[ValueRange], measure: Measure, trial: Trial
) -> _Floats:
    """Return one marble's Fisher information on the knobs, with each range scaled to 1.

    The slopes are taken twice, with other seeds: squaring one set would count its noise as signal.
    """
    halves = [replace(trial, flights=-(-trial.flights // 2), seed=trial.seed + k) for k in (1, 2)]
    centres = [_shares(board, measure, half) for half in halves]
    first, second = (
        np.array([_slope(board, knob, measure, half, centre) for knob in knobs])
        for half, centre in zip(halves, centres, strict=True)
    )
    product = first / (np.mean(centres, axis=0) + 5 / trial.flights) @ second.T
    return np.array((product + product.T) / 2, float)


def _slope(
    board: Board, knob: ValueRange, measure: Measure, trial: Trial, centre: _Floats
) -> _Floats:
    value, ends = next(iter(numbers_at(board, knob.path).values())), []
    for nudge in (-_NUDGE, _NUDGE):
        try:
            nudged = board.with_values(knob.changes(value + nudge * (knob.high - knob.low)))
            ends.append((nudge, _shares(nudged, measure, trial)))
        except InputError:
            ends.append((0.0, centre))
    (low, below), (high, above) = ends
    return np.asarray((above - below) / ((high - low) or 1))


def _shares(board: Board, measure: Measure, trial: Trial) -> _Floats:
    assert measure.launches
    counts = stop_counts(trial.stops(measure.on(board), measure.launches))
    return np.array([count / trial.flights for count in counts.values()])
