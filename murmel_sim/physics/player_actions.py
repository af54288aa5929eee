"""What players do to the board: launch a marble, and tap. These are the only randomness."""

import math

from murmel_sim.physics import journal
from murmel_sim.physics.kernel import kernel
from murmel_sim.physics.randomness import normal, uniform
from murmel_sim.physics.rest import wake
from murmel_sim.physics.state import NONE, STALLED, World

MAX_TAPS = 5
_FIRST_TAP_SPEED = 50.0
_HARDEST_TAP_SPEED = 150.0


@kernel
def launch(w: World, index: int, origin: int) -> None:
    """Send a marble off rolling. A ramp's bottom is first lifted flush with the board."""
    run, c, m, place = w.run[0], w.constants[0], w.marbles[index], w.places[origin]
    wake(w, index)
    if origin < c.ramps:
        run.open_ramp, run.opened_for = origin, index
        for k in range(run.marbles):
            if w.marbles[k].zone == origin:
                w.marbles[k].z, w.marbles[k].seat = c.radius, NONE
                wake(w, k)
    speed = max(place.speed + place.speed_spread * normal(run), 0.0)
    heading = place.heading + place.aim_spread * normal(run)
    m.vx, m.vy = speed * math.sin(heading), speed * math.cos(heading)
    m.sx, m.sy = -m.vy, m.vx
    run.fastest_squared = speed * speed
    entry = journal.note(w, journal.LAUNCHED, index, origin)
    entry.speed, entry.heading = speed, heading


@kernel
def tap(w: World, earlier_taps: int) -> bool:
    """Kick each marble that stalled since the launch, in a random direction. False if none did."""
    run = w.run[0]
    speed = min(_FIRST_TAP_SPEED * (earlier_taps + 1), _HARDEST_TAP_SPEED)
    kicked = 0
    for index in range(run.marbles):
        m = w.marbles[index]
        if m.state == STALLED and m.disturbed:
            wake(w, index)
            direction = 2 * math.pi * uniform(run)
            m.vx, m.vy = speed * math.sin(direction), speed * math.cos(direction)
            kicked |= 1 << index
    if kicked:
        run.fastest_squared = speed * speed
        entry = journal.note(w, journal.TAPPED, w.awake[0], NONE)
        entry.other, entry.speed = kicked, speed
    return kicked != 0
