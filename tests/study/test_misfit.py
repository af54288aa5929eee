"""How often counts reject a board. The long run is benchmarks/calibration.py."""

from types import SimpleNamespace

import numpy as np
import pytest
from helpers import FLICKED

import murmel_sim as ms
from murmel_sim.study.calibration.count_fit import stop_counts
from murmel_sim.study.measures import Launches
from murmel_sim.study.tuning.goals import goal_for_counts

FLIGHTS = 6000


def stops_with(bounce_off):
    board = ms.load_board(FLICKED)
    built = board.with_values({"wall.bounce": board.value("wall.bounce") + bounce_off})
    return stop_counts(ms.sample_stops(built, 2000, seed=1, jobs=1))


@pytest.fixture(scope="module")
def right():
    return stops_with(0)


def misfit(counted, flown):
    flights = sum(flown.values())
    shares = {place: ms.Share(n, flights) for place, n in flown.items() if place}
    goal = goal_for_counts("c.csv", counted, Launches(), 1)
    return goal.measure.read(SimpleNamespace(shares=shares, flights=flights)).value


def rejections(real, drawn, marbles, runs):
    rng = np.random.default_rng(1)

    def sample(stops, size):
        shares = np.array(list(stops.values())) / sum(stops.values())
        return dict(zip(stops, rng.multinomial(size, shares).tolist(), strict=True))

    return sum(misfit(sample(real, marbles), sample(drawn, FLIGHTS)) > 1 for _ in range(runs))


@pytest.mark.parametrize("marbles", [20, 100, 200, 2000])
def test_a_right_board_is_seldom_rejected(right, marbles):
    """At 0.2%, 1,000 runs give 2 false alarms, and more than 8 only once in 4,000 times."""
    assert rejections(right, right, marbles, 1000) <= 8


@pytest.mark.parametrize("bounce_off", [-0.15, 0.15])
def test_a_wrong_wall_bounce_is_found(right, bounce_off):
    assert rejections(stops_with(bounce_off), right, 400, 200) >= 180


def test_with_many_marbles_the_limit_is_the_textbooks():
    """G of this table is 4000 (0.6 ln 1.2 + 0.4 ln 0.8); chance exceeds 3.1747² in 0.15%."""
    figure = misfit({"a": 600, "b": 400}, {"a": 400, "b": 600})
    assert figure == pytest.approx(80.542 / 3.1747**2, rel=0.06)


def test_where_all_marbles_stop_alike_the_misfit_is_not_below_zero():
    for marbles in range(1, 200):
        assert f"{misfit({'a': marbles}, {'a': 600}):.2f}" == "0.00"
