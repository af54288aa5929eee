"""What colours and other values do to a game, estimated from the games on all boards of a search.

A candidate's own few games leave its wins uncertain by ten points, and goals are about two or
three. But each game also tells something of the other candidates: what it is worth to have a
certain ramp in one's colour, or two ramps in a row. Ridge regressions on the knobs pool all that.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.board import Board
from murmel_sim.board.layout import next_places
from murmel_sim.common.stats.intervals import Share
from murmel_sim.common.tabletop.players import PLAYER_COLORS
from murmel_sim.study.balance import Balance
from murmel_sim.study.tuning.checkpoint import Tried
from murmel_sim.study.tuning.goals import Goal
from murmel_sim.study.tuning.knobs import Knobs, SearchPoint

_Array = NDArray[np.float64]

_PLAYERS = len(PLAYER_COLORS)
# What is expected before any game, as standard deviations of a share of wins.
_LEAD = 0.02  # of a colour or a seat
_EFFECT = 0.03  # of one ramp's colour, or of another value across its range
_PAIR_EFFECT = 0.015  # of having two neighbouring ramps
_LEAST_SIGNAL = 0.05  # of another figure's variance from board to board


def _wins_of_color(number: int, games: Balance) -> Share:
    return games.wins_by_color.get(PLAYER_COLORS[number], Share(0, 0))


def _wins_of_seat(number: int, games: Balance) -> Share:
    return [*games.wins_by_seat, *[Share(0, 0)] * _PLAYERS][number]


_WINS = {"game_unfairness": _wins_of_color, "game_seat_unfairness": _wins_of_seat}


def is_about_wins(goal: Goal) -> bool:
    return goal.is_about_games and goal.measure.name in _WINS


def wins_behind(goals: Sequence[Goal]) -> list[Goal]:
    """For each goal about wins in turn, stand-ins whose figures are each colour's or seat's."""
    return [
        replace(goal, measure=replace(goal.measure, read=partial(_WINS[goal.measure.name], k)))
        for goal in filter(is_about_wins, goals)
        for k in range(_PLAYERS)
    ]


class Causes:
    """What may change a game, as numbers for each point."""

    def __init__(self, board: Board, knobs: Knobs) -> None:
        self._knobs, slots = knobs, knobs.slots
        self._colored = [k for k, slot in enumerate(slots) if slot.is_color]
        self._others = [k for k, slot in enumerate(slots) if not slot.is_color]
        # A slot's last value is the designer's, for which the pick is -1.
        values = [(*slot.options, slot.before) for slot in slots]
        self._tables = [
            np.array([[v == c for c in (PLAYER_COLORS if s.is_color else s.options)] for v in own])
            for s, own in zip(slots, values, strict=True)
        ]
        numbers = {slots[k].place: n for n, k in enumerate(self._colored)}
        pairs = [(numbers[a], numbers[b]) for a, b in _neighbours(board) if {a, b} <= set(numbers)]
        self._pairs = np.reshape(pairs, (-1, 2)).astype(int)

    def of(self, points: Sequence[SearchPoint | None]) -> tuple[_Array, _Array, _Array]:
        """Return the values besides colours; each colour's places; and its pairs of neighbours."""
        home = SearchPoint(self._knobs.home, (-1,) * len(self._tables))
        shares = np.array([(point or home).shares for point in points]) - 0.5
        picks = np.array([(point or home).picks for point in points], int)
        values = np.hstack([shares, *(self._tables[k][picks[:, k]] / 2 for k in self._others)])
        owned = np.zeros((len(points), _PLAYERS, len(self._colored)))
        for column, k in enumerate(self._colored):
            owned[..., column] = self._tables[k][picks[:, k]]
        return values, owned, owned[..., self._pairs[:, 0]] * owned[..., self._pairs[:, 1]]


