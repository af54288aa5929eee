"""Whether counted and flown stops differ by more than chance."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Some 0.2% of right boards may be said not to fit. With few marbles the approximation below
# lets more through than it aims at, so it aims lower.
_FALSE_ALARMS = 0.0015
_MANY = 20  # With so many marbles expected at a place, its part of G follows chi-squared.

_Floats = NDArray[np.float64]


def misfit(counted: ArrayLike, flown: ArrayLike) -> float:
    """Return the G statistic of two samples of marbles by place, over the most that chance gives.

    Most places expect hardly a marble, and there G strays from the textbook's chi-squared. So
    the limit is that of a scaled chi-squared with G's own mean and variance (Satterthwaite).
    """
    from scipy.special import chdtri

    fewer, more = sorted((np.asarray(counted, float), np.asarray(flown, float)), key=np.sum)
    totals = fewer + more
    fewer, totals, share = fewer[totals > 0], totals[totals > 0], fewer.sum() / totals.sum()
    means, variances = _moments(totals, share)
    # That the number of marbles is fixed takes one degree of freedom away.
    mean, variance = max(means.sum() - 1, 1), max(variances.sum() - 2, 2)
    limit = variance / (2 * mean) * chdtri(2 * mean**2 / variance, _FALSE_ALARMS)
    return float(_parts(fewer, totals, share).sum() / limit)


def _parts(some: _Floats, totals: _Floats, share: float) -> _Floats:
    """Return each place's part of G, if a sample with that share of all marbles has ``some``."""
    from scipy.special import rel_entr

    return 2 * (rel_entr(some, totals * share) + rel_entr(totals - some, totals * (1 - share)))


def _moments(totals: _Floats, share: float) -> tuple[_Floats, _Floats]:
    """Return each part's mean and variance, if chance deals a place's marbles to the samples."""
    from scipy.special import bdtr

    totals = np.minimum(totals, _MANY // share)[:, None]
    some = np.minimum(np.arange(3.0 * _MANY), totals)
    chances = np.diff(bdtr(some, totals.astype(int), share), prepend=0)
    parts = _parts(some, totals, share)
    means = (chances * parts).sum(axis=1)
    return means, (chances * parts**2).sum(axis=1) - means**2
