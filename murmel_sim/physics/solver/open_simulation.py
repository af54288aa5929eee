"""The simulation behind a `World`: it keeps up with the Space, and steps the compiled loop."""

import math
from functools import partial
from typing import Any

import numpy as np
import pymunk

from murmel_sim.common.files.problems import InputError
from murmel_sim.physics.chipmunk.rig import LEVER_PATIENCE, Rig
from murmel_sim.physics.jit.cache import compiled
from murmel_sim.physics.jit.kernel import records
from murmel_sim.physics.model.board_arrays import BoardArrays
from murmel_sim.physics.model.state import ESCAPED, MOVING, NONE, STALLED, UNLAUNCHED, Ending
from murmel_sim.physics.model.whereabouts import find_zone
from murmel_sim.physics.record import journal
from murmel_sim.physics.record.frames import TICKS_PER_FRAME, record_frame
from murmel_sim.physics.record.own_shapes import ShapeLog
from murmel_sim.physics.solver.buffers import (
    MOST_ON_BOARD,
    TOO_MANY_CONTACTS,
    Recording,
    new_balls,
    new_samples,
    new_simulation,
    plunger_heights,
    take_impacts,
)
from murmel_sim.physics.solver.classify import classify
from murmel_sim.physics.solver.loop import WORK_PER_CALL, begin_run, run_loop
from murmel_sim.physics.solver.randomness import key_of
from murmel_sim.physics.solver.rest import stir, wake, watch


