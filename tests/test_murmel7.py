"""The bundled board: what is published, what can be built, and its goals."""

from collections import Counter

import pytest
import shapely
import yaml
from helpers import FLICKED

import murmel_sim as ms
from murmel_sim.board.geometry import geometry_of
from murmel_sim.common.files.tracks import find_goals
from murmel_sim.study.tuning.task import read_task
from murmel_sim.workshop.pieces.wood import Wood


@pytest.fixture(scope="module")
def board():
    return ms.load_board("murmel7")


@pytest.fixture(scope="module")
def from_earth(board):
    return ms.sample_stops(board, flights=4000, seed=1)


def test_it_has_the_published_parts_and_rules(board, flicked):
    where = {
        color: {name: ramp.at.x for name, ramp in board.ramps.items() if ramp.color == color}
        for color in ("black", "gold")
    }
    assert where["black"] == {"b3": -30, "b4": 30}
    assert where["gold"] == {"b1": -150, "b6": 150, "d1": -150, "d6": 150}
    assert [part.points for part in board.milky_way.values()] == [3, 2, 1, 0, 1, 2, 3]
    assert board.value("rules") == flicked.value("rules") | {"launch_cost": "free"}


def test_each_players_ramp_has_a_planet_of_its_colour(board, flicked):
    planets = {planet.ramp: planet.color for planet in board.planets.values()}
    colors = {name: ramp.color for name, ramp in board.ramps.items()}
    assert planets == {name: c for name, c in colors.items() if c not in ("black", "gold")}
    assert sorted(Counter(planets.values()).values()) == [6, 7, 7, 7]
    assert all(board.planets[name].color == p.color for name, p in flicked.planets.items())


def test_its_floor_is_its_own_mirror_image(board):
    floor = geometry_of(board).floor
    mirrored = shapely.transform(floor, lambda points: points * (-1, 1))
    assert floor.boundary.hausdorff_distance(mirrored.boundary) < 0.01


@pytest.mark.slow
def test_it_can_be_built(board, tmp_path):
    assert {ramp.release for ramp in board.ramps.values()} == {"lift"}
    assert min(board.edges.rim, board.edges.tip, board.wall.roughness) >= 0.5
    width, length, _ = Wood(board).size
    assert (width <= 480, length <= 720) == (True, True)
    assert not ms.export(board, tmp_path / "board.svg", flights=100, seed=1)


@pytest.mark.slow
def test_it_meets_its_goals_for_flights_and_the_course_of_a_game(board):
    """Fairness takes thousands of games to judge, so it is left to `murmel tune`."""
    goals = yaml.safe_load(find_goals("murmel7")[0].read_text())["goals"]
    goals = [goal for goal in goals if "unfairness" not in goal["measure"]]
    result = ms.tune(board, {"goals": goals}, 300, games=16, generations=0, seed=1)
    # So few flights and games can only show that a goal is not clearly missed.
    assert [v.goal for v in result.verdicts if v.after.high < v.low or v.after.low > v.high] == []


def test_its_goals_fit_a_smaller_board_with_the_same_names():
    task = read_task(ms.load_board(FLICKED), "murmel7")
    assert "holds:b3+b4" in map(str, task.goals)


def test_launches_carry_far_and_lose_no_marble(from_earth):
    assert from_earth.carried_over_at_least(2).low >= 0.12
    assert from_earth.carried_over_at_least(3).low >= 0.03
    assert from_earth.tapped.high <= 0.015
    assert sum(share.count for share in from_earth.shares.values()) == 4000
    assert sum(share.count for share in from_earth.carried_over.values()) == 4000


def test_launches_stop_symmetrically(from_earth):
    for left, right in [("a1", "a5"), ("a2", "a4"), ("e2", "e5"), ("b3", "b4"), ("m1", "m7")]:
        a, b = from_earth.stops_at(left).count, from_earth.stops_at(right).count
        assert abs(a - b) < 4 * (a + b) ** 0.5


@pytest.mark.parametrize("side_tilt", [-0.3, 0.3])
def test_a_neck_splits_marbles_on_a_board_that_leans(board, side_tilt):
    stops = ms.sample_stops(board.with_values({"side_tilt": side_tilt}), 100, start="d1", seed=1)
    assert min(stops.stops_at("m1").value, stops.stops_at("m2").value) > 0.2
