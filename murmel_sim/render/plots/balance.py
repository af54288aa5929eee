"""A balance result as a report, with its charts."""

from dataclasses import replace
from functools import partial
from typing import Any

from matplotlib.axes import Axes

from murmel_sim.board.layout import places
from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import Canvas
from murmel_sim.common.tabletop import report
from murmel_sim.common.tabletop.findings import Finding
from murmel_sim.render.board.drawing import RECONSTRUCTION, backdrop_of
from murmel_sim.render.plots.badges import BADGE_REACH
from murmel_sim.render.plots.stops import draw_stops
from murmel_sim.render.tables.balance import balance_tables
from murmel_sim.study import game_tally
from murmel_sim.study.balance import Balance
from murmel_sim.study.findings import PUBLISHED_MINUTES

_MAP_WIDTH = 6.0  # inches
_NOTES = (
    "On the map, a disc has the share of all flights that end there, and a pink tag the share in "
    "which another marble lay there. A white number is that of a finding.",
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
    faults = [finding for finding in result._findings if finding.weight]
    left, top, right, bottom = backdrop_of(result.board).view
    return report.Contents(
        title=f"Balance of {result.board.name}",
        subtitle=report.contest_subtitle(result),
        verdict=result.verdict,
        faults=result.findings[: len(faults)],
        findings=result.findings[len(faults) :],
        maps={"Where marbles stop": partial(_draw_map, result, faults)},
        map_size=(_MAP_WIDTH, _MAP_WIDTH * min((bottom - top) / (right - left), 2)),
        charts=charts,
        tables=balance_tables(result),
        notes=notes,
    )


def plot_balance(result: Balance, ax: Axes | None) -> Axes:
    if ax is None:
        return replace(balance_report(result), maps={}).figure()
    report.draw_fairness(result, ax)
    return ax


def _draw_map(result: Balance, faults: list[Finding], ax: Axes) -> None:
    canvas = Canvas(ax, backdrop_of(result.board))
    spots, aside = (
        places(result.board) | draw_stops(canvas, result.stops),
        BADGE_REACH * canvas.unit,
    )
    backing = {"boxstyle": "round,pad=0.3,rounding_size=0.8", "fc": theme.TEXT, "ec": theme.SKY}
    for place, (x, y) in spots.items():
        if numbers := [str(k) for k, fault in enumerate(faults, 1) if place in fault.places]:
            at = (x + 0.7 * aside, y - 0.9 * aside)
            canvas.text(
                at, ", ".join(numbers), 10, theme.SKY, weight="bold", bbox=backing, zorder=11
            )


def _draw_lengths(minutes: list[float], ax: Axes) -> None:
    low, high = PUBLISHED_MINUTES
    report.draw_histogram(minutes, ax, high + 5)
    ax.axvspan(low, high, color=theme.VIOLET, alpha=0.25, lw=0, zorder=1)
    above: dict[str, Any] = {"transform": ax.get_xaxis_transform(), "ha": "center", "va": "top"}
    ax.text((low + high) / 2, 0.97, f"published\n{low}–{high}", color=theme.TEXT, size=8.5, **above)
    ax.set_ylim(0, 1.2 * ax.get_ylim()[1])
