"""The chance steps: dice are rolled, and flights are flown."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.board import Board
from murmel_sim.board.layout import by_name
from murmel_sim.board.primitives import Rotor
from murmel_sim.common.drawing.keyframes import keyframes
from murmel_sim.common.files.problems import InputError
from murmel_sim.game.actions import Landing, Launch, Path, Roll, Start, Swing
from murmel_sim.game.state import GameState
from murmel_sim.physics.events import Event, Scored
from murmel_sim.physics.game_flight import Motion, Rest, fly_from
from murmel_sim.physics.rest import QUIET_DISTANCE

_PATH_TOLERANCE = 0.2  # mm


def draw_chance(state: GameState, rng: Random, *, paths: bool = False) -> Roll | Landing:
    """Roll the dice, or fly the marble that was started, among all those on the board.

    ``paths`` also keeps what a replay needs. A bot may call this with its own random numbers.
    """
    if state.flying:
        return _landing(state, state.flying, rng, paths)
    if state.phase != "roll":
        raise InputError(f"this is no chance step; the phase is '{state.phase}'")
    # Of Python's generator, only random() is promised to stay the same in later versions.
    return Roll(tuple(die[int(rng.random() * len(die))] for die in state.board.rules.dice))


def _landing(state: GameState, start: Start, rng: Random, with_paths: bool) -> Landing:
    board, number = state.board, state.marble_of(start).number
    before = {m.number: Rest(m.number, m.state, m.place, m.x, m.y, m.z) for m in state.on_board}
    if isinstance(start, Launch):
        origin, (x, y) = start.lane, board.earth[start.lane].at.xy
        first = Rest(number, "moving", None, x, y, board.marble.diameter / 2)
    else:
        origin, first = start.ramp, before.pop(number)

    ends: dict[int, Rest] = {}
    events: list[Event] = []
    points: dict[int, list[tuple[float, float, float, float]]] = {}
    time = 0.0
    motions = list(
        _motions(board, [first, *before.values()], state.levers, origin, rng, with_paths)
    )
    for motion in motions:
        ends |= {rest.marble: rest for rest in motion.marbles}
        events += [replace(e, time=time + e.time) if time else e for e in motion.events]
        for column, rest in enumerate(motion.marbles if with_paths else ()):
            if np.ptp(path := motion.positions[:, column], axis=0).max() > _PATH_TOLERANCE:
                points.setdefault(rest.marble, []).extend(_keyframes(time + motion.times, path))
        time += motion.duration

    scored_at = {event.marble: event.time for event in events if isinstance(event, Scored)}
    moved = (rest for rest in ends.values() if rest != before.get(rest.marble))
    return Landing(
        marbles=tuple(sorted(moved, key=lambda rest: scored_at.get(rest.marble, 0.0))),
        events=tuple(events),
        duration=round(time, 6),
        paths=tuple(Path(marble, tuple(path)) for marble, path in points.items()),
        levers=tuple(_swings(state, motions, with_paths)),
    )


def _swings(state: GameState, motions: Sequence[Motion], with_paths: bool) -> Iterator[Swing]:
    for name, before in state.levers.items():
        rotor, time = by_name(state.board, Rotor)[name], 0.0
        # The solver may leave a lever a trace beyond its stop, which a save must not hold.
        limits = rotor.swing or (-math.inf, math.inf)
        tolerance = math.degrees(_PATH_TOLERANCE / rotor.reach)
        points: list[tuple[float, float]] = []
        for motion in motions if with_paths else ():
            if name in motion.levers and np.ptp(angles := motion.levers[name]) > tolerance:
                kept = keyframes(motion.times, angles[:, None], tolerance)
                times = (time + motion.times[kept]).round(4).tolist()
                points += zip(times, angles[kept].round(2).clip(*limits).tolist(), strict=True)
            time += motion.duration
        angle = float(np.clip(motions[-1].angles[name], *limits))
        if points or angle != before:
            yield Swing(name, angle, tuple(points))


def _motions(
    board: Board,
    marbles: Sequence[Rest],
    angles: Mapping[str, float],
    origin: str | None,
    rng: Random,
    frames: bool,
) -> Iterator[Motion]:
    """The flight; then marbles roll on, if they leaned on those that are lifted off."""
    reach = board.marble.diameter + QUIET_DISTANCE
    while True:
        motion = fly_from(board, marbles, origin, int(rng.random() * 2**53), frames, angles)
        yield motion
        marbles = [rest for rest in motion.marbles if rest.state in ("seated", "waiting")]
        lifted = [rest for rest in motion.marbles if rest.state not in ("seated", "waiting")]
        if not any(math.hypot(a.x - b.x, a.y - b.y) < reach for a in lifted for b in marbles):
            return
        origin, angles = None, motion.angles


def _keyframes(
    times: NDArray[np.float64], positions: NDArray[np.float64]
) -> list[tuple[float, float, float, float]]:
    frames = keyframes(times, positions, _PATH_TOLERANCE)
    rows = zip(times[frames].round(4).tolist(), positions[frames].round(2).tolist(), strict=True)
    return [(time, x, y, z) for time, (x, y, z) in rows]
