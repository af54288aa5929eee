"""The keys of a board that can be built: slopes, plungers, rounded edges and rough walls."""

import math

import pytest
import shapely
from helpers import SMALL

import murmel_sim as ms
from murmel_sim.board.geometry import geometry_of, seat_in
from murmel_sim.board.layout import by_name
from murmel_sim.board.primitives import Pocket

LIFTED = "defaults: {release: lift}\n"
FLICKED = "defaults: {release: flick}\n"
LIFTING_START = SMALL.replace("[0, 0]", "[0, 0], release: lift")


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("slopes: [{from: 65, tilt: 9}]", ["ramps.a1.at", "reaches the bend", "59.8 to 70.2"]),
        ("slopes: [{from: 90, tilt: -9, bend_radius: 15}]", ["slopes.1.bend_radius", "16 mm"]),
        ("slopes: [{from: 160, tilt: 5}, {from: 90, tilt: 3}]", ["slopes.2.from", "top down"]),
        (
            "slopes: [{from: 160, tilt: 9}, {from: 165, tilt: 3}]",
            ["slopes.2.from", "ends at 165.2"],
        ),
        ("slopes: [{tilt: 5}]", ["slopes.1", "from"]),
        ("slopes: [{from: 90, tilt: 61}]", ["slopes.1.tilt", "60"]),
        (
            "slopes: [{from: 160, tilt: 5}]\nlevers: {x: {at: [0, 155], arms: [[5, 0]]}}",
            ["levers.x.at", "reaches the bend"],
        ),
        ("edges: {rim: 2.48}", ["ramp_depth", "cannot have a rim of radius 2.48"]),
        ("wall: {roughness: -1}", ["wall.roughness", "0"]),
        ("defaults: {release: lifts}", ["defaults.release", "did you mean 'lift'?"]),
        (LIFTED + "lift: {seconds: 0}", ["lift.seconds", "0.01"]),
        ("lift: {play: 16}", ["lift.play", "15"]),
        (LIFTED + "lift: {slope: 11.6}", ["lift.slope", "keep it to 11.5°"]),
    ],
)
def test_an_error_names_its_place_and_cause(errors, lines, words):
    (only,) = errors(SMALL + lines)
    assert [word for word in words if word not in only] == []


def test_each_key_has_a_value_path(load):
    board = load(SMALL + LIFTED + "slopes: [{from: 90, tilt: 5}]")
    values = {
        "slopes.1.from": 92,
        "slopes.1.tilt": 2,
        "slopes.1.bend_radius": 50,
        "edges.rim": 0.5,
        "edges.tip": 1,
        "wall.roughness": 2,
        "lift.seconds": 0.2,
        "ramps.a1.lift.play": 1,
        "earth.start.release": "lift",
        "earth.start.depth": 2,
        "ramps.a1.lift.rise": 3,
        "ramps.a2.release": "flick",
    }
    changed = board.with_values(values)
    assert {path: changed.value(path) for path in values} == values
    assert changed.value("ramps.a1.lift.seconds") == 0.2
    assert changed.value("ramps.a2.lift.rise") == 0


def test_a_save_holds_every_setting_whether_it_was_typed_or_not(flicked, tmp_path):
    for board, name in ((flicked, "flat"), (ms.load_board("cascade"), "folded")):
        game = ms.play(board.with_values({"rules.points_to_win": 1}), "greedy", seed=1)
        ms.save(game, path := tmp_path / f"{name}.json")
        text = path.read_text(encoding="utf-8")
        for key in ("edges", "lift", "roughness", "release", "mass", "kerf"):
            assert f'"{key}"' in text
        assert ('"slopes"' in text) == (name == "folded")
        assert ms.load_game(path).board._data() == game.board._data()
        assert ms.load_game(path).board.warnings == ()


@pytest.mark.parametrize("radius", [0.5, 2, 4])
def test_sanding_moves_a_forks_tip_back_as_geometry_says(radius):
    """The lanes part at twice ``half``, so a disc lies r / sin(half) behind their tip."""
    ends = {name: {"at": [x, 200], "points": 1} for name, x in (("left", -100), ("right", 100))}
    sharp = ms.load_board(
        {
            "earth": {"start": {"at": [0, -100]}},
            "milky_way": ends,
            "lanes": [["start", [0, 0], name] for name in ends],
        }
    )
    half, middle = math.atan(100 / 200), shapely.LineString([(0, 0), (0, 100)])
    for board, back in ((sharp, 0), (sharp.with_values({"edges.tip": radius}), radius)):
        tip = (geometry_of(board).floor & middle).bounds[3]
        assert tip == pytest.approx((11 + back) / math.sin(half) - back, abs=0.02)


