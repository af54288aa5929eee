"""Run the scenes in MuJoCo: python -m benchmarks.mujoco_peer.record [PART] [--like PATTERN]

Each is run at a step and at half of it, and stored in results.json, where the comparison and the
tests read it.
"""

import argparse
import json
import math
import random
from fnmatch import fnmatch
from functools import lru_cache, partial

import joblib
import mujoco

import murmel_sim as ms
from benchmarks.mujoco_peer import model
from benchmarks.mujoco_peer.world import World
from benchmarks.scenes import SCENES
from benchmarks.stop_scene import (
    LAUNCHES,
    PUSH_SETUP,
    PUSHES,
    RECORDED_ON,
    RESULTS,
    STOP_BOARDS,
    fingerprint,
    is_pushed_on,
    launches,
)
from murmel_sim.board.layout import primitives
from murmel_sim.board.primitives import ScoringArea

# In seconds. Hits between marbles are briefer than those on wood.
LONE_STEP, PUSH_STEP, STOPS_STEP = 5e-6, 2.5e-6, 10e-6

_world = lru_cache(maxsize=2)(World)


def engine(division, board, speed, heading, resting, seconds, until=None, start="start", flight=0):
    marbles = 1 + len(resting)
    world = _world(board, marbles, (PUSH_STEP if resting else LONE_STEP) / division)
    if start in board.ramps:
        launch = ms.fly(board, start=start, seed=0, flight=flight, duration=1e-3).events[0]
        world.lift(start, launch.lean)
    elif resting:
        placed = ms.fly(board, resting=resting, duration=1e-3, seed=0).positions[0, 1:]
        world.launch(start, speed, heading, placed)
    else:
        world.launch(start, speed, heading)

    def is_decided():
        is_over = abs(world.data.qvel).max() < 0.1 if resting else world.trap_of(0)
        return until and (is_over or until(world.unrolled()[0]))

    world.run(seconds, is_decided)
    return world.unrolled()


def stop_of(world, launch, seed):
    """Where a lone marble ends. One that stalls is tapped as our engine taps it."""
    boxes = {area.name: area.shape.bounds for area in primitives(world.board, ScoringArea)}
    draw = random.Random(seed)

    def place():
        x, y, _ = world.positions[0]
        inside = (n for n, box in boxes.items() if box[0] < x < box[2] and box[1] < y < box[3])
        return world.trap_of(0) or next(inside, None)

    world.launch(launch.place, launch.speed, launch.heading)
    kicks = [50, 100, 150, 150, 150]
    while not place():
        before = world.positions[0].copy()
        world.run(0.15, place)
        if not place() and math.dist(before, world.positions[0]) < 0.1:
            if not kicks:
                return None
            kick, direction = kicks.pop(0), draw.uniform(0, math.tau)
            world.velocities[0] = (kick * math.sin(direction), kick * math.cos(direction), 0)
    return place()


def stops(name, step, numbers):
    board = ms.load_board(STOP_BOARDS[name])
    world, drawn = World(board, 1, step), launches(board, numbers)
    return [stop_of(world, launch, k) or "-" for k, launch in zip(numbers, drawn, strict=True)]


def pushes(step, numbers):
    board = ms.load_board(RECORDED_ON["pushes"])
    world, digits = World(board, 1 + len(PUSH_SETUP["resting"]), step), ""
    for number in numbers:
        flight = ms.fly(board, flight=number, **PUSH_SETUP)
        launch = flight.events[0]
        world.launch(launch.place, launch.speed, launch.heading, flight.positions[0, 1:])
        world.run(PUSH_SETUP["duration"], lambda: is_pushed_on(world.positions))
        digits += str(int(is_pushed_on(world.positions)))
    return digits


def record_scenes(pattern, parallel):
    """Those whose names match. The others keep their results."""
    kept = json.loads(RESULTS.read_text())["scenes"] if pattern != "*" else {}
    names = [name for name in SCENES if fnmatch(name, pattern)]
    if not names:
        raise SystemExit(f"No scene's name is like {pattern!r}.")
    runs = [(SCENES[name], division) for name in names for division in (1, 2)]
    speeds = parallel(joblib.delayed(s.run)(partial(engine, division)) for s, division in runs)
    results = kept | {name: speeds[2 * k : 2 * k + 2] for k, name in enumerate(names)}
    bounces = (0, 0.3, 0.5, 0.6, 0.65, 0.97)
    steps = model.STEPS_PER_HIT
    return {
        "restitution": {
            e: round(model.restitution(model.damping_for(e, steps), steps, speed=77), 3)
            for e in bounces
        },
        "scenes": {name: results[name] for name in SCENES if name in results},
    }


def record_stops(name, parallel):
    parts = [range(k, k + 50) for k in range(0, LAUNCHES, 50)]
    places = (
        parallel(joblib.delayed(stops)(name, step, part) for part in parts)
        for step in (STOPS_STEP, STOPS_STEP / 2)
    )
    return {name: [" ".join(" ".join(part) for part in run) for run in places]}


def record_pushes(parallel):
    parts = [range(k, k + 20) for k in range(0, PUSHES, 20)]
    runs = (
        parallel(joblib.delayed(pushes)(step, part) for part in parts)
        for step in (STOPS_STEP, STOPS_STEP / 2)
    )
    return {"pushes": ["".join(run) for run in runs]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", choices=RECORDED_ON)
    parser.add_argument("--like", metavar="PATTERN", help="only scenes such as 'Plunger: *'")
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    recorders = {"scenes": partial(record_scenes, options.like or "*"), "pushes": record_pushes}
    recorders |= {name: partial(record_stops, name) for name in STOP_BOARDS}
    only = "scenes" if options.like else options.only
    for name in [only] if only else recorders:
        fresh = recorders[name](joblib.Parallel(options.jobs, verbose=5))
        stored = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
        boards = stored.get("boards", {})
        if not options.like:  # Or the other scenes would pass for those of a changed board.
            boards[name] = fingerprint(RECORDED_ON[name])
        results = stored | {"mujoco": mujoco.__version__, "boards": boards} | fresh
        RESULTS.write_text(json.dumps(results, indent=1) + "\n")


if __name__ == "__main__":
    main()
