"""The test piece's steps with a ruler, and the way of their margins into a goals file."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from helpers import murmel

import murmel_sim as ms
from murmel_sim.study.tuning.task import read_task

DROPS = "vary: {floor.bounce: [0.3, 0.9]}\ngoals: [{drop: 150, rebounds: [72, 75, 74, 73]}]\n"


def roughness_from(shifts, **materials):
    board = ms.load_board("test-piece").with_values(materials)
    goals = [{"run_up": 100, "shifts": list(shifts), "set": {"tilt": 5}}]
    fit = ms.tune(board, {"vary": {"wall.roughness": [0, 8]}, "goals": goals})
    return fit.board.wall.roughness, fit.margins["wall.roughness"]


def test_shifts_give_the_roughness_of_theory_on_a_wall_without_friction():
    """The ball slides on after the hit, and keeps 5/7 of its impulse once it rolls again."""
    bounce, acceleration = 0.8, 5 / 7 * 9810 * math.sin(math.radians(5))
    speed = math.sqrt(2 * acceleration * 100)
    change = 5 / 7 * (1 + bounce) * speed
    seconds = 2 * (change - speed) / acceleration
    shifts = np.resize([1, -1], 40) * change * math.radians(3) * seconds
    materials = {"wall.bounce": bounce, "wall.friction": 0, "floor.friction": 2}
    value, margin = roughness_from(shifts + 7, **materials, **{"floor.rolling_resistance": 0})
    assert value == pytest.approx(3, rel=0.15)
    assert 0.6 < margin < 1.2


def test_margins_go_from_a_fit_into_the_goals_of_a_new_game_and_of_a_copy(empty_folder):
    Path("piece.yaml").write_text(DROPS)
    fit = json.loads(murmel("tune test-piece piece.yaml -o fitted.yaml --plot f.svg --json").stdout)
    assert fit["values"]["floor.bounce"]["after"] == round(math.sqrt(73.5 / 150), 2)
    margin = pytest.approx(fit["values"]["floor.bounce"]["margin"], abs=0.001)
    murmel("new --size 300x450 --materials fitted.yaml -o a.yaml")
    murmel("new murmel7 --materials fitted.yaml -o b.yaml")
    for name in "ab":
        task = read_task(ms.load_board(f"{name}.yaml"), f"{name}.goals.yaml")
        assert task.tolerance == {"floor.bounce": margin}
        assert not any(goal.offset for goal in task.goals)
    Path("b.yaml").unlink()
    assert (
        "b.goals.yaml" in murmel("new murmel7 --materials fitted.yaml -o b.yaml", status=2).stderr
    )
    assert not Path("b.yaml").exists()
    assert "tolerance: {floor.bounce: 0.0" in murmel("new galton --materials fitted.yaml").stdout


def test_what_was_seen_on_the_test_piece_need_not_hold_in_other_wood():
    seen = {"measure": "pushed_out", "start": "high", "resting": ["pocket"], "at_most": 0.5}
    goals = {"goals": [seen, {"drop": 150, "rebounds": [53, 54, 55]}]}
    assert ms.tune(ms.load_board("test-piece"), goals, 50, generations=0).builds.total == 0


def test_readings_judge_a_value_that_may_not_change(empty_folder):
    Path("piece.yaml").write_text(DROPS)
    for bounce, status in ((0.6, 1), (0.7, 0)):
        murmel(
            f"tune test-piece piece.yaml --generations 0 --set floor.bounce={bounce}", status=status
        )


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ("{drop: 15, rebounds: [70, 72, 71]}", "between 0 and the drop"),
        ("{drop: 150, rebounds: [70]}", "at least three lengths"),
        ("{rebounds: [70, 72, 71]}", "either 'drop' and 'rebounds'"),
        ("{run_up: 100, shifts: [1, 2, 3]}", "'set' with just the tilt"),
        ("{run_up: 100, shifts: [1, 2, 3], set: {tilt: steep}}", "expected a number"),
        ("{run_up: 1, shifts: [1, 2, 3], set: {tilt: 5}}", "hardly rebounds"),
        ("{drop: 9, rebounds: [1, 2, 3]}, {drop: 9, rebounds: [1, 2, 3]}", "has readings already"),
    ],
)
def test_bad_readings_are_refused(empty_folder, goal, message):
    Path("piece.yaml").write_text(f"goals: [{goal}]")
    assert message in murmel("tune test-piece piece.yaml --generations 0", status=2).stderr


def test_a_trace_is_cut_to_the_seconds_of_its_film(empty_folder):
    rows = "".join(f"{1000 + 10 * k};{0.4 * k};{0.001 * k * k}\n" for k in range(200))
    Path("roll.csv").write_text(f"t (ms);x (mm);y (mm)\n{rows}")

    def read(span):
        goals = {"goals": [{"trace": "roll.csv", "between": span}]}
        return read_task(ms.load_board("test-piece"), goals).traces[0].trace

    trace = read([1.2, 2.2])
    assert (trace.times[-1], *trace.points[[0, -1]].real) == pytest.approx((1, 8, 48))
    with pytest.raises(ms.InputError, match=r"only 6 .* run from 1 to 2\.99 s"):
        read([0, 1.05])
