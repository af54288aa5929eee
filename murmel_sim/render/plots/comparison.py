"""Two samples compared: each place's gain or loss on the board, and the largest beside it."""

import textwrap

from matplotlib.axes import Axes

from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import Canvas
from murmel_sim.common.drawing.figures import board_axes, figure_of
from murmel_sim.common.files.wording import shortened
from murmel_sim.common.stats.differences import Difference, signed
from murmel_sim.common.stats.intervals import percent
from murmel_sim.render.board.drawing import backdrop_of, draw_setting
from murmel_sim.render.board.levers import draw_levers
from murmel_sim.render.plots.badges import PANEL_WIDTH, Badge, SidePanel, draw_badges
from murmel_sim.render.wording import (
    compared_boards,
    compared_headlines,
    comparison_verdict,
    largest_changes,
    one_sided_places,
    sample_title,
)
from murmel_sim.study.comparison import Comparison
from murmel_sim.study.stops import Stops

_GAIN, _LOSS = "#9c4a00", "#0b5aa8"  # Both have a sign too.
_LINE = 0.0255
_MOST_ROWS, _LETTERS = 12, 64


def plot_comparison(comparison: Comparison[Stops], ax: Axes | None) -> Axes:
    """On given Axes the board alone."""
    board, backdrop = comparison.stops.board, backdrop_of(comparison.stops.board)
    canvas = Canvas(ax or board_axes(backdrop, PANEL_WIDTH), backdrop)
    draw_setting(canvas, board)
    draw_levers(canvas, board)
    changes = dict(largest_changes(comparison))
    most = max((abs(gap.change) for gap in changes.values() if gap.beyond_chance), default=1)
    badges = {name: _badge(gap, most) for name, gap in changes.items()}
    badges |= {n: Badge(f"{percent(s.value)}%", "new", 0) for n, s in comparison.added.items()}
    draw_badges(canvas, board, badges)
    if ax is None:
        _fill_panel(SidePanel(figure_of(canvas.ax)), comparison)
    return canvas.ax


def _badge(gap: Difference, most: float) -> Badge:
    margin = f"±{50 * (gap.high - gap.low):.1f}"
    if not gap.beyond_chance:
        return Badge(signed(gap.change), margin, 0, is_muted=True)
    fill = _GAIN if gap.change > 0 else _LOSS
    return Badge(signed(gap.change), margin, abs(gap.change) / most, fill=fill)


def _fill_panel(panel: SidePanel, comparison: Comparison[Stops]) -> None:
    panel.heading(0.945, "What changed", 19)
    this, other = (shortened(name, _LETTERS - 7) for name in compared_boards(comparison))
    title = shortened(sample_title(comparison.stops), _LETTERS)
    up = 0.915
    for line in (f"This: {this}", f"Other: {other}", title):
        panel.remark(up, line)
        up -= 0.022

    def row(*cells: str, color: str = theme.TEXT, weight: str = "normal") -> None:
        nonlocal up
        panel.write(0.06, up, cells[0], 10.5, color, weight=weight)
        for across, cell in zip((0.64, 0.79, 0.94), cells[1:], strict=False):
            panel.write(across, up, cell, 10.5, color, ha="right", weight=weight)
        up -= _LINE

    up -= _LINE / 2
    row(comparison_verdict(comparison), weight="bold")
    up -= _LINE / 2
    row("Largest changes", "other", "this", "points", color=theme.MUTED)
    now, before = comparison.stops.shares, comparison.other.shares
    for name, gap in largest_changes(comparison)[:_MOST_ROWS]:
        shares = (f"{percent(each[name].value)}%" for each in (before, now))
        color = theme.TEXT if gap.beyond_chance else theme.MUTED
        row(shortened(name, 28), *shares, signed(gap.change), color=color)
    up -= _LINE
    row("In all", "other", "this", color=theme.MUTED)
    for cells in compared_headlines(comparison):
        row(*cells)
    up -= _LINE / 2
    for note in one_sided_places(comparison):
        for line in textwrap.wrap(note, _LETTERS - 6, max_lines=2, placeholder=" …"):
            row(line)
    panel.remark(0.07, "Discs give the change in percentage points. Orange ones gain and")
    panel.remark(0.048, "blue ones lose beyond chance; the others may be chance.")
    panel.remark(0.026, "The margins hold in 95% of runs for all places at once.")
