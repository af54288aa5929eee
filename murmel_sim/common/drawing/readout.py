"""A number that changes during a scene."""

from bisect import bisect_right
from dataclasses import dataclass

from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import Canvas


@dataclass(frozen=True, eq=False)
class Readout:
    """Each of its ``values`` is shown from that one of its ``times`` on. ``size`` is in mm."""

    x: float
    y: float
    size: float
    color: str
    times: list[float]
    values: list[int]

    def value_at(self, time: float) -> int:
        return self.values[max(bisect_right(self.times, time) - 1, 0)]

    def draw(self, canvas: Canvas, time: float) -> None:
        box = {"boxstyle": "round,pad=0.2", "fc": theme.SKY, "ec": self.color}
        at, text, size = (self.x, self.y), str(self.value_at(time)), self.size / canvas.unit
        canvas.text(at, text, size, self.color, weight="bold", bbox=box, zorder=12)
