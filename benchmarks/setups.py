"""A sample with a user's pendulum, against runs of a World: python -m benchmarks.setups

Exits with status 1 if a target is missed.
"""

import math
import sys
import time

import pymunk

import murmel_sim as ms
from benchmarks.measuring import report

WORLDS, FLIGHTS = 200, 2000
BOB = 100  # a collision type
BOARD = {
    "tilt": 6,
    "earth": {"top": {"at": [0, 0]}},
    "junctions": {"fork": {"at": [0, 120]}},
    "milky_way": {"left": {"at": [-40, 190], "points": 1}, "right": {"at": [40, 190], "points": 2}},
    "lanes": [{"through": ["top", "fork"], "width": 44}, ["fork", "left"], ["fork", "right"]],
}


def pendulum(world):
    """A bob of 4 g that hangs into the lane a little off its middle, and swings over the walls."""
    bob, above_the_walls = pymunk.Body(4, pymunk.moment_for_circle(4, 0, 6)), pymunk.ShapeFilter(1)
    bob.position = (8, 105)
    disc = pymunk.Circle(bob, 6)
    disc.elasticity = 0.8
    for shape in (disc, *world.shapes["floor"]):
        shape.filter = above_the_walls
    world.space.add(bob, disc, pymunk.PinJoint(world.space.static_body, bob, (8, 55)))
    return bob


def world_run(board, seed):
    """Its stop and its seconds. Nothing slows the bob, so it runs as long as a sample's flight."""
    seconds = ms.fly(board, seed=seed, setup=pendulum).duration
    began = time.perf_counter()
    pendulum(world := ms.World(board, seed=seed))
    world.launch()
    world.run(seconds)
    return world.flight().marbles[0].place, time.perf_counter() - began


def main():
    board = ms.load_board(BOARD)
    places, times = zip(*(world_run(board, seed) for seed in range(WORLDS)), strict=True)
    theirs, ratios = ms.Share(places.count("left"), WORLDS), {}
    for jobs in (1, 2):
        began = time.perf_counter()
        ours = ms.sample_stops(board, FLIGHTS, seed=1, jobs=jobs, setup=pendulum).shares["left"]
        seconds = (time.perf_counter() - began) / FLIGHTS
        ratios[jobs] = sum(times) / WORLDS / seconds
        print(f"On {jobs}: {1000 * seconds:.1f} ms a flight, {ratios[jobs]:.0f} times as fast")
    bare = ms.sample_stops(board, FLIGHTS, seed=1).shares["left"]
    print(f"Left: {theirs} of worlds, {ours} of the sample, and {bare} without the pendulum")
    error = math.sqrt(ours.value * (1 - ours.value) * (1 / WORLDS + 1 / FLIGHTS))
    gap = abs(ours.value - theirs.value) / error
    results = [
        report("The gap, in standard errors", f"{gap:.1f}", "2", gap <= 2),
        report("As fast as a World, on two cores", f"{ratios[2]:.0f} x", "25 x", ratios[2] >= 25),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
