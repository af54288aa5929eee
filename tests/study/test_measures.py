"""Measures, against the events of the same flights."""

import pytest
from helpers import CHOICE, ELBOW, rig

import murmel_sim as ms

FLIGHTS = 60


@pytest.fixture(scope="module")
def flights(starter):
    return [ms.fly(starter, seed=3, flight=k) for k in range(FLIGHTS)]


def carried(flight):
    return [event.place for event in flight.events if isinstance(event, ms.CarriedOver)]


@pytest.mark.parametrize(
    ("name", "holds_for"),
    [
        ("caught_first", lambda f: not carried(f)),
        ("Carried over: 2", lambda f: len(carried(f)) >= 2),
        ("stops_at:A1+b*", lambda f: f.marbles[0].place[0] == "b" or f.marbles[0].place == "a1"),
        ("passes:a2+a3", lambda f: bool({"a2", "a3"} & set(carried(f)))),
    ],
)
def test_a_share(starter, flights, name, holds_for):
    expected = sum(map(holds_for, flights))
    assert 0 < expected < FLIGHTS
    assert ms.measure(starter, name, FLIGHTS, seed=3) == ms.Share(expected, FLIGHTS)


def test_holds(starter, flights):
    stayed = sum(f.marbles[0].place[0] == "a" for f in flights)
    entered = stayed + sum(place[0] == "a" for f in flights for place in carried(f))
    assert ms.measure(starter, "holds:a*", FLIGHTS, seed=3) == ms.Share(stayed, entered)
    assert ms.measure(starter, "holds:a1", 8, resting=["a1"]).total == 0


def test_seconds(starter, flights):
    mean = sum(flight.duration for flight in flights) / FLIGHTS
    assert ms.measure(starter, "seconds", FLIGHTS, seed=3).value == pytest.approx(mean)


def test_points_may_be_negative():
    board = rig(hand__speed=400, milky_way__end__points=-2, floor__rolling_resistance=0.004)
    assert ms.measure(board, "points", 3).value == -2


def test_junctions_and_named_lanes_are_passed():
    stops = ms.sample_stops(ms.load_board(ELBOW), 100, seed=1)
    assert stops.passes("knee").count == 100 - stops.stops_at("first").count
    board = ms.load_board("serpentine").with_values({"lanes.3.name": "east", "ramps.*.depth": 1})
    stops = ms.sample_stops(board, 40, journey=True, seed=1)
    assert 0 < stops.passes("east").count == stops.stops_at("right").count < 40


def test_pushed_out_fills_the_first_ramps(flicked):
    by_default = ms.measure(flicked, "pushed_out", 30, start="earth1", seed=1)
    stops = ms.sample_stops(flicked, 30, start="earth1", resting=["a1", "a2"], seed=1)
    assert by_default == stops.pushed_out


def test_opened_ramps_but_the_black_ones():
    """In one of two straight lanes, the marble rolls over a dent."""
    dent = {"at": [-40, 120], "color": "black", "depth": 0.05}
    ramps = ms.load_board(CHOICE).value("ramps") | {"dent": dent}
    lanes = [["rich", "left", "dent", "three"], ["poor", "right", "none"]]
    board = ms.load_board(CHOICE).with_values(
        {"ramps": ramps, "lanes": lanes, "milky_way.three.at.y": 160}
    )
    assert ms.measure(board, "opened_likeliest", 100, seed=1) == ms.Share(100, 100)
    assert ms.measure(board, "opened_carried_over:1", 100, seed=1) == ms.Share(50, 100)
    assert ms.measure(board, "opened_carried_over:2", 40, seed=1) == ms.Share(0, 2 * 30)
    with pytest.raises(ms.InputError, match="there is none"):
        ms.measure(board.with_values({"ramps.*.color": "black"}), "opened_likeliest")


