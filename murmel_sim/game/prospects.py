"""What a marble is worth where it lies: the points that it may score, less the wait for dice."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.board import Board
from murmel_sim.game.forecast import Forecast, forecast_of
from murmel_sim.game.situation import Marble, ramps_after
from murmel_sim.game.state import GameState

# What is left of a marble's worth after the wait for a start.
PAID = 0.8
FREE = 0.95
_BLACK = 0.85
_GOLD = 0.75
_TRAPPED = 0.35  # M9: until it is pushed out
# Points beyond the last are of no use, but the last is worth more than another.
_WIN_BONUS = 1.5

Worths = Mapping[str | None, float]


def worths(state: GameState, marble: Marble) -> Worths:
    """Return the marble's worth in each ramp and compartment, and in the base (None)."""
    board = state.board
    missing = board.rules.points_to_win - state.scores[marble.seat]
    forecast = forecast_of(board, state.levers)
    return _solved(board, forecast, state._exchanges, marble.color, marble.worth(1), missing)


@lru_cache(maxsize=8192)
def _solved(
    board: Board,
    forecast: Forecast,
    exchanges: tuple[tuple[str, str], ...],
    color: str,
    multiplier: int,
    missing: int,
) -> Worths:
    """Solve for each ramp's worth: that of the flights from it, less the wait."""
    colors, mismatched = ramps_after(board, exchanges)
    after_wait = {"black": _BLACK, "gold": _GOLD, color: FREE}
    left = [_TRAPPED if r in mismatched else after_wait.get(colors[r], PAID) for r in board.ramps]
    points = (multiplier * part.points for part in board.milky_way.values())
    gains = [missing + _WIN_BONUS if gain >= missing else gain for gain in points]

    ends = (*board.ramps, *board.milky_way)
    system = np.identity(len(ends))
    system[: len(left)] -= np.reshape(left, (-1, 1)) * _stops(forecast, tuple(board.ramps), ends)
    values = np.linalg.solve(system, [0.0] * len(left) + gains)
    lanes = tuple(name for name, start in board.earth.items() if start.color in (None, color))
    # Rounded, so that another linear algebra library breaks ties in the same way.
    result: dict[str | None, float] = dict(zip(ends, values.round(9).tolist(), strict=True))
    result[None] = round(PAID * float(max(_stops(forecast, lanes, ends) @ values)), 9)
    return result


@lru_cache(maxsize=1024)
def _stops(
    forecast: Forecast, origins: tuple[str, ...], ends: tuple[str, ...]
) -> NDArray[np.float64]:
    """Return a row for each origin, with the share of its flights that stop at each end."""
    shares = np.zeros((len(origins), len(ends)))
    for row, origin in zip(shares, origins, strict=True):
        for route, share in forecast.routes(origin).items():
            if route[-1]:
                row[ends.index(route[-1])] += share
    return shares
