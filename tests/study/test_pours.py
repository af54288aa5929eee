"""Pours, on `counter`, whose flip-flops send every marble to a bin that the rules can name."""

import csv
import math
from functools import partial

import numpy as np
import pytest
from helpers import rig

import murmel_sim as ms
from benchmarks.counter import right_pours, shown_counts
from murmel_sim.render.tables.stops import stops_data
from murmel_sim.render.wording import headline_shares, sample_title

# Marble k, from 1, ends at the lever of the lowest bit that is set in k.
BINS = [f"bin{k & -k}" for k in range(1, 9)]


@pytest.fixture(scope="module")
def counter():
    return ms.load_board("counter")


@pytest.fixture(scope="module")
def stops(counter):
    return ms.sample_stops(counter, 3, marbles=8, seed=1)


@pytest.mark.parametrize(("tilt", "every"), [(1, 0.25), (0.9, 0.25), (1.1, 0.25), (1, 2)])
def test_the_counter_shows_the_count_after_each_marble(counter, tilt, every):
    assert right_pours(counter.with_values({"tilt": tilt * counter.tilt}), 3, every) == 3


def test_the_counter_counts_on_from_where_its_levers_stand(counter):
    flight = ms.fly(counter.with_values({"levers.fours.angle": 35}), marbles=5, seed=1)
    assert shown_counts(flight).tolist() == [5, 6, 7, 0, 1]


def test_the_counter_has_no_warnings_and_holds_32_marbles(counter):
    assert not counter.warnings
    assert {marble.state for marble in ms.fly(counter, marbles=32, seed=1).marbles} == {"scored"}


def test_stops_count_every_marble(stops):
    assert (stops.flights, stops.marbles) == (3, 8)
    shares = {name: (share.count, share.total) for name, share in stops.shares.items()}
    assert shares == {name: (3 * BINS.count(name), 24) for name in BINS}
    assert stops.stops_at("bin*").value == stops.carried_over[0].value == 1
    assert stops.points.value == (4 * 1 + 2 * 2 + 4 + 8) / 8
    assert sample_title(stops) == "3 pours of 8 marbles from drop, seed 1"


def test_the_csv_tells_flight_and_marble_apart(stops, counter, tmp_path):
    ms.save(stops, tmp_path / "stops.csv")
    rows = list(csv.DictReader((tmp_path / "stops.csv").read_text().splitlines()))
    assert [(int(row["flight"]), int(row["marble"]), row["place"]) for row in rows] == [
        (flight, marble, place) for flight in range(3) for marble, place in enumerate(BINS)
    ]
    again = ms.fly(counter, marbles=8, seed=1, flight=2)
    ys = [float(row["y_mm"]) for row in rows[16:]]
    assert np.allclose(ys, [marble.y for marble in again.marbles], atol=1e-3)


def test_marbles_that_find_no_room_are_reported_pour_by_pour():
    # In single file, centres lie 16 mm apart from y = 40.5: the third blocks the start.
    lane = {"through": ["top", "end"], "width": 17}
    bin_ = {"at": [0, 20], "points": 1, "length": 20}
    board = ms.load_board(
        {"earth": {"top": {"at": [0, 0]}}, "milky_way": {"end": bin_}, "lanes": [lane]}
    )
    seen = []
    stops = ms.sample_stops(
        board, 2, marbles=100, every=2, seed=1, progress=lambda *done: seen.append(done)
    )
    assert seen == [(0, 2), (1, 2), (2, 2)]
    assert (stops.stops_at("end").count, stops.unlaunched.count) == (6, 194)
    assert stops_data(stops)["unlaunched"] == 194
    assert ("Never launched: start blocked", stops.unlaunched) in headline_shares(stops)


def test_the_pours_are_the_samples_of_an_interval(counter, stops):
    one = ms.sample_stops(counter, 1, marbles=8, seed=1)
    assert (one.stops_at("bin1").low, one.stops_at("bin1").high) == pytest.approx(
        (ms.Share(0.5, 1).low, ms.Share(0.5, 1).high)
    )
    assert math.isnan(one.points.low)
    # Each pour scores alike, though its marbles do not. And a mishap might befall a whole pour.
    assert stops.points.low == stops.points.high
    assert stops.unlaunched.high == pytest.approx(ms.Share(0, 3).high)


def test_a_marble_that_is_caught_and_then_pushed_out_was_not_carried_over():
    board, pushed = ms.load_board("murmel7"), 0
    for number in range(12):
        fly = partial(ms.fly, board, start="earth2", marbles=2, every=8, seed=1, flight=number)
        pour, first = fly(), fly(duration=7.9)
        met = [(e.place, e.outcome, e.cause) for e in pour.why if e.marble == 0]
        assert met[: len(first.why)] == [(e.place, e.outcome, e.cause) for e in first.why]
        seat = first.marbles[0].place
        if seat in board.ramps and pour.marbles[0].place != seat:
            pushed += 1
            at_seat = [e for e in pour.events if e.marble == 0 and getattr(e, "place", "") == seat]
            assert [(type(e), e.by) for e in at_seat] == [(ms.Pushed, 1)]
    stops = ms.sample_stops(board, 12, start="earth2", marbles=2, every=8, seed=1)
    assert stops.pushed_out.count == pushed > 0


def test_what_a_ramp_holds_is_not_measured_on_pours():
    with pytest.raises(ms.InputError, match="not on pours"):
        ms.sample_stops(ms.load_board("single-ramp"), 1, marbles=2, seed=1).holds("pocket")


def test_the_limit_on_flights_counts_marbles():
    with pytest.raises(ms.InputError, match=r"to 200,?000"):
        ms.sample_stops(rig(), 200_001, marbles=500)
