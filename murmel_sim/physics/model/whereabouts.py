"""What is a marble over, and how far is it from the board's obstacles?"""

import math

from murmel_sim.physics.jit.kernel import hot_kernel, kernel
from murmel_sim.physics.model.state import (
    CONTACT_MARGIN,
    NONE,
    Ball,
    Constants,
    ObstacleRow,
    Simulation,
)


@hot_kernel
def within(x: float, y: float, centre_x: float, centre_y: float, radius: float) -> bool:
    dx, dy = x - centre_x, y - centre_y
    return dx * dx + dy * dy < radius * radius


@kernel
def find_zone(sim: Simulation, index: int) -> int:
    """The pocket or compartment that the marble's centre is over."""
    c, m, near = sim.constants[0], sim.balls[index], sim.nearby[index]
    zone, slack = NONE, math.inf
    for number in range(c.pockets + c.compartments):
        site = sim.sites[number]
        dx, dy = m.x - site.x, m.y - site.y
        if number >= c.pockets:
            along, across = dx * site.sine + dy * site.cosine, dx * site.cosine - dy * site.sine
            outside = max(abs(across) - site.radius, -along, along - site.length)
        elif max(abs(dx), abs(dy)) - site.radius < slack:
            outside = math.sqrt(dx * dx + dy * dy) - site.radius
        else:
            continue
        if outside < 0.0:
            zone = number
        slack = min(slack, abs(outside))
    near.zone_x, near.zone_y, near.zone_slack = m.x, m.y, slack
    return zone


@hot_kernel
def over_pocket(sim: Simulation, m: Ball) -> bool:
    return 0 <= m.zone < sim.constants[0].pockets and m.zone != sim.run[0].open_ramp


@hot_kernel
def on_grid(c: Constants, m: Ball, margin: float) -> bool:
    """Whether the marble is within the floor's bounds, widened by this margin."""
    x, y = m.x - c.left, m.y - c.top
    return -margin <= x < c.columns * c.cell + margin and -margin <= y < c.rows * c.cell + margin


@hot_kernel
def may_touch_obstacle(sim: Simulation, index: int) -> bool:
    """A quick test on the board as its file has it, which spares most steps the search."""
    m, near = sim.balls[index], sim.nearby[index]
    if within(m.x, m.y, near.clear_x, near.clear_y, near.clearance):
        return False
    _find_clearance(sim, index)
    return near.clearance == 0.0


@hot_kernel
def has_room(sim: Simulation, index: int, travel: float) -> bool:
    """Whether the marble can go this far, any way, and neither leave its zone nor touch a shape."""
    m, near = sim.balls[index], sim.nearby[index]
    if not within(m.x, m.y, near.clear_x, near.clear_y, max(near.clearance - travel, 0.0)):
        _find_clearance(sim, index)
    if not within(m.x, m.y, near.zone_x, near.zone_y, max(near.zone_slack - travel, 0.0)):
        find_zone(sim, index)
    return min(near.clearance, near.zone_slack) > travel


@kernel
def _find_clearance(sim: Simulation, index: int) -> None:
    m, near = sim.balls[index], sim.nearby[index]
    near.clear_x, near.clear_y = m.x, m.y
    near.clearance = max(_gap_to_obstacles(sim, index) - CONTACT_MARGIN, 0.0)


@hot_kernel
def _gap_to_obstacles(sim: Simulation, index: int) -> float:
    """Never too large, and exact enough to tell a touch."""
    c, m, near = sim.constants[0], sim.balls[index], sim.nearby[index]
    last = sim.obstacles[near.nearest_obstacle]
    if _squared_distance(last, m) <= (last.radius + c.radius + CONTACT_MARGIN) ** 2:
        return 0.0
    if not on_grid(c, m, -CONTACT_MARGIN):
        return 0.0
    cell, off_middle = cell_of(c, m)
    least = c.radius + c.reach
    for k in range(sim.cell_starts[cell], sim.cell_starts[cell + 1]):
        if sim.cell_distances[k] - off_middle > least:
            break
        obstacle = sim.obstacles[sim.cell_obstacles[k]]
        squared = _squared_distance(obstacle, m)
        if squared < (least + obstacle.radius) ** 2:
            least = math.sqrt(squared) - obstacle.radius
            near.nearest_obstacle = sim.cell_obstacles[k]
    return least - c.radius


@hot_kernel
def cell_of(c: Constants, m: Ball) -> tuple[int, float]:
    """The nearest cell of the obstacle grid, and the marble's distance from its middle."""
    row = int(min(max((m.y - c.top) / c.cell, 0.0), c.rows - 1))
    column = int(min(max((m.x - c.left) / c.cell, 0.0), c.columns - 1))
    x, y = m.x - c.left - (column + 0.5) * c.cell, m.y - c.top - (row + 0.5) * c.cell
    return row * c.columns + column, math.sqrt(x * x + y * y)


@hot_kernel
def from_obstacle(obstacle: ObstacleRow, m: Ball) -> tuple[float, float, float]:
    """The way from the obstacle's axis to the marble's centre, and the share along that axis."""
    x, y = m.x - obstacle.x, m.y - obstacle.y
    along = (x * obstacle.dx + y * obstacle.dy) * obstacle.inverse_length_squared
    along = min(max(along, 0.0), 1.0)
    return x - along * obstacle.dx, y - along * obstacle.dy, along


@hot_kernel
def _squared_distance(obstacle: ObstacleRow, m: Ball) -> float:
    x, y, _ = from_obstacle(obstacle, m)
    return x * x + y * y
