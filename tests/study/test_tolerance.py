from random import Random

import numpy as np
import pytest
from helpers import REBOUND, rig, steady

import murmel_sim as ms
from murmel_sim.render.tables.studies import tolerance_tables
from murmel_sim.render.wording import tolerance_verdicts
from murmel_sim.study.build_errors import built, error_ends, error_sizes
from murmel_sim.study.materials import materials_of
from murmel_sim.study.moves import moves_of
from murmel_sim.study.variants import Change

USUAL = ("tilt", "side_tilt", "marble.diameter", "ramps.*.depth", "ramps.*.at.x", "ramps.*.at.y")
NO_ERRORS = dict.fromkeys(USUAL, 0)


def ranges(board):
    return {material.name: (material.low, material.high) for material in materials_of(board, ())}


def test_the_error_that_matters_ranks_first():
    others = dict.fromkeys(["tilt", "side_tilt", "marble.diameter"], 0.01)
    result = ms.tolerance(
        steady(228), None, 2, measures="caught_first", errors=others | {"ramps.*.depth": 0.2}
    )
    path, (too_shallow, too_deep) = next(iter(result.effects["caught_first"].items()))
    assert (path, too_shallow.value, too_deep.value) == ("ramps.*.depth", 0, 1)
    assert result.errors["ramps.*.at.x"] == 0.3
    assert result.meeting_goals.total == 0


@pytest.mark.slow
def test_goals_that_look_alike_keep_their_own_figures(starter):
    goals = [
        {"measure": "caught_first", "start": "earth1", "resting": ["a1", "a2"]},
        {"measure": "caught_first", "start": "earth1", "resting": ["d5", "d6"]},
        {"measure": lambda _: 1},
        {"measure": lambda _: 0},
    ]
    goals = {"goals": [goal | {"at_least": 0.9} for goal in goals]}
    board = starter.with_values({"ramps.a*.depth": 2.2})
    result = ms.tolerance(board, goals, 10, materials=False, boards=1, seed=1)
    assert [share.count for share in result.meeting.values()] == [1, 0, 1, 0]


def test_half_of_the_boards_built_on_a_cliff_meet_the_goal():
    goals = {"goals": [{"measure": "caught_first", "at_least": 0.5}]}
    errors = dict.fromkeys(
        ["tilt", "side_tilt", "marble.diameter", "ramps.*.at.x", "ramps.*.at.y"], 0
    )
    errors["ramps.*.depth"] = 0.5
    on_cliff = ms.tolerance(steady(236), goals, 1, errors=errors, boards=60, seed=1)
    assert on_cliff.meeting_goals.low < 0.5 < on_cliff.meeting_goals.high
    safe = ms.tolerance(steady(100), goals, 1, errors=errors, boards=10, seed=1)
    assert safe.meeting_goals == ms.Share(10, 10)


def test_a_fork_behind_a_ramp_is_seen_to_depend_on_the_bounce():
    result = ms.tolerance(ms.load_board(REBOUND), flights=150, errors=NO_ERRORS, seed=1)
    assert result.as_drawn["caught_first"].value == 1
    moves = {(m.measure, m.path, m.error): (m.as_drawn, m.changed) for m in result.moves}
    none, every = ms.Share(0, 15), ms.Share(15, 15)
    assert moves == {
        ("stops_at:far (journeys)", "wall.bounce", 0.15): (none, every),
        ("stops_at:near (journeys)", "wall.bounce", 0.15): (every, none),
        ("stops_at:far (journeys)", "wall.friction", 0.1): (none, every),
        ("stops_at:near (journeys)", "wall.friction", 0.1): (every, none),
    }


def test_built_boards_and_materials_are_judged_apart():
    goals = {"goals": [{"measure": "stops_at:near", "start": "gate", "at_least": 0.9}]}
    board = ms.load_board(REBOUND)
    both = ms.tolerance(board, goals, 4, boards=3, seed=1)
    missed = {end: goals for end, goals in both.material_misses.items() if goals}
    goal = ("stops_at:near (from gate): at least 90%",)
    assert missed == {("wall.bounce", 0.75): goal, ("wall.friction", 0.1): goal}
    assert both.meeting_goals == ms.Share(3, 3)
    alone = ms.tolerance(board, goals, 4, materials=False, boards=3, seed=1)
    assert (alone.errors, alone.effects) == (both.errors, both.effects)
    assert (alone.materials, alone.material_misses, both.moves) == ({}, {}, ())


def test_no_material_is_blamed_for_a_goal_that_is_missed_as_drawn():
    # Far too fast for the pocket in any wood, and it never comes near a wall before it.
    goals = {"goals": [{"measure": "caught_first", "at_least": 0.5}]}
    result = ms.tolerance(steady(900), goals, 2, boards=1, seed=1)
    assert set(result.material_misses.values()) == {()}
    assert "As drawn, the board already misses caught_first: at least 50%." in result.notes
    assert f"0 of {len(result.material_misses)} boards with one" in tolerance_verdicts(result)[1]


