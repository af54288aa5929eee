"""How fair each board of a search is, estimated from the games on all of them.

A candidate's own few games leave its wins uncertain by ten points, and goals are about two or
three. But each game also tells something of the other candidates: what it is worth to have a
certain ramp in one's colour, say. A ridge regression of the wins on the knobs pools all that.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from murmel_sim.common.stats.intervals import Share
from murmel_sim.common.tabletop.players import PLAYER_COLORS
from murmel_sim.study.balance import Balance
from murmel_sim.study.measures import Measure
from murmel_sim.study.tuning.checkpoint import Tried
from murmel_sim.study.tuning.knobs import Knobs, Point

_PLAYERS = len(PLAYER_COLORS)
# For each measure of unfairness, its columns of `Tried.wins`.
WIN_COLUMNS = {
    "game_unfairness": slice(0, _PLAYERS),
    "game_seat_unfairness": slice(_PLAYERS, 2 * _PLAYERS),
}
# What is expected before any game, as standard deviations of a share of wins.
_LEAD = 0.05  # of a colour or a seat
_EFFECT = 0.025  # of one ramp's colour, or of another value across its range


def _wins_of(column: int, games: Balance) -> Share:
    by_color = [games.wins_by_color.get(color, Share(0, 0)) for color in PLAYER_COLORS]
    return [*by_color, *games.wins_by_seat, *[Share(0, 0)] * _PLAYERS][column]


WINS = [Measure("wins", partial(_wins_of, k), None, True) for k in range(2 * _PLAYERS)]


def pooled_unfairness(measure: str, knobs: Knobs, boards: Sequence[Tried]) -> list[float]:
    """Return each board's largest gap from even wins, or NaN if it could not be played."""
    wins = np.array([board.wins[WIN_COLUMNS[measure]] for board in boards])
    has_played = ~np.isnan(wins)
    even = 1 / has_played.sum(axis=1, keepdims=True).clip(2)
    by_color = measure == "game_unfairness"
    causes = np.array([_causes(knobs, board.point, by_color) for board in boards])
    games = np.array([[board.games] for board in boards])
    # Rows are scaled by their standard errors, and causes by their expected effects.
    scale = np.sqrt(games / (even * (1 - even))) * has_played
    rows = (causes * scale[..., None]).reshape(wins.size, -1)
    leads = (np.nan_to_num(wins - even) * scale).ravel()
    effects = np.linalg.solve(rows.T @ rows + np.identity(rows.shape[1]), rows.T @ leads)
    gaps = (np.abs(causes @ effects) * has_played).max(axis=1)
    return list(map(float, np.where(has_played.any(axis=1), gaps, np.nan)))


def _causes(knobs: Knobs, point: Point | None, by_color: bool) -> NDArray[np.float64]:
    """Return a row for each colour or seat, of what may put it ahead of the others."""
    values = [s.options[point.picks[k]] if point else s.before for k, s in enumerate(knobs.slots)]
    owned, common = [], [share - 0.5 for share in (point.shares if point else knobs.home)]
    for slot, value in zip(knobs.slots, values, strict=True):
        if not slot.is_color:
            common += [(value == option) / 2 for option in slot.options]
        elif by_color:
            owned.append([value == color for color in PLAYER_COLORS])
    own_effects = np.kron(np.identity(_PLAYERS), [_LEAD, *(_EFFECT * x for x in common)])
    causes = np.hstack([own_effects, _EFFECT * np.reshape(owned, (-1, _PLAYERS)).T])
    return np.asarray(causes - causes.mean(axis=0))  # What one gains, the others lose.
