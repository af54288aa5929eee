"""What the loop writes down as it goes: frames of one flight, and the traffic of many."""

from typing import Any, NamedTuple

from murmel_sim.physics.jit.kernel import hot_kernel, kernel
from murmel_sim.physics.model.motion import motion_at
from murmel_sim.physics.model.state import Simulation
from murmel_sim.physics.model.whereabouts import within

TICKS_PER_FRAME = 4
FRAME_FIELDS = ("x", "y", "z", "vx", "vy", "vz", "sx", "sy", "sz")
_STAMP_SPACING = 2  # pixels. Between two discs, the track is a tenth of a pixel too narrow.


class Samples(NamedTuple):
    """Empty arrays switch a kind of sample off."""

    times: Any  # [frame]
    frames: Any  # [frame, marble, FRAME_FIELDS]
    angles: Any  # [frame, lever]
    traffic: Any  # [row, column]: the launched marbles that covered the pixel
    last_visitor: Any  # [row, column]: the last of them, so that none counts twice
    last_pixel: Any  # [ending, row column]: where that marble's disc was last stamped
    disc: Any  # [rows from its centre]: the pixels that a marble covers to either side
    checkpoints: Any  # [checkpoint, x y radius]
    visits: Any  # [ending, ramps and then checkpoints]: whether that marble was there


@kernel
def record_frames_since(sim: Simulation, samples: Samples, tick: int) -> None:
    """After a long step, so that frames stay evenly spaced."""
    for passed in range(tick + TICKS_PER_FRAME, sim.run[0].ticks + 1, TICKS_PER_FRAME):
        if passed % sim.run[0].frame_ticks == 0:
            record_frame(sim, samples, passed)


@kernel
def record_frame(sim: Simulation, samples: Samples, tick: int) -> None:
    """At a tick that has passed, a marble is on its way here, at the velocity of the last frame."""
    run, time = sim.run[0], tick * sim.constants[0].step
    # A launch or a tap replaces the frame of the same moment.
    if run.frames > 0 and samples.times[run.frames - 1] == time:
        run.frames -= 1
    if run.frames == len(samples.times):
        _drop_every_other_frame(sim, samples)
    samples.times[run.frames] = time
    for index in range(run.marbles):
        m = sim.balls[index]
        for column, value in enumerate((m.x, m.y, m.z, *motion_at(m, 0.0))):
            if tick < run.ticks:
                back = (run.time - time) / (run.time - samples.times[run.frames - 1])
                back = (
                    back if column < 3 else 1.0
                )  # A blend across a hit would be no real velocity.
                value += back * (samples.frames[run.frames - 1, index, column] - value)
            samples.frames[run.frames, index, column] = value
    for k in range(samples.angles.shape[1]):
        samples.angles[run.frames, k] = sim.movers[k].angle
    run.frames += 1


@hot_kernel
def _drop_every_other_frame(sim: Simulation, samples: Samples) -> None:
    """A long pour would otherwise fill the memory."""
    run = sim.run[0]
    run.frames, run.frame_ticks = (run.frames + 1) // 2, 2 * run.frame_ticks
    for frame in range(run.frames):
        samples.times[frame] = samples.times[2 * frame]
        for index in range(run.marbles):
            for column in range(len(FRAME_FIELDS)):
                samples.frames[frame, index, column] = samples.frames[2 * frame, index, column]
        for k in range(samples.angles.shape[1]):
            samples.angles[frame, k] = samples.angles[2 * frame, k]


@hot_kernel
def record_traffic(sim: Simulation, samples: Samples) -> None:
    run = sim.run[0]
    for k in range(run.awake):
        if sim.awake[k] < run.pour:
            ending = (run.flight - run.first_flight) * run.pour + sim.awake[k]
            _record_visit(sim, samples, sim.awake[k], ending)


@hot_kernel
def _record_visit(sim: Simulation, samples: Samples, index: int, ending: int) -> None:
    c, m = sim.constants[0], sim.balls[index]
    if 0 <= m.zone < c.ramps:
        samples.visits[ending, m.zone] = True
    circles = samples.checkpoints
    for k in range(len(circles)):
        if within(m.x, m.y, circles[k, 0], circles[k, 1], circles[k, 2]):
            samples.visits[ending, c.ramps + k] = True
    _stamp_disc(samples, ending, int((m.y - c.top) / c.pixel), int((m.x - c.left) / c.pixel))


@hot_kernel
def _stamp_disc(samples: Samples, ending: int, row: int, column: int) -> None:
    """Only the crescent that the marble's last disc did not cover can be new."""
    last_row, last_column = samples.last_pixel[ending, 0], samples.last_pixel[ending, 1]
    if within(column, row, last_column, last_row, _STAMP_SPACING):
        return
    samples.last_pixel[ending, 0], samples.last_pixel[ending, 1] = row, column
    span = len(samples.disc) - 1
    for i in range(max(row - span, 0), min(row + span + 1, len(samples.traffic))):
        half = samples.disc[abs(i - row)]
        first, end = column - half, column + half + 1
        if abs(i - last_row) <= span:
            covered = samples.disc[abs(i - last_row)]
            _cover(samples, ending, i, first, min(end, last_column - covered))
            first = max(first, last_column + covered + 1)
        _cover(samples, ending, i, first, end)


@hot_kernel
def _cover(samples: Samples, ending: int, row: int, first: int, end: int) -> None:
    for column in range(max(first, 0), min(end, samples.traffic.shape[1])):
        # In a pour, a marble that comes after a later one is missed, but none counts twice.
        if samples.last_visitor[row, column] < ending:
            samples.last_visitor[row, column] = ending
            samples.traffic[row, column] += 1
