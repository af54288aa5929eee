"""What a board should do, and how far a figure is from that."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from murmel_sim.common.files.wording import counted
from murmel_sim.common.stats.intervals import percent
from murmel_sim.study.calibration.count_fit import misfit_of
from murmel_sim.study.calibration.filming import allowed_miss
from murmel_sim.study.calibration.readings import Readings
from murmel_sim.study.calibration.traces import Trace
from murmel_sim.study.measures import NO_FIGURE, Estimate, Launches, Measure

# The search aims this far inside a bound, in units of one flight's standard deviation.
_MARGIN = 0.06
_MOST_MISS = 1000.0


@dataclass(frozen=True)
class Goal:
    """Bounds on a measure. With ``offset``, on a board whose path is built off by that amount.

    With ``counts``, the measure is their misfit: 1 or less is what chance explains. With a
    ``trace``, it is the mm by which the simulated path misses that, and is never read from stops.
    """

    measure: Measure
    low: float
    high: float
    weight: float = 1.0
    builds: bool = True  # unless the file says that it need hold only as drawn
    offset: tuple[str, float] | None = None
    counts: Mapping[str, float] | None = None
    trace: Trace | None = None

    def is_met(self, value: float) -> bool:
        return self.low - 1e-12 <= value <= self.high + 1e-12

    def miss(self, value: float) -> float:
        """Return how far the value lies beyond the bounds; it is negative within them."""
        return max(self.low - value, value - self.high)

    def loss(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return each penalty, which fades inside the bounds and grows linearly outside."""
        known, loss = np.nan_to_num(values), np.zeros(len(values))
        if self.counts:
            loss = 20 * known
        else:
            for miss, bound in [(known - self.high, self.high), (self.low - known, self.low)]:
                if math.isfinite(bound):
                    loss += np.logaddexp(0, 2 * (miss / self._margin(bound) + 0.5))
        return self.weight * np.where(np.isnan(values), _MOST_MISS, loss)

    def is_safe(self, figure: Estimate) -> bool:
        """Whether the goal is met so clearly that fresh seeds will nearly always meet it too."""
        ends = [figure.value] if math.isnan(figure.low) else [figure.low, figure.high]
        return not self.counts and all(map(self.is_met, ends))

    def is_clear(self, figure: Estimate) -> bool:
        """Whether it is met or missed by more than chance."""
        return self.is_safe(figure) or figure.high < self.low or figure.low > self.high

    def with_values(self, values: Mapping[str, object]) -> "Goal":
        return replace(self, measure=replace(self.measure, values=values))

    def variants(self, offsets: Mapping[str, float]) -> list["Goal"]:
        shifts = [(path, sign * amount) for path, amount in offsets.items() for sign in (-1, 1)]
        return [self, *(replace(self, offset=shift) for shift in shifts if shift[1])]

    def told(self, value: float) -> str:
        is_percent = self.measure.is_share and 0 <= value <= 1
        return f"{percent(value).removesuffix('.0')}%" if is_percent else f"{value:g}"

    @property
    def is_about_games(self) -> bool:
        return self.measure.launches is None

    @property
    def is_for_builds(self) -> bool:
        """Whether `tune` wants it to hold in builds too. One with an offset is off already."""
        is_other = self.is_about_games or self.counts or self.trace or self.offset
        return self.builds and self.weight > 0 and not is_other

    @property
    def bounds(self) -> str:
        low, high = self.told(self.low), self.told(self.high)
        if math.isinf(self.low) or math.isinf(self.high):
            return f"at most {high}" if math.isinf(self.low) else f"at least {low}"
        return f"{low} to {high}"

    @property
    def label(self) -> str:
        return f"{self}: {self.bounds}"

    def __str__(self) -> str:
        offset = f", {self.offset[0]} {self.offset[1]:+g}" if self.offset else ""
        return f"{self.measure}{offset}"

    def _margin(self, bound: float) -> float:
        if self.measure.is_share or (callable(self.measure.origin) and 0 < bound < 1):
            spread = math.sqrt(max(bound * (1 - bound), 0.005) / self.measure.rests_on)
        else:
            spread = max(abs(bound) / 2, 0.1)
        return min(_MARGIN * spread, (self.high - self.low) / 4)


def goal_for_counts(
    name: str, counts: Mapping[str, float], launches: Launches, weight: float
) -> Goal:
    label = f"misfit of {counted(round(sum(counts.values())), 'marble')} in {name}"
    measure = Measure(label, partial(misfit_of, counts), launches, is_share=False, origin=counts)
    return Goal(measure, -math.inf, 1.0, weight, counts=counts)


def goal_for_trace(trace: Trace, weight: float) -> Goal:
    measure = Measure(f"mm off {trace.name}", lambda _: NO_FIGURE, Launches(), False, trace)
    return Goal(measure, -math.inf, allowed_miss(trace), weight, trace=trace)


def goal_for_readings(readings: Readings, value: float, margin: float) -> Goal:
    """Its figure is the board's own value."""
    label = f"{readings.path} by {counted(len(readings.lengths), readings.noun)}"
    measure = Measure(label, lambda _: NO_FIGURE, Launches(), False, readings)
    return Goal(measure, round(max(value - margin, 0), 3), round(value + margin, 3))
