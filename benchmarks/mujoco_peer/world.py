"""Marbles on a board, in MuJoCo. It shares the board's outline with our engine, and no physics."""

import math
import time

import mujoco
import numpy as np
import shapely

from benchmarks.mujoco_peer.faces import advance
from benchmarks.mujoco_peer.model import FACES, build
from murmel_sim.board.geometry import geometry_of
from murmel_sim.board.layout import gravity, primitives
from murmel_sim.board.primitives import Rotor
from murmel_sim.board.settings import GRAVITY

_STRIDE = 0.005  # s between looks at the marbles
# Drag and seconds. First, any overlap must relax without shooting the marbles apart.
_SETTLING = [(1e6, 0.01), (300.0, 0.04)]


class World:
    def __init__(self, board, marbles, step):
        self.board, self.step, self.radius = board, step, board.marble.diameter / 2
        self.marbles, self.rotors = marbles, primitives(board, Rotor)
        self.model = build(board, marbles, step)
        self.data = mujoco.MjData(self.model)
        self.stepping_seconds = 0.0
        self.pockets = np.array(
            [(*ramp.at.xy, ramp.diameter / 2, ramp.depth) for ramp in board.ramps.values()]
        ).reshape(-1, 4)
        rings = geometry_of(board).outlines
        rows = [(*ring[i - 1], *ring[i], 0) for ring in rings for i in range(len(ring))]
        rows += [(*peg.at.xy, *peg.at.xy, peg.diameter / 2) for peg in board.pegs.values()]
        self.walls = np.array(rows)
        self._tree = shapely.STRtree(shapely.linestrings(self.walls[:, :4].reshape(-1, 2, 2)))
        bars = [(0, 0, *arm, r.thickness / 2) for r in self.rotors for arm in r.arms]
        first_face = marbles * (1 + FACES)
        self._levers = (
            np.array([r.at for r in self.rotors], float).reshape(-1, 2),
            np.array(bars, float).reshape(-1, 5),
            np.array([k for k, r in enumerate(self.rotors) for _ in r.arms], int),
            self.model.geom_pos[first_face:],
            self.model.geom_quat[first_face:],
        )

    @property
    def positions(self):
        return self.data.qpos[: 7 * self.marbles].reshape(-1, 7)[:, :3]

    @property
    def velocities(self):
        return self.data.qvel[: 6 * self.marbles].reshape(-1, 6)[:, :3]

    @property
    def angles(self):
        """The levers', in radians."""
        return self.data.qpos[7 * self.marbles :]

    def launch(self, start, speed, heading, resting=()):
        """Let marbles settle from these x, y, z; then send marble 0 off rolling from Earth."""
        mujoco.mj_resetData(self.model, self.data)
        at = (*self.board.earth[start].at.xy, self.radius)
        self.positions[:] = [at, *resting]
        self.angles[:] = angles = np.radians([rotor.angle for rotor in self.rotors])
        if len(resting):
            for drag, seconds in _SETTLING:
                self.model.dof_damping[:] = drag
                self.run(seconds)
            self.model.dof_damping[:] = self.data.qvel[:] = self.data.time = 0
            self.angles[:] = angles
        vx, vy = speed * math.sin(math.radians(heading)), speed * math.cos(math.radians(heading))
        self.data.qpos[:7] = (*at, 1, 0, 0, 0)
        self.data.qvel[:6] = (vx, vy, 0, -vy / self.radius, vx / self.radius, 0)

    def run(self, seconds, until=lambda: False):
        data, steps = self.data, round(_STRIDE / self.step)
        for _ in range(round(seconds / _STRIDE)):
            reach = self.radius + self.walls[:, 4].max() + 2 * _STRIDE * self._top_speed() + 0.5
            centres = shapely.points(self.positions[:, :2])
            near = self.walls[np.unique(self._tree.query(centres, "dwithin", reach)[1])]
            state = (data.qpos, data.mocap_pos, data.mocap_quat)
            wood = (self.radius, self.pockets, near, self._levers)
            began = time.perf_counter()
            advance(self.model._address, data._address, steps, *state, *wood)
            self.stepping_seconds += time.perf_counter() - began
            if any(warning.number for warning in data.warning):
                raise RuntimeError("MuJoCo became unstable")
            if until():
                return

    def trap_of(self, marble):
        """The pocket that the marble is in and lacks the energy to leave, if any."""
        g, position = np.array(gravity(self.board)), self.positions[marble]
        velocity, spin = self.data.qvel[6 * marble : 6 * marble + 6].reshape(2, 3)
        energy = (velocity @ velocity + 2 / 5 * self.radius**2 * spin @ spin) / 2 - g @ position
        for name, (x, y, radius, _) in zip(self.board.ramps, self.pockets, strict=True):
            if math.dist(position[:2], (x, y)) < radius:
                # The lowest way out is plumb above the rim's downhill point.
                way_out = -g @ (x, y, 0) - radius * math.hypot(*g[:2]) + GRAVITY * self.radius
                return name if energy < way_out else None
        return None

    def _top_speed(self):
        return np.linalg.norm(self.velocities, axis=1).max()
