"""Stops in games, and two samples compared."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scripted import Script

import murmel_sim as ms
from murmel_sim.common.stats.differences import difference_of


@pytest.fixture(scope="module")
def board():
    return ms.load_board("murmel7")


@pytest.fixture(scope="module")
def result(board):
    return ms.balance(board, 6, skill_games=0, seed=5)


@pytest.fixture(scope="module")
def games(result):
    rows = result.table()
    return [
        ms.play(result.board, colors=colors.split(","), seed=int(seed))
        for seed, colors in zip(rows["seed"], rows["colors"], strict=True)
    ]


def counts(shares):
    return Counter({name: share.count for name, share in shares.items() if share.count})


def test_stops_in_games_are_a_count_of_their_records(result, games):
    ends, occupied = {ms.Launch: Counter(), ms.Open: Counter()}, Counter()
    for game in games:
        for state, action in zip(game.states, game.actions, strict=False):
            if isinstance(action, ms.Landing):
                marble = state.marble_of(state.flying)
                moved = {rest.marble: rest.place for rest in action.marbles}
                ends[type(state.flying)][moved.get(marble.number, marble.place)] += 1
                occupied.update({m.place for m in state.on_board if m != marble})
    stops = result.stops
    assert isinstance(stops, ms.Stops)
    assert counts(stops.launches.shares) == ends[ms.Launch]
    assert counts(stops.opened.shares) == ends[ms.Open]
    assert counts(stops.shares) == ends[ms.Launch] + ends[ms.Open]
    assert counts(stops.occupied) == occupied
    assert stops.flights == stops.occupied["a1"].total == round(6 * result.means["flights"].value)


def test_the_games_tables_have_the_rows_of_the_stops(result, games):
    whole, tables = result.stops.table(), [game.table() for game in games]
    for column in ("start", "place", "carried_over"):
        assert whole[column].tolist() == [cell for table in tables for cell in table[column]]
    assert np.bincount(whole["game"]).tolist() == [len(table["turn"]) for table in tables]
    assert [table["points"].sum() for table in tables] == [sum(g.state.scores) for g in games]


def test_the_table_of_a_scripted_game():
    script = Script().keep("red").launch("red", "a1", events=(ms.CarriedOver(0, 0, "a2"),))
    script.end_turn()
    push = (ms.CarriedOver(0, 0, "b1"), ms.Pushed(0, 0, "a1", 7))
    script.keep("blue").launch("blue", "a1", ("red 1", "m2"), events=push)
    table = {name: column.tolist() for name, column in script.game.table().items()}
    assert all(start.startswith("earth") for start in table.pop("start"))
    assert table == {
        "turn": [1, 2],
        "seat": [0, 1],
        "place": ["a1", "a1"],
        "carried_over": [1, 0],
        "pushed": [0, 1],
        "points": [0, 2],
    }


def test_intervals_take_the_games_as_the_samples(result):
    """In each of these games all flights end alike, so four games are worth four flights."""
    stops = result.stops
    ends = stops._ends[:200].copy()
    ends.place = np.repeat([0, 1, 0, 1], 50)
    alike = replace(stops, _ends=ends, _sample=np.arange(200) // 50, _tallies=stops._tallies[:4])
    assert alike.shares["a1"].low == pytest.approx(ms.Share(2, 4).low)


def test_what_games_do_not_record_is_refused(result):
    with pytest.raises(ms.InputError, match="not in games"):
        result.stops.why("a2")


def test_games_without_a_flight_can_be_shown(board, tmp_path):
    idle = ms.balance(board, 2, bots=lambda state, _: state.legal_actions()[-1], skill_games=0)
    assert idle.stops.flights == 0
    assert not any(gap.beyond_chance for gap in idle.stops.against(idle.stops).changes.values())
    assert "scoring often stops" in idle.verdict
    ms.save(idle.stops, tmp_path / "stops.csv")


def test_a_board_against_itself_shows_no_change(board, result):
    for stops in (ms.sample_stops(board, 100, seed=1), result.stops):
        changes = stops.against(stops).changes.values()
        assert {(gap.change, gap.beyond_chance) for gap in changes} == {(0, False)}


def test_a_change_is_found_where_it_was_made(board):
    """On a board that leans to the right, marbles leave the left of the first row."""
    level, leaning = (
        ms.sample_stops(board.with_values({"side_tilt": tilt}), 400, seed=1) for tilt in (0, 0.6)
    )
    comparison = leaning.against(level)
    gap = comparison.changes["a1"]
    assert gap.change == pytest.approx(leaning.shares["a1"].value - level.shares["a1"].value)
    assert gap.low < gap.change < gap.high < 0
    assert level.against(leaning).changes["a1"].low == pytest.approx(-gap.high)
    assert comparison.table()["beyond_chance"][0] == 1


def test_places_of_one_board_are_listed(board, flicked):
    comparison = ms.sample_stops(board, 30).against(ms.sample_stops(flicked, 20))
    assert set(comparison.added) == set(board.ramps) - set(flicked.ramps) != set()
    assert set(comparison.removed) == set(flicked.ramps) - set(board.ramps)
    assert "f6" not in comparison.changes
    assert set(comparison.table()["place"]) == {*board.ramps, *flicked.ramps, *board.milky_way}


@pytest.mark.parametrize(("samples", "sizes"), [(500, (1, 1)), (15, (20, 80))])
def test_chance_seldom_looks_like_a_change(samples, sizes):
    """In 5% of runs at most. Each large sample has shares of its own, as a game has."""
    rng, odds, alarms = np.random.default_rng(1), 0.7 ** np.arange(20), 0

    def sample():
        cases = rng.integers(*sizes, samples, endpoint=True)
        hits = rng.multinomial(cases, rng.dirichlet(3 * odds, samples))
        return [(column, cases) for column in hits.T]

    for _ in range(200):
        pairs = zip(sample(), sample(), strict=True)
        alarms += any(difference_of(one, other, 20).beyond_chance for one, other in pairs)
    assert alarms <= 10


def test_the_interval_of_one_difference_is_the_textbooks():
    """Of 1,000 pairs, 60 differ one way and 20 the other: 4 ± 1.96·√(80 − 40²/1000)/10 points."""
    one, other, cases = np.zeros(1000, int), np.zeros(1000, int), np.ones(1000, int)
    one[:160], other[60:180] = 1, 1
    gap = difference_of((one, cases), (other, cases), 1)
    assert (gap.change, gap.high - gap.change) == pytest.approx((0.04, 0.01735), rel=0.01)
