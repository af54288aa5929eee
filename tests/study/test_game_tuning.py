"""Tuning by choices and shuffles, to goals about games."""

import json
from collections import Counter
from random import Random

import numpy as np
import pytest
from helpers import CHOICE, ELBOW
from hypothesis import given
from hypothesis import strategies as st

import murmel_sim as ms
from murmel_sim.render.tables.studies import tuning_data, verdict_word
from murmel_sim.study import trial
from murmel_sim.study.tuning.checkpoint import Tried
from murmel_sim.study.tuning.game_model import Causes, GameModel
from murmel_sim.study.tuning.knobs import SearchPoint
from murmel_sim.study.tuning.task import read_task

COLORS = ["red", "blue", "yellow", "green"]
ANY_GOAL = [{"measure": "tapped", "at_most": 1}]
AS_DRAWN = {"builds": False}
CHAINS = [{"measure": "game_long_chains", "at_least": 0.5}]


def column(**values):
    """One lane for red and one for blue, each through a ramp of the other's colour."""
    board = ms.load_board(CHOICE).with_values(
        {
            "earth.rich.color": "blue",
            "earth.poor.color": "red",
            "milky_way.*.points": 3,
            "ramps.left.color": "red",
            "ramps.right.color": "blue",
            "planets": {
                "Mars": {"ramp": "left", "color": "red"},
                "Neptune": {"ramp": "right", "color": "blue"},
            },
        }
    )
    return board.with_values(values)


def knobs_of(board, vary):
    return read_task(board, {"vary": vary, "goals": ANY_GOAL}).knobs


def test_a_shuffle_finds_the_colours_that_make_chains_and_planets_follow(tmp_path):
    vary = {"ramps.*.color": {"shuffle": True}}
    result = ms.tune(column(), {"goals": CHAINS}, vary=vary, games=40, seed=1, jobs=1)
    assert result.values == {
        "ramps.left.color": ("red", "blue"),
        "ramps.right.color": ("blue", "red"),
    }
    ms.save(result, tmp_path / "tuned.yaml")
    planets = ms.load_board(tmp_path / "tuned.yaml").planets
    assert (planets["Mars"].color, planets["Neptune"].color) == ("blue", "red")
    assert (result.verdicts[0].before.high < 0.2, result.met) == (True, True)


def test_candidates_play_few_games_with_dice_of_their_own_and_the_verdict_many(monkeypatch):
    played = []

    def spy(board, games, **options):
        played.append((games, options["seed"]))
        return ms.balance(board, games, **options)

    monkeypatch.setattr(trial, "balance", spy)
    goals = {"vary": {"ramps.*.color": {"shuffle": True}}, "goals": CHAINS, "games_factor": 3}
    result = ms.tune(column(), goals, games=10, generations=1, seed=1, jobs=1)
    assert Counter(games for games, _ in played) == {4: 12 + 2, 30: 2}
    assert len(set(played)) == 12 + 2 + 1  # Both verdicts have the same dice.
    assert result.verdicts[0].after == ms.measure(
        result.board, "game_long_chains", games=30, seed=1
    )


@pytest.mark.slow
def test_a_rule_and_a_number_are_searched_together_and_survive_an_interruption(tmp_path):
    """With a free launch, a turn without a start needs an empty base."""
    board = column(**{"ramps.*.depth": 2.8, "rules.points_to_win": 3})
    goals = {
        "vary": {"rules.launch_cost": {"one_of": ["own_color", "FREE"]}, "ramps.*.depth": [1, 5]},
        "goals": [
            {"measure": "game_no_start", "at_most": 0.15},
            {"measure": "caught_first", "at_least": 0.8} | AS_DRAWN,
        ],
    }
    options = {"flights": 100, "games": 200, "generations": 6, "seed": 1, "jobs": 1}
    whole = ms.tune(board, goals, **options)
    assert [v.low <= v.before.value <= v.high for v in whole.verdicts] == [False, False]
    assert (whole.board.rules.launch_cost, whole.met) == ("free", True)

    def interrupt(*_):
        if '"shares"' in (tmp_path / "c").read_text():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ms.tune(board, goals, checkpoint=tmp_path / "c", progress=interrupt, **options)
    resumed = ms.tune(board, goals, checkpoint=tmp_path / "c", **options)
    assert (resumed.values, resumed.verdicts) == (whole.values, whole.verdicts)


def test_a_choice_is_mirrored_and_need_not_include_the_boards_value():
    vary = {"ramps.left.heading": {"one_of": ["-5°", "8"], "mirror": "ramps.right.heading"}}
    goals = {"goals": [ANY_GOAL[0] | AS_DRAWN]}
    result = ms.tune(column(), goals, 10, vary=vary, generations=1, seed=1)
    left, right = (result.board.ramps[name].heading for name in ("left", "right"))
    assert (left, right) in [(-5, 5), (8, -8)]


