"""Fit a board's values to filmed rolls, by least squares, together with each roll's launch."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.board import Board
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.stats.intervals import Mean
from murmel_sim.study.trial import first_line
from murmel_sim.study.tuning.calibration import RANGE_SPREAD, VAGUE, doubts
from murmel_sim.study.tuning.goals import Goal
from murmel_sim.study.tuning.spans import Span
from murmel_sim.study.tuning.trace_launch import (
    NUDGES,
    OUTLIER,
    PRIORS,
    Filming,
    filming_of,
    least_misses,
    opening_of,
)
from murmel_sim.study.tuning.trace_table import Trace

_NUDGE = 0.03  # of a value's range
_JUMP = 0.15  # mm. Where in a step a hit falls shifts all the path after it by about so much.
_ROUNDS, _GAIN = 4, 0.5  # The search ends with a round that lowers the cost by less.

_Floats = NDArray[np.float64]


@dataclass(frozen=True)
class TraceFit:
    """The fit's ``changes``, and the 95% ``margins`` of the values that the traces pin down."""

    changes: dict[str, float] = field(default_factory=dict)
    margins: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    filmings: dict[Trace, Filming] = field(default_factory=dict)


class Overlay(NamedTuple):
    """A trace on its board, and the simulated path that comes nearest to it."""

    filming: Filming
    board: Board

    @property
    def figure(self) -> Mean:
        return Mean(self.filming.distance(self.board), math.nan, math.nan)


def as_filmed(board: Board, goal: Goal) -> Board:
    """Return the board with the goal's own values. One roll cannot show roughness."""
    return board.with_values({**goal.measure.values, "wall.roughness": 0})


def overlay_of(board: Board, goal: Goal, known: Filming | None = None) -> Overlay:
    """Find the best launch for a trace, which may be near a ``known`` one."""
    assert goal.trace
    own = as_filmed(board, goal)
    known = known or filming_of(opening_of(goal.trace), own)
    return Overlay(filming_of(goal.trace, own, known), own)


def fit_traces(board: Board, spans: Sequence[Span], goals: Sequence[Goal]) -> TraceFit:
    """Fit the traces' openings first, as each further hit makes more of a wrong value."""
    if not (spans and (goals := [goal for goal in goals if goal.weight])):
        return TraceFit()
    problem, traces = _Problem(board, spans, goals), [goal.trace for goal in goals if goal.trace]
    openings = list(map(opening_of, traces))
    shares, filmings = problem.refitted(problem.home, openings, [None] * len(goals))
    shares, filmings = problem.refitted(shares, openings, filmings)
    cost = math.inf
    for _ in range(_ROUNDS):  # With better values, a trace may find a better launch.
        before, (shares, filmings) = cost, problem.refitted(shares, traces, filmings)
        if (cost := problem.cost(shares, filmings)) > before - _GAIN:
            break
    covariance = problem.covariance(shares, filmings)
    spreads = np.sqrt(np.diag(covariance))
    changes, margins = dict[str, float](), {}
    for span, share, spread in zip(spans, shares, spreads, strict=True):
        is_pinned = spread < VAGUE * RANGE_SPREAD
        if is_pinned or abs(share - span.share_of(span.before)) > _NUDGE / 3:
            changes |= span.changes(span.value_at(share))
        if is_pinned:
            margins[span.path] = span.margin(spread)
    return TraceFit(
        changes, margins, list(doubts(spans, covariance, "traces")), {f.trace: f for f in filmings}
    )


