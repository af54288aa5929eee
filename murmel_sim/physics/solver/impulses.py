"""The one impulse law: solid balls in three dimensions, with Coulomb friction.

Impulses are accumulated and clamped as in Catto, "Iterative Dynamics with Temporal Coherence",
2005. A ball's friction does not change its normal speed, so the two parts can be taken in turn
(Stronge, "Impact Mechanics"), and pymunk can supply the normal one.
"""

import math
from collections.abc import Sequence

from murmel_sim.physics.jit.kernel import hot_kernel
from murmel_sim.physics.model.state import NONE, Ball, Contact

# A solid ball's moment is 2/5 m r², so 2/7 of a slip, as an impulse, cancels it.
SPIN_PER_IMPULSE = 5 / 2
IMPULSE_PER_SLIP = 2 / 7
ROLLING_SHARE = 5 / 7  # of a force on a rolling ball; the rest goes into its spin

Vector = tuple[float, float, float]


@hot_kernel
def press(balls: Sequence[Ball], contact: Contact, target: float) -> float:
    """Correct the impulse so that the sides part at ``target`` or faster. Returns by how much."""
    push = max(contact.push + (target + closing_speed(balls, contact)) * contact.mass, 0.0)
    change, contact.push = push - contact.push, push
    (x, y, z), n = _grip(balls, contact), normal_of(contact)
    apply(balls, contact, (change * n[0], change * n[1], change * n[2]), (x, y, z))
    return abs(change) + abs(x) + abs(y) + abs(z)


@hot_kernel
def rub(balls: Sequence[Ball], contact: Contact) -> None:
    """Correct the friction alone, for a normal impulse that is given."""
    apply(balls, contact, (0.0, 0.0, 0.0), _grip(balls, contact))


@hot_kernel
def _grip(balls: Sequence[Ball], contact: Contact) -> Vector:
    """Set the friction that stops the slip, or else μ times the push. Returns its change."""
    slip, mass = slip_of(balls, contact), IMPULSE_PER_SLIP * contact.mass
    x, y, z = contact.fx - mass * slip[0], contact.fy - mass * slip[1], contact.fz - mass * slip[2]
    if contact.mover != NONE:  # pymunk rubs a moving body in the plane, as it knows its inertia.
        x = y = 0.0
    squared, limit = x * x + y * y + z * z, contact.friction * contact.push
    if squared > limit * limit:
        scale = limit / math.sqrt(squared)
        x, y, z = x * scale, y * scale, z * scale
    change = (x - contact.fx, y - contact.fy, z - contact.fz)
    contact.fx, contact.fy, contact.fz = x, y, z
    return change


@hot_kernel
def resist_rolling(m: Ball, resistance: float, push: float) -> None:
    """A torque of μr N r against the spin."""
    loss = SPIN_PER_IMPULSE * resistance * push * m.inverse_mass
    spin = math.sqrt(m.sx * m.sx + m.sy * m.sy + m.sz * m.sz)
    kept = 1.0 - loss / spin if spin > loss else 0.0
    m.sx, m.sy, m.sz = m.sx * kept, m.sy * kept, m.sz * kept


@hot_kernel
def closing_speed(balls: Sequence[Ball], contact: Contact) -> float:
    """Of the marbles along the normal. A plunger's speed is in it, but not a lever's."""
    a = balls[contact.marble]
    speed = -(a.vx * contact.nx + a.vy * contact.ny + (a.vz - contact.rising) * contact.nz)
    if contact.other != NONE:
        b = balls[contact.other]
        speed += b.vx * contact.nx + b.vy * contact.ny + b.vz * contact.nz
    return speed


@hot_kernel
def slip_of(balls: Sequence[Ball], contact: Contact) -> Vector:
    """The velocity of the marble's surface over the other's: v − s × n, across n."""
    a, (nx, ny, nz) = balls[contact.marble], normal_of(contact)
    vx, vy, vz, sx, sy, sz = a.vx, a.vy, a.vz - contact.rising, a.sx, a.sy, a.sz
    if contact.other != NONE:
        b = balls[contact.other]
        vx, vy, vz, sx, sy, sz = vx - b.vx, vy - b.vy, vz - b.vz, sx + b.sx, sy + b.sy, sz + b.sz
    along = vx * nx + vy * ny + vz * nz
    return (
        vx - along * nx - (sy * nz - sz * ny),
        vy - along * ny - (sz * nx - sx * nz),
        vz - along * nz - (sx * ny - sy * nx),
    )


@hot_kernel
def apply(balls: Sequence[Ball], contact: Contact, central: Vector, friction: Vector) -> None:
    """Give the marble these impulses, and the other marble their opposite."""
    (nx, ny, nz), (fx, fy, fz) = normal_of(contact), friction
    total = (central[0] + fx, central[1] + fy, central[2] + fz)
    twist = (nz * fy - ny * fz, nx * fz - nz * fx, ny * fx - nx * fy)
    _kick(balls[contact.marble], 1.0, total, twist)
    if contact.other != NONE:
        _kick(balls[contact.other], -1.0, total, twist)


@hot_kernel
def apply_again(balls: Sequence[Ball], contact: Contact) -> None:
    """Begin with the last step's impulse, which is nearly right for a contact that lasts."""
    push, n = contact.push, normal_of(contact)
    friction = (contact.fx, contact.fy, contact.fz)
    apply(balls, contact, (push * n[0], push * n[1], push * n[2]), friction)


@hot_kernel
def forget(contact: Contact) -> None:
    contact.push = contact.fx = contact.fy = contact.fz = 0.0


@hot_kernel
def normal_of(contact: Contact) -> Vector:
    return (contact.nx, contact.ny, contact.nz)


@hot_kernel
def _kick(m: Ball, sign: float, impulse: Vector, twist: Vector) -> None:
    along, around = sign * m.inverse_mass, SPIN_PER_IMPULSE * m.inverse_mass
    m.vx += along * impulse[0]
    m.vy += along * impulse[1]
    m.vz += along * impulse[2]
    m.sx += around * twist[0]
    m.sy += around * twist[1]
    m.sz += around * twist[2]