def test_what_has_no_effect_gets_no_row_and_no_bar():
    errors = NO_ERRORS | {"ramps.*.depth": 0.2, "side_tilt": 0.001}
    result = ms.tolerance(
        steady(228), None, 2, measures=["caught_first", "tapped"], errors=errors, materials=False
    )
    rows = [row[0] for table in tolerance_tables(result) for row in table.rows]
    assert rows == [label.get_text() for label in result.plot().get_yticklabels()]
    assert rows == ["ramps.*.depth ±0.2"]


def test_chance_seldom_passes_for_a_move_and_a_real_one_does():
    rng, places = np.random.default_rng(1), [f"p{k}" for k in range(10)]
    shares = np.geomspace(0.002, 0.5, 10)

    def flown(shares):
        counts = rng.binomial(2000, shares).tolist()
        return {place: ms.Share(n, 2000) for place, n in zip(places, counts, strict=True)}

    def run(last):
        changed = [(Change(f"v{k}", 1, {}), flown(shares)) for k in range(9)]
        return moves_of(places, flown(shares), [*changed, (Change("real", 1, {}), flown(last))])

    assert sum(bool(run(shares)) for _ in range(200)) <= 10
    first = run([*shares[:-1], 0.6])[0]
    assert (first.measure, first.path) == ("p9", "real")


def test_materials_stay_within_their_limits_and_parts_have_their_own():
    pegs = {
        "a": {"at": [5, 20], "bounce": 0.9},
        "b": {"at": [5, 40], "bounce": 0.9, "friction": 1.95},
        "plain": {"at": [5, 60]},
    }
    board = rig(
        wall={"bounce": 0.5, "friction": 0.05},
        floor={"bounce": 0.1, "friction": 0.3, "rolling_resistance": 0.004},
        marble={"bounce": 0.97, "friction": 0.1},
        edges={"rim": 0.2, "tip": 2},
    ).with_values({"pegs": pegs})
    assert ranges(board) == {
        "wall.bounce": (0.35, 0.65),
        "wall.friction": (0, 0.15),
        "floor.bounce": (0, 0.25),
        "floor.friction": (0.2, 0.4),
        "floor.rolling_resistance": (0.002, 0.006),
        "marble.bounce": (0.82, 1),
        "marble.friction": (0, 0.2),
        "edges.tip": (0.5, 2),
        "edges.rim": (0, 0.5),
        "pegs.a.bounce and 1 more": (0.75, 1),
        "pegs.b.friction": (1.85, 2),
    }


def test_a_shallow_pocket_limits_the_sanding_and_an_invalid_board_is_named():
    errors = NO_ERRORS | {"ramps.*.depth": 0.4}
    result = ms.tolerance(rig(ramps__pocket__depth=0.3), None, 1, errors=errors, seed=1)
    assert result.materials["edges.rim"] == (0, 0.3)
    notes = " ".join(result.notes)
    assert "edges.rim is raised no further than 0.3" in notes
    assert "With ramps.*.depth -0.4, the board cannot be flown" in notes


def test_which_materials_are_tried():
    def tried(**options):
        errors = NO_ERRORS | {"wall.bounce": 0.05, "floor.*": 0}
        result = ms.tolerance(steady(100), None, 1, errors=errors, seed=1, **options)
        assert result.errors == {"wall.bounce": 0.05}
        return set(result.materials)

    alone = {"wall.friction", "edges.rim", "edges.tip"}
    assert tried() == alone
    assert tried(resting=["pocket"]) == {*alone, "marble.bounce", "marble.friction"}
    with pytest.raises(ms.InputError, match="every build error is 0"):
        ms.tolerance(rig(), errors=NO_ERRORS, materials=False)


def test_panels_err_one_by_one_and_plungers_not_below_zero():
    slopes = [{"from": 100, "tilt": 6}, {"from": 200, "tilt": 6}]
    board = ms.load_board(REBOUND).with_values(
        {"slopes": slopes, "defaults.release": "lift", "lift.slope": 2}
    )
    sizes = error_sizes(board, {"slopes.*.tilt": 1, "lift.slope": 0.25}, ())
    assert {path: size for path, size in sizes.items() if path not in USUAL} == {
        "slopes.1.tilt": 1,
        "slopes.2.tilt": 1,
        "ramps.*.lift.rise": 0.2,
        "ramps.*.lift.slope": 0.25,
    }
    low, high = error_ends(board, "ramps.*.lift.rise", 0.2)
    assert (*low.values.values(), *high.values.values()) == (0, 0.2)
    for seed in range(4):
        one = board.with_values(built(board, sizes, Random(seed)))
        assert one.value("slopes.1.tilt") != one.value("slopes.2.tilt")


@pytest.mark.parametrize(
    ("release", "path"), [("lift", "ramps.*.hand.speed"), ("flick", "lift.rise")]
)
def test_an_error_that_the_release_ignores_is_refused(release, path):
    with pytest.raises(ms.InputError, match="changes nothing"):
        ms.tolerance(rig(defaults__release=release), errors={path: 1})
