import math
from collections import Counter

import pytest
from helpers import ELBOW, steady

import murmel_sim as ms
from murmel_sim.render.tables.studies import tuning_data, tuning_tables
from murmel_sim.study.trial import Trial
from murmel_sim.study.tuning.goals import Goal
from murmel_sim.study.tuning.judging import figures_for
from murmel_sim.study.tuning.task import read_task

DEPTH = "ramps.first.depth"
SHARE = {"measure": "stops_at:first", "between": [0.6, 0.8], "builds": False}
GOALS = {"vary": {DEPTH: [2, 4]}, "goals": [SHARE]}
# A pocket 3 mm deep holds a launch below 238 mm/s, so `steady(236)` is on a cliff.
POCKET = "ramps.pocket.depth"
CATCH = {"measure": "caught_first", "at_least": 0.5}
CATCHING = {"vary": {POCKET: [2.5, 4]}, "goals": [CATCH]}


@pytest.fixture(scope="module")
def elbow():
    return ms.load_board(ELBOW)


@pytest.fixture(scope="module")
def tuned(elbow):
    return ms.tune(elbow, GOALS, 600, seed=1, jobs=1)


def test_the_goal_is_met_on_other_seeds_too(tuned):
    (verdict,) = tuned.verdicts
    assert (verdict.before.high < 0.6, verdict.met, tuned.met) == (True, True, True)
    assert 0.6 <= ms.sample_stops(tuned.board, 500, seed=99).stops_at("first").value <= 0.8
    assert tuned.board.value(DEPTH) == round(20 * tuned.values[DEPTH][1]) / 20


@pytest.fixture(scope="module")
def off_the_cliff():
    return ms.tune(steady(236), CATCHING, 40, seed=1, jobs=1)


@pytest.mark.slow
def test_a_board_that_meets_its_goals_only_as_drawn_is_made_to_meet_them_in_builds(off_the_cliff):
    result, before = off_the_cliff, off_the_cliff.builds_before
    assert (result.verdicts[0].before.value, result.met) == (1, True)
    assert (before.low < 0.5 < before.high, result.builds) == (True, ms.Share(40, 40))
    assert result.board.value(POCKET) > 3.1  # A build may be 0.1 mm too shallow.
    assert tuning_data(result)["builds"] == {"meeting": 40, "of": 40, "before": before.count}
    row = ("All of these", f"{before.count} of 40", "40 of 40")
    assert tuning_tables(result)[-1].rows[-1] == row
    assert result.plot().figure.axes[-1].get_title("left").endswith("40 of 40")


def test_the_verdict_counts_as_tolerance_does_and_names_the_value_behind_the_misses():
    never = {"measure": "tapped", "at_least": 0.5}
    goals = {"goals": [CATCH, never | {"builds": False}, never | {"weight": 0}]}
    goals["tolerance"] = {"ramps.*.depth": 0.5}
    result = ms.tune(steady(236), goals, 40, generations=0, seed=2)
    assert result.builds == result.builds_before
    assert result.builds == ms.tolerance(steady(236), goals, 40, seed=2).meeting_goals
    assert result.builds.low < 0.5 < result.builds.high
    assert result.notes[0].startswith("A lower ramps.*.depth goes with missing")


def test_a_board_that_meets_its_goals_in_builds_or_need_not_is_left_alone():
    sound = ms.tune(steady(100), CATCHING, 40, seed=1)
    assert (sound.generations, sound.values[POCKET], sound.builds.count) == (0, (3, 3), 40)
    drawn = ms.tune(steady(236), CATCHING | {"goals": [CATCH | {"builds": False}]}, 30, seed=1)
    assert (drawn.generations, drawn.values[POCKET], drawn.builds.total) == (0, (3, 3), 0)


@pytest.mark.slow
@pytest.mark.parametrize("shallower", [[2, 2.4], [2.75, 2.85]], ids=["as drawn", "in builds"])
def test_a_worse_board_does_not_replace_the_designers(shallower):
    """The pocket holds 210 mm/s from a depth of about 2.75 mm."""
    goals = CATCHING | {"vary": {POCKET: shallower}}
    result = ms.tune(steady(210), goals, 40, generations=1, seed=1)
    assert (result.values[POCKET], result.met) == ((3, 3), True)
    assert "yours is kept" in result.notes[0]


