"""Where marbles stop: shares and traffic on the board, and charts beside it."""

import math
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.image import AxesImage
from matplotlib.ticker import NullLocator
from numpy.typing import NDArray

from murmel_sim.board.layout import by_name, ramp_pockets
from murmel_sim.board.primitives import ScoringArea
from murmel_sim.board.values import XY
from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import Canvas
from murmel_sim.common.drawing.charts import MOST_BARS_LABELLED, PERCENT, draw_bars, grouped
from murmel_sim.common.drawing.figures import board_axes, figure_of
from murmel_sim.common.files.wording import counted, shortened
from murmel_sim.common.stats.intervals import interval_text, percent
from murmel_sim.render import palette
from murmel_sim.render.board.drawing import backdrop_of, draw_marble, draw_setting
from murmel_sim.render.board.levers import draw_levers
from murmel_sim.render.plots.badges import BADGE_REACH, PANEL_WIDTH, Badge, SidePanel, draw_badges
from murmel_sim.render.scenes.props import props_of
from murmel_sim.render.wording import headline_shares, sample_title
from murmel_sim.study.game_stops import GameStops
from murmel_sim.study.stops import Stops

# Lightness rises all the way, so the scale reads the same to colour-blind eyes.
_TRAFFIC = LinearSegmentedColormap.from_list(
    "traffic", [theme.FLOOR, "#2f4590", "#2b6fb8", "#38a6cf", "#b5f2ea"]
)
_LEAST_TRAFFIC = 0.002
_LETTERS_ACROSS = 60  # under a chart
_RESTING = palette.marble_color(is_launched=False)


def plot_stops(stops: Stops, ax: Axes | None = None) -> Axes:
    """On given Axes the board alone; otherwise a new figure with the charts too."""
    backdrop = backdrop_of(stops.board)
    if ax is not None:
        draw_stops(Canvas(ax, backdrop), stops)
        return ax
    if isinstance(stops, GameStops):
        return _plot_games(stops)
    ax = board_axes(backdrop, PANEL_WIDTH)
    draw_stops(Canvas(ax, backdrop), stops)
    _draw_charts(panel := SidePanel(figure_of(ax)), stops)
    panel.heading(0.092, "Traffic")
    panel.write(0.22, 0.092, "share in which the marble rolls over a spot", 10, theme.MUTED)
    _draw_scale(panel.axes(0.055, 0.018), next(i for i in ax.images if i.get_cmap() is _TRAFFIC))
    return ax


def _plot_games(stops: GameStops) -> Axes:
    """A board for the launches, and one for the opened ramps."""
    backdrop = backdrop_of(stops.board)
    kinds = {"From Earth": stops.launches, "From opened ramps": stops.opened}
    kinds = {title: some for title, some in kinds.items() if some.flights} or {"From Earth": stops}
    first = board_axes(backdrop, PANEL_WIDTH, boards=len(kinds))
    width = first.get_position().width
    for k, (title, some) in enumerate(kinds.items()):
        ax = figure_of(first).add_axes((k * width, 0, width, 1)) if k else first
        draw_stops(canvas := Canvas(ax, backdrop), some)
        lines = ((title, 10, 62), (counted(some.flights, "flight"), 7, 75))
        for text, size, down in lines:
            at = (canvas.left + 14 * canvas.unit, canvas.top + down * canvas.unit)
            canvas.text(at, text, size, theme.ACCENT, weight="bold", ha="left")
    _draw_charts(panel := SidePanel(figure_of(first)), stops)
    panel.write(0.06, 0.092, "Occupied", 12, _RESTING, weight="bold")
    panel.remark(0.066, "The pink tag under a ramp is the share of all flights")
    panel.remark(0.044, "in which another marble lay there.")
    return first