class OpenSimulation:
    """Between steps, it runs the loop's rarer kernels as the plain Python that they also are."""

    def __init__(self, arrays: BoardArrays, seed: int) -> None:
        self.rig = Rig(arrays.plane, MOST_ON_BOARD, is_open=True)
        self.rig.set_levers({})
        sim = new_simulation(arrays, self.rig, room=1, lists_hits=True)
        self.sim: Any = sim._replace(constants=arrays.constants.copy())
        self.run = self.sim.run[0]
        self.run.key, self.run.is_plain, self.run.recording = key_of(seed), True, True
        self.run.pause_after, self.shape_log = WORK_PER_CALL, ShapeLog()
        with np.errstate(over="ignore"):
            begin_run(self.sim)
        # Number 0 is kept for the first launch, as in `fly`. The numbers decide the rounding.
        self.run.marbles, self.sim.balls[0].state = 1, UNLAUNCHED
        self._step = float(arrays.constants[0].step)
        self._arrays, self._before = arrays, new_balls(MOST_ON_BOARD)
        self._samples = new_samples(arrays, MOST_ON_BOARD, frames=2)
        self._frames: list[tuple[float, Any, Any]] = []
        self._impacts = [take_impacts(self.sim)]
        self._inputs = (new_balls(0), np.zeros(0, np.int64), records(Ending, 0), self._samples)
        self._loop = compiled(run_loop, self.sim, *self._inputs)
        self._seen: tuple[Any, ...] = ()
        self._untouched = (self.rig.space._changes, self.rig.space.gravity)
        self._changes, self._owed = self.rig.space._changes, 0.0
        # This also keeps all that compiled code points to alive for as long as the Space is.
        self.rig.space._step_world = self._step_for

    def add_sleeping(self, ball: Any, is_launched: bool) -> int:
        """Add a marble that has come to rest. Like the next two, this returns its number."""
        index = self._add(ball.x, ball.y, ball.z, ball.state, ball.place, is_launched)
        self.step(ticks=0)  # notes what it touches, so that a change of that wakes it
        if (self.rig.space._changes, self.rig.space.gravity) != self._untouched:
            stir(self.sim, index)  # It was settled on the board as the file has it.
        return index

    def add_at_start(self, site: int) -> int:
        start = self.sim.sites[site]
        return self._add(start.seat_x, start.seat_y, start.seat_z, MOVING, NONE, is_launched=True)

    def add_rolling(self, centre: tuple[float, float, float], vx: float, vy: float) -> int:
        index = self._add(*centre, MOVING if vx or vy else STALLED, NONE)
        wake(self.sim, index)
        m = self.sim.balls[index]
        m.vx, m.vy, m.sx, m.sy = vx, vy, -vy, vx
        self.sim.stories[index].disturbed = bool(vx or vy)
        self.show(index)
        return index

    def show(self, index: int) -> None:
        """Give the marble's body its place and velocity."""
        m, twin, body = self.sim.balls[index], self.rig.twins[0, index], self.rig.marbles[index][0]
        twin.x, twin.y = body.position = m.x, m.y
        twin.vx, twin.vy = body.velocity = m.vx, m.vy
        twin.sz = body.angular_velocity = 0.0

    def read_marbles(self) -> Any:
        """The marbles' records, with the positions that a user has given their bodies."""
        self._follow_space()
        for index in range(self.run.marbles):
            m, (x, y) = self.sim.balls[index], self.rig.marbles[index][0].position
            if m.state < ESCAPED and (x, y) != (m.x, m.y):
                m.x, m.y = x, y
                m.zone = find_zone(self.sim, index)
        return self.sim.balls[: self.run.marbles]

    def step(self, ticks: int = 1) -> bool:
        """Returns whether all has just been found at rest."""
        self._follow_space()
        self.run.duration = self.run.time + ticks * self._step
        return self.rig.step_for_user(self._step_compiled)

    def fly(self, inputs: tuple[Any, ...], calls_python: bool, log: ShapeLog | None) -> Any:
        """Fly what the `Run` says instead, and return the simulation with all of its hits."""
        if calls_python or log:
            self.run.pause_after = 1 if calls_python else 2 * TICKS_PER_FRAME
        self._seen, impacts, is_over = (), [], False
        while not is_over:
            if log:
                self._note_shapes(log)
            if calls_python or not self._seen:
                self._follow_space(patience=LEVER_PATIENCE)
            go_on = partial(self._loop, self.sim, *inputs)
            is_over = self.rig.fly_for_user(go_on) if calls_python else go_on()
            if self.run.impacts:
                impacts.append(take_impacts(self.sim))
            if self.run.overflowed:
                raise InputError(TOO_MANY_CONTACTS)
        if log:
            self._note_shapes(log)
        return self.sim._replace(impacts=np.concatenate([*impacts, take_impacts(self.sim)]))

    def begin_launch(self) -> None:
        """If all is at rest, say where the marbles ended, and tell events from there on."""
        if self.run.awake == 0 and self.sim.stories["launched"].any():
            classify(self.sim)
            journal.note_endings(self.sim)
            journal.begin_launch(self.sim)

    def recording(self) -> tuple[Any, Recording]:
        """The marbles as they were added, and all that they have done."""
        count, frames = self.run.marbles, list(self._frames)
        self.read_marbles()
        record_frame(self.sim, self._samples, self.run.ticks)
        self._keep_frame(frames)
        self._note_shapes(self.shape_log)
        written = ("run", "balls", "journal")
        ended = self.sim._replace(**{name: getattr(self.sim, name).copy() for name in written})
        classify(ended)
        journal.note_endings(ended)

        # Until a marble was added, it stands still where it then appeared.
        motions = np.zeros((len(frames), count, self._samples.frames.shape[2]))
        for axis, name in enumerate("xyz"):
            motions[:, :, axis] = self._before[name][:count]
        for motion, (_, marbles, _) in zip(motions, frames, strict=True):
            is_there = ~np.isnan(marbles[:, 0])
            motion[: len(marbles)][is_there] = marbles[is_there]
        angles = np.degrees([levers for _, _, levers in frames]).T
        lines, times = ended.journal[: ended.run[0].lines], np.array([time for time, *_ in frames])
        return self._before[:count], Recording(
            marbles=ended.balls[:count],
            journal=lines,
            impacts=np.concatenate(self._impacts),
            duration=float(self.run.time),
            times=times,
            frames=motions,
            levers=dict(zip(self._arrays.lever_names, angles, strict=True)),
            angles=dict(zip(self._arrays.lever_names, angles[:, -1].tolist(), strict=True)),
            plungers=plunger_heights(self._arrays, lines, times),
        )

    def _step_compiled(self) -> bool:
        if self.run.ticks % TICKS_PER_FRAME == 0:
            self._note_shapes(self.shape_log)
        is_at_rest = self._loop(self.sim, *self._inputs)
        self._keep_frame(self._frames)
        if self.run.impacts:
            self._impacts.append(take_impacts(self.sim))
        if self.run.overflowed:
            raise InputError(TOO_MANY_CONTACTS)
        return is_at_rest

    def _note_shapes(self, log: ShapeLog) -> None:
        log.note(self.rig, int(self.run.ticks) * self._step)

    def _step_for(self, seconds: float) -> None:
        """What does not make a whole step is carried over to the next call."""
        ticks = round((self._owed + seconds) / self._step)
        self._owed += seconds - ticks * self._step
        for _ in range(ticks):
            self.step()

    def _add(
        self, x: float, y: float, z: float, state: int, place: int, is_launched: bool = False
    ) -> int:
        is_first = is_launched and self.sim.balls[0].state == UNLAUNCHED
        index = 0 if is_first else int(self.run.marbles)
        if index == MOST_ON_BOARD:
            raise InputError(f"a world holds at most {MOST_ON_BOARD} marbles")
        self.run.marbles += not is_first
        m = self.sim.balls[index]
        m.x, m.y, m.z, m.state, m.place = x, y, z, state, place
        m.zone = find_zone(self.sim, index)
        self._before[index] = m
        self.sim.nearby["alone_within"] = 0.0
        journal.begin_story(self.sim, index)
        watch(self.sim, index)
        self.show(index)
        self.rig.add_marble(index)
        self._seen = ()
        return index

    def _follow_space(self, patience: float = math.inf) -> None:
        """Take over the Space's gravity, its bodies and the marbles' masses, if they changed."""
        if self.rig.is_stepping:
            raise InputError(
                "a handler cannot step, place or launch in its world; "
                "do that in space.add_post_step_callback"
            )
        space, marbles = self.rig.space, self.rig.marbles[: self.run.marbles]
        outline = (self.rig.plane.radius, (0, 0))
        if any((circle.radius, circle.offset) != outline for _, circle in marbles):
            raise InputError(
                "a marble's shape must keep its radius and offset; for marbles of another size, "
                "change the board's marble.diameter"
            )
        bodies = [(body, body.mass, body.body_type) for body in space.bodies]
        if (seen := (space._changes, space.gravity, bodies)) == self._seen:
            return
        for index, (body, _) in enumerate(marbles):
            self._follow_marble(index, body)
        self._seen, c, link = seen, self.sim.constants[0], self.rig.links[0]
        if space._changes != self._changes or space.gravity != (link.gx, link.gy):
            c.gx, c.gy = link.gx, link.gy = space.gravity
            self._changes = space._changes
            for index in range(len(marbles)):
                stir(self.sim, index)
        ours = {body for body, _ in marbles} | {lever.body for lever in self.rig.levers}
        moving = [body for body, _, kind in bodies if kind != pymunk.Body.STATIC]
        self.rig.set_movers([body for body in moving if body not in ours], patience)
        self.rig.movers.still_since = self.run.time
        self.sim = self.sim._replace(movers=self.rig.movers)

    def _follow_marble(self, index: int, body: pymunk.Body) -> None:
        """A marble whose body is out of the Space has left the board, until it is put back."""
        m, twin = self.sim.balls[index], self.rig.twins[0, index]
        if body.body_type != pymunk.Body.DYNAMIC:
            raise InputError("a marble's body must stay dynamic; hold it with a joint instead")
        m.inverse_mass = self.rig.links[0].mass / body.mass
        if body.space:
            m.state = m.state if twin.is_inside else MOVING
            self.rig.recognise(index)
        elif twin.is_inside:
            twin.is_inside, m.state, m.awake = False, ESCAPED, False
            self.sim.stillness[index].since = self.run.time
            awake = self.sim.awake[: self.run.awake]
            others = awake[awake != index]
            awake[: len(others)], self.run.awake = others, len(others)

    def _keep_frame(self, frames: list[tuple[float, Any, Any]]) -> None:
        if self.run.frames:
            self.run.frames, samples = 0, self._samples
            marbles = samples.frames[0, : self.run.marbles].copy()
            if self.sim.balls[0].state == UNLAUNCHED:
                marbles[0] = np.nan
            frames.append((float(samples.times[0]), marbles, samples.angles[0].copy()))
