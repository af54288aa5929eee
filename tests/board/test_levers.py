"""Levers and materials in board files."""

import math
import re

import pytest
from lever_helpers import FIELD, FLIP, with_lever

import murmel_sim as ms
from murmel_sim.board.board import board_file, numbers_at
from murmel_sim.board.layout import primitives, unused_paths
from murmel_sim.board.primitives import Post, Rotor

BAR = "at: [0, 90], arms: [[0, 30]]"
OBSTACLES = "pegs: {p: {at: [-30, 150]}}\nwalls: [[[30, 140], [30, 160]]]\n"


@pytest.mark.parametrize(
    ("keys", "path", "cause"),
    [
        ("at: [0, 90], arms: [[0, 9], [0, 0]]", "arms.2", "no length"),
        ("at: [0, 90], arms: []", "arms", "at least one arm"),
        (f"at: [0, 90], arms: {[[0, 9]] * 65}", "arms", "limit of 64"),
        (f"{BAR}, swing: 25", "swing", "expected [lowest angle, highest angle]"),
        (f"{BAR}, swing: [-25, 0, 25]", "swing", "two numbers"),
        (f"{BAR}, swing: [25, -25]", "swing", "from a lower angle to a higher"),
        (f"{BAR}, swing: [10, 25]", "angle", "0° is outside the swing, 10° to 25°"),
        (f"{BAR}, swing: [-25, 25], spin: 90", "spin", "cannot have a swing"),
        (f"{BAR}, spring: 1, spin: 90", "spin", "cannot have a spring"),
        (f"{BAR}, mass: 2 kg", "mass", "this value is in g"),
        ("at: [41, 90], arms: [[-30, 0]]", "at", "the hinge of lever gate stands on no lane"),
        ("at: [20, 90], arms: [[0, 30]], angle: -90", "arms", "lies in the side of the lane"),
        ("at: [-30, 130], arms: [[0, 30]]", "arms", "lies in peg p"),
        ("at: [20, 150], arms: [[15, 0]]", "arms", "lies in wall 1"),
    ],
)
def test_an_error_names_place_and_cause(errors, keys, path, cause):
    (error,) = errors(with_lever(keys, OBSTACLES))
    assert re.match(rf"board.yaml:6:\d+: levers.gate.{path}: ", error)
    assert cause in error


def test_the_stiffest_spring_has_a_period_of_10_ms(load, errors):
    moment = 2 * 30**2 / 3  # a rod about its end
    limit = moment * (2 * math.pi / 0.01) ** 2 / 9810 * math.pi / 180
    assert load(with_lever(f"{BAR}, spring: {0.99 * limit}")).warnings == ()
    (error,) = errors(with_lever(f"{BAR}, spring: {1.01 * limit}"))
    assert "levers.gate.spring: too stiff" in error
    assert f"{limit:.4g}" in error


def test_an_arm_may_touch_the_side_or_another_lever(load, errors):
    assert load(with_lever("at: [9, 90], arms: [[30, 0]]")).warnings == ()
    other = "  other: {{at: [{}, 90], arms: [[0, 30]]}}\n"
    assert list(load(with_lever(BAR, other.format(2))).levers) == ["gate", "other"]
    (error,) = errors(with_lever(BAR, other.format(1.9)))
    assert "lever other is jammed: at its angle of 0°, it lies in lever gate" in error


@pytest.mark.parametrize("spin", [90, -90])
def test_a_motor_needs_a_full_circle(errors, spin):
    # The arm touches the peg, which is 20 mm away at 90°, when their centres are 3 + 1 mm apart.
    short = math.degrees(math.asin(4 / 20))
    stop = 90 - short if spin > 0 else -270 + short
    (error,) = errors(with_lever(f"{BAR}, spin: {spin}", "pegs: {p: {at: [-20, 90]}}"))
    assert "levers.gate.spin: the motor of lever gate cannot turn a full circle: peg p" in error
    assert float(re.search(r"about (\S+)°", error)[1]) == pytest.approx(stop, abs=0.8)


