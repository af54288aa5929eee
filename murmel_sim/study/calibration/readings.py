"""Materials from lengths that were read off a ruler: a drop's rebound, and a rebound's shift."""

import math
from dataclasses import dataclass
from statistics import fmean, stdev

import numpy as np

from murmel_sim.board.board import Board, load_board
from murmel_sim.common.files.problems import InputError
from murmel_sim.physics.experiment import record_flight
from murmel_sim.physics.placing import plan_flights

_BIAS = 1.5  # mm by which all heights may be misread alike
_SLOPPINESS = 1.5  # mm of scatter in shifts that a hand and a ruler may add
_MODEL_ERROR = 0.1  # of the shifts, as they also rest on the wall's bounce and friction
_TRIED_ROUGHNESS, _ROLLS = 2.0, 400
_HALF_WIDTH = 1000.0  # mm


@dataclass(frozen=True)
class Rebounds:
    """The heights to which a marble rose from the floor, after it was let go at ``drop``."""

    drop: float
    lengths: tuple[float, ...]
    path, noun = "floor.bounce", "drop"

    def estimate(self, board: Board) -> tuple[float, float]:
        """Return the value and its 95% margin. A height goes with the square of a speed."""
        from scipy.special import stdtrit

        bounces, count = [math.sqrt(mm / self.drop) for mm in self.lengths], len(self.lengths)
        chance = stdtrit(count - 1, 0.975) * stdev(bounces) / math.sqrt(count)
        bias = math.sqrt((fmean(self.lengths) + _BIAS) / self.drop) - math.sqrt(
            fmean(self.lengths) / self.drop
        )
        return fmean(bounces), math.hypot(chance, bias)


@dataclass(frozen=True)
class Shifts:
    """How far along a level wall a marble's second hit was from its first, after a ``run_up``."""

    run_up: float
    tilt: float
    lengths: tuple[float, ...]
    path, noun = "wall.roughness", "roll"

    def estimate(self, board: Board) -> tuple[float, float]:
        """Return the value and its 95% margin. A wall that is not level only moves their mean."""
        from scipy.special import chdtri

        freedom, scatter = len(self.lengths) - 1, stdev(self.lengths)
        least, most = (scatter * math.sqrt(freedom / chdtri(freedom, p)) for p in (0.025, 0.975))
        low, middle = (
            math.sqrt(max(mm**2 - share * _SLOPPINESS**2, 0))
            for mm, share in ((least, 1), (scatter, 0.5))
        )
        per_degree = self._simulated_scatter(board) / _TRIED_ROUGHNESS
        margin = math.hypot(max(most - middle, middle - low), _MODEL_ERROR * middle)
        return middle / per_degree, margin / per_degree

    def _simulated_scatter(self, board: Board) -> float:
        """The wall's turns are small, so the scatter is in proportion to them."""
        radius, far = board.marble.diameter / 2, _HALF_WIDTH
        top, wall = -4 * radius, self.run_up + radius
        table = {
            **board._file.model_dump(include={"marble", "floor"}),
            "wall": board.wall.model_dump() | {"roughness": _TRIED_ROUGHNESS},
            "tilt": self.tilt,
            "hand": {"speed": 0, "speed_spread": 0},
            "earth": {"hand": {"at": [0, 0]}},
            "milky_way": {"unused": {"at": [far / 2, 2 * top], "points": 0, "length": 1}},
            "fields": {"table": [[-far, top], [far, top], [far, wall], [-far, wall]]},
        }
        rolls, shifts = plan_flights(load_board(table), None, None, seed=0, duration=6), []
        for number in range(_ROLLS):
            x, y = record_flight(rolls, number).frames[:, 0, :2].T
            (turns,) = np.nonzero((np.diff(y)[:-1] > 0) & (np.diff(y)[1:] < 0))
            shifts += [x[turns[1] + 1] - x[turns[0] + 1]] if len(turns) > 1 else []
        if len(shifts) < _ROLLS / 2 or np.std(shifts) < _SLOPPINESS:
            raise InputError("with this wall.bounce, tilt and run_up, a marble hardly rebounds")
        return float(np.std(shifts))


Readings = Rebounds | Shifts
