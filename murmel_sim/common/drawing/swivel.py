"""Bars that turn about a hinge, in a picture or a scene."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import XY, Canvas


@dataclass(frozen=True, eq=False)
class Swivel:
    """``arms`` are the bars' ends, from the hinge, at angle 0. It turns evenly between keyframes.

    Angles are in degrees, and turn +x towards +y.
    """

    at: XY
    arms: tuple[XY, ...]
    thickness: float
    color: str
    times: NDArray[np.float64]
    angles: NDArray[np.float64]

    def angle_at(self, time: float) -> float:
        return float(np.interp(time, self.times, self.angles))

    def draw(self, canvas: Canvas, time: float = 0.0) -> None:
        bars = Path.make_compound_path(*(Path([(0, 0), arm]) for arm in self.arms))
        placed = bars.transformed(Affine2D().rotate_deg(self.angle_at(time)).translate(*self.at))
        width = self.thickness / canvas.unit
        canvas.shape(placed, edge=self.color, width=width, zorder=9.8)
        hinge = 0.6 * self.thickness
        canvas.circle(self.at, hinge, theme.SKY, edge=self.color, width=width / 2, zorder=9.8)

    def data(self) -> dict[str, Any]:
        """As web/player.js takes it."""
        track = self.angles[:, None].round(2).tolist()
        look = {key: vars(self)[key] for key in ("at", "arms", "thickness", "color")}
        return look | {"times": self.times.round(4).tolist(), "track": track}
