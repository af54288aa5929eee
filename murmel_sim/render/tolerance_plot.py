"""Tornado plots: how far each build error moves each measure."""

import math
from functools import partial

from matplotlib.axes import Axes

from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import text_style
from murmel_sim.common.files.wording import shortened
from murmel_sim.render.panels import plot_panels, scale
from murmel_sim.render.tuning_plot import shade_goal
from murmel_sim.study.tolerance import Tolerance

_TOO_LOW, _TOO_HIGH = theme.COLORS["blue"], theme.COLORS["red"]


def plot_tolerance(result: Tolerance, ax: Axes | None = None) -> Axes:
    built = result.meeting_goals
    verdict = (
        f"{built.count} of {built.total} built boards meet the goals"
        if built.total
        else "build errors"
    )
    goal = " The goal is shaded." if result._goals else ""
    heading = (
        f"{result.board.name}: {verdict}",
        f"{result._sample}, seed {result.seed}. Blue, above: too low. Orange: too high. "
        f"Dotted: chance alone.{goal}",
    )
    panels = {name: partial(_draw_tornado, result, name) for name in result.effects}
    return plot_panels(heading, panels, (5.0, 0.9 + 0.34 * len(result.errors)), ax)


def _draw_tornado(result: Tolerance, name: str, ax: Axes) -> None:
    drawn, effects = result.as_drawn[name], result.effects[name]
    ax.use_sticky_edges = False
    for row, (low, high) in enumerate(effects.values()):
        for place, figure, color in [(row - 0.19, low, _TOO_LOW), (row + 0.19, high, _TOO_HIGH)]:
            if not math.isnan(figure.value - drawn.value):
                ax.barh(place, figure.value - drawn.value, 0.36, drawn.value, color=color)
    for x, style in [(drawn.value, "-"), (drawn.low, ":"), (drawn.high, ":")]:
        if not math.isnan(drawn.value + x):
            ax.axvline(x, color=theme.TEXT, lw=0.9, ls=style)
    for goal in result._goals:
        if str(goal.measure) == name:
            shade_goal(ax, goal.low, goal.high, name in result._in_percent)
    labels = [f"{shortened(path, 24)} ±{result.errors[path]:g}" for path in effects]
    ax.set_yticks(range(len(effects)), labels, **text_style())
    ax.set_ylim(len(effects) - 0.4, -0.6)
    ax.grid(axis="y", visible=False)
    scale(ax.xaxis, name in result._in_percent)
