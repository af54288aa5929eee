"""A rigid shape that moves freely, in a picture or a scene."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from murmel_sim.common.drawing.canvas import Canvas, polygons


@dataclass(frozen=True, eq=False)
class Prop:
    """A convex ``outline``, whose ``track`` has x, y and degrees at each of its ``times``.

    It is seen from ``appears`` until ``vanishes``. In 3D it fills the ``heights``, which are shares
    of the walls'.
    """

    outline: NDArray[np.float64]
    color: str
    times: NDArray[np.float64]
    track: NDArray[np.float64]
    appears: float = -1.0
    vanishes: float | None = None
    heights: tuple[float, float] = (0.0, 1.05)

    def pose_at(self, time: float) -> tuple[float, ...] | None:
        if time < self.appears or (self.vanishes is not None and time >= self.vanishes):
            return None
        return tuple(float(np.interp(time, self.times, column)) for column in self.track.T)

    def draw(self, canvas: Canvas, time: float = 0.0) -> None:
        if pose := self.pose_at(time):
            placing = Affine2D().rotate_deg(pose[2]).translate(*pose[:2])
            outline = polygons([self.outline.tolist()]).transformed(placing)
            canvas.shape(outline, self.color, zorder=9.8)

    def data(self) -> dict[str, Any]:
        """As web/player.js takes it."""
        digits = {"outline": 2, "times": 4, "track": 2}
        return vars(self) | {key: vars(self)[key].round(n).tolist() for key, n in digits.items()}
