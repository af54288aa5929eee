"""Where a marble is on a folded board, and which point of a plunger is nearest to it.

This is worked out from the sizes alone, so that it checks our engine's geometry too.
"""

import math

import numba


@numba.njit
def unroll(folds, y, z):
    """A point in space as y along the surface and z above it, and how much steeper it is there.

    Rows of ``folds`` are the bend's middle, its turn in radians (a crest's is positive), and its
    radius. Turning the point back about a bend's axis lays the next panel flat.
    """
    steeper = 0.0
    for k in range(len(folds)):
        turn, radius = folds[k, 1], folds[k, 2]
        length, side = radius * abs(turn), math.copysign(1.0, turn)
        begin = folds[k, 0] - length / 2
        if y <= begin:
            break
        ahead, above = y - begin, z + side * radius  # from the axis
        swept = math.atan2(ahead, side * above)
        if swept < abs(turn):
            height = side * (math.hypot(ahead, above) - radius)
            return begin + radius * swept, height, steeper + side * swept
        ahead, above = turned(ahead, above, turn)
        y, z, steeper = begin + length + ahead, above - side * radius, steeper + turn
    return y, z, steeper


@numba.njit
def turned(y, z, steeper):
    """A vector in the axes of a panel that is so much steeper."""
    cos, sin = math.cos(steeper), math.sin(steeper)
    return y * cos - z * sin, y * sin + z * cos


@numba.njit
def nearest_on_plunger(x, y, z, radius, fall_x, fall_y):
    """From the middle of its top, which falls by ``fall_x`` and ``fall_y`` with each mm."""
    over = (z + fall_x * x + fall_y * y) / (1 + fall_x**2 + fall_y**2)
    if math.hypot(x - over * fall_x, y - over * fall_y) <= radius:
        return x - over * fall_x, y - over * fall_y, z - over

    def on_edge(angle):
        edge_x, edge_y = radius * math.cos(angle), radius * math.sin(angle)
        return edge_x, edge_y, -fall_x * edge_x - fall_y * edge_y

    def distance(angle):
        edge_x, edge_y, edge_z = on_edge(angle)
        return (edge_x - x) ** 2 + (edge_y - y) ** 2 + (edge_z - z) ** 2

    outwards = math.atan2(y, x)
    side_x, side_y, top = on_edge(outwards)
    if z < top:
        return side_x, side_y, z
    low, high = outwards - 1, outwards + 1  # The edge is an ellipse, so it is searched.
    while high - low > 1e-6:
        third = (high - low) / 3
        is_lower = distance(low + third) < distance(high - third)
        low, high = (low, high - third) if is_lower else (low + third, high)
    return on_edge(low)
