"""Each goal's bounds, with the figures before and after tuning."""

import math
from functools import partial

from matplotlib.axes import Axes
from matplotlib.patches import PathPatch

from murmel_sim.board.geometry import geometry_of
from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import polygons
from murmel_sim.common.stats.intervals import Share
from murmel_sim.render import palette
from murmel_sim.render.plots.panels import plot_panels, scale
from murmel_sim.study.calibration.trace_fit import Overlay
from murmel_sim.study.measures import Estimate
from murmel_sim.study.tuning.conflicts import Trade
from murmel_sim.study.tuning.tune import Tuning, Verdict


def plot_tuning(tuning: Tuning, ax: Axes | None = None) -> Axes:
    met = sum(verdict.met for verdict in tuning.verdicts)
    before, after = tuning.builds_before, tuning.builds
    heading = (
        f"{tuning.board.name}: {met} of {len(tuning.verdicts)} goals met",
        f"Judged on {tuning._sample}. The goal is shaded; whiskers are 95% intervals.",
    )
    panels = {
        f"{number}. {verdict.goal}": partial(_draw_verdict, verdict)
        for number, verdict in enumerate(tuning.verdicts, 1)
    }
    if after.total:
        title = f"Builds that meet the goals: {after.count} of {after.total}"
        panels[title] = partial(_draw_builds, before, after)
    trades = {
        f"Conflict {number}: {trade.goals[0].measure.name} against {trade.goals[1].measure.name}": (
            partial(_draw_trade, tuning, trade)
        )
        for number, trade in enumerate(tuning._trades, 1)
    }
    traces = {
        f"{number}. {overlay.filming.trace.name}": partial(_draw_overlay, overlay)
        for number, overlay in enumerate(tuning._overlays, 1)
    }
    return plot_panels(heading, panels, (4.4, 1.35), ax, {**traces, **trades})


def shade_goal(
    ax: Axes, low: float, high: float, in_percent: bool, is_upright: bool = False
) -> None:
    """Shade the goal on the x axis, or on the upright one, and widen the view to its ends."""
    ends = [*(ax.get_ylim() if is_upright else ax.get_xlim()), *filter(math.isfinite, (low, high))]
    spare = 0.08 * (max(ends) - min(ends))
    left, right = min(ends) - spare, max(ends) + spare
    if in_percent:
        left, right = max(left, -spare / 3), min(right, 1 + spare / 3)
    shade = ax.axhspan if is_upright else ax.axvspan
    shade(max(low, left), min(high, right), color=theme.COLORS["green"], alpha=0.2, lw=0, zorder=0)
    (ax.set_ylim if is_upright else ax.set_xlim)(left, right)


def _draw_overlay(overlay: Overlay, ax: Axes) -> None:
    simulated, filmed = overlay.filming.paths(overlay.setup)
    floor = polygons(geometry_of(overlay.setup.board).outlines)
    ax.add_artist(PathPatch(floor, facecolor=theme.FLOOR, edgecolor=palette.WALL, alpha=0.6))
    ax.plot(filmed.real, filmed.imag, ".", color=theme.TEXT, ms=3, label="filmed")
    ax.plot(simulated.real, simulated.imag, color=theme.PINK, lw=1.2, label="simulated")
    ax.margins(0.15)
    ax.set_aspect("equal", "datalim")
    ax.invert_yaxis()
    ax.grid(visible=False)
    scale(ax.xaxis, False, "mm")
    _add_legend(ax)


def _add_legend(ax: Axes) -> None:
    ax.legend(facecolor=theme.PANEL, edgecolor=theme.FLOOR, labelcolor=theme.TEXT, fontsize=9)


def _draw_trade(tuning: Tuning, trade: Trade, ax: Axes) -> None:
    """Draw every board of the search by two goals. Both are met where the two bands cross."""
    x, y = (next(v for v in tuning.verdicts if v._goal == goal) for goal in trade.goals)
    ax.plot(*trade.figures.T, ".", color=theme.MUTED, alpha=0.5, label="boards tried")
    ax.plot(*trade.front().T, "o-", color=theme.ACCENT, ms=4, label="the best trades")
    ax.plot(x.before.value, y.before.value, "s", color=theme.TEXT, ms=8, label="before")
    ax.plot(x.after.value, y.after.value, "*", color=theme.PINK, ms=15, label="after")
    for verdict, axis in ((x, ax.xaxis), (y, ax.yaxis)):
        in_percent = verdict._goal.measure.shows_percent(verdict.before, verdict.after)
        shade_goal(ax, verdict.low, verdict.high, in_percent, is_upright=axis is ax.yaxis)
        scale(axis, in_percent, verdict._goal.label)
    _add_legend(ax)


def _draw_verdict(verdict: Verdict, ax: Axes) -> None:
    in_percent = verdict._goal.measure.shows_percent(verdict.before, verdict.after)
    _draw_figures(verdict.before, verdict.after, verdict.met, ax)
    shade_goal(ax, verdict.low, verdict.high, in_percent)
    scale(ax.xaxis, in_percent)


def _draw_builds(before: Share, after: Share, ax: Axes) -> None:
    _draw_figures(before, after, True, ax)
    ax.set_xlim(-0.03, 1.03)
    scale(ax.xaxis, True)


def _draw_figures(before: Estimate, after: Estimate, is_met: bool, ax: Axes) -> None:
    colors = (theme.ACCENT if is_met else theme.PINK, theme.MUTED)
    for row, (figure, color) in enumerate(zip((after, before), colors, strict=True)):
        if not math.isnan(figure.value):
            ax.plot([figure.low, figure.high], [row, row], color=color, lw=2)
            ax.plot(figure.value, row, "o", color=color)
    ax.set_yticks([1, 0], ["before", "after" if is_met else "UNMET"])
    ax.set_ylim(-0.7, 1.7)
    ax.grid(axis="y", visible=False)
