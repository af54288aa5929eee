"""The ranges of builds, and how they are drawn. Nothing is flown here."""

from random import Random

import pytest
from helpers import CHOICE, rig
from scipy.stats import kstest

import murmel_sim as ms
from murmel_sim.board.geometry import geometry_of
from murmel_sim.study.builds import builds_of


@pytest.fixture(scope="module")
def plain():
    """It has the default materials. The right ramp has a depth of its own, and the left none."""
    ramps = {"left": {"at": [-40, 50], "color": "red"}}
    ramps["right"] = {"at": [40, 50], "color": "blue", "depth": 4}
    return ms.load_board(CHOICE).with_values({"ramps": ramps, "defaults.ramp_depth": 2})


def materials(builds):
    return {each.name: each.span for each in builds.ranges if not each.error}


def errors(builds):
    return {each.name: each.error for each in builds.ranges if each.error}


def at_end(board, builds, name, side):
    (found,) = (each for each in builds.ranges if each.name == name)
    return board.with_values(found.ends[side].values)


def test_the_ranges_of_the_default_materials(plain):
    assert materials(builds_of(plain, {})) == {
        "wall.bounce": (0.5, 0.8),
        "wall.friction": (0.1, 0.3),
        "wall.roughness": (0.5, 4),
        "floor.bounce": (0.45, 0.75),
        "floor.friction": (0.2, 0.4),
        "floor.rolling_resistance": (0.002, 0.006),
        "marble.bounce": (0.92, 0.98),
        "marble.friction": (0.05, 0.18),
        "edges.tip": (0, 0.5),
        "edges.rim": (0, 0.5),
        "lift.play": (1.5, 3.5),
    }


def test_materials_stay_within_their_limits_and_parts_have_their_own():
    pegs = {
        "a": {"at": [5, 20], "bounce": 0.9},
        "b": {"at": [5, 40], "bounce": 0.9, "friction": 1.95},
        "plain": {"at": [5, 60]},
    }
    board = rig(
        wall={"bounce": 0.5, "friction": 0.05, "roughness": 14},
        floor={"bounce": 0.1, "friction": 0.3, "rolling_resistance": 0},
        marble={"bounce": 1, "friction": 0},
        edges={"rim": 0.2, "tip": 2},
    ).with_values({"pegs": pegs, "earth.start.at.y": -30, "earth.start.release": "lift"})
    assert materials(builds_of(board.with_values({"earth.start.lift.play": 0.5}), {})) == {
        "wall.bounce": (0.35, 0.65),
        "wall.friction": (0, 0.15),
        "wall.roughness": (12.5, 15),
        "floor.bounce": (0, 0.25),
        "floor.friction": (0.2, 0.4),
        "marble.bounce": (0.95, 1),
        "marble.friction": (0, 0.08),
        "edges.tip": (0.5, 2),
        "edges.rim": (0, 0.5),
        "earth.start.lift.play": (0, 1.6),
        "pegs.a.bounce and 1 more": (0.75, 1),
        "pegs.b.friction": (1.85, 2),
    }


def test_what_nothing_uses_is_left_out():
    assert [each.name for each in builds_of(rig(), {}).ranges if "lift" in each.name] == []
    bare = rig(ramps={}, lanes=[["start", "end"]])
    assert set(errors(builds_of(bare, {}))) == {"tilt", "side_tilt", "marble.diameter"}
    assert "edges.rim" not in materials(builds_of(bare, {}))
    lifted = builds_of(bare.with_values({"earth.start.release": "lift"}), {})
    assert {"earth.*.depth", "earth.*.lift.slope"} < set(errors(lifted))
    assert {"edges.rim", "lift.play"} < set(materials(lifted))


def test_pockets_err_alike_also_at_starts_and_positions_and_panels_one_by_one(plain):
    slopes = [{"from": 150, "tilt": 6}, {"from": 250, "tilt": 6}]
    board = plain.with_values({"earth.rich.release": "lift", "slopes": slopes})
    builds = builds_of(board, {}, {"slopes.*.tilt": 1, "lift.slope": 0.25})
    sizes = errors(builds)
    assert (sizes["slopes.2.tilt"], sizes["ramps.*.lift.slope"]) == (1, 0.25)
    built = board.with_values(builds.draw(1, 0))
    rich, left, right = built.earth["rich"], built.ramps["left"], built.ramps["right"]
    assert 2 != rich.depth == left.depth == pytest.approx(right.depth - 2)
    assert 0 < rich.lift.slope == right.lift.slope < 0.25
    assert len({-40, rich.at.x, left.at.x}) == 3
    assert built.earth["poor"].at == board.earth["poor"].at
    assert built.value("slopes.1.tilt") != built.value("slopes.2.tilt")


def test_a_position_errs_as_built_so_after_the_stretch(plain):
    board = plain.with_values({"stretch.x": 2})
    moved = at_end(board, builds_of(board, {}), "ramps.*.at.x", 1)
    assert moved.ramps["right"].at.x == pytest.approx(80.3)