class GameModel:
    """A regression for each goal about games."""

    def __init__(self, causes: Causes, goals: Sequence[Goal], boards: Sequence[Tried]) -> None:
        self._causes, self._goals = causes, goals
        self._games = np.array([board.games for board in boards])
        known = causes.of([board.point for board in boards])
        self._fits = {
            column: self._fit_wins(column, known, boards)
            if is_about_wins(goal)
            else self._fit_figure(column, known, boards)
            for column, goal in enumerate(goals)
            if goal.is_about_games
        }

    def figures(self, points: Sequence[SearchPoint | None]) -> _Array:
        """Return a row for each point, with each goal's figure; NaN for those about flights."""
        causes, figures = self._causes.of(points), np.full((len(points), len(self._goals)), np.nan)
        for column, (effects, rest) in self._fits.items():
            if is_about_wins(goal := self._goals[column]):
                leads = _of_wins(goal, *causes) @ effects
                figures[:, column] = np.abs(leads * rest).max(axis=1)
            else:
                figures[:, column] = _of_figure(*causes) @ effects + rest
        return figures

    def _fit_wins(
        self, column: int, known: tuple[_Array, ...], boards: Sequence[Tried]
    ) -> tuple[_Array, _Array]:
        """Return the effects, and which colours or seats take part."""
        goal, first = self._goals[column], len(wins_behind(self._goals[:column]))
        wins = np.array([board.wins[first : first + _PLAYERS] for board in boards])
        has_played = ~np.isnan(wins)
        even = 1 / (goal.measure.players or has_played.sum(axis=1, keepdims=True).clip(2))
        precision = np.sqrt(self._games[:, None] / (even * (1 - even))) * has_played
        rows = (_of_wins(goal, *known) * precision[..., None]).reshape(wins.size, -1)
        leads = np.nan_to_num(wins - even) * precision
        return _ridge(rows, leads.ravel()), has_played.any(axis=0).astype(float)

    def _fit_figure(
        self, column: int, known: tuple[_Array, ...], boards: Sequence[Tried]
    ) -> tuple[_Array, _Array]:
        """Return the effects and the intercept. What chance does not explain, the causes share."""
        figures, errors = np.array([(b.figures[column], b.errors[column]) for b in boards]).T
        is_known, rows = ~np.isnan(figures + errors), _of_figure(*known)
        if not is_known.any():
            return np.zeros(rows.shape[1]), np.zeros(())
        rows, figures, games = rows[is_known], figures[is_known], self._games[is_known]
        noise = np.maximum(np.mean(errors[is_known] ** 2 * games) / games, 1e-12)
        signal = max(figures.var() - noise.mean(), _LEAST_SIGNAL * figures.var())
        prior = np.sqrt(signal / (rows.var(axis=0).sum() or 1))
        middle, mean = (np.average(each, axis=0, weights=games) for each in (rows, figures))
        precision = noise**-0.5
        scaled = prior * (rows - middle) * precision[:, None]
        effects = prior * _ridge(scaled, (figures - mean) * precision)
        return effects, mean - middle @ effects


def _ridge(rows: _Array, figures: _Array) -> _Array:
    """Return the likeliest effects, if they and the figures' errors have a variance of 1."""
    return np.asarray(np.linalg.solve(rows.T @ rows + np.identity(rows.shape[1]), rows.T @ figures))


def _of_wins(goal: Goal, values: _Array, owned: _Array, pairs: _Array) -> _Array:
    """Return for each point a row for each colour or seat, of what may put it ahead."""
    common = np.hstack([np.full((len(values), 1), _LEAD), _EFFECT * values])
    causes = [np.kron(np.identity(_PLAYERS), common[:, None])]
    if goal.measure.name == "game_unfairness":
        causes += [_EFFECT * owned, _PAIR_EFFECT * pairs]
    rows = np.concatenate(causes, axis=2)
    return np.asarray(rows - rows.mean(axis=1, keepdims=True))  # What one gains, the others lose.


def _of_figure(values: _Array, owned: _Array, pairs: _Array) -> _Array:
    """To the game as a whole, it matters only which neighbours are of one colour."""
    return np.hstack([values, pairs.sum(axis=1)])


def _neighbours(board: Board) -> list[tuple[str, str]]:
    """Return places that follow each other, and those that one place or Earth leads to."""
    following = next_places(board)
    first = sorted({place for start in board.earth for place in following.get(start, ())})
    pairs = [(here, after) for here, later in following.items() for after in later]
    pairs += [pair for later in (first, *following.values()) for pair in combinations(later, 2)]
    return sorted({(min(pair), max(pair)) for pair in pairs})
