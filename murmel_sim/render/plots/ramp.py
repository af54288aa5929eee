"""Why a ramp holds: how marbles came in, and their tracks over its pocket."""

import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Circle, PathPatch

from murmel_sim.board.geometry import floor_around_posts
from murmel_sim.board.layout import by_name
from murmel_sim.board.primitives import Pocket
from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import XY, Box, polygons, text_style
from murmel_sim.common.drawing.figures import new_figure
from murmel_sim.common.files.wording import shortened
from murmel_sim.common.stats.intervals import percent
from murmel_sim.render import palette
from murmel_sim.render.wording import ending_label, ramp_lesson, ramp_title
from murmel_sim.study.ramp_sample import RampSample

_MOST_TRACKS = 150  # More would hide each other.


class EndingGroup(NamedTuple):
    """The flights with one outcome and cause. The symbol shows the outcome."""

    label: str
    color: str
    symbol: str
    flights: list[int]


def endings_of(sample: RampSample) -> Iterator[EndingGroup]:
    for (outcome, cause), share in sample.shares.items():
        met = sample.encounters.items()
        flights = [number for number, e in met if (e.outcome, e.cause) == (outcome, cause)]
        label = f"{percent(share.value)}% {ending_label(outcome, cause)}"
        yield EndingGroup(
            label, palette.ending_color(outcome, cause), palette.OUTCOME_SYMBOLS[outcome], flights
        )


def surroundings(sample: RampSample) -> tuple[Pocket, Box, list[list[XY]]]:
    """Return the pocket, the square around it that is shown, and the floor's outlines in that."""
    board = sample.board
    pocket = by_name(board, Pocket)[sample.place]
    (x, y), half = pocket.at, pocket.radius + 1.2 * board.marble.diameter
    box = (x - half, y - half, x + half, y + half)
    floor = floor_around_posts(board).intersection(shapely.box(*box).buffer(1))
    rings = shapely.get_rings(shapely.get_parts(floor))
    return pocket, box, [[(x, y) for x, y in ring.coords] for ring in rings]


def plot_ramp(sample: RampSample, ax: Axes | None = None) -> Axes:
    if ax is None:
        figure = new_figure(figsize=(12, 7.2), facecolor=theme.PANEL, layout="none")
        title = f"What decides at {shortened(sample.place, 40)}"
        figure.text(0.06, 0.935, title, size=19, weight="bold", color=theme.TEXT, **text_style())
        subtitle = shortened(ramp_title(sample), 120)
        figure.text(0.06, 0.895, subtitle, size=10, color=theme.MUTED, **text_style())
        lesson = textwrap.fill(ramp_lesson(sample), 130)
        figure.text(0.06, 0.86, lesson, size=11, color=theme.TEXT, va="top", **text_style())
        ax = figure.add_axes((0.07, 0.2, 0.5, 0.59))
        _draw_tracks(figure.add_axes((0.62, 0.2, 0.36, 0.59)), sample)
    _draw_entries(ax, sample)
    return ax


def _draw_entries(ax: Axes, sample: RampSample) -> None:
    for label, color, symbol, flights in endings_of(sample):
        met = [sample.encounters[number] for number in flights]
        offsets, speeds = [e.offset for e in met], [e.speed for e in met]
        ax.scatter(offsets, speeds, 16, color, marker=symbol, alpha=0.85, lw=0, label=label)
    _style(ax, "Entry offset, mm right of the middle", "Entry speed, mm/s")
    ax.grid(color=theme.FLOOR)
    ax.set_axisbelow(True)
    if sample.encounters:
        place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (-0.02, -0.14), "ncols": 3}
        ax.legend(frameon=False, labelcolor=theme.TEXT, markerscale=1.8, fontsize=10, **place)


def _draw_tracks(ax: Axes, sample: RampSample) -> None:
    pocket, (left, _, right, _), rings = surroundings(sample)
    middle, half = np.array(pocket.at), (right - left) / 2
    floor = polygons([[tuple(point) for point in ring - middle] for ring in rings])
    ax.add_patch(PathPatch(floor, fc=theme.FLOOR, ec=palette.WALL))
    ax.add_patch(Circle((0, 0), pocket.radius, fc=theme.PANEL, ec=palette.RIM))
    shown = set(list(sample.encounters)[:_MOST_TRACKS])
    for ending in endings_of(sample):
        tracks = [sample._tracks[number] - middle for number in ending.flights if number in shown]
        ax.add_collection(LineCollection(tracks, color=ending.color, lw=0.7, alpha=0.55))
    ax.set(xlim=(-half, half), ylim=(half, -half), aspect="equal")
    _style(ax, "Tracks of marbles' centres, from above, in mm", "")


def _style(ax: Axes, across: str, up: str) -> None:
    ax.set_facecolor(theme.SKY)
    ax.set_xlabel(across, color=theme.TEXT)
    ax.set_ylabel(up, color=theme.TEXT)
    ax.tick_params(colors=theme.MUTED, labelsize=9, length=0)
    ax.spines[:].set_visible(False)
