"""Which walls and pegs a marble in each cell of a coarse grid may touch."""

import math
from typing import Any

import numpy as np

from murmel_sim.physics.state import Constants

_AT_ONCE = 128  # obstacles; a long diagonal's box holds every cell


def grid_of(c: Constants, obstacles: Any) -> tuple[Any, Any, Any]:
    """Where each cell's part of one list begins, that list of obstacles, and their distances.

    The distances are from the cell's middle, and the nearest obstacle comes first.
    """
    firsts = range(0, len(obstacles), _AT_ONCE)
    parts = [_cells_near(c, obstacles[first : first + _AT_ONCE], first) for first in firsts]
    cell, obstacle, distance = map(np.concatenate, zip(*parts, strict=True))
    order = np.lexsort((distance, cell))
    cell_starts = np.searchsorted(cell[order], np.arange(c.rows * c.columns + 1))
    return cell_starts.astype(np.int32), obstacle[order].astype(np.int32), distance[order]


def _cells_near(c: Constants, obstacles: Any, first_number: int) -> tuple[Any, Any, Any]:
    """Cells, the obstacles that are near them, and how near."""
    x, y, dx, dy = obstacles.x - c.left, obstacles.y - c.top, obstacles.dx, obstacles.dy
    reach = obstacles.radius + c.radius + c.reach + c.cell / math.sqrt(2)

    def cells_along(begin: Any, length: Any, count: int) -> tuple[Any, Any]:
        ends = (begin + np.minimum(length, 0) - reach, begin + np.maximum(length, 0) + reach)
        first, last = (np.clip(end // c.cell, 0, count - 1).astype(int) for end in ends)
        return first, last - first + 1

    # Every cell of each obstacle's box, then only those that are near enough.
    (left, width), (top, height) = cells_along(x, dx, c.columns), cells_along(y, dy, c.rows)
    areas = width * height
    k = np.repeat(np.arange(len(obstacles)), areas)
    down, across = np.divmod(np.arange(len(k)) - (np.cumsum(areas) - areas)[k], width[k])
    row, column = top[k] + down, left[k] + across
    to_x, to_y = (column + 0.5) * c.cell - x[k], (row + 0.5) * c.cell - y[k]
    along = np.clip((to_x * dx[k] + to_y * dy[k]) * obstacles.inverse_length_squared[k], 0, 1)
    from_axis = np.hypot(to_x - along * dx[k], to_y - along * dy[k])
    near, cell = from_axis <= reach[k], row * c.columns + column
    return cell[near], first_number + k[near], (from_axis - obstacles.radius[k])[near]
