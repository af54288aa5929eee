"""The bundled board: what is published, what can be built, and its goals."""

from collections import Counter

import pytest
import shapely
import yaml

import murmel_sim as ms
from murmel_sim.board.geometry import geometry_of
from murmel_sim.board.whole_game import whole_game
from murmel_sim.study.builds import builds_of
from murmel_sim.study.trial import Trial
from murmel_sim.study.tuning.judging import count_builds, figures_for
from murmel_sim.study.tuning.task import read_task
from murmel_sim.workshop.pieces.wood import Wood

GENERATED = whole_game(350, 700)


@pytest.fixture(scope="module")
def board():
    return ms.load_board("murmel7")


@pytest.fixture(scope="module")
def goals(board):
    return read_task(board, "murmel7").goals


def missed(board, goals, trial):
    figures = figures_for(board, goals, trial)
    assert figures
    return [f"{g}: {f}" for g, f in zip(goals, figures, strict=True) if not g.is_met(f.value)]


def test_it_has_the_published_parts_and_rules(board, flicked):
    colors = Counter(ramp.color for ramp in board.ramps.values())
    assert (colors["black"], colors["gold"]) == (2, 4)
    assert [part.points for part in board.milky_way.values()] == [3, 2, 1, 0, 1, 2, 3]
    assert board.value("rules") == flicked.value("rules") | {"launch_cost": "free"}


def test_it_has_the_names_that_the_manual_uses_and_its_rows_are_in_order(board):
    assert list(board.earth) == ["earth1", "earth2", "earth3", "earth4"]
    assert list(board.ramps)[:6] == ["a1", "a2", "a3", "a4", "a5", "b1"]
    assert list(board.milky_way) == [f"m{k}" for k in range(1, 8)]
    rows = sorted({(ramp.at.y, name[0]) for name, ramp in board.ramps.items()})
    assert "".join(letter for _, letter in rows) == "abcdef"


def test_each_players_ramp_has_a_planet_of_its_colour(board):
    planets = {planet.ramp: planet.color for planet in board.planets.values()}
    colors = {name: ramp.color for name, ramp in board.ramps.items()}
    assert planets == {name: c for name, c in colors.items() if c not in ("black", "gold")}
    assert sorted(Counter(planets.values()).values()) == [6, 7, 7, 7]


def test_it_is_the_game_for_its_size_but_for_the_players_colours(board, goals):
    generated = ms.load_board(yaml.safe_load(GENERATED.board))
    recolored = {
        f"ramps.{planet.ramp}.color": planet.color for planet in generated.planets.values()
    }
    ours, theirs = (each.with_values(recolored)._data() for each in (board, generated))
    assert {key for key in ours if ours[key] != theirs[key]} <= {"name", "planets"}

    def rows(goals):
        return {(goal.label, goal.weight, goal.builds) for goal in goals}

    assert rows(read_task(board, yaml.safe_load(GENERATED.goals)).goals) < rows(goals)


def test_its_floor_is_its_own_mirror_image(board):
    floor = geometry_of(board).floor
    mirrored = shapely.transform(floor, lambda points: points * (-1, 1))
    assert floor.boundary.hausdorff_distance(mirrored.boundary) < 0.01


@pytest.mark.slow
def test_it_can_be_built(board, tmp_path):
    assert {part.release for part in (*board.ramps.values(), *board.earth.values())} == {"lift"}
    assert min(board.edges.rim, board.edges.tip, board.wall.roughness) >= 0.5
    width, length, _ = Wood(board).size
    assert (width <= 480, length <= 720) == (True, True)
    assert not ms.export(board, tmp_path / "board.svg", flights=100, seed=1)


def test_it_meets_its_goals_for_flights(board, goals):
    """So many flights nearly always show taps of 4.5%, and other misses of 6 points."""
    of_flights = [goal for goal in goals if goal.weight and not goal.is_about_games]
    assert len(of_flights) == 9
    assert missed(board, of_flights, Trial(1200, 1, seed=1, costly_share=0.25)) == []


def test_gold_leads_towards_three_points(board, goals):
    journeys = [g for g in goals if g.measure.launches and g.measure.launches.journey]
    golden = {name for name, ramp in board.ramps.items() if ramp.color == "gold"}
    assert {goal.measure.launches.start for goal in journeys} == golden
    assert missed(board, journeys, Trial(150, 1, seed=1)) == []


@pytest.mark.slow
def test_most_builds_meet_its_goals(board, goals):
    """Were it only half of all builds, 10 of 12 would pass once in 50."""
    wanted, trial = [goal for goal in goals if goal.is_for_builds], Trial(600, 1, seed=1)
    assert len(wanted) == 5
    assert (
        count_builds(board, wanted, builds_of(board, {}), 12, trial, None).meeting_all.count >= 10
    )


def test_launches_stop_symmetrically_and_lose_no_marble(board):
    stops = ms.sample_stops(board, flights=2000, seed=1)
    assert sum(share.count for share in stops.shares.values()) == 2000
    for left, right in [("a1", "a5"), ("a2", "a4"), ("b2", "b5"), ("b3", "b4"), ("c1", "c5")]:
        a, b = stops.stops_at(left).count, stops.stops_at(right).count
        assert abs(a - b) < 4 * (a + b) ** 0.5
