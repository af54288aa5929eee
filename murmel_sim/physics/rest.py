"""Waking, coming to rest, and what a resting marble's state is."""

import math

from murmel_sim.physics.bridge import withdraw
from murmel_sim.physics.kernel import hot_kernel, kernel
from murmel_sim.physics.proximity import in_touch, within
from murmel_sim.physics.state import (
    ESCAPED,
    MOVING,
    NONE,
    SCORED,
    SEATED,
    STALLED,
    WAITING,
    Marble,
    World,
)

# A marble is quiet when it has stayed within this distance for `Constants.quiet_time`.
QUIET_DISTANCE = 0.3
# Marbles lose their support once it has moved this far.
_SUPPORT_SHIFT = 0.05


@kernel
def wake(w: World, index: int) -> None:
    run, m = w.run[0], w.marbles[index]
    if not m.awake and m.state != ESCAPED:
        m.awake, m.supports, m.disturbed, m.touching = True, True, True, False
        m.rest_x, m.rest_y, m.clearance, m.alone_within = m.x, m.y, 0.0, 0.0
        m.entry_vx = m.entry_vy = m.entry_sz = 0.0
        _anchor(m, run.time)
        w.awake[run.awake] = index
        run.awake += 1


@hot_kernel
def wake_unsupported(w: World, m: Marble) -> None:
    """Once a marble has left its resting place, wake those that lay against it."""
    if m.supports and not within(m.x, m.y, m.rest_x, m.rest_y, _SUPPORT_SHIFT):
        m.supports = False
        reach = 2 * w.constants[0].radius + QUIET_DISTANCE
        for index in range(w.run[0].marbles):
            if within(w.marbles[index].x, w.marbles[index].y, m.rest_x, m.rest_y, reach):
                wake(w, index)


@kernel
def wake_touched(w: World, m: Marble) -> None:
    """Wake the sleepers that the marble touches, and see how far off the others are."""
    radius, nearest = w.constants[0].radius, math.inf
    for index in range(w.run[0].marbles):
        other = w.marbles[index]
        if not other.awake and other.state != ESCAPED:
            squared = (m.x - other.x) ** 2 + (m.y - other.y) ** 2
            nearest = min(nearest, squared)
            if squared < 4 * radius * radius and in_touch(m, other, radius):
                wake(w, index)
    m.alone_x, m.alone_y, m.alone_within = m.x, m.y, max(math.sqrt(nearest) - 2 * radius, 0.0)


@hot_kernel
def is_quiet(w: World, m: Marble) -> bool:
    time = w.run[0].time
    dx, dy, dz = m.x - m.anchor_x, m.y - m.anchor_y, m.z - m.anchor_z
    if dx * dx + dy * dy + dz * dz > QUIET_DISTANCE**2:
        _anchor(m, time)
    return time - m.anchored_at >= w.constants[0].quiet_time


@hot_kernel
def all_quiet(w: World) -> bool:
    quiet = True
    for k in range(w.run[0].awake):
        quiet &= is_quiet(w, w.marbles[w.awake[k]])
    return quiet


@kernel
def sleep(w: World, index: int) -> None:
    """The caller takes it off the list of those that are awake."""
    m = w.marbles[index]
    m.awake = False
    m.vx = m.vy = m.vz = m.sx = m.sy = m.sz = 0.0
    withdraw(w.link[0], index, m)
    for other in range(w.run[0].marbles):
        w.marbles[other].alone_within = 0.0


@kernel
def sleep_together(w: World) -> None:
    """Sleeping one by one, the marbles of a queue would wake each other for ever."""
    run = w.run[0]
    for k in range(run.awake):
        sleep(w, w.awake[k])
    run.awake, run.fastest_squared = 0, 0.0


@kernel
def classify(w: World) -> None:
    """Give each marble its state and place."""
    run, c = w.run[0], w.constants[0]
    for index in range(run.marbles):
        m = w.marbles[index]
        m.place = NONE
        if m.state == ESCAPED:
            continue
        if m.awake and run.time - m.anchored_at < c.quiet_time:
            m.state = MOVING
        elif m.zone >= c.ramps:
            m.state, m.place = SCORED, m.zone
        elif m.zone != NONE and m.zone != run.open_ramp and _on_bottom(w, m):
            m.state, m.place = WAITING, m.zone
        else:
            m.state = STALLED

    # The marble on a pocket's bottom may have wedged the one before it up onto the lower rim.
    # That one is still the first to leave, so it has the seat.
    for index in range(run.marbles):
        if w.marbles[index].state == WAITING:
            front = w.marbles[_furthest_down_its_pocket(w, index)]
            front.state, front.place = SEATED, front.zone

    spreading = True
    while spreading:
        spreading = False
        for index in range(run.marbles):
            m = w.marbles[index]
            for k in range(run.marbles if m.state == STALLED else 0):
                other = w.marbles[k]
                if other.place != NONE and within(
                    m.x, m.y, other.x, other.y, 2 * c.radius + QUIET_DISTANCE
                ):
                    m.state, m.place, spreading = WAITING, other.place, True
                    break


@kernel
def _furthest_down_its_pocket(w: World, index: int) -> int:
    """Of the marbles that rest in this one's pocket, the one furthest downhill."""
    c, front, furthest = w.constants[0], index, -math.inf
    for k in range(w.run[0].marbles):
        m = w.marbles[k]
        downhill = m.x * c.gx + m.y * c.gy
        rests_there = m.zone == w.marbles[index].zone and m.state not in (MOVING, ESCAPED)
        if rests_there and downhill > furthest:
            front, furthest = k, downhill
    return front


@kernel
def _on_bottom(w: World, m: Marble) -> bool:
    depth = w.places[m.zone].depth
    return m.z - (w.constants[0].radius - depth) < min(QUIET_DISTANCE, depth / 2)


@hot_kernel
def _anchor(m: Marble, time: float) -> None:
    m.anchor_x, m.anchor_y, m.anchor_z, m.anchored_at = m.x, m.y, m.z, time
