"""The chance steps: dice are rolled, and flights are flown."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.board import Board
from murmel_sim.common.files.problems import InputError
from murmel_sim.game.actions import Landing, Launch, Path, Roll, Start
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
    for motion in _motions(board, [first, *before.values()], origin, rng, with_paths):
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
    )


def _motions(
    board: Board, marbles: Sequence[Rest], origin: str | None, rng: Random, frames: bool
) -> Iterator[Motion]:
    """The flight; then marbles roll on, if they leaned on those that are lifted off."""
    reach = board.marble.diameter + QUIET_DISTANCE
    while True:
        motion = fly_from(board, marbles, origin, int(rng.random() * 2**53), frames)
        yield motion
        marbles = [rest for rest in motion.marbles if rest.state in ("seated", "waiting")]
        lifted = [rest for rest in motion.marbles if rest.state not in ("seated", "waiting")]
        if not any(math.hypot(a.x - b.x, a.y - b.y) < reach for a in lifted for b in marbles):
            return
        origin = None


def _keyframes(
    times: NDArray[np.float64], positions: NDArray[np.float64]
) -> list[tuple[float, float, float, float]]:
    """Few enough frames to save: Douglas and Peucker's method, by the distance at equal times."""
    kept, spans = {0, len(times) - 1}, [(0, len(times) - 1)]
    while spans:
        first, last = spans.pop()
        share = (times[first:last] - times[first]) / (times[last] - times[first])
        straight = positions[first] + share[:, None] * (positions[last] - positions[first])
        errors = np.linalg.norm(positions[first:last] - straight, axis=1)
        if errors.max() > _PATH_TOLERANCE:
            worst = first + int(errors.argmax())
            kept.add(worst)
            spans += [(first, worst), (worst, last)]
    frames = sorted(kept)
    rows = zip(times[frames].round(4).tolist(), positions[frames].round(2).tolist(), strict=True)
    return [(time, x, y, z) for time, (x, y, z) in rows]
