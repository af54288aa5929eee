"""A marble's frames as a piece of a scene."""

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.layout import Layout

_Array = NDArray[np.float64]


def track_of(board: Layout, positions: _Array) -> _Array:
    """x, y and radius from x, y and z: a marble looks smaller in a pocket, and larger in a hop."""
    radius, (x, y, z) = board.marble.diameter / 2, positions.T
    size = radius * np.clip(1 + (z - radius) / (3 * radius), 0.5, 1.5)
    return np.column_stack([x, y, size]).round(2)


def simulated_motion(times: _Array, positions: _Array, velocities: _Array, spins: _Array) -> _Array:
    """Return `GamePiece.motion` for each frame of a flight."""
    turns = np.diff(times)[:, None] * (spins[:-1] + spins[1:]) / 2
    return _motion(positions, np.linalg.norm(velocities, axis=1), turns)


def rolling_motion(board: Layout, times: _Array, positions: _Array) -> _Array:
    """A game's save has paths alone, so its marbles are shown to roll without slipping."""
    steps = np.diff(positions, axis=0)
    speeds = np.linalg.norm(steps, axis=1) / np.diff(times).clip(1e-3)
    turns = np.cross((0, 0, 1), steps) / (board.marble.diameter / 2)
    return _motion(positions, np.minimum(np.r_[0, speeds], np.r_[speeds, 0]), turns)


def _motion(positions: _Array, speeds: _Array, turns: _Array) -> _Array:
    turned = np.vstack([np.zeros(3), turns.cumsum(axis=0)])
    return np.column_stack([positions[:, 2], speeds.round(), turned]).round(2)