FORK = SMALL.replace("a2, end]", "a2, [-40, 170], end]\n  - [a2, [40, 170], end]")
SMOOTH = "wall: {roughness: 0}\n"


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (SMALL + "slopes: [{from: 300, tilt: 5}]", "slopes.1.from: the slope from 300 lies off"),
        (SMALL + FLICKED + "lift: {rise: 1}", "lift: lift has no effect without release: lift"),
        (SMALL + FLICKED + "lift: {play: 1}", None),
        (LIFTING_START + FLICKED + "lift: {rise: 1}", None),
        (SMALL.replace("blue", "blue, lift: {rise: 1}") + FLICKED, "the lift of a2 has no effect"),
        (SMALL.replace("[0, 0]", "[0, 0], depth: 2"), "the depth of start has no effect without"),
        (LIFTING_START.replace("lift", "lift, hand: {speed: 9}"), "start is lifted, so its hand"),
        (FORK + SMOOTH + "lift: {play: 0}", "the plunger of a2 sends its marble squarely at a tip"),
        (FORK.replace("blue", "blue, heading: 9") + SMOOTH + "lift: {slope: 5, play: 0}", None),
        (FORK + SMOOTH, None),
        (FORK + SMOOTH + FLICKED, None),
        (SMALL + LIFTED, None),
    ],
)
def test_what_is_probably_not_meant_warns(load, text, warning):
    warnings = [str(each) for each in load(text).warnings if "a1 sends" not in str(each)]
    assert [warning in each for each in warnings] == [True] * bool(warning)


def test_a_hand_on_a_ramp_that_lifts_by_default_is_told_the_line_to_add(load):
    text = SMALL.replace("blue", "blue, hand: {speed: 9}")
    (unsaid,), (said,) = (load(text + line).warnings for line in ("", LIFTED))
    assert (said.path, said.message) == ("ramps.a2.hand", "a2 is lifted, so its hand has no effect")
    assert unsaid.message == f"{said.message}; to flick ramps, add `release: flick` to defaults"
    assert load(text + FLICKED).warnings == ()


STEEP = "lift: {slope: 11.6}\n"  # It fits in a1, and not in the shallower a2.


def test_plungers_that_do_not_fit_and_were_not_asked_for_are_left_out(load):
    board = load(SMALL + STEEP)
    assert {ramp.release for ramp in board.ramps.values()} == {"flick"}
    misfit = board.warnings[0]
    assert (misfit.path, misfit.line) == ("lift.slope", 15)
    assert "keep it to 11.5°" in misfit.message
    assert "ramps are flicked" in misfit.message


def test_plungers_that_do_not_fit_are_otherwise_an_error(load, errors):
    with pytest.raises(ms.InputError, match=r"keep it to 11\.5°"):
        load(SMALL).with_values({"lift.slope": 11.6})
    for text in (SMALL + LIFTED, SMALL.replace("blue", "blue, release: lift"), LIFTING_START):
        (only,) = errors(text + STEEP)
        assert "keep it to 11.5°" in only


def test_a_start_that_lifts_is_checked_as_a_pocket(errors):
    (deep,) = errors(LIFTING_START.replace("lift", "lift, depth: 8"))
    assert "earth.start.depth: a pocket 8 mm deep" in deep
    (near,) = errors(LIFTING_START.replace("[0, 60]", "[0, 20]"))
    assert "overlap" in near


def test_a_starts_marble_lies_against_the_rim_unless_a_wall_comes_first(load):
    on_rim = 12 - math.sqrt(8**2 - (8 - 2.45) ** 2)
    sideways = LIFTING_START.replace("[start, a1", "[start, [40, 0], a1")
    for text, y in ((LIFTING_START, on_rim), (sideways, 12 - 8)):
        board = load(text)
        assert seat_in(board, by_name(board, Pocket)["start"]) == pytest.approx((0, y), abs=0.05)


def test_no_lever_may_reach_the_marble_where_it_lies_in_a_starts_pocket(load, errors):
    lever = "levers: {x: {at: [0, 22], arms: [[0, 8]]}}"
    assert load(SMALL + lever).warnings == ()
    (only,) = errors(LIFTING_START + lever)
    assert "no room for a marble at start" in only


def test_a_path_into_an_empty_section_says_so(flicked):
    with pytest.raises(ms.InputError, match="has no slopes"):
        flicked.with_values({"slopes.1.tilt": 2})
