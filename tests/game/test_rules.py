"""The rules of docs/rules.md, with scripted flights.

On murmel7, a1, a5 and c2 are red, a2 and b5 blue, a3 yellow, b3 and b4 black, and b1 gold. The
compartments m1 to m7 score 3, 2, 1, 0, 1, 2 and 3.
"""

import dataclasses
import pickle
from collections import Counter
from random import Random

import pytest
from scripted import Script

import murmel_sim as ms
from murmel_sim import EndTurn, Exchange, Keep, Launch, Open, Roll

COLOR_DIE = ["red", "blue", "yellow", "green", "black", "gold"]
SPECIAL_DIE = ["red", "blue", "yellow", "green", "joker", "exchange"]
# a1 is red, so nothing starts there.
MISMATCH = {"planets.Mars.color": "green"}


def refused(state, action):
    with pytest.raises(ms.InputError, match=f"turn {state.turn}: "):
        state.apply(action)


def test_the_dice_are_fair_and_have_the_published_faces(flicked):
    state, rng = ms.new_game(flicked), Random(1)
    rolls = [ms.draw_chance(state, rng).faces for _ in range(6000)]
    columns = zip(*rolls, strict=True)
    for column, faces in zip(columns, [COLOR_DIE, COLOR_DIE, SPECIAL_DIE], strict=True):
        assert Counter(column) == pytest.approx(dict.fromkeys(faces, 1000), abs=4 * 29)
    assert sum(a == b for a, b, _ in rolls) == pytest.approx(1000, abs=4 * 29)


def test_section_13_the_published_example_turn():
    script = Script(dice=[COLOR_DIE, COLOR_DIE, SPECIAL_DIE])
    script.do(Roll(("red", "black", "green")), Keep(("red", "black")))
    script.launch("red", "b3")
    assert script.openings == {("b3", "black")}
    script.open("red 1", "black", "c3")
    assert (script.marble("red 1").place, script.state.turn) == ("c3", 1)
    assert script.state.legal_actions() == (EndTurn(),)


def test_section_13_with_a_red_marble_that_is_already_on_a_red_ramp():
    script = Script().given(("red", "a1")).do(Roll(("red", "black", "green")))
    script.do(Keep(("red", "black"))).open("red 1", None, "b3").open("red 1", "black", "c3")
    assert script.state.dice == ("red",)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_m1_seven_marbles_each_one_special_and_the_seats_take_turns(players):
    script, order = Script(players), []
    for seat in range(players):
        specials = [marble.special for marble in script.state.marbles if marble.seat == seat]
        assert sorted(specials) == [False] * 6 + [True]
    for _ in range(2 * players):
        order.append(script.state.seat)
        script.end_turn()
    assert order == [*range(players)] * 2


@pytest.mark.parametrize("players", [1, 5])
def test_m1_two_to_four_play(flicked, players):
    with pytest.raises(ms.InputError, match="number of players"):
        ms.new_game(flicked, players)


def test_m2_up_to_two_of_the_three_dice_are_kept_for_good():
    script = Script().do(Roll(("red", "gold", "joker")))
    assert {frozenset(keep.faces) for keep in script.state.legal_actions()} == {
        frozenset(faces.split())
        for faces in ("", "red", "gold", "joker", "red gold", "red joker", "gold joker")
    }
    refused(script.state, Keep(("red", "gold", "joker")))
    refused(script.state, Keep(("red", "red")))
    refused(script.state, Launch("earth1", False, "red"))
    script.do(Keep(("gold", "red")))
    refused(script.state, Keep(("joker",)))
    assert script.launch_dice == {"red"}


def test_m2_kept_dice_are_resolved_in_any_order():
    first, second = (Script().given(("red", "b1")).keep("red", "gold") for _ in range(2))
    first.launch("red", "a2").open("red 1", "gold", "c1")
    second.open("red 1", "gold", "c1").launch("red", "a2")
    assert first.state == second.state


