import joblib
import pytest
from helpers import kinds, rig

import murmel_sim as ms
from murmel_sim.render.tables.stops import stops_data
from murmel_sim.render.wording import headline_shares


def test_the_galton_board_fills_from_the_middle():
    stops = ms.sample_stops(ms.load_board("galton"), 1000, seed=1)
    rings = [stops.stops_at(f"bin{4 - k}", f"bin{5 + k}").count for k in range(4)]
    assert rings == sorted(rings, reverse=True)
    assert rings[-1] > 0


@pytest.mark.slow
def test_flight_k_repeats_flight_k(flicked):
    setting = {"resting": ["a2", "a2", "a4", "b2"], "seed": 9}
    outcomes = ms.sample_stops(flicked, 300, jobs=2, **setting)._details.outcomes_at_rest()
    for number in range(0, 300, 7):
        flight, outcome = ms.fly(flicked, flight=number, **setting), outcomes[number]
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
        uphill | {"hand.speed": 150, "hand.aim_spread": 0, "ramps.pocket.release": "flick"}
    )
    stops = ms.sample_stops(board, 5, journey=True, seed=1)
    assert ("Journeys that go round in circles", ms.Share(5, 5)) in headline_shares(stops)


def test_progress_counts_up():
    heard = []
    ms.sample_stops(ms.load_board("single-ramp"), 300, progress=lambda *news: heard.append(news))
    assert heard == sorted(heard)
    assert (heard[0], heard[-1]) == ((0, 300), (300, 300))


@pytest.mark.parametrize("arguments", [{"flights": 0}, {"flights": 2.5}, {"flights": 9, "jobs": 0}])
def test_bad_counts(flicked, arguments):
    with pytest.raises(ms.InputError, match="must be a whole number"):
        ms.sample_stops(flicked, **arguments)
