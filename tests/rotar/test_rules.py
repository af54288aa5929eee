"""docs/rotar.md, rule by rule. Red starts in sector 0, and yellow in sector 2."""

from collections import Counter
from random import Random

import pytest
from rotar_helpers import after, board_with, ends, position

import rotar
from rotar import Lots, Move, Roll

# Red's pieces, yellow's, the roll, and every result for the pieces named.
# x is a capture, and + another roll.
WORKED_MOVES = [
    ("A", "", 1, "A→0B"),
    ("A", "", 2, "A→0C"),
    ("A", "", 3, "A→0b1"),
    ("A", "", 5, "A→1G+"),
    ("A", "", 6, "A→0b4+"),
    ("A 0C", "", 2, "0C→0i2"),
    ("0C", "", 5, "0C→0m1"),
    ("0C", "", 3, "0C→0i3 0C→1G+"),
    ("0m3", "", 3, "0m3→1C"),
    ("0m3", "", 4, "0m3→1b1"),
    ("1b4", "", 2, "1b4→1D"),
    ("1b4", "", 3, "1b4→1b7"),
    ("1b10", "", 2, "1b10→1C"),
    ("1b10", "", 3, "1b10→1b1"),
    ("1G", "", 6, "1G→2R+"),
    ("1b1", "1G 2G", 2, "1b1→2Gx+"),
    ("1b1 2G", "1G", 2, "1b1→1Gx+ 2G→2b5"),
    ("1b1 1G", "", 2, "1b1→2G+ 1G→1b5"),
    ("1b1 1G 2G", "", 2, "1G→1b5 2G→2b5"),
    ("3b7", "3R", 2, "3b7→3Rx+"),
    ("3C", "", 3, "3C→3i3 3C→3G+"),
    ("1m2", "2E 2B", 3, "1m2→2Bx"),
    ("3m3 F1", "", 3, "3m3→F2 F1→F4"),
    ("0E", "", 6, ""),
]
NOTHING_PLAYS_A_SIX = "0E F2 F3 F4"


@pytest.mark.parametrize(("red", "yellow", "face", "results"), WORKED_MOVES, ids=range(1, 25))
def test_worked_move(red, yellow, face, results):
    rolled, found = position(red, yellow).apply(Roll(face)), []
    for move in (move for move in rolled.legal_actions() if move.start in red.split()):
        moved = rolled.apply(move)
        assert Counter(moved.pieces[0]) + Counter([move.start]) == Counter(
            [*rolled.pieces[0], move.end]
        )
        capture = "x" * (moved.pieces[1].count("A") - rolled.pieces[1].count("A"))
        found.append(f"{move.start}→{move.end}{capture}{'+' * (moved.color == 'red')}")
    assert sorted(found) == sorted(results.split())


def test_r1_four_pieces_start_on_a_and_the_first_to_fill_f_wins():
    assert rotar.new_game(board_with(), 3).pieces == (("A",) * 4,) * 3
    assert not after(position("0E F2 F3 3m1"), 1, "0E", "F1").winners
    end = after(position("0E F2 F3 F4"), 1, "0E", "F1")
    assert (end.winners, end.scores, end.phase, end.legal_actions()) == ((0,), (4, 0), "over", ())


@pytest.mark.parametrize(
    ("players", "colors", "order"),
    [
        (2, None, "red yellow red"),
        (2, "blue", "blue green blue"),
        (3, None, "red blue yellow red"),
        (4, "yellow,red,blue,green", "yellow green red blue yellow"),
    ],
)
def test_r2_two_sit_opposite_and_play_runs_clockwise(players, colors, order):
    state = rotar.new_game(board_with(), players, colors=colors).apply(Lots(0))
    for color in order.split():
        assert state.color == color
        state = state.apply(Roll(1))
        state = state.apply(state.legal_actions()[0])


def test_r2_lots_and_the_die_are_fair():
    state, rng = rotar.new_game(board_with(), 4), Random(1)
    lots = Counter(state.apply(rotar.draw_chance(state, rng)).seat for _ in range(4000))
    assert lots == pytest.approx(dict.fromkeys(range(4), 1000), abs=4 * 28)
    faces = Counter(rotar.draw_chance(position("A"), rng).face for _ in range(6000))
    assert faces == pytest.approx(dict.fromkeys(range(1, 7), 1000), abs=4 * 29)


@pytest.mark.parametrize("players", [1, 5])
def test_r2_two_to_four_play(players):
    with pytest.raises(rotar.InputError, match="from 2 to 4"):
        rotar.new_game(board_with(), players)


def test_r3_any_roll_brings_a_piece_in_at_its_own_sector():
    state = rotar.new_game(board_with()).apply(Lots(1))
    entries = [ends(state, face, "A") for face in range(1, 7)]
    assert entries == [["2B"], ["2C"], ["2b1"], ["2b2"], ["3G"], ["2b4"]]


def test_r4_any_piece_may_move_but_one_must():
    rolled = position("0m1 1i1", "0m2").apply(Roll(1))
    assert set(rolled.legal_actions()) == {Move("0m1", "0m2"), Move("1i1", "1i2"), Move("A", "0B")}
    with pytest.raises(rotar.InputError, match="not among the legal moves"):
        rolled.apply(Roll(2))


def test_r4_switch_must_capture():
    state = position("0m1 1i1", "0m2", must_capture=True)
    assert state.apply(Roll(1)).legal_actions() == (Move("0m1", "0m2"),)
    assert len(state.apply(Roll(2)).legal_actions()) == 3


