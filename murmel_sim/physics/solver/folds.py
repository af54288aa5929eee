"""Carry a marble over the folds of the board, whose unrolled surface is pymunk's plane.

Within a step, a marble moves in the straight axes that the surface has under it. Then those axes
are slid along the surface, to be under it again. That changes nothing in space, so the bend's
pressure and a take-off from a crest follow from the floor's ordinary contact.
"""

import math

from murmel_sim.physics.jit.kernel import hot_kernel, kernel
from murmel_sim.physics.model.state import Ball, Simulation

# High over a hollow, the floor's normals cross, and no point of it is "under" the marble.
_LEAST_WIDENING = 0.25


@kernel
def take_axes(sim: Simulation, m: Ball) -> None:
    """For a marble that has been put where it is."""
    m.axes_y, m.span = m.y, _span_at(sim, m.y)
    m.gx, m.gy, m.gz = gravity_at(sim, m.y)


@kernel
def gravity_at(sim: Simulation, y: float) -> tuple[float, float, float]:
    c, span = sim.constants[0], sim.spans[_span_at(sim, y)]
    turned = span.turned + (span.curvature * (y - span.begin) if span.curvature else 0.0)
    gy, gz = _in_turned_axes(c.gy, c.gz, math.sin(turned), math.cos(turned))
    return c.gx, gy, gz


@kernel
def follow_surface(sim: Simulation, m: Ball) -> None:
    """Slide the marble's axes to where it is now, span by span."""
    way = 1 if m.y > m.axes_y else -1
    while True:
        span = sim.spans[m.span]
        bend, under = span.curvature, m.y
        if bend:
            widening = max(1.0 + bend * m.z, _LEAST_WIDENING)
            under = m.axes_y + math.atan2(bend * (m.y - m.axes_y), widening) / bend
        reached = min(max(under, span.begin), span.end)
        if bend:
            _turn_axes(m, bend, reached)
        m.axes_y = reached
        if not (under - reached) * way > 0.0:
            return
        m.span += way


@hot_kernel
def hollow_turning(sim: Simulation, m: Ball, dt: float) -> float:
    """The upward speed that keeps a marble on the floor of a hollow for one step."""
    bend = -sim.spans[m.span].curvature
    if bend <= 0.0:
        return 0.0
    return m.vy * m.vy * dt * bend / (2 * (1.0 - bend * sim.constants[0].radius))


@hot_kernel
def _turn_axes(m: Ball, bend: float, to: float) -> None:
    angle = bend * (to - m.axes_y)
    sine, cosine = math.sin(angle), math.cos(angle)
    # About the bend's centre, which lies 1 / bend under the surface.
    ahead, above = _in_turned_axes(m.y - m.axes_y, m.z + 1.0 / bend, sine, cosine)
    m.y, m.z = to + ahead, above - 1.0 / bend
    m.vy, m.vz = _in_turned_axes(m.vy, m.vz, sine, cosine)
    m.sy, m.sz = _in_turned_axes(m.sy, m.sz, sine, cosine)
    m.gy, m.gz = _in_turned_axes(m.gy, m.gz, sine, cosine)


@hot_kernel
def _in_turned_axes(y: float, z: float, sine: float, cosine: float) -> tuple[float, float]:
    return y * cosine - z * sine, y * sine + z * cosine


@hot_kernel
def _span_at(sim: Simulation, y: float) -> int:
    k = 0
    while k + 1 < len(sim.spans) and y >= sim.spans[k].end:
        k += 1
    return k
