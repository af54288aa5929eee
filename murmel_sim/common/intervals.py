"""Shares with their confidence intervals."""

import math
from dataclasses import dataclass
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Share:
    """``count`` out of ``total``, with Wilson's 95% interval from ``low`` to ``high``.

    >>> print(Share(81, 263))
    30.8% (25.5–36.6%)
    """

    count: int
    total: int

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
        spread = _Z * math.sqrt(self.count * (1 - self.value) + _Z**2 / 4)
        return (self.count + _Z**2 / 2 + side * spread) / (self.total + _Z**2)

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


def percent(fraction: float) -> str:
    """One decimal, or more where that would make 'rarely' read as never or always."""
    value = 100 * fraction
    margin = min(value, 100 - value)
    if margin == 0:
        return f"{value:.0f}"
    return f"{value:.{max(1, -math.floor(math.log10(margin)))}f}"


def interval_text(share: Share) -> str:
    return f"{percent(share.low)}–{percent(share.high)}"
