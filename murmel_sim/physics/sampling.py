"""What the loop writes down as it goes: frames of one flight, and the traffic of many."""

from typing import Any, NamedTuple

from murmel_sim.physics.kernel import hot_kernel, kernel
from murmel_sim.physics.motion import motion_at
from murmel_sim.physics.state import Simulation
from murmel_sim.physics.whereabouts import within

TICKS_PER_FRAME = 4
FRAME_FIELDS = ("x", "y", "z", "vx", "vy", "vz", "sx", "sy", "sz")


class Samples(NamedTuple):
    """Empty arrays switch a kind of sample off."""

    times: Any  # [frame]
    frames: Any  # [frame, marble, FRAME_FIELDS]
    angles: Any  # [frame, lever]
    traffic: Any  # [row, column]: the launched marbles that covered the pixel
    last_visitor: Any  # [row, column]: the last of them, so that none counts twice
    last_pixel: Any  # [ending]: where that marble's centre was
    checkpoints: Any  # [checkpoint, x y radius]
    visits: Any  # [ending, ramps and then checkpoints]: whether that marble was there


@kernel
def record_frame(sim: Simulation, samples: Samples) -> None:
    run = sim.run[0]
    # A launch or a tap replaces the frame of the same moment.
    if run.frames > 0 and samples.times[run.frames - 1] == run.time:
        run.frames -= 1
    if run.frames == len(samples.times):
        _drop_every_other_frame(sim, samples)
    samples.times[run.frames] = run.time
    for index in range(run.marbles):
        m = sim.balls[index]
        for column, value in enumerate((m.x, m.y, m.z, *motion_at(m, 0.0))):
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
    rows, columns = samples.traffic.shape
    row, column = int((m.y - c.top) / c.pixel), int((m.x - c.left) / c.pixel)
    if row * columns + column == samples.last_pixel[ending]:
        return
    samples.last_pixel[ending] = row * columns + column
    circles = samples.checkpoints
    for k in range(len(circles)):
        if within(m.x, m.y, circles[k, 0], circles[k, 1], circles[k, 2]):
            samples.visits[ending, c.ramps + k] = True
    radius = c.radius / c.pixel
    span = int(radius)
    for i in range(max(row - span, 0), min(row + span + 1, rows)):
        for k in range(max(column - span, 0), min(column + span + 1, columns)):
            covered = (i - row) ** 2 + (k - column) ** 2 <= radius * radius
            # In a pour, a marble that comes after a later one is missed, but none counts twice.
            if covered and samples.last_visitor[i, k] < ending:
                samples.last_visitor[i, k] = ending
                samples.traffic[i, k] += 1
