import joblib
import pytest
import yaml
from helpers import kinds, rig

import murmel_sim as ms
from murmel_sim.common.files.tracks import find_goals
from murmel_sim.render.tables import stops_data
from murmel_sim.render.wording import headline_shares


@pytest.fixture(scope="module")
def from_earth(murmel7):
    return ms.sample_stops(murmel7, flights=10_000, seed=1)


def test_murmel7_meets_its_flight_goals(murmel7):
    goals = yaml.safe_load(find_goals("murmel7")[0].read_text())["goals"]
    of_flights = [goal for goal in goals if not goal["measure"].startswith("game_")]
    result = ms.tune(murmel7, {"goals": of_flights}, 600, generations=0, seed=1)
    # So few flights can only show that a goal is not clearly missed.
    assert [v.goal for v in result.verdicts if v.after.high < v.low or v.after.low > v.high] == []


def test_murmel7_catches_most_and_carries_some_over(from_earth):
    assert 0.55 <= from_earth.caught_first.value <= 0.75
    assert from_earth.carried_over_at_least(2).value >= 0.05
    assert 0.01 <= from_earth.stops_at("m*").value <= 0.05


def test_murmel7_rarely_needs_a_tap_and_loses_no_marble(from_earth):
    assert from_earth.tapped.value <= 0.015
    assert from_earth.escaped.count == 0
    assert sum(share.count for share in from_earth.shares.values()) == 10_000
    assert sum(share.count for share in from_earth.carried_over.values()) == 10_000


def test_murmel7_stops_are_symmetric(from_earth):
    for left, right in [("a1", "a5"), ("a2", "a4"), ("b1", "b6"), ("b3", "b4"), ("m1", "m7")]:
        a, b = from_earth.stops_at(left).count, from_earth.stops_at(right).count
        assert abs(a - b) < 4 * (a + b) ** 0.5


def test_murmel7_hits_push_the_occupant_out(murmel7):
    stops = ms.sample_stops(murmel7, 1000, resting=["a1", "a2", "a3", "a4", "a5"], seed=1)
    assert stops.pushed_out.total == 1000
    assert 0.6 <= stops.pushed_out.value <= 0.95


def test_murmel7_journeys_reach_every_compartment(murmel7):
    stops = ms.sample_stops(murmel7, 1000, journey=True, seed=1)
    assert min(stops.stops_at(name).low for name in murmel7.milky_way) >= 0.03


def test_the_galton_board_fills_from_the_middle():
    stops = ms.sample_stops(ms.load_board("galton"), 1000, seed=1)
    rings = [stops.stops_at(f"bin{4 - k}", f"bin{5 + k}").count for k in range(4)]
    assert rings == sorted(rings, reverse=True)
    assert rings[-1] > 0


def test_flight_k_repeats_flight_k(murmel7):
    setting = {"resting": ["a2", "a2", "a4", "b2"], "seed": 9}
    outcomes = ms.sample_stops(murmel7, 300, jobs=2, **setting)._details.outcomes_at_rest()
    for number in range(0, 300, 7):
        flight, outcome = ms.fly(murmel7, flight=number, **setting), outcomes[number]
        assert (flight.marbles[0].x, flight.marbles[0].y) == pytest.approx((outcome.x, outcome.y))
        assert kinds(flight, marble=0).count("CarriedOver") == outcome.carried_over
        assert ("Pushed" in kinds(flight)) == outcome.pushed_out
        assert kinds(flight).count("Tapped") == outcome.taps


def test_processes_give_what_threads_give():
    board = ms.load_board("single-ramp")
    with joblib.parallel_config(backend="loky"):
        in_processes = ms.sample_stops(board, 600, seed=4, jobs=2)
    assert stops_data(in_processes) == stops_data(ms.sample_stops(board, 600, seed=4, jobs=1))


def test_traffic_is_the_share_that_rolls_over_a_spot():
    board = rig(hand__speed=245, hand__speed_spread=40, floor__rolling_resistance=0.004)
    stops = ms.sample_stops(board, 100, seed=1)
    traffic = stops._details.traffic
    assert 0 < stops.stops_at("end").count < 100
    assert traffic.max() == 1
    assert traffic[len(traffic) // 2].max() == stops.stops_at("end").value
    assert not traffic[:, 0].any()


def test_journeys_that_go_round_in_circles_are_reported():
    uphill = {"ramps.pocket.heading": 180, "ramps.pocket.depth": 6, "hand.speed_spread": 0}
    board = ms.load_board("single-ramp").with_values(
        uphill | {"hand.speed": 150, "hand.aim_spread": 0}
    )
    stops = ms.sample_stops(board, 5, journey=True, seed=1)
    assert ("Journeys that go round in circles", ms.Share(5, 5)) in headline_shares(stops)


def test_progress_counts_up():
    heard = []
    ms.sample_stops(ms.load_board("single-ramp"), 300, progress=lambda *news: heard.append(news))
    assert heard == sorted(heard)
    assert (heard[0], heard[-1]) == ((0, 300), (300, 300))


@pytest.mark.parametrize("arguments", [{"flights": 0}, {"flights": 2.5}, {"flights": 9, "jobs": 0}])
def test_bad_counts(murmel7, arguments):
    with pytest.raises(ms.InputError, match="must be a whole number"):
        ms.sample_stops(murmel7, **arguments)
