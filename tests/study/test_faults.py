"""The balance report names a fault that was planted."""

import html
import re

import pytest
import yaml

import murmel_sim as ms
from murmel_sim.board.whole_game import whole_game


@pytest.fixture(scope="module")
def data():
    """Its last row is c1 to c4, over compartments of 3, 1, 0, 1 and 3 points."""
    return yaml.safe_load(whole_game(300, 450).board) | {"planets": {}}


def played(board, games=40):
    return ms.balance(board, games, skill_games=0, seed=1)


def test_a_colour_that_owns_the_best_ramps(data):
    board = ms.load_board(data).with_values({"ramps.[ab]*.color": "red"})
    result = played(board)
    first = result.findings[0]
    assert first.startswith("The colour matters: red is ahead")
    assert re.search(r"The busiest of red's are [ab]\d \(\d+%\).* Try making [ab]\d ", first)
    assert "red wins too often" in result.verdict


def test_a_compartment_that_nothing_reaches(data):
    steered = {"ramps.c1.lift.slope": 4, "ramps.c1.heading": 80}
    lanes = [[step for step in lane if step != "m1"] for lane in data["lanes"]]
    first = played(ms.load_board(data | {"lanes": lanes}).with_values(steered), 16).findings[0]
    assert first.startswith("Compartment m1 gets 0 of the")
    assert "No lane leads to m1" in first


def test_a_ramp_that_always_feeds_the_0(data):
    steered = {"ramps.c2.color": "blue", "ramps.c2.lift.slope": 4, "ramps.c2.heading": 80}
    result = played(ms.load_board(data).with_values(steered))
    assert result.findings[0].startswith("Ramp c2 nearly always feeds the 0")
    assert result.findings[0].endswith("its plunger slopes. Try `--set ramps.c2.lift.slope=0`.")

    page = html.unescape(result._page())
    assert page.index(result.verdict) < page.index("<img") < page.index(result.findings[0][:50])
    assert "40 games of 4 greedy bots, seed 1" in page
    assert 'ramps.c2.color="blue", ramps.c2.heading=80.0 and ramps.c2.lift.slope=4.0' in page


def test_a_compartment_that_takes_most_and_ramps_that_are_never_reached(data):
    lanes = [["m4" if step == "m5" else step for step in lane] for lane in data["lanes"]]
    ends = {name: part for name, part in data["milky_way"].items() if name != "m5"}
    to_the_right = {f"{part}.*.heading": 80 for part in ("earth", "ramps")}
    to_the_right |= {f"{part}.*.lift.slope": 3 for part in ("earth", "ramps")}
    board = ms.load_board(data | {"lanes": lanes, "milky_way": ends}).with_values(to_the_right)
    text = " ".join(played(board, 30).findings)
    assert re.search(r"Compartment m4 takes most arrivals, .* come from c[34]", text)
    assert re.search(r"No marble reaches a1.* comes from earth1, .* its plunger slopes", text)


def test_a_sound_board_has_no_fault_in_its_track(data):
    assert not [f for f in played(ms.load_board(data))._findings if f.weight > 0.3]


def test_too_few_games_say_how_many_would_decide(data):
    result = played(ms.load_board(data), 2)
    undecided = [text for text in result.findings if "would decide" in text]
    assert any(text.startswith("Compartment") for text in undecided)
    assert any(text.startswith("No colour has an edge") for text in undecided)
    assert "reach" not in result.verdict


def test_advice_asks_for_no_more_points_than_the_marbles_can_score(data):
    """Four marbles, of which one counts twice, score about 1.7 each."""
    board = ms.load_board(data).with_values({"rules.marbles": 4, "rules.points_to_win": 3})
    (wanted,) = re.findall(
        r"A game takes.*points_to_win=(\d+)", " ".join(played(board, 8).findings)
    )
    assert 3 < int(wanted) <= 9