def test_m3_a_die_pays_for_one_action_and_may_go_unused():
    script = Script().keep("red", "red")
    assert EndTurn() in script.state.legal_actions()
    assert script.launch("red", "a2").launch_dice == {"red"}
    assert script.launch("red", "a3").state.legal_actions() == (EndTurn(),)


def test_m3_free_starts_come_before_between_and_after_dice():
    script = Script().given(("red", "a1")).keep("red", "red")
    script.open("red 1", None, "b2").launch("red", "a1").open("red 2", None, "b5")
    script.launch("red", "a5").open("red 3", None, "c1")
    assert [marble.place for marble in script.state.on_board] == ["b2", "b5", "c1"]


def test_m3_nothing_happens_until_the_board_is_at_rest():
    state = Script().keep("red", "red").do(Launch("earth1", False, "red")).state
    assert (state.is_chance, state.legal_actions()) == (True, ())
    refused(state, Launch("earth2", False, "red"))
    refused(state, EndTurn())


def test_m4_other_players_marbles_and_colours_are_of_no_use():
    script = Script().given(("blue", "a2"), ("blue", "a3"), ("blue", "b1"), ("blue", "b3"))
    assert script.keep("blue", "gold").state.legal_actions() == (EndTurn(),)
    assert script.until_turn_of("red").keep("joker", "black").openings == set()


def test_m5_a_joker_stands_for_any_colour_black_or_gold():
    script = Script().given(("red", "a2"), ("red", "b1")).keep("red", "joker").launch("red", "b3")
    assert script.openings == {("a2", "joker"), ("b1", "joker"), ("b3", "joker")}
    assert script.launch_dice == {"joker"}


def test_m5_a_joker_is_no_exchange_and_cannot_be_saved():
    script = Script().keep("joker")
    assert script.legal(Exchange) == []
    assert script.until_turn_of("red").keep().state.legal_actions() == (EndTurn(),)


def test_m6_a_launch_costs_the_own_colour_with_a_choice_of_marble_and_lane():
    script = Script(values={"earth.earth1.color": "blue", "earth.earth2.color": "red"})
    assert set(script.keep("red", "gold").legal(Launch)) == {
        Launch(lane, special, "red")
        for lane in ("earth2", "earth3", "earth4")
        for special in (False, True)
    }


def test_m6_all_seven_marbles_may_be_under_way():
    script = Script().given(*(("red", ramp) for ramp in ("a2", "a3", "a4", "b2", "b5", "c1")))
    assert {launch.special for launch in script.keep("red", "red").legal(Launch)} == {True}
    script.launch("red", "c3", special=True)
    assert (len(script.state.on_board), script.legal(Launch)) == (7, [])


def test_m6_a_marble_that_lies_on_a_start_blocks_its_lane():
    script = Script().keep("red", "red").do(Launch("earth2", False, "red"))
    script.do(ms.Landing((ms.Rest(0, "waiting", "a1", -90, 10, 8),)))
    assert {launch.lane for launch in script.legal(Launch)} == {"earth2", "earth3", "earth4"}


def test_m7_three_matching_colours_start_free_again_and_again():
    script = Script().keep("red").launch("red", "a1")
    script.open("red 1", None, "c2").open("red 1", None, "d4")
    assert script.openings == {("d4", None)}


def test_m7_the_right_keeps_for_later_turns_and_comes_with_a_push():
    script = Script().given(("red", "a5"), ("red", "a2")).until_turn_of("blue")
    script.keep("blue").launch("blue", "a2", ("red 2", "c2"))
    assert script.until_turn_of("red").keep().openings == {("a5", None), ("c2", None)}


def test_m7_a_marble_that_falls_back_gets_no_second_free_start_in_that_turn():
    script = Script().given(("red", "a1")).keep("red").open("red 1", None, "a1")
    assert script.openings == {("a1", "red")}
    assert script.until_turn_of("red").keep().openings == {("a1", None)}


def test_m7_a_marble_that_was_back_at_base_starts_free_from_the_same_ramp():
    script = Script().keep("red", "joker").launch("red", "a1").open("red 1", None, "m4")
    assert script.launch("joker", "a1").openings == {("a1", None)}


