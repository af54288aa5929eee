import numpy as np
import pytest
from helpers import REBOUND, rig, steady

import murmel_sim as ms
from murmel_sim.render.tables.studies import tolerance_tables
from murmel_sim.render.wording import tolerance_verdicts
from murmel_sim.study.moves import moves_of
from murmel_sim.study.variants import Change

USUAL = ("tilt", "side_tilt", "marble.diameter", "ramps.*.depth", "ramps.*.at.x", "ramps.*.at.y")
NO_ERRORS = dict.fromkeys(USUAL, 0)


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
    on_cliff = ms.tolerance(
        steady(236), goals, 1, errors=errors, materials=False, boards=60, seed=1
    )
    assert on_cliff.meeting_goals.low < 0.5 < on_cliff.meeting_goals.high
    assert on_cliff.notes[0].startswith(
        'A lower ramps.*.depth goes with missing "caught_first: at least 50%": its error'
    )
    safe = ms.tolerance(steady(100), goals, 1, errors=errors, boards=10, seed=1)
    assert safe.meeting_goals == ms.Share(10, 10)


def test_a_fork_behind_a_ramp_is_seen_to_depend_on_the_bounce():
    errors = NO_ERRORS | {"wall.roughness": 0}
    result = ms.tolerance(ms.load_board(REBOUND), flights=150, errors=errors, seed=1)
    assert result.as_drawn["caught_first"].value == 1
    moves = {(m.measure, m.path, m.error): (m.as_drawn, m.changed) for m in result.moves}
    none, every = ms.Share(0, 15), ms.Share(15, 15)
    assert moves == {
        ("stops_at:far (journeys)", "wall.bounce", 0.15): (none, every),
        ("stops_at:near (journeys)", "wall.bounce", 0.15): (every, none),
        ("stops_at:far (journeys)", "wall.friction", 0.1): (none, every),
        ("stops_at:near (journeys)", "wall.friction", 0.1): (every, none),
    }


@pytest.mark.slow
def test_builds_draw_the_materials_too_unless_they_are_known():
    """The fork turns with a higher bounce or friction of the wall, and no build error turns it."""
    goals = {"goals": [{"measure": "stops_at:near", "start": "gate", "at_least": 0.9}]}
    board, smooth = ms.load_board(REBOUND), {"wall.roughness": 0}
    both = ms.tolerance(board, goals | {"tolerance": smooth}, 2, boards=12, seed=1)
    missed = {end: goals for end, goals in both.material_misses.items() if goals}
    goal = ("stops_at:near (from gate): at least 90%",)
    assert missed == {("wall.bounce", 0.75): goal, ("wall.friction", 0.1): goal}
    assert 0 < both.meeting_goals.count < 12

    alone = ms.tolerance(board, goals, 2, materials=False, boards=12, seed=1)
    assert (alone.errors, alone.effects) == (both.errors, both.effects)
    assert (alone.materials, alone.material_misses, both.moves) == ({}, {}, ())
    assert alone.meeting_goals == ms.Share(12, 12)

    measured = smooth | {"wall.bounce": 0.01, "wall.friction": 0}
    known = ms.tolerance(board, goals | {"tolerance": measured}, 2, boards=12, seed=1)
    assert known.materials["wall.bounce"] == (0.59, 0.61)
    assert "wall.friction" not in known.materials
    assert known.meeting_goals == ms.Share(12, 12)


def test_tune_judges_both_ends_of_a_tolerance_but_not_a_known_value():
    goals = {"goals": [{"measure": "tapped", "at_most": 1}]}
    goals["tolerance"] = {"tilt": 0.5, "wall.bounce": 0}
    verdicts = ms.tune(steady(100), goals, 1, generations=0, seed=1).verdicts
    assert [v.goal for v in verdicts] == ["tapped", "tapped, tilt -0.5", "tapped, tilt +0.5"]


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


def test_a_shallow_pocket_limits_the_sanding_and_an_invalid_board_is_named():
    errors = NO_ERRORS | {"ramps.*.depth": 0.1, "marble.diameter": 15}
    result = ms.tolerance(rig(ramps__pocket__depth=0.4), None, 1, errors=errors, seed=1)
    assert result.materials["edges.rim"] == (0, 0.3)
    notes = " ".join(result.notes)
    assert "edges.rim is raised no further than a pocket's depth, 0.3." in notes
    assert "With marble.diameter -15, the board cannot be flown" in notes


def test_which_materials_are_tried():
    def tried(**options):
        errors = NO_ERRORS | {"wall.bounce": 0.05, "floor.*": 0}
        result = ms.tolerance(steady(100), None, 1, errors=errors, seed=1, **options)
        assert result.errors == {"wall.bounce": 0.05}
        return set(result.materials)

    alone = {"wall.friction", "wall.roughness", "edges.rim", "edges.tip"}
    assert tried() == alone
    assert tried(resting=["pocket"]) == {*alone, "marble.bounce", "marble.friction"}
    with pytest.raises(ms.InputError, match="every build error is 0"):
        ms.tolerance(rig(), errors=NO_ERRORS, materials=False)


@pytest.mark.parametrize(
    ("release", "path"), [("lift", "ramps.*.hand.speed"), ("flick", "lift.rise")]
)
def test_an_error_that_the_release_ignores_is_refused(release, path):
    with pytest.raises(ms.InputError, match="changes nothing"):
        ms.tolerance(rig(defaults__release=release), errors={path: 1})
