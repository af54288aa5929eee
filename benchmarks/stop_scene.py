"""The launches whose stops and pushes are compared, and MuJoCo's stored answers."""

import hashlib
import json
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import yaml

import murmel_sim as ms
from benchmarks.scenes import BOARDS
from murmel_sim.common.stats.parallel import run_batches
from murmel_sim.physics.experiment import fly_batch
from murmel_sim.physics.model.board_arrays import STEP, arrays_of
from murmel_sim.physics.placing import plan_flights

RESULTS = Path(__file__).parent / "mujoco_peer" / "results.json"
SEED = 7
LAUNCHES = 500
# On the first, rims catch the marbles. On the second, forks throw them back into the pockets.
STOP_BOARDS = {"starter": BOARDS / "starter.yaml", "murmel7": BOARDS / "murmel7.yaml"}
# The board that each part of the stored results was recorded on.
RECORDED_ON = STOP_BOARDS | {"pushes": STOP_BOARDS["murmel7"], "scenes": BOARDS / "rig.yaml"}

PUSHES = 200
PUSH_SETUP = {"start": "earth1", "resting": ["a1", "a2"], "seed": SEED, "duration": 1.2}


def fingerprint(path):
    """A digest of a board file's values, which its comments and spacing do not change."""
    values = yaml.safe_load(path.read_text(encoding="utf-8"))
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16]


def is_pushed_on(positions):
    """Is a marble of `PUSH_SETUP` that rested in the first row well on its way to the second?"""
    return bool(positions[1:, 1].max() > 110)


def our_pushes():
    """A digit for each launch on murmel7."""
    board = ms.load_board(RECORDED_ON["pushes"])
    flights = (ms.fly(board, flight=k, **PUSH_SETUP) for k in range(PUSHES))
    return "".join(str(int(is_pushed_on(flight.positions[-1]))) for flight in flights)


def launches(board, numbers):
    return [ms.fly(board, seed=SEED, flight=k, duration=1e-3).events[0] for k in numbers]


def our_endings(board, flights, step=STEP, is_plain=False, resting=(), journey=False, start=None):
    """A record for each flight of `SEED`."""
    planned = plan_flights(board, start, resting, SEED, journey)
    experiment = replace(planned, arrays=arrays_of(board, step), is_plain=is_plain, hurry=True)
    batches = [range(k, min(k + 250, flights)) for k in range(0, flights, 250)]
    results = run_batches(partial(fly_batch, experiment), batches, jobs=None)
    return np.concatenate([endings for endings, *_ in results])


def our_stops(board, flights, **options):
    """The place of each flight, or "-"."""
    places = our_endings(board, flights, **options)["place"]
    return [arrays_of(board).name_of(place) or "-" for place in places]


def total_variation(some, others):
    """Between two equally long lists of stops."""
    return (Counter(some) - Counter(others)).total() / len(some)