def test_only_a_goal_near_its_bound_gets_all_of_a_builds_flights(elbow):
    share = ms.measure(elbow, "stops_at:first", 1200, seed=1).value

    def flown(bound):
        goals = read_task(elbow, {"goals": [{"measure": "stops_at:first", "at_most": bound}]}).goals
        return figures_for(elbow, goals, Trial(1200, 1, 1), settles=Goal.is_clear)[0].total

    assert [flown(share + off) for off in (-0.2, 0, 0.2)] == [150, 1200, 150]


@pytest.mark.slow
def test_an_interrupted_search_ends_as_a_whole_one_does(off_the_cliff, tmp_path):
    heard, options = [], {"checkpoint": tmp_path / "c", "jobs": 2}

    def interrupt(*_):
        if '"shares"' in options["checkpoint"].read_text():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ms.tune(steady(236), CATCHING, 40, seed=1, progress=interrupt, **options)
    resumed = ms.tune(
        steady(236), CATCHING, 40, progress=lambda *told: heard.append(told), **options
    )
    assert (resumed.seed, resumed.values) == (1, off_the_cliff.values)
    assert (resumed.verdicts, resumed.builds) == (off_the_cliff.verdicts, off_the_cliff.builds)
    done, totals = zip(*heard, strict=True)
    assert (done[0], list(done), done[-1]) == (12, sorted(done), totals[-1])  # 12 candidates


@pytest.mark.parametrize("content", ["{broken", '{"task": "another", "seed": 5}'])
def test_a_foreign_checkpoint_is_not_used(elbow, tmp_path, content):
    (tmp_path / "c").write_text(content)
    assert ms.tune(elbow, GOALS, 20, generations=1, checkpoint=tmp_path / "c").seed != 5


def test_impossible_boards_are_passed_over_and_an_unmet_goal_is_said(elbow):
    goals = {
        "vary": {DEPTH: [2, 30]},
        "goals": [{"measure": "points", "at_least": 5, "builds": False}],
    }
    result = ms.tune(elbow, goals, 50, generations=2, seed=1)
    assert not result.met
    assert result.board.value(DEPTH) < 8
    assert result.notes[-2].startswith(f"With {DEPTH} at 30, the board is invalid")
    assert "boards tried meets points; the nearest has" in result.notes[-1]
    assert result.conflicts == ()


@pytest.mark.slow
def test_mirrors_tolerances_and_a_measure_of_ones_own(starter):
    def left(stops):
        return stops.stops_at("a1")

    goals = {
        "vary": {"ramps.a1.at.x": {"between": [-135, -125], "mirror": "ramps.a5.at.x", "step": 2}},
        "goals": [{"measure": left, "at_most": 0.9, "builds": False}],
        "tolerance": {"tilt": 0.5},
    }
    result = ms.tune(starter, goals, 20, generations=1, seed=1)
    x = result.board.value("ramps.a1.at.x")
    assert x in (-134, -132, -130, -128, -126)
    assert result.board.value("ramps.a5.at.x") == -x
    assert [verdict.goal for verdict in result.verdicts] == [
        "left",
        "left, tilt -0.5",
        "left, tilt +0.5",
    ]
    steeper = result.board.with_values({"tilt": 3.5})
    assert result.verdicts[2].after == left(ms.sample_stops(steeper, 20, seed=1))


def counted(board, path, flights):
    shares = ms.sample_stops(board, flights, seed=123).shares
    path.write_text("".join(f"{name};{share.count}\n" for name, share in shares.items()))
    return path


