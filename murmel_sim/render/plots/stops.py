"""Where marbles stop: shares and traffic on the board, and charts beside it."""

import math
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.ticker import NullLocator
from numpy.typing import NDArray

from murmel_sim.board.layout import by_name, ramp_pockets
from murmel_sim.board.primitives import ScoringArea
from murmel_sim.board.values import XY
from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import Canvas, mixed, text_style
from murmel_sim.common.drawing.charts import MOST_BARS_LABELLED, PERCENT, draw_bars, grouped
from murmel_sim.common.files.wording import shortened
from murmel_sim.common.stats.intervals import Share, interval_text, percent
from murmel_sim.render import palette
from murmel_sim.render.board.drawing import (
    SHORT_NAME,
    draw_marble,
    draw_ramps_and_planets,
    draw_setting,
)
from murmel_sim.render.board.free_spots import room_around
from murmel_sim.render.board.levers import draw_levers
from murmel_sim.render.wording import headline_shares, sample_title
from murmel_sim.study.stops import Stops

CHARTS_WIDTH = 5.6  # inches

# Lightness rises all the way, so the scale reads the same to colour-blind eyes.
_TRAFFIC = LinearSegmentedColormap.from_list(
    "traffic", [theme.FLOOR, "#2f4590", "#2b6fb8", "#38a6cf", "#b5f2ea"]
)
_BADGE_RADIUS = 16.5
_THICKEST_RIM = 4.2
_LEAST_TRAFFIC = 0.002
_LETTERS_ACROSS = 60  # under a chart


def draw_stops(canvas: Canvas, stops: Stops) -> AxesImage:
    """The board with its shares. Returns the traffic image, for a colour bar."""
    board, unit = stops.board, canvas.unit
    floor = draw_setting(canvas, board)
    draw_levers(canvas, board)
    left, top, right, bottom = stops._details.traffic_box
    traffic = canvas.ax.imshow(
        np.maximum(_smoothed(stops._details.traffic), _LEAST_TRAFFIC),
        extent=(left, right, bottom, top),
        cmap=_TRAFFIC,
        norm=LogNorm(_LEAST_TRAFFIC, 1),
        interpolation="bilinear",
        zorder=3.5,
    )
    traffic.set_clip_path(floor)

    shares = stops.shares
    most = max(share.value for share in shares.values()) or 1.0
    # A ramp where no marble stopped keeps its usual look, so that the others stand out.
    pockets = {pocket.name: pocket for pocket in ramp_pockets(board)}
    badges = {name: pocket.at for name, pocket in pockets.items() if shares[name].count}
    for name, area in by_name(board, ScoringArea).items():
        # Clear of the points, however short the compartment is.
        badges[name] = area.point(min(0, area.length / 2 - 27 * unit))
    largest = (_BADGE_RADIUS + _THICKEST_RIM) * unit
    scales = {
        n: min(1, room_around(at, badges.values()) / (2 * largest)) for n, at in badges.items()
    }
    rims = {name: 0.7 + (_THICKEST_RIM - 0.7) * shares[name].value / most for name in badges}
    covered = {name: (_BADGE_RADIUS + rims[name]) * unit * scales[name] for name in badges}
    draw_ramps_and_planets(canvas, board, covered)
    for name, at in badges.items():
        color = pockets[name].color if name in pockets else None
        label = name if len(name) <= SHORT_NAME else ""
        _draw_badge(canvas, at, label, color, shares[name], rims[name], scales[name])

    radius = board.marble.diameter / 2
    color = palette.marble_color(is_launched=False)
    for number, marble in enumerate(stops.resting, 1):
        if marble.place in badges and marble.state != "scored":
            # It would hide the figures, so it is a pip on the badge's rim.
            earlier = sum(m.place == marble.place for m in stops.resting[: number - 1])
            (x, y), angle = badges[marble.place], math.radians(125 + 35 * earlier)
            at = (x + largest * math.cos(angle), y + largest * math.sin(angle))
            draw_marble(canvas, at, 5.5 * unit, color, str(number))
        else:
            draw_marble(canvas, (marble.x, marble.y), radius, color, str(number))
    return traffic


