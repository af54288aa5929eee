"""Marbles on a board, in MuJoCo. It shares the board's outline with our engine, and no physics."""

import math
import time
from typing import NamedTuple

import mujoco
import numpy as np
import shapely

from benchmarks.mujoco_peer.faces import PARKED, advance
from benchmarks.mujoco_peer.model import FACES, WALL_FACES, build, lifted_pockets
from benchmarks.mujoco_peer.shapes import turned, unroll
from murmel_sim.board.geometry import geometry_of
from murmel_sim.board.layout import gravity, primitives, ramp_pockets
from murmel_sim.board.primitives import Fold, Pocket, Rotor
from murmel_sim.board.settings import GRAVITY

_STRIDE = 0.005  # s between looks at the marbles
# Drag and seconds. First, any overlap must relax without shooting the marbles apart.
_SETTLING = [(1e6, 0.01), (300.0, 0.04)]
_SEATING = [(20.0, 1.0), (300.0, 0.04)]  # from a pocket's middle to its lowest spot


class Plungers(NamedTuple):
    """Rows of ``tops`` are the middle's x, y and z, the radius, and the fall along x and along y.

    ``stroke`` is the row that moves, how far, the rate of its phase, that phase from 0 to pi, and
    what the lean adds to both falls.
    """

    tops: np.ndarray
    closed: np.ndarray  # the same, with all of them down
    stroke: np.ndarray
    origin: np.ndarray  # of their body
    step: float
    qvel: np.ndarray
    positions: np.ndarray  # of their boxes
    turns: np.ndarray


