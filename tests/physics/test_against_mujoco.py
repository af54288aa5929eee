"""The engine against MuJoCo's stored results."""

import json
import math
from dataclasses import replace

import pytest
from helpers import G, rig

import murmel_sim as ms
from benchmarks.scenes import SCENES, our_engine
from benchmarks.stop_scene import (
    LAUNCHES,
    RECORDED_ON,
    RESULTS,
    STOP_BOARDS,
    fingerprint,
    our_pushes,
    our_stops,
    total_variation,
)
from murmel_sim.physics.model.board_arrays import STEP

MUJOCO = json.loads(RESULTS.read_text())


@pytest.mark.parametrize("part", RECORDED_ON)
def test_the_stored_results_belong_to_these_boards(part):
    assert fingerprint(RECORDED_ON[part]) == MUJOCO["boards"][part], f"record '{part}' anew"


# Ours is 9% above MuJoCo, whose own answer falls by 11% as its step is halved.
MISSED = pytest.param("Lively catch: By a fork, 6 mm off centre", marks=pytest.mark.xfail)


@pytest.mark.parametrize("name", [*(name for name in SCENES if name not in MISSED.values), MISSED])
def test_a_scene(name):
    scene, expected = SCENES[name], MUJOCO["scenes"][name][-1]
    for label, ours in scene.run(our_engine).items():
        assert scene.agrees(ours, expected[label]), (label, ours, expected[label])


@pytest.mark.parametrize("name", [name for name in SCENES if name.startswith("Leaning")])
def test_a_plunger_without_play_would_miss(name):
    scene, expected = SCENES[name], MUJOCO["scenes"][name][-1]
    exact = replace(scene, values=scene.values | {"lift": scene.values["lift"] | {"play": 0}})
    across = {label: v for label, v in exact.run(our_engine).items() if label.endswith("across")}
    assert not any(scene.agrees(ours, expected[label]) for label, ours in across.items())


def test_theory_decides_where_mujoco_skids_on_felt():
    scene = SCENES["Fold: Hollow on felt"]
    begin, path_radius, turn = 30 - 20 * math.pi / 6, 20 - 8, math.pi / 3
    way, speed, dt = 0, 1000, 1e-5
    for _ in range(round(0.06 / dt)):
        turned = min(max((way - begin) / path_radius, 0), turn)
        tilt = math.radians(45) - turned
        pressure = G * math.cos(tilt) + (0 < turned < turn) * speed**2 / path_radius
        speed += 5 / 7 * (G * math.sin(tilt) - 0.2 * pressure) * dt
        way += speed * dt
    slippery = replace(scene, values=scene.values | {"floor.friction": 0.3})
    assert slippery.run(our_engine)["along"] == pytest.approx(speed, rel=0.005)


@pytest.mark.parametrize("name", [name for name in SCENES if name.startswith("Rounded")])
def test_sharp_edges_would_miss(name):
    scene = SCENES[name]
    sharp = replace(scene, values=scene.values | {"edges.rim": 0, "edges.tip": 0})
    assert not scene.agrees(sharp.run(our_engine)[""], MUJOCO["scenes"][name][-1][""])


@pytest.mark.parametrize("speed", [260, 275, 290])
def test_a_queue_that_jams_on_a_rim_does_not_creep(speed):
    """In MuJoCo, friction holds the struck marble still, part of the way up."""
    board = rig().with_values(SCENES["Queue: Least speed to unseat"].values)
    early, late = (our_engine(board, speed, 0, 2 * ["pocket"], t)[0] for t in (0.13, 0.2))
    assert 6 < late[1, 2] < 7.5
    assert late == pytest.approx(early, abs=0.005)


@pytest.mark.parametrize("name", STOP_BOARDS)
def test_the_stops_on_a_board_with_forks(name):
    ours = our_stops(ms.load_board(STOP_BOARDS[name]), LAUNCHES)
    assert total_variation(ours, MUJOCO[name][-1].split()) <= 0.08


def test_the_share_of_pushes_on_murmel7():
    """The struck marble meets the fork's tip while the striker still leans on it."""
    ours, theirs = (
        digits.count("1") / len(digits) for digits in (our_pushes(), MUJOCO["pushes"][-1])
    )
    assert ours == pytest.approx(theirs, abs=0.05)


def test_half_the_step_gives_the_same_stops(flicked):
    ours, finer = (our_stops(flicked, 1000, step=s, is_plain=True) for s in (STEP, STEP / 2))
    assert total_variation(ours, finer) <= 0.05