def test_m8_on_an_alien_planet_the_marbles_own_colour_starts_it():
    script = Script().given(("red", "a3"))
    assert script.keep("yellow", "gold").openings == set()
    assert script.until_turn_of("red").keep("red", "yellow").openings == {("a3", "red")}


def test_m9_nothing_starts_a_marble_where_planet_and_ramp_differ_but_a_push_frees_it():
    script = Script(values=MISMATCH).given(("red", "a1"))
    assert script.keep("green", "joker").openings == set()
    assert script.until_turn_of("red").keep("red", "red").openings == set()
    script.launch("red", "a1", ("red 1", "b2"))
    assert script.openings == {("b2", "red")}


@pytest.mark.parametrize("die", ["black", "joker"])
def test_m10_black_or_joker_is_spent_to_leave_the_black_hole_at_once(die):
    script = Script().keep("red", die).launch("red", "b4")
    assert script.openings == {("b4", die)}
    assert script.open("red 1", die, "c3").state.dice == ()


def test_m10_otherwise_it_leaves_free_in_any_later_turn():
    script = Script().keep("red", "red").launch("red", "b3")
    assert script.openings == set()
    for _ in range(3):
        assert script.until_turn_of("red").keep("black").openings == {("b3", None)}


def test_m10_the_free_release_covers_a_marble_that_was_pushed_in():
    script = Script().given(("red", "a2")).until_turn_of("blue")
    script.keep("blue").launch("blue", "a2", ("red 1", "b3"))
    assert script.until_turn_of("red").keep().openings == {("b3", None)}


def test_m10_a_marble_that_falls_into_the_other_black_ramp_is_held_again():
    script = Script().given(("red", "b3")).keep().open("red 1", None, "b4")
    assert script.openings == set()


def test_m11_only_gold_or_joker_opens_a_gold_ramp():
    script = Script().given(("red", "b1"))
    for _ in range(2):
        assert script.until_turn_of("red").keep("red", "black").openings == set()
    openings = script.until_turn_of("red").keep("gold", "joker").openings
    assert openings == {("b1", "gold"), ("b1", "joker")}


def test_m12_a_chain_ends_where_the_marble_stops_whatever_it_rolled_over():
    script = Script().given(("blue", "c3")).keep("red")
    events = (ms.CarriedOver(0.2, 0, "a1"), ms.Pushed(0.9, 7, "c3", 0))
    script.launch("red", "c3", ("blue 1", "d3"), events=events, duration=2)
    assert [marble.place for marble in script.state.on_board] == ["c3", "d3"]
    assert script.state.legal_actions() == (EndTurn(),)


def test_m13_a_waiting_marble_starts_only_when_it_has_rolled_in():
    script = Script().given(("blue", "a1"), ("red", "behind a1"))
    assert script.keep("red", "joker").openings == set()
    script.until_turn_of("blue").keep("blue").open("blue 1", "blue", "b2", ("red 1", "a1"))
    assert script.until_turn_of("red").keep().openings == {("a1", None)}


def test_m13_whoever_waits_at_the_black_hole_may_open_it():
    script = Script().given(("blue", "b3")).keep("red", "black").launch("red", "behind b3")
    assert script.legal(Open) == [Open("b3", script.marble("blue 1").number, "black")]
    assert script.until_turn_of("red").keep().openings == {("b3", None)}
    script.open("blue 1", None, "c3", ("red 1", "b3"))
    assert script.legal(Open) == [Open("b3", script.marble("red 1").number, None)]


@pytest.mark.parametrize("fate", ["stalled", "escaped", "moving"])
def test_m14_a_marble_that_ends_at_no_place_returns_to_its_base(fate):
    script = Script().given(("blue", "a2")).keep("red").launch("red", fate, ("blue 1", fate))
    assert {marble.state for marble in script.state.marbles} == {"base"}
    assert script.state.scores == (0, 0)


