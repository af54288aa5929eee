"""The charts of a balance report."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from murmel_sim.common.intervals import Share
from murmel_sim.common.wording import shortened
from murmel_sim.render import theme
from murmel_sim.render.canvas import text_style
from murmel_sim.render.charts import draw_bars, grouped, style_chart
from murmel_sim.render.figures import NewFigure, pyplot_figure
from murmel_sim.render.wording import balance_title
from murmel_sim.study.balance import Balance
from murmel_sim.study.findings import PUBLISHED_MINUTES

CHART_SIZE = (4.4, 3.0)  # inches

_COLUMNS = 3
_MOST_BINS = 30


def charts_of(result: Balance) -> dict[str, Callable[[Axes], None]]:
    """For each chart's title, how to draw it."""
    even, tallies = 1 / len(result.bots), result._tallies
    seats, colors = _seat_bars(result), list(result.wins_by_color.items())
    paints = [theme.COLORS[color] for color, _ in colors]
    charts: dict[str, Callable[[Axes], None]] = {
        "Wins by seat": partial(_draw_wins, seats, theme.ACCENT, even),
        "Wins by colour": partial(_draw_wins, colors, paints, even),
    }
    if len(by_bot := result.wins_by_bot) > 1:
        bots = [(shortened(name, 12), share) for name, share in by_bot.items()]
        same_seats = (
            len(result.bots) % len(bots) == 0 and len(set(Counter(result.bots).values())) == 1
        )
        charts["Wins by bot"] = partial(_draw_wins, bots, theme.VIOLET, same_seats / len(bots))
    if result.skill.total:
        won, total = result.skill.count, result.skill.total
        duel = [("planner", result.skill), ("random", Share(total - won, total))]
        charts["Skill: planner against random"] = partial(_draw_wins, duel, theme.VIOLET, 0.5)
    charts["Estimated minutes"] = partial(_draw_lengths, [tally.minutes for tally in tallies])
    changes = Counter(tally.lead_changes for tally in tallies)
    counts = {
        "Starts in a chain": result.chains,
        "Lead changes in a game": {
            n: Share(changes[n], len(tallies)) for n in range(max(changes) + 1)
        },
    }
    for title, shares in counts.items():
        if shares:
            charts[title] = partial(
                draw_bars, bars=list(grouped(shares).items()), color=theme.ACCENT
            )
    return charts


def plot_balance(
    result: Balance, ax: Axes | None = None, new_figure: NewFigure | None = None
) -> Axes:
    if ax is not None:
        colors = result.wins_by_color
        paints = [theme.ACCENT] * len(result.bots) + [theme.COLORS[color] for color in colors]
        _draw_wins([*_seat_bars(result), *colors.items()], paints, 1 / len(result.bots), ax)
        ax.set_facecolor(theme.PANEL)
        ax.tick_params(colors=ax.title.get_color())
        return ax
    charts = charts_of(result)
    rows = math.ceil(len(charts) / _COLUMNS)
    size = (_COLUMNS * CHART_SIZE[0], rows * (CHART_SIZE[1] + 0.4) + 0.5)
    figure = (new_figure or pyplot_figure)(
        figsize=size, facecolor=theme.PANEL, layout="constrained"
    )
    heading = f"{shortened(result.board.name, 40)}: {shortened(balance_title(result), 90)}"
    figure.suptitle(heading, color=theme.TEXT, size=14, weight="bold", **text_style())
    for index, (title, draw) in enumerate(charts.items(), 1):
        chart = figure.add_subplot(rows, _COLUMNS, index)
        chart.set_title(title, loc="left", color=theme.TEXT, size=11, weight="bold", pad=10)
        draw(chart)
    return figure.axes[0]


def chart_axes() -> Axes:
    return Figure(CHART_SIZE, facecolor=theme.PANEL, layout="constrained").add_subplot()


def _seat_bars(result: Balance) -> list[tuple[str, Share]]:
    return [(f"seat {seat}", share) for seat, share in enumerate(result.wins_by_seat, 1)]


def _draw_wins(
    bars: list[tuple[str, Share]], color: str | Sequence[str], even: float, ax: Axes
) -> None:
    draw_bars(ax, bars, color)
    if even:
        ax.axhline(even, color=theme.MUTED, lw=1, ls=(0, (4, 3)), zorder=1)
        beside = ax.get_yaxis_transform()
        ax.text(1.01, even, "even", transform=beside, color=theme.MUTED, size=8.5, va="center")
        ax.set_ylim(0, max(ax.get_ylim()[1], 1.1 * even))


def _draw_lengths(minutes: list[float], ax: Axes) -> None:
    low, high = PUBLISHED_MINUTES
    end = max(*minutes, high + 5)
    width = math.ceil(end / _MOST_BINS)
    edges = range(0, math.ceil(end) + width, width)
    weights = [1 / len(minutes)] * len(minutes)
    ax.hist(minutes, edges, weights=weights, color=theme.ACCENT, rwidth=0.85, zorder=2)
    ax.axvspan(low, high, color=theme.VIOLET, alpha=0.25, lw=0, zorder=1)
    above: dict[str, Any] = {"transform": ax.get_xaxis_transform(), "ha": "center", "va": "top"}
    ax.text((low + high) / 2, 0.97, f"published\n{low}–{high}", color=theme.TEXT, size=8.5, **above)
    ax.set_xlim(0, edges[-1])
    ax.set_ylim(0, 1.2 * ax.get_ylim()[1])
    ax.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    style_chart(ax)
