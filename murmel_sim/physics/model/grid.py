"""Which walls and pegs a marble in each cell of a coarse grid may touch."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from murmel_sim.physics.model.state import Constants

_AT_ONCE = 512  # obstacles; a long diagonal's box holds every cell
# An entry is sorted as one number: its cell, then its distance in steps, then its obstacle.
_BITS = 22
_STEP, _NEAREST = 1 / 256, -6000.0  # mm. A cell's middle can lie deep within a disc.


def grid_of(c: Constants, obstacles: Any) -> tuple[Any, Any, Any]:
    """Where each cell's part of one list begins, that list of obstacles, and their distances.

    Those are from the cell's middle, and rounded down. The nearest obstacle comes first.
    """
    x, y = obstacles.x - c.left, obstacles.y - c.top
    shapes = np.array([x, y, obstacles.dx, obstacles.dy, obstacles.radius])
    return _grid(shapes.tobytes(), c.radius + c.reach, c.cell, c.columns, c.rows)


@lru_cache(maxsize=8)  # Boards that differ in materials, depths or tilt share it.
def _grid(data: bytes, reach: float, cell: float, columns: int, rows: int) -> tuple[Any, Any, Any]:
    shapes = np.frombuffer(data).reshape(5, -1)
    parts = (
        _entries(shapes[:, first : first + _AT_ONCE], reach, cell, columns, rows) + first
        for first in range(0, shapes.shape[1], _AT_ONCE)
    )
    entries, mask = np.sort(np.concatenate(list(parts))), (1 << _BITS) - 1
    starts = np.searchsorted(entries, np.arange(rows * columns + 1) << 2 * _BITS)
    distances = (entries >> _BITS & mask) * _STEP + _NEAREST
    return starts.astype(np.int32), (entries & mask).astype(np.int32), distances


def _entries(shapes: Any, reach: float, cell: float, columns: int, rows: int) -> Any:
    x, y, dx, dy, radius = shapes
    reaches = radius + reach + cell / math.sqrt(2)

    def cells_along(begin: Any, length: Any, count: int) -> tuple[Any, Any]:
        ends = (begin + np.minimum(length, 0) - reaches, begin + np.maximum(length, 0) + reaches)
        first, last = (np.clip(end // cell, 0, count - 1).astype(int) for end in ends)
        return first, last - first + 1

    # Every cell of each obstacle's box, then only those that are near enough.
    (left, width), (top, height) = cells_along(x, dx, columns), cells_along(y, dy, rows)
    areas = width * height
    k = np.repeat(np.arange(len(x)), areas)
    down, across = np.divmod(np.arange(len(k)) - (np.cumsum(areas) - areas)[k], width[k])
    row, column, dx, dy = top[k] + down, left[k] + across, dx[k], dy[k]
    to_x, to_y = (column + 0.5) * cell - x[k], (row + 0.5) * cell - y[k]
    along = np.clip((to_x * dx + to_y * dy) / (dx * dx + dy * dy + 1e-300), 0, 1)
    from_axis = np.sqrt((to_x - along * dx) ** 2 + (to_y - along * dy) ** 2)
    steps = (np.maximum(from_axis - radius[k] - _NEAREST, 0) / _STEP).astype(int)
    return (((row * columns + column) << _BITS | steps) << _BITS | k)[from_axis <= reaches[k]]
