"""Contacts as springs with dampers (Cundall and Strack, 1979), for the time that a blow lasts.

Time is counted in slices. Linear springs have no scale, so only the ratio of the two contact
times matters.
"""

import math

import numpy as np

from murmel_sim.physics.kernel import hot_kernel, kernel

GLASS_SLICES = 12
# By Hertz's theory, glass stays about four times longer on wood than on glass.
WOOD_SLICES = 4 * GLASS_SLICES


@hot_kernel
def spring_impulse(squeeze: float, speed: float, slices: int, damping: float) -> float:
    """In one slice, for a unit mass. A contact cannot pull."""
    if squeeze <= 0.0:
        return 0.0
    stiffness = (math.pi / slices) ** 2
    return max((1.0 - damping) * stiffness * squeeze + damping * speed, 0.0)


def _bounce_with(damping: float, slices: int) -> float:
    speed = squeeze = 1.0
    while (impulse := spring_impulse(squeeze, speed, slices, damping)) > 1e-9:
        speed -= impulse
        squeeze += speed
    return -speed


_DAMPINGS = np.linspace(0, 1, 97) ** 3
_BOUNCES = np.array([[_bounce_with(d, n) for d in _DAMPINGS] for n in (GLASS_SLICES, WOOD_SLICES)])


@kernel
def damping_for(bounce: float, slices: int) -> float:
    """The damping, from 0 to 1, at which a lone contact has this bounce."""
    row, k = int(slices == WOOD_SLICES), 1
    while k < len(_DAMPINGS) - 1 and _BOUNCES[row, k] > bounce:
        k += 1
    share = (_BOUNCES[row, k - 1] - bounce) / (_BOUNCES[row, k - 1] - _BOUNCES[row, k])
    return float(_DAMPINGS[k - 1] + min(max(share, 0.0), 1.0) * (_DAMPINGS[k] - _DAMPINGS[k - 1]))
