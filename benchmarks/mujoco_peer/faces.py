"""Step MuJoCo, and keep the wood that each marble is near to in place.

MuJoCo's shapes are convex, so a board would need thousands. Where two of them meet, a marble gets
two springs at once, and bounces less than the board says. So each marble has a few boxes, put
where the board's nearest surfaces are before every step. They have no velocity, except for
those that stand for a lever's bars: these belong to its body, and turn with it.
"""

import ctypes
import math
from pathlib import Path

import mujoco
import numba
import numpy as np

from benchmarks.mujoco_peer.model import FACES, HALF_FACE, WALL_FACES

_mj_step = ctypes.CDLL(str(next(Path(mujoco.__file__).parent.glob("*mujoco.*")))).mj_step
_mj_step.argtypes, _mj_step.restype = [ctypes.c_size_t] * 2, None

_PARKED = -1000.0
_ONE_WALL = math.cos(math.radians(15))  # pieces that face the same way are one curved wall


@numba.njit(nogil=True)
def advance(model, data, steps, qpos, positions, turns, radius, pockets, walls, levers):
    """Rows of ``pockets`` are x, y, radius, depth; of ``walls`` x, y, x, y, radius."""
    normals = np.zeros((FACES, 2))
    for _ in range(steps):
        for marble in range(len(positions) // FACES):
            x, y, first = qpos[7 * marble], qpos[7 * marble + 1], marble * FACES
            _place_floor(positions, turns, first, x, y, pockets)
            _place_walls(positions, turns, first + 2, x, y, radius, walls, normals)
            _place_bars(qpos, marble, x, y, radius, normals, *levers)
        _mj_step(model, data)


@numba.njit
def _place_bars(qpos, marble, x, y, radius, normals, hinges, bars, owners, positions, turns):
    """In a lever's own frame, its bars are walls. ``owners`` has each bar's lever."""
    marbles = (len(qpos) - len(hinges)) // 7
    for k in range(len(hinges)):
        dx, dy, angle = x - hinges[k, 0], y - hinges[k, 1], qpos[7 * marbles + k]
        cos, sin = math.cos(angle), math.sin(angle)
        own_x, own_y = dx * cos + dy * sin, dy * cos - dx * sin
        first = (k * marbles + marble) * WALL_FACES
        _place_walls(positions, turns, first, own_x, own_y, radius, bars[owners == k], normals)


@numba.njit
def _place_floor(positions, turns, face, x, y, pockets):
    _place(positions, turns, face, x, y, -HALF_FACE, 0.0)
    _place(positions, turns, face + 1, x, y, _PARKED, 0.0)
    for k in range(len(pockets)):
        dx, dy = x - pockets[k, 0], y - pockets[k, 1]
        if dx * dx + dy * dy < pockets[k, 2] ** 2:
            angle, out = math.atan2(dy, dx), pockets[k, 2] + HALF_FACE
            beyond_x = pockets[k, 0] + out * math.cos(angle)
            beyond_y = pockets[k, 1] + out * math.sin(angle)
            _place(positions, turns, face, beyond_x, beyond_y, -HALF_FACE, angle)
            _place(positions, turns, face + 1, x, y, -HALF_FACE - pockets[k, 3], 0.0)


@numba.njit
def _place_walls(positions, turns, first, x, y, radius, walls, normals):
    for face in range(WALL_FACES):
        least, found = radius, False
        for k in range(len(walls)):
            distance, nx, ny = _towards(walls, k, x, y)
            is_new = distance < least
            for earlier in range(face if is_new else 0):
                is_new &= nx * normals[earlier, 0] + ny * normals[earlier, 1] < _ONE_WALL
            if is_new:
                least, found, normals[face, 0], normals[face, 1] = distance, True, nx, ny
        if not found:
            positions[first + face : first + WALL_FACES, 2] = _PARKED
            return
        nx, ny, out = normals[face, 0], normals[face, 1], least + HALF_FACE
        _place(positions, turns, first + face, x + out * nx, y + out * ny, 0.0, math.atan2(ny, nx))


@numba.njit
def _towards(walls, k, x, y):
    """The distance and direction to the nearest point of a wall or a peg."""
    ax, ay = walls[k, 0] - x, walls[k, 1] - y
    dx, dy = walls[k, 2] - walls[k, 0], walls[k, 3] - walls[k, 1]
    along = min(max(-(ax * dx + ay * dy) / max(dx * dx + dy * dy, 1e-30), 0.0), 1.0)
    ax, ay = ax + along * dx, ay + along * dy
    distance = math.sqrt(ax * ax + ay * ay)
    return distance - walls[k, 4], ax / distance, ay / distance


@numba.njit
def _place(positions, turns, face, x, y, z, angle):
    positions[face, 0], positions[face, 1], positions[face, 2] = x, y, z
    turns[face, 0], turns[face, 3] = math.cos(angle / 2), math.sin(angle / 2)
