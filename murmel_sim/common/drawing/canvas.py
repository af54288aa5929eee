"""An Axes to draw on in board millimetres, whose text and strokes scale with the board."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgb
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Circle, PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.solid import Solid

_WIDE_COVERAGE_FONTS = ("Noto Sans CJK SC", "Arial Unicode MS", "Microsoft YaHei", "PingFang SC")
_LETTER_WIDTH = 0.6  # of the font's size, on average

XY = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, right, bottom


@dataclass(frozen=True)
class Backdrop:
    """A board's look: the part of the plane shown, the size of lettering, and how to draw it.

    In 3D it is the ``solid``, with the picture that is ``printed`` on that.
    """

    name: str
    view: Box
    unit: float
    draw: Callable[["Canvas"], None]
    solid: Callable[[], Solid] | None = None
    printed: "Backdrop | None" = None


@cache
def text_style() -> dict[str, Any]:
    """Return matplotlib's text settings: never TeX, and fallback fonts for other scripts."""
    installed = {font.name for font in font_manager.fontManager.ttflist}
    fonts = ["DejaVu Sans", *(f for f in _WIDE_COVERAGE_FONTS if f in installed), "sans-serif"]
    return {"parse_math": False, "usetex": False, "fontfamily": fonts}


def mixed(color: str, other: str, share: float) -> tuple[float, ...]:
    return tuple(a + share * (b - a) for a, b in zip(to_rgb(color), to_rgb(other), strict=True))


class Canvas:
    """Positions and radii are in mm. Text sizes and stroke widths are in units."""

    def __init__(self, ax: Axes, backdrop: Backdrop) -> None:
        self.ax = ax
        self.unit = backdrop.unit
        self.view = self.left, self.top, self.right, self.bottom = backdrop.view
        ax.set_xlim(self.left, self.right)
        ax.set_ylim(self.bottom, self.top)
        ax.set_aspect("equal")
        ax.set_autoscale_on(False)
        ax.set_axis_off()

    def text_box(self, text: str, size: float) -> XY:
        """About how wide and high the text is, in mm."""
        return (len(text) * _LETTER_WIDTH * size * self.unit, 1.2 * size * self.unit)

    def text(self, at: XY, text: str, size: float, color: Any = theme.TEXT, **style: Any) -> Text:
        style = {"ha": "center", "va": "center_baseline", "zorder": 9, **text_style(), **style}
        artist = _ScaledText(*at, text, color=color, **style)
        artist.millimetres = size * self.unit
        self.ax.add_artist(artist)
        return artist

    def shape(
        self, path: Path, fill: Any = "none", edge: Any = "none", width: float = 0, **style: Any
    ) -> PathPatch:
        style = {"joinstyle": "round", "capstyle": "round"} | style
        patch = _ScaledPatch(path, facecolor=fill, edgecolor=edge, **style)
        patch.millimetres = width * self.unit
        self.ax.add_artist(patch)
        return patch

    def circle(self, at: XY, radius: float, fill: Any = "none", **style: Any) -> PathPatch:
        return self.shape(Path.circle(at, radius), fill, **style)

    def line(self, points: Any, color: Any, width: float, **style: Any) -> PathPatch:
        return self.shape(Path(np.asarray(points)), edge=color, width=width, **style)

    def symbol(self, at: XY, shape: str, size: float, fill: Any, **style: Any) -> PathPatch:
        """Draw one of matplotlib's markers, so that it looks ``size`` mm across."""
        marker = MarkerStyle(shape)
        size *= {"*": 1.35, "s": 0.85, "D": 0.8}.get(shape, 1)
        placed = marker.get_transform() + Affine2D().scale(size, -size).translate(*at)
        return self.shape(marker.get_path().transformed(placed), fill, **style)

    def glow(self, at: XY, radius: float, color: str, strength: float, zorder: float) -> None:
        for share in np.linspace(1, 0.3, 12):
            self.circle(at, radius * share, color, alpha=strength / 12, zorder=zorder)

    def disc_clip(self, at: XY, radius: float) -> Circle:
        return Circle(at, radius, transform=self.ax.transData)


def polygons(rings: Iterable[Sequence[XY]]) -> Path:
    return Path.make_compound_path(*(Path([*ring, ring[0]], closed=True) for ring in rings))


def _points_per_mm(artist: Any) -> float:
    return float(abs(artist.axes.transData.get_matrix()[0, 0]) * 72 / artist.figure.dpi)


class _ScaledText(Text):
    millimetres = 1.0

    def draw(self, renderer: RendererBase) -> None:
        self.set_fontsize(max(self.millimetres * _points_per_mm(self), 1.0))
        super().draw(renderer)


class _ScaledPatch(PathPatch):
    millimetres = 0.0

    def draw(self, renderer: RendererBase) -> None:
        self.set_linewidth(self.millimetres * _points_per_mm(self))
        super().draw(renderer)