def _smoothed(raster: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each pixel averaged with its neighbours, to take the stairs out of slanting lanes."""
    kernel = np.outer([1, 2, 1], [1, 2, 1]) / 16
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(raster, 1, "edge"), (3, 3))
    return np.asarray((windows * kernel).sum(axis=(2, 3)))


def _draw_badge(
    canvas: Canvas, at: XY, name: str, color: str | None, share: Share, rim: float, scale: float
) -> None:
    """A share and its interval in a disc, whose rim is thicker where more marbles stop."""
    (x, y), unit = at, canvas.unit * scale
    rim *= scale
    paint = palette.COLORS[color] if color else theme.VIOLET
    edge = paint if share.count else mixed(paint, theme.SKY, 0.45)
    radius = _BADGE_RADIUS * unit + rim * canvas.unit / 2
    canvas.circle(at, radius, theme.SKY, edge=edge, width=rim, zorder=7)
    if color:
        size = 5.6 * scale
        left = x - canvas.text_box(name, size)[0] / 2 - 0.8 * unit
        canvas.symbol((left, y - 9 * unit), palette.SYMBOLS[color], 4.2 * unit, paint, zorder=8)
        canvas.text((x + 2.8 * unit, y - 9 * unit), name, size, theme.MUTED)
    else:
        y -= 2.5 * unit
    ink = theme.TEXT if share.count else theme.MUTED
    value = f"{percent(share.value)}%"
    canvas.text((x, y), value, min(7.8, 37 / len(value)) * scale, ink, weight="bold")
    span = interval_text(share)
    canvas.text((x, y + 8.3 * unit), span, min(4.9, 44 / len(span)) * scale, theme.MUTED)


def draw_charts(figure: Figure, stops: Stops, traffic: AxesImage) -> None:
    """Fill the figure's right part, which is CHARTS_WIDTH wide."""
    width = CHARTS_WIDTH / figure.get_figwidth()

    def x(share: float) -> float:
        return 1 - width + share * width

    def write(across: float, up: float, text: str, size: float, color: str, **style: Any) -> None:
        figure.text(x(across), up, text, size=size, color=color, **text_style(), **style)

    write(0.06, 0.945, "Where marbles stop", 19, theme.TEXT, weight="bold")
    write(0.06, 0.915, shortened(sample_title(stops), 64), 10, theme.MUTED)
    write(0.06, 0.893, "Ranges and whiskers are 95% intervals.", 10, theme.MUTED)
    up = 0.852
    for label, share in headline_shares(stops):
        write(0.06, up, label, 10.5, theme.TEXT)
        write(0.72, up, f"{percent(share.value)}%", 10.5, theme.TEXT, ha="right", weight="bold")
        write(0.745, up, f"{interval_text(share)}%", 9.5, theme.MUTED)
        up -= 0.0255

    parts, shares = by_name(stops.board, ScoringArea), stops.shares
    letters = _LETTERS_ACROSS // min(max(len(parts), 3), MOST_BARS_LABELLED)
    compartments = [
        (f"{shortened(name, letters)}\n{parts[name].points} pt", shares[name])
        for name in sorted(parts, key=lambda name: parts[name].at[0])
    ]
    charts = [("Compartments of the Milky Way", compartments, theme.VIOLET)]
    if stops.board.ramps:
        carried = grouped(stops.carried_over, stops.carried_over_at_least)
        charts.append(("Empty ramps carried over", list(carried.items()), theme.ACCENT))
    height = (up - 0.115) / len(charts)
    for title, bars, color in charts:
        write(0.06, up - 0.025, title, 12, theme.TEXT, weight="bold")
        up -= height
        draw_bars(figure.add_axes((x(0.14), up + 0.055, 0.8 * width, height - 0.1)), bars, color)

    write(0.06, 0.092, "Traffic", 12, theme.TEXT, weight="bold")
    write(0.22, 0.092, "share in which the marble rolls over a spot", 10, theme.MUTED)
    ax = figure.add_axes((x(0.14), 0.055, 0.8 * width, 0.018))
    bar = figure.colorbar(traffic, ax, orientation="horizontal", format=PERCENT)
    bar.set_ticks([_LEAST_TRAFFIC, 0.01, 0.03, 0.1, 0.3, 1])
    ax.xaxis.set_minor_locator(NullLocator())
    ax.tick_params(colors=theme.MUTED, labelsize=9)
