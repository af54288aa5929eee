"""A disc that rises out of the board and sinks again, in a scene."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import XY, Canvas, polygons

ARROW = [(-0.55, -0.35), (0, 0.05), (0.55, -0.35), (0.55, 0.1), (0, 0.6), (-0.55, 0.1)]
# When it is fully up, as shares of its radius. web/player.js has the same.
_GROWTH, _SHADOW = 0.12, 0.3


@dataclass(frozen=True, eq=False)
class Riser:
    """``heights`` run from 0, where it is not seen, to 1. With a ``heading``, it has an arrow."""

    at: XY
    radius: float
    color: str
    heading: float | None
    times: NDArray[np.float64]
    heights: NDArray[np.float64]

    def height_at(self, time: float) -> float:
        return float(np.interp(time, self.times, self.heights))

    def draw(self, canvas: Canvas, time: float) -> None:
        """The higher it is, the larger and brighter it looks, and the longer is its shadow."""
        if not (height := self.height_at(time)):
            return
        (x, y), radius = self.at, self.radius * (1 + _GROWTH * height)
        aside, alpha = _SHADOW * self.radius * height, min(1, 1.5 * height)
        canvas.circle((x + aside, y + aside), radius, "black", alpha=0.55 * alpha, zorder=7)
        width = 0.08 * radius / canvas.unit
        canvas.circle(self.at, radius, self.color, edge="white", width=width, alpha=alpha, zorder=7)
        if self.heading is not None:
            placed = Affine2D().scale(radius).rotate_deg(-self.heading).translate(x, y)
            canvas.shape(polygons([ARROW]).transformed(placed), theme.SKY, alpha=alpha, zorder=7)

    def data(self) -> dict[str, Any]:
        """As web/player.js takes it."""
        track = self.heights[:, None].round(3).tolist()
        look = {key: vars(self)[key] for key in ("at", "radius", "color", "heading")}
        return look | {"times": self.times.round(4).tolist(), "track": track}