class World:
    """Its axes are those of the board's first panel, on which the marbles must start."""

    def __init__(self, board, marbles, step):
        self.board, self.step, self.radius = board, step, board.marble.diameter / 2
        self.marbles, self.rotors = marbles, primitives(board, Rotor)
        self.model = build(board, marbles, step)
        self.data = mujoco.MjData(self.model)
        self.stepping_seconds = 0.0  # since the launch
        self._ramps, self._seats = ramp_pockets(board), {}
        self.pockets = np.array(
            [
                (*p.at, p.radius, -PARKED if p.lift else p.depth, p.rim)
                for p in primitives(board, Pocket)
            ]
        ).reshape(-1, 5)
        folds = [(f.y, math.radians(f.turn), f.radius) for f in primitives(board, Fold)]
        self.folds, self._lifted = np.array(folds).reshape(-1, 3), lifted_pockets(board)
        if folds and (self.rotors or self._lifted):
            raise NotImplementedError("levers and plungers on a folded board are not modelled")
        rings = geometry_of(board).outlines
        rows = [(*ring[i - 1], *ring[i], 0) for ring in rings for i in range(len(ring))]
        rows += [(*peg.at.xy, *peg.at.xy, peg.diameter / 2) for peg in board.pegs.values()]
        rows += [(*centre, *centre, board.edges.tip) for centre in geometry_of(board).tips]
        self.walls = np.array(rows)
        self._tree = shapely.STRtree(shapely.linestrings(self.walls[:, :4].reshape(-1, 2, 2)))
        bars = [(0, 0, *arm, r.thickness / 2) for r in self.rotors for arm in r.arms]
        first_face = marbles * (1 + FACES)
        on_levers = slice(first_face, first_face + marbles * WALL_FACES * len(self.rotors))
        self._levers = (
            np.array([r.at for r in self.rotors], float).reshape(-1, 2),
            np.array(bars, float).reshape(-1, 5),
            np.array([k for k, r in enumerate(self.rotors) for _ in r.arms], int),
            (self.model.geom_pos[on_levers], self.model.geom_quat[on_levers]),
        )
        self._plungers = self._closed_plungers(first_box=on_levers.stop)

    @property
    def positions(self):
        return self.data.qpos[: 7 * self.marbles].reshape(-1, 7)[:, :3]

    @property
    def velocities(self):
        return self.data.qvel[: 6 * self.marbles].reshape(-1, 6)[:, :3]

    @property
    def angles(self):
        """The levers', in radians."""
        return self.data.qpos[7 * self.marbles :][: len(self.rotors)]

    def unrolled(self):
        """The marbles' positions and velocities, with y along the surface and z away from it."""
        positions, velocities = self.positions.copy(), self.velocities.copy()
        for position, velocity in zip(positions, velocities, strict=True):
            *position[1:], steeper = unroll(self.folds, *position[1:])
            velocity[1:] = turned(*velocity[1:], steeper)
        return positions, velocities

    def launch(self, start, speed, heading, resting=()):
        """Let marbles settle from these x, y, z; then send marble 0 off rolling from Earth."""
        at = (*self.board.earth[start].at.xy, self.radius)
        self._settle([at, *resting], _SETTLING if len(resting) else [])
        vx, vy = speed * math.sin(math.radians(heading)), speed * math.cos(math.radians(heading))
        self.data.qpos[:7] = (*at, 1, 0, 0, 0)
        self.data.qvel[:6] = (vx, vy, 0, -vy / self.radius, vx / self.radius, 0)

    def lift(self, place, lean):
        """Seat a lone marble, and start a stroke that leans as a `Launched` says. It stays up."""
        k, pocket = next((k, p) for k, p in enumerate(self._lifted) if p.name == place)
        if place not in self._seats:
            self._settle([(*pocket.at, self.radius)], _SEATING)
            self._seats[place] = self.positions.copy()
        self._settle(self._seats[place], [])
        slope, play, *lean = np.tan(np.radians([pocket.lift.slope, pocket.lift.play, *lean]))
        length = pocket.depth + (slope + play) * pocket.radius + pocket.lift.rise
        self._plungers.stroke[:] = (k, length, math.pi / pocket.lift.seconds, 0, *lean)
        self._plungers.origin[:] = self._plungers.closed[k, :3]

    def run(self, seconds, until=lambda: False):
        data, steps = self.data, round(_STRIDE / self.step)
        for _ in range(round(seconds / _STRIDE)):
            reach = self.radius + self.walls[:, 4].max() + 2 * _STRIDE * self._top_speed() + 0.5
            centres = shapely.points(self.unrolled()[0][:, :2])
            near = self.walls[np.unique(self._tree.query(centres, "dwithin", reach)[1])]
            state = (data.qpos, data.mocap_pos, data.mocap_quat)
            wood = (self.radius, (self.pockets, near, self.folds), self._levers, self._plungers)
            began = time.perf_counter()
            advance(self.model._address, data._address, steps, *state, *wood)
            self.stepping_seconds += time.perf_counter() - began
            if any(warning.number for warning in data.warning):
                raise RuntimeError("MuJoCo became unstable")
            if until():
                return

    def trap_of(self, marble):
        """The pocket that the marble is in and lacks the energy to leave, if any."""
        x, (y, z, steeper) = (
            self.positions[marble, 0],
            unroll(self.folds, *self.positions[marble, 1:]),
        )
        gx, gy, gz = gravity(self.board)
        g = np.array([gx, *turned(gy, gz, steeper)])
        velocity, spin = self.data.qvel[6 * marble : 6 * marble + 6].reshape(2, 3)
        energy = (velocity @ velocity + 2 / 5 * self.radius**2 * spin @ spin) / 2 - g @ (x, y, z)
        for ramp in self._ramps:
            if math.dist((x, y), ramp.at) < ramp.radius:
                # The lowest way out is plumb above the rim's downhill point.
                rim_centre = -g @ (*ramp.at, -ramp.rim) - ramp.mouth * math.hypot(*g[:2])
                way_out = rim_centre + GRAVITY * (ramp.rim + self.radius)
                return ramp.name if energy < way_out else None
        return None

    def _settle(self, positions, stages):
        mujoco.mj_resetData(self.model, self.data)
        self._plungers.tops[:], self._plungers.stroke[:] = self._plungers.closed, 0
        self.positions[:] = positions
        self.angles[:] = angles = np.radians([rotor.angle for rotor in self.rotors])
        for drag, seconds in stages:
            self.model.dof_damping[:] = drag
            self.run(seconds)
        self.model.dof_damping[:] = self.data.qvel[:] = self.data.time = self.stepping_seconds = 0
        self.angles[:] = angles

    def _closed_plungers(self, first_box):
        tops = []
        for p in self._lifted:
            fall, heading = math.tan(math.radians(p.lift.slope)), math.radians(p.heading)
            tops.append(
                (*p.at, -p.depth, p.radius, fall * math.sin(heading), fall * math.cos(heading))
            )
        return Plungers(
            np.array(tops).reshape(-1, 6),
            np.array(tops).reshape(-1, 6),
            np.zeros(6),
            self.model.body_pos[-1],
            self.step,
            self.data.qvel,
            self.model.geom_pos[first_box:],
            self.model.geom_quat[first_box:],
        )

    def _top_speed(self):
        return np.linalg.norm(self.velocities, axis=1).max()
