"""A disc that rises out of the board and sinks again, in a scene."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import XY, Canvas, polygons

ARROW = [(-0.55, -0.35), (0, 0.05), (0.55, -0.35), (0.55, 0.1), (0, 0.6), (-0.55, 0.1)]
# In its radii, as in web/flat_view.js: when it is fully up, and for each mm per mm that it leans.
_GROWTH, _SHADOW, _SPIKE = 0.12, 0.3, 19


@dataclass(frozen=True, eq=False)
class Riser:
    """With a ``heading``, it has an arrow. A spike on its edge shows its lean.

    A row of its ``track`` has its height, from 0, where it is not seen, to 1, and its lean: the mm
    by which its top falls with each mm of x and of y.
    """

    at: XY
    radius: float
    color: str
    heading: float | None
    times: NDArray[np.float64]
    track: NDArray[np.float64]

    def state_at(self, time: float) -> tuple[float, ...]:
        return tuple(float(np.interp(time, self.times, column)) for column in self.track.T)

    def draw(self, canvas: Canvas, time: float) -> None:
        """The higher it is, the larger and brighter it looks, and the longer is its shadow."""
        height, right, down = self.state_at(time)
        if not height:
            return
        (x, y), radius = self.at, self.radius * (1 + _GROWTH * height)
        aside, alpha = _SHADOW * self.radius * height, min(1, 1.5 * height)
        canvas.circle((x + aside, y + aside), radius, "black", alpha=0.55 * alpha, zorder=7)
        if lean := math.hypot(right, down):
            spike = polygons([[(0.9, -0.4), (1 + _SPIKE * lean, 0), (0.9, 0.4)]])
            placed = Affine2D().scale(radius).rotate(math.atan2(down, right)).translate(x, y)
            canvas.shape(spike.transformed(placed), theme.GOLD, alpha=alpha, zorder=7)
        width = 0.08 * radius / canvas.unit
        canvas.circle(self.at, radius, self.color, edge="white", width=width, alpha=alpha, zorder=7)
        if self.heading is not None:
            placed = Affine2D().scale(radius).rotate_deg(-self.heading).translate(x, y)
            canvas.shape(polygons([ARROW]).transformed(placed), theme.SKY, alpha=alpha, zorder=7)

    def data(self) -> dict[str, Any]:
        """As web/player.js takes it."""
        track = self.track.round(4).tolist()
        look = {key: vars(self)[key] for key in ("at", "radius", "color", "heading")}
        return look | {"times": self.times.round(4).tolist(), "track": track}
