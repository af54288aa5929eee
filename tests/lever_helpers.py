"""Boards with levers, and flights whose levers and marbles move as the test says."""

from dataclasses import replace

import numpy as np

import murmel_sim as ms

# The floor runs from x = -40 to 40. The flip-flop's arms are 22, 20 and 20 mm long.
FIELD = """\
defaults: {lane_width: 80}
earth: {top: {at: [0, 0]}}
milky_way: {end: {at: [0, 200], points: 1}}
lanes: [[top, end]]
"""
FLIP = f"""\
{FIELD}levers:
  flip: {{at: [0, 90], arms: [[0, -22], [-16, 12], [16, 12]], swing: [-25, 25], angle: 25}}
"""


def with_lever(keys, more=""):
    """The field with the lever `gate`."""
    return f"{FIELD}levers:\n  gate: {{{keys}}}\n{more}"


def scripted_flight(board, times, paths, events, levers=None, states=None):
    """``paths`` has each marble's x and y in each frame."""
    flat = np.stack(paths, axis=1)
    positions = np.dstack([flat, np.full(flat.shape[:2], board.marble.diameter / 2)])
    states = states or ["scored"] * len(paths)
    ends = [ms.MarbleState(None, s, *p[-1], 0, 0) for s, p in zip(states, paths, strict=True)]
    still = np.zeros_like(positions)
    flight = ms.Flight(board, 1, 0, tuple(events), (), tuple(ends), times, positions, still, still)
    return replace(flight, before=flight.marbles, levers=levers or {})


def turning_flight(board, first, last):
    """For a second, the board's one lever turns evenly, and a marble lies at the start."""
    times, (name,) = np.linspace(0, 1, 501), board.levers
    launch = ms.Launched(0, 0, "top", 0, 0)
    angles = {name: np.linspace(first, last, 501)}
    return scripted_flight(board, times, [np.zeros((501, 2))], [launch], angles)


def pour(board, marbles, unlaunched=0, every=0.25):
    """Each marble zigzags for 3 s to a spot of its own, hits ten others, and then trembles."""
    times, rng = np.arange(0, every * marbles + 5, 0.03), np.random.default_rng(1)
    ((name, start),), paths, events = board.earth.items(), [], []
    for n in range(marbles - unlaunched):
        age = np.clip((times - n * every) / 3, 0, 1)
        x = (n % 15 - 7) * 14 * age + 8 * np.sin(8 * np.pi * age + n) * np.sin(np.pi * age)
        y = (280 - n // 15 * 4) * age + (age == 1) * rng.normal(0, 0.01, len(times))
        paths.append(np.c_[x, y] + start.at.xy)
        events += [ms.Launched(n * every, n, name, 60, 0), ms.Scored(n * every + 3, n, "bin1", 3)]
        events += [ms.Hit(n * every + 2, n, other, 50) for other in range(max(n - 10, 0), n)]
    paths += [np.full((len(times), 2), start.at.xy)] * unlaunched
    states = ["scored"] * (marbles - unlaunched) + ["unlaunched"] * unlaunched
    return scripted_flight(board, times, paths, sorted(events, key=lambda e: e.time), None, states)
