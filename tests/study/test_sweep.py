import math

import pytest
from helpers import ELBOW, steady

import murmel_sim as ms

DEPTH = "ramps.pocket.depth"


def test_a_sweep_finds_the_cliff_and_skips_impossible_boards():
    result = ms.sweep(steady(205), {DEPTH: [3, 2.5, 9]}, ["caught_first", "points"], 4, seed=1)
    caught = [share.value for share in result.figures["caught_first"].values()]
    assert caught[:2] == [0, 1]
    assert math.isnan(caught[2])
    assert result.figures["points"][2.5,].value == 1
    assert "radius" in result.faults[9,]


def test_each_point_is_that_board_with_the_same_hands():
    board = ms.load_board(ELBOW)
    result = ms.sweep(board, {"tilt": [2, 3], "hand.speed": [150, 250]}, flights=50, seed=4, jobs=2)
    for (tilt, speed), share in result.figures["caught_first"].items():
        alone = board.with_values({"tilt": tilt, "hand.speed": speed})
        assert share == ms.sample_stops(alone, 50, seed=4).caught_first


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({}, "one or two values"),
        ({"tlt": [1]}, "did you mean 'tilt'"),
        ({"ramps.pocket.color": [1]}, "is not a number"),
        ({"tilt": [2], "Tilt": [3]}, "already varied"),
        ({"defaults.ramp_depth": [2]}, "changes nothing"),
        ({"tilt": []}, "at least one value"),
        ({"tilt": 3}, "needs a list of numbers"),
        ({DEPTH: [8, 9]}, "no board of this sweep can be flown"),
    ],
)
def test_bad_sweeps(values, message):
    with pytest.raises(ms.InputError, match=message):
        ms.sweep(steady(200), values, flights=1)