def test_r5_passing_c_turns_into_the_circle_and_landing_on_it_does_not():
    assert ends(position("1B"), 2, "1B") == ["1b1"]
    assert ends(position("1B"), 1, "1B") == ["1C"]
    assert ends(position("1C"), 1, "1C") == ["1i1"]


def test_r6_a_piece_circles_until_it_lands_on_c_or_d_and_then_goes_on_on_brown():
    assert [ends(position("1b11"), face, "1b11") for face in (1, 2)] == [["1C"], ["1b1"]]
    assert ends(position("1D"), 1, "1D") == ["1m1"]


def test_r7_passing_d_changes_no_track():
    assert ends(position("1i3"), 2, "1i3") == ["1m1"]
    assert ends(position("1b5"), 2, "1b5") == ["1b7"]


def test_r8_only_a_three_offers_a_choice_at_c():
    options = [ends(position("1C"), face, "1C") for face in range(1, 7)]
    assert options == [["1i1"], ["1i2"], ["1i3", "2G"], ["1D"], ["1m1"], ["1m2"]]


def test_r9_a_ring_leads_to_the_same_ring_in_the_next_circle():
    assert ends(position("1b2"), 1, "1b2") == ["2G"]
    assert ends(position("1b8"), 1, "1b8") == ["2R"]


def test_r10_the_jump_is_compulsory_and_single_and_the_piece_is_caught_again():
    assert ends(position("0b2"), 1, "0b2") == ["1G"]
    assert ends(after(position("0b2"), 1, "0b2", "1G"), 4, "1G") == ["1b7"]


def test_r11_an_own_piece_on_the_second_ring_stops_the_jump():
    assert ends(position("1b8 2R"), 1, "1b8") == ["1R"]


def test_r12_no_jump_leads_out_of_the_last_circle():
    assert ends(position("3b2"), 1, "3b2") == ["3G"]
    yellow = position("A", "1b2 3b2")._replace(seat=1)
    assert (ends(yellow, 1, "1b2"), ends(yellow, 1, "3b2")) == (["1G"], ["0G"])


def test_r13_only_the_piece_on_the_final_field_is_captured():
    assert after(position("1b1", "1b2 1G 2G"), 2, "1b1", "2G").pieces[1] == ("1b2", "1G", "A", "A")


def test_r14_no_move_ends_on_an_own_piece_but_any_may_be_passed_and_no_field_is_safe():
    assert ends(position("0m1 0m2"), 1, "0m1") == []
    assert ends(position("0m1 0m2", "0m3"), 3, "0m1") == ["1E"]
    for start, end in (("1m3", "2E"), ("2E", "2B"), ("2B", "2C")):
        assert after(position(start, end), 1, start, end).pieces[1] == ("A",) * 4


@pytest.mark.parametrize(
    ("face", "start", "end", "color"),
    [
        (6, "0C", "0m2", "red"),
        (1, "0b2", "1G", "red"),
        (1, "3b8", "3R", "red"),
        (5, "0C", "0m1", "yellow"),
    ],
)
def test_r15_a_six_or_a_ring_earns_a_roll(face, start, end, color):
    assert after(position(start), face, start, end).color == color


@pytest.mark.parametrize(("stacked", "colors"), [(False, "yellow"), (True, "red yellow")])
def test_r16_a_six_onto_a_ring_earns_one_roll_or_with_the_switch_two(stacked, colors):
    state = after(position("1G 0D", stack_extra_rolls=stacked), 6, "1G", "2R")
    for color, (start, end) in zip(colors.split(), [("0D", "0m1"), ("0m1", "0m2")], strict=False):
        assert state.color == "red"
        assert (state := after(state, 1, start, end)).color == color


def test_r16_extra_rolls_chain_without_limit():
    state = position("3G")
    for start, end in [("3G", "3R"), ("3R", "3G")] * 20:
        state = after(state, 6, start, end)
    assert (state.turn, state.color) == (1, "red")


@pytest.mark.parametrize(
    ("switch", "face", "color"), [(False, 6, "yellow"), (True, 6, "red"), (True, 5, "yellow")]
)
def test_r17_a_roll_that_cannot_be_played_ends_the_turn_but_for_the_switch(switch, face, color):
    state = position(NOTHING_PLAYS_A_SIX, reroll_unplayable_six=switch).apply(Roll(face))
    assert (state.phase, state.color) == ("roll", color)


def test_r17_a_roll_that_was_earned_before_is_kept():
    state = after(position("3G F2 F3 F4", stack_extra_rolls=True), 6, "3G", "3R")
    state = state._replace(pieces=position(NOTHING_PLAYS_A_SIX).pieces).apply(Roll(5))
    assert (state.color, state.apply(Roll(5)).color) == ("red", "yellow")


def test_r18_a_piece_turns_at_its_own_e():
    assert ends(position("0E"), 1, "0E") == ["F1"]
    assert ends(position("A", "2E")._replace(seat=1), 1, "2E") == ["F1"]


def test_r19_other_es_are_passed_the_goal_is_not_overshot_and_pieces_move_within_it():
    assert ends(position("1m3"), 2, "1m3") == ["2B"]
    assert [ends(position("3m3"), face, "3m3") for face in (5, 6)] == [["F4"], []]
    assert ends(position("F1 F2"), 2, "F1") == ["F3"]
    assert after(position("0E", "F1"), 1, "0E", "F1").scores == (1, 1)


@pytest.mark.parametrize("action", [Roll(0), Roll(7), Roll(2.5), Lots(0), Move("A", "0B"), None, 3])
def test_what_cannot_happen_is_refused(action):
    with pytest.raises(rotar.InputError, match=r"turn 1: .* the die is to be rolled"):
        position("A").apply(action)
