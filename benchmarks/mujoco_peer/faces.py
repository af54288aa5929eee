"""Step MuJoCo, and keep the wood that each marble is near to in place.

MuJoCo's shapes are convex, so a board would need thousands. Where two of them meet, a marble gets
two springs at once, and bounces less than the board says. So each marble has a few boxes, put
where the board's nearest surfaces are before every step. They have no velocity, except for
those that stand for a lever's bars or a plunger: these belong to a body, and move with it.
"""

import ctypes
import math
from pathlib import Path

import mujoco
import numba
import numpy as np

from benchmarks.mujoco_peer.model import FACES, HALF_FACE, WALL_FACES
from benchmarks.mujoco_peer.shapes import nearest_on_plunger, turned, unroll

_mj_step = ctypes.CDLL(str(next(Path(mujoco.__file__).parent.glob("*mujoco.*")))).mj_step
_mj_step.argtypes, _mj_step.restype = [ctypes.c_size_t] * 2, None

PARKED = -1000.0
_ONE_WALL = math.cos(math.radians(15))  # pieces that face the same way are one curved wall


@numba.njit(nogil=True)
def advance(model, data, steps, qpos, positions, turns, radius, wood, levers, plungers):
    """Rows of ``pockets`` are x, y, radius, depth, rim; of ``walls`` x, y, x, y, radius."""
    pockets, walls, folds = wood
    normals, marbles = np.zeros((FACES, 2)), len(positions) // FACES
    has_plungers = len(plungers.tops) > 0  # Empty calls would slow the peer in the speed benchmark.
    for _ in range(steps):
        if has_plungers:
            _drive_plunger(qpos, plungers)
        for marble in range(marbles):
            centre, first = qpos[7 * marble : 7 * marble + 3], marble * FACES
            x, (y, z, steeper) = centre[0], unroll(folds, centre[1], centre[2])
            _place_floor(positions, turns, first, x, y, z, pockets)
            _place_walls(positions, turns, first + 2, x, y, radius, walls, normals)
            if steeper or y != centre[1]:
                _fold(positions, turns, first, y, z, steeper, centre)
            _place_bars(qpos, marbles, marble, x, y, radius, normals, *levers)
            if has_plungers:
                _place_plunger(marble, x, y, z, radius, plungers)
        _mj_step(model, data)


@numba.njit
def _fold(positions, turns, first, y, z, steeper, centre):
    """Carry a marble's faces from around its y and z on the unrolled board to its centre."""
    cos, sin = math.cos(steeper / 2), -math.sin(steeper / 2)
    for face in range(first, first + FACES):
        ahead, above = turned(positions[face, 1] - y, positions[face, 2] - z, -steeper)
        positions[face, 1], positions[face, 2] = centre[1] + ahead, centre[2] + above
        w, i, j, k = turns[face]
        turns[face] = (cos * w - sin * i, cos * i + sin * w, cos * j - sin * k, cos * k + sin * j)


@numba.njit
def _drive_plunger(qpos, plungers):
    """Its middle rises by half a cosine. Until the top has its lean, one edge stays where it is."""
    number, length, rate, phase, lean_x, lean_y = plungers.stroke
    x, y, z, radius, fall_x, fall_y = plungers.closed[int(number)]
    height, speed = length / 2 * (1 - math.cos(phase)), length / 2 * math.sin(phase) * rate
    tipped_at = radius * math.hypot(lean_x, lean_y)
    share, pace = (height / tipped_at, speed / tipped_at) if height < tipped_at else (1.0, 0.0)
    falls = (fall_x + share * lean_x, fall_y + share * lean_y)
    plungers.tops[int(number)] = (x, y, z + height, radius, *falls)
    # The boxes are put where the top is, so the body only lends them its velocity.
    qpos[-3:], plungers.qvel[-3:] = 0.0, (speed, pace * lean_x, pace * lean_y)
    plungers.stroke[3] = min(phase + rate * plungers.step, math.pi)


@numba.njit
def _place_plunger(marble, x, y, z, marble_radius, plungers):
    """The nearest of those that the marble is over."""
    tops, nearest, least = plungers.tops, -1, marble_radius
    for k in range(len(tops)):
        outside = math.sqrt((x - tops[k, 0]) ** 2 + (y - tops[k, 1]) ** 2) - tops[k, 3]
        nearest, least = (k, outside) if outside < least else (nearest, least)
    if nearest < 0:
        _place(plungers.positions, plungers.turns, marble, x, y, PARKED, 0.0)
        return
    at_x, at_y, at_z, radius, fall_x, fall_y = tops[nearest]
    own = (x - at_x, y - at_y, z - at_z)
    point = nearest_on_plunger(*own, radius, fall_x, fall_y)
    _place_facing(plungers.positions, plungers.turns, marble, point, own, 0.0)
    for axis in range(3):
        plungers.positions[marble, axis] += tops[nearest, axis] - plungers.origin[axis]


@numba.njit
def _place_bars(qpos, marbles, marble, x, y, radius, normals, hinges, bars, owners, boxes):
    """In a lever's own frame, its bars are walls. ``owners`` has each bar's lever."""
    positions, turns = boxes
    for k in range(len(hinges)):
        dx, dy, angle = x - hinges[k, 0], y - hinges[k, 1], qpos[7 * marbles + k]
        cos, sin = math.cos(angle), math.sin(angle)
        own_x, own_y = dx * cos + dy * sin, dy * cos - dx * sin
        first = (k * marbles + marble) * WALL_FACES
        _place_walls(positions, turns, first, own_x, own_y, radius, bars[owners == k], normals)


@numba.njit
def _place_floor(positions, turns, face, x, y, z, pockets):
    _place(positions, turns, face, x, y, -HALF_FACE, 0.0)
    _place(positions, turns, face + 1, x, y, PARKED, 0.0)
    for k in range(len(pockets)):
        at_x, at_y, radius, rim = pockets[k, 0], pockets[k, 1], pockets[k, 2], pockets[k, 4]
        if (x - at_x) ** 2 + (y - at_y) ** 2 < (radius + rim) ** 2:
            angle, out = math.atan2(y - at_y, x - at_x), radius + (rim or HALF_FACE)
            beyond_x, beyond_y = at_x + out * math.cos(angle), at_y + out * math.sin(angle)
            if rim:
                _place_facing(positions, turns, face, (beyond_x, beyond_y, -rim), (x, y, z), rim)
            else:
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
            for unused in range(first + face, first + WALL_FACES):
                _place(positions, turns, unused, x, y, PARKED, 0.0)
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
    turns[face] = (math.cos(angle / 2), 0.0, 0.0, math.sin(angle / 2))


@numba.njit
def _place_facing(positions, turns, face, point, marble, rounding):
    """Turn a box's top to the marble, as a tangent to the ball of ``rounding`` around a point."""
    dx, dy, dz = marble[0] - point[0], marble[1] - point[1], marble[2] - point[2]
    distance = math.sqrt(dx * dx + dy * dy + dz * dz)
    out = (rounding - HALF_FACE) / distance
    positions[face] = (point[0] + out * dx, point[1] + out * dy, point[2] + out * dz)
    size = math.sqrt(2 * distance * (distance + dz))
    turns[face] = ((distance + dz) / size, -dy / size, dx / size, 0.0)