def test_a_start_must_be_clear_of_all_that_an_arm_can_reach(load, errors):
    # The arm would come within 8 + 1 mm of the start at 180° - asin(9/20) = 153.3°.
    near = "at: [0, 20], arms: [[0, 30]]"
    assert load(with_lever(f"{near}, swing: [-153, 153]")).warnings == ()
    assert load(with_lever(near, "pegs: {a: {at: [-20, 20]}, b: {at: [20, 20]}}")).warnings == ()
    for keys in (f"{near}, swing: [0, 154]", near):
        (error,) = errors(with_lever(keys))
        assert "earth.top.at: no room for a marble at top: an arm of lever gate" in error


def test_a_swing_that_is_cut_short_is_a_warning(load):
    # The arm's end meets the side at sin(angle) = -(40 - 1 - 24) / 30.
    (warning,) = load(with_lever("at: [24, 90], arms: [[0, 30]], swing: [-60, 60]")).warnings
    assert warning.path == "levers.gate.swing.1"
    assert warning.message == (
        "the side of the lane stops lever gate at about -30°, short of its swing to -60°"
    )
    assert load(with_lever("at: [24, 90], arms: [[0, 30]], swing: [-30, 60]")).warnings == ()


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("levers.gate.mass", 2, 3),
        ("levers.gate.angle", 0, 10),
        ("levers.gate.arms.1.x", 0, 5),
        ("levers.gate.swing.1", -360, -20),
        ("levers.gate.swing.2", 360, 20),
        ("levers.gate.hinge_friction", 0, 1),
        ("levers.gate.spring", 0, 0.1),
        ("levers.gate.spin", 0, 90),
        ("levers.gate.bounce", 0.6, 0.9),
        ("pegs.p.bounce", 0.6, 0.9),
        ("pegs.p.friction", 0.2, 0.7),
        ("walls.1.bounce", 0.6, 0.1),
        ("marble.mass", 5.4, 20),
    ],
)
def test_a_value_that_is_left_out_can_be_swept_and_written_back(load, path, before, after):
    board = load(with_lever(BAR, OBSTACLES + "wall: {bounce: 0.6}  # oak\n"))
    assert numbers_at(board, path) == {path: before}
    text = board_file(board.with_values({path: str(after)})).text
    assert "# oak" in text
    assert load(text).value(path) == after


def test_a_pattern_gives_no_stops_to_a_lever_that_turns_freely(load):
    board = load(FLIP + "  free: {at: [0, 150], arms: [[0, 9]]}\n")
    levers = board.with_values({"levers.*.swing.1": -10}).levers
    assert (levers["flip"].swing, levers["free"].swing) == ((-10, 25), None)


def test_values_keep_their_units_when_written_back(load):
    board = load(with_lever(f"{BAR}, mass: 2 g, spin: 90 °/s"))
    text = board_file(board.with_values({"levers.gate.mass": 3, "levers.gate.spin": 45})).text
    assert "mass: 3 g, spin: 45 °/s" in text


def test_a_material_follows_the_boards_unless_it_is_given(load):
    board = load(FIELD + "pegs: {p: {at: [9, 90], friction: 0.7}}")
    board = board.with_values({"wall.bounce": 0.9, "wall.friction": 0.1})
    assert (board.pegs["p"].bounce, board.pegs["p"].friction) == (0.9, 0.7)
    assert [(post.bounce, post.friction) for post in primitives(board, Post)] == [(None, 0.7)]


def test_stretch_moves_the_hinge_and_leaves_the_arms(load):
    (rotor,) = primitives(load(with_lever("at: [5, 90], arms: [[3, 4]]", "stretch: [2, 3]")), Rotor)
    assert (rotor.at, rotor.arms) == ((10, 270), ((3, 4),))


def test_levers_take_the_default_thickness_of_walls(load):
    board = load(FLIP).with_values({"defaults.wall_thickness": 3})
    assert primitives(board, Rotor)[0].thickness == 3
    assert "defaults.wall_thickness" not in unused_paths(board)


def test_a_board_from_a_mapping_is_written_with_its_levers(load):
    board = ms.load_board(load(FLIP)._data())
    assert load(board_file(board).text).levers == board.levers
