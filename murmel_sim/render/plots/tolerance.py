"""Tornado plots: how far each build error and each material moves each measure, and the places."""

import math
from functools import partial

from matplotlib.axes import Axes

from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import text_style
from murmel_sim.common.files.wording import shortened
from murmel_sim.render.plots.panels import Panels, plot_panels, scale
from murmel_sim.render.plots.tuning import shade_goal
from murmel_sim.render.wording import largest_moves, range_label, tolerance_verdicts
from murmel_sim.study.moves import Move
from murmel_sim.study.tolerance import Tolerance

_TOO_LOW, _TOO_HIGH = theme.COLORS["blue"], theme.COLORS["red"]


def plot_tolerance(result: Tolerance, ax: Axes | None = None) -> Axes:
    verdicts = tolerance_verdicts(result)
    tried = " and ".join(
        ["build errors"] * bool(result.errors) + ["materials"] * bool(result.materials)
    )
    goal = " The goal is shaded." if result._goals else ""
    heading = (
        f"{result.board.name}: {verdicts[0] if verdicts else tried}",
        f"{result._sample}, seed {result.seed}. Blue, above: too low. Orange: too high. "
        f"Dotted: chance alone.{goal}",
    )
    panels: Panels = {name: partial(_draw_tornado, result, name) for name in result.effects}
    moves = largest_moves(result)
    if moves and ax is None:  # Beside them, a tornado without bars only takes room.
        panels = {name: draw for name, draw in panels.items() if result._all_effects(name)}
    if moves and (ax is None or not panels):
        panels = {"Places that move most": partial(_draw_moves, moves), **panels}
    rows = max(3, 1.3 * len(moves), *(len(result._all_effects(name)) for name in result.effects))
    return plot_panels(heading, panels, (5.6, 0.9 + 0.34 * rows), ax)


def _draw_moves(moves: list[Move], ax: Axes) -> None:
    """A line from each share as drawn to an arrowhead at the changed one, with its cause above."""
    for row, move in enumerate(moves):
        before, after = move.as_drawn.value, move.changed.value
        color = _TOO_LOW if move.error < 0 else _TOO_HIGH
        ax.plot([before, after], [row, row], color=color, lw=2.5)
        ax.plot(before, row, "o", color=theme.TEXT, ms=5)
        ax.plot(after, row, ">" if after > before else "<", color=color, ms=8)
        ax.annotate(
            f"{shortened(str(move._change), 32)}: {before:.0%} to {after:.0%}",
            (0.03, row),
            (0, 7),
            xycoords=ax.get_yaxis_transform(),
            textcoords="offset points",
            color=theme.TEXT,
            size=8.5,
            **text_style(),
        )
    labels = [shortened(move.measure, 40).replace(" (", "\n(", 1) for move in moves]
    ax.set_yticks(range(len(moves)), labels, **text_style())
    ax.set(xlim=(-0.04, 1.04), ylim=(len(moves) - 0.5, -0.8))
    ax.grid(axis="y", visible=False)
    scale(ax.xaxis, in_percent=True)


def _draw_tornado(result: Tolerance, name: str, ax: Axes) -> None:
    drawn, effects = result.as_drawn[name], result._all_effects(name)
    ax.use_sticky_edges = False
    for row, (low, high) in enumerate(effects.values()):
        for place, figure, color in [(row - 0.19, low, _TOO_LOW), (row + 0.19, high, _TOO_HIGH)]:
            if not math.isnan(figure.value - drawn.value):
                ax.barh(place, figure.value - drawn.value, 0.36, drawn.value, color=color)
    for x, style in [(drawn.value, "-"), (drawn.low, ":"), (drawn.high, ":")]:
        if not math.isnan(drawn.value + x):
            ax.axvline(x, color=theme.TEXT, lw=0.9, ls=style)
    if not effects:
        ax.set_title("no change", loc="right", color=theme.MUTED, size=9)
    if name in result._in_percent:
        left, right = ax.get_xlim()
        spare = 0.03 * (right - left)
        ax.set_xlim(max(left, -spare), min(right, 1 + spare))
    for goal in result._goals:
        if str(goal.measure) == name:
            shade_goal(ax, goal.low, goal.high, name in result._in_percent)
    labels = [range_label(result, path, 24) for path in effects]
    ax.set_yticks(range(len(effects)), labels, **text_style())
    ax.set_ylim(max(len(effects), 3) - 0.4, -0.6)
    ax.grid(axis="y", visible=False)
    scale(ax.xaxis, name in result._in_percent)
