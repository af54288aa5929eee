"""The chance steps: dice are rolled, and flights are flown."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from random import Random

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.board import Board
from murmel_sim.board.layout import by_name
from murmel_sim.board.primitives import Rotor
from murmel_sim.common.drawing.keyframes import keyframes
from murmel_sim.common.files.problems import InputError
from murmel_sim.game.actions import Landing, Launch, Path, Roll, Swing
from murmel_sim.game.copies import changed
from murmel_sim.game.like_boards import first_like
from murmel_sim.game.state import GameState
from murmel_sim.physics.game_flight import Motion, Rest, fly_from, rest_of
from murmel_sim.physics.model.state import QUIET_DISTANCE
from murmel_sim.physics.record.events import Event, Scored

_PATH_TOLERANCE = 0.2  # mm

_roll = lru_cache(maxsize=1024)(Roll)


def draw_chance(state: GameState, rng: Random, *, paths: bool = False) -> Roll | Landing:
    """Roll the dice, or fly the marble that was started, among all those on the board.

    ``paths`` also keeps what a replay needs. A bot may call this with its own random numbers.
    """
    if state.flying:
        return flown_landing(state, rng, paths)
    if state.phase != "roll":
        raise InputError(f"this is no chance step; the phase is '{state.phase}'")
    return roll(state, rng)


def roll(state: GameState, rng: Random) -> Roll:
    # Of Python's generator, only random() is promised to stay the same in later versions.
    return _roll(tuple([die[int(rng.random() * len(die))] for die in state.board.rules.dice]))


def flown_landing(state: GameState, rng: Random, with_paths: bool = False) -> Landing:
    start = state.flying
    assert start
    board, number = first_like(state.board), state.marble_of(start).number
    before = {m.number: rest_of(m.number, m.state, m.place, m.x, m.y, m.z) for m in state._lying}
    if isinstance(start, Launch):
        origin, first = start.lane, on_earth(board, start.lane, number)
    else:
        origin, first = start.ramp, before.pop(number)
    angles = state.levers if board.levers else {}
    motions = list(motions_from(board, [first, *before.values()], angles, origin, rng, with_paths))
    ends, events, duration = outcome_of(motions)
    return Landing(
        marbles=tuple([rest for rest in ends if rest != before.get(rest.marble)]),
        events=events,
        duration=duration,
        paths=_paths(motions) if with_paths else (),
        levers=tuple(_swings(state, motions, with_paths)) if angles else (),
    )


def on_earth(board: Board, lane: str, marble: int) -> Rest:
    """A marble that is ready for its launch."""
    return Rest(marble, "moving", None, *board.earth[lane].at.xy, board.marble.diameter / 2)


def outcome_of(motions: Sequence[Motion]) -> tuple[list[Rest], tuple[Event, ...], float]:
    """Return each marble's end, in the order of scoring; all events; and the seconds in all."""
    ends: dict[int, Rest] = {}
    events: list[Event] = []
    time = 0.0
    for motion in motions:
        ends |= {rest.marble: rest for rest in motion.marbles}
        events += [changed(e, time=time + e.time) for e in motion.events] if time else motion.events
        time += motion.duration
    in_order = list(ends.values())
    if scored_at := {event.marble: event.time for event in events if isinstance(event, Scored)}:
        in_order.sort(key=lambda rest: scored_at.get(rest.marble, 0.0))
    return in_order, tuple(events), round(time, 6)


def _paths(motions: Sequence[Motion]) -> tuple[Path, ...]:
    points: dict[int, list[tuple[float, float, float, float]]] = {}
    time = 0.0
    for motion in motions:
        for column, rest in enumerate(motion.marbles):
            if np.ptp(path := motion.positions[:, column], axis=0).max() > _PATH_TOLERANCE:
                points.setdefault(rest.marble, []).extend(_keyframes(time + motion.times, path))
        time += motion.duration
    return tuple(Path(marble, tuple(path)) for marble, path in points.items())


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


def motions_from(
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
        if not lifted or not any(
            math.hypot(a.x - b.x, a.y - b.y) < reach for a in lifted for b in marbles
        ):
            return
        origin, angles = None, motion.angles


def _keyframes(
    times: NDArray[np.float64], positions: NDArray[np.float64]
) -> list[tuple[float, float, float, float]]:
    frames = keyframes(times, positions, _PATH_TOLERANCE)
    rows = zip(times[frames].round(4).tolist(), positions[frames].round(2).tolist(), strict=True)
    return [(time, x, y, z) for time, (x, y, z) in rows]