def test_the_likeliest_stop_on_average_and_at_worst():
    """A level plunger above a fork sends half of its marbles each way, and a lane all one way."""
    lanes = [["rich", "left", "three"], ["left", "other"], ["poor", "right", "none"]]
    ends = {"three": [-70, 110], "other": [-10, 110], "none": [40, 110]}
    ends = {name: {"at": at, "points": 1} for name, at in ends.items()}
    board = ms.load_board(CHOICE).with_values({"milky_way": ends, "lanes": lanes})
    assert ms.measure(board, "opened_likeliest:worst", 400, seed=1) == ms.Share(200, 200)
    assert 0.74 <= ms.measure(board, "opened_likeliest", 400, seed=1).value < 0.8


def test_arrivals_take_games_as_the_samples():
    board = ms.load_board(CHOICE)
    games = ms.balance(board, 8, skill_games=0, seed=1)

    def share(places):
        return ms.measure(board, f"game_arrivals:{places}", games=8, seed=1)

    three, none = share("THREE"), share("n*")
    assert share("three+none") == ms.Share(three.count + none.count, three.total)
    assert three.count + none.count == three.total
    # A marble scores three points here, or six if it is special.
    points = sum(sum(tally.scores) for tally in games._tallies)
    assert points / 6 <= three.count <= points / 3 + 8
    assert three.low != ms.Share(three.count, three.total).low


def test_measures_of_games():
    board = ms.load_board(CHOICE)
    games = ms.balance(board, 12, skill_games=0, seed=1)
    gaps = [abs(share.value - 0.25) for share in games.wins_by_color.values()]
    assert ms.measure(board, "game_unfairness", games=12, seed=1).value == max(gaps)
    assert ms.measure(board, "game_turns", games=12, seed=1) == games.means["turns"]


def test_the_measures_of_a_game_that_leaves_nothing_to_chance():
    """Red wins in its first turn: a launch into a red ramp, and a chain start to three points."""
    values = {"earth.rich.color": "red", "earth.poor.color": "blue", "ramps.*.color": "red"}
    rules = {"dice": [["red"]], "points_to_win": 3}
    hand = {"speed": 100, "speed_spread": 0, "aim_spread": 0}
    board = ms.load_board(CHOICE).with_values(values | {"rules": rules, "hand": hand})

    def figure(name):
        return ms.measure(board, f"game_{name}", games=2, seed=1).value

    # Where blue begins, it has one turn without a start. Each seat wins one of the two games.
    assert (figure("turns"), figure("no_start")) == (1.5, pytest.approx(1 / 3))
    assert (figure("long_chains"), figure("pushes")) == (1, 0)
    assert (figure("unfairness"), figure("seat_unfairness")) == (0.5, 0)
    rolling = figure("minutes") * 60 - (1.5 * 10 + 2 * 4)
    assert 0.5 < rolling < 10


def test_a_measure_of_ones_own(starter):
    def lean(stops):
        return stops.stops_at("a1").value - stops.stops_at("a5").value

    assert ms.measure(starter, lean, 40, seed=1).value == lean(ms.sample_stops(starter, 40, seed=1))
    with pytest.raises(TypeError, match="must return a Share"):
        ms.measure(starter, lambda _: "many", 1)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("cought_first", "did you mean 'caught_first'"),
        ("carried_over", "needs a number of ramps"),
        ("stops_at", "needs a place"),
        ("stops_at:a1+z9", "unknown ramp or compartment 'z9'"),
        ("holds:m1", "unknown ramp 'm1'"),
        ("opened_carried_over", "as in opened_carried_over:2"),
        ("opened_likeliest:2", "only :worst"),
        ("game_arrivals", "needs a compartment"),
        ("game_arrivals:a1", "unknown compartment 'a1'"),
        ("tapped:2", "takes nothing after it"),
    ],
)
def test_bad_measures(starter, name, message):
    with pytest.raises(ms.InputError, match=message):
        ms.measure(starter, name, 1)
