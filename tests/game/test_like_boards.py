"""Boards that differ only in colours, planets and rules share their flights."""

import pytest

from murmel_sim.game.like_boards import first_like


@pytest.mark.parametrize(
    ("values", "is_like"),
    [
        ({"ramps.b1.color": "black", "rules.points_to_win": 3}, True),
        ({"wall.bounce": 0.51}, False),
        ({"ramps.b1.depth": 2}, False),
    ],
)
def test_only_what_no_marble_feels_may_differ(flicked, values, is_like):
    assert (first_like(flicked.with_values(values)) is first_like(flicked)) == is_like


def test_like_boards_stay_so_after_many_other_boards(starter):
    first_like(starter)
    for tilt in range(10, 16):
        first_like(starter.with_values({"tilt": tilt}))
    assert first_like(starter.with_values({"name": "Another"})) is first_like(starter)
