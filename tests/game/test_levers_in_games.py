"""Levers keep their angles from flight to flight."""

import json
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest
from lever_helpers import FIELD, FLIP, with_lever
from scripted import Script

import murmel_sim as ms
from murmel_sim.game import chance, forecast
from murmel_sim.game.actions import Swing
from murmel_sim.physics.game_flight import Motion


def flipping(board, marbles, start, seed, frames, angles=None):
    """In place of the physics: in a second the marble scores, and flips each lever over."""
    times, end = np.linspace(0, 1, 101), ms.Rest(marbles[0].marble, "scored", "end", 0, 240, 8)
    levers = {name: np.interp(times, (0.4, 0.6), (a, -a)) for name, a in angles.items()}
    positions = np.linspace([[0, 0, 8]], [[0, 240, 8]], 101)
    last = {name: float(frames[-1]) for name, frames in levers.items()}
    return Motion(
        (end,), (ms.Scored(1, end.marble, "end", 1),), 1, times, positions, last, levers, {}
    )


@pytest.fixture
def game(load, monkeypatch):
    monkeypatch.setattr(chance, "fly_from", flipping)
    return ms.play(load(FLIP + "rules: {points_to_win: 3}"), "random", seed=1)


def after_flights(game):
    return [k + 1 for k, action in enumerate(game.actions) if isinstance(action, ms.Landing)]


def test_each_flight_begins_where_the_last_left_the_lever(game):
    assert game.states[0].levers == {"flip": 25}
    angles = [game.states[step].levers["flip"] for step in after_flights(game)]
    assert angles[:3] == [-25, 25, -25]


def test_a_save_keeps_the_angles(game):
    ms.save(game, "game.json")
    loaded = ms.load_game("game.json")
    assert (loaded.actions, loaded.states) == (game.actions, game.states)
    points = ((0, 25), (0.4, 25), (0.6, -25), (1, -25))
    assert loaded.actions[after_flights(game)[0] - 1].levers == (Swing("flip", -25, points),)


def test_a_lever_that_overshoots_is_saved_at_its_stop(load, monkeypatch):
    def overshooting(*arguments):
        return flipping(*arguments[:-1], {"flip": 25.3})

    monkeypatch.setattr(chance, "fly_from", overshooting)
    assert ms.play(load(FLIP), "random", seed=1).state.levers == {"flip": -25}


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"angle": 90}, "lever flip cannot be at 90°, outside -25° to 25°"),
        ({"angle": "left"}, "levers.1.angle: the save is damaged: this should be a valid number"),
        ({"lever": "flop"}, "'flop' is not a lever"),
        ({"points": [[0.5, 0], [0.2, 0]]}, "the angles of lever flip are not in order of time"),
    ],
)
def test_a_damaged_angle_is_named(game, damage, cause):
    ms.save(game, save := Path("game.json"))
    data, step = json.loads(save.read_text()), after_flights(game)[0]
    data["actions"][step - 1]["levers"][0] |= damage
    save.write_text(json.dumps(data))
    with pytest.raises(ms.InputError, match=f"actions.{step}") as caught:
        ms.load_game(save)
    assert cause in str(caught.value)


def test_a_replay_turns_the_lever_during_the_flight_and_leaves_it_so(game):
    step = after_flights(game)[1]
    scene = game._scene(range(step - 1, step))
    (swivel,) = scene.swivels
    assert [swivel.angle_at(t) for t in (0, 0.4, 0.5, 0.6, 9)] == pytest.approx(
        [-25, -25, 0, 25, 25]
    )
    first = after_flights(game)[0]
    assert game._scene(range(first, first)).swivels[0].angle_at(0) == -25


def test_a_replay_does_not_whirl_a_spinner_through_the_turns_that_it_cuts(load):
    load(with_lever("at: [0, 90], arms: [[0, 9]], spin: 360").replace("top", "earth1"))
    swing = Swing("gate", 3600, ((0, 0), (10, 3600)))
    game = Script(board="board.yaml").keep("red").launch("red", "end", duration=10, levers=(swing,))
    scene = game.game._scene()
    angles = [scene.swivels[0].angle_at(t) for t in np.arange(0, scene.duration - 0.01, 0.01)]
    assert np.abs(np.diff(angles)).max() <= 9  # half a turn in the 0.2 s of gliding
    assert scene.swivels[0].angle_at(scene.duration + 0.01) == 3600


def test_the_planner_forecasts_with_the_levers_as_they_stand(game, monkeypatch):
    seen = set()

    def spy(board, marbles, start, seed, frames, angles):
        seen.add(angles["flip"])
        return flipping(board, marbles, start, seed, frames, angles)

    monkeypatch.setattr(forecast, "fly_from", spy)
    forecast._forecast.cache_clear()
    state = game.states[after_flights(game)[0]]
    state = replace(state, dice=("joker",))
    assert isinstance(game._bots["planner"](state, Random(1)), ms.Launch)
    forecast._forecast.cache_clear()
    assert seen == {-25}


def test_a_spinner_needs_one_forecast_for_nearby_angles(load):
    board = load(FIELD + "levers: {s: {at: [0, 90], arms: [[0, 9]]}}")
    one, turned, other = (forecast.forecast_of(board, {"s": a}) for a in (58, 720 + 63, 90))
    assert one is turned
    assert one is not other
