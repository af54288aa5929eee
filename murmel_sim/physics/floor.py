"""The third dimension: gravity, the floor, a pocket's rim, and rolling.

Nothing here says "catch" or "carry over". A marble that drops into a pocket meets the far rim,
and either has the speed to climb it or has not.
"""

import math

from murmel_sim.physics.kernel import hot_kernel
from murmel_sim.physics.state import Constants, Marble, Place

# Slower impacts do not bounce, or a marble would never lie still.
BOUNCE_THRESHOLD = 30.0

_PASSES = 6
_CONVERGED = 1e-6
# A solid ball's moment is 2/5 m r², so 2/7 of a slip, as an impulse, cancels it.
_SPIN_PER_IMPULSE = 5 / 2
_IMPULSE_PER_SLIP = 2 / 7

Vector = tuple[float, float, float]
Impulse = tuple[float, float, float, float]  # normal, then friction along x, y and z


@hot_kernel
def roll_on_board(m: Marble, c: Constants, dt: float) -> None:
    """Update velocity and spin over flat floor, after the position has moved."""
    _roll_on_flat(m, c, c.radius, dt)


@hot_kernel
def roll_in_pocket(m: Marble, c: Constants, pocket: Place, dt: float) -> None:
    """The same for a marble whose centre is over the pocket."""
    lowest = c.radius - pocket.depth
    dx, dy = m.x - pocket.x, m.y - pocket.y
    from_centre = math.sqrt(dx * dx + dy * dy)
    from_rim = pocket.radius - from_centre
    distance = math.sqrt(from_rim * from_rim + m.z * m.z)
    gap = distance - c.radius
    # Spin counts, as friction can turn it into speed within this step.
    reach = 2 * dt * (abs(m.vx) + abs(m.vy) + abs(m.vz) + abs(m.sx) + abs(m.sy) - c.gz * dt)
    if gap > reach or from_centre == 0.0:
        _roll_on_flat(m, c, lowest, dt)
        return

    inward = -from_rim / (from_centre * distance)
    rim, up = (dx * inward, dy * inward, m.z / distance), (0.0, 0.0, 1.0)
    if gap < 0.0:
        m.x -= gap * rim[0]
        m.y -= gap * rim[1]
        m.z -= gap * rim[2]
    m.z = max(m.z, lowest)
    rim_target = _least_speed(m.vx * rim[0] + m.vy * rim[1] + m.vz * rim[2], max(gap, 0.0), c, dt)
    bottom_target = _least_speed(m.vz, m.z - lowest, c, dt)
    _fall(m, c, dt)

    on_rim = on_bottom = (0.0, 0.0, 0.0, 0.0)
    if m.z - lowest > reach:
        on_rim = _press(m, c, rim, rim_target, on_rim)
    else:
        for _ in range(_PASSES):
            before = on_rim
            on_bottom = _press(m, c, up, bottom_target, on_bottom)
            on_rim = _press(m, c, rim, rim_target, on_rim)
            if _change(before, on_rim) < _CONVERGED:
                break
    _resist_rolling(m, c, on_rim[0] + on_bottom[0])


@hot_kernel
def _roll_on_flat(m: Marble, c: Constants, lowest: float, dt: float) -> None:
    """`_press` written out for one level contact, which is most of any flight."""
    m.z = max(m.z, lowest)
    target = _least_speed(m.vz, m.z - lowest, c, dt)
    _fall(m, c, dt)
    normal = target - m.vz
    if normal <= 0.0:
        return
    m.vz = target
    jx, jy = -_IMPULSE_PER_SLIP * (m.vx - m.sy), -_IMPULSE_PER_SLIP * (m.vy + m.sx)
    scale = _coulomb_scale(jx * jx + jy * jy, c.floor_friction * normal)
    m.vx += scale * jx
    m.vy += scale * jy
    m.sx += _SPIN_PER_IMPULSE * scale * jy
    m.sy -= _SPIN_PER_IMPULSE * scale * jx
    _resist_rolling(m, c, normal)


@hot_kernel
def _fall(m: Marble, c: Constants, dt: float) -> None:
    m.vx += c.gx * dt
    m.vy += c.gy * dt
    m.vz += c.gz * dt


@hot_kernel
def _least_speed(speed: float, gap: float, c: Constants, dt: float) -> float:
    """The least speed away from a surface: a rebound, or no more than closes the gap."""
    if speed < -BOUNCE_THRESHOLD and c.floor_bounce > 0.0 and -speed * dt > gap:
        return -c.floor_bounce * speed
    return -gap / dt


@hot_kernel
def _press(m: Marble, c: Constants, n: Vector, target: float, so_far: Impulse) -> Impulse:
    """Correct one contact's accumulated impulse, and return it."""
    nx, ny, nz = n
    along = m.vx * nx + m.vy * ny + m.vz * nz
    normal = max(so_far[0] + target - along, 0.0)

    # The slip of the point -r n: the velocity across n, less spin × n.
    tx = so_far[1] - _IMPULSE_PER_SLIP * (m.vx - along * nx - (m.sy * nz - m.sz * ny))
    ty = so_far[2] - _IMPULSE_PER_SLIP * (m.vy - along * ny - (m.sz * nx - m.sx * nz))
    tz = so_far[3] - _IMPULSE_PER_SLIP * (m.vz - along * nz - (m.sx * ny - m.sy * nx))
    scale = _coulomb_scale(tx * tx + ty * ty + tz * tz, c.floor_friction * normal)
    tx, ty, tz = tx * scale, ty * scale, tz * scale

    push, jx, jy, jz = normal - so_far[0], tx - so_far[1], ty - so_far[2], tz - so_far[3]
    m.vx += push * nx + jx
    m.vy += push * ny + jy
    m.vz += push * nz + jz
    m.sx -= _SPIN_PER_IMPULSE * (ny * jz - nz * jy)
    m.sy -= _SPIN_PER_IMPULSE * (nz * jx - nx * jz)
    m.sz -= _SPIN_PER_IMPULSE * (nx * jy - ny * jx)
    return (normal, tx, ty, tz)


@hot_kernel
def _coulomb_scale(friction_squared: float, limit: float) -> float:
    return limit / math.sqrt(friction_squared) if friction_squared > limit * limit else 1.0


@hot_kernel
def _change(a: Impulse, b: Impulse) -> float:
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) + abs(a[2] - b[2]) + abs(a[3] - b[3])


@hot_kernel
def _resist_rolling(m: Marble, c: Constants, normal: float) -> None:
    """A torque of μr N r against the spin."""
    loss = _SPIN_PER_IMPULSE * c.rolling_resistance * normal
    spin = math.sqrt(m.sx * m.sx + m.sy * m.sy + m.sz * m.sz)
    kept = 1.0 - loss / spin if spin > loss else 0.0
    m.sx *= kept
    m.sy *= kept
    m.sz *= kept