def test_values_are_drawn_evenly_and_alike_on_boards_that_differ(plain):
    builds = builds_of(plain, {})
    other = plain.with_values({"tilt": 5, "defaults.release": "flick", "ramps.left.depth": 3})
    others = builds_of(other, {"wall.bounce": 0.015, "side_tilt": 0})
    draws = [builds.draw(7, number) for number in range(200)]
    for path, low, high in [("marble.friction", 0.05, 0.18), ("lift.rise", 0, 0.2)]:
        assert kstest([draw[path] for draw in draws], "uniform", (low, high - low)).pvalue > 0.01
    one, two = draws[3], others.draw(7, 3)
    assert two["tilt"] == pytest.approx(one["tilt"] + 2)
    assert two["ramps.left.depth"] == pytest.approx(one["defaults.ramp_depth"] + 1)
    assert two["wall.bounce"] - 0.65 == pytest.approx((one["wall.bounce"] - 0.65) / 10)
    assert two["ramps.right.at.y"] == one["ramps.right.at.y"]
    assert builds.draw(8, 3)["tilt"] != one["tilt"]


def test_a_few_builds_cover_each_range_and_can_share_their_outline(plain):
    builds = builds_of(plain, {}).with_outline_as_drawn()
    draws = builds.spread(1, 5)
    bounces = [int((draw["wall.bounce"] - 0.5) / 0.06) for draw in draws]
    frictions = [int((draw["wall.friction"] - 0.1) / 0.04) for draw in draws]
    assert sorted(bounces) == sorted(frictions) == [0, 1, 2, 3, 4]
    assert bounces != frictions
    assert geometry_of(plain.with_values(draws[0])) is geometry_of(plain.with_values(draws[1]))


@pytest.mark.parametrize(
    ("tolerance", "left", "right"),
    [
        ({}, 0.1, 0.1),
        ({"defaults.ramp_depth": 0.05}, 0.05, 0.1),
        ({"ramps.RIGHT.depth": 0}, 0.1, 0),
        ({"ramps.*.depth": 0.3, "ramps.l*.depth": 0}, 0, 0.3),
    ],
)
def test_a_tolerance_replaces_the_range_of_just_the_parts_that_it_means(
    plain, tolerance, left, right
):
    highest = {}
    for each in builds_of(plain, tolerance).ranges:
        highest |= each.ends[1].values
    ramps = plain.with_values(highest).ramps
    assert (ramps["left"].depth - 2, ramps["right"].depth - 4) == pytest.approx((left, right))


def test_an_error_wins_over_a_tolerance_and_stays_without_materials(plain):
    tolerance = {"tilt": 0, "wall.bounce": 0, "floor.bounce": 0.02, "hand.speed": 9, "lift.play": 0}
    given = {"tilt": 1, "wall.bounce": 0.1, "hand.speed": 0}
    builds = builds_of(plain, tolerance, given)
    assert {path: errors(builds).get(path, 0) for path in given} == given
    assert materials(builds)["floor.bounce"] == (0.58, 0.62)
    assert not {"wall.bounce", "lift.play"} & set(materials(builds))
    as_drawn = builds_of(plain, tolerance, given, materials=False)
    assert (errors(as_drawn), materials(as_drawn)) == (errors(builds), {})


def test_a_goal_can_set_an_inherited_value_on_a_build(plain):
    built = plain.with_values(builds_of(plain, {}).draw(1, 0))
    left = built.with_values({"defaults.ramp_depth": 3, "lift.slope": 4}).ramps["left"]
    assert (left.depth, left.lift.slope) == (3, 4)


def test_builds_of_a_level_board_with_a_shallow_pocket_are_valid():
    board = rig(tilt=0, ramps__pocket__depth=0.35, defaults__release="lift", wall__bounce=1)
    builds = builds_of(board, {})
    built = [board.with_values(builds.draw(1, number)) for number in range(20)]
    assert max(each.edges.rim for each in built) > 0.2
    assert "tilt is lowered no further than 0." in builds.notes


def test_the_value_behind_the_misses_is_found_and_chance_seldom_is(plain):
    builds, rng = builds_of(plain, {}), Random(1)
    draws = [builds.draw(1, number) for number in range(40)]

    def by_chance():
        return [["luck"] * (rng.random() < 0.3) for _ in draws]

    worn = [["push"] * (draw["marble.friction"] > 0.14) for draw in draws]
    suspect = builds.suspect(1, [["never", *a, *b] for a, b in zip(worn, by_chance(), strict=True)])
    assert (suspect.name, suspect.goal, suspect.is_sure) == ("marble.friction", "push", True)
    assert (suspect.missing, suspect.meeting) == pytest.approx((0.16, 0.095), abs=0.015)
    assert str(suspect).startswith('A higher marble.friction goes with missing "push"')

    astray = [["fork"] * (draw["ramps.left.at.x"] < -40.1) for draw in draws]
    assert str(builds.suspect(1, astray)).startswith("A lower ramps.left.at.x goes")
    by_luck = [builds.suspect(1, by_chance()) for _ in range(20)]
    assert sum(each.is_sure for each in by_luck) <= 3
    assert all(str(each).endswith("may be chance.") != each.is_sure for each in by_luck)
    assert builds.suspect(1, [[]] * 40) is None
