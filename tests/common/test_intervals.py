import math

import numpy as np
import pytest

from murmel_sim import Share
from murmel_sim.common.stats.intervals import mean_of, ratio_of, share_in_groups


# The roots p of (count/total - p)² = 1.96² p (1 - p) / total.
@pytest.mark.parametrize(
    ("count", "total", "low", "high"),
    [
        (81, 263, 0.2553, 0.3662),
        (15, 148, 0.0624, 0.1605),
        (0, 20, 0, 0.1611),
        (1, 29, 0.0061, 0.1718),
    ],
)
def test_wilson_interval(count, total, low, high):
    share = Share(count, total)
    assert (share.low, share.high) == pytest.approx((low, high), abs=5e-5)


def test_rare_is_not_printed_as_never_or_always():
    assert str(Share(1, 100_000)).startswith("0.001%")
    assert str(Share(99_998, 100_000)).startswith("99.998%")
    assert str(Share(0, 0)) == "no cases"


def test_a_ratios_interval():
    """The residuals are ∓1.5, so the standard error is √(4.5 / 2) / 20; t is Cauchy's."""
    assert ratio_of([1, 9], [100, 300]).high * 10 == pytest.approx(
        0.25 + math.tan(0.475 * math.pi) * 0.075
    )


@pytest.mark.parametrize(("count", "t"), [(4, 3.1824), (6, 2.5706), (10, 2.2622), (30, 2.0452)])
def test_a_means_interval_follows_the_table_of_t(count, t):
    mean = mean_of([9, 11] * (count // 2))
    assert (mean.high - 10) * (count - 1) ** 0.5 == pytest.approx(t, abs=5e-5)


@pytest.mark.parametrize("alike", [0.0, 0.3, 1.0])
def test_an_interval_from_groups_covers_the_truth_however_alike_their_cases_are(alike):
    rng, covered, widths = np.random.default_rng(1), 0, []
    for _ in range(3000):
        chances = (1 - alike) * 0.3 + alike * (rng.random(30) < 0.3)
        share = share_in_groups(rng.binomial(20, chances).tolist(), [20] * 30)
        covered += share.low <= 0.3 <= share.high
        widths.append(share.high - share.low)
    assert 0.92 <= covered / 3000 <= 0.985
    spread = np.sqrt(0.3 * 0.7 * (1 + 19 * alike**2) / 600)  # Kish's design effect
    assert np.mean(widths) == pytest.approx(2 * 1.96 * spread, rel=0.1)


def test_a_ratio_s_interval_ends_at_all():
    assert ratio_of([1, 9], [10, 10]).high == 1
