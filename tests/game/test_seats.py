"""Of the marbles at one ramp, the one furthest down its pocket is seated."""

import pytest
from helpers import FLICKED, rig

import murmel_sim as ms


@pytest.mark.parametrize("order", [1, -1])
def test_a_marble_that_is_wedged_onto_the_lower_rim_is_seated(order):
    flicked = ms.load_board(FLICKED)
    # Two marbles of 16 mm do not fit on this bottom. The second has run in under the first.
    x, y = flicked.ramps["a5"].at.xy
    spots = [(x - 1.1, y + 9.4), (x + 2.76, y - 6.1)][::order]
    front, back = ms.fly(flicked, resting=spots, seed=1, duration=0.01).before[1:][::order]
    assert front.y > back.y
    assert front.z > back.z + 1
    assert [(m.state, m.place) for m in (front, back)] == [("seated", "a5"), ("waiting", "a5")]


def test_of_two_marbles_on_a_wide_bottom_the_upper_one_waits():
    wide = {"ramps__pocket__diameter": 40, "ramps__pocket__at__y": 100}
    board = rig(floor__rolling_resistance=0.004, **wide)
    front, back = ms.fly(board, resting=["pocket", "pocket"], duration=0.01).before[1:]
    assert (front.y - back.y, front.z, back.z) == pytest.approx((16, 8 - 3, 8 - 3), abs=0.1)
    assert (front.state, back.state) == ("seated", "waiting")
