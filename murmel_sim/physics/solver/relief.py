"""The normal and the gap between a marble and the floor, a pocket's rim or a plunger."""

import math

from murmel_sim.physics.jit.kernel import hot_kernel, kernel
from murmel_sim.physics.model.state import FLAT, RIM, Ball, Contact, Simulation, Site
from murmel_sim.physics.model.whereabouts import over_pocket

_NEWTON_STEPS = 4  # A plunger's edge is so nearly a circle that these reach rounding.


@hot_kernel
def measure_relief(sim: Simulation, contact: Contact) -> None:
    m, c = sim.balls[contact.marble], sim.constants[0]
    if contact.against == FLAT:
        depth = sim.sites[m.zone].depth if over_pocket(sim, m) else 0.0
        contact.nx, contact.ny, contact.nz, contact.gap = 0.0, 0.0, 1.0, m.z + depth - c.radius
    elif contact.against == RIM:
        # A rounded rim is a ring about a circle, which lies under the pocket's mouth.
        pocket = sim.sites[m.zone]
        dx, dy = m.x - pocket.x, m.y - pocket.y
        from_centre = math.sqrt(dx * dx + dy * dy)
        if from_centre == 0.0:  # All of the rim is equally near.
            dy = from_centre = 1e-12
        inward = (from_centre - pocket.radius) / from_centre
        point_along(contact, dx * inward, dy * inward, m.z + c.rim, c.radius + c.rim)
    else:
        _measure_plunger(sim, contact)


@hot_kernel
def point_along(contact: Contact, x: float, y: float, z: float, touching: float) -> None:
    """Set the normal along this vector, and the gap to what its length exceeds ``touching`` by."""
    distance = math.sqrt(x * x + y * y + z * z)
    scale = 1.0 / distance
    contact.nx, contact.ny, contact.nz = x * scale, y * scale, z * scale
    contact.gap = distance - touching


@hot_kernel
def over_bottom(site: Site, m: Ball, radius: float) -> float:
    """How much higher the marble is than if it lay on the bottom of this place, when closed."""
    along = (m.x - site.x) * site.sine + (m.y - site.y) * site.cosine
    return m.z - (radius * math.sqrt(1.0 + site.gradient**2) - site.depth - site.gradient * along)


@kernel
def _measure_plunger(sim: Simulation, contact: Contact) -> None:
    """A cylinder with a slanting top. The marble is nearest to its side, its top or their edge."""
    m, c, site = sim.balls[contact.marble], sim.constants[0], sim.sites[contact.ramp]
    dx, dy, bore = m.x - site.x, m.y - site.y, site.radius - c.rim
    along, across = dx * site.sine + dy * site.cosine, dx * site.cosine - dy * site.sine
    up, from_axis = m.z + site.depth - sim.plungers[contact.ramp].height, math.hypot(dx, dy)
    # Its nearest point, in the same terms.
    if from_axis > bore and up * from_axis <= -site.gradient * along * bore:
        ahead, aside, height = along * bore / from_axis, across * bore / from_axis, up
    else:
        secant = math.sqrt(1.0 + site.gradient**2)
        down_top = (along - site.gradient * up) / secant
        down_top, aside = _nearest_in_ellipse(down_top, across, bore * secant, bore)
        ahead = down_top / secant
        height = -site.gradient * ahead
    along, across = along - ahead, across - aside
    x, y = along * site.sine + across * site.cosine, along * site.cosine - across * site.sine
    point_along(contact, x, y, up - height, c.radius)


@hot_kernel
def _nearest_in_ellipse(u: float, v: float, long: float, short: float) -> tuple[float, float]:
    """By Newton's method, as in Eberly, "Distance from a Point to an Ellipse", 2013."""
    if (u / long) ** 2 + (v / short) ** 2 <= 1.0:
        return u, v
    t = max(math.hypot(long * u, short * v) - long * long, 0.0)
    for _ in range(_NEWTON_STEPS):
        a, b = t + long * long, t + short * short
        p, q = (long * u / a) ** 2, (short * v / b) ** 2
        t += (p + q - 1.0) / (2 * (p / a + q / b))
    return u * long * long / (t + long * long), v * short * short / (t + short * short)