@pytest.fixture(scope="module")
def shuffle(starter):
    return knobs_of(starter, {"ramps.*.color": {"shuffle": True}})


@given(st.lists(st.integers(0, 3), min_size=16, max_size=16), st.integers())
def test_any_picks_are_mended_to_a_shuffle_by_the_fewest_changes(shuffle, picks, seed):
    mended = shuffle.allowed(picks, Random(seed))
    before = Counter(slot.options.index(slot.before) for slot in shuffle.slots)
    assert Counter(mended) == before
    assert np.sum(np.not_equal(mended, picks)) == (Counter(picks) - before).total()


def test_black_gold_and_a_planet_of_another_colour_stay(starter):
    board = starter.with_values({"planets.Mars.color": "green"})
    knobs = knobs_of(board, {"ramps.*.color": {"shuffle": True}})
    picks = knobs.allowed([0] * len(knobs.slots), Random(1))
    after = board.with_values(knobs.changes(SearchPoint((), picks)))
    for color in ("black", "gold"):
        assert [r.color == color for r in after.ramps.values()] == [
            r.color == color for r in board.ramps.values()
        ]
    assert after.planets["Mars"].color == "green"
    others = [planet for name, planet in after.planets.items() if name != "Mars"]
    assert all(planet.color == after.ramps[planet.ramp].color for planet in others)


def test_pooled_games_find_a_fairness_that_no_boards_own_games_show(starter, shuffle):
    """Each ramp is worth a known share of wins to its colour, and each board gets 20 games."""
    knobs, rng = shuffle, np.random.default_rng(1)
    worths, boards, true_gaps = rng.normal(0, 0.025, len(knobs.slots)), [], []
    for seed in range(400):
        picks = knobs.allowed(rng.integers(0, 4, len(worths)).tolist(), Random(seed))
        colors = [COLORS.index(s.options[pick]) for s, pick in zip(knobs.slots, picks, strict=True)]
        leads = np.bincount(colors, worths - worths.mean(), 4)
        wins = rng.multinomial(20, 0.25 + leads) / 20
        boards.append(
            Tried(SearchPoint((), picks), [0, 0], [0, 0], False, 20, [*wins, *[0.25] * 4])
        )
        true_gaps.append(abs(leads).max())
    own = [abs(np.array(board.wins[:4]) - 0.25).max() for board in boards]
    wishes = [{"measure": f"game_{of}unfairness", "at_most": 0.02} for of in ("", "seat_")]
    model = GameModel(Causes(starter, knobs), read_task(starter, {"goals": wishes}).goals, boards)
    pooled, of_seats = model.figures([board.point for board in boards]).T
    assert np.abs(np.subtract(pooled, true_gaps)).mean() < 0.02
    assert np.abs(np.subtract(own, true_gaps)).mean() > 0.06
    assert not of_seats.any()


def test_two_players_are_pooled_apart_from_four(starter, shuffle):
    """Red wins 65% of its games between two, and a quarter of those among four."""
    wishes = [{"measure": "game_unfairness", "at_most": 0.02, "players": n} for n in (4, 2)]
    goals, wins = read_task(starter, {"goals": wishes}).goals, [*[0.25] * 4, 0.65, *[0.45] * 3]
    model = GameModel(Causes(starter, shuffle), goals, [Tried(None, [], [], False, 9999, wins)])
    assert model.figures([None])[0] == pytest.approx([0, 0.15], abs=0.005)


def test_a_goal_may_ask_for_two_players():
    board, wish = ms.load_board(CHOICE), {"measure": "game_turns", "at_most": 99}
    goals = {"goals": [wish, wish | {"players": 2}]}
    result = ms.tune(board, goals, games=4, generations=0, seed=1)
    expected = [ms.balance(board, 4, players=n, skill_games=0, seed=1) for n in (None, 2)]
    assert [v.after for v in result.verdicts] == [games.means["turns"] for games in expected]
    assert (result.verdicts[1].goal, result.builds.total) == ("game_turns (2 players)", 0)


def test_a_miss_that_chance_explains_has_a_question_mark():
    """Five games cannot be shared evenly, and no game is over in no turns."""
    wishes = [{"measure": f"game_{of}", "at_most": 0.02} for of in ("seat_unfairness", "turns")]
    result = ms.tune(ms.load_board(CHOICE), {"goals": wishes}, games=5, generations=0, seed=1)
    assert list(map(verdict_word, result.verdicts)) == ["UNMET?", "UNMET"]


