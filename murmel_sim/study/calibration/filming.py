"""Find the launch that explains a trace on a board, and where the camera stood."""

import cmath
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from murmel_sim.board.board import Board
from murmel_sim.board.geometry import free_space
from murmel_sim.physics.experiment import Experiment, record_flight
from murmel_sim.physics.model.board_arrays import STEP, arrays_of
from murmel_sim.physics.model.state import NONE
from murmel_sim.physics.placing import centre_at
from murmel_sim.physics.solver.buffers import new_balls
from murmel_sim.study.calibration.traces import Trace

_OUTLIER = 2.0  # times its error, beyond which a point counts for less
_SHARED_ERROR = 0.15  # mm by which the simulation may be off along a whole path

# By so many degrees a typed tilt is usually off, and at most. Half a mm of books makes 0.1°.
USUAL_TILT_ERROR, MOST_TILT_ERROR = 0.15, 0.5

# Where in a step a hit falls shifts the path after it, by some 0.3 mm with the usual step. Slopes
# that rough would stall the fit.
_FINE_STEP = STEP / 16
_USUAL_TWIST, _HARDLY_A_TWIST = 40.0, 0.1  # mm/s
_NOISE_ALLOWED, _MODEL_ERROR = 1.3, 1.5  # times a trace's noise, and mm
_USUAL_SHIFT = 100.0  # mm
_TURNS = np.radians(np.arange(-24, 25, 4))  # about the one that gravity suggests
_CELLS_ACROSS, _POINTS = 120, 30
_TRIED, _POLISHED = 150, 3
_CLOSE = 1.15  # times a trace's noise, within which no other launch is looked for
_HIT, _AFTER_A_HIT = 4.5, 0.3  # times the usual change of acceleration, and seconds
_WINDOW = 0.08  # seconds over which a velocity is taken

_Floats = NDArray[np.float64]
_Path = NDArray[np.complex128]


class Circumstances(NamedTuple):
    """What is unknown about one roll: how it begins, without slip, and how far its tilt is off.

    ``twist`` is the marble's upright spin times its radius, and ``tilt_error`` is in degrees.
    """

    x: float
    y: float
    vx: float
    vy: float
    twist: float = 0.0
    tilt_error: float = 0.0


# Changes that move a path by about half a mm.
NUDGES = np.array(Circumstances(x=0.25, y=0.25, vx=0.5, vy=0.5, twist=5.0, tilt_error=0.005))
LIMITS = np.array(Circumstances(np.inf, np.inf, np.inf, np.inf, np.inf, MOST_TILT_ERROR))


class Setup(NamedTuple):
    """A board, tipped to ``tilt``. If that ``is_typed`` and not fitted, it may be a little off."""

    board: Board
    tilt: float
    is_typed: bool = True
    step: float = _FINE_STEP

    def gravity(self, tilt_error: float = 0.0) -> tuple[float, float, float]:
        tilt = self.tilt + tilt_error * self.is_typed
        return self.board._file.model_copy(update={"tilt": tilt}).gravity

    def path_of(self, roll: Circumstances, times: _Floats) -> _Path:
        """Return a lone marble's centre as x + iy."""
        x, y, z = centre_at(self.board, (roll.x, roll.y))
        motion = {"vx": roll.vx, "vy": roll.vy, "sx": -roll.vy, "sy": roll.vx, "sz": roll.twist}
        marble = new_balls(1, x=x, y=y, z=z, **motion)
        arrays = arrays_of(self.board, self.step)
        arrays = replace(arrays, constants=arrays.constants.copy(), sites=arrays.sites.copy())
        c = arrays.constants[0]
        c.gx, c.gy, c.gz = self.gravity(roll.tilt_error)
        # The board's own signs of rest hold only at its own tilt.
        c.quiet_time, arrays.sites.trap_energy = times[-1], -math.inf
        flight = record_flight(Experiment(arrays, marble, (NONE,), duration=times[-1]), 0)
        centres = flight.frames[:, 0, :2] @ (1, 1j)
        return np.asarray(np.interp(times, flight.times, centres), complex)

    def off_floor(self, path: _Path) -> float:
        """Return the most mm by which it lies outside the room that a marble has."""
        points = shapely.points(path.real, path.imag)
        return float(shapely.distance(free_space(self.board), points).max())


