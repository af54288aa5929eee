"""A lone marble's path from any spot, for comparing with a filmed one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.layout import Layout
from murmel_sim.physics.experiment import Experiment, record_flight
from murmel_sim.physics.model.board_arrays import arrays_of
from murmel_sim.physics.model.state import NONE
from murmel_sim.physics.placing import centre_at
from murmel_sim.physics.solver.buffers import new_balls


class Roll(NamedTuple):
    """A marble that rolls without slip. ``twist`` is its upright spin times its radius."""

    x: float
    y: float
    vx: float
    vy: float
    twist: float = 0.0


def path_of(board: Layout, roll: Roll, times: NDArray[np.float64]) -> NDArray[np.complex128]:
    """Return its centre at these times, as x + iy. It takes no shortcuts, so that it is smooth."""
    x, y, z = centre_at(board, (roll.x, roll.y))
    motion = {"vx": roll.vx, "vy": roll.vy, "sx": -roll.vy, "sy": roll.vx, "sz": roll.twist}
    marble = new_balls(1, x=x, y=y, z=z, **motion)
    experiment = Experiment(arrays_of(board), marble, (NONE,), duration=times[-1], is_plain=True)
    flight = record_flight(experiment, 0)
    return np.asarray(np.interp(times, flight.times, flight.frames[:, 0, :2] @ (1, 1j)), complex)