@pytest.mark.slow
def test_calibration_recovers_a_hidden_depth_and_wall_bounce(tmp_path):
    # The pocket tells the depth, and the pegs below it tell the bounce.
    pocket = {"pocket": {"at": [0, 10], "color": "red", "depth": 3.3}}
    board = ms.load_board("galton").with_values(
        {
            "ramps": pocket,
            "earth.drop.at.y": -10,
            "hand": {"speed": 260, "speed_spread": 35, "aim_spread": 5},
        }
    )
    hidden = {"ramps.pocket.depth": 3.0, "wall.bounce": 0.75}
    counts = counted(board.with_values(hidden), tmp_path / "counts.csv", 5000)
    vary = {"ramps.pocket.depth": (2.6, 3.4), "wall.bounce": (0.5, 0.9)}
    result = ms.tune(board, counts, 5000, vary=vary, generations=12, seed=1)
    assert result.verdicts[0].before.value > 1
    assert (result.met, result.notes, result.builds.total) == (True, (), 0)
    assert {path: result.board.value(path) for path in hidden} == pytest.approx(hidden, abs=0.051)
    assert all(abs(result.board.value(p) - hidden[p]) <= result.margins[p] < 0.1 for p in hidden)


def test_calibration_says_what_counts_cannot_tell(tmp_path):
    # One share cannot fix two values, and a lone marble meets no other.
    board = ms.load_board("single-ramp")
    vary = {"hand.speed": (140, 260), "ramps.pocket.depth": (2.6, 3.4), "marble.bounce": (0.5, 1)}
    result = ms.tune(
        board, counted(board, tmp_path / "c.csv", 1000), 2000, vary=vary, generations=0, seed=1
    )
    assert "cannot tell hand.speed and ramps.pocket.depth apart" in result.notes[0]
    assert "say little about marble.bounce" in result.notes[1]