def test_m15_two_empty_coloured_ramps_are_exchanged_with_the_exchange_face():
    script = Script().given(("blue", "a2"))
    assert script.keep("red", "joker").legal(Exchange) == []
    exchanges = script.until_turn_of("red").keep("exchange").legal(Exchange)
    black_or_gold = {"b1", "b3", "b4", "b6", "d1", "d6"}
    offered = {ramp for exchange in exchanges for ramp in exchange.ramps}
    assert offered == set(script.board.ramps) - black_or_gold - {"a2"}
    # Pairs of different colours among 4 red, 4 yellow, 4 green and 3 blue ramps.
    assert len(exchanges) == 3 * 4 * 4 + 3 * 4 * 3


def test_m15_each_player_exchanges_once_a_game():
    script = Script().keep("exchange", "exchange").do(Exchange(("a1", "a2")))
    assert script.legal(Exchange) == []
    assert script.until_turn_of("red").keep("exchange").legal(Exchange) == []
    assert script.until_turn_of("blue").keep("exchange").legal(Exchange) != []


def test_m15_and_m16_an_exchange_interrupts_the_chains_of_this_turn_only():
    script = Script().given(("red", "a5")).keep("red", "exchange").launch("red", "a1")
    script.do(Exchange(("d2", "d3")))
    assert script.openings == {("a5", None)}
    assert script.until_turn_of("red").keep().openings == {("a1", None), ("a5", None)}


def test_m16_a_die_still_starts_an_interrupted_marble():
    script = Script().given(("red", "a1")).keep("red", "exchange").open("red 1", None, "c2")
    assert script.do(Exchange(("d2", "d3"))).openings == {("c2", "red")}


def test_m16_only_the_colours_swap_so_both_ramps_trap_until_they_are_swapped_back():
    script = Script().keep("red", "exchange").do(Exchange(("a2", "a1")))
    colors = script.state.ramp_colors
    assert (colors["a1"], colors["a2"], script.state.mismatched) == ("blue", "red", {"a1", "a2"})
    assert script.state.board.planets["Mars"].ramp == "a1"
    script.until_turn_of("blue").keep("exchange").do(Exchange(("a1", "a2")))
    assert script.state.mismatched == set()


def test_m16_keeping_the_face_does_not_spend_the_right():
    script = Script().keep("exchange").until_turn_of("red")
    assert script.keep("exchange").legal(Exchange) != []


@pytest.mark.parametrize(("special", "factor"), [(False, 1), (True, 2)])
@pytest.mark.parametrize(("number", "points"), list(enumerate([3, 2, 1, 0, 1, 2, 3], 1)))
def test_m17_a_marble_scores_at_once_the_special_one_double(special, factor, number, points):
    script = Script().keep("red").launch("red", f"m{number}", special=special)
    assert script.state.scores == (factor * points, 0)
    marble = script.marble("red special" if special else "red 1")
    assert marble.state == ("scored" if points else "base")


def test_m18_a_pushed_marble_scores_for_its_owner_and_leaves_play():
    script = Script().given(("blue special", "d2")).keep("red")
    script.launch("red", "d2", ("blue special", "m2"))
    assert script.state.scores == (0, 4)
    assert [marble.name for marble in script.state.on_board] == ["red 1"]
    launches = script.until_turn_of("blue").keep("blue").legal(Launch)
    assert {launch.special for launch in launches} == {False}


def test_m19_seven_points_win_at_once():
    script = Script().given(("red special", "m1")).keep("red", "red")
    assert script.state.winners == ()
    state = script.launch("red", "m3").state
    assert (state.winners, state.phase, state.legal_actions()) == ((0,), "over", ())
    refused(state, EndTurn())


@pytest.mark.parametrize(
    ("order", "winners", "scores"), [(1, (0,), (8, 6)), (-1, (1,), (6, 7))], ids=["red", "blue"]
)
def test_m19_the_first_into_its_compartment_wins_whoever_is_on_turn(order, winners, scores):
    script = Script().given(("red special", "m1"), ("blue special", "m7"), ("blue", "d2"))
    script.keep("red").do(Launch("earth1", False, "red"))
    state = script.land(*[("red 1", "m2"), ("blue 1", "m3")][::order]).state
    assert (state.winners, state.scores) == (winners, scores)