def draw_stops(canvas: Canvas, stops: Stops) -> dict[str, XY]:
    """The board with its shares. Returns where their badges are."""
    board, shares = stops.board, stops.shares
    floor = draw_setting(canvas, board)
    draw_levers(canvas, board)
    if details := stops._flown:
        _draw_traffic(canvas, details.traffic, details.traffic_box).set_clip_path(floor)
        stages = details.experiment.stages
        for prop in props_of(stages.shapes if stages else (), np.zeros(1)):
            prop.draw(canvas)
    most = max(share.count for share in shares.values()) or 1
    # A ramp where no marble stopped keeps its usual look, so that the others stand out.
    badges = {
        name: Badge(f"{percent(s.value)}%", interval_text(s), s.count / most, not s.count)
        for name, s in shares.items()
        if s.count or (s.total and name in board.milky_way)
    }
    spots = draw_badges(canvas, board, badges)
    _draw_resting(canvas, stops, spots)
    if isinstance(stops, GameStops):
        _draw_occupied(canvas, stops, spots)
    return spots


def _draw_traffic(
    canvas: Canvas, raster: NDArray[np.float64], box: tuple[float, float, float, float]
) -> AxesImage:
    """Each pixel is averaged with its neighbours, to take the stairs out of slanting lanes."""
    kernel = np.outer([1, 2, 1], [1, 2, 1]) / 16
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(raster, 1, "edge"), (3, 3))
    left, top, right, bottom = box
    return canvas.ax.imshow(
        np.maximum((windows * kernel).sum(axis=(2, 3)), _LEAST_TRAFFIC),
        extent=(left, right, bottom, top),
        cmap=_TRAFFIC,
        norm=LogNorm(_LEAST_TRAFFIC, 1),
        interpolation="bilinear",
        zorder=3.5,
    )


def _draw_resting(canvas: Canvas, stops: Stops, badges: Mapping[str, XY]) -> None:
    reach, radius = BADGE_REACH * canvas.unit, stops.board.marble.diameter / 2
    for number, marble in enumerate(stops.resting, 1):
        if marble.place and marble.place in badges and marble.state != "scored":
            # It would hide the figures, so it is a pip on the badge's rim.
            earlier = sum(m.place == marble.place for m in stops.resting[: number - 1])
            (x, y), angle = badges[marble.place], math.radians(125 + 35 * earlier)
            at = (x + reach * math.cos(angle), y + reach * math.sin(angle))
            draw_marble(canvas, at, 5.5 * canvas.unit, _RESTING, str(number))
        else:
            draw_marble(canvas, (marble.x, marble.y), radius, _RESTING, str(number))


def _draw_occupied(canvas: Canvas, stops: GameStops, badges: Mapping[str, XY]) -> None:
    backing = {"boxstyle": "round,pad=0.2", "fc": _RESTING, "ec": "none"}
    for ramp in ramp_pockets(stops.board):
        if (share := stops.occupied[ramp.name]).count:
            reach = BADGE_REACH * canvas.unit if ramp.name in badges else ramp.radius
            at = (ramp.at[0], ramp.at[1] + reach + 3 * canvas.unit)
            text = f"{share.value:.0%}" if share.value >= 0.01 else "<1%"
            canvas.text(at, text, 5.8, theme.SKY, weight="bold", bbox=backing)


def _draw_charts(panel: SidePanel, stops: Stops) -> None:
    panel.heading(0.945, "Where marbles stop", 19)
    panel.remark(0.915, shortened(sample_title(stops), 64))
    panel.remark(0.893, "Ranges and whiskers are 95% intervals.")
    up = 0.852
    for label, share in headline_shares(stops):
        panel.write(0.06, up, label, 10.5, theme.TEXT)
        panel.write(
            0.72, up, f"{percent(share.value)}%", 10.5, theme.TEXT, ha="right", weight="bold"
        )
        panel.write(0.745, up, f"{interval_text(share)}%", 9.5, theme.MUTED)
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
    for title, bars, color in charts if stops.flights else ():
        panel.heading(up - 0.025, title)
        up -= height
        draw_bars(panel.axes(up + 0.055, height - 0.1), bars, color)


def _draw_scale(ax: Axes, traffic: AxesImage) -> None:
    bar = figure_of(ax).colorbar(traffic, ax, orientation="horizontal", format=PERCENT)
    bar.set_ticks([_LEAST_TRAFFIC, 0.01, 0.03, 0.1, 0.3, 1])
    ax.xaxis.set_minor_locator(NullLocator())
    ax.tick_params(colors=theme.MUTED, labelsize=9)
