"""What a marble is worth where it lies: the points that it may score, less the wait for dice."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from murmel_sim.game.forecast import Forecast, forecast_of
from murmel_sim.game.situation import Marble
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

    def left_after_wait(ramp: str, color: str) -> float:
        if ramp in state.mismatched:
            return _TRAPPED
        return {"black": _BLACK, "gold": _GOLD, marble.color: FREE}.get(color, PAID)

    missing = board.rules.points_to_win - state.scores[marble.seat]
    gains = (marble.worth(part.points) for part in board.milky_way.values())
    return _solved(
        forecast_of(board, state.levers),
        tuple(name for name, start in board.earth.items() if start.color in (None, marble.color)),
        tuple((ramp, left_after_wait(ramp, color)) for ramp, color in state.ramp_colors.items()),
        tuple(
            (name, missing + _WIN_BONUS if gain >= missing else gain)
            for name, gain in zip(board.milky_way, gains, strict=True)
        ),
    )


@lru_cache(maxsize=4096)
def _solved(
    forecast: Forecast,
    lanes: tuple[str, ...],
    ramps: tuple[tuple[str, float], ...],
    compartments: tuple[tuple[str, float], ...],
) -> Worths:
    """Solve for each ramp's worth: that of the flights from it, less the wait."""
    index = {name: k for k, (name, _) in enumerate([*ramps, *compartments])}

    def stops(origin: str) -> np.ndarray:
        shares = np.zeros(len(index))
        for route, share in forecast.routes(origin).items():
            if route[-1]:
                shares[index[route[-1]]] += share
        return shares

    system = np.identity(len(index))
    for row, (ramp, left) in enumerate(ramps):
        system[row] -= left * stops(ramp)
    values = np.linalg.solve(system, [0.0] * len(ramps) + [gain for _, gain in compartments])
    # Rounded, so that another linear algebra library breaks ties in the same way.
    result: dict[str | None, float] = dict(zip(index, values.round(9).tolist(), strict=True))
    result[None] = round(PAID * max(float(stops(lane) @ values) for lane in lanes), 9)
    return result
