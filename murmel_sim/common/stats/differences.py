"""The difference between two shares, and how many cases it takes to be sure of one."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

_Counts = tuple[NDArray[np.int64], NDArray[np.int64]]  # in each sample: its hits, and its cases

_POWER = 0.8


@dataclass(frozen=True)
class Difference:
    """A ``change`` of a share, with its interval from ``low`` to ``high``.

    >>> print(Difference(0.123, 0.08, 0.166))
    +12.3 points (+8.0 to +16.6)
    """

    change: float
    low: float
    high: float

    @property
    def beyond_chance(self) -> bool:
        return self.low > 0 or self.high < 0

    def __float__(self) -> float:
        return self.change

    def __str__(self) -> str:
        return f"{signed(self.change)} points ({signed(self.low)} to {signed(self.high)})"


def signed(fraction: float) -> str:
    """In percentage points."""
    return f"{100 * fraction:+z.1f}".replace("-", "−") if fraction else "0"


def difference_of(one: _Counts, other: _Counts, comparisons: int) -> Difference:
    """With an interval that holds in 95% of runs for so many comparisons together (Bonferroni).

    Equally many samples are taken in pairs. That is right whether or not they share their luck,
    and where they do, it narrows the interval.
    """
    from scipy.special import stdtrit

    totals = [int(cases.sum()) for _, cases in (one, other)]
    if not all(totals):
        return Difference(math.nan, math.nan, math.nan)
    shares = [
        int(hits.sum()) / total for (hits, _), total in zip((one, other), totals, strict=True)
    ]
    a, b = ((h - s * c) / t for (h, c), s, t in zip((one, other), shares, totals, strict=True))
    change, samples = shares[0] - shares[1], min(len(a), len(b))
    if samples < 2:
        return Difference(change, -1.0, 1.0)
    squares = np.square(a - b).sum() if len(a) == len(b) else np.square(np.r_[a, b]).sum()
    # One case might have gone otherwise, lest samples that agree give no interval.
    error = math.sqrt((squares + min(totals) ** -2) * samples / (samples - 1))
    margin = error * float(stdtrit(samples - 1, 1 - 0.025 / max(comparisons, 1)))
    return Difference(change, max(change - margin, -1.0), min(change + margin, 1.0))


def cases_to_show(gap: float, expected: float, comparisons: int) -> float:
    """So many show a share's gap from the expected one in four runs out of five.

    >>> round(cases_to_show(0.1, 0.5, 1))
    196
    """
    z = NormalDist().inv_cdf(1 - 0.025 / comparisons) + NormalDist().inv_cdf(_POWER)
    return expected * (1 - expected) * (z / gap) ** 2
