"""The charts of a balance report."""

from functools import partial
from typing import Any

from matplotlib.axes import Axes

from murmel_sim.common.drawing import report, theme
from murmel_sim.common.drawing.figures import NewFigure
from murmel_sim.common.games.tables import contest_title
from murmel_sim.study.balance import Balance
from murmel_sim.study.findings import PUBLISHED_MINUTES


def charts_of(result: Balance) -> report.Charts:
    charts = report.win_charts(result)
    charts["Estimated minutes"] = partial(_draw_lengths, [t.minutes for t in result._tallies])
    if chains := result.chains:
        charts["Starts in a chain"] = partial(report.draw_counts, chains)
    charts["Lead changes in a game"] = partial(report.draw_lead_changes, result)
    return charts


def plot_balance(
    result: Balance, ax: Axes | None = None, new_figure: NewFigure | None = None
) -> Axes:
    if ax is not None:
        report.draw_fairness(result, ax)
        return ax
    name, title = result.board.name, contest_title(result)
    return report.report_figure(name, title, {}, charts_of(result), new_figure)


def _draw_lengths(minutes: list[float], ax: Axes) -> None:
    low, high = PUBLISHED_MINUTES
    report.draw_histogram(minutes, ax, high + 5)
    ax.axvspan(low, high, color=theme.VIOLET, alpha=0.25, lw=0, zorder=1)
    above: dict[str, Any] = {"transform": ax.get_xaxis_transform(), "ha": "center", "va": "top"}
    ax.text((low + high) / 2, 0.97, f"published\n{low}–{high}", color=theme.TEXT, size=8.5, **above)
    ax.set_ylim(0, 1.2 * ax.get_ylim()[1])
