"""A flight's hits: the loop lists them if it records frames, and they are then given names."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import shapely

from murmel_sim.board.centre_line import GENTLE_TURN
from murmel_sim.board.layout import Layout
from murmel_sim.common.files.yaml_document import dotted
from murmel_sim.physics.jit.kernel import hot_kernel, kernel
from murmel_sim.physics.model.board_arrays import arrays_of, numbered_pockets
from murmel_sim.physics.model.state import NONE, PLUNGER, RIM, Contact, Simulation

_TIP_LENGTH = 1 / 8  # of a marble's diameter. So far from a corner, a wall still counts as its tip.


@dataclass(frozen=True)
class Impact:
    """``marble`` hit a wall, tip, rim, floor, peg, lever or marble, as ``on`` says, at ``x, y``.

    ``part`` is a path such as "ramps.a2", "pegs.p1" or "marbles.1", or "floor" for the lanes. A
    shape that was added to a `World` is a wall without a part. Two marbles get an impact each.
    """

    time: float
    marble: int
    on: str
    part: str
    x: float
    y: float
    speed_before: float
    speed_after: float


def impacts_from(lines: Any, board: Layout, numbers: Sequence[int]) -> tuple[Impact, ...]:
    """Return the loop's lines in order of time. ``numbers`` are those of its marbles."""
    plane = arrays_of(board).plane
    pockets = {k: dotted(pocket.path) for k, pocket in enumerate(numbered_pockets(board))}
    levers = dict(enumerate(surface.path for _, surface in plane.rotors))
    shapes = plane.obstacles.surface[: len(plane.obstacles) - len(levers)].tolist()
    points, reach = shapely.points(lines["x"], lines["y"]), _TIP_LENGTH * board.marble.diameter
    at_tips = set(_corners(board).query(points, "dwithin", reach)[0].tolist())
    impacts = []
    for number, line in enumerate(lines.tolist()):
        time, marble, other, against, mover, pocket, *figures = line
        if other != NONE:
            on, part = "marble", f"marbles.{numbers[other]}"
        elif against < 0:
            on, part = "rim" if against == RIM else "floor", pockets.get(pocket, "floor")
        elif mover in levers:
            on, part = "lever", levers[mover]
        elif against < len(shapes):
            on, part, *_ = plane.surfaces[shapes[against]]
            on = "tip" if on == "wall" and number in at_tips else on
        else:
            on, part = "wall", ""
        impacts.append(Impact(round(time, 9), numbers[marble], on, part, *figures))
    return tuple(sorted(impacts, key=lambda impact: impact.time))


@lru_cache(maxsize=8)
def _corners(board: Layout) -> shapely.STRtree:
    """Those at which the wood juts into the floor."""
    rows = arrays_of(board).plane.obstacles
    turns = np.angle((rows.dx + 1j * rows.dy) * -(rows.before_x - 1j * rows.before_y))
    juts = (turns < -GENTLE_TURN) & (rows.radius == 0)
    return shapely.STRtree(shapely.points(rows.x[juts], rows.y[juts]))


@hot_kernel
def begin_impact(sim: Simulation, contact: Contact, late: float) -> None:
    """Add a line for each side that is a marble. The marbles must stand where they met."""
    if len(sim.impacts):
        _add_line(sim, contact, contact.marble, contact.other, late)
        if contact.other != NONE:
            _add_line(sim, contact, contact.other, contact.marble, late)


@hot_kernel
def end_impacts(sim: Simulation, first: int) -> None:
    """Give the lines from ``first`` on the speeds that their marbles have now."""
    for k in range(first, sim.run[0].impacts):
        sim.impacts[k].speed_after = _speed(sim, sim.impacts[k].marble)


@kernel
def _add_line(sim: Simulation, contact: Contact, marble: int, other: int, late: float) -> None:
    run, m, c = sim.run[0], sim.balls[marble], sim.constants[0]
    if run.impacts == len(sim.impacts):
        run.overflowed = True
        return
    line, arm = sim.impacts[run.impacts], c.radius if marble == contact.marble else -c.radius
    run.impacts += 1
    line.time, line.marble, line.other = run.time - late, marble, other
    line.against, line.mover = contact.against, contact.mover
    line.pocket = contact.pocket if contact.against == PLUNGER else m.zone
    line.x, line.y = m.x - arm * contact.nx, m.y - arm * contact.ny
    line.speed_before = _speed(sim, marble)


@hot_kernel
def _speed(sim: Simulation, marble: int) -> float:
    m = sim.balls[marble]
    return math.sqrt(m.vx * m.vx + m.vy * m.vy + m.vz * m.vz)
