"""What is a marble over, and is it touching anything?

Each answer comes with a circle within which it cannot change, so most steps look nothing up.
"""

import math

from murmel_sim.physics.impulses import Vector
from murmel_sim.physics.kernel import hot_kernel, kernel
from murmel_sim.physics.state import NONE, Marble, Obstacle, World

# A marble this near to something touches it.
CONTACT_MARGIN = 0.02
# Marbles this near to the board's level meet as discs would, to 0.001 mm.
_LEVEL = 0.1


@hot_kernel
def within(x: float, y: float, centre_x: float, centre_y: float, radius: float) -> bool:
    dx, dy = x - centre_x, y - centre_y
    return dx * dx + dy * dy < radius * radius


@hot_kernel
def distance_between(a: Marble, b: Marble) -> float:
    return math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2 + (a.z - b.z) ** 2)


@hot_kernel
def in_touch(a: Marble, b: Marble, radius: float) -> bool:
    reach = 2 * radius + CONTACT_MARGIN
    return within(a.x, a.y, b.x, b.y, reach) and distance_between(a, b) < reach


@hot_kernel
def on_the_level(m: Marble, radius: float) -> bool:
    return abs(m.z - radius) < _LEVEL


@kernel
def find_zone(w: World, m: Marble) -> int:
    """The pocket or compartment that the marble's centre is over."""
    c = w.constants[0]
    zone, slack = NONE, math.inf
    for index in range(c.ramps + c.compartments):
        place = w.places[index]
        dx, dy = m.x - place.x, m.y - place.y
        if index >= c.ramps:
            along, across = dx * place.sine + dy * place.cosine, dx * place.cosine - dy * place.sine
            outside = max(abs(across) - place.radius, -along, along - place.length)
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
def cell_of(w: World, m: Marble) -> int:
    """The marble must be on the grid, as numba checks no bounds."""
    c = w.constants[0]
    return int((m.y - c.top) / c.cell) * c.columns + int((m.x - c.left) / c.cell)


@hot_kernel
def over_pocket(w: World, m: Marble) -> bool:
    return 0 <= m.zone < w.constants[0].ramps and m.zone != w.run[0].open_ramp


@hot_kernel
def gap_to_walls(w: World, m: Marble) -> float:
    """The gap to walls and pegs: never too large, and exact enough to tell a touch."""
    c = w.constants[0]
    gap = _distance(w.obstacles[m.nearest_obstacle], m) - c.radius
    if gap <= CONTACT_MARGIN:
        return gap
    cell = cell_of(w, m)
    least = c.radius + c.reach
    for k in range(w.cell_starts[cell], w.cell_starts[cell + 1]):
        obstacle = w.obstacles[w.cell_obstacles[k]]
        if _squared_distance_to_axis(obstacle, m) < (least + obstacle.radius) ** 2:
            least = _distance(obstacle, m)
            m.nearest_obstacle = w.cell_obstacles[k]
    return least - c.radius


@hot_kernel
def owns_contact(obstacle: Obstacle, m: Marble, radius: float) -> bool:
    """Does the marble overlap this piece, and no neighbouring piece more?

    Otherwise the corner at a wall's end would trip a marble that rolls along that wall.
    """
    if _squared_distance_to_axis(obstacle, m) >= (radius + obstacle.radius) ** 2:
        return False
    x, y = m.x - obstacle.x, m.y - obstacle.y
    along = (x * obstacle.dx + y * obstacle.dy) * obstacle.inverse_length_squared
    if along > 0.0:
        return along < 1.0
    return x * obstacle.previous_dx + y * obstacle.previous_dy >= 0.0


@hot_kernel
def wall_normal(obstacle: Obstacle, m: Marble) -> tuple[Vector, float]:
    """The direction from the obstacle to the marble's centre, and the distance."""
    x, y = _from_axis(obstacle, m)
    distance = math.sqrt(x * x + y * y)
    return (x / distance, y / distance, 0.0), distance - obstacle.radius


@hot_kernel
def _distance(obstacle: Obstacle, m: Marble) -> float:
    return math.sqrt(_squared_distance_to_axis(obstacle, m)) - obstacle.radius


@hot_kernel
def _squared_distance_to_axis(obstacle: Obstacle, m: Marble) -> float:
    x, y = _from_axis(obstacle, m)
    return x * x + y * y


@hot_kernel
def _from_axis(obstacle: Obstacle, m: Marble) -> tuple[float, float]:
    x, y = m.x - obstacle.x, m.y - obstacle.y
    along = min(
        max((x * obstacle.dx + y * obstacle.dy) * obstacle.inverse_length_squared, 0.0), 1.0
    )
    return x - along * obstacle.dx, y - along * obstacle.dy