class _Problem:
    """Its unknowns are each span's share of its range, and then the figures of each roll."""

    def __init__(self, board: Board, spans: Sequence[Span], goals: Sequence[Goal]) -> None:
        self._board, self._spans, self._goals = board, spans, goals
        self.home = np.array([span.share_of(span.before) for span in spans])
        self._boards: Callable[[tuple[float, ...]], list[Board]] = lru_cache(2)(self._boards_at)

    def board_at(self, shares: tuple[float, ...]) -> Board:
        values: dict[str, float] = {}
        for span, share in zip(self._spans, shares, strict=True):
            values |= span.changes(span.low + share * (span.high - span.low))
        try:
            return self._board.with_values(values)
        except InputError as error:
            raise InputError(
                f"the fit to traces needs narrower ranges: {first_line(error)}"
            ) from None

    def refitted(
        self, shares: _Floats, traces: Sequence[Trace], known: Sequence[Filming | None]
    ) -> tuple[_Floats, list[Filming]]:
        """Look for each trace's launch, and then improve all unknowns together."""
        filmings = list(map(filming_of, traces, self._boards(tuple(shares)), known))

        def split(unknowns: _Floats) -> tuple[_Floats, list[Filming]]:
            rolls = unknowns[len(shares) :].reshape(len(filmings), -1)
            return unknowns[: len(shares)], list(map(Filming.with_roll, filmings, rolls))

        free = np.full(len(filmings) * len(NUDGES), np.inf)
        found = least_misses(
            lambda unknowns: self._misses(*split(unknowns)),
            lambda unknowns: self._slopes(*split(unknowns)),
            first=np.concatenate([shares, *(filming.roll for filming in filmings)]),
            nudges=np.append(0 * shares + _NUDGE, np.tile(NUDGES, len(filmings))),
            bounds=(np.append(0 * shares, -free), np.append(0 * shares + 1, free)),
        )
        return split(found)

    def cost(self, shares: _Floats, filmings: list[Filming]) -> float:
        return float(np.hypot(OUTLIER, self._misses(shares, filmings)).sum())

    def covariance(self, shares: _Floats, filmings: list[Filming]) -> _Floats:
        """Return that of the shares, from the misses' slopes and the ranges as a prior.

        Misses that follow each other along a path say less than so many independent ones.
        """
        weights = []
        for goal, filming, board in zip(
            self._goals, filmings, self._boards(tuple(shares)), strict=True
        ):
            miss = np.subtract(*filming.paths(board))
            alike = np.clip(np.vdot(miss[:-1], miss[1:]).real / np.vdot(miss, miss).real, 0, 0.99)
            variance = np.mean(abs(miss) ** 2) / 2 * (1 + alike) / (1 - alike)
            variance += _JUMP**2 * len(miss) / 2
            weights += [1 / max(variance, 1e-6) / goal.weight] * 2 * len(miss) + [1.0] * PRIORS
        slopes = self._slopes(shares, filmings)
        weighted = slopes.T * np.append(weights, [RANGE_SPREAD**-2] * len(shares))
        return np.asarray(np.linalg.inv(weighted @ slopes)[: len(shares), : len(shares)])

    def _boards_at(self, shares: tuple[float, ...]) -> list[Board]:
        board = self.board_at(shares)
        alike = {goal.measure.experiment: goal for goal in self._goals}
        boards = {key: as_filmed(board, goal) for key, goal in alike.items()}
        return [boards[goal.measure.experiment] for goal in self._goals]

    def _misses(self, shares: _Floats, filmings: list[Filming]) -> _Floats:
        """The last ones hold a value that no trace shows where the designer had it."""
        each = zip(self._goals, filmings, self._boards(tuple(shares)), strict=True)
        misses = (math.sqrt(goal.weight) * filming.misses(board) for goal, filming, board in each)
        return np.concatenate([*misses, shares - self.home])

    def _slopes(self, shares: _Floats, filmings: list[Filming]) -> _Floats:
        from scipy.linalg import block_diag

        here = self._misses(shares, filmings)
        each = zip(self._goals, filmings, self._boards(tuple(shares)), strict=True)
        blocks = [math.sqrt(goal.weight) * filming.slopes(board) for goal, filming, board in each]
        of_rolls = np.pad(block_diag(*blocks), ((0, len(shares)), (0, 0)))
        nudges = np.diag(np.where(shares > 0.5, -_NUDGE, _NUDGE))
        of_spans = [(self._misses(shares + n, filmings) - here) / n.sum() for n in nudges]
        return np.column_stack([*of_spans, of_rolls])