@dataclass(frozen=True, eq=False)
class Filming:
    """A trace, with its y turned downwards if it ``is_flipped``, and the roll that it shows."""

    trace: Trace
    is_flipped: bool
    roll: Circumstances
    guess: Circumstances
    usual_twist: float = _USUAL_TWIST
    error: float = 1.0  # mm, of each point

    def paths(self, setup: Setup) -> tuple[_Path, _Path]:
        """Return the simulated path, and the filmed one as the best camera lays it on that."""
        simulated = _simulated(setup, self.roll, self.trace)
        filmed = _upright(self.trace, self.is_flipped)
        return simulated, (filmed - filmed.mean()) * self.turn(simulated) + simulated.mean()

    def turn(self, simulated: _Path) -> complex:
        """Return the camera's, by Procrustes' method."""
        filmed = _upright(self.trace, self.is_flipped)
        return cmath.rect(1, cmath.phase(np.vdot(filmed, simulated - simulated.mean())))

    def misses(self, setup: Setup) -> _Floats:
        """Return each point's miss in x and y, and then some that hold what no point shows."""
        simulated, filmed = self.paths(setup)
        shift = np.subtract(self.roll[:2], self.guess[:2]) / _USUAL_SHIFT
        twist, tilt = self.roll.twist / self.usual_twist, self.roll.tilt_error / USUAL_TILT_ERROR
        priors = [*shift, twist, tilt, setup.off_floor(simulated[:1])]
        return np.append((simulated - filmed).view(float) / self.error, priors)

    def weighed(self, setup: Setup) -> "Filming":
        """Misses that follow each other along a path say less than so many independent ones."""
        miss = np.subtract(*self.paths(setup))
        alike = np.clip(np.vdot(miss[:-1], miss[1:]).real / np.vdot(miss, miss).real, 0, 0.99)
        variance = np.mean(abs(miss) ** 2) / 2 * (1 + alike) / (1 - alike)
        return replace(self, error=math.sqrt(variance + _SHARED_ERROR**2 * len(miss) / 2))

    def distance(self, setup: Setup) -> float:
        """Return the root mean square of the misses, in mm."""
        return float(np.sqrt(np.mean(abs(np.subtract(*self.paths(setup))) ** 2)))

    def with_roll(self, figures: _Floats) -> "Filming":
        return replace(self, roll=Circumstances(*figures))

    def slopes(self, setup: Setup) -> _Floats:
        """Return how the misses change with each of the roll's figures."""
        sizes = NUDGES * setup.step / _FINE_STEP
        nudged = [self.with_roll(self.roll + nudge).misses(setup) for nudge in np.diag(sizes)]
        return np.asarray((nudged - self.misses(setup)).T / sizes)

    def cost(self, setup: Setup) -> float:
        return cost_of(self.misses(setup))

    def polished(self, setup: Setup) -> "Filming":
        def misses(roll: _Floats) -> _Floats:
            return self.with_roll(roll).misses(setup)

        def slopes(roll: _Floats) -> _Floats:
            return self.with_roll(roll).slopes(setup)

        best = least_misses(misses, slopes, np.array(self.roll), NUDGES, (-LIMITS, LIMITS))
        return self.with_roll(best)


@lru_cache(maxsize=64)
def _simulated(setup: Setup, roll: Circumstances, trace: Trace) -> _Path:
    return setup.path_of(roll, trace.times)


def cost_of(misses: _Floats) -> float:
    """Return the sum of their squares, in which outliers count only by their size."""
    return float(2 * _OUTLIER * (np.hypot(_OUTLIER, misses) - _OUTLIER).sum())


def least_misses(
    misses: Callable[[_Floats], _Floats],
    slopes: Callable[[_Floats], _Floats],
    first: _Floats,
    nudges: _Floats,
    bounds: tuple[_Floats, _Floats],
) -> _Floats:
    """Return the unknowns whose misses have the least cost."""
    from scipy.optimize import least_squares

    options: dict[str, Any] = {"loss": "soft_l1", "f_scale": _OUTLIER, "ftol": 2e-3, "max_nfev": 25}
    return np.asarray(least_squares(misses, first, slopes, bounds, x_scale=nudges, **options).x)


def noise_of(trace: Trace) -> float:
    """The usual distance by which a point misses the marble, from their third differences."""
    jitter = np.median(abs(np.diff(trace.points, 3)))
    return float(jitter / math.sqrt(20 * math.log(2)))  # Rayleigh's median, for 1, -3, 3, -1


def allowed_miss(trace: Trace) -> float:
    """The root mean square distance in mm within which a simulated path explains it."""
    return round(math.hypot(_NOISE_ALLOWED * noise_of(trace), _MODEL_ERROR), 1)


def filming_of(trace: Trace, setup: Setup, known: Filming | None = None) -> Filming:
    """Fly the likeliest guesses, and improve the best. ``known`` may be of the trace's opening."""
    # At first, a twist or an unseen hit could make up for a wrong rolling resistance.
    twist, found = _USUAL_TWIST if known else _HARDLY_A_TWIST, list[Filming]()
    tried = _TRIED if known or _first_hit(trace) < math.inf else 0

    def is_open() -> bool:
        return all(filming.distance(setup) > _CLOSE * noise_of(trace) for filming in found)

    if known:
        turn = known.turn(known.paths(setup)[0])
        launch = (np.array([turn]), complex(known.roll.vx, known.roll.vy) / turn)
        found = _polished([replace(known, trace=trace, error=1.0)], setup, twist)
        for hitting in (0, tried) if is_open() else ():
            guesses = _guesses(trace, known.is_flipped, setup, launch, hitting)
            found += _polished(guesses, setup, twist)
    for is_flipped in (True, False) if is_open() else ():
        launch = _by_gravity(trace, is_flipped, setup)
        found += _polished(_guesses(trace, is_flipped, setup, launch, tried), setup, twist)
    return min(found, key=lambda filming: filming.cost(setup))


