"""A marble hits the floor, a wall or a peg.

That needs all three dimensions, as topspin rubs upwards on a wall. Each hit is taken back to its
moment within the step. What touches a wall without hitting it is left to pymunk.
"""

import math

from murmel_sim.physics import floor
from murmel_sim.physics.impulses import NO_IMPULSE, drift, press, speed_along
from murmel_sim.physics.kernel import hot_kernel, kernel
from murmel_sim.physics.proximity import cell_of, on_grid, over_pocket, owns_contact, wall_normal
from murmel_sim.physics.state import NONE, Marble, World

# What meets more slowly only leans, or a queue would never lie still.
LEAST_HIT_SPEED = 5.0

# Without bounce, hits in a wedge go on for ever, ever weaker. pymunk takes the rest.
_MOST_WALL_HITS = 4
_ONE_CURVE = math.cos(math.radians(10))


@hot_kernel
def hit_floor(w: World, m: Marble, dt: float) -> bool:
    if over_pocket(w, m):
        return floor.bounce_in_pocket(m, w.constants[0], w.places[m.zone], dt)
    return floor.bounce_on_board(m, w.constants[0], dt)


@hot_kernel
def since_wood_hit(w: World, m: Marble) -> float:
    """The time since the marble ran into the floor, a rim, a wall or a peg. Negative if none."""
    c = w.constants[0]
    if m.vx * m.vx + m.vy * m.vy + m.vz * m.vz <= LEAST_HIT_SPEED**2 or not on_grid(w, m):
        return -1.0
    if over_pocket(w, m):
        late = floor.since_impact_in_pocket(m, c, w.places[m.zone])
    else:
        late = floor.since_impact(m.z - c.radius, m.vz)
    wall, since_wall = _first_wall_hit(w, m)
    return late if wall == NONE else max(late, since_wall)


@kernel
def hit_walls(w: World, m: Marble, dt: float) -> bool:
    """Bounce off the walls and pegs that the marble ran into, the earliest first."""
    c = w.constants[0]
    for hits in range(_MOST_WALL_HITS):
        first, late = _first_wall_hit(w, m)
        if first == NONE:
            return hits > 0
        late = min(late, dt)
        bend = _bend_at(w, m, first)
        drift(m, -late)
        x, y, _ = wall_normal(w.obstacles[first], m)[0]
        x, y = x + bend[0], y + bend[1]
        scale = 1.0 / math.sqrt(x * x + y * y)
        normal = (x * scale, y * scale, 0.0)
        press(m, normal, -c.wall_bounce * speed_along(m, normal), c.wall_friction, NO_IMPULSE)
        drift(m, late)
        if not on_grid(w, m):
            break
    return True


@hot_kernel
def _first_wall_hit(w: World, m: Marble) -> tuple[int, float]:
    """The obstacle or NONE, and the time since."""
    radius, cell = w.constants[0].radius, cell_of(w, m)
    first, late = NONE, 0.0
    for k in range(w.cell_starts[cell], w.cell_starts[cell + 1]):
        obstacle = w.obstacles[w.cell_obstacles[k]]
        if owns_contact(obstacle, m, radius):
            normal, distance = wall_normal(obstacle, m)
            approach = -speed_along(m, normal)
            if approach > LEAST_HIT_SPEED and radius - distance > late * approach:
                first, late = w.cell_obstacles[k], (radius - distance) / approach
    return first, late


@hot_kernel
def _bend_at(w: World, m: Marble, piece: int) -> tuple[float, float]:
    """What the neighbouring pieces of a curved wall add to this piece's normal.

    Hit in turn, they would deflect a marble that meets their seam head-on.
    """
    radius, cell = w.constants[0].radius, cell_of(w, m)
    (nx, ny, _), distance = wall_normal(w.obstacles[piece], m)
    bend_x = bend_y = 0.0
    for k in range(w.cell_starts[cell], w.cell_starts[cell + 1]):
        obstacle = w.obstacles[w.cell_obstacles[k]]
        if w.cell_obstacles[k] != piece and owns_contact(obstacle, m, radius):
            (x, y, _), its_distance = wall_normal(obstacle, m)
            if x * nx + y * ny > _ONE_CURVE:
                weight = (radius - its_distance) / (radius - distance)
                bend_x, bend_y = bend_x + weight * x, bend_y + weight * y
    return bend_x, bend_y