def test_m20_after_50_rounds_without_a_point_the_highest_score_wins():
    script = Script(3).until_turn_of("blue").keep("blue").launch("blue", "m3").end_turn()
    script.keep("yellow").launch("yellow", "m4")  # no point
    for _ in range(3 * 50):
        assert script.state.winners == ()
        script.end_turn()
    assert script.state.winners == (1,)


def test_m20_ties_share_the_win():
    script = Script(3, idle_rounds=1).given(("red", "m3"), ("yellow", "m5"))
    assert script.end_turn().end_turn().end_turn().state.winners == (0, 2)
    assert script.game.commentary[-1] == (
        "After 1 round without a point, red and yellow share the win with 1 point."
    )


def test_switch_dice():
    state = Script(dice=[["red"], ["gold", "joker"]]).state
    rolls = {ms.draw_chance(state, Random(seed)).faces for seed in range(20)}
    assert rolls == {("red", "gold"), ("red", "joker")}
    refused(state, Roll(("red", "black")))
    refused(state, Roll(("red", "gold", "red")))


def test_switch_points_to_win():
    script = Script(points_to_win=4).keep("red", "red")
    assert script.launch("red", "m1").state.winners == ()
    assert script.launch("red", "m3").state.winners == (0,)


def test_switch_marbles_and_special_marbles():
    script = Script(marbles=3, special_marbles=2, points_to_win=20)
    assert [marble.special for marble in script.state.marbles] == [False, True, True] * 2
    script.given(("red special", "m1"), ("red special", "m2"), ("red", "m3"))
    assert (script.state.scores, script.keep("red").legal(Launch)) == ((11, 0), [])


def test_switch_marbles_beyond_the_28_that_the_board_holds():
    script = Script(marbles=15, special_marbles=0)
    script.given(*[("red", "behind a1"), ("blue", "behind a5")] * 14)
    assert script.keep("red").legal(Launch) == []


def test_switch_die_starts_any():
    script = Script(die_starts="any").given(("blue", "a2"), ("blue", "a3"), ("blue", "b1"))
    assert script.keep("blue", "gold").openings == {("a2", "blue"), ("a3", "blue")}
    assert script.legal(Launch) == []


def test_switch_launch_cost_free():
    script = Script(launch_cost="free").keep("red")
    assert script.launch_dice == {None}
    assert script.launch(None, "a2").launch_dice == {"red"}
    assert script.until_turn_of("red").keep().launch_dice == {None}


def test_switch_idle_rounds():
    script = Script(idle_rounds=2).end_turn().end_turn().end_turn()
    assert script.state.winners == ()
    assert script.end_turn().state.winners == (0, 1)


def test_a_state_is_plain_data_that_never_changes(flicked):
    start = ms.new_game(flicked)
    later = start.apply(Roll(("red", "red", "red"))).apply(Keep(("red",)))
    assert start == ms.new_game(flicked) != later
    copy = pickle.loads(pickle.dumps(later))
    assert (copy, hash(copy), copy.legal_actions()) == (later, hash(later), later.legal_actions())
    with pytest.raises(dataclasses.FrozenInstanceError):
        later.scores = (7, 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"colors": ["red", "Red"]}, "two players cannot both be red"),
        ({"colors": ["red", "bleu"]}, "did you mean 'blue'"),
        ({"players": 2, "colors": ["red", "blue", "yellow"]}, "3 colours are given for 2"),
        ({"colors": ["green"]}, "every launch lane is reserved for a colour other than green"),
        ({"players": 4}, "the launch lanes are reserved for red, blue and yellow"),
    ],
)
def test_seats_that_cannot_be_filled_are_refused(flicked, options, message):
    owners = {"earth.*.color": "red", "earth.earth3.color": "yellow", "earth.earth4.color": "blue"}
    board = flicked.with_values(owners)
    with pytest.raises(ms.InputError, match=message):
        ms.new_game(board, **options)
