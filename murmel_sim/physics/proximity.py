"""What is a marble over, and is it touching anything?

Each answer comes with a circle within which it cannot change, so most steps look nothing up.
"""

import math

from murmel_sim.physics.kernel import hot_kernel, kernel
from murmel_sim.physics.state import NONE, Marble, Obstacle, World

# A marble this near to something is left to pymunk.
CONTACT_MARGIN = 0.02


@hot_kernel
def within(x: float, y: float, centre_x: float, centre_y: float, radius: float) -> bool:
    dx, dy = x - centre_x, y - centre_y
    return dx * dx + dy * dy < radius * radius


@kernel
def find_zone(w: World, m: Marble) -> int:
    """The pocket or compartment that the marble's centre is over."""
    c = w.constants[0]
    zone, slack = NONE, math.inf
    for index in range(c.ramps + c.compartments):
        place = w.places[index]
        dx, dy = m.x - place.x, m.y - place.y
        if index >= c.ramps:
            outside = max(abs(dx) - place.radius, -dy, dy - place.length)
        elif max(abs(dx), abs(dy)) - place.radius < slack:
            outside = math.sqrt(dx * dx + dy * dy) - place.radius
        else:
            continue
        if outside < 0.0:
            zone = index
        slack = min(slack, abs(outside))
    m.zone_x, m.zone_y, m.zone_slack = m.x, m.y, slack
    return zone


@hot_kernel
def on_grid(w: World, m: Marble) -> bool:
    c = w.constants[0]
    return 0.0 <= (m.x - c.left) / c.cell < c.columns and 0.0 <= (m.y - c.top) / c.cell < c.rows


@hot_kernel
def gap_to_walls(w: World, m: Marble) -> float:
    """The gap to walls and pegs: never too large, and exact enough to tell a touch.

    The marble must be on the grid, as numba checks no bounds.
    """
    c = w.constants[0]
    gap = _distance(w.obstacles[m.nearest_obstacle], m) - c.radius
    if gap <= CONTACT_MARGIN:
        return gap
    cell = int((m.y - c.top) / c.cell) * c.columns + int((m.x - c.left) / c.cell)
    least = c.radius + c.reach
    for k in range(w.cell_starts[cell], w.cell_starts[cell + 1]):
        obstacle = w.obstacles[w.cell_obstacles[k]]
        if _squared_distance_to_axis(obstacle, m) < (least + obstacle.radius) ** 2:
            least = _distance(obstacle, m)
            m.nearest_obstacle = w.cell_obstacles[k]
    return least - c.radius


@hot_kernel
def _distance(obstacle: Obstacle, m: Marble) -> float:
    return math.sqrt(_squared_distance_to_axis(obstacle, m)) - obstacle.radius


@hot_kernel
def _squared_distance_to_axis(obstacle: Obstacle, m: Marble) -> float:
    x, y = m.x - obstacle.x, m.y - obstacle.y
    along = min(
        max((x * obstacle.dx + y * obstacle.dy) * obstacle.inverse_length_squared, 0.0), 1.0
    )
    x, y = x - along * obstacle.dx, y - along * obstacle.dy
    return x * x + y * y