@pytest.fixture
def brief(elbow, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def brief(text, name="goals.yaml", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_task(elbow, name)

    return brief


def test_a_goals_file_as_people_type_it(brief):
    text = "VARY:\t\r\n  Tilt: [2°, 5°]\r\nGoals:\r\n- Measure: Tapped\r\n  at_most: 1,5 %\r\n"
    text += "- {measure: carried_over:2, target: .5, within: ±10%, journey: yes}\r\n"
    read = brief(text, encoding="utf-16")
    assert [(knob.low, knob.high, knob.step) for knob in read.knobs.ranges] == [(2, 5, 0.1)]
    assert [(g.low, g.high) for g in read.goals] == [(-math.inf, 0.015), (0.4, 0.6)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("vary: {tlt: [2, 5]}", r"goals.yaml:1:8: vary.tlt: .* did you mean 'tilt'"),
        ("vary: {tilt: [5, 2]}", "must be the lower one"),
        ("vary: {tilt: [2,5, 3,5]}", "decimal comma"),
        ("vary: {ramps.*.depth: [2, 3], ramps.first.depth: [2, 3]}", "already varied"),
        ("vary: {ramps.first.at: [2, 3]}", "as in ramps.first.at.x"),
        ("tolerance: {depth: 0.1}", "unknown value path"),
        ("tolerance: {tilt: -0.1}", "must be 0 or positive"),
        ("format: 2", "upgrade murmel-sim"),
        ("lanes: []", "this is a board"),
        ("goals:\n- {measure: taped, at_most: 1}", r"goals.yaml:2:13: .* did you mean 'tapped'"),
        ("goals:\n- {measure: tapped}", "needs one of"),
        ("goals:\n- {measure: tapped, target: 0.1}", "go together"),
        ("goals:\n- {measure: tapped, between: [55, 75]}", "write 0.55 or 55%"),
        ("goals:\n- {measure: tapped, target: 80%, within: 5}", "write 0.55 or 55%"),
        ("goals:\n- {measure: tapped, at_most: 1, start: nowhere}", "2:40: goals.1.start: unknown"),
        ("goals:\n- {measure: tapped, at_most: 1, resting: [[[1], 2]]}", "goals.1.resting"),
        ("vary: {defaults.peg_diameter: [2, 3]}", "no part of this board inherits it"),
        ("goals:\n- {counts: none.csv}", "none.csv: cannot be read"),
        ("goals:\n- {measure: tapped, at_most: 1, players: 2}", "only with a measure of games"),
        ("goals:\n- {measure: game_turns, at_most: 9, players: 5}", "goals.1.players"),
        ("goals:", "at least one goal"),
    ],
)
def test_bad_goals(brief, text, message):
    with pytest.raises(ms.InputError, match=message):
        brief(text if "goals" in text else text + "\ngoals: [{measure: tapped, at_most: 0.1}]")


@pytest.mark.parametrize(
    "text",
    [
        "place,count\nfirst,1200\nend,30\nstalled,1\n",
        "Zählung vom 3. Mai;;\r\n;;\r\nPlatz;Anzahl;Anteil\r\nFirst;1.200;97,5%\r\n"
        "\r\nend;30,0;2,4%\r\nstalled;1;0,1%\r\nSumme;1.231;\r\n",
        'sep=,\nshare,place,count\n"0,97",first,"1,200"\n"0,02",end,30\n0,none,1\n,third,\n',
        "first\t1000\nend\t30\nfirst\t200\nstalled\t1",
        "flight,place,x_mm\n" + "0,first,1\n" * 1200 + "1,end,2\n" * 30 + "2,,3\n",
        "Nr;Ort\n"
        + "".join(f"{k};{p}\n" for k, p in enumerate(["first"] * 1200 + ["end"] * 30 + ["none"])),
        "Place;Points;Stops\nfirst;0;1\xa0200;in total\nend;1;30\nnone;0;1\nGrand Total;1;1231",
        "place;Monday;Tuesday;total\nfirst;700;500;1200\nend;10;20;30\nnone;1;;1\n;711;520;1231",
        "Lieu;Nombre;Part\nfirst;1200;97%\nend;30;2%\nnone;1;0%",
    ],
    ids=["plain", "German", "columns", "bare", "flights", "log", "pivot", "days", "French"],
)
def test_counts_as_spreadsheets_save_them(brief, text):
    (goal,) = brief(text, "counts.csv", "cp1252").goals
    assert {place: n for place, n in goal.counts.items() if n} == {"first": 1200, "end": 30, "": 1}


@pytest.mark.parametrize(
    "text",
    [
        "start;first;5\nfirst;second;7\nfirst;end;2\n",
        "place;start;first\nfirst;5;\nsecond;;7\nend;;2",
    ],
)
def test_counts_from_several_starts(brief, text):
    goals = brief(text, "counts.csv").goals
    assert {g.measure.launches.start: +Counter(g.counts) for g in goals} == {
        "start": {"first": 5},
        "first": {"second": 7, "end": 2},
    }


@pytest.mark.parametrize("heading", ["", "place;count\n"])
def test_a_title_may_name_the_start(brief, heading):
    (goal,) = brief(f"Launched from;first\n{heading}second;7\nend;2", "counts.csv").goals
    assert str(goal) == "misfit of 9 marbles in counts.csv (from first)"


def test_counts_that_do_not_fit_give_no_margins(elbow, tmp_path):
    (tmp_path / "c.csv").write_text("end;500")
    for vary in ({}, {"tilt": (2, 4)}):
        result = ms.tune(elbow, tmp_path / "c.csv", 100, vary=vary, generations=0, seed=1)
        assert (result.met, result.margins) == (False, {})
    assert ms.tune(elbow, counted(elbow, tmp_path / "c.csv", 100), 100, generations=0, seed=1).met


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("frist;5\nend;3", "counts.csv:1:1: unknown place 'frist'; did you mean 'first'"),
        ("first;5\nend;many", "counts.csv:2:2: expected a whole number"),
        ("first;0,6\nend;0,4", "1:2: expected a whole number"),
        ("first;-5", "1:2: expected a whole number"),
        ("first;60%\nend;40%", "1:2: these are shares"),
        ("place;seconds\nfirst;2\nfirst;3\nend;5", "1:2: cannot tell what this column"),
        ("first;60;300\nend;40;200", "1:2: cannot tell what this column is"),
        ("place;tally\nfirst;IIII", "counts.csv:2:2: expected a whole number"),
        ("place,count\nfirst,1,050", "counts.csv:2:3: this number has no heading"),
        ("place;n;place;n\nfirst;5;end;3", "one below the other"),
        ("first;5\n;7", "counts.csv:2:1: the place is missing"),
        ("first;0", "no marble is counted"),
        ("a;b\n1;2", "no row names a place"),
    ],
)
def test_bad_counts(brief, text, message):
    with pytest.raises(ms.InputError, match=message):
        brief(text, "counts.csv")