def opening_of(trace: Trace) -> Trace:
    """Return it until shortly after its first hit. Wrong materials still come close to that."""
    kept = trace.times < _first_hit(trace) + _AFTER_A_HIT
    return replace(trace, times=trace.times[kept], points=trace.points[kept])


def _first_hit(trace: Trace) -> float:
    times, _, pulls = _motion(trace)
    is_inside = (times > _WINDOW) & (times < times[-1] - _WINDOW)  # The ends are noisier.
    jolts = abs(pulls - _median(pulls))
    is_hit = is_inside & (jolts > max(jolts.max() / 2, _HIT * np.median(jolts)))
    return float(times[is_hit].min(initial=math.inf))


def _polished(guesses: Iterable[Filming], setup: Setup, usual_twist: float) -> list[Filming]:
    rough, finer = setup._replace(step=STEP), setup._replace(step=STEP / 4)
    best = sorted(guesses, key=lambda guess: guess.cost(rough))[:_POLISHED]
    return [replace(guess, usual_twist=usual_twist).polished(finer) for guess in best]


def _by_gravity(trace: Trace, is_flipped: bool, setup: Setup) -> tuple[_Path, complex]:
    """Return the camera's likely turns, and the first velocity as it sees that."""
    times, velocities, pulls = _motion(replace(trace, points=_upright(trace, is_flipped)))
    turn = cmath.phase(complex(*setup.gravity()[:2])) - cmath.phase(_median(pulls))
    return np.exp(1j * (_TURNS + turn)), velocities[1] - _median(pulls) * times[1]


def _guesses(
    trace: Trace, is_flipped: bool, setup: Setup, launch: tuple[_Path, complex], hitting: int
) -> Iterator[Filming]:
    """The path must lie on the floor, and turn most sharply at a wall."""
    points, (times, _, pulls) = _upright(trace, is_flipped), _motion(trace)
    sharpest = np.interp(times[abs(pulls - _median(pulls)).argmax()], trace.times, points)
    some = np.append(points[:: max(len(points) // _POINTS, 1)], sharpest) - points[0]
    (turns, velocity), (spots, clearance) = launch, _clearances(setup.board)
    starts, cell = spots[clearance > -1], abs(spots[0, 1] - spots[0, 0])
    faults, roomiest = [], []
    for turn in turns:
        cells = (starts[:, None] + some * turn - spots[0, 0]) / cell
        rows, columns = cells.imag.round().astype(int), cells.real.round().astype(int)
        room = clearance[rows.clip(0, len(spots) - 1), columns.clip(0, spots.shape[1] - 1)]
        faults.append(np.maximum(-room.min(axis=1), 0) + abs(room[:, -1]))
        roomiest.append(room.min(axis=1).argmax())  # for a roll that hits nothing
    # With several turns, many are about as good. Every few are taken, to spread over the board.
    every = 1 + len(turns) // 3
    likeliest = np.argsort(faults, axis=None, kind="stable")[: every * hitting : every]
    at_walls = zip(*np.unravel_index(likeliest, np.shape(faults)), strict=True)
    for k, n in (*enumerate(roomiest), *at_walls):
        turned = velocity * turns[k]
        roll = Circumstances(starts[n].real, starts[n].imag, turned.real, turned.imag)
        yield Filming(trace, is_flipped, roll, roll)


def _upright(trace: Trace, is_flipped: bool) -> _Path:
    return trace.points.conj() if is_flipped else trace.points


def _motion(trace: Trace) -> tuple[_Floats, _Path, _Path]:
    """Return even times, with the velocity and the acceleration at each."""
    times = np.arange(0, trace.times[-1], _WINDOW / 4)
    velocities = _rate(times, trace.times, trace.points)
    return times, velocities, _rate(times, times, velocities)


def _median(values: _Path) -> complex:
    return complex(np.median(values.real), np.median(values.imag))


def _rate(at: _Floats, times: _Floats, values: _Path) -> _Path:
    before, after = (np.clip(at + side * _WINDOW / 2, 0, times[-1]) for side in (-1, 1))
    change = np.interp(after, times, values) - np.interp(before, times, values)
    return np.asarray(change / (after - before), complex)


@lru_cache(maxsize=8)
def _clearances(board: Board) -> tuple[_Path, _Floats]:
    """Return a grid of spots, and the room that a marble has at each, which may be negative."""
    space = free_space(board)
    left, top, right, bottom = space.envelope.buffer(board.marble.diameter).bounds
    cell = math.hypot(right - left, bottom - top) / _CELLS_ACROSS
    x, y = np.meshgrid(np.arange(left, right, cell), np.arange(top, bottom, cell))
    distances = shapely.distance(space.simplify(cell / 8).boundary, shapely.points(x, y))
    return x + 1j * y, np.where(shapely.contains_xy(space, x, y), distances, -distances)
