"""Shares and means, with their confidence intervals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import NormalDist, fmean

Z_95 = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Share:
    """``count`` out of ``total``, with Wilson's 95% interval from ``low`` to ``high``.

    >>> print(Share(81, 263))
    30.8% (25.5–36.6%)
    """

    count: float  # whole, unless wins were shared
    total: int
    # Where the cases are not independent: how many independent ones they are worth.
    _worth: float | None = field(default=None, kw_only=True, repr=False, compare=False)

    @property
    def value(self) -> float:
        return self.count / self.total if self.total else math.nan

    @property
    def low(self) -> float:
        return self._bound(-1) if self.count else 0.0

    @property
    def high(self) -> float:
        return self._bound(1) if self.count < self.total else 1.0

    def _bound(self, side: int) -> float:
        total = self._worth or self.total
        count = self.value * total
        spread = Z_95 * math.sqrt(count * (1 - self.value) + Z_95**2 / 4)
        return (count + Z_95**2 / 2 + side * spread) / (total + Z_95**2)

    def __float__(self) -> float:
        return self.value

    def __format__(self, spec: str) -> str:
        """
        >>> f"{Share(1, 8):.1%}"
        '12.5%'
        """
        return format(self.value, spec) if spec else str(self)

    def __str__(self) -> str:
        return f"{percent(self.value)}% ({interval_text(self)}%)" if self.total else "no cases"


@dataclass(frozen=True)
class Mean:
    """A mean ``value``, with its 95% interval from ``low`` to ``high`` by Student's t.

    >>> print(mean_of([2, 4, 4, 4, 5, 5, 7, 9]))
    5.00 (3.21–6.79)
    """

    value: float
    low: float
    high: float

    def __float__(self) -> float:
        return self.value

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else str(self)

    def __str__(self) -> str:
        digits = 2 if abs(self.value) < 10 else 1
        value, low, high = (f"{x:.{digits}f}" for x in (self.value, self.low, self.high))
        return value if math.isnan(self.low) else f"{value} ({low}–{high})"


def mean_of(values: Sequence[float], least: float = 0.0) -> Mean:
    """Return the mean and its interval, neither below ``least``. One value has no interval."""
    from scipy.special import stdtrit

    mean = max(fmean(values), least)
    if len(values) == 1:
        return Mean(mean, math.nan, math.nan)
    variance = math.fsum((value - mean) ** 2 for value in values) / (len(values) - 1)
    margin = float(stdtrit(len(values) - 1, 0.975)) * math.sqrt(variance / len(values))
    return Mean(mean, max(mean - margin, least), mean + margin)


def ratio_of(parts: Sequence[float], wholes: Sequence[float]) -> Mean:
    """All parts over all wholes. The interval, by the delta method, takes each pair as one case.

    >>> ratio_of([1, 9], [10, 30]).value
    0.25
    """
    mean = mean_in_groups(parts, wholes)
    return replace(mean, high=1.0) if mean.high > 1 else mean


def mean_in_groups(sums: Sequence[float], sizes: Sequence[float], least: float = 0.0) -> Mean:
    if not any(sizes):
        return Mean(math.nan, math.nan, math.nan)
    mean, size = sum(sums) / sum(sizes), fmean(sizes)
    return mean_of([mean + (s - mean * n) / size for s, n in zip(sums, sizes, strict=True)], least)


def share_in_groups(counts: Sequence[int], totals: Sequence[int]) -> Share:
    """All counts out of all totals, where the groups are independent but their cases are not.

    Wilson's interval gets the number of cases that would spread as the groups do (Kish's design
    effect), and at least the number of groups.

    >>> print(share_in_groups([0, 50, 0, 50], [50] * 4), Share(2, 4))
    50.0% (15.0–85.0%) 50.0% (15.0–85.0%)
    """
    from scipy.special import stdtrit

    count, total, groups = sum(counts), sum(totals), sum(map(bool, totals))
    if groups < 2:
        return Share(count, total, _worth=groups)
    share = count / total
    # The 1 is a case that might have gone otherwise, lest groups that agree give no interval.
    squares = 1 + math.fsum((c - share * t) ** 2 for c, t in zip(counts, totals, strict=True))
    variance = squares / total**2 * groups / (groups - 1)
    worth = share * (1 - share) / variance * (Z_95 / float(stdtrit(groups - 1, 0.975))) ** 2
    return Share(count, total, _worth=max(worth, groups))


def differs(share: Share, expected: float, comparisons: int = 1) -> bool:
    """Whether the gap is more than chance at the 5% level, if so many shares are looked at."""
    z = NormalDist().inv_cdf(1 - 0.025 / comparisons)
    spread = math.sqrt(share.total * expected * (1 - expected))
    return abs(share.count - share.total * expected) > z * spread + 0.5


def percent(fraction: float) -> str:
    """One decimal, or more where that would make 'rarely' read as never or always."""
    value = 100 * fraction
    margin = min(value, 100 - value)
    if not margin > 0:
        return f"{value:.0f}"
    return f"{value:.{max(1, -math.floor(math.log10(margin)))}f}"


def interval_text(share: Share) -> str:
    return f"{percent(share.low)}–{percent(share.high)}"


def figure_data(figure: Share | Mean) -> dict[str, float | None] | None:
    """A figure as JSON has it, or None where there is none."""
    ends = {key: finite(getattr(figure, key)) for key in ("value", "low", "high")}
    return None if math.isnan(figure.value) else ends


def finite(number: float) -> float | None:
    return round(number, 8) if math.isfinite(number) else None
