"""The rules together with the physics."""

import math
from itertools import combinations
from random import Random

import pytest
from helpers import CHOICE
from scripted import Script

import murmel_sim as ms
from murmel_sim.common.tabletop.record import steps_of


def check_position(state):
    rules = state.board.rules
    assert [marble.number for marble in state.marbles] == [
        *range(len(state.colors) * rules.marbles)
    ]
    for marble in state.marbles:
        assert marble.state in (("seated", "waiting") if marble.place else ("base", "scored"))
    for a, b in combinations(state.on_board, 2):
        assert math.dist((a.x, a.y, a.z), (b.x, b.y, b.z)) > state.board.marble.diameter - 0.05
    for marble in state.on_board:
        if marble.state == "seated":
            ramp = state.board.ramps[marble.place]
            mouth = ramp.diameter / 2 + state.board.edges.rim
            assert math.dist((marble.x, marble.y), ramp.at.xy) < mouth
    assert bool(state.legal_actions()) == (not state.is_chance and not state.winners)
    assert sorted(state.ramp_colors.values()) == sorted(r.color for r in state.board.ramps.values())


def scores_by_events(game):
    scores, target = [0] * len(game.players), game.board.rules.points_to_win
    for landing in (action for action in game.actions if isinstance(action, ms.Landing)):
        for event in landing.events:
            if isinstance(event, ms.Scored) and max(scores) < target:
                marble = game.state.marbles[event.marble]
                scores[marble.seat] += event.points * (2 if marble.special else 1)
    return tuple(scores)


@pytest.mark.parametrize(
    ("track", "players", "values", "games"),
    [
        ("murmel7", 4, {}, 12),
        ("murmel7", 2, {}, 4),
        ("murmel7", 4, {"rules.launch_cost": "free", "rules.die_starts": "any"}, 3),
        ("murmel7", 3, {"defaults.ramp_depth": 4, "rules.idle_rounds": 8}, 3),
        ("galton", 2, {}, 2),
        ("single-ramp", 4, {"rules.idle_rounds": 8}, 3),
    ],
)
@pytest.mark.slow
def test_random_play_keeps_the_invariants_and_ends(track, players, values, games):
    board = ms.load_board(track).with_values(values)
    for seed in range(games):
        game = ms.play(board, "random", players=players, seed=seed)
        for before, _, after in steps_of(game):
            check_position(after)
            for old, new in zip(before.marbles, after.marbles, strict=True):
                assert old.state != "scored" or new.state == "scored"
        end = game.state
        assert len(end.marbles) == 7 * players
        assert end.scores == scores_by_events(game)
        assert {end.scores[seat] for seat in end.winners} == {max(end.scores)}


@pytest.mark.parametrize("bot", ["random", "greedy", "planner"])
def test_a_game_from_starts_that_lift_is_played_and_saved(bot, tmp_path):
    board = ms.load_board(CHOICE).with_values({"earth.*.release": "lift"})
    game = ms.play(board, bot, seed=1)
    for _, _, after in steps_of(game):
        check_position(after)
    assert game.state.scores == scores_by_events(game)
    assert max(game.state.scores) >= 7
    launches = [action.events[0] for action in game.actions if isinstance(action, ms.Landing)]
    assert {launch.place for launch in launches} >= {"rich", "left"}
    assert all(launch.speed == 0 and any(launch.lean) for launch in launches)
    ms.save(game, tmp_path / "game.json")
    loaded = ms.load_game(tmp_path / "game.json")
    assert (loaded.actions, loaded.states) == (game.actions, game.states)


def test_m20_ends_a_game_in_which_nothing_can_score():
    board = ms.load_board(CHOICE).with_values({"milky_way.*.points": 0, "rules.idle_rounds": 5})
    end = ms.play(board, seed=1).state
    assert (end.turn, end.winners) == (10, (0, 1))


def flown(script, start, seed):
    script.do(start)
    return script.do(ms.draw_chance(script.state, Random(seed))).game.actions[-1]


def test_m12_a_start_is_a_flight_among_the_marbles_on_the_board():
    """Both are aimed straight down one lane, so the second must meet the first."""
    script = Script(board=CHOICE, values={"hand.aim_spread": 0, "hand.speed_spread": 0})
    script.keep("red", "red")
    flown(script, ms.Launch("rich", False, "red"), 1)
    assert (script.marble("red 1").state, script.marble("red 1").place) == ("seated", "left")
    landing = flown(script, ms.Launch("rich", False, "red"), 2)
    assert [(e.marble, e.other) for e in landing.events if isinstance(e, ms.Hit)] == [(1, 0)]


# A wider plunger would lift the waiting marble too.
@pytest.mark.parametrize("opening", [{"defaults.release": "flick"}, {"ramps.left.diameter": 18}])
def test_m13_a_waiting_marble_rolls_in_when_the_ramp_is_free(opening):
    gentle = {"hand.speed": 60, "hand.speed_spread": 0, "ramps.left.depth": 6}
    script = Script(board=CHOICE, values=gentle | opening).keep("red", "red")
    for seed in (1, 2):
        flown(script, ms.Launch("rich", False, "red"), seed)
    assert [marble.state for marble in script.state.on_board] == ["seated", "waiting"]
    flown(script.until_turn_of("red").keep("red"), ms.Open("left", 0, "red"), 3)
    assert script.state.scores == (3, 0)
    assert [(m.name, m.state, m.place) for m in script.state.on_board] == [
        ("red 2", "seated", "left")
    ]


def test_m14_a_marble_balanced_on_a_fork_is_freed_by_a_tap():
    script = Script(values={"hand.aim_spread": 0}).keep("red")
    landing = flown(script, ms.Launch("earth2", False, "red"), 1)
    assert any(isinstance(event, ms.Tapped) for event in landing.events)
    assert script.marble("red 1").state == "seated"


def test_m14_a_marble_that_taps_cannot_free_returns_to_its_base():
    barred = {"pegs": {"bar": {"at": [-40, 25], "diameter": 20}}, "hand.speed": 20}
    script = Script(board=CHOICE, values=barred).keep("red")
    landing = flown(script, ms.Launch("rich", False, "red"), 1)
    assert [rest.state for rest in landing.marbles] == ["stalled"]
    assert script.marble("red 1").state == "base"
    assert script.game.commentary[-1].startswith("Red 1 gets stuck, so it returns to base")


def test_a_seed_repeats_a_game(flicked):
    first, again, other = (ms.play(flicked, seed=seed).actions for seed in (3, 3, 4))
    assert first == again != other


def test_chance_is_refused_where_a_player_chooses():
    with pytest.raises(ms.InputError, match="no chance step; the phase is 'act'"):
        ms.draw_chance(Script().keep("red").state, Random(1))
