"""A balance result as a report, with its charts."""

from functools import partial
from typing import Any

from matplotlib.axes import Axes

from murmel_sim.common.drawing import theme
from murmel_sim.common.tabletop import report
from murmel_sim.common.tabletop.tables import contest_title
from murmel_sim.render.board.drawing import RECONSTRUCTION
from murmel_sim.render.tables.balance import balance_tables
from murmel_sim.study import game_tally
from murmel_sim.study.balance import Balance
from murmel_sim.study.findings import PUBLISHED_MINUTES

_NOTES = (
    "Ranges and whiskers are 95% intervals. Bots move on a seat from game to game, and colours go "
    "through every order, so that many games keep the three effects apart. A shared win is split.",
    f"Minutes are an estimate, not a measurement: {game_tally.SECONDS_PER_TURN} s a turn, "
    f"{game_tally.SECONDS_PER_START} s a start and {game_tally.SECONDS_PER_EXCHANGE} s an "
    "exchange, plus the time that marbles roll.",
)


def balance_report(result: Balance) -> report.Contents:
    charts = report.win_charts(result)
    charts["Estimated minutes"] = partial(_draw_lengths, [t.minutes for t in result._tallies])
    if chains := result.chains:
        charts["Starts in a chain"] = partial(report.draw_counts, chains)
    charts["Lead changes in a game"] = partial(report.draw_lead_changes, result)
    notes = (*_NOTES, RECONSTRUCTION) if "murmel7" in result.board.name.casefold() else _NOTES
    title, subtitle = f"Balance of {result.board.name}", contest_title(result)
    return report.Contents(
        title, subtitle, result.findings, {}, charts, balance_tables(result), notes
    )


def plot_balance(result: Balance, ax: Axes | None) -> Axes:
    if ax is None:
        return balance_report(result).figure()
    report.draw_fairness(result, ax)
    return ax


def _draw_lengths(minutes: list[float], ax: Axes) -> None:
    low, high = PUBLISHED_MINUTES
    report.draw_histogram(minutes, ax, high + 5)
    ax.axvspan(low, high, color=theme.VIOLET, alpha=0.25, lw=0, zorder=1)
    above: dict[str, Any] = {"transform": ax.get_xaxis_transform(), "ha": "center", "va": "top"}
    ax.text((low + high) / 2, 0.97, f"published\n{low}–{high}", color=theme.TEXT, size=8.5, **above)
    ax.set_ylim(0, 1.2 * ax.get_ylim()[1])
