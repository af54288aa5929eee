"""The normal and the gap between a marble and the floor, a pocket's rim or a plunger."""

import math

from murmel_sim.physics.jit.kernel import hot_kernel, kernel
from murmel_sim.physics.model.state import FLAT, RIM, Ball, Contact, Simulation, Site
from murmel_sim.physics.model.whereabouts import over_pocket, within
from murmel_sim.physics.solver.impulses import Vector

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


@hot_kernel
def _measure_plunger(sim: Simulation, contact: Contact) -> None:
    """A cylinder with a slanting top."""
    m, c = sim.balls[contact.marble], sim.constants[0]
    site, plunger = sim.sites[contact.pocket], sim.plungers[contact.pocket]
    tipped = min(plunger.height, plunger.tipped_at)
    fall_x = site.gradient * site.sine + plunger.tip_x * tipped
    fall_y = site.gradient * site.cosine + plunger.tip_y * tipped
    dx, dy, up = m.x - site.x, m.y - site.y, m.z + site.depth - plunger.height
    # Mostly, the marble is over the top.
    nz = 1.0 / math.sqrt(1.0 + fall_x * fall_x + fall_y * fall_y)
    distance, bore = (up + fall_x * dx + fall_y * dy) * nz, site.radius - c.rim
    contact.nx, contact.ny, contact.nz = fall_x * nz, fall_y * nz, nz
    contact.gap = distance - c.radius
    if not within(dx, dy, distance * contact.nx, distance * contact.ny, bore):
        _measure_edge(contact, (dx, dy, up), (fall_x, fall_y), bore, c.radius)
    contact.rising = plunger.speed
    if plunger.height < plunger.tipped_at:
        touched_x, touched_y = dx - c.radius * contact.nx, dy - c.radius * contact.ny
        contact.rising *= 1.0 - plunger.tip_x * touched_x - plunger.tip_y * touched_y


@kernel
def _measure_edge(
    contact: Contact, centre: Vector, fall: tuple[float, float], bore: float, radius: float
) -> None:
    """A marble's ``centre``, from the middle of a plunger's top, is nearest to its side or edge."""
    (dx, dy, up), gradient = centre, math.hypot(fall[0], fall[1])
    sine, cosine = (fall[0] / gradient, fall[1] / gradient) if gradient else (0.0, 1.0)
    along, across, from_axis = dx * sine + dy * cosine, dx * cosine - dy * sine, math.hypot(dx, dy)
    # Its nearest point, in the same terms.
    if from_axis > bore and up * from_axis <= -gradient * along * bore:
        ahead, aside, height = along * bore / from_axis, across * bore / from_axis, up
    else:
        secant = math.sqrt(1.0 + gradient**2)
        down_top = (along - gradient * up) / secant
        down_top, aside = _nearest_in_ellipse(down_top, across, bore * secant, bore)
        ahead = down_top / secant
        height = -gradient * ahead
    along, across = along - ahead, across - aside
    x, y = along * sine + across * cosine, along * cosine - across * sine
    point_along(contact, x, y, up - height, radius)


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
