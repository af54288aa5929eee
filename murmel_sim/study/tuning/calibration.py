"""How well counted stops pin down the values that were fitted to them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.board import Board, numbers_at
from murmel_sim.common.files.problems import InputError
from murmel_sim.study.trial import Trial
from murmel_sim.study.tuning.goals import Goal, stop_counts
from murmel_sim.study.tuning.spans import Span

_NUDGE = 0.1  # of a value's range
RANGE_SPREAD = 12**-0.5  # the standard deviation of "anywhere in the range"
_TANGLED = 0.9  # as a correlation
VAGUE = 0.6  # of the range's own spread


def certainty(
    board: Board, knobs: Sequence[Span], goals: Sequence[Goal], trial: Trial
) -> tuple[dict[str, float], list[str]]:
    """Each value's 95% margin with its rounding, and what the counts cannot tell.

    From the Fisher information of the counts near the fitted board, and the ranges as a prior.
    """
    information = np.zeros((len(knobs), len(knobs)))
    for goal in goals:
        if goal.counts:
            information += sum(goal.counts.values()) * _information(board, knobs, goal, trial)
    strengths, directions = np.linalg.eigh(information)
    covariance = directions / (strengths.clip(0) + RANGE_SPREAD**-2) @ directions.T
    spreads = np.sqrt(np.diag(covariance))
    margins = {knob.path: knob.margin(spread) for knob, spread in zip(knobs, spreads, strict=True)}
    return margins, list(doubts(knobs, covariance, "counts"))


def _information(
    board: Board, knobs: Sequence[Span], goal: Goal, trial: Trial
) -> NDArray[np.float64]:
    """Return one marble's Fisher information on the knobs, with each range scaled to 1.

    The slopes are taken twice, with other seeds: squaring one set would count its noise as signal.
    """
    halves = [replace(trial, flights=-(-trial.flights // 2), seed=trial.seed + k) for k in (1, 2)]
    centres = [_shares(board, goal, half) for half in halves]
    first, second = (
        np.array([_slope(board, knob, goal, half, centre) for knob in knobs])
        for half, centre in zip(halves, centres, strict=True)
    )
    product = first / (np.mean(centres, axis=0) + 5 / trial.flights) @ second.T
    return np.array((product + product.T) / 2, float)


def _slope(
    board: Board, knob: Span, goal: Goal, trial: Trial, centre: NDArray[np.float64]
) -> NDArray[np.float64]:
    value, ends = next(iter(numbers_at(board, knob.path).values())), []
    for nudge in (-_NUDGE, _NUDGE):
        try:
            nudged = board.with_values(knob.changes(value + nudge * (knob.high - knob.low)))
            ends.append((nudge, _shares(nudged, goal, trial)))
        except InputError:
            ends.append((0.0, centre))
    (low, below), (high, above) = ends
    return np.asarray((above - below) / ((high - low) or 1))


def _shares(board: Board, goal: Goal, trial: Trial) -> NDArray[np.float64]:
    assert goal.measure.launches
    counts = stop_counts(trial.stops(goal.measure.on(board), goal.measure.launches))
    return np.array([count / trial.flights for count in counts.values()])


def doubts(knobs: Sequence[Span], covariance: NDArray[np.float64], data: str) -> Iterator[str]:
    """Yield what the ``data``, which are "counts" or "traces", cannot tell."""
    spreads, tangled = np.sqrt(np.diag(covariance)), set()
    correlations = covariance / np.outer(spreads, spreads)
    for a, b in combinations(range(len(knobs)), 2):
        if abs(correlations[a, b]) > _TANGLED:
            tangled |= {a, b}
            yield (
                f"The {data} cannot tell {knobs[a].path} and {knobs[b].path} apart: more of one "
                f"does as {'less' if correlations[a, b] > 0 else 'more'} of the other does. "
                f"Measure one of them, or add {data} from other starts or at other tilts."
            )
    for k, knob in enumerate(knobs):
        if k not in tangled and spreads[k] > VAGUE * RANGE_SPREAD:
            yield f"The {data} say little about {knob.path}: much of its range fits as well."
