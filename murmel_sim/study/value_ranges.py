"""A number that a search or a fit may change, and how finely a workshop can make it."""

import math
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from murmel_sim.board.board import Board, numbers_at
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.stats.intervals import Z_95
from murmel_sim.game.like_boards import changes_flights

# By the end of a value's path; the first match counts. Other lengths and angles go by tenths.
_STEPS = {
    "depth": 0.05,
    "stretch.x": 0.005,
    "stretch.y": 0.005,
    "bounce": 0.01,
    "friction": 0.01,
    "rolling_resistance": 0.0002,
    "speed": 1.0,
    "speed_spread": 1.0,
    "": 0.1,
}
_FEWEST_STEPS = 4
_MIRRORED = (".x", "heading")


@dataclass(frozen=True)
class ValueRange:
    path: str
    low: float
    high: float
    step: float
    mirror: str | None
    before: float  # the mean, if the pattern's matches differ
    changes_flights: bool

    def margin(self, spread: float) -> float:
        """Return the 95% margin of a rounded value, from its spread as a share of the range."""
        return math.hypot(Z_95 * spread * (self.high - self.low), self.step)

    def value_at(self, share: float) -> float:
        """Return the value at this share of the range, rounded to a whole step."""
        first, last = (
            math.ceil(self.low / self.step - 1e-9),
            math.floor(self.high / self.step + 1e-9),
        )
        steps = round((self.low + share * (self.high - self.low)) / self.step)
        return round(min(max(steps, first), last) * self.step, 10)

    def share_of(self, value: float) -> float:
        return min(max((value - self.low) / (self.high - self.low), 0.0), 1.0)

    def changes(self, value: float) -> dict[str, float]:
        return {self.path: value, **mirrored(self.mirror, value)}


def mirrored(path: str | None, value: Any) -> dict[str, Any]:
    """Return the change that keeps a board symmetric, if there is a path to mirror to."""
    if path is None:
        return {}
    is_negated = path.casefold().endswith(_MIRRORED) and path.casefold() != "stretch.x"
    return {path: -value if is_negated and isinstance(value, int | float) else value}


def range_of(
    board: Board, path: str, between: tuple[float, float], step: float | None, mirror: str | None
) -> ValueRange:
    values, (low, high) = numbers_at(board, path), between
    if step is None and all(isinstance(value, int) for value in values.values()):
        step = 1.0
    elif step is None:
        step = next(size for end, size in _STEPS.items() if next(iter(values)).endswith(end))
        while high - low < _FEWEST_STEPS * step and step > 1e-8:
            step /= 10
    if math.floor(high / step + 1e-9) < math.ceil(low / step - 1e-9):
        raise InputError(f"no multiple of the step {step:g} lies between {low:g} and {high:g}")
    is_felt = any(map(changes_flights, values))
    return ValueRange(path, low, high, step, mirror, fmean(values.values()), is_felt)
