"""The charts of a contest, and reports as figures and pages."""

import html
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import text_style
from murmel_sim.common.drawing.charts import draw_bars, grouped, style_chart
from murmel_sim.common.drawing.figures import new_figure, picture_bytes
from murmel_sim.common.drawing.pages import data_url, page_from
from murmel_sim.common.files.wording import shortened
from murmel_sim.common.stats.intervals import Share
from murmel_sim.common.stats.tables import Table
from murmel_sim.common.tabletop.contest import Contest
from murmel_sim.common.tabletop.tables import contest_title

# For each chart's title, how to draw it.
Charts = dict[str, Callable[[Axes], None]]

_CHART_SIZE = (4.4, 3.0)  # inches
_MAP_SIZE = (6.6, 7.2)
_COLUMNS = 3
_MOST_BINS = 30


def win_charts(result: Contest[Any, Any]) -> Charts:
    even = 1 / len(result.bots)
    seats, colors = _seat_bars(result), list(result.wins_by_color.items())
    paints = [theme.COLORS[color] for color, _ in colors]
    charts: Charts = {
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
    return charts


def draw_fairness(result: Contest[Any, Any], ax: Axes) -> None:
    """Wins by seat and by colour, on Axes in the user's own style."""
    colors = result.wins_by_color
    paints = [theme.ACCENT] * len(result.bots) + [theme.COLORS[color] for color in colors]
    _draw_wins([*_seat_bars(result), *colors.items()], paints, 1 / len(result.bots), ax)
    ax.set_facecolor(theme.PANEL)
    ax.tick_params(colors=ax.title.get_color())


def draw_counts(shares: Mapping[int, Share], ax: Axes) -> None:
    draw_bars(ax, list(grouped(shares).items()), theme.ACCENT)


def draw_lead_changes(result: Contest[Any, Any], ax: Axes) -> None:
    changes = Counter(tally.lead_changes for tally in result._tallies)
    draw_counts({n: Share(changes[n], result.games) for n in range(max(changes) + 1)}, ax)


def draw_histogram(values: Sequence[float], ax: Axes, least_end: float = 1) -> None:
    end = max(*values, least_end)
    width = math.ceil(end / _MOST_BINS)
    edges = range(0, math.ceil(end) + width, width)
    weights = [1 / len(values)] * len(values)
    ax.hist(values, edges, weights=weights, color=theme.ACCENT, rwidth=0.85, zorder=2)
    ax.set_xlim(0, edges[-1])
    ax.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    style_chart(ax)


def contest_subtitle(result: Contest[Any, Any]) -> str:
    """All that it takes to run the contest again."""
    return f"{contest_title(result)}, on {result.board._recipe()}"


@dataclass(frozen=True)
class Contents:
    """What a report holds. ``maps`` are shown larger than ``charts``, and ``faults`` numbered."""

    title: str
    subtitle: str
    findings: Sequence[str]
    maps: Charts
    charts: Charts
    tables: Sequence[Table]
    notes: Sequence[str]
    verdict: str = ""
    faults: Sequence[str] = ()
    map_size: tuple[float, float] = _MAP_SIZE

    def page(self) -> str:
        return page_from(
            "report",
            self.title,
            self.subtitle,
            verdict=html.escape(self.verdict),
            faults=_sentences(self.faults),
            findings=_sentences(self.findings),
            maps=_pictures(self.maps, self.map_size),
            charts=_pictures(self.charts, _CHART_SIZE),
            tables="\n".join(map(_html_table, self.tables)),
            notes=_html_elements("p", self.notes),
        )

    def figure(self) -> Axes:
        """Draw one map beside the charts, or several above them, and return the first Axes."""
        maps, charts = self.maps, self.charts
        rows = math.ceil(len(charts) / _COLUMNS)
        heights = [_MAP_SIZE[1]] * bool(maps) + [_CHART_SIZE[1] + 0.4] * rows
        size = (_COLUMNS * _CHART_SIZE[0], sum(heights) + 0.5)
        figure = new_figure(figsize=size, facecolor=theme.PANEL, layout="constrained")
        heading = f"{shortened(self.title, 50)}: {shortened(self.subtitle, 90)}"
        figure.suptitle(heading, color=theme.TEXT, size=14, weight="bold", **text_style())
        if len(maps) == 1:
            grid = figure.add_gridspec(len(charts), 2, width_ratios=[2.1, 1])
            cells = [grid[:, 0], *(grid[row, 1] for row in range(len(charts)))]
        else:
            grid = figure.add_gridspec(len(heights), _COLUMNS, height_ratios=heights)
            top = grid[0, :].subgridspec(1, len(maps)) if maps else grid
            cells = [top[k] for k in range(len(maps))]
            cells += [grid[_COLUMNS * bool(maps) + k] for k in range(len(charts))]
        for cell, (title, draw) in zip(cells, (maps | charts).items(), strict=True):
            chart = figure.add_subplot(cell)
            chart.set_title(title, loc="left", color=theme.TEXT, size=11, weight="bold", pad=10)
            draw(chart)
        return figure.axes[0]


def _pictures(charts: Charts, size: tuple[float, float]) -> str:
    figures = []
    for title, draw in charts.items():
        draw(ax := Figure(size, facecolor=theme.PANEL, layout="constrained").add_subplot())
        image = f'<img alt="{html.escape(title)}" src="{data_url(picture_bytes(ax, "svg"))}">'
        figures.append(f"<figure>{_html_elements('figcaption', [title])}{image}</figure>")
    return "\n".join(figures)


def _sentences(texts: Iterable[str]) -> str:
    """What stands between backticks is to be typed."""
    return re.sub(r"`([^`<]*)`", r"<code>\1</code>", _html_elements("li", texts))


def _html_table(table: Table) -> str:
    body = "".join(f"<tr>{_html_elements('td', row)}</tr>" for row in table.rows)
    head = f"<thead><tr>{_html_elements('th', table.headings)}</tr></thead>"
    return f"<div><table>{head}<tbody>{body}</tbody></table></div>"


def _html_elements(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts)


def _seat_bars(result: Contest[Any, Any]) -> list[tuple[str, Share]]:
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