def test_pooled_games_find_what_neighbours_of_one_colour_do(starter, shuffle):
    """A game is a minute shorter where a2 and b2, which follow each other, are of one colour."""
    rng, boards = np.random.default_rng(1), []
    a2, b2 = ([slot.place for slot in shuffle.slots].index(name) for name in ("a2", "b2"))
    for seed in range(400):
        picks = shuffle.allowed(rng.integers(0, 4, len(shuffle.slots)).tolist(), Random(seed))
        minutes = rng.normal(20 - (picks[a2] == picks[b2]), 0.3)
        boards.append(Tried(SearchPoint((), picks), [minutes], [0.3], False, 20, []))
    goals = read_task(starter, {"goals": [{"measure": "game_minutes", "at_least": 15}]}).goals
    points = [board.point for board in boards]
    (minutes,) = GameModel(Causes(starter, shuffle), goals, boards).figures(points).T
    truth = [20 - (point.picks[a2] == point.picks[b2]) for point in points]
    assert np.abs(minutes - truth).mean() < 0.12


@pytest.fixture(scope="module")
def torn():
    """A marble stops in the first pocket or passes it, so the two shares add up to one."""
    goals = [
        {"measure": "stops_at:first", "at_least": 0.8},
        {"measure": "tapped", "at_most": 0.5},
        {"measure": "passes:first", "at_least": 0.6},
    ]
    task = {"vary": {"ramps.first.depth": [2, 4.5]}, "goals": [g | AS_DRAWN for g in goals]}
    return ms.tune(ms.load_board(ELBOW), task, 1000, generations=4, seed=1)


@pytest.mark.slow
def test_goals_that_exclude_each_other_are_named(torn):
    assert [set(pair) for pair in torn.conflicts] == [{"stops_at:first", "passes:first"}]
    assert " conflicts with " in torn.notes[-1]
    assert json.loads(json.dumps(tuning_data(torn)))["conflicts"] == [list(torn.conflicts[0])]


def test_the_plot_shows_the_trade(torn):
    ax = torn.plot()
    tried, front = (line.get_xydata() for line in ax.lines[:2])
    assert len(tried) == 4 * 12
    assert tried.sum(axis=1) == pytest.approx(1)
    assert len(front) >= 3
    assert np.all(np.diff(front[:, 0]) * np.diff(front[:, 1]) < 0)
    assert {ax.get_xlabel(), ax.get_ylabel()} == {
        "stops_at:first: at least 80%",
        "passes:first: at least 60%",
    }


@pytest.mark.slow
def test_a_goal_that_is_merely_out_of_reach_has_no_conflict():
    """No pocket in the range is deep enough, and the other goal gains from depth as well."""
    goals = [
        {"measure": "stops_at:first", "at_least": 0.99},
        {"measure": "passes:first", "at_most": 0.02},
    ]
    task = {"vary": {"ramps.first.depth": [2, 3]}, "goals": [g | AS_DRAWN for g in goals]}
    result = ms.tune(ms.load_board(ELBOW), task, 1000, generations=2, seed=1)
    assert (result.met, result.conflicts) == (False, ())
    assert result.notes[-2].startswith("None of 24 boards tried meets stops_at:first")


def test_tolerance_leaves_out_goals_that_need_many_games():
    goals = {"goals": [*ANY_GOAL, *CHAINS], "games_factor": 10}
    result = ms.tolerance(column(), goals, 5, boards=1, materials=False, seed=1)
    assert list(result.meeting) == ["tapped: at most 100%"]
    assert "needs many games: game_long_chains" in result.notes[0]


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ("rules.launch_cost: {one_of: [free, own_colr]}", "2:3: .*did you mean 'own_color'"),
        ("rules.launch_cost: {one_of: [free]}", "needs 2 to 20 values, not 1"),
        ("rules.launch_cost: {one_of: free}", "one_of: expected a list"),
        ("rules.launch_cost: {one_of: [free, Free]}", "has free twice"),
        ("rules.launch_cost: [free, own_color]", "write {one_of: \\[free, own_color\\]}"),
        ("rules.launch_cost: {one_of: [free, own_color], step: 1}", "only with a range"),
        ("tilt: {one_of: [2, 3], between: [2, 3]}", "needs one of"),
        ("ramps.*.color: {shuffle: no}", "needs one of"),
        ("ramps.*.color: shuffle", "write {shuffle: true}"),
        ("ramps.left.color: {shuffle: true}", "must match two values that differ"),
        ("ramps.*.at: {shuffle: true}", "only single values"),
        ("ramps.*.color: {shuffle: true, mirror: tilt}", "does not go with"),
        ("ramps.left.color: {one_of: [red, gold]}", "planets.Mars.color: unknown colour 'gold'"),
        ("ramps.*.hand.speed: {one_of: [0, 1]}", "changes nothing"),
        (
            "ramps.left.at.x: [-50, -30]\n  ramps.left.at: {one_of: [[-40, 50], [-41, 50]]}",
            "already",
        ),
    ],
)
def test_bad_choices(vary, message, tmp_path):
    (tmp_path / "g.yaml").write_text(f"vary:\n  {vary}\ngoals: [{{measure: tapped, at_most: 1}}]")
    with pytest.raises(ms.InputError, match=message):
        read_task(column(), tmp_path / "g.yaml")
