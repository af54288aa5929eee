from dataclasses import replace
from random import Random

import numpy as np
import pytest
from helpers import CHOICE
from scripted import Script

import murmel_sim as ms
from murmel_sim.game.bots import BOTS


def choice(bot, script, seed=0):
    return BOTS[bot](script.state, Random(seed))


def test_random_takes_each_legal_action_alike():
    script = Script().do(ms.Roll(("red", "gold", "joker")))
    picks = [choice("random", script, seed) for seed in range(700)]
    for action in script.state.legal_actions():
        assert picks.count(action) == pytest.approx(100, abs=37)


@pytest.mark.parametrize("bot", ["greedy", "planner"])
def test_a_sensible_bot_keeps_the_dice_that_it_can_use(bot):
    script = Script(board=CHOICE).do(ms.Roll(("blue", "joker", "red")))
    assert choice(bot, script) == ms.Keep(("red", "joker"))


def test_greedy_starts_free_first_and_spends_the_joker_last():
    script = Script().given(("red", "a1"), ("red", "a2")).keep("joker", "red")
    assert choice("greedy", script) == ms.Open("a1", 0, None)
    assert choice("greedy", script.open("red 1", None, "b2")).die == "red"


def test_greedy_exchanges_the_ramps_ahead_of_an_opponents_special_marble():
    script = Script().given(("blue special", "c3")).keep("exchange")
    assert choice("greedy", script) == ms.Exchange(("d3", "d4"))


def test_the_planner_takes_the_lane_that_scores_where_greedy_takes_its_own_colour():
    script = Script(board=CHOICE).keep("red")
    assert choice("planner", script) == ms.Launch("rich", True, "red")
    assert choice("greedy", script).lane == "poor"


def test_the_planner_exchanges_to_trap_an_opponent_but_not_itself():
    left, right = {"ramp": "left", "color": "yellow"}, {"ramp": "right", "color": "red"}
    planets = {"planets": {"a": left, "b": right}}

    def with_the_scoring_lane_for(owner, other):
        lanes = {"earth.rich.color": owner, "earth.poor.color": other}
        return choice("planner", Script(board=CHOICE, values=planets | lanes).keep("exchange"))

    assert with_the_scoring_lane_for("blue", "red") == ms.Exchange(("left", "right"))
    assert with_the_scoring_lane_for("red", "blue") == ms.EndTurn()


def test_the_planner_draws_nothing_from_the_game():
    script = Script(board=CHOICE).keep("red", "exchange")
    assert BOTS["planner"](script.state, None) in script.state.legal_actions()


def test_a_bot_that_uses_random_numbers_and_flights_changes_neither_dice_nor_flights(flicked):
    def eager(state, rng):
        return state.legal_actions()[0]

    def curious(state, rng):
        after = state.apply(action := eager(state, rng))
        if after.is_chance:
            ms.draw_chance(after, rng)
        return action

    plain, sampled = (ms.play(flicked, [bot, "greedy"], seed=5) for bot in (eager, curious))
    assert plain.actions == sampled.actions
    assert sampled.players == ("curious", "greedy")


def test_a_bot_may_answer_in_numpys_types(flicked, tmp_path):
    def numeric(state, rng):
        action = BOTS["greedy"](state, rng)
        return (
            replace(action, marble=np.int64(action.marble)) if hasattr(action, "ramp") else action
        )

    ms.save(game := ms.play(flicked, numeric, seed=1), tmp_path / "game.json")
    assert ms.load_game(tmp_path / "game.json").actions == game.actions


def test_bots_repeat_to_fill_the_colours_and_both_may_be_typed_as_text(flicked):
    game = ms.play(flicked, "greedy, random", colors="green,red,blue", seed=1)
    assert game.players == ("greedy", "random", "greedy")
    assert game.state.colors == ("green", "red", "blue")


def test_a_bot_that_breaks_the_rules_is_refused(flicked):
    with pytest.raises(ms.InputError, match=r"turn 1: .*EndTurn.* dice are to be kept"):
        ms.play(flicked, lambda state, rng: ms.EndTurn(), seed=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bots": "gready"}, "unknown bot 'gready'; did you mean 'greedy'"),
        ({"bots": []}, "name at least one"),
        ({"bots": ["greedy", 7]}, "neither a bot's name nor a function"),
        ({"bots": ["greedy"] * 3, "players": 2}, "3 are given for 2 players"),
    ],
)
def test_bots_that_cannot_play_are_refused(flicked, options, message):
    with pytest.raises(ms.InputError, match=message):
        ms.play(flicked, **options)
